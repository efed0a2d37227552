"""Faults planted in games with named actions, sealed choices and clues."""

from pathlib import Path

import pytest
from harness import ROOT

import cardlab
from cardlab.check import suite
from cardlab.studio.new_game import TEMPLATE
from cardlab.user_code.user_file import load_file

NAMED, ORCHARD = ROOT / "tests/sample_games/named_games.py", ROOT / "examples/orchard.py"
OPEN_BIDS, OPEN_ORCHARD = 'Zone("bids", seen_by="all")', 'Zone("orchard", seen_by="all"'
HINT = 'table.clue(self.zone("hand", 1 - self.turn), DECK.where(suit=suit))'
MY_SUIT = "DECK.suit[(self.cards('hand') or [0])[0]]"
HINT_MY_SUIT = HINT.replace("suit=suit", f"suit={MY_SUIT}")
SCORING = 'self.scores[seat] = score(self.cards("orchard", seat))'

pytestmark = pytest.mark.usefixtures("here")


@pytest.fixture(autouse=True)
def no_uniformity_tests(monkeypatch):
    monkeypatch.setattr(suite, "_UNIFORMITY_TESTS", 0)


def failures(source, name, *changes, **settings):
    text = source.read_text().replace('"orchard.csv"', repr(str(ORCHARD.with_suffix(".csv"))))
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    Path("mine.py").write_text(text)
    game = getattr(load_file("mine.py"), name)(**settings)
    return {failure.check: failure.message for failure in suite.faults_in_games(game, 10, "0")}


@pytest.mark.parametrize("name", ["Bids", "Clues"])
def test_the_games_pass_as_they_are(name):
    assert failures(NAMED, name) == {}


def test_cards_that_an_open_choice_names_and_plays_face_down_are_a_leak():
    change = OPEN_BIDS, 'Zone("bids")'
    assert "its action, bid, names it" in failures(NAMED, "Bids", *change)["leak"]
    sealed = failures(
        NAMED, "Bids", *change, "self.winner = worth", "self.winner = 0 * worth", shown=False
    )
    assert sealed == {}


def test_a_card_that_is_drafted_face_down_by_name_is_a_leak():
    changes = OPEN_ORCHARD, 'Zone("orchard", seen_by="owner"', SCORING, "pass"
    assert "its action, keep, names it" in failures(ORCHARD, "Orchard", *changes, hand=3)["leak"]


def test_a_face_down_card_is_found_among_other_kinds_of_action():
    found = failures(
        TEMPLATE,
        "Tricks",
        "Play = ",
        'Draw = ACTIONS.add("draw")\nBury = ACTIONS.add("bury", card=DECK)\nPlay = ',
        "        return Play.each(",
        '        if self.cards("deck")[10:]:\n'
        '            return [Draw(), *Bury.each(self.cards("hand"))]\n'
        "        return Play.each(",
        "        self.table.play_following(",
        "        if isinstance(action, Bury):\n"
        '            self.table.play(action.card, hand, self.zone("buried"))\n'
        '            self.table.deal(self.zone("deck"), hand)\n'
        "        if not isinstance(action, Play):\n"
        '            return self.table.deal(self.zone("deck"), self.zone("buried"))\n'
        "        self.table.play_following(",
        'Zone("deck"),',
        'Zone("deck"), Zone("buried"),',
    )
    assert "its action, bury, names it" in found["leak"]


def test_a_duty_that_play_following_is_not_given_is_found():
    found = failures(TEMPLATE, "Tricks", "trick, self.suit_led())", "trick)")
    assert "is not legal" in found["possible"]


def test_a_clue_may_follow_from_the_answer_to_another():
    second = 'table.clue(self.zone("hand", 1 - self.turn), DECK.where(face="2"))'
    assert failures(NAMED, "Clues", HINT, f"{HINT} and {second}") == {}


def test_a_clue_that_depends_on_a_hidden_card_must_be_announced():
    assert "a clue about hand" in failures(NAMED, "Clues", HINT, HINT_MY_SUIT)["leak"]
    announced = f"{HINT_MY_SUIT}; self.announce(int({MY_SUIT} == 'red'))"
    assert failures(NAMED, "Clues", HINT, announced) == {}


@pytest.mark.parametrize(
    ("places", "words"),
    [
        ('[at for at, card in enumerate(self.cards("hand")) if card > 3]', "(mine.py, line"),
        ('[[*range(8)].index(card) % 3 for card in self.cards("hand")][:0]', "raises ValueError"),
    ],
)
def test_actions_that_read_the_seats_own_hidden_hand_are_a_leak(places, words):
    message = failures(NAMED, "Clues", 'range(len(self.cards("hand")))', places)["leak"]
    assert "legal actions depend on something not in its view" in message
    assert words in message


@pytest.mark.slow
def test_champion_refuses_a_game_that_leaks():
    leak = "        self.next_card = self.cards('deck')[-1]\n        self.taken = ["
    Path("mine.py").write_text(TEMPLATE.read_text().replace("        self.taken = [", leak))
    with pytest.raises(cardlab.UserError, match=r"leaks hidden cards.*run cardlab check mine.py$"):
        cardlab.champion("mine.py", minutes=0.02, workers=1)
