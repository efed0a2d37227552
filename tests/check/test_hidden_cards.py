"""`check` catches inferences that are too rare, and cards that are seen as they pass."""

import pytest
from rare_games import Rare, RareRules, Refusing

import cardlab
from cardlab import State, Zone

DECK, KEPT, BURNT, HAND = range(4)


def failures(game, games=2):
    return {f.check: f.message for f in cardlab.check_game(game, games=games).failures}


def test_an_inference_that_is_too_rare_to_draw_fails_in_two_games():
    (message,) = failures(Rare(cards=24, hand=8, told=8)).values()
    assert "too rare to find by drawing: is_possible (rare_games.py, line" in message


def test_an_inference_that_draws_can_find_passes():
    result = cardlab.check_game(Rare(cards=12, hand=4, told=2), games=2)
    assert (result.failures, result.warnings) == ([], [])


def test_rules_that_refuse_the_true_deal_are_told_so():
    assert "refuses the true deal" in failures(Refusing(cards=6, hand=2))["possible"]


class SeldomRareRules(RareRules):
    """The inference holds for one move of twenty, which seat 0 makes."""

    def setup(self):
        self.made = 0

    def is_possible(self):
        return self.made != 15 or super().is_possible()

    def play(self, parity):
        self.made += 1
        if self.made == 20:
            self.finish([parity, 0])


def test_an_inference_that_is_seldom_too_rare_is_a_warning():
    game = type("Seldom", (Rare,), {"state": SeldomRareRules})(cards=24, hand=6, told=6)
    result = cardlab.check_game(game, games=1)
    assert result.failures == []
    assert any("in a few positions an inference is too rare" in w for w in result.warnings)


class Draft(State):
    """Each seat keeps a card, and then `pass_on` is called."""

    __slots__ = ()  # like a compiled state, whose moves the table does not watch

    def start_round(self):
        for seat in range(4):
            self.table.deal(DECK, HAND + seat, 2)

    def actions(self):
        return self.table.cards(HAND + self.turn)

    def play(self, card):
        self.table.play(card, HAND + self.turn, KEPT)
        self.turn = (self.turn + 1) % 4
        if self.table.count(KEPT) == 8:
            self.finish([0] * 4)
        elif self.turn == 0:
            self.pass_on()


class Drafting(cardlab.Game):
    name = "drafting"
    options = (cardlab.Option("players", 4, 4, 4),)

    def cards(self):
        return cardlab.french_cards("JQKA")

    def zones(self):
        hand = Zone("hand", seen_by="owner", ordered=False)
        return [Zone("deck"), Zone("kept", seen_by="all"), Zone("burnt"), hand]


def drafting(pass_on, watched):
    members = {"pass_on": pass_on} | ({} if watched else {"__slots__": ()})
    return type("Variant", (Drafting,), {"state": type("Rules", (Draft,), members)})()


def chain(state):
    for seat in range(1, 4):
        state.table.exchange_zones(HAND, HAND + seat)


def draw_and_burn(state):
    state.table.move(state.table.move(state.table.top(DECK), HAND), BURNT)


def rotate(state):
    state.table.rotate_zones(range(HAND, HAND + 4))


def chain_and_show(state):
    for seat in range(1, 4):
        state.table.exchange_zones(HAND, HAND + seat)
        state.table.show_zone(HAND, 0)


def draw_and_burn_the_lowest(state):
    state.table.deal(DECK, HAND)
    state.table.move(state.table.place(HAND, 0), BURNT)


def draw_look_and_burn_the_lowest(state):
    state.table.deal(DECK, HAND)
    state.table.show_zone(HAND, 0)
    state.table.move(state.table.place(HAND, 0), BURNT)


@pytest.mark.parametrize("pass_on", [chain, draw_and_burn])
def test_a_card_that_is_seen_as_it_passes_is_caught(pass_on):
    assert "only passed through its zone" in failures(drafting(pass_on, False))["seen"]
    assert failures(drafting(pass_on, True), games=6) == {}


@pytest.mark.parametrize("watched", [False, True])
@pytest.mark.parametrize("pass_on", [rotate, chain_and_show, draw_look_and_burn_the_lowest])
def test_a_rotation_and_a_card_shown_on_purpose_pass(pass_on, watched):
    assert failures(drafting(pass_on, watched), games=6) == {}


def test_rules_that_choose_by_face_among_cards_not_yet_seen_are_told_to_show_them():
    message = failures(drafting(draw_and_burn_the_lowest, True), games=20)["leak"]
    assert "show_zone" in message
