"""What `cardlab bench` times for Short Deck, and the peers that it is set beside."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Any

from cardlab.core.rng import Rng
from cardlab.extensions.benchmarks import Benchmark, Workload
from cardlab.games.shortdeck.constants import BOARD, CHECK_CALL, HAND

_SAMPLES = 100_000


def _pokerkit(game: Any) -> Callable[[], int]:
    """Random heads-up hands of its nearest game: fold, call, or raise by any amount."""
    import pokerkit

    deal = pokerkit.NoLimitShortDeckHoldem(tuple(pokerkit.Automation), True, 0, (1, 2), 2)
    rng = Rng("pokerkit")

    def hand() -> int:
        state: Any = deal(200, 2)
        while state.status:
            choices = ["call"] + ["fold"] * bool(state.checking_or_calling_amount)
            choice = rng.choice(choices + ["raise"] * state.can_complete_bet_or_raise_to())
            if choice == "raise":
                least = state.min_completion_betting_or_raising_to_amount
                more = state.max_completion_betting_or_raising_to_amount - least
                state.complete_bet_or_raise_to(least + rng.below(more + 1))
            elif choice == "fold":
                state.fold()
            else:
                state.check_or_call()
        return 1

    return hand


def _flop_equity(game: Any) -> Callable[[], int]:
    deals = itertools.count()

    def estimate() -> int:
        state = game.start("bench", next(deals))
        state.apply(CHECK_CALL)
        state.apply(CHECK_CALL)
        game.equity(state.table.cards(HAND), board=state.table.cards(BOARD), samples=_SAMPLES)
        return _SAMPLES

    estimate()
    return estimate


def _eval7(game: Any) -> Callable[[], int]:
    """Hold'em equity against any two cards."""
    import eval7

    hand = [eval7.Card("As"), eval7.Card("Kd")]
    anything = eval7.HandRange(",".join(["22+", *(f"{rank}2+" for rank in "AKQJT987654"), "32"]))

    def estimate() -> int:
        eval7.py_hand_vs_range_monte_carlo(hand, anything, [], _SAMPLES)
        return _SAMPLES

    return estimate


BENCHMARKS = (
    Benchmark(("random", "random"), peer=Workload("PokerKit short deck", "games", _pokerkit)),
    Benchmark(("salz", "generated")),
)
WORKLOADS = (
    Workload(
        "equity on the flop", "samples", _flop_equity, Workload("eval7 hold'em", "samples", _eval7)
    ),
)
