"""Imagined deals are possible, however few deals are."""

from collections import Counter

import pytest
from rare_games import Rare, Refusing
from scipy.stats import chisquare

import cardlab
from cardlab import Rng
from cardlab.core.deals import repair
from cardlab.core.errors import Unplayable
from cardlab.core.state import MOST_DRAWS


def hand(state):
    return state.table.cards(state.table.zone("hand", 1))


def test_a_deal_that_draws_would_not_find_is_repaired_and_gives_the_same_view(monkeypatch):
    monkeypatch.setattr(repair, "_FIRST_TURN", 2000)
    game = Rare(told=10)  # one deal in some 10**8 fits
    state = game.start(3)
    view = state.view(0)
    assert view.table.notes
    world = game.imagine(view, Rng(0))
    assert set(hand(state)[:10]) <= set(hand(world))
    assert not set(hand(world)) & set(state.barred)
    assert world.view(0).to_json() == view.to_json()
    assert hand(game.imagine(view, Rng(0))) == hand(world)


def test_repaired_deals_are_spread_evenly():
    view = Rare(cards=8, hand=4, told=2).start(0).view(0)
    rng, state, counts = Rng(0), view.known._blank(), Counter()
    for _ in range(120):
        attempt = repair._Repair(view, rng)
        assert attempt.climb(1000)
        attempt.mix(state)
        counts[tuple(hand(state))] += 1
    assert len(counts) == 6  # two more cards, of the four that are neither told nor barred
    assert chisquare(list(counts.values())).pvalue > 1e-3


def test_draws_go_on_past_the_first_thousand():
    view = Rare(cards=24, hand=4, told=4).start(0).view(0)  # one deal in 7,315
    assert not view._draw(view.known._blank(), Rng(0), MOST_DRAWS)
    assert hand(view.imagine(Rng(0))) == view.told


def test_a_search_plays_only_on_possible_deals(monkeypatch):
    monkeypatch.setattr(repair, "_FIRST_TURN", 2000)
    game = Rare(told=8)  # whose rules raise an exception on any other
    assert cardlab.load_bot(game, "search:deals=2").act(game.start(0).view(0)) in (0, 1)


class Imagining(cardlab.Bot):
    def act(self, view):
        return self.game.imagine(view, self.rng).legal_actions()[0]


@pytest.mark.parametrize("bot", [Imagining, "search", "ismcts"])
def test_the_rules_are_blamed_when_no_deal_is_found(monkeypatch, bot):
    monkeypatch.setattr(repair, "MOST_TRIES", 100)
    game = Refusing()
    with pytest.raises(Unplayable, match=r"is_possible refused all .* \(rare_games.py, line"):
        cardlab.load_bot(game, bot).act(game.start(0).view(0))
