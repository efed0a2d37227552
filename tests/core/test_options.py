import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardlab import Option, UserError
from cardlab.core.errors import unknown
from cardlab.core.options import parse_assignments, resolve, show

PLAYERS = Option("players", 2, 2, 6)
RISK = Option("call_risk", 0.5, 0, 1)
JOKERS = Option("jokers", False)
DEALS = Option("deals", "fair", choices=("fair", "Judge"))


@pytest.mark.parametrize(
    ("option", "given", "value"),
    [
        (PLAYERS, " 6 ", 6),
        (PLAYERS, "3.0", 3),
        (PLAYERS, np.int64(4), 4),
        (RISK, 1, 1.0),
        (RISK, np.float64(0.25), 0.25),
        (JOKERS, "Yes", True),
        (JOKERS, 0, False),
        (DEALS, "JUDGE", "Judge"),
    ],
)
def test_a_value_takes_the_type_of_the_default(option, given, value):
    assert (option.parse(given), type(option.parse(given))) == (value, type(value))


@pytest.mark.parametrize(
    ("option", "given", "message"),
    [
        (PLAYERS, 7, r"out of range \(2 to 6\); the nearest is players=6"),
        (PLAYERS, "1", "the nearest is players=2"),
        (PLAYERS, "2.5", "whole number"),
        (PLAYERS, True, "whole number"),
        (PLAYERS, "9" * 5000, "whole number"),
        (RISK, "nan", "must be a number"),
        (RISK, "", "must be a number"),
        (JOKERS, "perhaps", "true or false"),
        (DEALS, "judg", "did you mean 'Judge'"),
        (DEALS, "x\ny", "choose from fair, Judge"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_value_is_refused_in_one_short_line(option, given, message):
    with pytest.raises(UserError, match=message) as caught:
        option.parse(given)
    assert "\n" not in str(caught.value)
    assert len(str(caught.value)) < 160


@settings(derandomize=True, database=None, deadline=None)
@given(st.integers(-(2**70), 2**70) | st.floats(allow_nan=False, allow_infinity=False))
def test_a_number_survives_being_shown_and_parsed(number):
    assert Option("x", type(number)(1)).parse(show(number)) == number


def test_resolved_values_resolve_again_even_if_a_default_is_out_of_range():
    options = [Option("limit", math.inf), Option("depth", 0, 1, 9)]
    assert resolve(options, resolve(options, {}, ""), "") == {"limit": math.inf, "depth": 0}


def test_names_ignore_case_and_dashes():
    assert resolve([PLAYERS, RISK], {"Call-Risk": "1"}, "") == {"players": 2, "call_risk": 1.0}


def test_an_unknown_name_gets_the_nearest():
    with pytest.raises(UserError, match=r"unknown setting 'player'; did you mean 'players'\?"):
        resolve([PLAYERS, RISK], {"player": 3}, "setting")


def test_the_nearest_choice_is_found_whatever_its_case():
    assert "did you mean 'MCTS'" in str(unknown("class", "MCT", ["Greedy", "MCTS"]))


def test_an_assignment_splits_at_its_first_equals_sign():
    assert parse_assignments(["A-b = x=1", "a_b=x=1"]) == {"a_b": "x=1"}


@pytest.mark.parametrize(
    ("texts", "message"), [(["a"], "name=value"), (["=1"], "name=value"), (["a=1", "A=2"], "twice")]
)
def test_a_malformed_assignment_is_refused(texts, message):
    with pytest.raises(UserError, match=message):
        parse_assignments(texts)
