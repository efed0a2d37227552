"""Play a game many times, and put each play through every check."""

from __future__ import annotations

import contextlib
import itertools
import os
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from cardlab.check import imagined_deals, mechanics
from cardlab.check.face_down_moves import FaceDownCheck
from cardlab.check.global_state import SharedDataCheck, check_global_random, check_isolation
from cardlab.check.imagined_history import HistoryCheck
from cardlab.check.knowledge import KnowledgeCheck
from cardlab.check.leaks import check_leaks
from cardlab.check.rare_inferences import RareInferenceCheck
from cardlab.check.trace import CheckFailed, Trace
from cardlab.check.watchdog import Stuck, watchdog
from cardlab.core.bot import Bot
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.core.rng import Rng
from cardlab.core.state import State, View
from cardlab.core.view_cache import ViewCache
from cardlab.formats.provenance import no_stale_warnings
from cardlab.loading.bot_specs import load_bot, quick_bots
from cardlab.loading.games import load_game
from cardlab.progress import Progress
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
}

# Without a number of games, it plays until it has examined this many moves, within these bounds.
_MOVES, _FEWEST_GAMES, _MOST_GAMES = 2000, 12, 150
_MOVES_PER_GAME = 500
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


@dataclass
class CheckResult:
    game: str
    settings: dict[str, Any]
    games: int = 0
    failures: list[Failure] = field(default_factory=list)
    """The first failure of each check."""
    warnings: list[str] = field(default_factory=list)
    """Problems that break no rule, but make bots weaker."""
    tested: Counter[str] = field(default_factory=Counter)
    """For each check, the games, positions or views that passed it."""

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
    progress: Progress | None = None,
) -> CheckResult:
    """Test a game's rules, by random play and by its own bots."""
    game = load_game(game)
    if games is not None and games < 1:
        raise UserError(f"games must be 1 or more, not {games}")
    checker = _Checker(game, str(seed))
    result = checker.result
    with contextlib.redirect_stdout(sys.stderr), watchdog():
        for deal in range(games or _MOST_GAMES):
            checker.examine(Trace(game, str(seed), deal))
            result.games += 1
            if progress is not None:
                share = max(checker.moves / _MOVES, result.games / _MOST_GAMES)
                progress(
                    "check", result.games, games or max(result.games, int(result.games / share))
                )
            enough = checker.moves >= _MOVES or not result.ok
            if games is None and enough and result.games >= _FEWEST_GAMES:
                break
            if any(failure.check == "ends" for failure in result.failures):
                break
    result.warnings += filter(None, [checker.history.warning, checker.rare_inferences.warning])
    return result


def first_fault_in_play(game: Game, seed: str) -> Failure | None:
    """Play one game at random, and check little more than that it ends."""
    checker = _Checker(game, seed)
    with contextlib.redirect_stdout(sys.stderr), watchdog():
        checker.play(Trace(game, seed, 0))
    return next(iter(checker.result.failures), None)


class _Checker:
    def __init__(self, game: Game, seed: str) -> None:
        self.result = CheckResult(game.name, game.settings)
        self.moves = 0
        self._rng = Rng((seed, "check"))
        self._face_down = FaceDownCheck()
        self._shared = SharedDataCheck(game)
        self.history = HistoryCheck(Rng((seed, "rewinder")))
        self.rare_inferences = RareInferenceCheck(Rng((seed, "rarity")))
        self._uniformity_tests: Counter[bool] = Counter()

    def examine(self, trace: Trace) -> None:
        try:
            check_global_random(trace.game, trace.seed, trace.deal)
        except CheckFailed as fault:
            self._fail(trace, fault.check, str(fault))
            return
        except (Exception, SystemExit):
            pass  # the checks below raise it again, and report the moves that lead there
        if (ended := self.play(trace)) is None:
            return
        with self._checking(trace, "payoffs"):
            mechanics.check_payoffs(ended)
        replayed = self.result.tested["replay"]
        with self._checking(trace, "replay"):
            mechanics.check_replay(trace, ended)
        if self.result.tested["replay"] > replayed:  # the other checks all depend on replay
            with self._checking(trace):
                self._check_each_move(trace)
            with self._checking(trace, "copy"):
                check_isolation(trace, ended, self._rng)

    def play(self, trace: Trace) -> State | None:
        with self._checking(trace, "ends", "raises"):
            return mechanics.play_to_the_end(trace, self._bots(trace))
        return None

    def _bots(self, trace: Trace) -> list[Bot]:
        """Random play reaches unusual positions, and the game's own bots reach long games."""
        game = trace.game
        choices = quick_bots(game) if trace.deal % 2 else ["random"]
        with no_stale_warnings():
            picks = [(self._rng.choice(choices), self._rng.word()) for _ in range(game.seats)]
            return [load_bot(game, name, seed) for name, seed in picks]

    def _check_each_move(self, trace: Trace) -> None:
        rng, seats = self._rng, trace.game.seats
        last = min(len(trace.moves), _MOVES_PER_GAME)
        self.moves += last
        sampled = {rng.below(last + 1) for _ in range(_POSITIONS_PER_GAME)}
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
                self._face_down.observe(observers)
            if not self._failed("possible"):  # to be sure of such a fault takes long
                with self._checking(trace, "possible"):
                    self.rare_inferences.check(state)
                    self.history.check(state, move if move in sampled else 1)
            if move in sampled:
                with self._checking(trace, "actions"):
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
        for until in sorted(sampled)[:: _POSITIONS_PER_GAME // 2]:
            with self._checking(trace):
                compared = check_leaks(trace, rng.choice(observers), rounds[until], until, rng)
                self.result.tested["leak"] += compared

    def _check_imagine(self, view: View) -> None:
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
            if check not in _KNOWLEDGE_CHECKS:
                message += self._shared.hint()
            failure = Failure(check, message, trace.seed, trace.deal, moves, names)
            self.result.failures.append(failure)
