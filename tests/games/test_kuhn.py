"""Kuhn poker against the figures of OpenSpiel 2.0.2, and Kuhn's own solution."""

from itertools import permutations

import pytest
from game_trees import play_line, walk

from cardlab import HIDDEN, load_game

GAME = load_game("kuhn")


def test_the_tree_has_the_known_size_and_value():
    tree = walk(GAME, permutations(range(3), 2))
    assert (len(tree.situations), len(tree.endings)) == (12, 30)
    assert tree.uniform_value == pytest.approx(0.125)
    assert all(sum(payoffs) == 0 for payoffs in tree.endings.values())
    assert (min(map(min, tree.endings.values())), max(map(max, tree.endings.values()))) == (-2, 2)


def test_the_equilibrium_loses_the_first_seat_an_eighteenth():
    bets = {  # the chance of a bet with the jack, the queen and the king
        "": (0, 0, 0),
        "pass": (1 / 3, 0, 1),
        "bet": (0, 1 / 3, 1),
        "pass bet": (0, 1 / 3, 1),
    }

    def value(cards, line):
        state = play_line(GAME, cards, line)
        if state.is_over():
            return state.payoffs()[0]
        bet = bets[line.strip()][state.view(state.to_move()).cards("hand")[0]]
        return bet * value(cards, line + " bet") + (1 - bet) * value(cards, line + " pass")

    total = sum(value(" ".join(cards), "") for cards in permutations("JQK", 2))
    assert total / 6 == pytest.approx(-1 / 18)


@pytest.mark.parametrize(
    ("line", "payoff", "shown"),
    [
        ("pass pass", -1, True),
        ("bet bet", -2, True),
        ("pass bet bet", -2, True),
        ("bet pass", 1, False),
        ("pass bet pass", -1, False),
    ],
)
def test_cards_are_shown_at_a_showdown_and_not_after_a_fold(line, payoff, shown):
    view = play_line(GAME, "J K", line).view(0)
    assert view.payoffs() == [payoff, -payoff]
    assert view.cards("hand", 1) == [GAME.card("K") if shown else HIDDEN]
