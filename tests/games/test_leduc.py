"""Leduc poker against the figures of OpenSpiel 2.0.2."""

from itertools import permutations

import pytest
from game_trees import play_line, walk

from cardlab import HIDDEN, IllegalAction, Rng, load_game

GAME = load_game("leduc")


@pytest.fixture(scope="module")
def tree():
    return walk(GAME, permutations(range(6), 3))


def test_the_tree_has_the_known_size_and_value(tree):
    assert (len(tree.situations), len(tree.endings)) == (936, 5520)
    assert tree.uniform_value == pytest.approx(-0.078125)


def test_payoffs_sum_to_zero_and_span_the_declared_range(tree):
    assert all(sum(payoffs) == 0 for payoffs in tree.endings.values())
    firsts = [payoffs[0] for payoffs in tree.endings.values()]
    assert (min(firsts), max(firsts)) == GAME.payoff_range() == (-13, 13)


def test_a_state_imagined_in_any_situation_is_in_that_situation(tree):
    rng = Rng(0)
    for key, view in tree.situations.items():
        assert GAME.imagine(view, rng).view(view.seat).key() == key


@pytest.mark.parametrize(
    ("cards", "line", "payoff"),
    [
        ("Jh Ks Js", "call call call call", 1),
        ("Qh Ks Js", "raise call raise call", -7),
        ("Qh Qs Js", "raise raise call raise raise call", 0),
        ("Kh Qs Js", "raise raise call raise raise call", 13),
        ("Kh Qs Js", "raise raise fold", -3),
        ("Jh Ks Qs", "call raise call raise fold", 3),
    ],
)
def test_a_hand_pays_as_the_rulebook_says(cards, line, payoff):
    assert play_line(GAME, cards, line).payoffs() == [payoff, -payoff]


def test_a_fold_shows_nothing_and_a_showdown_both_cards():
    assert play_line(GAME, "Jh Ks Js", "raise fold").view(0).cards("hand", 1) == [HIDDEN]
    shown = play_line(GAME, "Jh Ks Js", "call call call call").view(0)
    assert shown.cards("hand", 1) == [GAME.card("Ks")]


@pytest.mark.parametrize(
    ("line", "reason"), [("fold", "nothing is owed"), ("raise raise raise", "at most two raises")]
)
def test_an_illegal_action_comes_with_its_reason(line, reason):
    with pytest.raises(IllegalAction, match=reason):
        play_line(GAME, "Jh Ks Js", line)
