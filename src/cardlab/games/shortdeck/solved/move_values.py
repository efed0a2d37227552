"""What each move is worth with both hands known, for taking the luck out of a result."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab.core.rng import Rng
from cardlab.extensions.move_values import FinishedGame
from cardlab.games.shortdeck.bots.ranges import Range
from cardlab.games.shortdeck.constants import (
    BOARD,
    BOARD_CARDS,
    CHECK_CALL,
    DECK,
    FOLD,
    HAND,
    zone_mask,
)
from cardlab.games.shortdeck.odds.kernels import (
    MASK,
    deck_without,
    read_board,
    sample_against,
    strength,
    word_of,
)
from cardlab.games.shortdeck.odds.sampler import shuffle
from cardlab.games.shortdeck.odds.tables import NO_CARD, tables
from cardlab.games.shortdeck.solved.blueprint import Blueprint
from cardlab.games.shortdeck.solved.buckets import Buckets, bucket_of
from cardlab.kernels.jit import compiled, scrambled
from cardlab.solver.abstraction import FOLDED, SHOWDOWN
from cardlab.solver.sampled import GRAIN

_RUNOUTS = (16, 24, 24, 1)  # by street, shared among the hands of a range
_EQUITY_RUNOUTS = 300
_RANGE = 60
_LEAD = 4  # after the four streets of a future: 1 if the button wins, -1 if it loses


class CheckDown:
    """Both seats check or call to the end. It needs no strategy, and still values an all-in."""

    def __init__(self, game: Any) -> None:
        self._table = tables(game.typed_settings.hole_cards, game.settings["straight_beats_trips"])

    def gain(self, game: FinishedGame) -> float:
        total = 0.0
        state: Any
        for state, policy in game.decisions():
            edge = self.edge(*(zone_mask(state.table, zone) for zone in (HAND, HAND + 1, BOARD)))
            for action, chance in policy.items():
                if action == FOLD:
                    lost = (state.pot - state.to_call) / 2 * (1 if state.to_move() else -1)
                    total += chance * (lost - edge * (state.pot + state.to_call) / 2)
                elif action != CHECK_CALL:
                    total += chance * edge * (state.raise_to(action) - state.bet - state.to_call)
        return total

    def edge(self, first: int, second: int, board: int) -> float:
        """Return the chance that the first hand wins, less that it loses."""
        runouts = 1 if board.bit_count() == 5 else _EQUITY_RUNOUTS
        seed = hash((first, second, board)) % 2**32
        return 2 * sample_against(self._table, first, second, board, runouts, seed)[0] / runouts - 1


class SelfPlayValuer(CheckDown):
    """Both seats go on by a strategy.

    A decision is valued against every hand that the other seat might have played the same way, if
    its bot tells its policy: most of what is left of the luck is which of them it happened to hold.
    """

    def __init__(self, game: Any, blueprint: Blueprint) -> None:
        super().__init__(game)
        self._game, self._blueprint = game, blueprint

    def gain(self, game: FinishedGame) -> float:
        blueprint, total, node = self._blueprint, 0.0, 0
        ranges: dict[int, Range] = {}
        weights = [1.0, 1.0]  # of the true hands; 0 if a bot does not tell
        state: Any
        for move, (state, policy) in enumerate(game.decisions()):
            seat, action, told = state.to_move(), game.actions[move], game.policies[move]
            own, board = zone_mask(state.table, HAND + seat), tuple(state.table.cards(BOARD))
            usual = blueprint.chances(
                node, state.street, blueprint.bucket(state.street, own, board)
            )
            change = [policy.get(choice, 0.0) - part / GRAIN for choice, part in enumerate(usual)]
            if max(change) > 1e-9:
                hands = [(zone_mask(state.table, HAND + 1 - seat), weights[1 - seat] or 1.0)]
                if state.street and weights[1 - seat]:
                    others = ranges.get(seat) or ranges.setdefault(seat, self._range(state))
                    others.follow(game.actions[:move], game.askers[1 - seat])
                    hands += [(guess.hole, guess.weight) for guess in others.guesses]
                total += self._worth(state, node, change, hands)
            # A policy of one action may be a lone sample, and then the move itself is a truer one.
            if told is None or len(told) > 1:
                weights[seat] *= (told or {}).get(action, 0.0)
            node = blueprint.children[node][action]
        return total

    def _range(self, state: Any) -> Range:
        """Return hands for the seat that is not to move. They avoid the cards to come as well."""
        table, seat = state.table, state.to_move()
        board = (table.cards(BOARD) + table.cards(DECK)[::-1])[:BOARD_CARDS]
        known = table.cards(HAND + seat), board
        return Range(self._game, state.hand_index, 1 - seat, known, _RANGE, Rng(known))

    def _worth(
        self, state: Any, node: int, change: list[float], hands: list[tuple[int, float]]
    ) -> float:
        """Return what a change in the chances of the actions gains for seat 0."""
        blueprint, tree, street = self._blueprint, self._blueprint.tree, state.street
        own, board = zone_mask(state.table, HAND + state.to_move()), tuple(state.table.cards(BOARD))
        shown, whole = zone_mask(state.table, BOARD), sum(weight for _, weight in hands)
        arrays = (*tree.arrays, blueprint.bases, blueprint.strides, blueprint.parts)
        children, shifts = tree.children[node], np.array(change)
        total, at_stake = 0.0, float(shifts @ blueprint.called[children])
        for hole, weight in hands:
            holes = (hole, own) if blueprint.actors[node] else (own, hole)
            runouts = math.ceil(_RUNOUTS[street] * weight / whole)
            futures = _futures(blueprint.buckets, holes, shown, street, runouts)
            futures[:, :, street] = [blueprint.bucket(street, each, board) for each in holes]
            # A few run-outs err most in who is ahead, and that much is cheap to know far better.
            missed = self.edge(holes[0], holes[1], shown) - sum(
                futures[:, 0, _LEAD].tolist()
            ) / len(futures)
            total += weight * (_played_out(arrays, futures, children, shifts) + missed * at_stake)
        return float((1 - 2 * state.button()) * total / whole)


@compiled
def _futures(
    buckets: Buckets, holes: tuple[int, int], board: int, street: int, most: int
) -> NDArray[np.int32]:
    """Return, by run-out and player, its bucket on each later street and then who wins."""
    deck = np.empty(NO_CARD + 1, np.int64)
    size = deck_without(holes[0] | holes[1] | board, deck)
    counter, place = scrambled(scrambled(scrambled(board) ^ holes[0]) ^ holes[1]), size
    futures = np.zeros((min(most, size) if street == 2 else most, 2, 5), np.int32)
    for future in futures:
        if place + (5, 2, 1, 0)[street] > size:  # one shuffle serves until its cards run out
            counter += 64
            shuffle(deck, size, counter)
            place = 0
        now = board
        for later in range(street + 1, 4):
            before = now
            for _ in range(3 if later == 1 else 1):
                now, place = now | deck[place] & MASK, place + 1
            for player in range(2):
                future[player, later] = bucket_of(buckets, later, holes[player], now, before)
        rows = read_board(buckets[0], word_of(now)[0], 5)
        first, second = (word_of(holes[0])[0], word_of(holes[1])[0])
        future[0, _LEAD] = np.sign(
            strength(buckets[0], rows, first) - strength(buckets[0], rows, second)
        )
    return futures


@compiled
def _played_out(
    arrays: tuple[Any, ...], futures: NDArray[np.int32], roots: Any, weights: NDArray[np.float64]
) -> float:
    """Return the weighted sum, over some nodes, of the button's mean payoff from each on."""
    actors, stages, children, stakes, bases, strides, parts = arrays
    nodes, chances, total = np.empty(len(actors), np.int64), np.empty(len(actors)), 0.0
    for future in futures:
        waiting = 0
        for action in range(4):
            nodes[waiting], chances[waiting] = roots[action], weights[action]
            waiting += weights[action] != 0
        while waiting:
            waiting -= 1
            node, chance = nodes[waiting], chances[waiting]
            if actors[node] >= FOLDED:
                total += (
                    chance * stakes[node] * (future[0, _LEAD] if actors[node] == SHOWDOWN else 1)
                )
                continue
            cell = bases[node] + future[actors[node], stages[node]] * strides[stages[node]]
            for action in range(4):
                if parts[cell, action]:
                    nodes[waiting] = children[node, action]
                    chances[waiting] = chance * parts[cell, action] / GRAIN
                    waiting += 1
    return total / len(futures)
