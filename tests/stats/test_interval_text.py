import math

from cardlab.stats.interval_text import in_brackets, span


def test_an_interval_is_written_for_a_cell_or_a_sentence():
    assert span((-0.0001, 0.25)) == "+0.000 to +0.250"
    assert in_brackets((0.58, 0.608), "{:.1f}", 100) == "(95%: 58.0 to 60.8)"
    assert in_brackets((1, 2), "{:d}", note="from 9 samples") == "(95%: 1 to 2, from 9 samples)"


def test_unknown_ends_read_the_same_before_and_after_json():
    for low, high in [(-math.inf, math.inf), (None, None)]:
        assert span((low, high)) == "too few games"
        assert in_brackets((low, high)) == "(too few games for an interval)"
        assert in_brackets((0.5, high)) == "(95%: +0.500 to ?)"
