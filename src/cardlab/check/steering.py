"""Steer play towards the lines of the rules that have not run.

It keeps each position that shows something new: a line, a zone's size or an attribute's value. It
plays on from those that it has tried least, with a random liking for each kind of action. Between
times it starts new games, under other settings and with the game's own bots.
"""

from __future__ import annotations

import contextlib
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from cardlab.check import mechanics
from cardlab.check.line_coverage import LineCoverage
from cardlab.check.optional_methods import call_optional_methods
from cardlab.check.players import Players
from cardlab.check.trace import Trace
from cardlab.core.attributes import own_fields
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.core.options import Option, Value
from cardlab.core.rng import Rng
from cardlab.core.state import State
from cardlab.loading.bot_specs import quick_bots

_MOVES_FROM_THE_START, _MOVES_FROM_A_POSITION = 400, 12
_VALUES_KEPT = 60  # for each attribute or zone
_LIKINGS = (1, 30, 1000)
_CALLS_EVERY = 20  # moves, at which the optional methods are called though nothing is new

Feature = tuple[str, object]


@dataclass
class _Position:
    state: State
    moves: int
    tries: int = 0


class Steering:
    def __init__(self, game: Game, seed: str, lines: LineCoverage, fixed: Collection[str]) -> None:
        self.moves = 0
        """How many it has made, with each start counted as one."""
        self._game, self._lines = game, lines
        self._rng = Rng((seed, "steering"))
        free = [option for option in game.options if option.name not in fixed and not option.role]
        self._changes = [{o.name: value} for o in free for value in _other_values(o, game)]
        self._bots = [name for name in quick_bots(game) if name != "random"]
        self._positions: dict[Feature, _Position] = {}
        self._values: Counter[str] = Counter()
        self._kinds: dict[int, str] = {}
        self._deals = self._moves_in_new_games = 0

    def play(self, trace: Trace) -> None:
        """Make some moves. `trace` is given the settings, deal and moves that lead to the last."""
        before = self.moves
        self.moves += 1
        if self._positions and self._moves_in_new_games > before / 2:
            self._play_on(trace, self._resume(trace), None, _MOVES_FROM_A_POSITION)
            return
        self._deals += 1
        trace.deal = self._deals
        self._choose_settings(trace)
        players = None
        if self._bots and self._rng.below(2):  # copies of one bot, since partners must agree
            players = Players(trace.game, [self._rng.choice(self._bots)], self._rng)
        self._play_on(trace, trace.start(), players, _MOVES_FROM_THE_START)
        self._moves_in_new_games += self.moves - before

    def _choose_settings(self, trace: Trace) -> None:
        """Try each change alone, and then none or a few together."""
        changes = self._changes[self._deals - 1 : self._deals]
        if self._changes and not changes:
            changes = [self._rng.choice(self._changes) for _ in range(self._rng.below(4))]
        trace.settings = {name: value for change in changes for name, value in change.items()}
        with contextlib.suppress(UserError):  # the game says that they do not go together
            trace.game = self._game.with_settings(**trace.settings)
        trace.settings = {}

    def _resume(self, trace: Trace) -> State:
        kept = list(self._positions.values())
        position = min((self._rng.choice(kept) for _ in range(8)), key=lambda each: each.tries)
        position.tries += 1
        trace.game, trace.deal = position.state.game, position.state.deal_number
        trace.moves = [action for action, _ in position.state.moves()]
        trace.reached = len(trace.moves)
        return position.state.copy()

    def _play_on(self, trace: Trace, state: State, players: Players | None, moves: int) -> None:
        rng = self._rng
        likings: dict[str, int] = defaultdict(lambda: rng.choice(_LIKINGS))
        for _ in range(moves):
            if state.is_over():
                break
            unrun, legal = len(self._lines.unrun), mechanics.legal_actions(state)
            if players:
                action = players.act(state.view(state.turn), legal)
            else:
                action = self._choose(trace.game, legal, likings)
            mechanics.make_move(trace, state, action)
            self.moves += 1
            features = list(_features(state))
            if len(self._lines.unrun) < unrun:
                features.append((f"{unrun} lines unrun", None))
            if self._keep(trace, state, features) or not rng.below(_CALLS_EVERY):
                call_optional_methods(state, trace.moves, rng, imagine=True)
        if state.is_over():
            mechanics.check_payoffs(state)
            call_optional_methods(state, trace.moves, rng)

    def _choose(self, game: Game, legal: Sequence[int], likings: dict[str, int]) -> int:
        by_kind = defaultdict(list)
        for action in legal:
            if action not in self._kinds:
                self._kinds[action] = game.action_kind(action)
            by_kind[self._kinds[action]].append(action)
        kind = max(by_kind, key=lambda kind: likings[kind] * self._rng.random())
        return self._rng.choice(by_kind[kind])

    def _keep(self, trace: Trace, state: State, features: list[Feature]) -> bool:
        """Keep the shortest way to each feature, which leaves most room. Return if any is new."""
        if state.is_over():
            return False
        new, copy = False, None
        for feature in features:
            known = self._positions.get(feature)
            if known is None and self._values[feature[0]] < _VALUES_KEPT:
                self._values[feature[0]] += 1
                new = True
            elif known is None or known.moves <= trace.reached:
                continue
            copy = copy or _Position(state.copy(), trace.reached)
            self._positions[feature] = copy
        return new


def _features(state: State) -> Iterator[Feature]:
    for name, zones in state.table.layout.numbers.items():
        for zone in zones:
            yield f"zone {name}", state.table.count(zone)
    for name, value in own_fields(state, False).items():
        if isinstance(value, list | tuple | dict | set):
            yield f"length of {name}", len(value)
        items = list(value.values()) if isinstance(value, dict) else value
        for item in items[-_VALUES_KEPT:] if isinstance(items, list | tuple) else [value]:
            if item is None or isinstance(item, int | float | str):
                yield name, item


def _other_values(option: Option, game: Game) -> list[Value]:
    """Return the values that are worth trying. A far larger number might make a game too long."""
    now = game.settings[option.name]
    values: list[Value] = [not now] if isinstance(now, bool) else [*option.choices]
    if not isinstance(now, bool | str):
        reach = 4 * abs(now) + 100
        low, high = max(option.low, -reach), min(option.high, reach)
        near = range(1, 13) if option.name == "players" else (0, now - 1, now + 1, 2 * now + 10)
        numbers = [n for n in (low, high, *near) if low <= n <= high and math.isfinite(n)]
        values = [type(now)(number) for number in numbers]
    return [value for value in dict.fromkeys(values) if value != now]
