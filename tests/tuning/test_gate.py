from collections import Counter
from pathlib import Path

import pytest
from aim import HELD_OUT, TRAINING, Archer, action, true_win_rate
from harness import needs_compiled

import cardlab
from cardlab.tuning.objective import Objective

OLD = "archer:x=5,y=4"  # power 13, rock


def gate(new, old=OLD, **options):
    return cardlab.gate("aim.py", new, old, **{"games": 1000, "workers": 1} | options)


def test_a_real_gain_is_kept_and_measured_truly():
    result = gate("archer:x=7,y=3")
    assert result.verdict == "keep"
    for side, opponents in ((result.training, TRAINING), (result.held_out, HELD_OUT)):
        truth = true_win_rate(action(17), opponents) - true_win_rate(action(13), opponents)
        assert side.gain_ci[0] < truth < side.gain_ci[1]
    assert (result.tolerance, result.games) == (0.01, 2 * 3 * 1000)
    assert [family.name for family in result.families] == ["rocks", "shears"]


@pytest.mark.slow
@pytest.mark.parametrize("objective", ["wins", "payoff"])
def test_a_planted_overfit_bot_is_caught(objective):
    """Paper beats every training opponent's rock, and loses to the held-out scissors."""
    result = gate(OLD + ",sign=paper", objective=objective)
    assert result.verdict == "overfit"
    assert result.training.gain_ci[0] > 0 > result.held_out.gain_ci[1]


@pytest.mark.slow
def test_what_the_tuner_overfits_the_gate_refuses():
    tuned = cardlab.tune("aim.py", OLD, params="sign", games=3000, workers=1)
    assert tuned.check.gain_ci[0] > 0
    assert gate(tuned.spec).verdict == "overfit"


@pytest.mark.slow
def test_the_tolerance_decides_how_much_may_be_lost():
    loss = true_win_rate(action(13), HELD_OUT) - true_win_rate(action(13, "paper"), HELD_OUT)
    verdicts = [
        gate(OLD + ",sign=paper", tolerance=loss + slack).verdict for slack in (-0.05, 0.05)
    ]
    assert verdicts == ["overfit", "keep"]


@pytest.mark.slow
@pytest.mark.parametrize("new", [OLD, OLD + ",idle=1", "archer", OLD + ",sign=scissors"])
def test_no_change_and_a_change_for_the_worse_are_no_gain(new):
    assert gate(new, games=200).verdict == "no gain"


@pytest.mark.slow
def test_a_few_lucky_deals_are_not_a_gain():
    Path("field.toml").write_text(
        '[[family]]\nname = "a"\nbots = "wall:power=14"\n'
        '[[family]]\nname = "b"\nbots = "wall"\nheld_out = true'
    )
    result = gate("wall:power=28", "wall:power=0", field="field.toml", games=4)
    assert (result.training.gain > 0.7, result.verdict) == (True, "no gain")


def stream_changes(count):
    game, bot = cardlab.load_game("aim.py"), "archer:x=7,wobble=8"
    return [
        cardlab.gate(game, f"{bot},seed={change}", bot, games=40, seed=change, workers=1)
        for change in range(count)
    ]


@pytest.mark.slow
@needs_compiled
def test_of_200_changes_to_a_bots_random_stream_at_most_5_percent_are_kept():
    results = stream_changes(200)
    verdicts = Counter(result.verdict for result in results)
    print(verdicts)
    assert verdicts["keep"] + verdicts["overfit"] <= 10
    assert 70 < sum(result.training.gain > 0 for result in results) < 130  # the games do differ


@pytest.mark.slow
def test_a_gate_without_its_interval_would_keep_luck(monkeypatch):
    monkeypatch.setattr(Objective, "gain_interval", lambda _, gains: (gains.mean, gains.mean))
    results = stream_changes(40)
    assert sum(result.verdict != "no gain" for result in results) > 10


@pytest.mark.slow
@pytest.mark.parametrize(("flag", "missing"), [("false", "held-out"), ("true", "training")])
def test_a_field_with_one_side_only_is_refused(flag, missing):
    Path("field.toml").write_text(f'[[family]]\nname = "a"\nbots = "wall"\nheld_out = {flag}')
    with pytest.raises(cardlab.UserError, match=f"needs a {missing} family"):
        gate("archer", field="field.toml")


@pytest.mark.slow
@pytest.mark.parametrize("tolerance", [-0.1, 2, float("nan")])
def test_a_tolerance_that_makes_no_sense_is_refused(tolerance):
    with pytest.raises(cardlab.UserError, match="tolerance"):
        gate("archer", tolerance=tolerance)


@pytest.mark.slow
def test_a_held_out_interval_that_spans_the_tolerance_is_pointed_out():
    loss = true_win_rate(action(13), HELD_OUT) - true_win_rate(action(13, "paper"), HELD_OUT)
    near, far = (gate(OLD + ",sign=paper", tolerance=t, games=200) for t in (loss, 0.01))
    assert (near.sure, far.sure) == (False, True)
    assert ["more --games" in result.summary for result in (near, far)] == [True, False]


@pytest.mark.slow
def test_a_held_out_bot_that_crashes_cannot_vouch_for_a_change():
    Path("crash.py").write_text("import cardlab\nclass C(cardlab.Bot):\n  def act(s, v): 1 / 0")
    Path("field.toml").write_text(
        '[[family]]\nname = "a"\nbots = "wall"\n'
        '[[family]]\nname = "b"\nbots = "crash.py:C"\nheld_out = true'
    )
    with pytest.raises(cardlab.UserError, match=r"forfeited 80 of its 80 games \(ZeroDivision"):
        gate(OLD + ",sign=paper", field="field.toml", games=40)


@pytest.mark.slow
def test_the_tolerance_for_payoffs_is_the_same_for_a_bot_that_listens():
    class Listener(Archer):
        def on_end(self, view):
            pass

    class Wobbly(Archer):
        PARAMETERS = (*Archer.PARAMETERS, cardlab.Option("wobble", 8))

    plain, listening = (gate(new, Wobbly, objective="payoff", games=400) for new in (OLD, Listener))
    assert plain.tolerance == listening.tolerance > 0.02
