import pytest

import cardlab
from cardlab.games.gin.melds import DECK
from cardlab.games.gin.rules import Discard, Draw, Knock, Pass, Take

SCATTERED = "Kd Qc Js 9d 8c 7s 5d 4c 2d As"  # 66 points, and no meld


def dealt(first, second, rest, **settings):
    """`rest` is the upcard, and then the top of the stock."""
    names = [name for pair in zip(first.split(), second.split(), strict=True) for name in pair]
    top = [*map(DECK.card, names + rest.split())]
    return cardlab.load_game("gin", **settings).start(decks={0: top})


def play(state, moves):
    for move in moves.split(", "):
        state.apply(state.game.parse_action(move))
    return state


def test_if_both_pass_the_first_upcard_the_first_player_must_draw():
    state = cardlab.load_game("gin").start()
    for seat in 0, 1:
        assert (state.turn, state.legal_actions()) == (seat, [Take(), Pass()])
        state.apply(Pass())
    assert (state.turn, state.legal_actions()) == (0, [Draw()])


def test_an_upcard_cannot_be_thrown_straight_back_and_the_opponent_remembers_it():
    state = play(dealt("Ah 2h 3h 6c 6d 6s Th Jh Qh 3c", SCATTERED, "Ks"), "take")
    king = DECK.card("Ks")
    assert not {Discard(king), Knock(king)} & set(state.legal_actions())
    assert king in state.view(1).cards("hand", 0)


@pytest.mark.parametrize(
    ("upcard", "settings", "allowed"),
    [
        ("5s", {}, True),
        ("5s", {"knock_limit": 5}, True),
        ("5s", {"knock_limit": 4}, False),
        ("5s", {"oklahoma": True}, True),
        ("Ac", {"oklahoma": True}, False),
    ],
)
def test_a_knock_needs_deadwood_within_the_limit(upcard, settings, allowed):
    state = play(dealt("Ah 2h 3h 6c 6d 6s Th Jh Qh Ks", SCATTERED, upcard, **settings), "take")
    assert (Knock(DECK.card("Ks")) in state.legal_actions()) == allowed


@pytest.mark.parametrize(
    ("upcard", "defender", "payoff"),
    [
        ("5s", SCATTERED, 66 - 5),
        ("Kh", "9h Qc Js 9d 8c 7s 5d 4c 2d As", 65 + 25),  # on gin, the 9h is not laid off
        ("5s", "7c 8c 9c Td Jd Qd 4h 5h 6h 2s", -(3 + 25)),
        ("5s", "7c 8c 9c Td Jd Qd 4h 5h 6h 5d", -25),  # a tie
        ("5s", "7c 8c 9c Tc Jd Qd Kd 4h 5h 7s", 7 - 5),  # one lay-off lets in the next
        ("5s", "9c 9d 9s 9h 8h Jd Qd Kd 7s As", 8 - 5),  # a set gives up the 9h, for the 8h
    ],
)
def test_a_knock_is_scored_after_the_best_lay_offs(upcard, defender, payoff):
    state = play(dealt("Ah 2h 3h 6c 6d 6s Th Jh Qh Ks", defender, upcard), "take, knock Ks")
    assert state.payoffs() == [payoff, -payoff]


def test_a_knock_is_found_where_the_melds_depend_on_the_discard():
    """Two sets and two runs take as many points, but only the runs leave a 7 to discard."""
    state = dealt("Ad Ah 3h 5c 5s 6c 6d 7c 7d 7h", "Kd Qc Js 9d 8c 7s Th 4c 2d As", "5d")
    assert play(state, "take").legal_actions()[-1] == Knock(DECK.card("7h"))


def test_of_equal_ways_to_meld_the_knocker_takes_the_one_that_allows_no_lay_off():
    """The 4h could end the run, and would then take the defender's 5h."""
    defender = "5h Qc Js 9d 8c 7s 5d Kd 2d As"
    state = play(dealt("Ah 2h 3h 4h 4c 4d 4s Ac 2c Ks", defender, "2s"), "take, knock Ks")
    assert state.payoffs()[0] == 67 - 5


def test_a_longer_game_alternates_who_starts_and_ends_at_the_target():
    state = dealt("Ah 2h 3h 6c 6d 6s Th Jh Qh Ks", SCATTERED, "5s", target=62)
    play(state, "take, knock Ks")
    assert (state.is_over(), state.scores, state.round, state.turn) == (False, [61, 0], 1, 1)
    bot = cardlab.load_bot(state.game, "melder")
    while not state.is_over():
        assert max(state.scores) < 62
        state.apply(bot.act(state.view(state.turn)))
    assert max(state.scores) >= 62
    assert state.payoffs()[0] == state.scores[0] - state.scores[1]


def test_the_bot_takes_a_card_that_melds_and_knocks():
    state = dealt("Ah 2h 3h 6c 6d 6s Th Jh 3c Ks", SCATTERED, "Qh")
    bot = cardlab.load_bot(state.game, "melder")
    for expected in Take(), Knock(DECK.card("Ks")):
        assert bot.act(state.view(0)) == expected
        state.apply(expected)


@pytest.mark.slow
def test_the_bot_beats_random_play():
    assert cardlab.match("gin", "melder", "random", games=40, seed=1).to_dict()["payoff_lead"] > 50
