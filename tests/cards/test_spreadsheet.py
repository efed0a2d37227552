import shutil

import pytest
from harness import ROOT

import cardlab
from cardlab import Card

CLEAN = "name,suit,copies,points,wild\nRed Fox,red,2,1.5,yes\nOwl,blue,1,-3,no\nElk,red,1,0,no\n"
CARDS = [
    Card(name, suit=suit, copies=copies, properties={"points": points, "wild": wild})
    for name, suit, copies, points, wild in (
        ("Red Fox", "red", 2, 1.5, True),
        ("Owl", "blue", 1, -3, False),
        ("Elk", "red", 1, 0, False),
    )
]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "sep=;\nMy cards;;\n\n" + CLEAN.replace(",", ";").replace("1.5", "1,5") + ";;;;\n",
        CLEAN.replace(",", "\t").replace("-3", "\u22123"),
        CLEAN.replace("name,suit,copies", "Card Name , SUIT,Qty").replace(",red,1,0,no", ",Red,,,"),
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace("1.5", "1.5E+00").replace("Elk,red", "Elk,\uff52ed."),
        CLEAN.replace("yes", "TRUE").replace("Red Fox", '"Red  Fox "') + "Gone,red,0,9,no\n# end",
    ],
)
def test_a_sheet_gives_the_same_cards_however_it_was_saved(here, text):
    (here / "cards.csv").write_text(text, "utf-8", newline="")
    assert list(cardlab.read_deck(here / "cards.csv")) == CARDS


@pytest.mark.parametrize(
    ("old", "new", "refusal"),
    [
        ("name,", "what,", "needs a header row with a column called name"),
        ("wild", "count", "line 1: two columns both give copies"),
        ("-3", "3O", "line 3: points must be a number, not '3O'"),
        ("-3", '"1,500"', "line 3: '1,500' could be read in two ways"),
        ("blue,1", "blue,1.5", "line 3: copies must be a whole number"),
        ("blue,1", "blue,300", "line 3: this makes over 250 cards"),
        ("blue,1", "blue,-", "line 3: copies must be a number, not '-'"),
        ("Elk", "\x1b[32mElk", "line 4: .* holds a control character"),
        ("Elk", "owl", "line 4: owl is on line 3 too"),
        ("Elk", "", "line 4: this row has no name"),
        ("Elk", "Total", "line 4: this looks like a row of totals"),
        ("Owl", "Owl, wise", "line 3: 'no' is in a column that has no title"),
    ],
)
def test_a_mistake_is_refused_by_line(here, old, new, refusal):
    (here / "cards.csv").write_text(CLEAN.replace(old, new))
    with pytest.raises(cardlab.UserError, match=refusal):
        cardlab.read_deck(here / "cards.csv")


def test_a_column_may_be_kept_as_text_and_ranks_may_mix_numbers_with_letters(here):
    (here / "cards.csv").write_text("name,rank,cost\na,9,1\nb,10,2\nc,J,X\n")
    deck = cardlab.read_deck(here / "cards.csv", text="cost", double=lambda card: card.name * 2)
    assert (deck.rank, deck.cost, deck.double[2]) == (("9", "10", "J"), ("1", "2", "X"), "cc")
    with pytest.raises(cardlab.RulesError, match="ranks must be numbers"):
        deck.trick_winner([0, 1])
    assert deck.trick_winner([0, 1], rank=[9, 10, 11]) == 1


def test_a_game_finds_its_sheet_from_any_folder_and_a_mistake_names_the_sheets_line(here):
    shutil.copytree(ROOT / "examples", "games")
    assert cardlab.load_game("games/orchard.py").cards().points[2] == 5
    sheet = here / "games/orchard.csv"
    sheet.write_text(sheet.read_text().replace("Pear,fruit,6", "Pear,fruit,six"))
    with pytest.raises(cardlab.UserError, match=r"orchard\.csv, line 3: copies must be a number"):
        cardlab.load_game("games/orchard.py")
