"""The commands `zoo`, `gate` and `ablate`, as functions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from cardlab.api.option_help import explained, games_help
from cardlab.api.run import (
    File,
    Folder,
    GameLike,
    Run,
    as_typed,
    bots_in,
    positive,
    seated,
    timing,
    usual_games,
    words_in,
)
from cardlab.arena.schedules import Gauntlet
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.loading.bot_specs import BotLike, BotSpec, parse_spec
from cardlab.loading.teams import teams_of
from cardlab.progress import Progress
from cardlab.runs.description import describe
from cardlab.tuning.ablate import AblateResult, parts_of, play_ablation, variants
from cardlab.tuning.field import Opponent, load_field, training_opponents, weights_of
from cardlab.tuning.gate import WIN_TOLERANCE, GateResult, play_gate
from cardlab.tuning.objective import Objective
from cardlab.tuning.zoo import ZooResult, play_zoo

# Against each opponent: in games or, in a contest, in matches.
_GAMES = 2000, 20
_ABLATE_GAMES = 1000, 5


@explained(
    games=games_help("against each opponent", *_GAMES),
)
def zoo(
    game: GameLike,
    bot: BotLike,
    *,
    field: File = None,
    games: int | None = None,
    seats: int | None = None,
    seed: int | str = 0,
    move_time: float | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    out: Folder = None,
    record: bool = False,
    progress: Progress | None = None,
) -> ZooResult:
    """Score a bot from 0 to 1, by `games` games against each opponent in the field."""
    game = seated(game, seats)
    spec, opponents = parse_spec(game, bot), _whole_field(game, field)
    options = {"field": None if field is None else str(field)} | timing(move_time)
    games = usual_games(game, games, *_GAMES)
    gauntlet, run = _prepare(
        "zoo", game, [spec], [spec], opponents, games, seed, options, out, record
    )
    with run.open(workers, progress, cluster) as runner:
        return run.finish(runner, play_zoo(runner, gauntlet, opponents))


@explained(
    new="The changed bot.",
    old="The bot that it would replace.",
    tolerance="How much worse the new bot may score against the held-out opponents, which tuning"
    f" never meets. Default for a win rate: {WIN_TOLERANCE}.",
    games=games_help("against each opponent", *_GAMES),
)
def gate(
    game: GameLike,
    new: BotLike,
    old: BotLike,
    *,
    field: File = None,
    objective: str | None = None,
    tolerance: float | None = None,
    games: int | None = None,
    seats: int | None = None,
    seed: int | str = 0,
    move_time: float | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    out: Folder = None,
    progress: Progress | None = None,
) -> GateResult:
    """Compare `new` with `old`, each playing the same `games` games against every opponent.

    The verdict is "no gain" unless the interval of its gain on the training families lies above 0;
    then "overfit" if it loses more than `tolerance` on the held-out ones, and otherwise "keep".
    """
    game = seated(game, seats)
    specs, cooperative = [parse_spec(game, new), parse_spec(game, old)], teams_of(game).cooperative
    opponents = training_opponents(game, [], field) if cooperative else _whole_field(game, field)
    if cooperative and tolerance is not None:
        raise UserError(
            f"{game.name} is cooperative, and has no held-out opponents for --tolerance"
        )
    if not cooperative and len({opponent.held_out for opponent in opponents}) < 2:
        missing = "training" if opponents[0].held_out else "held-out"
        raise UserError(f"the gate needs a {missing} family, and the field has none")
    goal = Objective.against_field(game, objective)
    if tolerance is not None:
        tolerance = positive("tolerance", tolerance, or_zero=True)
        if goal.is_rate and tolerance >= 1:
            raise UserError("tolerance is a share of the games: 0.01 is one point of win rate")
    options = {
        "field": None if field is None else str(field),
        "objective": objective and goal.name,
        "tolerance": tolerance,
    } | timing(move_time)
    games = usual_games(game, games, *_GAMES)
    gauntlet, run = _prepare("gate", game, specs, specs[::-1], opponents, games, seed, options, out)
    with run.open(workers, progress, cluster) as runner:
        return run.finish(runner, play_gate(runner, gauntlet, opponents, goal, tolerance))


@explained(
    parts="The parts to switch off, or other values to try for them. Default: every part.",
    alone="Start with every part off, and switch on one at a time.",
    games=games_help("against each opponent", *_ABLATE_GAMES),
)
def ablate(
    game: GameLike,
    bot: BotLike,
    *,
    parts: str | Iterable[str] | None = None,
    alone: bool = False,
    against: BotLike | Iterable[BotLike] | None = None,
    field: File = None,
    objective: str | None = None,
    games: int | None = None,
    seats: int | None = None,
    seed: int | str = 0,
    move_time: float | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    out: Folder = None,
    progress: Progress | None = None,
) -> AblateResult:
    """Measure what a bot loses without each of its parts, or gains by each `alone`.

    The opponents are as for `tune`, and each version plays `games` games against each of them.
    """
    game = seated(game, seats)
    spec, named = parse_spec(game, bot), bots_in(against)
    opponents = training_opponents(game, named, field)
    goal = Objective.against_field(game, objective)
    asked = words_in(parts)
    chosen = parts_of(spec, asked)
    versions = variants(game, spec, chosen, alone)
    options = {
        "parts": ",".join(asked) or None,
        "alone": alone,
        "against": as_typed(game, named),
        "field": None if field is None else str(field),
        "objective": objective and goal.name,
    } | timing(move_time)
    games = usual_games(game, games, *_ABLATE_GAMES)
    gauntlet, run = _prepare("ablate", game, [spec], versions, opponents, games, seed, options, out)
    rows = {name: version.name for name, version in zip(chosen, versions[1:], strict=True)}
    run.scoring |= {"baseline": versions[0].name, "parts": rows}
    with run.open(workers, progress, cluster) as runner:
        weights = weights_of(opponents)
        result = play_ablation(runner, gauntlet, weights, goal, spec.name, rows, alone)
        return run.finish(runner, result)


def _whole_field(game: Game, path: File) -> list[Opponent]:
    if game.seats < 2:
        raise UserError("a field needs two seats or more")
    if teams_of(game).cooperative:
        raise UserError(f"{game.name} is cooperative, and has no opponents; try a ladder")
    return load_field(game, path)


def _prepare(
    kind: str,
    game: Game,
    named: Sequence[BotSpec],
    playing: Sequence[BotSpec],
    opponents: Sequence[Opponent],
    games: int,
    seed: int | str,
    options: Mapping[str, object],
    out: Folder,
    record: bool = False,
) -> tuple[Gauntlet, Run]:
    bots = tuple(dict.fromkeys(spec.name for spec in playing))
    gauntlet = Gauntlet(game, str(seed), bots, games, (*weights_of(opponents),))
    rivals = [opponent.identity() for opponent in opponents]
    counts = {"games": gauntlet.games_wanted}
    description = describe(kind, game, str(seed), named, counts, options, rivals)
    return gauntlet, Run(game, [*playing, *(o.spec for o in opponents)], description, out, record)
