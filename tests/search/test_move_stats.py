import pytest

from cardlab.search.move_stats import MoveStats


@pytest.mark.parametrize(("challengers", "choice"), [(1, 1), (2, 1), (3, 0), (20, 0)])
def test_a_lead_of_two_standard_errors_convinces_only_among_few_challengers(challengers, choice):
    scorecard = MoveStats(list(range(1 + challengers)))
    for lead in (1.0, 3.0):  # a mean of 2, with a standard error of 1
        for candidate in scorecard.candidates:
            scorecard.record(candidate, lead if candidate.action == 1 else 0.0)
    assert scorecard.best(1.0) == choice
    assert scorecard.best(0.0) == 1
