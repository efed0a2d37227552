"""Compile a game's rules, and its bots."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from cardlab.api.run import GameLike, bots_in
from cardlab.compiler.activation import subjects_of
from cardlab.compiler.preparation import Outcome, is_allowed, prepare
from cardlab.core import engine_is_compiled
from cardlab.core.game import Game
from cardlab.loading.bot_specs import BotLike, BotSpec, parse_spec
from cardlab.loading.games import load_game
from cardlab.progress import Progress
from cardlab.results.tally import JsonRecord

_TURNED_OFF = "CARDLAB_COMPILE turns compiling off; unset it"


@dataclass(frozen=True)
class CompiledBot(JsonRecord):
    bot: str
    compiled: bool
    reason: str | None
    interpreted: list[str]


@dataclass(frozen=True)
class CompileResult(JsonRecord):
    game: str
    compiled: bool
    """Whether runs will now use compiled rules."""
    reason: str | None
    """Why they will not, and what to change."""
    interpreted: list[str]
    """For each function of compiled rules that is left to the interpreter, the reason."""
    bots: list[CompiledBot]
    summary: str


def compile_game(
    game: GameLike,
    bots: BotLike | Iterable[BotLike] | None = None,
    *,
    progress: Progress | None = None,
) -> CompileResult:
    """Compile a game's rules and some bots, by default its roster, so that runs are faster."""
    loaded = load_game(game)
    specs = [parse_spec(loaded, bot) for bot in bots_in(bots)] or _roster(loaded)
    subjects = subjects_of(loaded, specs)
    rules, rows = _built_in(loaded), []
    for done, (subject, spec) in enumerate(subjects.items()):
        if progress is not None:
            progress("compiling", done, len(subjects))
        outcome = prepare(loaded, subject, spec, True) if is_allowed() else None
        outcome = outcome or Outcome(reason=_TURNED_OFF)
        if spec is None:
            rules = outcome
        else:
            rows.append(CompiledBot(spec.stem, *_fields(outcome)))
    lines = _lines(f"The rules of {loaded.name} are", *_fields(rules))
    for row in rows:
        lines += _lines(f"The bot {row.bot} is", row.compiled, row.reason, row.interpreted)
    return CompileResult(loaded.name, *_fields(rules), rows, "\n".join(lines))


def _roster(game: Game) -> list[BotSpec]:
    return [parse_spec(game, entry.name) for entry in game.roster if game.plain_state]


def _built_in(game: Game) -> Outcome:
    """Return what holds of rules that are not plain Python."""
    if "_COMPILED" not in vars(game.state):
        return Outcome(reason=f"{game.state.__name__} declares __slots__; remove them")
    missing = "cardlab was installed without its compiled engine; install it with a C compiler"
    return Outcome(reason=None if engine_is_compiled() else missing)


def _fields(outcome: Outcome) -> tuple[bool, str | None, list[str]]:
    return outcome.reason is None, outcome.reason, [*outcome.interpreted]


def _lines(what: str, compiled: bool, reason: str | None, interpreted: list[str]) -> list[str]:
    if not compiled:
        return [f"{what} not compiled: {reason}."]
    return [
        f"{what} compiled.",
        *(f"  One function stays interpreted: {why}." for why in interpreted),
    ]
