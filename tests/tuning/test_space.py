from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cardlab
from cardlab import Option
from cardlab.loading.bot_specs import parse_spec
from cardlab.tuning.space import Axis, axes_of, grid_of

GABO = cardlab.load_game("gabo")


@given(st.floats(-1e6, 1e6), st.floats(1e-6, 1e6), st.floats(0, 1))
def test_a_value_lies_in_its_range_and_close_to_its_share(low, width, share):
    axis = Axis("a", low, low + width)
    assert axis.low <= axis.value(share) <= axis.high
    assert axis.share(axis.value(share)) == pytest.approx(share, abs=1e-3)


@given(st.integers(-50, 50), st.integers(1, 20))
def test_whole_numbers_share_the_range_equally(low, width):
    axis, steps = Axis("a", low, low + width, whole=True), 10 * (width + 1)
    counts = Counter(axis.value((step + 0.5) / steps) for step in range(steps))
    assert counts == dict.fromkeys(range(low, low + width + 1), 10)
    assert [axis.value(axis.share(value)) for value in counts] == list(counts)
    assert axis.value(1.0) == low + width


def test_by_default_only_numbers_that_have_a_range_and_an_effect_are_fitted():
    class Mine(cardlab.Bot):
        PARAMETERS = (
            Option("plain", 1.0, 0, 2),
            Option("narrowed", 9.0, 0, 100, tune=(2, 4)),
            Option("open", 1.0, 0),
            Option("fixed", 1.0, 0, 2, tune=False),
            Option("switch", False),
            Option("behind", 1.0, 0, 2, needs="switch"),
        )

        def act(self, view):
            return 0

    assert axes_of(parse_spec(GABO, Mine), []) == [Axis("plain", 0, 2), Axis("narrowed", 2, 9)]


def test_a_grid_too_large_is_refused():
    values = ",".join(map(str, range(10)))
    sweeps = [f"{name}={values}" for name in ("give", "swap_delta", "hands_delta")]
    with pytest.raises(cardlab.UserError, match="1,000 points, and the most is 500"):
        grid_of(parse_spec(GABO, "duel"), sweeps)
