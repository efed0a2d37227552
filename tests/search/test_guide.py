"""A game's three hooks, and the switch for each."""

import pickle
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from scipy.stats import chisquare
from search_games import SETTLE, VENTURE, Guess, Lock, Lottery, guided

import cardlab
from cardlab.search.bots import SearchBot

both = pytest.mark.parametrize("bot", ["search", "ismcts"])


def choice(game, spec, state=None):
    return cardlab.load_bot(game, spec).act((state or game.start()).view(0))


@both
def test_only_the_shortlist_is_tried(bot):
    game = guided(Lottery, shortlist=lambda self, view: np.array([SETTLE, SETTLE]))
    assert choice(game, bot) == SETTLE
    assert choice(game, f"{bot}:shortlist=false") == VENTURE


def test_the_tree_follows_the_shortlist_too():
    game = guided(Lock, shortlist=lambda self, view: [[0, 1], [2], [1]][len(view.line)])
    assert choice(game, "ismcts:simulations=30") == VENTURE
    assert choice(game, "ismcts:simulations=30,shortlist=false") == SETTLE


@both
def test_a_playout_is_worth_what_the_guide_says_where_it_stops(bot):
    game = guided(Guess, stop=lambda self, state, view: (9, 0) if state.line == [VENTURE] else None)
    assert choice(game, bot) == VENTURE
    assert choice(game, f"{bot}:stop=false") == SETTLE


@both
def test_a_belief_changes_the_choice(bot):
    game = guided(Guess, weight=lambda self, state, view: 50 if state.boxed("left") == 2 else 1)
    state = game.start()
    state.apply(VENTURE)
    state.table.rule_out(state.table.zone("right"), {3} - {state.boxed("right")})
    assert choice(game, bot, state) == 2


class Timid(cardlab.Guide):
    def shortlist(self, view):
        return [SETTLE]


class TimidSearch(SearchBot):
    def make_guide(self):
        return Timid(self.game)


def test_a_bot_may_bring_a_guide_of_its_own_and_keeps_it_when_pickled():
    game = Lottery()
    bot = pickle.loads(pickle.dumps(cardlab.load_bot(game, TimidSearch)))
    assert bot.act(game.start().view(0)) == SETTLE


def imagined_boxes(spec, weight, barred):
    """Count the pairs of cards that a search imagines in the boxes."""
    deals = Counter()

    def stop(self, state, view):
        deals[state.boxed("left"), state.boxed("right")] += state.line == [SETTLE]
        return [0, 0]

    def weigh(self, state, view):
        return weight(state.boxed("left"), state.boxed("right"))

    game = guided(Guess, stop=stop, weight=weigh)
    state = game.start(decks={0: [0, 1]})
    state.table.rule_out(state.table.zone("left"), barred)
    choice(game, spec, state)
    return deals


@pytest.mark.parametrize("barred", [(), (2,)])
@pytest.mark.parametrize("belief", [True, False])
def test_deals_come_in_proportion_to_their_weight_and_still_fit_the_view(belief, barred):
    def weight(left, right):
        return (1 + left) * (3 if right > left else 1)

    deals = imagined_boxes(f"search:deals=1000,belief={belief}", weight, barred)
    possible = [pair for pair in permutations(range(4), 2) if pair[0] not in barred]
    shares = np.array([weight(*pair) if belief else 1 for pair in possible])
    assert sorted(deals) == possible
    counts = [deals[pair] for pair in possible]
    assert chisquare(counts, 1000 * shares / shares.sum()).pvalue > 1e-4


def test_a_belief_that_no_deal_meets_leaves_them_all_possible():
    assert len(imagined_boxes("search:deals=150,swaps=4", lambda left, right: 0, ())) == 12


@pytest.mark.parametrize(
    ("method", "body", "message"),
    [
        ("shortlist", lambda *_: [0, 3], "offered action 3, which is not legal"),
        ("shortlist", lambda *_: None, "failed: TypeError"),
        ("stop", lambda *_: 1.0, "must return None or a finite number for each of 2 seats"),
        ("stop", lambda *_: [1, 2, 3], "must return None or a finite number for each of 2 seats"),
        ("stop", lambda *_: [0, float("nan")], "must return None or a finite number"),
        ("stop", lambda *_: 1 / 0, r"failed: ZeroDivisionError.*\(test_guide.py, line \d+\)"),
        ("weight", lambda *_: -1, "must return a finite number from 0 up, not -1"),
        ("weight", lambda *_: None, "failed: TypeError"),
    ],
)
def test_a_faulty_guide_is_named_with_its_method(method, body, message):
    with pytest.raises(cardlab.RulesError, match=f"^Hints.{method} {message}"):
        choice(guided(Lock, **{method: body}), "search")


def test_a_guide_must_be_a_class():
    class Misguided(Lock):
        guide = cardlab.Guide(None)

    with pytest.raises(cardlab.RulesError, match="guide must be a subclass of cardlab"):
        Misguided()
