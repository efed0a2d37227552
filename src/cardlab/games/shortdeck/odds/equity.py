"""Equity as a user asks for it: checked, exact when that is cheap, and otherwise with its error."""

from __future__ import annotations

import math
import numbers
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from cardlab.core.errors import UserError, quote, unknown
from cardlab.core.rng import Rng
from cardlab.formats.displayable import Displayable
from cardlab.games.shortdeck.constants import CARDS, mask_of
from cardlab.games.shortdeck.odds import kernels
from cardlab.games.shortdeck.odds.tables import Table, tables
from cardlab.games.shortdeck.typed_cards import Cards, card_text, read_cards, refuse_repeats
from cardlab.stats.interval_text import in_brackets

MOST_K = 100
MOST_SAMPLES = 10**9

_MOST_ENUMERATED = 40_000_000  # hands times run-outs; a fifth of a second
_USUAL_SAMPLES = 1_000_000
_BATCH = 2_000_000  # hands between two chances for Ctrl-C


@dataclass(frozen=True)
class Equity(Displayable):
    hand: str
    vs: str | None
    board: str
    k: float
    equity: float
    """The share of the pot, a tie counting half."""
    exact: bool
    error: float
    """The standard error: 0 if it is exact."""
    equity_ci: tuple[float, float]
    samples: int
    """The showdowns that were enumerated, or the run-outs that were drawn."""
    wins: int | None = None
    """With `ties` and `losses`, counted when the result is exact and `k` is 1."""
    ties: int | None = None
    losses: int | None = None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"equity_ci": list(self.equity_ci)}

    def __float__(self) -> float:
        return self.equity

    def __str__(self) -> str:
        random = "a random hand" if self.k == 1 else f"the best of {self.k:g} random hands"
        question = f"{self.hand} against {self.vs or random}" + f" on {self.board}" * bool(
            self.board
        )
        how = in_brackets(self.equity_ci, "{:.2f}", 100, f"from {self.samples:,} samples")
        if self.exact:
            counts = "" if self.wins is None else ": {:,} won, {:,} tied, {:,} lost"
            how = f"(exact{counts.format(self.wins, self.ties, self.losses)})"
        return f"{question}: {self.equity:.2%} {how}"


@dataclass(frozen=True)
class _Question:
    table: Table
    own: int
    other: int
    board: int
    k: float
    on_board: bool


def equity(
    hand: Cards,
    vs: Cards | None,
    board: Cards,
    k: float,
    best_on: str,
    samples: int | None,
    seed: int | str | None,
    straight_beats_trips: bool,
) -> Equity:
    own = read_cards(hand, "hand", (2, 5))
    other = [] if vs is None else read_cards(vs, "opponent's hand", (len(own),))
    shown = read_cards(board or (), "board", (0, 3, 4, 5))
    refuse_repeats(hand=own, **{"opponent's hand": other}, board=shown)
    k = _number("k", k, numbers.Real, MOST_K)
    if other and k != 1:
        raise UserError("k is for a random opponent, and this one's hand is given")
    if str(best_on).lower() not in ("runout", "board"):
        raise unknown("value of best_on", str(best_on), ("runout", "board"))
    on_board = best_on.lower() == "board" and k > 1 and len(shown) in (3, 4)
    table = tables(len(own), straight_beats_trips)
    question = _Question(table, mask_of(own), mask_of(other), mask_of(shown), float(k), on_board)
    asked = card_text(own), card_text(other) or None, card_text(shown), k
    unseen = CARDS - len(own + other + shown)
    size = math.comb(unseen, len(own) - len(other)) * math.comb(unseen, 5 - len(shown))
    if samples is None and size <= _MOST_ENUMERATED:
        share, (losses, ties, wins) = _enumerated(question)
        counts = (wins, ties, losses) if k == 1 else ()
        return Equity(*asked, share, True, 0.0, (share, share), wins + ties + losses, *counts)
    count = _USUAL_SAMPLES if samples is None else samples
    count = int(_number("samples", count, numbers.Integral, MOST_SAMPLES))
    # One stream for every question would err the same way in all of a bot's decisions.
    share, error = _sampled(question, count, Rng(repr(asked) if seed is None else seed))
    margin = max(1.96 * error, min(3 / count, 1.0))  # so that a clean sweep keeps a width
    return Equity(
        *asked, share, False, error, (max(share - margin, 0), min(share + margin, 1)), count
    )


def load_kernels(game: Any) -> None:
    """Ask each kind of question once, so that no later one waits for Numba or for a table."""
    own, other, board = "AsKs", "QhJh", "6c7d8h9c"
    for more in ({}, {"vs": other}, {"k": 2, "best_on": "board"}):
        for samples in (None, 1):
            game.equity(own, board=board, samples=samples, **more)
    game.estimator(on_board=True)


def _number(name: str, value: Any, kind: type, most: int) -> float:
    if isinstance(value, bool) or not isinstance(value, kind) or not 1 <= value <= most:  # type: ignore[operator]
        sort = "a number" if kind is numbers.Real else "a whole number"
        raise UserError(f"{name} must be {sort} from 1 to {most:,}, not {quote(value)}")
    return int(value) if value == int(value) else float(value)  # type: ignore[call-overload, arg-type]


def _enumerated(question: _Question) -> tuple[float, list[int]]:
    table, k = question.table, question.k
    dead = question.own | question.other | question.board
    (own, held), (shown, cards) = kernels.word_of(question.own), kernels.word_of(question.board)
    hands = kernels.word_of(question.other)[0] + kernels.every(0 if question.other else held, dead)
    by_board, by_hand = kernels.count_out(table, own, hands, shown + kernels.every(5 - cards, dead))
    losses, ties, wins = counts = by_board.sum(axis=0).tolist()
    if k == 1:
        return (wins + ties / 2) / (wins + ties + losses), counts
    if question.on_board:
        now = kernels.strengths(table, hands, shown, cards)
        _, group, sizes = np.unique(now, return_inverse=True, return_counts=True)
        chances = np.diff(_all_of(np.cumsum(sizes) / len(hands), k), prepend=0) / sizes
        return float(chances[group] @ (by_hand @ (0, 0.5, 1) / by_hand.sum(axis=1))), counts
    shares = by_board / by_board.sum(axis=1, keepdims=True)
    return float((_all_of(shares[:, 2], k) + _all_of(1 - shares[:, 0], k)).mean() / 2), counts


def _all_of(chance: Any, k: float) -> Any:
    return chance ** int(k) * (1 - k % 1 + k % 1 * chance)


def _sampled(question: _Question, count: int, rng: Rng) -> tuple[float, float]:
    table, own, board, k = question.table, question.own, question.board, question.k
    total = squares = 0.0
    step = _BATCH // math.ceil(k)
    for done in range(0, count, step):
        deals, seed = min(step, count - done), rng.word()
        if question.other:
            sums = kernels.sample_against(table, own, question.other, board, deals, seed)
        elif question.on_board:
            sums = kernels.sample_on_board(table, own, board, k, deals, seed)
        else:
            sums = kernels.sample(table, own, board, k, deals, seed)
        total, squares = total + sums[0], squares + sums[1]
    mean = total / count
    return mean, math.sqrt(max(squares / count - mean * mean, 0) / max(count - 1, 1))
