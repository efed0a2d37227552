import math
import statistics

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.typing import ArrayLike
from scipy import stats

from cardlab.stats.intervals import Moments, elo_of, mean_interval, rate_interval, rate_of

seeded = settings(derandomize=True, deadline=None, database=None)


def moments(*batches: ArrayLike) -> Moments:
    m = Moments()
    for batch in batches:
        m.add(batch)
    return m


@seeded
@given(st.lists(st.floats(-1e6, 1e6), min_size=2), st.integers(0, 10))
def test_moments_do_not_depend_on_batching(values: list[float], cut: int) -> None:
    m = moments(values[:cut], *values[cut:])
    assert m.count == len(values)
    assert m.mean == pytest.approx(statistics.mean(values), abs=1e-6)
    assert m.variance == pytest.approx(statistics.variance(values), rel=1e-9, abs=1e-6)


def test_variance_survives_a_large_offset() -> None:
    assert moments(1e12 + 1, [1e12 + 2, 1e12 + 3]).variance == pytest.approx(1)


def test_variance_is_zero_under_two_values() -> None:
    assert moments().variance == moments(3.0).variance == 0.0


def test_moments_refuse_nan() -> None:
    with pytest.raises(ValueError, match="finite"):
        moments([1.0, math.nan])


@pytest.mark.parametrize(("wins", "games"), [(0, 6), (0, 20), (60, 100), (97, 100), (100, 100)])
def test_unpaired_games_get_wilsons_interval(wins: int, games: int) -> None:
    expected = stats.binomtest(wins, games).proportion_ci(method="wilson")
    actual = rate_interval(moments([1] * wins + [0] * (games - wins)))
    assert actual == pytest.approx((expected.low, expected.high))


def test_luck_that_cancels_narrows_the_interval() -> None:
    low, high = rate_interval(moments([0] * 50 + [0.5] * 900 + [1] * 50))
    assert (high - low) / 2 == pytest.approx(1.96 * math.sqrt(0.025 / 1000), rel=0.02)


def test_level_deals_leave_room_for_three_unseen_wins() -> None:
    assert rate_interval(moments([0.5] * 100)) == pytest.approx((0.485, 0.515), abs=0.003)


@seeded
@given(st.lists(st.sampled_from([0, 1 / 3, 0.5, 1]) | st.floats(0, 1)), st.integers(1, 500))
def test_a_rate_interval_has_width_and_holds_the_mean(values: list[float], repeats: int) -> None:
    m = moments(values * repeats)
    low, high = rate_interval(m)
    assert 0 <= low <= m.mean <= high <= 1
    assert low < high
    assert type(low) is type(high) is float


def test_a_mean_gets_students_interval() -> None:
    values = [3.0, -1.0, 4.0, 1.0, -5.0]
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    actual = mean_interval(moments(values), -math.inf, math.inf)
    assert actual == pytest.approx((expected.low, expected.high))


@pytest.mark.parametrize("values", [[], [1.0], [-1.0, 2.0]])
def test_too_few_values_give_the_known_bounds(values: list[float]) -> None:
    assert mean_interval(moments(values), -2, 3) == (-2.0, 3.0)


def test_sixty_forty_is_about_seventy_elo() -> None:
    assert elo_of(0.6, 100) == pytest.approx(70, abs=0.5)


def test_a_clean_sweep_is_finite() -> None:
    assert elo_of(1, 100) == -elo_of(0, 100) == pytest.approx(400 * math.log10(100.5 / 0.5))


@pytest.mark.parametrize("seats", [2, 3, 6])
def test_level_play_is_zero_elo(seats: int) -> None:
    assert elo_of(1 / seats, 12, seats) == pytest.approx(0, abs=1e-9)


def test_400_elo_is_ten_wins_to_each_opponents_one() -> None:
    assert rate_of(400, seats=4) == pytest.approx(10 / 13)


@seeded
@given(st.floats(-1000, 1000), st.integers(2, 8))
def test_rate_of_inverts_elo_of(elo: float, seats: int) -> None:
    assert elo_of(rate_of(elo, seats), 1e12, seats) == pytest.approx(elo, abs=1e-4)


@pytest.mark.parametrize("wins", range(2, 9))
def test_an_unbroken_run_of_wins_is_a_verdict_only_if_luck_would_give_it_under_1_time_in_40(wins):
    unbroken = Moments.of(wins, 1.0, 0.0), Moments.of(wins, 0.0, 0.0)
    low, high = rate_interval(unbroken[0])[0], rate_interval(unbroken[1])[1]
    assert (low > 0.5) == (high < 0.5) == (0.5**wins < 0.025)
