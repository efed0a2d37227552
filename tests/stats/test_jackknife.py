import math

import numpy as np
import pytest
from scipy import stats

from cardlab.stats.jackknife import GroupSums, JackknifeEstimate, mean_of, ratio


def test_the_interval_of_a_mean_is_students():
    values = np.random.default_rng(0).normal(size=30)
    expected = stats.ttest_1samp(values, 0).confidence_interval(0.99)
    assert JackknifeEstimate(mean_of(values)).interval(risk=0.01) == pytest.approx(tuple(expected))


def test_the_interval_of_a_ratio_covers():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(200):
        sums = GroupSums()
        for game, tries in enumerate(rng.poisson(3, 250)):
            sums.add(game, "tries", (tries, tries * (rng.random() < 0.3)))
        tries, hits = sums["tries"].T
        low, high = JackknifeEstimate(ratio(hits, tries)).interval()
        covered += low <= 0.3 <= high
    assert 180 <= covered <= 198


def test_a_change_is_paired_only_between_the_same_groups():
    values = np.random.default_rng(0).normal(size=50)
    one, other, fewer = (JackknifeEstimate(mean_of(v)) for v in (values + 1, values, values[:20]))
    assert (one - other).interval() == pytest.approx((1, 1))
    assert (one - fewer).error == pytest.approx(math.hypot(one.error, fewer.error))


def test_one_observation_gives_no_interval():
    assert JackknifeEstimate(mean_of(np.array([0.5]))).interval(0, 1) == (0, 1)
