"""95% intervals for win rates and means, and the Elo scale."""

import math
from collections.abc import Sequence
from typing import Final

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, stdtrit

Interval = tuple[float, float]

ELO_PER_LOGIT: Final = 400 / math.log(10)

# With three, n observations that all agree leave a margin close to the rule of three's.
_PSEUDO_OBSERVATIONS: Final = 3
# So many extreme results may have fallen to other seats, and none to this one, by luck alone.
_MOST_MISSED: Final = 4


class Moments:
    """The count, mean, variance and range of a stream of numbers, in constant memory."""

    def __init__(self) -> None:
        self.count = 0
        self.mean = 0.0
        self._squares = 0.0
        self.least, self.most = math.inf, -math.inf

    @classmethod
    def of(cls, count: int, mean: float, variance: float) -> "Moments":
        moments = cls()
        moments.count, moments.mean, moments._squares = count, mean, variance * max(count - 1, 0)
        return moments

    def add(self, values: ArrayLike) -> None:
        """Take in one number or an array of them."""
        batch = np.asarray(values, dtype=np.float64).ravel()
        if batch.size == 0:
            return
        mean = float(batch.sum()) / batch.size  # `mean` itself takes several times as long
        if not math.isfinite(mean):
            raise ValueError("observations must be finite")
        self._merge(batch.size, mean, float(np.square(batch - mean).sum()))
        self.allow(float(batch.min()), float(batch.max()))

    def merge(self, other: "Moments") -> None:
        """Take in all that `other` has."""
        self._merge(other.count, other.mean, other._squares)
        self.allow(other.least, other.most)

    def allow(self, least: float, most: float) -> None:
        """Widen the range, to values that are known to be possible."""
        self.least, self.most = min(self.least, least), max(self.most, most)

    def mirrored(self) -> "Moments":
        """Return a copy for differences, each of which could as well have gone the other way."""
        copy = Moments.of(self.count, self.mean, self.variance)
        copy.allow(min(self.least, -self.most), max(self.most, -self.least))
        return copy

    @property
    def reach(self) -> float:
        """How far from the mean a value can be, as far as is known."""
        return max(self.most - self.mean, self.mean - self.least, 0.0)

    def _merge(self, count: int, mean: float, squares: float) -> None:
        # Merging centred sums avoids the cancellation in a running sum of squares.
        shift = mean - self.mean
        share = count / (self.count + count)
        self._squares += squares + self.count * share * shift * shift
        self.mean += share * shift
        self.count += count

    @property
    def variance(self) -> float:
        """The sample variance, or 0.0 under two values."""
        return self._squares / (self.count - 1) if self.count > 1 else 0.0


def pooled(parts: Sequence[tuple[float, Moments]]) -> Moments:
    """One sample whose mean, and error, are those of a weighted mean of independent samples."""
    total = math.fsum(weight for weight, _ in parts)
    shares = [(weight / total, m) for weight, m in parts]
    mean = math.fsum(share * m.mean for share, m in shares)
    # A lone observation has no spread of its own, so it is compared with the other samples.
    unbias = len(parts) / max(len(parts) - 1, 1)
    error = math.fsum(
        share**2 * (m.variance / m.count if m.count > 1 else unbias * (m.mean - mean) ** 2)
        for share, m in shares
    )
    count = round(1 / math.fsum(share**2 / m.count for share, m in shares))  # Kish's
    whole = Moments.of(count, mean, error * count)
    # The reach is that which moves the mean as far as the most telling single observation would.
    reach = count * max(share * m.reach / m.count for share, m in shares)
    whole.allow(mean - reach, mean + reach)
    return whole


def cautious(m: Moments, rivals: Moments | None = None) -> Moments:
    """Return `m` with a variance that allows for results that have yet to occur.

    One more observation at the far end of the range is allowed for, so that a few that agree prove
    nothing. `rivals` holds the same figure for the other seats, where 0 is level play. A bot that
    is their equal could have had their results, and its own vary as much as theirs.
    """
    freedom = max(m.count - 1, 1)
    variance = m.variance + m.reach**2 / freedom
    if rivals is not None and rivals.count:
        unseen = max(m.reach, rivals.most - m.mean, m.mean - rivals.least) ** 2 / freedom
        missed = _clamp(rivals.variance - m.variance, 0, _MOST_MISSED * unseen)
        if_equal = m.variance + unseen + missed
        # Once even that variance rules out level play, the rivals say ever less about this bot.
        margin = critical_value(freedom) * math.sqrt(if_equal / m.count)
        weight = 1.0 if abs(m.mean) <= margin else (margin / m.mean) ** 2
        variance += weight * (if_equal - variance)
    return Moments.of(m.count, m.mean, variance)


def critical_value(freedom: float = math.inf) -> float:
    """Standard errors on each side of a 95% interval: Student's t, by default the normal."""
    return float(stdtrit(freedom, 0.975))


def rate_interval(m: Moments) -> Interval:
    """Wilson's interval for observations in [0, 1], at the sample size their variance implies."""
    if m.count == 0:
        return 0.0, 1.0
    rate = _clamp(m.mean, 0.0, 1.0)
    binomial = rate * (1 - rate)
    # Nothing in [0, 1] varies more than a coin does.
    measured = min(m.variance / binomial, 1.0) if binomial > 0 else 1.0
    freedom = m.count - 1
    design_effect = (freedom * measured + _PSEUDO_OBSERVATIONS) / (freedom + _PSEUDO_OBSERVATIONS)
    pull = critical_value() ** 2 * design_effect / m.count
    centre = (rate + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * binomial + pull**2 / 4) / (1 + pull)
    # Wilson's is too sure of a few that agree: five wins in five come by luck more than 1 in 40.
    surest = 0.025 ** (1 / m.count) if m.count <= 5 else 1.0
    low, high = min(centre - margin, surest), max(centre + margin, 1 - surest)
    return _clamp(low, 0.0, rate), _clamp(high, rate, 1.0)


def mean_interval(m: Moments, low: float, high: float) -> Interval:
    """Student's interval for the mean of observations known to lie in [low, high]."""
    if m.count < 2:
        return float(low), float(high)
    margin = critical_value(m.count - 1) * math.sqrt(m.variance / m.count)
    return _clamp(m.mean - margin, low, high), _clamp(m.mean + margin, low, high)


def rate_change_interval(m: Moments) -> Interval:
    """Student's interval for paired differences of two rates.

    One more whole game's difference is allowed for, so that a few that agree prove nothing.
    """
    return mean_interval(Moments.of(m.count, m.mean, m.variance + 1 / max(m.count, 1)), -1, 1)


def verdict_of(interval: Interval, level: float = 0.0) -> str:
    """Return "stronger" or "weaker" if an interval has a width and excludes level play."""
    low, high = interval
    if low < high and not low <= level <= high:
        return "stronger" if low > level else "weaker"
    return "unclear"


def elo_of(rate: float, games: float, seats: int = 2) -> float:
    """The Elo edge that a win rate over `games` games shows against `seats - 1` equal opponents.

    One level game is added (with two seats, half a game each way), so that 100-0 is finite and a
    rate of `1 / seats` is still 0.
    """
    wins = rate * games + 1 / seats
    losses = (1 - rate) * games + 1 - 1 / seats
    return ELO_PER_LOGIT * math.log((seats - 1) * wins / losses)


def rate_of(elo: float, seats: int = 2) -> float:
    """The win rate of a bot that is `elo` above each of its `seats - 1` opponents."""
    return float(expit(elo / ELO_PER_LOGIT - math.log(seats - 1)))


def _clamp(value: float, low: float, high: float) -> float:
    return float(min(max(value, low), high))
