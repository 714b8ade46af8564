import tracemalloc
from itertools import permutations

import numpy as np
import pytest
from scipy import stats

from opinionprobe.metrics.closest import widest_gap


def test_it_is_the_widest_of_scipys_paired_tests_on_shared_questions():
    random = np.random.default_rng(0)
    values = random.normal(np.linspace(0.5, 0.7, 8), 0.05, (60, 8))
    values[random.random(values.shape) < 0.4] = np.nan
    values[:, 0] = [0.0, 0.1, *[np.nan] * 58]  # the furthest of all, on too few questions
    tests = {
        (a, b): stats.ttest_rel(values[:, a], values[:, b], nan_policy="omit") for a, b in permutations(range(1, 8), 2)
    }
    intervals = {pair: test.confidence_interval(1 - 0.05 / 28) for pair, test in tests.items()}
    pair = max((pair for pair in intervals if intervals[pair].low > 0), key=lambda pair: sum(intervals[pair]))
    gap = widest_gap(values, ["a"] * 8)
    assert (gap.closer, gap.further) == pair and (gap.by.low, gap.by.high) == pytest.approx(intervals[pair])


def test_six_hundred_groups_take_little_memory():
    values = np.random.default_rng(0).random((100, 600))
    tracemalloc.start()
    try:
        assert not widest_gap(values, ["district"] * 600).clear
        assert tracemalloc.get_traced_memory()[1] < 50e6  # each pair's differences alone would take 144 MB
    finally:
        tracemalloc.stop()
