import pytest

import cardlab
from cardlab.games.hearts.rules import DECK, Pass

FACES = "23456789TJQKA"


def deal(*hands, **settings):
    """Deal these hands, in which "c" stands for every club that is not named."""
    named = {name for hand in hands for name in hand.split()}
    suits = {s: [face + s for face in FACES if face + s not in named] for s in "cdhs"}
    held = [[card for name in hand.split() for card in suits.get(name, [name])] for hand in hands]
    top = [DECK.card(name) for names in zip(*held, strict=True) for name in names]
    return cardlab.load_game("hearts", **{"passing": "none"} | settings).start(decks={0: top})


def play(state, cards, kind="play"):
    for name in cards.split():
        state.apply(state.game.parse_action(f"{kind} {name}"))


def legal(state):
    return DECK.names(action.card for action in state.legal_actions())


def play_out(state):
    while not state.is_over():
        state.apply(state.legal_actions()[0])
    return state.payoffs()


def test_the_two_of_clubs_leads_and_the_first_trick_is_safe_if_it_can_be():
    state = deal("h", "c", "s", "d")
    assert (state.turn, legal(state)) == (1, "2c")
    play(state, "2c")
    assert legal(state) == "2s 3s 4s 5s 6s 7s 8s 9s Ts Js Ks As"
    play(state, "2s 2d")
    assert len(state.legal_actions()) == 13


def test_a_heart_may_be_led_only_once_hearts_are_broken():
    state = deal("c 2d", "s", "Ac Ah d", "h Ad")
    play(state, "2c 2s Ac Ad")
    assert "Ah" not in legal(state)
    play(state, "3d 2h 2d 3s")
    assert (state.turn, state.points) == (2, [0, 0, 1, 0])
    assert "Ah" in legal(state)


def test_a_leader_who_holds_only_hearts_may_lead_one_unbroken():
    state = deal("c 2h", "s", "Ac h", "d")
    play(state, "2c 2s Ac 2d")
    assert (state.hearts_broken, len(state.legal_actions())) == (False, 12)


@pytest.mark.parametrize(
    ("settings", "payoffs"),
    [
        ({}, [0, -26, -26, -26]),
        ({"jack_bonus": True}, [10, -26, -26, -26]),
    ],
)
def test_shooting_the_moon_gives_everyone_else_26(settings, payoffs):
    assert play_out(deal("c", "d", "h", "s", **settings)) == payoffs


def test_only_the_giver_and_the_receiver_know_a_passed_card():
    state = deal("c", "d", "h", "s", passing="left")
    play(state, "Ac Ad Ah As Kc Kd Kh Ks Qc Qd Qh Qs", "pass")
    known = [set(state.view(seat).cards("hand", 1)) - {cardlab.HIDDEN} for seat in (0, 2, 3)]
    assert [DECK.names(sorted(cards)) for cards in known] == ["Qc Kc Ac", "", ""]
    heard = [event.seat for event in state.view(2).events() if isinstance(event.value, Pass)]
    assert heard == [2, 2, 2]


def test_a_whole_game_rotates_the_pass_and_ends_at_the_target():
    state, passes, scores = cardlab.load_game("hearts", target=100).start(1), {}, {}
    while not state.is_over():
        passes.setdefault(state.round, state.passing)
        scores[state.round] = max(state.scores)
        state.apply(state.legal_actions()[0])
    assert list(passes.values())[:5] == ["left", "right", "across", "none", "left"]
    assert max(scores.values()) < 100 <= -min(state.payoffs()) <= -state.game.payoff_range()[0]
    assert sum(state.payoffs()) % 26 == 0


def test_the_bot_throws_the_queen_when_it_cannot_follow():
    state = deal("c 2d 3d", "Ac Kc d", "h", "s")
    play(state, "2c Ac 2h 2s 4d 3h")
    bot = cardlab.load_bot(state.game, "cautious")
    assert repr(bot.act(state.view(3))) == "play Qs"


@pytest.mark.slow
def test_the_bot_takes_far_fewer_points_than_random_players():
    result = cardlab.match("hearts", "cautious", "random", games=200, seed=1, workers=1)
    assert result.to_dict()["payoff_lead_ci"][0] > 3


@pytest.mark.slow
def test_check_reaches_every_line_of_the_rules():
    assert cardlab.check_game("hearts", games=4).to_dict()["unrun"] == []
