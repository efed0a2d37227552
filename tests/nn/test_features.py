import math
from pathlib import Path

import numpy as np
import pytest
from guessing import Guessing, OwnCard, holding
from harness import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st
from model_files import rows_of, views_of

import cardlab
from cardlab import Deck
from cardlab.core.features import FeatureRow
from cardlab.nn.defaults.card_traits import CardTraits
from cardlab.nn.defaults.meld_hand import MeldHand
from cardlab.nn.encoder import Encoder

TABLES = [
    ("leduc", {}),
    ("kuhn", {}),
    ("hearts", {"target": 30}),
    ("gin", {}),
    ("hanabi", {"players": 3}),
    ("euchre", {}),
    *((str(path), {}) for path in sorted((ROOT / "examples").glob("*.py"))),
    ("gabo", {}),
    ("gabo", {"players": 1}),
    ("gabo", {"players": 6, "hand": 8, "peeks": 0, "empty_hand_wins": False}),
    ("gabo", {"players": 3, "red_king": -1, "seeded_discard": False, "call_threshold": 20}),
    ("gambit", {}),
    ("gambit", {"players": 4, "jokers": 4}),
    ("gambit", {"players": 3, "jokers": 0, "hand": 0, "round_ends_on": "any"}),
    ("gambit", {"hand": 5, "gambits": 3, "market": 8, "jokers": 8}),
]


@pytest.mark.parametrize(("name", "rules"), TABLES, ids=lambda part: Path(str(part)).name)
@settings(max_examples=2)
@given(seed=st.integers(0, 1000))
def test_features_are_bounded_and_follow_from_the_view_alone(name, rules, seed):
    game = cardlab.load_game(name, **rules)
    used, rng = Encoder(game), cardlab.Rng(seed)
    for number, view in enumerate(views_of(game, 150, seed)):
        assert set(used.actions(view)) <= set(view.legal_actions())
        rows = rows_of(used, view)
        assert max(np.abs(row).max() for row in rows) < 20
        if number % 10 == 0:  # neither the hidden cards nor the views met before leave a trace
            again = rows_of(Encoder(game), game.imagine(view, rng).view(view.seat))
            assert all(np.array_equal(*pair) for pair in zip(rows, again, strict=True))


def test_default_features_count_seats_from_the_viewer():
    game = Guessing()
    encoder = Encoder(game)
    state = game.start(decks={0: [2, 5]})
    state.apply(0)
    first, second = rows_of(encoder, holding(game, 5))[0], rows_of(encoder, state.view(1))[0]
    groups = np.repeat(*zip(*encoder.layout["view"].items(), strict=True))
    assert set(groups[first != second]) == {"default attributes"}
    other_card = rows_of(encoder, holding(game, 4))[0]
    assert set(groups[first != other_card]) == {
        f"default {what} hand[0]" for what in ("cards in", "places of", "shapes in")
    }


def test_default_features_tell_every_situation_of_leduc_that_differs_in_cards_or_pot():
    game = cardlab.load_game("leduc")
    encoder, seen = Encoder(game), {}
    for view in views_of(game, 3000):
        cards = (*view.cards("hand"), *view.cards("board"))
        situation = (view.seat, cards, view.stake, view.owed, view.raises)
        assert seen.setdefault(rows_of(encoder, view)[0].tobytes(), situation) == situation
    assert len(seen) > 400


def action_rows(game, view):
    encoder = Encoder(game)
    groups = np.repeat(*zip(*encoder.layout["action"].items(), strict=True))
    return groups, dict(zip(view.legal_actions(), rows_of(encoder, view)[1:], strict=True))


def test_cards_that_stand_alike_in_a_hand_share_features_whatever_they_are():
    game = cardlab.load_game("gin")
    hand = ["3c", "4c", "5c", "8h", "9h", "Th", "Ks", "Kd", "As", "6d"]
    other = ["2s", "3s", "4s", "5s", "6s", "7s", "8s", "9s", "Ts", "Js"]
    cards = [*(name for pair in zip(hand, other, strict=True) for name in pair), "Qc", "Ah"]
    state = game.start(decks={0: [*map(game.card, cards)]})
    for move in ("pass", "pass", "draw"):
        state.apply(game.parse_action(move))
    groups, rows = action_rows(game, state.view(0))

    def shape(card):
        row = rows[game.parse_action(f"discard {card}")][groups == "default its shape"]
        return row.argmax()

    assert shape("4c") == shape("9h") == shape("3c")
    assert shape("Ks") == shape("As")
    assert len({shape("4c"), shape("Ks"), shape("6d")}) == 3


def test_a_suit_that_another_seat_lacks_is_a_feature_of_the_view():
    game = cardlab.load_game("hearts")
    encoder, known = Encoder(game), 0
    groups = np.repeat(*zip(*encoder.layout["view"].items(), strict=True))
    for view in views_of(game, 128):
        row = rows_of(encoder, view)[0]
        for after in (1, 2, 3):
            seat = (view.seat + after) % 4
            lacks = row[groups == f"default notes about hand[{after}]"][:4] == 1
            hidden = [n for n, card in enumerate(view.cards("hand", seat)) if card < 0]
            possible = {card % 4 for n in hidden for card in view.could_be("hand", n, seat)}
            assert not possible & set(np.flatnonzero(lacks))
            known += lacks.sum()
    assert known > 50


def test_an_action_that_is_a_bare_number_is_read_by_its_name():
    def name(self, action):
        return ("play 5", "pass")[action]

    game = type("Named", (Guessing,), {"action_name": name})()
    groups, rows = action_rows(game, holding(game, 3))
    assert [rows[action][groups == "default its card"].tolist() for action in (0, 1)] == [
        [0, 0, 0, 0, 0, 1, 0, 0],
        [0] * 8,
    ]


def game_with(**methods):
    return type("Own", (Guessing,), {"features": type("Mine", (OwnCard,), methods)})()


def test_a_games_own_features_come_before_the_defaults():
    def start(self, game):
        OwnCard.__init__(self, game)
        self.defaults = True

    game = game_with(__init__=start)
    own, *_ = rows_of(Encoder(game), holding(game, 3))
    usual, *_ = rows_of(Encoder(Guessing()), holding(Guessing(), 3))
    assert own.tolist() == [0, 0, 0, 1, 0, 0, 0, 0, *usual]


def test_the_defaults_can_be_dropped_by_a_class_attribute():
    def start(self, game):
        cardlab.Features.__init__(self, game)
        self.declare("round")
        self.declare_action("number")

    assert len(Encoder(game_with(__init__=start)).layout["view"]) > 1
    layout = Encoder(game_with(__init__=start, defaults=False)).layout
    assert layout == {"view": {"round": 1}, "action": {"number": 1}}


@pytest.mark.parametrize(
    ("method", "body", "message"),
    [
        ("describe", lambda self, view, row: row.add(8), "added to feature 8, never declared"),
        ("describe", lambda self, view, row: row.add(-1), "added to feature -1"),
        ("describe", lambda self, view, row: row.add(0, math.nan), "added nan"),
        ("describe_action", lambda self, view, action, row: 1 / 0, "ZeroDivisionError.*line"),
        ("actions", lambda self, view: [7], "one or more of the legal actions"),
        ("actions", lambda self, view: [], "one or more of the legal actions"),
    ],
)
def test_a_mistake_in_a_games_features_is_named(method, body, message):
    game = game_with(**{method: body})
    with pytest.raises(cardlab.RulesError, match=f"Mine.{method} .*{message}"):
        rows_of(Encoder(game), holding(game, 3))


def test_features_may_be_given_as_numpy_numbers():
    game = game_with(
        describe=lambda self, view, row: row.add(np.int64(2), np.float32(0.5)),
        actions=lambda self, view: np.array([1, 1, 0]),
    )
    view, *actions = rows_of(Encoder(game), holding(game, 3))
    assert (view[2], [row.tolist() for row in actions]) == (0.5, [[0, 1], [1, 0]])


@given(st.floats(-3, 9))
def test_a_spread_keeps_its_whole_value_and_its_mean_is_the_position(position):
    row = FeatureRow()
    row.spread(10, 6, position, 2.0)
    parts = [(row.indices[at] - 10, row.values[at]) for at in range(row.size)]
    assert sum(value for _, value in parts) == pytest.approx(2)
    assert sum(at * value for at, value in parts) / 2 == pytest.approx(min(max(position, 0), 5))


@given(hand=st.sets(st.sampled_from([c for c in range(52) if c % 13 < 7]), min_size=3, max_size=13))
def test_the_features_meld_a_hand_as_well_as_its_deck_does(hand):
    game = cardlab.load_game("gin")
    deck, melded = Deck(game.cards()), MeldHand(CardTraits(game.layout))
    for card in hand:
        melded.toggle(card)

    def leftover(cards):
        return sum(deck.points[card] for card in deck.best_melds(cards, deck.points)[1]) / 10

    assert melded.leftover() == pytest.approx(leftover(hand))
    least = min(leftover(hand - {card}) for card in (None, *hand))
    assert melded.leftover_after_discard() == pytest.approx(least)


def test_guesses_that_could_be_right_share_features_which_other_guesses_lack():
    deck, actions = Deck.french("A234", ("hearts", "spades")), cardlab.Actions()
    guess = actions.add("guess", card=deck)

    class Rules(cardlab.State):
        def start_round(self):
            self.table.deal(self.zone("deck"), self.zone("missing"))
            self.table.deal_round(self.zone("deck"), "hand", 1)

        def actions(self):
            return guess.each(deck.all)

        def play(self, action):
            self.table.rule_out(self.zone("missing"), [action.card])

    zones = [cardlab.Zone("deck"), cardlab.Zone("missing"), cardlab.Zone("hand", seen_by="owner")]
    members = {
        "state": Rules,
        "actions": actions,
        "cards": lambda _: deck,
        "zones": lambda _: zones,
    }
    game = type("Missing", (cardlab.Game,), {"name": "missing", **members})()
    state = game.start(decks={0: [*map(deck.card, ("Ah", "2h", "3h"))]})
    state.apply(guess(deck.card("4s")))
    groups, rows = action_rows(game, state.view(0))

    def shared(*cards):
        own = (rows[guess(deck.card(card))][groups == "default parts"] > 0 for card in cards)
        return np.all([*own], axis=0).sum()

    assert shared("Ah", "3h") == shared("Ah", "3h", "As") > shared("Ah", "3h", "4s")
    assert shared("Ah", "3h", "4s") > shared("Ah", "3h", "2h")
