"""The chances that Monsoon works out, against enumeration and against the true cards."""

from __future__ import annotations

import itertools
import math
from collections import Counter

import pytest
from gabo_scenes import Scene, zone
from harness import needs_compiled
from hypothesis import given, settings
from hypothesis import strategies as st

import cardlab
from cardlab.games.gabo.monsoon.bot import Player
from cardlab.games.gabo.monsoon.cards import UNSEEN
from cardlab.games.gabo.monsoon.totals import TotalDistribution

VALUES = [*range(1, 13)] * 4 + [13, 13, 0, 0, 0, 0]
FIVE = 4  # its rank


def reading(scene: Scene, **params: object) -> Player:
    """Return Monsoon's working memory, once it has read the view of the seat to move."""
    player = Player(scene.game, dict(cardlab.load_bot(scene.game, "monsoon").params) | params)
    player.position.read(scene.state.view(scene.state.to_move()).known)
    return player


def unseen(*seen: int) -> list[int]:
    return list((Counter(VALUES) - Counter(seen)).elements())


@settings(max_examples=25)
@given(st.integers(-3, 3), st.integers(-3, 15), st.integers(-8, 30))
def test_totals_agree_with_enumerating_the_hidden_cards(joker, red_king, limit):
    scene = Scene("3c 2c 9c 9d", "Ad 4d 5d 7d", joker=joker, red_king=red_king)
    position = reading(scene).position
    totals = TotalDistribution(position.pack)
    totals.add_up(position.own.cards, 4, limit)
    hidden = [value for value in unseen(3, 2, 6) if value] + [joker, joker, red_king, red_king]
    sums = [5 + first + second for first, second in itertools.product(hidden, repeat=2)]
    for total in range(-10, limit + 1):
        assert totals.at_most(total) == pytest.approx(sum(s <= total for s in sums) / len(sums))


def test_alone_a_call_succeeds_as_often_as_the_hidden_card_is_low_enough():
    hidden = unseen(1, 2, 6)
    chance = sum(value <= 2 for value in hidden) / len(hidden)
    assert reading(Scene("Ac 2c 9c")).calling.success(UNSEEN) == pytest.approx(chance)


@pytest.mark.parametrize("rivals", [1, 2])
def test_a_call_must_survive_each_rivals_card_and_its_last_draw(rivals):
    scene = Scene("3c", *["9d", "9h"][:rivals])
    hidden = unseen(3, 6)
    higher = sum(value > 3 for value in hidden) / len(hidden)
    calling = reading(scene, inference=False, last_draw=1.0).calling
    assert calling.success(UNSEEN) == pytest.approx(higher ** (2 * rivals))


def test_a_call_fails_if_the_next_seat_can_take_a_card_that_ties():
    three = 2  # its face
    assert reading(Scene("3c", "9d", pile="3s")).calling.success(three) == 0


def test_a_rank_that_went_unclaimed_is_unlikely_only_among_cards_that_a_rival_knew():
    scene = Scene("Ac 2c 3c", "3d 4d 8d", deck="5h").idle()
    known, _, blind = reading(scene).position.hands[1].cards[:3]  # seat 1 reads its own hand
    assert known.face != UNSEEN
    assert blind.chance_of_rank(FIVE) == pytest.approx(3 / 50)
    theirs = reading(scene).position.hands[0].cards
    assert theirs[0].chance_of_rank(FIVE) < 0.2 * 3 / 50
    assert theirs[2].chance_of_rank(FIVE) == pytest.approx(3 / 50)


def test_what_is_inferred_of_a_card_follows_it_through_a_swap():
    scene = Scene("Qc 2c", "7d 3d", deck="Th Ah Jh", pile="Ts").idle()
    scene.play("draw", "keep in slot 1").pass_on().play("draw", "discard")
    before = reading(scene).position.hands[1].cards[1].points
    assert before < 5
    after = reading(scene.play("swap slot 0 with seat 1 slot 1")).position.own.cards[0]
    assert after.face == UNSEEN
    assert after.points == pytest.approx(before)


@needs_compiled
@pytest.mark.parametrize("rival", ["apex", "duel", "monsoon"])
def test_inference_predicts_a_rivals_cards_better_than_counting_does(rival):
    game = cardlab.load_game("gabo", max_rounds=10)
    bots = [cardlab.load_bot(game, name) for name in ("monsoon", rival)]
    players = [Player(game, dict(bots[0].params) | {"inference": on}) for on in (False, True)]
    surprise = [0.0, 0.0]
    for deal in range(10):
        state = game.start(1, deal)
        while not state.is_over():
            view = state.view(state.to_move())
            if view.seat == 0 and "draw" in map(game.action_name, view.legal_actions()):
                truth = [game.card(name) // 4 for name in zone(state, "slots", 1) if name != "-"]
                for which, player in enumerate(players):
                    player.position.read(view.known)
                    for card, rank in zip(player.position.hands[1].cards, truth, strict=False):
                        if card.face == UNSEEN:
                            surprise[which] -= math.log(card.chance_of_rank(rank))
            state.apply(bots[view.seat].act(view))
    assert surprise[1] < 0.98 * surprise[0]
