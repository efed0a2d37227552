"""A small game's whole tree, listed from its rules, in the sequence form.

A sequence is a seat's choice of an action in a situation. Sequence 0 stands for no choice yet.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.core.rng import Rng
from cardlab.core.state import State, View
from cardlab.solver.size import (
    MOST_POSITIONS,
    TooLarge,
    cards_drawn,
    refuse_if_large,
    require_two_seats,
)

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Path = tuple[list[int], list[int]]
"""The cards dealt and the actions played."""

_GAMES_CHECKED = 200


@dataclass
class Situations:
    """One seat's information states, each after those that lead to it."""

    numbers: dict[object, int] = field(default_factory=dict)
    """By the view's key."""
    hashes: list[int] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    starts: list[int] = field(default_factory=lambda: [1])
    """The first sequence of each, and then the number of sequences."""
    actions: list[int] = field(default_factory=lambda: [-1])
    """By sequence."""

    def arrays(self) -> tuple[Integers, Integers]:
        return np.array(self.starts, np.int64), np.array(self.parents, np.int64)

    def sequences(self, number: int) -> range:
        return range(self.starts[number], self.starts[number + 1])


@dataclass
class Node:
    """A position, and the chance or sequence that leads to each of its children."""

    seat: int
    """-1 for chance, and for an ending."""
    payoff: float = 0.0
    children: list[tuple[float, Node]] = field(default_factory=list)


class GameTree:
    def __init__(self, game: Game) -> None:
        require_two_seats(game)
        refuse_if_large(game)
        self.game = game
        self.seats = Situations(), Situations()
        self.positions: dict[object, list[Node]] = defaultdict(list)
        """Where a seat is to move, by `position_of`."""
        self.endings = self._size = 0
        self.total = 0.0
        """What the payoffs always add up to."""
        self._payoffs: dict[tuple[int, int], float] = defaultdict(float)
        self._outcomes: dict[tuple[int, int], set[float]] = defaultdict(set)
        starts = (game.start(0, deal, decks={0: self._deck([])}) for deal in range(_GAMES_CHECKED))
        if len({position_of(state) for state in starts}) > 1:
            raise TooLarge(
                f"the start of {game.name} depends on deal_number or on dice, and not on the cards"
                " alone, so its tree cannot be listed"
            )
        shuffled = game._undealt(0, 0)
        shuffled._shuffle_for_round()
        self._streams = _streams(shuffled)
        try:
            self.root = self._deal([], [], 1.0, (0, 0))
        except RecursionError:
            raise TooLarge(f"a game of {game.name} is too long for its tree to be listed") from None
        self._check()
        self.pairs: Integers = np.array(list(self._payoffs), np.int64).T.copy()
        """For each way to end, the last sequence of each seat."""
        self.payoffs: Floats = np.array(list(self._payoffs.values()))
        """Seat 0's above an even share, times the chance of the cards."""

    def view(self, seat: int, number: int) -> View:
        return self._replay(*self.seats[seat].paths[number]).view(seat)

    def _replay(self, cards: list[int], moves: list[int]) -> State:
        state = self.game.start(decks={0: self._deck(cards)})
        for move in moves:
            state.apply(move)
        return state

    def _deck(self, cards: list[int]) -> list[int]:
        return cards + sorted((Counter(self.game.layout.pack) - Counter(cards)).elements())

    def _deals(
        self, cards: list[int], moves: list[int], chance: float
    ) -> Iterator[tuple[list[int], State, float]]:
        """Yield each way for the deck to give the cards that `moves` need."""
        state, deck = self._replay(cards, moves), self._deck(cards)
        self._count()
        if state.round or cards_drawn(state, deck) <= len(cards):
            yield cards, state, chance
            return
        rest = deck[len(cards) :]
        for card, copies in Counter(rest).items():
            yield from self._deals([*cards, card], moves, chance * copies / len(rest))

    def _deal(
        self, cards: list[int], moves: list[int], chance: float, last: tuple[int, int]
    ) -> Node:
        alike: dict[object, tuple[list[int], State, float]] = {}
        for more, state, share in self._deals(cards, moves, 1.0):
            # Orders of dealing that leave the same table, as those of one hand do, are one.
            key = position_of(state), *state.table.cards(0), *state.payoffs()
            alike[key] = more, state, share + alike.get(key, (0, 0, 0.0))[2]
        children = [
            (share, self._visit(state, more, moves, chance * share, last))
            for more, state, share in alike.values()
        ]
        return Node(-1, 0.0, children)

    def _visit(
        self, state: State, cards: list[int], moves: list[int], chance: float, last: tuple[int, int]
    ) -> Node:
        self._count()
        self._refuse_other_luck(state)
        if state.is_over():
            first, second = state.payoffs()
            if not self.endings:
                self.total = first + second
            if abs(first + second - self.total) > 1e-9 * max(abs(first), 1):
                raise UserError(
                    f"{self.game.name} is not zero-sum: its payoffs can add up to {self.total:g}"
                    f" and to {first + second:g}"
                )
            self.endings += 1
            self._payoffs[last] += chance * (first - self.total / 2)
            self._outcomes[last].add(first)
            return Node(-1, first)
        seat, node = state.to_move(), Node(state.to_move())
        self.positions[position_of(state)].append(node)
        own, deck = self.seats[seat], self._deck(cards)
        for sequence in own.sequences(self._situation(state, (cards, moves), last[seat])):
            after, longer = state.copy(), [*moves, own.actions[sequence]]
            after.apply(longer[-1])
            now = (last[0], sequence) if seat else (sequence, last[1])
            if after.round == 0 and cards_drawn(after, deck) > len(cards):
                node.children.append((sequence, self._deal(cards, longer, chance, now)))
            else:
                node.children.append((sequence, self._visit(after, cards, longer, chance, now)))
        return node

    def _situation(self, state: State, path: Path, parent: int) -> int:
        view, own = state.view(state.to_move()), self.seats[state.to_move()]
        number = own.numbers.setdefault(view.key(), len(own.parents))
        if number == len(own.parents):
            own.hashes.append(view.key_hash())
            own.paths.append(path)
            own.parents.append(parent)
            own.actions += view.legal_actions()
            own.starts.append(len(own.actions))
        elif own.parents[number] != parent:
            raise UserError(f"in {self.game.name} a seat's view forgets its own earlier moves")
        return number

    def _count(self) -> None:
        self._size += 1
        if self._size > 3 * MOST_POSITIONS:
            raise TooLarge(f"{self.game.name} has over {MOST_POSITIONS:,} ways to be played")

    def _refuse_other_luck(self, state: State) -> None:
        if state.round or _streams(state) != self._streams:
            raise TooLarge(
                f"{self.game.name} has luck beyond its first shuffle, so its tree cannot be listed"
            )

    def _check(self) -> None:
        """Real games must run through the tree. They will not if the rules peek into the deck."""
        rng = Rng("tree")
        for deal in range(_GAMES_CHECKED):
            state, last = self.game.start("tree", deal), [0, 0]
            while not state.is_over():
                seat = state.to_move()
                number = self.seats[seat].numbers.get(state.view(seat).key())
                if number is None:
                    break
                last[seat] = rng.choice(self.seats[seat].sequences(number))
                state.apply(self.seats[seat].actions[last[seat]])
            if not state.is_over() or state.payoffs()[0] not in self._outcomes[last[0], last[1]]:
                raise TooLarge(
                    f"{self.game.name} depends on cards that are never dealt or shown, so its tree"
                    " cannot be listed"
                )
        hashes = [hashed for own in self.seats for hashed in own.hashes]
        if len(set(hashes)) < len(hashes):
            raise UserError(
                f"{self.game.state.__name__}.hash_public is the same for two situations"
            )


def _streams(state: State) -> object:
    return state.table.rng.__getstate__(), state.chance.__getstate__()


def position_of(state: State) -> object:
    """Return both seats' views and the cards out of the deck, which neither may have seen."""
    zones = (tuple(state.table.cards(zone)) for zone in range(1, state.table.layout.zones))
    return state.view(0).key_hash(), state.view(1).key_hash(), *zones
