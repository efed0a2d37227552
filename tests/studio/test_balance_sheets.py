"""Varying a cell of the cards' spreadsheet."""

from pathlib import Path

import pytest

import cardlab
from cardlab.cards.spreadsheet import CardSheet

SHEET = "Name,Power,Copies\nMr. Ant,1,1\nBat,2,1\nCat,3,1\nDog,4,1\n"
OWN_READER = """
import csv, pathlib
ROWS = list(csv.DictReader(open(pathlib.Path(__file__).parent / "cards.csv")))
POWER, CARDS = [int(row["Power"]) for row in ROWS], [Card(row["Name"]) for row in ROWS]
"""
READ_DECK = 'CARDS = read_deck("cards.csv")\nPOWER = CARDS.power\n'
GAME = """
class Rules(State):
    def start_round(self):
        self.table.deal_round(self.zone("deck"), "hand", 2)
        self.scores = []

    def actions(self):
        return self.cards("hand")

    def play(self, card):
        self.scores.append(POWER[card])
        self.count_event("power", POWER[card])
        self.turn = 1
        if len(self.scores) == 2:
            self.finish(self.scores)

class High(Bot):
    def act(self, view):
        return max(view.legal_actions(), key=POWER.__getitem__)

class Sheet(Game):
    name, state, objective, teams = "sheet", Rules, "payoff", ()
    roster = (RosterBot("high", "", High),)

    def cards(self):
        return CARDS

    def zones(self):
        return [Zone("deck"), Zone("hand", "owner")]
"""
BOT = """
import cardlab
from sheet_cards import POWER

class Mine(cardlab.Bot):
    def act(self, view):
        return max(view.legal_actions(), key=POWER.__getitem__)
"""
LATE_BOT = """
import cardlab

class Late(cardlab.Bot):
    def act(self, view):
        return max(view.legal_actions(), key=cardlab.read_deck("cards.csv").power.__getitem__)
"""


@pytest.fixture
def game(write):
    def write_game(reader=READ_DECK):
        write("game/cards.csv", SHEET)
        write("game/sheet_cards.py", "from cardlab import *\n" + reader)
        write("game/mine.py", BOT)
        return write("game/sheet.py", "from sheet_cards import *\n" + GAME)

    return write_game


@pytest.mark.parametrize(
    ("reader", "bot", "workers"),
    [
        (OWN_READER, "high", 1),
        pytest.param(READ_DECK, "game/mine.py", 2, marks=pytest.mark.slow),
    ],
    ids=["its own reader", "read_deck"],
)
def test_the_rules_and_the_bots_both_get_the_new_number(measure, game, reader, bot, workers):
    options = {"bots": bot, "games": 100, "workers": workers}
    result = measure(game(reader), "mr. ant.POWER=1,30", **options)
    before, after = result.rows
    assert [row.settings for row in result.rows] == [{"Mr. Ant.power": n} for n in (1, 30)]
    assert [each.card for each in before.cards if not each.uses[0].taken_rate] == ["Mr. Ant"]
    assert (after.cards[0].card, after.cards[0].uses[0].taken_rate) == ("Mr. Ant", 1)
    assert after.score_spread.percentiles[-1] == 30
    assert any("30 makes Mr. Ant better to" in each.text for each in result.findings)
    assert Path("game/cards.csv").read_text() == SHEET
    assert measure("game/sheet.py", {"Mr. Ant.power": [1, 30]}, **options) == result


def test_a_bot_that_reads_the_sheet_only_in_play_gets_the_new_number(measure, game, write):
    path, bot = game(), write("game/late.py", LATE_BOT)
    (row,) = measure(path, "Mr. Ant.power=30", bots=bot, games=20).rows
    assert (row.cards[0].card, row.cards[0].uses[0].taken_rate) == ("Mr. Ant", 1)


def test_a_card_may_be_given_more_copies_or_taken_out(measure, game, write):
    path = game()
    write("game/cards.csv", SHEET + "Elk,5,1\n")
    none, many = measure(path, "Bat.count=0,9", bots="high", games=20).rows
    assert (len(none.cards), len(many.cards)) == (4, 5)


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ("Bta.power=1", "did you mean 'Bat'"),
        ("Bat.powr=1", "column of cards.csv 'powr'; did you mean 'power'"),
        ("Bat.power=high", "power must be a number, not 'high'"),
        ("Bat.power", r"--vary takes Bat.power=A,B"),
        (["Bat.power=1", "bat.Power=2"], "varied twice"),
        ("Bat.copies=1,-1", "with Bat.copies=-1, .*line 3: copies must be a whole number"),
    ],
)
def test_a_mistake_is_refused_before_play(measure, game, vary, message):
    with pytest.raises(cardlab.UserError, match=message):
        measure(game(), vary)
    assert not Path("runs").exists()


def test_a_game_that_would_not_see_the_change_is_refused(measure, game):
    path = game(OWN_READER.replace("pathlib.Path(__file__).parent /", '"game/" +'))
    with pytest.raises(cardlab.UserError, match=r"would still read the unchanged cards\.csv"):
        measure(path, "Bat.power=1,2")
    with pytest.raises(cardlab.UserError, match="kuhn reads no spreadsheet of cards"):
        measure("kuhn", "K.rank=1,2")


def test_only_the_named_cells_change(here):
    text = '\ufeffMy cards;;\r\nname;text;cost\r\nAnt;"a;\r\nb";1\r\n\r\nBat;c;2,5\r\nCat\r\n'
    (here / "cards.csv").write_bytes(text.encode())
    changes = {("Ant", "cost"): "7", ("Cat", "cost"): "8", ("Ant", "text"): "x;y"}
    (here / "new.csv").write_bytes(CardSheet(here / "cards.csv").edited(changes))
    deck = cardlab.read_deck(here / "new.csv")
    assert (deck.cost, deck.column("text")) == ((7, 2.5, 8), ("x;y", "c", ""))
