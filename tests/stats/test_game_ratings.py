"""`fit_games` on simulated games, whose true ratings are known."""

import numpy as np
import pytest
from scipy.special import expit

from cardlab.stats.comparisons import Finishes, PairCounts
from cardlab.stats.intervals import ELO_PER_LOGIT
from cardlab.stats.ratings import fit_games, fit_ratings

TRIALS = 300
NO_PAIRS = PairCounts(*np.zeros((2, 0), int), np.zeros(0, bool), *np.zeros((3, 0)))


def two_player(rng, strengths, edge, games, drawn):
    """A pair plays four games in five with the earlier bot in the first seat."""
    first, second = np.nonzero(1 - np.eye(len(strengths)))
    score = expit(strengths[first] - strengths[second] + edge)
    draws = drawn * 2 * np.minimum(score, 1 - score)
    chances = np.column_stack([score - draws / 2, 1 - score - draws / 2, draws])
    counts = rng.multinomial(np.where(first < second, games * 4 // 5, games // 5), chances)
    pairs = PairCounts(first, second, np.full(len(first), bool(edge)), *counts.T.astype(float))
    return fit_games(len(strengths), pairs, [], None)


def at_tables(rng, strengths, edge, games, size, winner_only):
    bots = rng.permuted(np.tile(np.arange(len(strengths)), (games, 1)), axis=1)[:, :size]
    showing = strengths[bots] + rng.gumbel(size=bots.shape) + edge * (np.arange(size) == 0)
    places = (-showing).argsort().argsort().clip(0, 1 if winner_only else size)
    finishes = Finishes(bots, places, np.full(games, bool(edge)), np.ones(games))
    return fit_games(len(strengths), NO_PAIRS, [finishes], None)


CASES = {
    "mostly draws": (two_player, [0.1, 0], 0, 1000, 0.95),
    "draws in a few games": (two_player, [0.4, 0, -0.3], 0, 20, 0.7),
    "draws and an edge": (two_player, [0.5, 0, -0.5, 0.2], 0.8, 100, 0.5),
    "winners of three": (at_tables, [0.8, 0, -0.8], 0, 200, 3, True),
    "a weak bot among six": (at_tables, [-1.5, 0, 0, 0, 0, 0], 0, 600, 6, True),
    "places of four and an edge": (at_tables, [1, 0, -1, 0.5, 0, 0], 0.5, 200, 4, False),
    "places in a few games": (at_tables, [0.5, 0, -0.5, 0, 0], 0, 20, 4, False),
}


def coverage(case, trials):
    """Return how often the intervals hold the true lead, and the true edge if there is one."""
    simulate, strengths, edge, *rest = case
    rng, hits = np.random.default_rng(0), []
    for _ in range(trials):
        fit = simulate(rng, np.array(strengths, float), edge, *rest)
        found = [(strengths[0] - strengths[1], fit.gap(0, 1)[1])]
        found += [(edge, fit.seat_edge[1])] if edge else []
        hits.append([low <= ELO_PER_LOGIT * truth <= high for truth, (low, high) in found])
    return np.mean(hits, axis=0).tolist()


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_intervals_hold_the_truth_about_19_times_in_20(case):
    assert all(0.92 <= share <= 0.99 for share in coverage(CASES[case], TRIALS))


def test_a_game_counts_once_even_where_its_comparisons_all_agree():
    """A bot that is always first or last gives one coin's worth of news a game, not five."""
    rng, games = np.random.default_rng(0), 4000
    others = rng.permuted(np.tile(np.arange(5), (games, 1)), axis=1)
    last = np.arange(games)[:, np.newaxis] % 2
    places = np.hstack([5 * last, others + 1 - last])
    finishes = Finishes(
        np.tile(np.arange(6), (games, 1)), places, np.zeros(games, bool), np.ones(games)
    )
    low, high = fit_games(6, NO_PAIRS, [finishes], None).field_interval(0)
    coin = 1.96 * ELO_PER_LOGIT * 2 / games**0.5
    assert (high - low) / 2 == pytest.approx(coin * 5 / 6, rel=0.02)


def test_games_of_two_without_draws_or_seats_are_rated_as_a_table_of_wins_is():
    counts = np.array([[60.0, 9, 0], [40, 1, 7], [0, 0, 0]])
    pairs = PairCounts(np.array([0, 0, 1]), np.array([1, 2, 2]), np.zeros(3, bool), *counts)
    table = fit_ratings([[0, 60, 9], [40, 0, 0], [1, 7, 0]], None)
    assert fit_games(3, pairs, [], None).gap(0, 2)[1] == pytest.approx(table.gap(0, 2)[1])
