"""The gate between generations, on bots whose true strength is known."""

import contextlib

import pytest
from aim import Aim

from cardlab.learn.gate import GateRunner
from cardlab.learn.plan import Plan
from cardlab.loading.bot_specs import parse_spec
from cardlab.runs.runner import Runner
from cardlab.runs.store import open_run
from cardlab.tuning.field import load_field

GAME = Aim()
HELD_OUT = [opponent for opponent in load_field(GAME) if opponent.held_out]


def plan(seed="0", generations=None, minutes=None):
    return Plan([GAME], None, HELD_OUT, seed, 8, 100_000, 400, generations, minutes)


def evaluate(candidate, seed="0", baseline="wall"):
    names = (candidate, "wall", baseline)
    specs = {name: parse_spec(GAME, name) for name in (*names, HELD_OUT[0].spec.name)}
    with (
        open_run(None, {"kind": "train"}) as store,
        contextlib.closing(Runner(store, specs, 1)) as runner,
    ):
        return GateRunner(runner, plan(seed), 9, 400).evaluate(*names)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("candidate", "verdict"),
    [
        ("wall:power=14", "promoted"),
        ("wall:power=8", "no gain"),
        ("wall:sign=paper", "overfit"),  # it beats the incumbent's rock, and loses to scissors
    ],
)
def test_the_first_model_must_beat_the_bot_without_one_and_hold_up_on_held_out(candidate, verdict):
    assert evaluate(candidate).verdict == verdict


@pytest.mark.slow
def test_a_generation_that_is_no_better_is_seldom_promoted():
    # It has the incumbent's mean power of 10, give or take 2.
    twin = "archer:x=3.7,y=3,boost=0,steady=false,wobble=4"
    verdicts = [evaluate(twin, str(seed)).verdict for seed in range(40)]
    assert verdicts.count("promoted") <= 3


@pytest.mark.slow
def test_a_later_model_is_promoted_unless_it_is_clearly_worse():
    verdicts = [
        evaluate(bot, baseline="wall:power=6").verdict for bot in ("wall:power=11", "wall:power=7")
    ]
    assert verdicts == ["promoted", "no gain"]


def test_a_generation_starts_only_if_over_half_of_it_fits_the_time():
    timed = plan(minutes=1)
    assert timed.continues(0, 100, 0)
    assert timed.continues(1, 30, 29)  # the second is twice the first
    assert not timed.continues(1, 31, 31)
    assert timed.continues(8, 50, 19)
    assert not plan(generations=3, minutes=1).continues(3, 1, 1)
