"""Short Deck as the sampled solver sees it: the whole betting tree, and fitted buckets."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.vq import kmeans2, vq

from cardlab.core.errors import UserError
from cardlab.core.rng import Rng
from cardlab.games.shortdeck.constants import ACTION_NAMES
from cardlab.games.shortdeck.odds.kernels import MASK, every
from cardlab.games.shortdeck.odds.tables import tables
from cardlab.games.shortdeck.solved import buckets as cards
from cardlab.solver.abstraction import FOLDED, SHOWDOWN, Abstraction, BettingTree, Tensors

MOST_NODES = 500_000

_SHARES = (0.6, 1.3, 1.8, 1.0)  # of the buckets asked for, by street
_DEALS_A_BUCKET = 50  # to fit them to; twice as many are then stored, for pepper
_RUNOUTS_A_BUCKET = 15  # for each starting hand


def betting_tree(game: Any) -> BettingTree:
    """Player 0 has the button."""
    rows: list[tuple[int, int, list[int], float]] = []
    waiting: list[tuple[Any, list[int], int]] = [(game.start(), [0], 0)]
    while waiting:
        state, siblings, action = waiting.pop()
        siblings[action], children = len(rows), [-1] * len(ACTION_NAMES)
        if len(rows) == MOST_NODES:
            raise UserError(
                f"the betting tree has over {MOST_NODES:,} nodes; lower stack or raise_cap"
            )
        if state.showdown:
            rows.append((SHOWDOWN, state.street, children, state.pot / 2))
        else:
            actor = FOLDED if state.is_over() else state.to_move()
            rows.append((actor, state.street, children, state.payoffs()[0]))
        for legal in reversed(state.legal_actions()):
            waiting.append((state.copy(), children, legal))
            waiting[-1][0].apply(legal)
    actors, stages, moves, stakes = zip(*rows, strict=True)
    whole = (np.array(column, np.int32) for column in (actors, stages, moves))
    return BettingTree(*whole, np.array(stakes, np.float32))  # type: ignore[call-arg, arg-type]


class ShortDeckAbstraction(Abstraction):
    bot = "bedrock"

    def __init__(self, game: Any, size: int, seed: str) -> None:
        self.tree = betting_tree(game)
        self._held = game.typed_settings.hole_cards
        self._table = tables(self._held, game.settings["straight_beats_trips"])
        self._size, self._seed = size, Rng(seed).word()

    def fit(self) -> Tensors:
        count = _DEALS_A_BUCKET * self._size
        deals = cards.dealt(self._table, self._first(-3 * count), count)
        kinds, starting, centres = self._starting_hands()
        groups = [centres, *[centres[:0]] * (cards.TEXTURES - 1)]
        for street in (1, 2, 3):
            groups += self._clusters(street, deals)
        tensors: Tensors = {
            "centres": np.concatenate(groups).astype(np.float32),
            "firsts": np.cumsum([0, *map(len, groups)]),
            "kinds": kinds,
            "starting": starting.astype(np.int16),
        }
        self.adopt(tensors)
        return tensors | {"sample": self.deal(-2 * count, 2 * count).astype(np.int16)}

    def adopt(self, tensors: Tensors) -> list[int]:
        self._buckets, counts = cards.buckets_in(tensors, self._table)
        return counts

    def deal(self, first: int, count: int) -> NDArray[np.int32]:
        return cards.bucketed(self._buckets, cards.dealt(self._table, self._first(first), count))

    def _first(self, number: int) -> int:
        return (self._seed % 2**20 << 36) + number

    def _starting_hands(self) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        holes = (every(self._held, 0) & MASK).tolist()
        kinds, which = np.unique([cards.kind_of(hole) for hole in holes], return_inverse=True)
        repeats = max(_RUNOUTS_A_BUCKET * self._size // 270, 1)
        features = self._described([(kind, 0) for kind in kinds.tolist()], repeats)
        common = features[which[:: max(len(which) // 40_000, 1)]]  # in their true proportions
        centres = self._centres(common, _SHARES[0] * self._size)
        return kinds, vq(features, centres)[0], centres

    def _clusters(self, street: int, deals: NDArray[np.int64]) -> list[NDArray[Any]]:
        """A texture gets buckets by the square root of how often it comes."""
        hands: list[list[tuple[int, int]]] = [[] for _ in range(cards.TEXTURES)]
        for deal in deals.tolist():
            texture = cards.texture_of(street, deal[street], deal[street - 1])
            hands[texture] += [(hole, deal[street]) for hole in deal[4:]]
        roots = np.sqrt([len(group) for group in hands])
        counts = _SHARES[street] * self._size * roots / roots.sum()
        return [self._centres(self._described(g, 1), n) for g, n in zip(hands, counts, strict=True)]

    def _described(self, hands: list[tuple[int, int]], repeats: int) -> NDArray[np.float32]:
        features = np.empty((len(hands), cards.FEATURES), np.float32)
        for row, (hole, board) in zip(features, hands, strict=True):
            cards.describe(self._table, hole, board, repeats, row)
        return features

    def _centres(self, features: NDArray[np.float32], count: float) -> NDArray[Any]:
        """Return clusters' centres, weakest first, begun from hands spread evenly by strength."""
        distinct = np.unique(features, axis=0)
        count = min(max(round(count), 2), len(distinct))
        if not count:
            return features
        start = distinct[((np.arange(count) + 0.5) * len(distinct) / count).astype(int)]
        with warnings.catch_warnings(action="ignore"):  # of a cluster that is left empty
            centres: NDArray[Any] = kmeans2(features, start, 40, minit="matrix")[0]
        return centres[centres[:, 0].argsort()]
