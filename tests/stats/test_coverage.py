"""Simulations against known truths. Run with `pytest -s` to see the measured rates."""

import math
from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np
import pytest
from numpy.typing import NDArray
from scipy.special import ndtri

from cardlab.stats.intervals import Interval, Moments, mean_interval, rate_interval
from cardlab.stats.ratings import fit_ratings
from cardlab.stats.sprt import Sprt

Array = NDArray[np.float64]


def covers(interval: Interval, truth: float) -> bool:
    return interval[0] <= truth <= interval[1]


def check_coverage(
    label: str, hits: Sequence[float], most: float = 0.97, least: float = 0.93
) -> None:
    coverage = float(np.mean(hits))
    print(f"\n{label}: {coverage:.1%}", end=" ")
    assert least <= coverage <= most, f"coverage is {coverage:.1%}"


def moments(values: Array) -> Moments:
    m = Moments()
    m.add(values)
    return m


def play(rng: np.random.Generator, rate: float, deals: int, cards: float, style: float) -> Array:
    """Wins of shape (deals, 2), each with chance `rate`.

    Of a game's variance, the share `cards` favours a seat, and so cancels over the rotations, and
    the share `style` favours a bot from either seat.
    """
    luck = (
        math.sqrt(cards) * rng.normal(size=(deals, 1)) * [1, -1]
        + math.sqrt(style) * rng.normal(size=(deals, 1))
        + math.sqrt(1 - cards - style) * rng.normal(size=(deals, 2))
    )
    return np.asarray(luck < ndtri(rate), dtype=np.float64)


@pytest.mark.parametrize("paired", [False, True])
@pytest.mark.parametrize("deals", [20, 1000])
@pytest.mark.parametrize("rate", [0.52, 0.97])
def test_rate_intervals_cover(rate: float, deals: int, paired: bool) -> None:
    rng = np.random.default_rng(1)
    games = (play(rng, rate, deals, cards=0.9, style=0) for _ in range(2500))
    samples = (wins.mean(axis=1) if paired else wins[:, 0] for wins in games)
    hits = [covers(rate_interval(moments(sample)), rate) for sample in samples]
    check_coverage(f"rate {rate}, {deals} deals, {paired=}", hits, 0.97 if deals > 20 else 0.999)


@pytest.mark.parametrize(("style", "cards"), [(0.9, 0), (0, 0.9)])
def test_the_check_fails_rates_that_ignore_the_pairing(style: float, cards: float) -> None:
    rng = np.random.default_rng(2)
    games = (play(rng, 0.52, 200, cards, style) for _ in range(1000))
    hits = [covers(rate_interval(moments(wins.ravel())), 0.52) for wins in games]
    with pytest.raises(AssertionError, match="coverage"):
        check_coverage(f"planted fault: rate from single games, {style=}, {cards=}", hits)


@pytest.mark.parametrize(("shape", "deals"), [("normal", 5), ("poker", 30), ("poker", 1000)])
def test_mean_intervals_cover(shape: str, deals: int) -> None:
    rng = np.random.default_rng(3)
    if shape == "normal":
        samples, truth = rng.normal(2, 10, size=(2500, deals)), 2.0
    else:
        pots, chances = np.array([-100, -10, 0, 10, 100]), [0.02, 0.2, 0.5, 0.25, 0.03]
        samples, truth = rng.choice(pots, p=chances, size=(2500, deals)), float(pots @ chances)
    hits = [covers(mean_interval(moments(sample), -100, 100), truth) for sample in samples]
    check_coverage(f"mean, {shape}, {deals} deals", hits, 0.97 if deals > 30 else 0.99)


def play_ladder(
    rng: np.random.Generator, elo: Array, deals: int, cards: float, style: float
) -> tuple[Array, Array]:
    """A round robin on shared deals, with luck as in `play`: the table and each deal's totals."""
    first, second = np.triu_indices(len(elo), 1)
    suits = rng.normal(size=(deals, len(elo)))
    luck = (
        math.sqrt(cards) * rng.normal(size=(deals, 1)) * np.reshape([1, -1], (2, 1, 1))
        + math.sqrt(style / 2) * (suits[:, first] - suits[:, second])
        + math.sqrt(1 - cards - style) * rng.normal(size=(2, deals, len(first)))
    )
    won = (luck < ndtri(1 / (1 + 10 ** ((elo[second] - elo[first]) / 400)))).sum(axis=0)
    wins = np.zeros((len(elo), len(elo)))
    wins[first, second], wins[second, first] = won.sum(axis=0), (2 - won).sum(axis=0)
    bot = np.eye(len(elo))
    return wins, won @ bot[first] + (2 - won) @ bot[second]


def ladder_hits(
    elo: Array, deals: int, blocks: int | None, cards: float, style: float, trials: int
) -> dict[str, list[float]]:
    """Whether each interval held the truth. With `blocks` None, games count as independent."""
    rng = np.random.default_rng(4)
    hits: dict[str, list[float]] = {"rating": [], "field": [], "gap": []}
    for _ in range(trials):
        wins, totals = play_ladder(rng, elo, deals, cards, style)
        observations = [totals.reshape(blocks, -1, len(elo)).sum(axis=1)] if blocks else None
        fit = fit_ratings(wins, 0, observations)
        for i in range(1, len(elo)):
            in_field = fit.weights @ fit.elo + elo[i] - fit.weights @ elo
            hits["rating"].append(covers(fit.interval(i), 1000 + elo[i] - elo[0]))
            hits["field"].append(covers(fit.field_interval(i), float(in_field)))
            hits["gap"].append(covers(fit.gap(i, i - 1)[1], elo[i] - elo[i - 1]))
    return hits


def far_anchor(distance: float) -> Array:
    return np.array([0, distance, distance + 50, distance + 200], dtype=np.float64)


WIDE = np.linspace(0, 2500, 19)
SMALL = np.array([0.0, 50, 200, 500])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("elo", "deals", "blocks", "cards", "style", "trials", "most"),
    [
        pytest.param(WIDE, 400, 400, 0.4, 0.4, 300, 0.97, id="wide"),
        pytest.param(SMALL, 400, 400, 0.9, 0, 400, 0.97, id="luck cancels"),
        pytest.param(SMALL, 400, None, 0, 0, 400, 0.97, id="independent"),
        pytest.param(SMALL, 10, 10, 0.4, 0.4, 300, 1, id="ten deals"),
        pytest.param(SMALL, 100, 4, 0.4, 0.4, 300, 1, id="four blocks"),
        pytest.param(SMALL, 100, 1, 0.4, 0.4, 300, 1, id="one block"),
        pytest.param(far_anchor(700), 50, 50, 0.4, 0.4, 300, 1, id="anchor with 4 wins"),
    ],
)
def test_rating_intervals_cover(
    request: pytest.FixtureRequest,
    elo: Array,
    deals: int,
    blocks: int | None,
    cards: float,
    style: float,
    trials: int,
    most: float,
) -> None:
    for kind, hits in ladder_hits(elo, deals, blocks, cards, style, trials).items():
        # A few hundred ladders measure coverage only to within two or three points.
        check_coverage(f"ladder, {request.node.callspec.id}, {kind}", hits, most, least=0.92)


@pytest.mark.slow
def test_intervals_fall_short_across_a_link_with_under_one_upset_expected() -> None:
    for kind, hits in ladder_hits(far_anchor(1200), 50, 50, 0.4, 0.4, trials=200).items():
        most = 0.9 if kind == "rating" else 0.98  # the field's centre hardly rests on that link
        check_coverage(f"known limit: anchor with 0.2 wins, {kind}", hits, most, least=0.7)


@pytest.mark.slow
def test_the_check_fails_ratings_that_ignore_the_shared_deals() -> None:
    for kind, hits in ladder_hits(WIDE, 400, None, 0.4, 0.4, trials=40).items():
        with pytest.raises(AssertionError, match="coverage"):
            check_coverage(f"planted fault: wide ladder as independent games, {kind}", hits)


def paired_wins(rng: np.random.Generator, elo: float) -> Array:
    wins = play(rng, 1 / (1 + 10 ** (-elo / 400)), 10, cards=0.6, style=0)
    return (wins[:, 0] + wins[:, 1]) / 2


def four_seat_wins(rng: np.random.Generator, elo: float) -> Array:
    return rng.binomial(4, 1 / (1 + 3 * 10 ** (-elo / 400)), size=10) / 4


def heavy_tailed_payoffs(rng: np.random.Generator, elo: float) -> Array:
    # Laplace games of unit variance, so that normalized Elo is their mean times 800 / ln 10.
    payoffs = rng.laplace(elo * math.log(10) / 800, math.sqrt(0.5), size=(10, 2))
    return (payoffs[:, 0] + payoffs[:, 1]) / 2


@pytest.mark.slow
@pytest.mark.parametrize(("truth", "wrong"), [(0, "H1"), (40, "H0")])
@pytest.mark.parametrize(
    ("objective", "seats", "block"),
    [("wins", 2, paired_wins), ("wins", 4, four_seat_wins), ("payoff", 2, heavy_tailed_payoffs)],
)
def test_the_sprt_errs_about_one_time_in_twenty(
    objective: Literal["wins", "payoff"],
    seats: int,
    block: Callable[[np.random.Generator, float], Array],
    truth: float,
    wrong: str,
) -> None:
    rng = np.random.default_rng(5)
    errors = []
    for _ in range(600):
        test = Sprt(0, 40, objective=objective, seats=seats)
        while test.verdict is None:
            test.add(block(rng, truth))
        errors.append(test.verdict == wrong)
    print(f"\nSPRT, {objective}, {seats} seats, false {wrong}: {np.mean(errors):.1%}", end=" ")
    assert 0.01 < np.mean(errors) < 0.065
