"""The command `train`, as a function."""

from __future__ import annotations

import contextlib
import importlib.util
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from cardlab.api.option_help import KEPT_OUT, explained
from cardlab.api.run import (
    File,
    Folder,
    GameLike,
    Run,
    default_folder,
    positive,
    seated,
    stored_description,
    whole,
)
from cardlab.core.errors import RulesError, UserError
from cardlab.core.game import Game
from cardlab.formats.model_file import Layout
from cardlab.formats.provenance import no_stale_warnings
from cardlab.learn.plan import Plan
from cardlab.learn.result import TrainResult
from cardlab.loading.bot_specs import BotLike, BotSpec, parse_spec
from cardlab.loading.teams import teams_of
from cardlab.nn.encoder import Encoder
from cardlab.progress import Progress
from cardlab.runs.description import Description, command_line, describe
from cardlab.search.bots import SearchBot
from cardlab.tuning.field import load_field, training_opponents

DEFAULT_MINUTES = 10.0
_WIDTH, _POSITIONS, _GATE_GAMES = 128, 2_000_000, 2000
_WIDEST = 2048
_MOST_WEIGHTS = 30_000_000
_MOST_GENERATIONS = 100_000


@explained(
    bot="The searching bot that will use the model. Default: the one that the game names.",
    minutes=f"Stop after about this many minutes. Default: {DEFAULT_MINUTES:g}.",
    generations="Stop after this many rounds of self-play and learning.",
    width=f"The number of units in the network's first layer. Default: {_WIDTH}.",
    positions=f"The most positions in one generation. Default: {_POSITIONS:,}.",
    gate_games="The most games for testing whether a new model is better. Default:"
    f" {_GATE_GAMES:,}.",
    also_seats="Play a quarter of the self-play at tables of these other sizes.",
    out=KEPT_OUT,
)
def train(
    game: GameLike,
    bot: BotLike | None = None,
    *,
    minutes: float | None = None,
    generations: int | None = None,
    width: int | None = None,
    positions: int | None = None,
    gate_games: int | None = None,
    field: File = None,
    seats: int | None = None,
    also_seats: Iterable[int] = (),
    seed: int | str = 0,
    workers: int | None = None,
    cluster: str | None = None,
    out: Folder = None,
    progress: Progress | None = None,
) -> TrainResult:
    """Train a model by self-play for a searching bot, and write a file that is itself a bot spec.

    The run is kept in `out`, by default a folder under `runs`. It needs PyTorch.
    """
    game = seated(game, seats)
    if game.seats < 2:
        raise UserError("self-play needs two seats or more")
    stored = stored_description(out, "train")
    if bot is None and stored and stored["game"] == game.name and _names_no_bot(stored):
        bot = stored["bots"][0]["name"]
    trainee = _without_model(game, game.trainee if bot is None else bot)
    more = sorted({whole("also-seats", count, 2, 12) for count in also_seats} - {game.seats})
    cooperative = teams_of(game).cooperative
    opponents = training_opponents(game, [], field) if cooperative else load_field(game, field)
    held_out = [opponent for opponent in opponents if opponent.held_out]
    if not (held_out or cooperative):
        raise UserError("the gate needs a held-out family, and the field has none")
    if (minutes, generations) == (None, None):
        minutes = DEFAULT_MINUTES
    plan = Plan(
        [game, *map(game.with_seats, more)],
        trainee,
        held_out if field or game.field else [],  # the usual ones search, and are slow
        str(seed),
        whole("width", _WIDTH if width is None else width, 2, _WIDEST),
        whole("positions", _POSITIONS if positions is None else positions, 100),
        whole("gate-games", _GATE_GAMES if gate_games is None else gate_games, 40),
        None if generations is None else whole("generations", generations, 1, _MOST_GENERATIONS),
        None if minutes is None else positive("minutes", minutes),
    )
    encoder = _encoder(plan, stored and stored.get("features"))
    if importlib.util.find_spec("torch") is None:
        raise UserError("train needs PyTorch, the train extra: pip install '.[train]' in a clone")
    from cardlab.learn.devices import gpu_faults_explained
    from cardlab.learn.training import Training

    options = {
        "width": None if width == _WIDTH else width,
        "positions": None if positions == _POSITIONS else positions,
        "gate-games": None if gate_games == _GATE_GAMES else gate_games,
        "field": None if field is None else str(field),
        "also-seats": ",".join(map(str, more)) or None,
    }
    budget = {"minutes": plan.minutes, "generations": plan.generations}
    counts = {name: count for name, count in budget.items() if count is not None}
    rivals = [opponent.identity() for opponent in held_out]
    variants = {f"{other.seats} seats": other for other in plan.games[1:]}
    description = describe("train", game, plan.seed, [trainee], counts, options, rivals, variants)
    description["features"] = encoder.layout
    # More time for the same training goes on in the same folder.
    essence = description | {"counts": None, "command": None}
    folder = default_folder(trainee.family, essence) if out is None else out

    def command(count: int) -> str:
        return command_line(
            "train", game, plan.seed, [trainee.name], {"generations": count} | options
        )

    run = Run(game, [trainee, *(opponent.spec for opponent in held_out)], description, folder)
    with run.open(workers, progress, cluster) as runner, gpu_faults_explained():
        return run.finish(runner, Training(runner, plan, encoder, run.folder, command).run())


def _without_model(game: Game, bot: BotLike) -> BotSpec:
    """The bot's own model is never opened: it may be the missing one that is to be made again."""
    if isinstance(bot, str | Path) and ".safetensors" in str(bot).lower():
        raise UserError(
            "train starts from nothing, and takes no model; to train one further, repeat its"
            " command with a larger budget"
        )
    with no_stale_warnings():
        spec = parse_spec(game, bot, bare=True)
    if not issubclass(spec.kind, SearchBot):
        able = [name for name, entry in game.bots().items() if issubclass(entry.kind, SearchBot)]
        raise UserError(f"{spec.name} takes no model; choose from {', '.join(able)}")
    return replace(spec, preset={**spec.preset, "model": ""})


def _names_no_bot(stored: Description) -> bool:
    """Return whether a run is of the bot that was the default for models of format 1."""
    return bool(stored["bots"][0]["name"] == "search:simulations=48,breadth=4")


def _encoder(plan: Plan, stored: Layout | None) -> Encoder:
    try:
        with contextlib.redirect_stdout(sys.stderr):
            first, *others = (Encoder(game, stored) for game in plan.games)
    except RulesError as error:
        raise UserError(str(error)) from error
    if any(other.layout != first.layout for other in others):
        raise UserError("--also-seats needs features that are the same at each number of seats")
    if first.view_size * plan.width > _MOST_WEIGHTS:
        most = _MOST_WEIGHTS // first.view_size
        raise UserError(f"with {first.view_size:,} features the width may be {most} at most")
    return first
