"""How often equal bots get a verdict, by simulation. Run with `pytest -s` to see the rates.

`CARDLAB_TRIALS=2000` makes the longer run that docs/reference/statistics.md reports.
"""

import math
import os
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from cardlab.arena.blocks import Block, BlockResult
from cardlab.extensions.contest import Contest
from cardlab.results.contest_scoring import ContestTally
from cardlab.results.tally import GameArrays, Showing, observations
from cardlab.stats.sprt import Sprt
from cardlab.teams import Teams

TRIALS = int(os.environ.get("CARDLAB_TRIALS", 150))
MOST = stats.binom.ppf(0.99, TRIALS, 0.05) / TRIALS  # that a true rate of 5% would show
SIZES = (2, 5, 10, 30, 100, 500) if TRIALS > 1000 else (2, 30)

SHAPES = {
    "normal": lambda rng, size: rng.normal(size=size),
    "one winner": lambda rng, size: np.eye(size[2])[rng.integers(size[2], size=size[:2])],
    "coins": lambda rng, size: rng.integers(2, size=size) / 10,
    "long tail": lambda rng, size: rng.lognormal(0, 2, size=size),
    "rare disaster": lambda rng, size: -100.0 * (rng.random(size) < min(6 / math.prod(size), 0.1)),
}


def games_of(payoffs, **conduct):
    """Return a block from payoffs by seating, deal and seat, with the bots rotated."""
    seats, deals, _ = payoffs.shape
    seatings = tuple(tuple((s - turn) % seats for s in range(seats)) for turn in range(seats))
    ranks = 1 + (payoffs[..., np.newaxis, :] > payoffs[..., np.newaxis]).sum(axis=3)
    arrays = payoffs.astype("<f8"), ranks.astype("u1"), np.ones((seats, deals), "<i4")
    errors = conduct.pop("errors", [0] * seats)
    played = BlockResult(*(array.tobytes() for array in arrays), 0, 0.0, errors, [], conduct)
    return GameArrays(Block("match", ("bot",) * seats, 0, seatings, 0, deals), played)


def showings(blocks, by_block=False):
    seats = blocks[0].payoffs.shape[2]
    game = {"seats": seats, "zero_sum": False, "known_teams": Teams.without_partners(seats)}
    found = {
        name: Showing(SimpleNamespace(objective=name, **game), by_block)
        for name in ("wins", "payoff")
    }
    for showing in found.values():
        for games in blocks:
            showing.add(games)
    return found


def check(label, verdicts):
    rate = np.mean([verdict != "unclear" for verdict in verdicts])
    print(f"\n{label}: {rate:.1%}", end=" ")
    assert rate <= MOST, f"{label}: a verdict in {rate:.1%} of the runs"


@pytest.mark.parametrize("seats", [2, 3, 6] if TRIALS > 1000 else [2, 6])
@pytest.mark.parametrize("shape", SHAPES)
def test_equal_bots_seldom_get_a_verdict(shape, seats):
    rng = np.random.default_rng(1)
    for deals in SIZES:
        size = seats, deals, seats
        runs = [showings([games_of(SHAPES[shape](rng, size))]) for _ in range(TRIALS)]
        for name in ("wins", "payoff"):
            check(
                f"{name}, {shape}, {seats} seats, {deals} deals", [r[name].verdict() for r in runs]
            )


def test_the_check_fails_an_interval_that_knows_only_the_bots_own_results(monkeypatch):
    monkeypatch.setattr("cardlab.results.tally.cautious", lambda own, rivals: own)
    with pytest.raises(AssertionError, match="a verdict in"):
        test_equal_bots_seldom_get_a_verdict("rare disaster", 6)


@pytest.mark.parametrize("seats", [2, 4])
@pytest.mark.parametrize("blocks", [2, 5, 20] if TRIALS > 1000 else [4])
def test_equal_learners_seldom_get_a_verdict(blocks, seats):
    rng = np.random.default_rng(2)

    def block():
        """Each fresh bot learns well or badly, which decides most of its games."""
        return games_of(rng.exponential(3, (seats, 1, seats)) + rng.normal(size=(seats, 10, seats)))

    runs = [showings([block() for _ in range(blocks)], by_block=True) for _ in range(TRIALS)]
    for name in ("wins", "payoff"):
        check(
            f"{name}, learners, {seats} seats, {blocks} blocks", [r[name].verdict() for r in runs]
        )


@pytest.mark.parametrize("errors_a_half", [0, 4])
@pytest.mark.parametrize(("matches", "deals"), [(1, 2), (1, 8), (3, 50), (6, 20)])
def test_equal_bots_seldom_get_a_verdict_in_a_contest(matches, deals, errors_a_half):
    rng, verdicts = np.random.default_rng(3), []
    for _ in range(TRIALS):
        tally, blocks = ContestTally(Contest(5, 1, 0, None, "chips", 1)), []
        for _ in range(matches):
            pots = rng.choice([-20, -2, -1, 1, 2, 20], (2, deals, 1)) * [1, -1]
            errors = rng.poisson(errors_a_half, (2, 2))
            conduct = {"forfeited": (errors >= 5).any(axis=1).tolist(), "bank_left": None}
            blocks.append(games_of(pots, errors=errors.sum(axis=1).tolist(), **conduct))
            tally.add(blocks[-1])
        verdicts.append(tally.verdict(showings(blocks)["payoff"].verdict()))
    check(f"contest, {matches} of {deals} deals, {errors_a_half} errors a half", verdicts)


def test_a_sequential_test_is_not_passed_by_the_rare_disasters_of_other_seats():
    rng, verdicts = np.random.default_rng(4), []
    for _ in range(TRIALS // 3):
        test = Sprt(0, 20, objective="payoff", seats=4)
        while test.verdict is None:
            games = games_of(-100.0 * (rng.random((4, 50, 4)) < 0.001))
            own, *others = (observations(lead, False) for lead in games.leads())
            test.add(own, others)
        verdicts.append("stronger" if test.verdict == "H1" else "unclear")
    check("sequential test, rare disaster, 4 seats", verdicts)


@pytest.mark.parametrize("seats", [2, 4])
@pytest.mark.parametrize(("deals", "most"), [(20, 1.3), (100, 1.12), (500, 1.03)])
def test_intervals_are_little_wider_than_students_at_ordinary_sizes(deals, most, seats):
    rng, ratios = np.random.default_rng(5), []
    for _ in range(100):
        games = games_of(rng.normal(size=(seats, deals, seats)))
        low, high = showings([games])["payoff"].lead.mean_interval()
        plain = stats.ttest_1samp(games.leads()[0][0], 0).confidence_interval()
        ratios.append((high - low) / (plain.high - plain.low))
    print(f"\nwidth, {seats} seats, {deals} deals: {np.mean(ratios):.3f}", end=" ")
    assert 1 < np.mean(ratios) < most


def test_a_bot_that_is_clearly_ahead_does_not_take_on_its_rivals_variance():
    payoffs = np.random.default_rng(6).normal(0, 6, (4, 500, 4))
    payoffs[range(4), :, range(4)] = 8
    games = games_of(payoffs)
    low, high = showings([games])["payoff"].lead.mean_interval()
    plain = stats.ttest_1samp(games.leads()[0][0], 0).confidence_interval()
    assert (high - low) / (plain.high - plain.low) < 1.03


@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
def test_rounding_gives_no_verdict_at_any_scale(scale):
    # Each seat gets the same whoever sits there, but the sums over seatings round differently.
    payoffs = np.broadcast_to(scale * np.array([0.1, 0.7, -26 / 3, 1 / 7]), (4, 300, 4))
    showing = showings([games_of(payoffs)])["payoff"]
    assert (showing.lead.mean, showing.verdict()) == (0, "unclear")


@pytest.mark.parametrize(("deals", "verdict"), [(2, "unclear"), (5, "unclear"), (100, "stronger")])
def test_winning_every_game_by_the_same_payoff_counts_once_there_are_enough(deals, verdict):
    payoffs = np.broadcast_to([[[1e-6, -1e-6]], [[-1e-6, 1e-6]]], (2, deals, 2))
    showing = showings([games_of(payoffs)])["payoff"]
    low, high = showing.lead.mean_interval()
    assert -math.inf < low < 2e-6 < high < math.inf
    assert showing.verdict() == verdict
