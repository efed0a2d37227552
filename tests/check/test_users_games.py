"""Faults planted in small games, as their authors might make them."""

import re
from pathlib import Path

import pytest
from harness import ROOT, call

import cardlab
from cardlab.check import watchdog
from cardlab.studio import new_game

SAMPLES = ROOT / "tests/sample_games"
TRICKS, FISH, SEVENS = (SAMPLES / f"numbered_{name}.py" for name in ("tricks", "fish", "sevens"))
EXAMPLES = [new_game.TEMPLATE, *sorted(ROOT.glob("examples/*.py"))]
VOID = "table.rule_out(hand, SUITS[SUIT[lead]])"
TAKEN = "        self.taken = [0, 0]\n"
RULES = "class TricksRules(State):\n"
FINISH = "self.finish(self.taken)"
TURN_UP = 'table.card(table.move(table.top(deck), table.zone("trump")))'
AFTER_TRICK = "        if not table.count(hand):\n"
DRAW = """        for seat in (0, 1) if table.count(0) > 6 else ():
            table.deal(0, table.zone("hand", seat))
"""


def altered(source, *changes):
    text = source.read_text()
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    Path("mine.py").write_text(text)
    return "mine.py"


def line_of(words):
    lines = Path("mine.py").read_text().splitlines()
    return f"(mine.py, line {next(n for n, line in enumerate(lines, 1) if words in line)})"


def failures(path, games=6):
    return {f.check: f for f in cardlab.check_game(path, games=games).failures}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "settings"),
    [(TRICKS, {"tricks": 11}), (FISH, {"players": 5}), *((path, {}) for path in EXAMPLES)],
)
def test_the_template_and_the_examples_pass(source, settings):
    result = cardlab.check_game(cardlab.load_game(source, **settings), games=10)
    assert (result.failures, result.warnings) == ([], [])
    assert result.tested["possible"] > 100


@pytest.mark.slow
def test_drawing_after_a_declared_void_is_no_fault(here):
    result = cardlab.check_game(altered(TRICKS, AFTER_TRICK, DRAW + AFTER_TRICK), games=25)
    assert (result.failures, result.warnings) == ([], [])


class PenaltyRules(cardlab.State):
    """A seat with no red card, as each is dealt, draws seven."""

    def start_round(self):
        for seat in (0, 1) * 7:
            self.table.play(0, 0, self.table.zone("hand", seat))

    def actions(self):
        return [max(self.table.cards(self.table.zone("hand", self.turn)))]

    def play(self, action):
        hand = self.table.zone("hand", self.turn)
        if not action:
            self.table.rule_out(hand, [1])
            self.table.deal(0, hand, 7)
        self.turn = 1 - self.turn
        if not self.turn:
            self.finish([0, 0])


class Penalty(cardlab.Game):
    name, state = "penalty", PenaltyRules

    def cards(self):
        return [cardlab.Card("black", copies=14), cardlab.Card("red", copies=20)]

    def zones(self):
        return [cardlab.Zone("deck"), cardlab.Zone("hand", "owner", ordered=False)]


def test_drawing_many_cards_after_a_declared_void_is_no_fault():
    result = cardlab.check_game(Penalty(), games=4)
    assert (result.failures, result.warnings) == ([], [])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "check", "words"),
    [
        pytest.param(
            (TURN_UP, "table.card(table.top(deck))"),
            "leak",
            r"self\.trump is \d in one .* show it with table\.show_all",
            id="the trump card is not shown",
        ),
        pytest.param(
            ('Zone("played", seen_by="all")', 'Zone("played")'),
            "leak",
            "face_up=True",
            id="played cards are not shown",
        ),
        pytest.param(
            ('Zone("played", seen_by="all")', 'Zone("played")'),
            "possible",
            "names a card that stays hidden",
            id="played cards are not shown, which is no inference to declare",
        ),
        pytest.param(
            (FINISH, "raise SystemExit"), "raises", r"SystemExit \(mine", id="the rules exit"
        ),
        pytest.param(
            ("self.card_name(action)", "action"),
            "actions",
            r"action_name must return text, not \d+ \(mine",
            id="a name that is a number",
        ),
        pytest.param(
            (TAKEN, TAKEN + '        self.best = max(table.cards(table.zone("hand", 1)))\n'),
            "leak",
            r"self\.best is \d+ in one .* Attributes are public",
            id="a hidden card in a public field",
        ),
        pytest.param(
            (TAKEN, "", RULES, RULES + "    taken = [0, 0]\n\n"),
            "replay",
            r"TricksRules\.taken changes in play, but every game and copy shares it",
            id="a list on the class",
        ),
        pytest.param(
            (TAKEN, "        self.taken[:] = 0, 0\n", RULES, RULES + "    taken = [0, 0]\n\n"),
            "copy",
            r"payoffs.*TricksRules\.taken",
            id="a list on the class, reset each game",
        ),
        pytest.param(
            (VOID, "pass"),
            "possible",
            r"seat (\d) imagines a deal in which hand\[(?!\1)\d\] held .* not legal; .*rule_out",
            id="an undeclared void",
        ),
        pytest.param(
            (VOID, "table.rule_out(hand, SUITS[SUIT[lead]][1:])"),
            "possible",
            r"held 9",
            id="a void that leaves out the nine",
        ),
        pytest.param(
            (VOID, "pass", AFTER_TRICK, DRAW + AFTER_TRICK),
            "possible",
            "rule_out",
            id="an undeclared void, and then a draw",
        ),
        pytest.param(
            (FINISH, "self.next_round()"),
            "ends",
            "still going after 100,000 moves",
            id="it never ends",
        ),
        pytest.param(
            ("    def cards(", "    def action_count(self):\n        return 20\n\n    def cards("),
            "actions",
            "from 0 to 19, and one is 2",
            id="too small a count of actions",
        ),
    ],
)
def test_a_fault_planted_in_a_game_is_caught(here, changes, check, words):
    assert re.search(words, failures(altered(TRICKS, *changes), 12)[check].message)


@pytest.mark.parametrize(
    "draw", ["random.randrange(2)", "int(numpy.random.rand() * 2)", "choice([0, 1])"]
)
def test_global_randomness_is_named_with_its_line(here, draw):
    imports = "import random\nimport numpy\nfrom random import choice\nCARDS ="
    path = altered(TRICKS, "CARDS =", imports, TAKEN, f"{TAKEN}        self.turn = {draw}\n")
    assert f"global randomness {line_of(draw)}" in failures(path)["replay"].message


@pytest.mark.slow
def test_a_method_that_never_returns_is_stopped(here, monkeypatch):
    monkeypatch.setattr(watchdog, "LIMIT_SECONDS", 0.2)
    loop = "while self.taken: self.lead = None"
    message = failures(altered(TRICKS, FINISH, loop))["ends"].message
    assert message == f"play is still running after 0.2 s {line_of(loop)}"


def test_an_impossible_deal_comes_with_moves_that_show_it(here):
    game = cardlab.load_game(altered(TRICKS, VOID, "pass"))
    failure = failures(game)["possible"]
    state = game.start(failure.seed, failure.deal)
    for move in failure.moves:
        state.apply(move)
    *_, lead, reply = failure.move_names
    assert lead[1] != reply[1]
    seat = int(failure.message.split()[1])
    worlds = (game.imagine(state.view(seat), cardlab.Rng(n)) for n in range(50))
    held = {game.card_name(card) for world in worlds for card in world.view(1 - seat).cards("hand")}
    assert lead[1] in {name[1] for name in held}


@pytest.mark.slow
def test_an_inference_that_is_possible_must_declare_is_missed_without_it(here):
    assert "possible" in failures(altered(FISH, "def is_possible", "def unused"))
    assert "possible" in failures(altered(SEVENS, "table.rule_out(hand, self.playable)", "pass"))


@pytest.mark.slow
def test_an_undeclared_answer_is_a_warning(here):
    path = altered(FISH, "table.rule_out(self.hand(other), of_rank(rank))", "")
    result = cardlab.check_game(path, games=6)
    assert result.ok
    assert "would have gone otherwise" in result.warnings[0]


def test_a_search_imagines_only_possible_deals(here):
    path = altered(
        TRICKS,
        RULES,
        RULES + "    def is_possible(self):\n        return 0 not in self.table.cards(0)\n\n",
        "    def play(self, card):\n",
        "    def play(self, card):\n        assert self.is_possible()\n",
    )
    game = cardlab.load_game(path)
    view = game.start(decks={0: [*range(1, 6), 0]}).view(0)
    for bot in ("ismcts", "search"):
        assert cardlab.load_bot(game, bot).act(view) in view.legal_actions()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "words", "at"),
    [
        ("def play(self, card):", "def play(self, card)", "SyntaxError", "def play"),
        ("def play(", "def move(", "TricksRules must define play", "class TricksRules"),
        ("def zones(", "def areas(", "Tricks must define zones", "class Tricks("),
        ("    state = TricksRules\n", "", "Tricks must set state", "class Tricks("),
        ("            return hand\n", "            return\n", "whole numbers", "def actions"),
        ("play(self, card)", "play(self, seat, card)", "as play(self, action)", "def play"),
        (RULES, RULES + "    def __init__(self): ...\n", "in setup(self)", "__init__"),
        ('[Zone("deck"),', '["deck",', "a list of cardlab.Zone", "def zones"),
        ('seat"),)', 'seat"))', "a list of cardlab.Option", "options = "),
        (FINISH, "self.finish(self.tricks)", "no attribute 'tricks'", "self.tricks"),
    ],
)
def test_a_broken_file_shows_its_authors_line(here, old, new, words, at):
    done = call("match", altered(TRICKS, old, new), "random", "--games", 2, "--workers", 1)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert words in done.stderr
    assert line_of(at) in done.stderr


def test_solve_names_a_seat_that_has_no_action(here):
    with pytest.raises(cardlab.UserError, match="has no legal action"):
        cardlab.solve(altered(TRICKS, FINISH, "pass"))


@pytest.mark.parametrize("bot", ["random", "ismcts"])
@pytest.mark.parametrize(
    ("ending", "words"),
    [
        ("pass", "has no legal action"),
        ("self.next_round()", "has not ended after 99 moves"),
        ("raise SystemExit", r"SystemExit \(mine.py, line"),
    ],
)
def test_a_game_that_cannot_end_stops_a_match_and_blames_no_bot(here, bot, ending, words):
    path = altered(TRICKS, FINISH, ending, "    state =", "    move_limit = 99\n    state =")
    with pytest.raises(cardlab.UserError, match=f"the rules of tricks failed .*{words}"):
        cardlab.match(path, bot, "random", games=2, workers=1)


def test_methods_may_return_loosely(here):
    loose = "    def is_secret(self, action):\n        return []\n\n"
    loose += "    def is_possible(self):\n        return self.taken\n\n"
    path = altered(
        TRICKS,
        RULES,
        RULES + loose,
        TAKEN,
        f"{TAKEN}        return 1\n",
        FINISH,
        f"return [{FINISH}]",
    )
    assert failures(path) == {}
    assert cardlab.match(path, "ismcts:simulations=9", games=2, workers=1).errors == [0]


def test_an_illegal_action_is_refused_though_the_game_has_no_name_for_it():
    with pytest.raises(cardlab.IllegalAction, match="cannot play action 99"):
        cardlab.load_game(TRICKS).start().apply(99)
