"""Equity as a bot needs it: a quick estimate from masks of cards."""

from __future__ import annotations

import functools
import math
from typing import Any

from cardlab.games.shortdeck.odds import kernels
from cardlab.games.shortdeck.odds.tables import tables

# Several hands on one run-out tell more about the best of k than the same number on their own.
_HANDS_A_RUNOUT = 6


class Sampler:
    def __init__(self, hole_cards: int, straight_beats_trips: bool) -> None:
        self._table = tables(hole_cards, straight_beats_trips)
        for on_board in (False, True):  # Numba loads now, not during a move
            self.equity((1 << hole_cards) - 1, 7 << 9, 2.0, 1, 0, on_board)

    @staticmethod
    def of(game: Any) -> Sampler:
        return _shared(game.typed_settings.hole_cards, game.settings["straight_beats_trips"])

    def equity(
        self, hole: int, board: int, k: float, samples: int, seed: int, on_board: bool = False
    ) -> float:
        """Estimate the equity against the best of `k`, by dealing about `samples` hands."""
        if board.bit_count() == 5:
            deals, hands = 1, max(samples, math.ceil(k))
        elif k == 1:
            deals, hands = samples, 1
        elif on_board and board:
            deals = max(round(samples / k), 1)
            return kernels.sample_on_board(self._table, hole, board, k, deals, seed)[0] / deals
        else:
            hands = max(math.ceil(k), _HANDS_A_RUNOUT)
            deals = max(samples // hands, 1)
        return kernels.sample(self._table, hole, board, k, deals, hands, seed)[0] / deals


_shared = functools.cache(Sampler)
