"""The playout bot: what it is shown, when it is overruled, and how its faults are told."""

from dataclasses import replace

import pytest
from search_games import SETTLE, VENTURE, Guess, Lock, LongShot, Lottery

import cardlab
from cardlab import HIDDEN, Bot, RosterBot

both = pytest.mark.parametrize("bot", ["search", "ismcts"])


def choice(kind, playout, spec, seed=0):
    """Return the first move of a search whose playout bot is the class `playout`."""
    game = type(kind.__name__, (kind,), {"roster": [RosterBot("mine", "", playout)]})()
    name, _, rest = spec.partition(":")
    return cardlab.load_bot(game, f"{name}:playout=mine,{rest}", seed).act(game.start().view(0))


class Settler(Bot):
    def act(self, view):
        return SETTLE


@both
def test_playouts_follow_the_playout_bot(bot):
    class Locksmith(Bot):
        def act(self, view):
            return (SETTLE, 2, 1)[len(view.line)]

    assert choice(Lock, Locksmith, f"{bot}:simulations=8") == VENTURE
    assert choice(Lock, Settler, f"{bot}:simulations=8") == SETTLE


@both
@pytest.mark.parametrize("perfect_info", [False, True])
def test_a_playout_bot_sees_hidden_cards_only_with_perfect_info(bot, perfect_info):
    seen = set()

    class Peeker(Bot):
        def act(self, view):
            if view.line:
                seen.update(view.cards("left"))
            return 0

    choice(Guess, Peeker, f"{bot}:simulations=100,perfect_info={perfect_info}")
    assert seen == ({0, 1, 2, 3} if perfect_info else {HIDDEN})


def test_a_playout_bot_draws_the_same_numbers_for_every_move_on_a_deal():
    draws = []

    class Drawer(Bot):
        def act(self, view):
            if len(view.line) == 2:
                draws.append(self.rng.word())
            return 0

    game = type("Lock", (Lock,), {"roster": [RosterBot("mine", "", Drawer)]})()
    state = game.start()
    state.apply(VENTURE)
    cardlab.load_bot(game, "search:playout=mine,deals=3").act(state.view(0))
    assert draws == [draws[0]] * 4 + [draws[4]] * 4 + [draws[8]] * 4
    assert len(set(draws)) == 3


@both
def test_a_bot_that_learns_starts_every_playout_afresh(bot):
    lives = []

    class Learner(Bot):
        LEARNS = True
        moves = 0

        def act(self, view):
            self.moves += 1
            lives.append(self.moves)
            return 0

    choice(Lock, Learner, f"{bot}:simulations=20")
    assert max(lives) == 2


@both
def test_the_playout_bots_move_stands_until_there_is_evidence_against_it(bot):
    def choices(kind, rest):
        return {choice(kind, Settler, f"{bot}:{rest}", seed) for seed in range(12)}

    assert VENTURE in choices(LongShot, "simulations=24,caution=0")
    assert choices(LongShot, "simulations=24,caution=4") == {SETTLE}
    assert choices(Lottery, "simulations=8,caution=4") == {VENTURE}


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (
            lambda self, view: 1 / 0,
            r"mine failed: ZeroDivisionError.*test_playout_bots.py, line \d+",
        ),
        (lambda self, view: "draw", "mine failed: .*an action is a whole number"),
        (lambda self, view: 9, "mine cannot play action 9"),
        (lambda self, view: 9 if view.line else 0, "mine cannot play action 9"),
    ],
)
def test_a_fault_of_the_playout_bot_is_laid_at_its_door(act, message):
    with pytest.raises(Exception, match=f"^the playout bot {message}"):
        choice(Lock, type("Faulty", (Bot,), {"act": act}), "search")


def test_a_playout_that_never_ends_is_cut_off():
    class Endless(Lock):
        move_limit = 50
        state = type("Stuck", (Lock.state,), {"venture": lambda self, moves: None})

    with pytest.raises(Exception, match="has not ended a game after 50 moves"):
        choice(Endless, Settler, "search")


def test_a_game_may_offer_its_own_bot_under_either_name():
    class Rostered(Lock):
        roster = (replace(Lock().bots()["search"], params={"simulations": 7}),)

    assert cardlab.load_bot(Rostered(), "search").params["simulations"] == 7
