"""A review's result: the kinds of decision that lose most, and how far to trust the judge."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy.special import stdtrit

from cardlab.results.tally import Array, JsonRecord
from cardlab.reviewing.judging import JudgedDeal
from cardlab.stats.interval_text import in_brackets
from cardlab.stats.intervals import Interval, Moments, cautious, mean_interval

_UNITS = {"wins": "points of win rate", "payoff": "a game", "points": "points a game"}


@dataclass(frozen=True)
class KindOfDecision(JsonRecord):
    kind: str
    count: int
    """The bot's decisions of this kind, in all the games."""
    loss: float
    """What they lose a game, together."""
    loss_ci: Interval
    clear: bool
    """Whether the loss is above 0, even allowing for the number of kinds."""
    advice: str | None
    """The judge's change that gains most, such as "a lower card"."""


@dataclass(frozen=True)
class CostlyDecision(JsonRecord):
    deal: int
    move: int
    """The number of moves that came before it."""
    seat: int
    kind: str
    played: str
    better: str
    loss: float
    loss_ci: Interval
    position: list[str]
    """The latest events and the table, as the seat saw them."""
    replay: str
    """The command that shows the game from this decision on."""


@dataclass(frozen=True)
class ReviewResult(JsonRecord):
    MAIN_TABLE = "decisions"

    game: str
    settings: dict[str, Any]
    seed: str
    bots: list[str]
    """The bot, and then its opponent if it has one."""
    judge: str
    """A bot, or "search"."""
    playout: str
    unit: str
    """What a loss counts: "payoff", the share of "wins", or the "points" of the game's guide."""
    games: int
    decisions: list[KindOfDecision]
    groups: list[KindOfDecision]
    """Where a game names its kinds in parts, such as a street, the total for each part."""
    costliest: list[CostlyDecision]
    judge_lead: float
    """What the judge's moves gain a game over the bot's: the sum of the losses."""
    judge_lead_ci: Interval
    real_lead: float
    """The same, with both moves played out on the cards as they really lay."""
    real_lead_ci: Interval
    judge_is_stronger: bool
    cpu_seconds: float
    errors: list[int]
    forfeits: list[dict[str, Any]]
    on_clock: bool
    by_contest: bool
    warnings: list[str]
    summary: str
    command: str
    """It repeats these figures, whatever the machine's speed."""
    folder: str
    compiled_rules: bool = False


def loss_form(unit: str) -> tuple[str, int]:
    """Return the format of a loss, and what it is first multiplied by."""
    return ("{:z.1f}", 100) if unit == "wins" else ("{:z.3f}", 1)


def loss_text(unit: str, loss: float, interval: Sequence[float | None]) -> str:
    """Return a loss a game in words, such as "1.200 a game (95%: 0.800 to 1.600)"."""
    form, scale = loss_form(unit)
    return f"{form.format(scale * loss)} {_UNITS[unit]} {in_brackets(interval, form, scale)}"


class LossTally:
    """Each deal, with all its seatings, is one observation."""

    def __init__(self, deals: Sequence[JudgedDeal], by_part: bool = False) -> None:
        """With `by_part`, a decision counts for each part of its kind's name."""
        self._counts: Counter[str] = Counter()
        self._losses: dict[str, Array] = defaultdict(lambda: np.zeros(len(deals)))
        self._gains: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        self._totals = {"loss": np.zeros(len(deals)), "real_loss": np.zeros(len(deals))}

        def names(kind: str) -> list[str]:
            return kind.split(", ") if by_part else [kind]

        for number, deal in enumerate(deals):
            for _, judged in deal:
                for kind, count in judged["counts"].items():
                    self._counts.update(dict.fromkeys(names(kind), count))
                weight = judged["weight"] / len(deal)
                for each in judged["disagreements"]:
                    for name in names(each["kind"]):
                        self._losses[name][number] += weight * each["loss"]
                        self._gains[name][each["change"]] += weight * each["loss"]
                    self._totals["loss"][number] += weight * each["loss"]
                    self._totals["real_loss"][number] += weight * each["real_loss"]

    def kinds(self) -> list[KindOfDecision]:
        """Return the kinds of decision, worst first."""
        seen = np.abs(self._totals["loss"])
        rows, usual = [], float(seen.sum() / max(np.count_nonzero(seen), 1))
        for kind, count in self._counts.items():
            losses = _moments(self._losses[kind], usual)
            errors = stdtrit(max(losses.count - 1, 1), 1 - 0.025 / len(self._counts))
            gains, interval = self._gains[kind], mean_interval(losses, -math.inf, math.inf)
            margin = errors * math.sqrt(losses.variance / losses.count)
            clear = bool(interval[0] > 0 and losses.mean > margin)
            advice = max(gains, key=gains.__getitem__) if interval[0] > 0 else None
            rows.append(KindOfDecision(kind, count, losses.mean, interval, clear, advice))
        return sorted(rows, key=lambda row: (-row.loss, -row.count, row.kind))

    def lead(self, key: Literal["loss", "real_loss"]) -> tuple[float, Interval]:
        """Return the judge's lead a game: on imagined deals, or on the real ones."""
        losses = _moments(self._totals[key])
        return losses.mean, mean_interval(losses, -math.inf, math.inf)

    def is_contradicted(self) -> bool:
        """Return whether the real cards clearly bear out less than half of the judge's lead."""
        shortfall = _moments(self._totals["loss"] / 2 - self._totals["real_loss"])
        return mean_interval(shortfall, -math.inf, math.inf)[0] > 0


def _moments(values: Array, reach: float = 0.0) -> Moments:
    """A kind in which no loss has yet been seen could still have one as large as `reach`."""
    moments = Moments()
    moments.add(values)
    moments.allow(0.0, reach)
    return cautious(moments)
