from pathlib import Path

import pytest
from aim import TRAINING, action, true_win_rate

import cardlab


def worths(bot, **options):
    """With payoff as the objective, the cards cancel and a part is worth exactly its power."""
    result = cardlab.ablate("aim.py", bot, objective="payoff", games=8, workers=1, **options)
    return [(part.name, part.worth) for part in result.parts]


def test_every_switch_and_every_number_with_an_off_value_is_a_part():
    assert worths("archer") == [("steady", 3), ("boost", 1)]
    assert worths("archer:steady=false,boost=4") == [("boost", 4)]


@pytest.mark.slow
def test_a_worth_in_wins_has_an_interval_that_holds_the_truth():
    steady, _ = cardlab.ablate("aim.py", "archer:x=7", workers=1).parts
    truth = true_win_rate(action(13), TRAINING) - true_win_rate(action(10), TRAINING)
    assert 0 < steady.worth_ci[0] < truth < steady.worth_ci[1]


@pytest.mark.slow
def test_a_parameter_files_values_are_the_part_called_tuning():
    Path("tuned.toml").write_text('bot = "archer"\n[params]\nx = 7\ny = 3')
    assert worths("tuned.toml") == [("tuning", 12), ("steady", 3), ("boost", 1)]


@pytest.mark.slow
def test_alone_adds_each_part_to_the_bare_bot():
    """Power stops at 0, so the bare bot's -2 hides some of each part."""
    assert worths("archer:x=0,y=6,boost=4") == [("boost", 4), ("steady", 3)]
    assert worths("archer:x=0,y=6,boost=4", alone=True) == [("boost", 2), ("steady", 1)]


@pytest.mark.slow
def test_any_other_value_can_be_tried_as_a_part():
    assert worths("archer", parts="Steady, sign=Paper") == [
        ("steady", 3),
        ("sign=rock, not paper", -4),
    ]


def test_a_part_that_needs_a_switch_that_is_off_is_not_played():
    game = cardlab.load_game("gabo", max_rounds=1)
    result = cardlab.ablate(game, "belief", against="duel", games=2, workers=1)
    assert {part.name for part in result.parts} == {"counts", "speculation", "public"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bot", "parts", "message"),
    [("archer", "stedy", "did you mean 'steady'"), ("wall", None, "declares no part")],
)
def test_a_mistake_names_its_cause(bot, parts, message):
    with pytest.raises(cardlab.UserError, match=message):
        worths(bot, parts=parts)


@pytest.mark.slow
def test_alone_counts_a_tuned_part_once():
    Path("tuned.toml").write_text('bot = "archer:y=3"\n[params]\nx = 4\nboost = 4')
    assert worths("tuned.toml", alone=True) == [("boost", 4), ("tuning", 4), ("steady", 3)]
    with pytest.raises(cardlab.UserError, match="x can be only one of the parts"):
        worths("archer", parts="x=6,x=0", alone=True)


def test_alone_brings_the_switch_that_a_part_needs():
    game = cardlab.load_game("gabo", max_rounds=1)
    options = {"parts": "tracker,tracker_value=4", "against": "duel", "games": 2, "workers": 1}
    result = cardlab.ablate(game, "echo", alone=True, **options)
    assert result.baseline == "echo:tracker=false,tracker_value=4"
    assert {part.spec for part in result.parts} == {"echo", "echo:tracker_value=4"}
