import math
import time

import pytest

from cardlab.time_budget import TimeBudget


@pytest.fixture
def now(monkeypatch):
    clock = [1000.0]
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])
    return clock


def test_a_resumed_budget_counts_the_earlier_time_but_not_the_pause(now):
    first = TimeBudget(60)
    now[0] += 20
    stored = first.spent
    now[0] += 500
    resumed = TimeBudget(60, stored)
    now[0] += 5
    assert (resumed.spent, resumed.left, resumed.progress()) == (25, 35, (25, 60))
    now[0] += 100
    assert (resumed.left, resumed.progress()) == (0, (60, 60))


def test_a_save_is_due_once_in_each_interval_even_without_a_limit(now):
    budget, due = TimeBudget(math.inf, 99), []
    for _ in range(6):
        now[0] += 2
        due.append(budget.save_is_due(5))
    assert due == [False, False, True] * 2
    assert not budget.limited
