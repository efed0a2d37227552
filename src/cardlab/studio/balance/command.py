"""The command `balance`, as a function."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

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
from cardlab.check.suite import first_fault_in_play
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.core.options import show
from cardlab.loading.bot_specs import BotLike, load_bot, parse_spec
from cardlab.loading.isolation import without_side_effects
from cardlab.loading.teams import objective_of, teams_of
from cardlab.progress import Progress
from cardlab.results.tally import JsonRecord, RunTotals, on_clock
from cardlab.runs.description import describe
from cardlab.studio.balance.findings import Findings
from cardlab.studio.balance.measurement import Measurement
from cardlab.studio.balance.players import USUAL_BOTS, affordable_games, by_strength, players
from cardlab.studio.balance.random_games import RandomGames
from cardlab.studio.balance.records import BalanceRow, Finding
from cardlab.studio.balance.rows import row_of
from cardlab.studio.balance.variants import Grid, Variant

_GAMES = 2000, 10  # or matches, in a contest


@dataclass(frozen=True)
class BalanceResult(JsonRecord):
    MAIN_TABLE = "rows"

    game: str
    settings: dict[str, Any]
    objective: str
    seed: str
    bots: list[str]
    """Strongest first, by a pilot on other deals. The first plays the games of self-play."""
    findings: list[Finding]
    """Most important first."""
    comparisons: int
    """How many were made to find them."""
    rows: list[BalanceRow]
    games: int
    errors: list[int]
    forfeits: list[dict[str, Any]]
    warnings: list[str]
    on_clock: bool
    folder: str
    summary: str
    compiled_rules: bool = False


@explained(
    vary="A rule setting and the values of it to compare, as in hand=5,7; or a cell of the cards'"
    " spreadsheet, as in Dragon.cost=4,6. May be repeated.",
    bots=f"Bots of unequal skill to measure with. Default: up to {USUAL_BOTS} of the game's.",
    games=games_help("of self-play, and for each pair of bots", *_GAMES)
    + " It is less if the game has no bots of its own, and is slow to search.",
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
    """Measure a game's cards, seats, luck and length, under each value of what is to `vary`.

    That is given as `name=a,b,c` or as a mapping. The run is kept in `out`, by default a folder
    under `runs`.
    """
    game, seed = seated(game, seats), str(seed)
    grid = Grid(game, vary)
    _refuse_broken(game.name, game, game.name, seed)
    size, named = RandomGames.of(game, seed), bots_in(bots)
    usual = usual_games(game, None, *_GAMES)
    specs = players(game, named, size, usual)
    variants = grid.variants(specs)
    _refuse_unfit(game, variants, seed)
    cut = games is None and not named and affordable_games(specs, size, usual) < usual
    games = affordable_games(specs, size, usual) if cut else usual_games(game, games, *_GAMES)
    # The pilot and the rows must measure the same thing.
    first, pilot = variants[0], Variant(game.name, {}, game, {spec.name: spec for spec in specs})
    if grid.varied_cards or teams_of(game).cooperative != teams_of(first.game).cooperative:
        pilot = first
    options = {
        "vary": [f"{name}={','.join(map(show, values))}" for name, values in grid.values.items()],
        "bots": as_typed(game, named),
    }
    identities = [{"name": spec.name, **spec.identity()} for spec in specs]
    played = {variant.name: variant.game for variant in variants}
    description = describe("balance", game, seed, [], {"games": games}, options, identities, played)
    identity = description | {"counts": None, "command": None}
    folder = default_folder("-".join(grid.values) or "rules", identity) if out is None else out
    run = Run(game, specs, description, folder)

    def result_of(order: list[str], measured: list[Measurement]) -> BalanceResult:
        findings, totals = Findings(measured, grid.varied_cards), RunTotals()
        for each in measured:
            totals.merge(each.skill.totals)
        rows = [row_of(each, measured[0], findings) for each in measured]
        warnings = [warning for each in measured for warning in each.warnings()]
        if cut:
            warnings.append(
                f"{game.name} has no bot of its own, and is slow to search, so each row has only"
                f" {games:,} games; for finer figures, raise --games, or name a quick bot in --bots"
            )
        return BalanceResult(
            game=game.name,
            settings=game.settings,
            objective=objective_of(pilot.game),
            seed=seed,
            bots=order,
            findings=findings.found,
            comparisons=findings.comparisons,
            rows=rows,
            games=totals.games + games * len(rows),
            errors=[totals.errors[name] for name in order],
            forfeits=totals.forfeits,
            warnings=warnings,
            on_clock=on_clock(game, specs),
            folder=str(run.folder),
            summary=findings.summary(rows),
        )

    with run.open(workers, progress, cluster) as runner:
        order = by_strength(runner, pilot, seed, games, keep_all=bool(named))
        measured: list[Measurement] = []
        for variant in variants:
            # Every row is worked out again each time, so in a long grid this is done less often.
            if measured and (len(measured) < 8 or len(measured) % 8 == 0):
                runner.store.keep_so_far(result_of(order, measured).to_dict())
            measured.append(Measurement(runner, variant, seed, order, games))
        return run.finish(runner, result_of(order, measured))


def _refuse_broken(row: str, variant: Game, game: str, seed: str) -> None:
    """A search would play a game that never ends up to its move limit, at every move."""
    if failure := first_fault_in_play(variant, seed):
        under = "" if row == game else f" with {row}"
        raise UserError(f"{game} fails cardlab check{under}: {failure.message}")


def _refuse_unfit(game: Game, variants: Sequence[Variant], seed: str) -> None:
    if min(each.seats for each in (game, *(variant.game for variant in variants))) < 2:
        raise UserError("balance needs two seats or more")
    for variant in variants:
        rules = variant.game
        for spec in variant.specs.values():
            # This warns of a bot that is stale under the variant, and refuses one that is unfit.
            with contextlib.redirect_stdout(sys.stderr), without_side_effects(rules, [spec]):
                load_bot(rules, parse_spec(rules, spec.stem) if spec.unfitted else spec)
        if rules is not game:
            _refuse_broken(variant.name, rules, game.name, seed)
    if len({teams_of(variant.game).cooperative for variant in variants}) > 1:
        raise UserError(
            "the game is cooperative under only some of these settings, and scores cannot be"
            " compared with wins; balance the two kinds in separate runs"
        )
