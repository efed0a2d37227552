import statistics

import pytest

import cardlab
from cardlab import HIDDEN
from cardlab.games.hanabi.rules import DECK, Hint, Play


def dealt(first="R1 R2 R3 R4 R5", second="B5 G3 Y4 G1 B4", **settings):
    names = [name for pair in zip(first.split(), second.split(), strict=True) for name in pair]
    return cardlab.load_game("hanabi", **settings).start(decks={0: [*map(DECK.card, names)]})


def play(state, moves):
    for move in moves.split(", "):
        state.apply(state.game.parse_action(move))
    return state


def finished(game, deal):
    state, bot = game.start("test", deal), cardlab.load_bot(game, "conventional")
    while not state.is_over():
        state.apply(bot.act(state.view(state.turn)))
    return state


def test_a_hint_must_point_at_a_card_and_nobody_discards_with_every_token_in_hand():
    hints = Hint.each([1], ["yellow", "green", "blue", 1, 3, 4, 5])
    assert dealt().legal_actions() == Play.each(range(5)) + hints


def test_a_hint_tells_which_cards_match_and_which_do_not():
    view = play(dealt(), "hint 1 blue, hint 0 red, hint 1 4").view(1)
    assert view.cards("hand") == [HIDDEN] * 5
    assert DECK.names(sorted(view.could_be("hand", 0))) == "B1 B2 B3 B5"
    assert DECK.names(view.could_be("hand", 4)) == "B4"
    assert DECK.names(sorted(view.clued_as("hand", 2))) == "R4 Y4 G4 W4"


def test_a_five_wins_back_a_token():
    state = play(dealt(), ", ".join(["play 0, hint 0 red"] * 4))
    assert state.hints == 4
    play(state, "play 0")
    assert (state.fireworks["red"], state.hints) == (5, 5)


@pytest.mark.parametrize(("keep_score", "score"), [(False, 0), (True, 1)])
def test_the_third_misplay_loses_the_game(keep_score, score):
    state = play(dealt(keep_score=keep_score), "play 0, play 0, play 2")
    assert (state.lives, state.is_over()) == (1, False)
    assert play(state, "play 0").payoffs() == [score, score]
    assert state.is_over()


def test_everyone_has_one_turn_after_the_last_card_is_drawn():
    state, turns = cardlab.load_game("hanabi", players=3).start(), 0
    while not state.is_over():
        turns += not state.cards("deck")
        state.apply(next(move for move in state.legal_actions() if not isinstance(move, Play)))
    assert turns == 3


def test_a_sixth_colour_adds_ten_cards_and_a_firework():
    game = cardlab.load_game("hanabi", colours=6)
    assert (len(game.deck()), game.payoff_range()) == (60, (0, 30))
    assert finished(game, 0).fireworks["purple"] > 0


def test_the_bot_plays_the_card_that_a_hint_is_about():
    state = play(dealt("R3 R3 R4 R4 R2"), "hint 1 green")
    assert cardlab.load_bot(state.game, "conventional").act(state.view(1)) == Play(3)


def test_the_bot_saves_a_five_that_its_partner_would_discard_and_the_partner_keeps_it():
    state = dealt("R3 R3 R4 R4 R2", "B5 G3 Y4 G2 B4", hints=1)
    bot = cardlab.load_bot(state.game, "conventional")
    assert bot.act(state.view(0)) == Hint(1, 5)
    state.apply(Hint(1, 5))
    assert state.game.action_name(bot.act(state.view(1))) == "discard 1"


@pytest.mark.slow
@pytest.mark.parametrize(("players", "games", "least"), [(2, 60, 20), (3, 20, 19), (5, 20, 17)])
def test_the_bot_scores_well_with_copies_of_itself(players, games, least):
    game = cardlab.load_game("hanabi", players=players)
    assert statistics.mean(finished(game, deal).payoffs()[0] for deal in range(games)) >= least
