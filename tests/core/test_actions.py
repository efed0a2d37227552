import copy
import itertools
import math
import pickle
import subprocess
import sys

import pytest
from harness import ROOT, environment, timeless
from named_games import BIDS, DECK, Bid, Bids, Clues, Drop, Hint, Mix, Won

import cardlab
from cardlab import SEAT, Actions, Card, Deck, IllegalAction, RulesError
from cardlab.formats.view_text import event_lines, table_lines

TEMPLATE = (ROOT / "src/cardlab/studio/template/tricks.py").read_text()


def test_every_action_has_one_number_one_name_and_parses_back():
    game = Bids()
    groups = [c for n in (1, 2) for c in itertools.combinations(range(8), n)]
    actions = Bid.each(groups, range(3))
    assert sorted(actions) == list(range(game.action_count())) == list(range((8 + 28) * 3))
    assert [(bid.cards, bid.chips) for bid in actions] == [*itertools.product(groups, range(3))]
    assert [game.parse_action(game.action_name(int(bid)).upper()) for bid in actions] == actions


def test_cards_that_have_copies_may_be_chosen_twice_and_names_may_have_spaces():
    deck = Deck([Card("Red Fox", copies=2), Card("Red"), Card("Owl")])
    kinds = Actions()
    keep = kinds.add("keep all", cards=deck.choose(0, 3), seat=SEAT, alone=bool)
    groups = [g for n in range(4) for g in itertools.combinations_with_replacement(range(3), n)]
    assert len({keep(group, 0, False) for group in groups}) == len(groups) == math.comb(6, 3)
    action = keep([2, 0, 0], alone=True, seat=1)
    assert (action.cards, repr(action)) == ((0, 0, 2), "keep all Red Fox Red Fox Owl seat 1 alone")
    assert kinds.parse("Keep all owl, red fox, red fox east alone", ["West", "East"]) is action


def test_an_action_is_an_int_that_matches_on_its_kind():
    legal = Clues().start().legal_actions()
    assert [action.kind for action in legal] == ["hint"] * 2 + ["drop"] * 3 + ["mix"]
    assert legal == list(range(6))
    assert all(legal)
    match legal[3]:
        case Hint(suit):
            pytest.fail(suit)
        case Drop(place):
            assert place == 1


@pytest.mark.parametrize(
    ("text", "refusal"), [("bod 2r 1", "did you mean 'bid'"), ("bid 2r 7", "takes cards and chips")]
)
def test_a_text_that_names_no_action_is_refused(text, refusal):
    with pytest.raises(IllegalAction, match=refusal):
        Bids().parse_action(text)


def test_a_number_that_is_no_action_is_illegal_and_a_wrong_part_is_named():
    with pytest.raises(IllegalAction, match="action 108: there is no such action"):
        Bids().start().apply(BIDS.count)
    with pytest.raises(RulesError, match=r"suit of hint must be in \('red', 'blue'\), not 'green'"):
        Hint("green")


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: Bid.each([0, 1], [2]), "cards of bid must be a list of 1 to 2 of the deck's"),
        (lambda: Bid.each([[0]], 2), "each takes a list for every part of bid, not 2"),
        (lambda: Bid.each([[0]]), "bid takes cards and chips, but was given 1 value"),
        (lambda: Won(None), "seat of won must be a seat's number, not None"),
        (lambda: Actions().add("play", card=DECK)("2r"), r"deck\.card\(name\) gives, not '2r'"),
        (lambda: Actions().add("play", card=DECK.where(suit="red")), "give the whole deck"),
        (lambda: Mix() == Mix, r"isinstance\(action, Mix\)"),
        (lambda: Mix() != Mix, r"isinstance\(action, Mix\)"),
        (lambda: Drop(1) in (Hint, Drop), r"isinstance\(action, Hint\)"),
        (lambda: Bids().start().announce("North wins"), "that an Announcements declares"),
        (lambda: Clues().start().announce(Won(0)), "Clues must set announcements"),
    ],
)
def test_a_slip_in_using_a_kind_says_what_was_wanted(mistake, words):
    with pytest.raises(RulesError, match=words):
        mistake()


def test_each_takes_parts_by_name_as_a_kind_does():
    assert Bid.each(chips=[1, 2], cards=[[0]]) == [Bid([0], 1), Bid([0], 2)]


def test_actions_keep_their_kind_through_copies_pickles_and_events():
    state = Clues().start()
    state.apply(int(Mix()))
    assert [event.value for event in state.view(1).events() if event.kind == "acted"] == [Mix()]
    assert isinstance(state.view(1).events()[1].value, Mix)
    for action in (Drop(2), Won(1)):
        assert pickle.loads(pickle.dumps(action)) is copy.deepcopy(action) is action


@pytest.mark.slow
def test_a_game_in_a_script_reaches_the_workers_with_its_actions(here):
    play = "print(cardlab.match(Tricks(), Low, 'random', games=400, workers=workers).win_rate)"
    bot = "class Low(cardlab.Bot):\n def act(self, view): return Play(min(a.card for a in view.legal_actions()))"  # noqa: E501
    script = f"import cardlab\n{TEMPLATE}\n{bot}\nfor workers in (1, 2): {play}"
    done = subprocess.run([sys.executable, "-c", script], env=environment(), capture_output=True)
    one, two = done.stdout.split()
    assert 0.2 < float(one) == float(two), done.stderr


@pytest.mark.slow
def test_a_named_game_in_a_file_gives_one_result_on_any_workers(write):
    write("mine.py", TEMPLATE)
    results = [
        cardlab.match("mine.py", "search:simulations=4", "random", games=120, workers=n)
        for n in (1, 2)
    ]
    assert timeless(results[0]) == timeless(results[1])
    assert results[0].errors == [0, 0]


@pytest.mark.parametrize(
    ("old", "new", "refusal", "line"),
    [
        ("card=DECK)", "card='any')", "card must be a deck, SEAT", "Play ="),
        ("card=DECK)", "cards=DECK.choose(12), n=range(99))", "several smaller steps", "Play ="),
        ("card=DECK)", "card=DECK, says='{crad}')", "did you mean 'card'", "Play ="),
        ("card=DECK)", "card=DECK); ACTIONS.add('Play')", "two kinds called Play", "Play ="),
        ("card=DECK)", "card=Deck.french())", "other cards than the card of play", "def cards"),
        ('"9TJQKA")', '"9TJQKA", points=[1, 2])', "a value for each", "DECK ="),
        ('"9TJQKA")', '"9TJQKA"); DECK.where(suit="heart")', "did you mean 'hearts'", "DECK ="),
        ('"9TJQKA")', '"9TJQKA"); Option("n", 3, "how many")', "as about=", "DECK ="),
        ('seen_by="owner"', 'seen_by="me"', "seen_by must be", 'Zone("hand"'),
        ('seen_by="owner"', 'seen_by="others"', "must be ordered", 'Zone("hand"'),
        ('Zone("played"', 'Zone("trick"', "two zones share a name", "def zones"),
        (
            "actions = ACTIONS",
            "actions = ACTIONS; seat_names = ['Ann']",
            "a name for each",
            "class Tricks(",
        ),
        ("(State):", "(State):\n    TYPES = {'trump': 'suit'}", "trump must be a deck", "(State)"),
    ],
)
def test_a_wrong_declaration_is_refused_as_the_game_loads_with_its_line(
    write, old, new, refusal, line
):
    assert TEMPLATE.count(old) == 1
    text = TEMPLATE.replace(old, new)
    number = text[: text.index(line)].count("\n") + 1
    with pytest.raises(cardlab.UserError, match=rf"{refusal}.*\(mine\.py, line {number}\)"):
        cardlab.load_game(write("mine.py", text))


def test_a_kind_that_is_listed_without_being_called_is_explained(write):
    text = TEMPLATE.replace("return Play.each(", "return [Play] or (")
    with pytest.raises(RulesError, match=r"call it, as in Play\(\).*mine\.py, line"):
        cardlab.load_game(write("mine.py", text)).start().legal_actions()


@pytest.mark.slow
@pytest.mark.parametrize("game", [Bids(), Bids(shown=False, players=2), Clues()], ids=repr)
def test_the_named_games_pass_check(game):
    assert cardlab.check_game(game, games=10).failures == []


def test_a_secret_action_takes_one_line_of_a_log():
    state = Bids(shown=False).start()
    state.apply(bid := state.legal_actions()[0])
    own, other = (event_lines(view, view.events())[1:] for view in map(state.view, (0, 1)))
    assert own == [f"North bids {DECK.names(bid.cards)} 0 in secret"]
    assert other == ["North chooses in secret"]
    view = state.view(1)
    then_openly = [*view.events(), view.events()[-1]._replace(kind="acted", value=Bid([0], 1))]
    assert event_lines(view, then_openly)[1:] == [*other, "North bids 2r 1"]


def test_a_log_and_a_table_use_the_games_own_names():
    state = Clues().start(decks={0: [*map(DECK.card, ["2r", "4r", "3r", "3b", "2b", "4b"])]})
    for action in (Mix(), Hint("red")):
        state.apply(action)
    view = state.view(1)
    assert {"West mixes", "East hints red"} <= {*event_lines(view, view.events())}
    assert "2r(red)" in "".join(table_lines(view))
    state = Bids().start()
    while not state.is_over():
        state.apply(state.legal_actions()[-(state.to_move() == 1)])
    assert event_lines(state.view(0), state.view(0).events())[-1] == "East wins the lot"
    assert table_lines(state.view(0))[-1] == "winner East"
