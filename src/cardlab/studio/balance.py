"""The command `balance`, as a function: what each value of a rule setting does to a game."""

from __future__ import annotations

import contextlib
import itertools
import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cardlab.api.option_help import KEPT_OUT, explained, games_help
from cardlab.api.run import (
    Folder,
    GameLike,
    Run,
    as_typed,
    bots_in,
    default_folder,
    seated,
    usual_games,
)
from cardlab.arena.schedules import Copies
from cardlab.check.suite import first_fault_in_play
from cardlab.core.errors import UserError
from cardlab.core.game import RANDOM, Game
from cardlab.core.options import Value, find_option, show
from cardlab.loading.bot_specs import BotLike, BotSpec, load_bot, parse_spec, quick_bots
from cardlab.loading.games import load_game
from cardlab.loading.isolation import without_side_effects
from cardlab.loading.teams import objective_of, teams_of
from cardlab.progress import Progress
from cardlab.results.cooperative_ladder import CopiesTally
from cardlab.results.ladder import play_ladder
from cardlab.results.tally import JsonRecord, on_clock
from cardlab.runs.description import describe
from cardlab.runs.runner import Runner
from cardlab.studio.balance_rows import BalancePairs, BalanceRow, RowMeasurer
from cardlab.tuning.objective import Objective

MOST_ROWS, MOST_BOTS = 64, 32

_GAMES = 2000, 10  # or matches, in a contest
_PILOT_GAMES, _USUAL_BOTS = 100, 4
_SEARCHERS = "search:simulations=100", "search:simulations=10"


@dataclass(frozen=True)
class BalanceResult(JsonRecord):
    game: str
    settings: dict[str, Any]
    objective: str
    seed: str
    bots: list[str]
    """Strongest first, by a pilot on other deals. The first plays the games of self-play."""
    rows: list[BalanceRow]
    games: int
    errors: list[int]
    forfeits: list[dict[str, Any]]
    on_clock: bool
    folder: str
    summary: str


@explained(
    vary="A rule setting, and the values of it to compare. May be repeated.",
    bots=f"Bots of unequal skill to measure with. Default: up to {_USUAL_BOTS} of the game's.",
    games=games_help("of self-play, and for each pair of bots", *_GAMES),
    out=KEPT_OUT,
)
def balance(
    game: GameLike,
    vary: str | Iterable[str] | Mapping[str, Iterable[object]] = (),
    *,
    bots: BotLike | Iterable[BotLike] | None = None,
    games: int | None = None,
    seats: int | None = None,
    seed: int | str = 0,
    workers: int | None = None,
    cluster: str | None = None,
    out: Folder = None,
    progress: Progress | None = None,
) -> BalanceResult:
    """Measure a game under each value of some settings, given as `name=a,b,c` or as a mapping.

    The run is kept in `out`, by default a folder under `runs`.
    """
    game = seated(game, seats)
    grid = _grid(game, vary)
    variants = _variants(game, grid)
    named = bots_in(bots)
    specs = _bots(game, named)
    for variant, spec in itertools.product(variants.values(), specs):
        # This warns of a bot that is stale under the variant, and refuses one that is unfit.
        with contextlib.redirect_stdout(sys.stderr), without_side_effects(variant, [spec]):
            load_bot(variant, parse_spec(variant, spec.stem) if spec.unfitted else spec)
    # A search would play a game that never ends up to its move limit, at every move.
    for name, variant in ({game.name: game} | variants).items():
        if failure := first_fault_in_play(variant, str(seed)):
            under = "" if name == game.name else f" with {name}"
            raise UserError(f"{game.name} fails cardlab check{under}: {failure.message}")
    if len({teams_of(variant).cooperative for variant in variants.values()}) > 1:
        raise UserError(
            "the game is cooperative under only some of these settings, and scores cannot be"
            " compared with wins; balance the two kinds in separate runs"
        )
    # The pilot and the rows must measure the same thing.
    first = next(iter(variants.values()))
    pilot = game if teams_of(game).cooperative == teams_of(first).cooperative else first
    games = usual_games(game, games, *_GAMES)
    options = {
        "vary": [f"{name}={','.join(map(show, values))}" for name, values in grid.items()],
        "bots": as_typed(game, named),
    }
    identities = [{"name": spec.name, **spec.identity()} for spec in specs]
    description = describe(
        "balance", game, str(seed), [], {"games": games}, options, identities, variants
    )
    identity = description | {"counts": None, "command": None}
    folder = default_folder("-".join(grid) or "rules", identity) if out is None else out
    run = Run(game, specs, description, folder)
    with run.open(workers, progress, cluster) as runner:
        order = _by_strength(runner, pilot, str(seed), keep_all=bool(named))
        measurer = RowMeasurer(runner, str(seed), order, games)
        rows = [measurer.row(name, variant, list(grid)) for name, variant in variants.items()]
        totals = measurer.totals
        result = BalanceResult(
            game=game.name,
            settings=game.settings,
            objective=objective_of(pilot),
            seed=str(seed),
            bots=order,
            rows=rows,
            games=totals.games + games * len(rows),
            errors=[totals.errors[name] for name in order],
            forfeits=totals.forfeits,
            on_clock=on_clock(game, specs),
            folder=str(run.folder),
            summary=_summary(Objective.of(pilot), rows),
        )
        return run.finish(runner, result)


def _grid(
    game: Game, vary: str | Iterable[str] | Mapping[str, Iterable[object]]
) -> dict[str, list[Value]]:
    if isinstance(vary, Mapping):
        given = [(name, list(values)) for name, values in vary.items()]
    else:
        texts = (text.partition("=") for text in ([vary] if isinstance(vary, str) else vary))
        given = [(name, [*filter(str.strip, values.split(","))]) for name, _, values in texts]
    grid: dict[str, list[Value]] = {}
    for name, values in given:
        option = find_option(game.options, name, f"{game.name} setting")
        if option.name in grid:
            raise UserError(f"{option.name} is varied twice")
        if not values:
            raise UserError(f"--vary takes {option.name}=A,B,...; it may be {option.allowed()}")
        grid[option.name] = list(dict.fromkeys(map(option.parse, values)))
    if (rows := math.prod(map(len, grid.values()))) > MOST_ROWS:
        raise UserError(f"that is {rows:,} choices of settings, and a run takes {MOST_ROWS}")
    return grid


def _variants(game: Game, grid: Mapping[str, list[Value]]) -> dict[str, Game]:
    variants = {}
    for values in itertools.product(*grid.values()):
        settings = dict(zip(grid, values, strict=True))
        name = " ".join(f"{key}={show(value)}" for key, value in settings.items()) or game.name
        variants[name] = load_game(game, **settings)
    if min(variant.seats for variant in (game, *variants.values())) < 2:
        raise UserError("balance needs two seats or more")
    return variants


def _bots(game: Game, named: Sequence[BotLike]) -> list[BotSpec]:
    """Return those named or else the quick roster, made up to two or three by common bots."""
    if len(named) > MOST_BOTS:
        raise UserError(f"balance takes at most {MOST_BOTS} bots")
    usual = quick_bots(game)
    usual += _SEARCHERS[: max(3 - len(usual), 0)]
    specs = {spec.name: spec for spec in (parse_spec(game, bot) for bot in named or usual)}
    if len(specs) == 1:
        specs.setdefault(RANDOM.name, parse_spec(game, RANDOM.name))
    if len(specs) == 1:
        raise UserError("to measure skill, name a bot other than random")
    if any(spec.is_external for spec in specs.values()):
        raise UserError("balance takes no bot that plays from another process")
    return list(specs.values())


def _by_strength(runner: Runner, game: Game, seed: str, keep_all: bool) -> list[str]:
    """Order the bots on deals of their own. Of a long roster, keep a few of the better half."""
    pilot = game, f"{seed}-pilot", tuple(runner.specs), _PILOT_GAMES, "pilot"
    if teams_of(game).cooperative:
        ratings = CopiesTally(runner, Copies(*pilot)).ratings()
    else:
        ratings = play_ladder(runner, BalancePairs(*pilot)).ratings
    order = [rating.bot for rating in ratings]
    if keep_all or len(order) <= _USUAL_BOTS:
        return order
    last = max(len(order) // 2, _USUAL_BOTS - 1)
    return [order[round(at)] for at in np.linspace(0, last, _USUAL_BOTS)]


def _summary(objective: Objective, rows: list[BalanceRow]) -> str:
    first = rows[0]
    what = "wins" if objective.name == "wins" else "leads by" if first.skill_is_lead else "makes"
    if len(first.teams or ()) == 1:
        what = "raises the team's score by"
    span = objective.span(first.skill_ci, signed=False)
    skill = objective.score_text(first.skill)
    text = f"With {first.name}, the stronger bot {what} {skill} (95%: {span})."
    changes = [(row, row.skill_change, row.skill_change_ci) for row in rows[1:]]
    clear = [(row, change, ci) for row, change, ci in changes if ci and not ci[0] <= 0 <= ci[1]]
    for row, change, interval in clear[:3]:
        assert change is not None
        verb = "widens" if change > 0 else "narrows"
        text += f" {row.name} {verb} the gap: {objective.gain_text(change, interval)}."
    if len(clear) > 3:
        return f"{text} {len(clear) - 3} more change it too."
    return text if clear or not changes else f"{text} No other choice clearly changes that."
