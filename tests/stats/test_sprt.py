import math
from typing import Literal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardlab.stats.intervals import Moments
from cardlab.stats.sprt import Sprt, llr_logistic, llr_normalized

Objective = Literal["wins", "payoff"]

PAIR_SCORES = [0, 0.25, 0.5, 0.75, 1]


@pytest.mark.parametrize(
    ("counts", "elo0", "elo1", "llr"),
    [
        ([223, 9863, 21279, 10037, 246], 0.5, 2.5, -3.07),
        ([871, 26175, 55983, 26678, 821], 0, 2, -4.98),
    ],
)
def test_logistic_llr_matches_the_figures_in_fastchess_tests(
    counts: list[int], elo0: float, elo1: float, llr: float
) -> None:
    assert round(llr_logistic(dict(zip(PAIR_SCORES, counts, strict=True)), elo0, elo1), 2) == llr


@pytest.mark.parametrize(
    ("counts", "elo0", "elo1", "llr"),
    [
        ([365, 16618, 36229, 16974, 390], 0, 2, 2.25),
        ([127, 4883, 10712, 5150, 104], -1.75, 0.25, 3.01),
    ],
)
def test_normalized_llr_matches_the_figures_in_fastchess_tests(
    counts: list[int], elo0: float, elo1: float, llr: float
) -> None:
    m = Moments()
    m.add(np.repeat(PAIR_SCORES, counts))
    assert round(llr_normalized(m, 0.5, elo0, elo1), 2) == llr


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(0, 10**7), st.integers(0, 10**7), st.integers(2, 6), st.floats(1, 800))
def test_wins_and_losses_get_walds_ratio(won: int, lost: int, seats: int, elo: float) -> None:
    p0, p1 = 1 / seats, 1 / (1 + (seats - 1) * 10 ** (-elo / 400))
    wald = won * math.log(p1 / p0) + lost * math.log((1 - p1) / (1 - p0))
    assert llr_logistic({1: won, 0: lost}, 0, elo, seats) == pytest.approx(wald, abs=1e-3)


def test_bounds_are_walds() -> None:
    test = Sprt(0, 5, objective="wins", alpha=0.05, beta=0.1)
    assert test.bounds == pytest.approx((-2.25, 2.89), abs=0.005)


@pytest.mark.parametrize(("objective", "model"), [("wins", "logistic"), ("payoff", "normalized")])
def test_nothing_is_decided_without_data(objective: Objective, model: str) -> None:
    test = Sprt(0, 5, objective=objective)
    test.add([])
    assert (test.model, test.llr, test.verdict) == (model, 0, None)


@pytest.mark.parametrize(
    ("objective", "seats", "value", "verdict", "limit"),
    [
        ("wins", 2, 1, "H1", 60),
        ("wins", 2, 0, "H0", 60),
        ("wins", 2, 0.5, "H0", 60),
        ("wins", 3, 1 / 3, "H0", 80),
        ("payoff", 2, 7, "H1", 50),
        ("payoff", 2, -7, "H0", 50),
        ("payoff", 2, 0, "H0", 500),
        ("payoff", 2, 0.1 + 0.2 - 0.3, "H0", 500),
    ],
)
def test_results_that_never_vary_are_decided_soon_but_not_at_once(
    objective: Objective, seats: int, value: float, verdict: str, limit: int
) -> None:
    test = Sprt(0, 20, objective=objective, seats=seats)
    test.add([value] * 30)
    assert test.verdict is None
    test.add([value] * (limit - 30))
    assert test.verdict == verdict


def test_a_handful_cannot_decide_even_between_distant_hypotheses() -> None:
    test = Sprt(0, 400, objective="payoff")
    test.add([1] * 10)
    assert test.llr > test.bounds[1]
    assert test.verdict is None


def test_the_unit_of_payoff_does_not_matter() -> None:
    chips, cents = Sprt(0, 20, objective="payoff"), Sprt(0, 20, objective="payoff")
    chips.add([3, -1, 0, 4])
    cents.add([300, -100, 0, 400])
    assert chips.llr == pytest.approx(cents.llr)


def test_nonsense_is_refused() -> None:
    with pytest.raises(ValueError, match="elo0 < elo1"):
        Sprt(5, 5, objective="wins")
    with pytest.raises(ValueError, match="alpha"):
        Sprt(0, 5, objective="wins", alpha=0)
    with pytest.raises(ValueError, match="two seats"):
        Sprt(0, 5, objective="wins", seats=1)
    with pytest.raises(ValueError, match="between 0 and 1"):
        Sprt(0, 5, objective="wins").add([2])
