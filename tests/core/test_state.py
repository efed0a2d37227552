import copy
import gc
import pickle
from types import FunctionType, ModuleType

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from toy_games import Auction, AuctionState, Sandbox, deal_of

from cardlab import IllegalAction, Rng, RulesError, State, UserError, load_game
from cardlab.core.rng import seed_words
from cardlab.core.state_pickling import snapshot
from cardlab.core.view_cache import ViewCache

duplicates = pytest.mark.parametrize(
    "duplicate",
    [lambda it: it.copy(), copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))],
    ids=["method", "copy", "deepcopy", "pickle"],
)
games = pytest.mark.parametrize("game", [Auction(), load_game("leduc")], ids=["plain", "shipped"])


def played(game, *actions, seed=1, **start):
    state = game.start(seed, **start)
    for action in actions:
        state.apply(action)
    return state


def auction_with(**members):
    return type("Variant", (Auction,), {"state": type("Rules", (AuctionState,), members)})()


def with_attribute(make):
    def setup(self):
        AuctionState.setup(self)
        self.extra = make(self)

    return auction_with(setup=setup)


def finish(state):
    while not state.is_over():
        state.apply(state.legal_actions()[-1])
    return state.payoffs(), state.moves(), deal_of(state)


def reachable(root):
    """Return the objects that `root` refers to, short of classes, functions and modules."""
    found, waiting = {}, [root]
    while waiting:
        item = waiting.pop()
        if id(item) not in found and not isinstance(item, type | ModuleType | FunctionType):
            found[id(item)] = item
            waiting += gc.get_referents(item)
    return found


@games
@pytest.mark.parametrize("action", [3, -1, 2**24, 10**5000, 1.0, "1", None, True, [1]], ids=type)
def test_an_illegal_action_changes_nothing(game, action):
    state = played(game, 1)
    before = snapshot(state)
    with pytest.raises(IllegalAction):
        state.apply(action)
    assert snapshot(state) == before


@games
def test_neither_a_finished_game_nor_a_view_can_be_played_on(game):
    state = game.start()
    with pytest.raises(IllegalAction, match="imagine"):
        state.view(0).known.apply(1)
    finish(state)
    assert (state.to_move(), state.legal_actions()) == (-1, [])
    with pytest.raises(IllegalAction, match="over"):
        state.apply(1)


@games
def test_numpy_integers_serve_as_actions_seeds_and_deals(game):
    loose = played(game, np.int64(1), np.uint8(2), seed=np.int32(4), deal=np.int64(2))
    assert snapshot(loose) == snapshot(played(game, 1, 2, seed=4, deal=2))


@pytest.mark.parametrize("kind", [tuple, np.array, iter, lambda it: list(map(np.int16, it))])
def test_rules_may_return_any_iterable_of_whole_numbers(kind):
    actions = auction_with(actions=lambda self: kind([0, 2])).start().legal_actions()
    assert [(type(action), action) for action in actions] == [(int, 0), (int, 2)]


@pytest.mark.parametrize("returned", [None, [0.5], ["bid"]])
def test_rules_that_return_something_else_are_named(returned):
    with pytest.raises(RulesError, match=r"Rules\.actions must return whole numbers"):
        auction_with(actions=lambda self: returned).start().legal_actions()


@games
@duplicates
def test_a_duplicate_state_ends_alike_and_leaves_the_original_alone(game, duplicate):
    state = played(game, 1)
    before = snapshot(state)
    ending = finish(duplicate(state))
    assert snapshot(state) == before
    assert ending == finish(state)


@games
@duplicates
def test_a_duplicate_view_holds_and_imagines_the_same(game, duplicate):
    view = played(game, 1, 1, 1, 1 if game.seats == 3 else 2).view(0)
    twin = duplicate(view)
    assert (twin.to_json(), twin.key()) == (view.to_json(), view.key())
    assert twin.unseen_count() == view.unseen_count() == (9 if game.seats == 3 else 4)
    assert snapshot(twin.imagine(Rng(1))) == snapshot(view.imagine(Rng(1)))


def test_a_pickled_game_keeps_its_class_and_settings():
    twin = pickle.loads(pickle.dumps(Auction(players=4)))
    assert (type(twin), twin.seats, twin.settings) == (Auction, 4, {"players": 4, "rounds": 3})


@games
def test_a_view_never_changes_afterwards(game):
    state = game.start()
    views = []
    while not state.is_over():
        views += [(view, view.to_json()) for view in map(state.view, range(game.seats))]
        state.apply(state.legal_actions()[-1])
    for view, _ in views:
        finish(view.imagine(Rng(0)))
    assert [view.to_json() for view, _ in views] == [text for _, text in views]


@games
def test_a_lent_view_keeps_up_with_a_game_and_its_copy_does_not(game):
    state = game.start()
    lender = ViewCache(state, 1)
    kept, first = lender.view().copy(), state.view(1).to_json()
    while not state.is_over():
        state.apply(state.legal_actions()[-1])
        assert lender.view().to_json() == state.view(1).to_json()
    assert kept.to_json() == first


def test_a_secret_choice_is_known_to_its_seat_alone():
    low, high = (played(Auction(), bid) for bid in (0, 2))
    assert low.view(0).key() != high.view(0).key()
    for seat in (1, 2):
        assert pickle.dumps(low.view(seat)) == pickle.dumps(high.view(seat))
    with pytest.raises(AttributeError, match="no attribute 'bids'"):
        _ = low.view(0).bids


def test_imagine_makes_up_the_secrets_of_others():
    view, rng = played(Auction(), 2, 1).view(1), Rng(0)
    assert {tuple(view.imagine(rng).bids) for _ in range(40)} == {(0, 1), (1, 1), (2, 1)}


def test_a_secret_named_without_a_tuple_hides_that_attribute_alone():
    def setup(self):
        AuctionState.setup(self)
        self.bid = 1

    public = auction_with(SECRET="bids", setup=setup).start().view(0).to_dict()["public"]
    assert public.keys() == {"bid", "scores", "won"}


class Referee:
    def __init__(self, watched):
        self.watched = watched


@pytest.mark.parametrize(
    "game",
    [
        Auction(),
        load_game("leduc"),
        with_attribute(Referee),
        with_attribute(lambda state: [Referee(state.table), {"dice": state.chance}]),
        with_attribute(lambda state: state.play),
    ],
    ids=["plain", "shipped", "helper", "parts", "method"],
)
@pytest.mark.parametrize("lent", [False, True])
def test_a_view_holds_no_path_to_the_true_state_or_its_seed(game, lent):
    state = played(game, 1, seed="a secret", deal=77, decks={0: [1]})
    view = ViewCache(state, 1).view() if lent else state.view(1)
    found = reachable(view)
    assert [item for item in found.values() if isinstance(item, State)] == [view.known]
    private = (state.table, state.table.rng, state.table.events, state.chance, state._stacked)
    assert not found.keys() & set(map(id, private))
    streams = {item.__getstate__() for item in found.values() if isinstance(item, Rng)}
    assert streams <= {Rng().__getstate__()}
    known = view.known
    assert not {known._seed_low, known._seed_high, known.deal_number} & {
        *seed_words("a secret"),
        77,
    }
    assert known.moves() == []


class Slotted:
    __slots__ = ("count",)

    def __init__(self, count):
        self.count = count


@pytest.mark.parametrize("wrap", [Referee, Slotted, Rng, lambda n: np.array([n]), lambda n: {n}])
def test_a_key_follows_what_an_attribute_holds_and_not_where_it_is(wrap):
    views = [with_attribute(lambda _, n=n: wrap(n)).start().view(0) for n in (1, 1, 2)]
    assert views[0].key() == views[1].key() != views[2].key()


def test_an_attribute_that_contains_the_state_is_an_error_and_not_a_crash():
    with pytest.raises(RulesError, match="contains itself"):
        with_attribute(Referee).start().view(0).key()


def test_a_view_holds_this_rounds_events_and_those_that_closed_the_last():
    view = played(Auction(), 0, 2, 1, 1).view(1)
    assert [(event.kind, event.seat, event.value) for event in view.closing_events()] == [
        ("acted_in_secret", 2, None),
        ("announced", 2, 1),
    ]
    assert [(event.kind, event.seat, event.value) for event in view.events()] == [
        ("round_started", None, 1),
        ("acted_in_secret", 0, None),
    ]


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.lists(st.tuples(st.integers(-1, 1), st.integers(0, 1)), min_size=4, max_size=4))
def test_ranks_follow_payoff_then_tiebreak_and_ties_share_the_better_place(results):
    state = Sandbox(players=4).start()
    payoffs, tiebreak = zip(*results, strict=True)
    state.finish(np.array(payoffs), tiebreak)
    assert state.ranks() == [sorted(results, reverse=True).index(own) + 1 for own in results]
    assert state.payoffs() == state.view(0).payoffs() == list(payoffs)


@pytest.mark.parametrize("payoffs", [[1, 2], [1, 2, 3, 4]])
def test_finish_needs_a_payoff_for_each_seat(payoffs):
    with pytest.raises(RulesError, match="each of 3 seats"):
        Sandbox().start().finish(payoffs)


def test_a_rounds_shuffle_does_not_depend_on_the_play_before_it():
    game = Auction()
    calm, wild = played(game, 0, 0, deal=5), played(game, 2, 1, deal=5)
    wild.table.shuffle(0)
    wild.chance.word()
    for state in (calm, wild):
        state.apply(0)
    assert deal_of(calm) == deal_of(wild)
    assert calm.chance.word() == wild.chance.word()
    assert calm.table.cards(0)[::-1] == game.deck(1, 5, 1)[7:]


def test_each_seed_deal_and_round_has_a_shuffle_of_its_own():
    game = Auction()
    decks = {tuple(game.deck(s, d, r)) for s in range(5) for d in range(5) for r in range(5)}
    assert len(decks) == 125
    assert game.deck(3) == game.deck("3")


def test_decks_and_moves_replay_a_game_under_any_seed():
    game = Auction()
    original = game.start("first", 9)
    ending = finish(original)
    replay = game.start("other", decks={n: game.deck("first", 9, n) for n in range(3)})
    for move in original.moves():
        replay.apply(*move)
    assert (replay.payoffs(), replay.moves(), deal_of(replay)) == ending


def test_a_deck_cannot_be_stacked_with_more_copies_than_exist():
    with pytest.raises(ValueError, match="too few"):
        Auction().start(decks={0: [1, 1]})


@pytest.mark.parametrize("deal", [-1, 2**32])
def test_a_deal_number_out_of_range_is_refused(deal):
    with pytest.raises(UserError, match="deal's number"):
        Auction().start(deal=deal)
