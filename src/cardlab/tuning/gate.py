"""Keep a change only if it gains on the training families and holds up on the held-out ones."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cardlab.arena.schedules import Gauntlet
from cardlab.core.errors import UserError
from cardlab.results.tally import Result, common_fields
from cardlab.runs.runner import Runner
from cardlab.tuning.comparison import Comparison, PairedScores, payoff_text
from cardlab.tuning.field import Opponent, families_of, weights_of
from cardlab.tuning.objective import Objective

WIN_TOLERANCE = 0.01
_PAYOFF_TOLERANCE = 0.02  # in standard deviations of a deal's payoff, as 0.01 is of a coin's
_MOST_FORFEITS = 0.1  # beyond this share, an opponent tests nothing


@dataclass(frozen=True)
class FamilyGain(Comparison):
    name: str
    held_out: bool


@dataclass(frozen=True)
class GateResult(Result):
    verdict: str
    """"keep", "overfit" or "no gain"."""
    sure: bool
    """False if the verdict turned on a held-out interval that spans the tolerance."""
    tolerance: float
    """How much may be lost on the held-out families."""
    training: Comparison
    held_out: Comparison | None
    """None in a cooperative game, where `training` compares the bots with copies of themselves."""
    families: list[FamilyGain]
    summary: str


def usual_tolerance(
    objective: Objective, paired: PairedScores, held_out: Mapping[str, float]
) -> float:
    """Return how much may be lost on the held-out families."""
    return WIN_TOLERANCE if objective.is_rate else _PAYOFF_TOLERANCE * paired.spread(held_out)


def _is_gain(change: Comparison) -> bool:
    """Points cannot rise once every match is won, so where they hold, the payoff may decide."""
    payoff = change.payoff_gain_ci
    return change.gain_ci[0] > 0 or (payoff is not None and change.gain >= 0 and payoff[0] > 0)


def _cooperative_gate(
    runner: Runner, gauntlet: Gauntlet, paired: PairedScores, objective: Objective
) -> GateResult:
    """There are no opponents to overfit to, so any clear gain is kept."""
    old, new = gauntlet.bots[0], gauntlet.bots[-1]
    change = paired.compare(new, dict.fromkeys(gauntlet.opponents, 1.0))
    verdict = "keep" if _is_gain(change) else "no gain"
    gain = objective.gain_text(change.gain, change.gain_ci)
    common = common_fields(runner, gauntlet, paired.totals, (new, old))
    common["objective"] = objective.name
    return GateResult(
        **common,
        verdict=verdict,
        sure=True,
        tolerance=0.0,
        training=change,
        held_out=None,
        families=[],
        summary=f"{verdict}: beside {old}, {new} is {gain}, each with copies of itself",
    )


def play_gate(
    runner: Runner,
    gauntlet: Gauntlet,
    field: Sequence[Opponent],
    objective: Objective,
    tolerance: float | None,
) -> GateResult:
    """Compare the gauntlet's last bot with its first."""
    paired = PairedScores(runner, gauntlet, objective)
    if gauntlet.teams.cooperative:
        return _cooperative_gate(runner, gauntlet, paired, objective)
    each = gauntlet.games // len(gauntlet.opponents)
    for name in gauntlet.opponents:
        if name not in gauntlet.bots and paired.totals.errors[name] > _MOST_FORFEITS * each:
            cause = next(f["error"] for f in paired.totals.forfeits if f["bot"] == name)
            raise UserError(
                f"no verdict: the opponent {name} forfeited {paired.totals.errors[name]:,} of its"
                f" {each:,} games ({cause})"
            )
    old, new = gauntlet.bots[0], gauntlet.bots[-1]
    held_out_weights = weights_of(opponent for opponent in field if opponent.held_out)
    training = paired.compare(new, weights_of(o for o in field if not o.held_out))
    held_out = paired.compare(new, held_out_weights)
    if tolerance is None:
        tolerance = usual_tolerance(objective, paired, held_out_weights)
    if not _is_gain(training):
        verdict = "no gain"
    else:
        verdict = "keep" if held_out.gain >= -tolerance else "overfit"
    families = [
        FamilyGain(
            **vars(paired.compare(new, weights_of(members))),
            name=name,
            held_out=members[0].held_out,
        )
        for name, members in families_of(field).items()
    ]
    summary = (
        f"{verdict}: beside {old}, {new} is {objective.gain_text(training.gain, training.gain_ci)}"
        f" on training{payoff_text(training.payoff_gain, training.payoff_gain_ci)},"
        f" and {objective.gain_text(held_out.gain, held_out.gain_ci)} on held-out,"
        f" where the tolerance is {objective.gain_text(-tolerance)}"
    )
    sure = verdict == "no gain" or not held_out.gain_ci[0] < -tolerance < held_out.gain_ci[1]
    if not sure:
        summary += "; that lies within the interval, so play more --games to be sure"
    common = common_fields(runner, gauntlet, paired.totals, (new, old))
    common["objective"] = objective.name
    return GateResult(
        **common,
        verdict=verdict,
        sure=sure,
        tolerance=tolerance,
        training=training,
        held_out=held_out,
        families=families,
        summary=summary,
    )
