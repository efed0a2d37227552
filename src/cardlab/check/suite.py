"""Play a game many times, and put each play through every check."""

from __future__ import annotations

import contextlib
import itertools
import os
import sys
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from cardlab.check import imagined_deals, mechanics
from cardlab.check.face_down_moves import FaceDownCheck
from cardlab.check.global_state import SharedDataCheck, check_global_random, check_isolation
from cardlab.check.imagined_history import HistoryCheck
from cardlab.check.knowledge import KnowledgeCheck
from cardlab.check.leaks import check_leaks
from cardlab.check.line_coverage import LineCoverage
from cardlab.check.optional_methods import call_optional_methods
from cardlab.check.players import Players
from cardlab.check.rare_inferences import RareInferenceCheck
from cardlab.check.steering import Steering
from cardlab.check.table_advice import table_advice
from cardlab.check.trace import CheckFailed, Trace
from cardlab.check.watchdog import Stuck, watchdog
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.core.rng import Rng
from cardlab.core.state import State, View
from cardlab.core.view_cache import ViewCache
from cardlab.formats.displayable import Displayable
from cardlab.loading.bot_specs import BotLike, parse_spec, quick_bots, split_specs
from cardlab.loading.games import load_game
from cardlab.progress import Progress
from cardlab.user_code.global_random import fixed_seed
from cardlab.user_code.user_file import explain

CHECKS = {
    "ends": "games end",
    "payoffs": "payoffs are sane",
    "actions": "legal actions apply, and others change nothing",
    "copy": "copies are equal and independent",
    "replay": "a seed replays",
    "seen": "what a seat sees agrees with its zones and events",
    "imagine": "imagined deals are whole, faithful, varied and uniform",
    "possible": "the moves made could have been made in every imagined deal",
    "leak": "no view depends on a card that its seat never saw",
    "raises": "the rules raise no exception",
    "bots": "the bots make legal moves, and raise no exception",
}

# Without a number of games, it plays until it has examined this many moves, within these bounds.
_MOVES, _FEWEST_GAMES, _MOST_GAMES = 2000, 12, 150
_MOVES_PER_GAME = 500
# While lines are unrun it steers play for this many moves; or so many for each game asked for.
_STEERED_MOVES, _STEERED_MOVES_PER_GAME = 20_000, 1000
_POSITIONS_PER_GAME = 4
_UNIFORMITY_TESTS = 8
_KNOWLEDGE_CHECKS = ("seen", "imagine", "possible", "leak")


@dataclass(frozen=True)
class Failure:
    check: str
    message: str
    seed: str
    deal: int
    moves: list[int]
    """Applied to `game.start(seed, deal)`, these reach the fault."""
    move_names: list[str]
    settings: dict[str, Any]
    """Those of that game, which may differ from the ones that the check was given."""


@dataclass
class CheckResult(Displayable):
    MAIN_TABLE = "failures"

    game: str
    settings: dict[str, Any]
    games: int = 0
    failures: list[Failure] = field(default_factory=list)
    """The first failure of each check."""
    warnings: list[str] = field(default_factory=list)
    """Problems that break no rule, but make bots weaker."""
    tested: Counter[str] = field(default_factory=Counter)
    """For each check, the games, positions or views that passed it."""
    rules_file: str | None = None
    unrun: list[int] | None = None
    """The lines of that file that no test reached. Both are None if the rules are compiled."""
    table_advice: list[str] = field(default_factory=list)
    """What to declare, so that people understand the game in a browser."""

    @property
    def ok(self) -> bool:
        return not self.failures

    def to_dict(self) -> dict[str, Any]:
        failures = [asdict(failure) for failure in self.failures]
        return {"ok": self.ok, **vars(self), "failures": failures, "tested": dict(self.tested)}


def check_game(
    game: str | os.PathLike[str] | Game,
    *,
    games: int | None = None,
    seed: int | str = 0,
    bots: BotLike | Sequence[BotLike] | None = None,
    progress: Progress | None = None,
) -> CheckResult:
    """Test a game's rules, by random play and by its own bots, or else by `bots`.

    To reach every line it may try other values of the settings that are at their defaults.
    """
    game = load_game(game)
    return check_fully(game, game.changed_settings(), games, str(seed), bots, progress)


def check_fully(
    game: Game,
    fixed: Collection[str],
    games: int | None,
    seed: str,
    bots: BotLike | Sequence[BotLike] | None,
    progress: Progress | None,
) -> CheckResult:
    """Do the work of `check_game`, and never change the settings that `fixed` names."""
    if games is not None and games < 1:
        raise UserError(f"games must be 1 or more, not {games}")
    if isinstance(bots, str):
        bots = split_specs(bots)
    listed = bots if isinstance(bots, Sequence) else [bots] if bots else []
    specs = [parse_spec(game, bot) for bot in listed]
    lines = LineCoverage(game)
    checker = _Checker(game, seed, specs, lines)
    # A user's bot may draw on the global generators.
    seeded = fixed_seed() if specs else contextlib.nullcontext()
    with contextlib.redirect_stdout(sys.stderr), watchdog(), seeded:
        checker.examine_games(games, progress)
        checker.steer(lines, fixed, games * _STEERED_MOVES_PER_GAME if games else _STEERED_MOVES)
        if checker.result.ok:
            checker.result.table_advice = table_advice(game)
    result = checker.result
    result.warnings += filter(None, [checker.history.warning, checker.rare_inferences.warning])
    if lines.file:
        result.rules_file, result.unrun = lines.file, sorted(lines.unrun)
    return result


def faults_in_games(game: Game, games: int, seed: str) -> list[Failure]:
    """Put a few games through every check, with no regard to the lines that they reach."""
    checker = _Checker(game, seed)
    with contextlib.redirect_stdout(sys.stderr), watchdog():
        checker.examine_games(games, None)
    return checker.result.failures


def first_fault_in_play(game: Game, seed: str) -> Failure | None:
    """Play one game at random, and check little more than that it ends."""
    checker = _Checker(game, seed)
    with contextlib.redirect_stdout(sys.stderr), watchdog():
        checker.play(Trace(game, seed, 0))
    return next(iter(checker.result.failures), None)


class _Checker:
    def __init__(
        self, game: Game, seed: str, bots: Sequence[BotLike] = (), lines: LineCoverage | None = None
    ) -> None:
        self.result = CheckResult(game.name, game.settings)
        self._game, self._seed, self._bots, self._lines = game, seed, bots, lines
        # Tracing is slow, so it leaves out the checks that only repeat what play has done.
        self._recording = lines.recording if lines else contextlib.nullcontext
        self._moves = 0
        self._calls_rng = Rng((seed, "optional methods"))
        self._rng = Rng((seed, "check"))
        self._face_down = FaceDownCheck()
        self._shared = SharedDataCheck(game)
        self.history = HistoryCheck(Rng((seed, "rewinder")))
        self.rare_inferences = RareInferenceCheck(Rng((seed, "rarity")))
        self._uniformity_tests: Counter[bool] = Counter()

    def examine_games(self, games: int | None, progress: Progress | None) -> None:
        result = self.result
        for deal in range(games or _MOST_GAMES):
            self._examine(Trace(self._game, self._seed, deal))
            result.games += 1
            if progress is not None:
                share = max(self._moves / _MOVES, result.games / _MOST_GAMES)
                progress(
                    "check", result.games, games or max(result.games, int(result.games / share))
                )
            enough = self._moves >= _MOVES or not result.ok
            if self._failed("ends") or (games is None and enough and result.games >= _FEWEST_GAMES):
                break

    def steer(self, lines: LineCoverage, fixed: Collection[str], moves: int) -> None:
        """Look for plays that reach unrun lines, and put each through every check."""
        with self._checking(Trace(self._game, self._seed, 0)), lines.recording():
            self._game.cards()
            self._game.zones()
        steering = Steering(self._game, self._seed, lines, fixed)
        while lines.unrun and self.result.ok and steering.moves < moves:
            trace, unrun = Trace(self._game, self._seed, 0), len(lines.unrun)
            with self._checking(trace), lines.recording():
                steering.play(trace)
            if self.result.ok and len(lines.unrun) < unrun:
                self._examine(trace, steered=True)

    def _examine(self, trace: Trace, steered: bool = False) -> None:
        given = len(trace.moves)
        try:
            with self._recording():  # the first play may fill a cache, by lines that run only once
                check_global_random(trace.game, trace.seed, trace.deal)
        except CheckFailed as fault:
            self._fail(trace, fault.check, str(fault))
            return
        except (Exception, SystemExit):
            pass  # the checks below raise it again, and report the moves that lead there
        if (ended := self.play(trace, steered)) is None:
            return
        with self._checking(trace, "payoffs"), self._recording():
            mechanics.check_payoffs(ended)
            if self._lines:
                call_optional_methods(ended, trace.moves, self._calls_rng)
        replayed = self.result.tested["replay"]
        with self._checking(trace, "replay"):
            mechanics.check_replay(trace, ended)
        if self.result.tested["replay"] > replayed:  # the other checks all depend on replay
            with self._checking(trace):
                self._check_each_move(trace, given)
            with self._checking(trace, "copy"):
                check_isolation(trace, ended, self._rng)

    def play(self, trace: Trace, steered: bool = False) -> State | None:
        """Random play reaches unusual positions, and the game's own bots reach long games."""
        choices: Sequence[BotLike] = ["random"]
        if not steered and not self._failed("bots"):
            choices = self._bots or (quick_bots(trace.game) if trace.deal % 2 else choices)
        with self._checking(trace, "ends", "raises"):
            players = Players(trace.game, choices, self._rng)
            with self._recording():
                ended = mechanics.play_to_the_end(trace, players)
            self.result.tested.update(["bots"] if choices is self._bots else [])
            return ended
        return None

    def _check_each_move(self, trace: Trace, steered_moves: int) -> None:
        rng, seats = self._rng, trace.game.seats
        last = min(len(trace.moves), _MOVES_PER_GAME)
        self._moves += last
        sampled = {rng.below(last + 1) for _ in range(_POSITIONS_PER_GAME)}
        leaks_until = sorted(sampled)[:: _POSITIONS_PER_GAME // 2]
        if steered_moves:
            leaks_until.append(min(steered_moves, last))
            sampled.add(leaks_until[-1])
        state = trace.start()
        observers = [KnowledgeCheck(seat) for seat in range(seats)]
        caches = [ViewCache(state, seat) for seat in range(seats)]
        rounds = []
        self.history.start()
        for move in itertools.count():
            rounds.append(state.round)
            for observer in observers:
                with self._checking(trace, "seen"):
                    observer.observe(state, move)
            with self._checking(trace):
                self._face_down.observe(observers, state.table.layout)
            if not self._failed("possible"):  # to be sure of such a fault takes long
                with self._checking(trace, "possible"):
                    self.rare_inferences.check(state)
                    self.history.check(state, move if move in sampled else 1)
            if self._lines and (move in sampled or not move):
                with self._checking(trace), self._recording():
                    call_optional_methods(state, trace.moves, self._calls_rng)
            if move in sampled:
                with self._checking(trace, "actions"), self._recording():
                    mechanics.check_actions(trace, state, rng)
                with self._checking(trace, "copy"):
                    mechanics.check_copies(trace, state, caches)
                if not self.rare_inferences.failed:  # else each deal would take long to find
                    with self._checking(trace, "imagine"):
                        self._check_imagine(state.view(rng.below(seats)))
            if move == last:
                break
            caches[state.to_move()].view()
            self.history.record(state, trace.moves[move])
            trace.step(state)
        for until in leaks_until:
            with self._checking(trace):
                compared = check_leaks(trace, rng.choice(observers), rounds[until], until, rng)
                self.result.tested["leak"] += compared

    def _check_imagine(self, view: View) -> None:
        with self._recording():
            imagined_deals.check_imagined_deals(view, self._rng)
        if type(view.known).is_possible is not State.is_possible:
            return  # it is meant to make some deals rare
        # Views with notes are rare and are dealt another way, so they have their own allowance.
        kind = bool(view.table.notes)
        if self._uniformity_tests[kind] < _UNIFORMITY_TESTS:
            self._uniformity_tests[kind] += 1
            imagined_deals.check_uniformity(view, self._rng)

    @contextlib.contextmanager
    def _checking(self, trace: Trace, *checks: str) -> Iterator[None]:
        try:
            yield
        except CheckFailed as fault:
            self._fail(trace, fault.check, str(fault))
        except Stuck as error:
            self._fail(trace, "ends", explain(error).removeprefix(f"{Stuck.__name__}: "))
        except (Exception, SystemExit) as error:
            self._fail(trace, "raises", explain(error))
        else:
            self.result.tested.update(checks)

    def _failed(self, check: str) -> bool:
        return any(failure.check == check for failure in self.result.failures)

    def _fail(self, trace: Trace, check: str, message: str) -> None:
        if not self._failed(check):
            moves = [int(move) for move in trace.moves[: trace.reached]]
            names = list(map(trace.game.action_label, moves))
            if check not in (*_KNOWLEDGE_CHECKS, "bots"):
                message += self._shared.hint()
            settings = trace.game.settings | trace.settings
            failure = Failure(check, message, trace.seed, trace.deal, moves, names, settings)
            self.result.failures.append(failure)
