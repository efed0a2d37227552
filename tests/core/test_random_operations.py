"""What must hold after any sequence of operations on a table."""

import pickle
import random
from collections import Counter

import pytest
from toy_games import Sandbox, allows, deal_of, meddle, meddled

from cardlab import COMPILED, Rng
from cardlab.core.view_cache import ViewCache

SCRIPTS = range(120 if COMPILED else 12)


@pytest.fixture(
    params=[(2, "ABCDEF"), (2, "AAABBC"), (3, "ABCDEFG"), (3, "AAABBBC"), (4, "AABBCCDE")],
    ids=lambda table: f"{table[0]}-{table[1]}",
)
def game(request):
    return Sandbox(players=request.param[0], pack=request.param[1])


def totals(view):
    copies = [view.unseen(card) for card in range(len(view.game.layout.cards))]
    return copies, view.unseen_count(), view.unseen_mean(), view.unseen_variance()


@pytest.mark.slow
def test_the_true_deal_always_fits_every_view(game):
    for script in SCRIPTS:
        for step, state in enumerate(meddled(game, script, script, 40)):
            assert allows(state.view(step % game.seats), deal_of(state)), (script, step)


@pytest.mark.slow
def test_an_imagined_state_uses_each_card_once_and_gives_the_same_view(game):
    rng = Rng(0)
    for script in SCRIPTS:
        for step, state in enumerate(meddled(game, script, script, 40)):
            if step % 5 < 4:
                continue
            view = state.view(step % game.seats)
            imagined = game.imagine(view, rng)
            again = imagined.view(view.seat)
            assert again.to_json() == view.to_json(), (script, step)
            assert again.key() == view.key()
            deal = deal_of(imagined)
            cards = [card for zone in deal.values() for card in zone if card != "--"]
            assert sorted(cards) == sorted(game.settings["pack"])
            assert allows(view, deal)


def test_views_stay_true_when_play_goes_on_from_an_imagined_state(game):
    for script in SCRIPTS:
        *_, state = meddled(game, script, script, 15)
        imagined = state.view(0).imagine(Rng(script))
        choices = random.Random(script)
        for _ in range(15):
            meddle(imagined, choices, choices)
        for seat in range(game.seats):
            assert allows(imagined.view(seat), deal_of(imagined)), (script, seat)


def test_a_lent_view_equals_a_fresh_one_however_seldom_it_is_asked_for(game):
    for script in SCRIPTS:
        lenders = []
        for step, state in enumerate(meddled(game, script, script, 40)):
            lenders = lenders or [ViewCache(state, seat) for seat in range(game.seats)]
            if step == 30:
                state.next_round()
            for seat, lender in enumerate(lenders):
                if step % (1 + 3 * seat) == 0:
                    lent, fresh = lender.view(), state.view(seat)
                    assert list(lent.table.cells) == list(fresh.table.cells), (script, step)
                    assert lent.table.notes == fresh.table.notes
                    assert lent.key() == fresh.key()
                    assert totals(lent) == totals(fresh)
        assert lenders[0].view().to_json() == state.view(0).to_json()


def test_unseen_totals_are_those_of_the_cards_that_the_view_hides(game):
    for script in SCRIPTS:
        *_, state = meddled(game, script, script, 20)
        view = state.view(0)
        hidden = Counter(game.layout.pack)
        hidden.subtract(card for z in range(game.layout.zones) for card in view.table.cards(z))
        kinds = game.layout.cards
        values = [kind.value for card, kind in enumerate(kinds) for _ in range(hidden[card])]
        mean = sum(values) / max(len(values), 1)
        variance = sum((value - mean) ** 2 for value in values) / max(len(values), 1)
        copies = [hidden[card] for card in range(len(kinds))]
        assert totals(view) == (copies, len(values), pytest.approx(mean), pytest.approx(variance))


@pytest.mark.slow
@pytest.mark.parametrize(("players", "pack"), [(2, "AAABB"), (3, "AAAABB"), (4, "AAAAAAB")])
def test_worlds_that_a_seat_cannot_tell_apart_give_it_the_same_view(players, pack):
    game = Sandbox(players=players, pack=pack)
    zones = range(game.layout.zones)
    compared = 0
    for script in SCRIPTS:
        first = {}
        for world in range(12):
            watched = [()] * players
            for step, state in enumerate(meddled(game, script, world, 16)):
                for seat in range(players):
                    own = [z for z in zones if game.layout.audience[z] >> seat & 1]
                    watched[seat] += (str([state.table.cards(zone) for zone in own]),)
                    if step % 4 < 3:
                        continue
                    view = state.view(seat)
                    witnessed = (seat, watched[seat], tuple(view.table.events.log.to_list()))
                    known = (list(view.table.cells), view.table.notes, view.key())
                    compared += witnessed in first
                    assert first.setdefault(witnessed, known) == known, (script, world, step, seat)
    assert compared > 20 * len(SCRIPTS)


def test_an_owner_never_credits_others_with_more_than_they_know_of_its_hand(game):
    for script in SCRIPTS:
        for step, state in enumerate(meddled(game, script, script, 40)):
            views = [state.view(seat) for seat in range(game.seats)]
            for owner, view in enumerate(views):
                hand = view.table.zone("hand", owner)
                places = [view.table.place(hand, at) for at in range(view.table.size(hand))]
                for seat, other in enumerate(views):
                    credited = [view.table.card(p) for p in places if view.table.has_seen(seat, p)]
                    assert Counter(credited) <= Counter(other.cards("hand", owner)), (script, step)


@pytest.mark.parametrize(
    "duplicate", [lambda state: state.copy(), lambda state: pickle.loads(pickle.dumps(state))]
)
def test_a_duplicate_goes_on_as_the_original_does_and_leaves_it_alone(duplicate):
    game = Sandbox(players=3, pack="AABBCDE")
    for script in SCRIPTS:
        *_, state = meddled(game, script, script, 20)
        outcomes = []
        for each in (duplicate(state), state):
            choices = random.Random(script)
            for _ in range(15):
                meddle(each, choices, choices)
            outcomes.append([deal_of(each), *(each.view(seat).to_json() for seat in range(3))])
        assert outcomes[0] == outcomes[1]
