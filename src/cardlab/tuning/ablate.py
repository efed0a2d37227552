"""What each part of a bot is worth."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cardlab.arena.schedules import Gauntlet
from cardlab.core.errors import UserError, unknown
from cardlab.core.game import Game
from cardlab.core.options import Value, find_option, normal_name, show
from cardlab.loading.bot_specs import BotSpec
from cardlab.loading.init_arguments import refuse_undeclared
from cardlab.results.tally import JsonRecord, Result, common_fields
from cardlab.runs.runner import Runner
from cardlab.stats.intervals import Interval
from cardlab.tuning.comparison import PairedScores, payoff_text
from cardlab.tuning.objective import Objective

Parts = Mapping[str, Mapping[str, Value]]
"""For each part, the values that take it away."""

_TUNING = "tuning"


@dataclass(frozen=True)
class PartWorth(JsonRecord):
    name: str
    worth: float
    worth_ci: Interval
    spec: str
    """The bot that was played for this row."""
    score: float
    score_ci: Interval
    payoff_worth: float | None
    """Where the worth is in a contest's points, the worth in payoff a game."""
    payoff_worth_ci: Interval | None


@dataclass(frozen=True)
class AblateResult(Result):
    MAIN_TABLE = "parts"

    opponents: list[str]
    alone: bool
    baseline: str
    """What the rows are measured from: the whole bot or, with `alone`, the bot with no part."""
    score: float
    score_ci: Interval
    parts: list[PartWorth]
    """The most valuable first."""
    summary: str


def parts_of(spec: BotSpec, names: Sequence[str]) -> Parts:
    """Return the parts asked for, or all. `name=value` is a part too: not having that value."""
    declared: dict[str, Mapping[str, Value]] = {}
    for option in spec.kind.PARAMETERS:
        off = False if option.off is None and isinstance(option.default, bool) else option.off
        if off is not None and spec.active.get(option.name, off) != off:
            declared[option.name] = {option.name: off}
    if spec.unfitted:
        declared[_TUNING] = spec.unfitted
    if not names and not declared:
        raise UserError(
            f"{spec.name} declares no part that can be switched off; name some: --parts NAME=VALUE"
        )
    parts: dict[str, Mapping[str, Value]] = {}
    for text in names or declared:
        name, equals, value = text.partition("=")
        refuse_undeclared(spec.kind, [name])
        if equals:
            option = find_option(spec.options, name, f"{spec.stem} parameter")
            own, other = spec.params[option.name], option.parse(value)
            parts[f"{option.name}={show(own)}, not {show(other)}"] = {option.name: other}
            continue
        found = [part for part in declared if normal_name(part) == normal_name(name)]
        if not found:
            raise unknown(f"part of {spec.name}", name, declared)
        parts[found[0]] = declared[found[0]]
    return parts


def variants(game: Game, spec: BotSpec, parts: Parts, alone: bool) -> list[BotSpec]:
    """Return the baseline, and then a bot for each part: without it, or with it alone."""
    if not alone:
        return [spec, *(spec.changed(game, off) for off in parts.values())]
    # A parameter that is a part of its own is not also counted under tuning.
    owners = dict.fromkeys(parts.get(_TUNING, ()), _TUNING)
    for part, off in parts.items():
        for name in () if part == _TUNING else off:
            if owners.get(name, _TUNING) != _TUNING:
                raise UserError(f"with --alone, {name} can be only one of the parts")
            owners[name] = part
    bare = spec.changed(game, {name: parts[part][name] for name, part in owners.items()})
    needs = {option.name: option.needs for option in spec.options if option.needs}
    versions = [bare]
    for part in parts:
        names = [name for name in owners if owners[name] == part]
        names += [needs[name] for name in names if name in needs and part != _TUNING]
        versions.append(bare.changed(game, {name: spec.params[name] for name in names}))
    return versions


def _worth(gain: float, interval: Interval, alone: bool) -> tuple[float, Interval]:
    return (gain, interval) if alone else (0.0 - gain, (-interval[1], -interval[0]))


def play_ablation(
    runner: Runner,
    gauntlet: Gauntlet,
    weights: Mapping[str, float],
    objective: Objective,
    bot: str,
    rows: Mapping[str, str],
    alone: bool,
) -> AblateResult:
    """`rows` gives each part's bot. The gauntlet's first bot is the baseline."""
    paired = PairedScores(runner, gauntlet, objective)
    parts = []
    for name, spec in rows.items():
        row = paired.compare(spec, weights)
        worth, payoff = _worth(row.gain, row.gain_ci, alone), None
        if row.payoff_gain is not None and row.payoff_gain_ci is not None:
            payoff = _worth(row.payoff_gain, row.payoff_gain_ci, alone)
        parts.append(PartWorth(name, *worth, spec, row.new, row.new_ci, *payoff or (None, None)))
    parts.sort(key=lambda part: (-part.worth, -(part.payoff_worth or 0)))
    baseline, top = paired.score(gauntlet.bots[0], weights), parts[0]
    summary = (
        f"the part of {bot} that is worth most{' alone' if alone else ''} is {top.name}:"
        f" {objective.gain_text(top.worth, top.worth_ci)}"
        f"{payoff_text(top.payoff_worth, top.payoff_worth_ci)}"
    )
    common = common_fields(runner, gauntlet, paired.totals)
    common["objective"] = objective.name
    return AblateResult(
        **common,
        opponents=gauntlet.seated,
        alone=alone,
        baseline=gauntlet.bots[0],
        score=baseline.mean,
        score_ci=objective.interval(baseline),
        parts=parts,
        summary=summary,
    )
