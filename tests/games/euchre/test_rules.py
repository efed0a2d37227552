import pytest

import cardlab
from cardlab.games.euchre.rules import DECK, Discard

HANDS = ("Jh Jd Ah Kh Qh", "9c Tc Jc Qc Kc", "9s Ts Js Qs Ks", "9d Td Qd Kd Ad")


def deal(hands=HANDS, upcard="9h", **settings):
    names = [name for names in zip(*map(str.split, hands), strict=True) for name in names]
    top = [DECK.card(name) for name in (*names, upcard)]
    return cardlab.load_game("euchre", **settings).start(decks={0: top})


def play(state, moves):
    for move in moves.split(","):
        state.apply(state.game.parse_action(move))


def legal(state):
    return ", ".join(map(repr, state.legal_actions()))


def play_out(state, choice=0):
    while not state.is_over():
        state.apply(state.legal_actions()[choice])
    return state.payoffs()


def test_the_left_bower_is_a_trump_and_beats_the_ace():
    state = deal(("Ah 9c Tc Jc Qc", "Jd 9s Ts Js Qs", "Kh Qh Th Kc Ac", "9d Td Qd Kd Ad"))
    play(state, "order up, discard 9d, keep partner, play Ah")
    assert legal(state) == "play Jd"
    play(state, "play Jd, play Kh, play 9h")
    assert (state.turn, state.tricks) == (1, [0, 1])


@pytest.mark.parametrize(
    ("moves", "settings", "north"),
    [
        ("order up, discard 9d, keep partner", {}, 2),
        ("order up, discard 9d, go alone", {}, 4),
        ("pass, order up, discard 9d, keep partner", {}, 2),
        ("pass, order up, discard 9d, go alone", {}, 2),
        ("pass, order up, discard 9d, keep partner, go alone", {"lone_defender": True}, 4),
    ],
)
def test_the_five_top_trumps_score_by_who_bid_and_who_was_alone(moves, settings, north):
    state = deal(**settings)
    play(state, moves)
    assert play_out(state) == [north, -north, north, -north]


def test_the_dealer_is_stuck_and_may_not_call_the_suit_turned_down():
    state = deal()
    play(state, ",".join(["pass"] * 7))
    assert (state.turn, legal(state)) == (3, "call clubs, call diamonds, call spades")


def test_only_the_dealer_knows_the_discard_and_everyone_the_upcard():
    state = deal()
    play(state, "order up, discard Td")
    views = [state.view(seat) for seat in range(4)]
    assert [DECK.names(view.cards("buried")) for view in views] == ["??", "??", "??", "Td"]
    assert all(DECK.card("9h") in view.cards("hand", 3) for view in views)
    assert not any(isinstance(event.value, Discard) for event in views[0].events())


def test_a_whole_game_passes_the_deal_on_and_ends_at_the_target():
    state, dealers = deal(target=10), {}
    while not state.is_over():
        assert max(state.scores) < 10
        dealers[state.round] = state.dealer
        state.apply(state.legal_actions()[0])
    assert list(dealers.values())[:5] == [3, 0, 1, 2, 3]
    assert max(state.scores) >= 10
    assert state.payoffs()[0] == state.scores[0] - state.scores[1]


def test_players_who_always_pass_still_finish():
    state = deal(target=10, stick_the_dealer=False)
    assert (play_out(state), state.round) == ([0, 0, 0, 0], 99)


def test_the_bot_goes_alone_on_the_top_trumps():
    state = deal()
    bot = cardlab.load_bot(state.game, "steady")
    assert repr(bot.act(state.view(0))) == "order up"
    play(state, "order up, discard 9d")
    assert repr(bot.act(state.view(0))) == "go alone"


@pytest.mark.slow
def test_a_pair_of_the_bot_beats_a_random_pair():
    game, total = cardlab.load_game("euchre"), 0
    bots = [cardlab.load_bot(game, name) for name in ("steady", "random")]
    for number in range(300):
        state = game.start(1, number)
        while not state.is_over():
            state.apply(bots[(state.turn + number) % 2].act(state.view(state.turn)))
        total += state.payoffs()[number % 2]
    assert total / 300 > 1


@pytest.mark.slow
def test_check_reaches_every_line_of_the_rules():
    assert cardlab.check_game("euchre", games=4).to_dict()["unrun"] == []
