import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.typing import ArrayLike, NDArray

from cardlab.stats.intervals import Interval
from cardlab.stats.ratings import fit_ratings, groups

ELO_PER_LOGIT = 400 / math.log(10)


def margin(interval: Interval) -> float:
    return (interval[1] - interval[0]) / 2


def duel(first_wins: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The table and observations of two bots, from the first's wins in each deal's two games."""
    first = np.asarray(first_wins, dtype=np.float64)
    return np.array([[0, first.sum()], [(2 - first).sum(), 0]]), np.column_stack([first, 2 - first])


@pytest.mark.parametrize(("won", "lost"), [(60, 40), (100, 0), (0, 1)])
def test_two_bots_get_haldanes_log_odds_and_error(won: int, lost: int) -> None:
    gap, interval = fit_ratings([[0, won], [lost, 0]], 1).gap(0, 1)
    error = math.sqrt(1 / (won + 0.5) + 1 / (lost + 0.5))
    assert gap == pytest.approx(400 * math.log10((won + 0.5) / (lost + 0.5)), abs=0.01)
    assert margin(interval) == pytest.approx(1.96 * ELO_PER_LOGIT * error, rel=0.02)


def test_the_anchor_is_exactly_1000_but_uncertain_within_the_field() -> None:
    ratings = fit_ratings([[0, 60], [40, 0]], 1)
    assert ratings.elo == [pytest.approx(1070, abs=0.5), 1000]
    assert ratings.interval(1) == (1000, 1000)
    assert margin(ratings.field_interval(1)) == pytest.approx(margin(ratings.interval(0)) / 2)


def test_without_an_anchor_the_mean_is_1000() -> None:
    ratings = fit_ratings([[0, 60], [40, 0]], None)
    assert ratings.elo == pytest.approx([1035, 965], abs=0.5)
    assert ratings.interval(0) == ratings.field_interval(0)


@pytest.mark.parametrize("span", [2500, 6000])
def test_smoothing_does_not_compress_a_wide_ladder(span: int) -> None:
    elo = np.linspace(1000, 1000 + span, 19)
    expected_wins = 800 / (1 + 10 ** (-np.subtract.outer(elo, elo) / 400))
    assert fit_ratings(expected_wins, 0).elo == pytest.approx(elo, rel=0.003)


def test_a_ladder_of_clean_sweeps_keeps_its_order() -> None:
    elo = fit_ratings(np.tril(np.full((19, 19), 800), -1), 0).elo
    assert np.diff(elo) == pytest.approx(400 * math.log10(800.5 / 0.5), rel=0.01)


@pytest.mark.parametrize("deals", [1, 2, 50, 5000])
def test_a_clean_sweep_is_no_surer_for_having_no_variance(deals: int) -> None:
    wins, rows = duel([2] * deals)
    independent = margin(fit_ratings(wins, 1).interval(0))
    assert 0.99 * independent < margin(fit_ratings(wins, 1, [rows]).interval(0)) < 3 * independent


def test_level_deals_leave_room_for_a_few_unseen_wins() -> None:
    wins, rows = duel([1] * 100)
    three_wins_more = 400 * math.log10(103 / 97)
    assert margin(fit_ratings(wins, 1, [rows]).interval(0)) == pytest.approx(three_wins_more, 0.25)


def test_deals_that_decide_both_games_count_once() -> None:
    wins, rows = duel([0, 2] * 500)
    expected = 1.96 * ELO_PER_LOGIT * math.sqrt(1 / 500 + 1 / 500)
    assert margin(fit_ratings(wins, 1, [rows]).interval(0)) == pytest.approx(expected, rel=0.01)


def test_chunking_changes_nothing() -> None:
    wins, rows = duel([0, 1, 2, 2, 1, 1, 2])
    chunks = iter([rows[:1], rows[:0], rows[1:3], rows[3:]])
    whole = fit_ratings(wins, 1, [rows]).interval(0)
    assert fit_ratings(wins, 1, chunks).interval(0) == pytest.approx(whole)


def test_a_sample_of_the_observations_gives_about_the_same_width() -> None:
    wins, rows = duel([0, 1, 1, 2] * 500)
    whole = margin(fit_ratings(wins, 1, [rows]).interval(0))
    assert margin(fit_ratings(wins, 1, [rows[:400]]).interval(0)) == pytest.approx(whole, rel=0.01)


def test_a_lone_bot_is_rated_1000() -> None:
    assert fit_ratings([[0]], None).interval(0) == (1000, 1000)


def test_bots_that_never_met_are_not_ranked_together() -> None:
    wins = np.zeros((5, 5))
    wins[3, 0] = wins[1, 4] = 1
    assert groups(wins) == [[0, 3], [1, 4], [2]]
    with pytest.raises(ValueError, match="linked"):
        fit_ratings(wins, 0)


@pytest.mark.parametrize("wins", [[[0, 1]], [[0, -1], [2, 0]], [[0, math.nan], [1, 0]]])
def test_a_malformed_table_is_refused(wins: list[list[float]]) -> None:
    with pytest.raises(ValueError, match="wins must"):
        fit_ratings(wins, 0)


@pytest.mark.parametrize("chunk", [[1, 1], [[1, 1, 0]], [[0, 0]], [[1, math.nan]]])
def test_malformed_observations_are_refused(chunk: ArrayLike) -> None:
    with pytest.raises(ValueError, match="observations must"):
        fit_ratings([[0, 1], [1, 0]], 0, [chunk])


@pytest.mark.slow
@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.lists(st.sampled_from([0, 0, 0.5, 3, 800, 1e6]), min_size=25, max_size=25))
def test_any_linked_table_gets_finite_widths_from_one_observation(cells: list[float]) -> None:
    wins = np.reshape(cells, (5, 5)) * (1 - np.eye(5)) + np.eye(5, k=1)
    ratings = fit_ratings(wins, 0, [[wins.sum(axis=1)]])
    for bot in range(1, 5):
        low, high = ratings.interval(bot)
        assert -math.inf < low < ratings.elo[bot] < high < math.inf
        assert type(low) is type(ratings.elo[bot]) is float
