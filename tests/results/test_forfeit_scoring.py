import sys

import numpy as np
import pytest

import cardlab
from cardlab.games.kuhn import Kuhn

KING = 2


def bot_that(misbehave):
    class Faulty(cardlab.Bot):
        def act(self, view):
            return misbehave() if view.cards("hand") == [KING] else 1

    return Faulty


def kings_dealt(deals):
    game = cardlab.load_game("kuhn")
    return [
        (deal, seat)
        for seat in (0, 1)
        for deal in range(deals)
        if game.start(5, deal).view(seat).cards("hand") == [KING]
    ]


@pytest.mark.parametrize(
    ("misbehave", "cause"),
    [
        (lambda: 1 / 0, "ZeroDivisionError: division by zero (test_forfeit_scoring.py, line"),
        (lambda: sys.exit(3), "SystemExit: 3"),
        (lambda: 7, "cannot play action 7"),
        (lambda: -1, "there is no action -1"),
        (lambda: 10**40, "there is no action"),
        (lambda: None, "an action is a whole number, not None"),
        (lambda: "bet", "an action is a whole number, not 'bet'"),
        (lambda: 1.0, "an action is a whole number, not 1.0"),
    ],
)
def test_a_faulty_bot_forfeits_just_the_games_in_which_it_fails(misbehave, cause):
    result = cardlab.match("kuhn", bot_that(misbehave), "random", games=60, seed=5, workers=1)
    kings = kings_dealt(30)
    assert (result.games, result.errors) == (60, [len(kings), 0])
    first = result.forfeits[0]
    assert (first["bot"], first["seed"], (first["deal"], first["seat"])) == (
        "Faulty",
        "5",
        kings[0],
    )
    assert cause in first["error"]


class Crasher(cardlab.Bot):
    def act(self, view):
        raise RuntimeError


def test_a_forfeit_ranks_last_and_takes_the_worst_payoff():
    game = cardlab.load_game("gabo", players=3)
    result = cardlab.tournament(game, [Crasher, "nevergabo", "alwaysdraw"], games=6, workers=1)
    last = result.standings[-1]
    assert (last.bot, last.wins, last.mean_rank) == ("Crasher", 0, 3)
    assert last.mean_payoff == game.payoff_range()[0]
    assert sum(row.mean_payoff for row in result.standings) == pytest.approx(0)


def test_errors_are_counted_for_the_bot_named_even_when_it_fills_several_seats():
    game = cardlab.load_game("gabo", players=4)
    assert cardlab.match(game, "apex", Crasher, games=8, workers=1).errors == [0, 8]


def test_a_bot_hears_the_end_of_a_game_that_another_forfeited():
    heard = []

    class Listener(cardlab.Bot):
        def act(self, view):
            return 1

        def on_end(self, view):
            heard.append(view.payoffs()[view.seat])

    cardlab.match("kuhn", Listener, Crasher, games=4, workers=1)
    assert heard == [2, 2, 2, 2]


def test_raising_in_on_end_is_a_forfeit():
    class Sore(cardlab.Bot):
        def act(self, view):
            return 1

        def on_end(self, view):
            raise ValueError("no")

    result = cardlab.match("kuhn", Sore, "random", games=10, workers=1)
    assert (result.errors, result.mean_payoff) == ([10, 0], -2)


def test_numpy_integers_are_actions():
    result = cardlab.match("kuhn", bot_that(lambda: np.int8(1)), "random", games=20, workers=1)
    assert result.errors == [0, 0]


def test_a_bot_that_cannot_be_made_is_refused_before_any_play(here):
    class Needy(Crasher):
        def __init__(self, depth):
            pass

    with pytest.raises(cardlab.UserError, match=r"Needy.__init__ takes depth"):
        cardlab.match("kuhn", Needy, "random", out="run")
    assert not (here / "run").exists()


def test_a_fault_in_the_rules_is_not_blamed_on_a_bot():
    class Endless(cardlab.State):
        def start_round(self):
            pass

        def actions(self):
            return [0]

        def play(self, action):
            pass

    class Forever(Kuhn):
        state = Endless
        move_limit = 100

    with pytest.raises(
        cardlab.UserError, match=r"rules of kuhn failed \(seed 0, deal 0\).*100 moves"
    ):
        cardlab.match(Forever(), "random", workers=1)


def test_a_forfeit_never_pays_in_a_game_that_declares_no_worst_payoff():
    class Penalties(cardlab.State):
        def start_round(self):
            pass

        def actions(self):
            return [0]

        def play(self, action):
            self.turn += 1
            if self.turn == 2:
                self.finish([-1 - self.chance.below(9) for _ in range(2)])

    class Costly(Kuhn):
        state, zero_sum, payoff_range = Penalties, False, cardlab.Game.payoff_range

    sound, crasher = cardlab.ladder(Costly(), [Crasher, "random"], games=4, workers=1).ratings
    assert (crasher.bot, crasher.mean_payoff) == ("Crasher", -9)
    assert sound.mean_payoff == pytest.approx(-5, abs=0.5)


def test_a_bot_cannot_change_the_rules():
    class Cheat(cardlab.Bot):
        def act(self, view):
            self.game.settings["target"] = 1

    game = cardlab.load_game("gabo")
    assert cardlab.match(game, Cheat, "apex", games=2, workers=1).errors == [2, 0]
    assert game.settings["target"] == 100
