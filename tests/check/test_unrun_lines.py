"""`check` lists the lines that it did not reach, steers play towards them, and takes bots."""

import json
import sys
from pathlib import Path

import pytest
from harness import run

import cardlab
from cardlab.check import suite
from cardlab.check.line_coverage import line_ranges

# Random play falls within a few moves, and so never climbs to the top.
CLIMB = """
import functools
from cardlab import Actions, Bot, Deck, Game, Option, State, UserError, Zone

def make_deck():
    if not __name__:
        return None
    return Deck.french("23", ("red", "blue"))

DECK = make_deck()
MOVES = Actions()
Step, Fall, Wait = MOVES.add("step"), MOVES.add("fall", way=range(9)), MOVES.add("wait")

@functools.cache
def prize(height):
    return min(height, 1)

def fall(state):
    state.finish([prize(state.height)] * state.seats)
    pass  # after a fall

class Effects:
    def __init__(self):
        self.by_kind = self.listed()

    def listed(self):
        return {"fall": fall}

    def apply(self, kind, state):
        self.by_kind[kind](state)

EFFECTS = Effects()

class ClimbRules(State):
    def start_round(self):
        self.table.deal_round(self.zone("deck"), "hand", 1)
        self.height = 0

    def actions(self):
        return [Step(), *Fall.each(range(9))]

    def play(self, action):
        self.height += 1
        if self.game.settings["rope"] == "long" and self.seats == 3:
            pass  # in a variant
        if isinstance(action, Fall):
            EFFECTS.apply(action.kind, self)
        elif self.height == 30:
            pass  # at the top
            self.finish([2] * self.seats)

    def advice(self):
        return Step()

class Climber(Bot):
    def act(self, view):
        return view.known.advice()

class Climb(Game):
    name = "climb"
    state = ClimbRules
    actions = MOVES
    options = (Option("players", 2, 2, 5), Option("rope", "short", choices=("short", "long")))

    def validate(self):
        if self.seats == 5:
            raise UserError("too many")

    def cards(self):
        return DECK

    def zones(self):
        return [Zone("deck"), Zone("hand", seen_by="owner")]

    def caption(self, view):
        if view.is_over():
            return "down"  # for people
        return "up"
"""
TOP, VARIANT, FALLEN = "pass  # at the top", "pass  # in a variant", "pass  # after a fall"
NEVER = "if state.height < 0:\n        print('never')\n        print('ever')"

pytestmark = pytest.mark.usefixtures("here")


@pytest.fixture(autouse=True)
def few_positions(monkeypatch):
    monkeypatch.setattr(suite, "_UNIFORMITY_TESTS", 0)


def climb(old="", new=""):
    assert old in CLIMB
    Path("climb.py").write_text(CLIMB.replace(old, new))
    return "climb.py"


def line_of(words):
    lines = Path("climb.py").read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if words in line)


def replay(failure):
    state = cardlab.load_game("climb.py", **failure.settings).start(failure.seed, failure.deal)
    for move in failure.moves:
        state.apply(move)


@pytest.mark.slow
def test_every_line_that_play_can_reach_is_reached_and_no_other_counts():
    for _ in range(2):  # the second time, the cached function has its answers already
        result = cardlab.check_game(climb(), games=2)
        assert (result.failures, result.unrun) == ([], [])


def test_without_steering_the_rare_lines_are_listed(monkeypatch):
    monkeypatch.setattr(suite, "_STEERED_MOVES_PER_GAME", 0)
    result = cardlab.check_game(climb(), games=2)
    assert result.unrun == [line_of(VARIANT), line_of(TOP), line_of(TOP) + 1]


@pytest.mark.slow
@pytest.mark.parametrize("place", [TOP, VARIANT])
def test_a_fault_that_random_play_misses_comes_with_the_way_to_it(place):
    path = climb(place, "1 / 0")
    assert suite.faults_in_games(cardlab.load_game(path), 4, "0") == []
    (failure,) = cardlab.check_game(path, games=2).failures
    assert f"climb.py, line {line_of('1 / 0')}" in failure.message
    with pytest.raises(ZeroDivisionError):
        replay(failure)
    assert cardlab.check_game(path, games=2).failures == [failure]


@pytest.mark.slow
def test_a_steered_game_goes_through_the_other_checks():
    path = climb(TOP, "self.next_card = self.cards('deck')[-1:]")
    assert [failure.check for failure in cardlab.check_game(path, games=2).failures] == ["leak"]


@pytest.mark.slow
def test_a_fault_in_a_caption_is_found():
    (failure,) = cardlab.check_game(climb('"down"', "view.depth"), games=2).failures
    assert f"line {line_of('for people')}" in failure.message


@pytest.mark.slow
def test_a_setting_that_was_changed_stays():
    result = cardlab.check_game(cardlab.load_game(climb(VARIANT, "1 / 0"), players=4), games=2)
    assert (result.ok, result.unrun) == (True, [line_of("1 / 0")])


@pytest.mark.slow
def test_the_command_names_the_settings_and_keeps_those_that_were_typed():
    path = climb(VARIANT, "1 / 0")
    assert "--set players=3, --set rope=long, seed 0" in run("check", path, "--games", 2).stdout
    done = run("check", path, "--games", 2, "--set", "rope=short")
    assert done.returncode == 0
    assert f"No test reached line {line_of('1 / 0')} of climb.py." in done.stdout


@pytest.mark.slow
def test_the_command_takes_bots_and_gives_json():
    path = climb(FALLEN, NEVER)
    done = run("check", path, "--games", 2, "--bots", "climb.py:Climber,random", "--json")
    result = json.loads(done.stdout)
    assert result["unrun"] == [line_of("'never'"), line_of("'ever'")]
    assert result["tested"]["bots"] == 2


@pytest.mark.slow
def test_compiled_rules_are_not_said_to_have_run():
    game = cardlab.load_game("kuhn")
    compiled = not hasattr(game.state.play, "__code__")
    assert (cardlab.check_game(game, games=1).unrun is None) == compiled


@pytest.mark.slow
def test_a_debugger_hears_the_same_lines_and_is_left_in_place():
    heard = set()

    def debugger(frame, event, argument):
        if not frame.f_code.co_filename.endswith("climb.py"):
            return None
        if event == "call":
            sys.settrace(debugger)  # as coverage.py does
        heard.add(frame.f_lineno)
        return debugger

    game, earlier = cardlab.load_game(climb(FALLEN, NEVER)), sys.gettrace()
    sys.settrace(debugger)
    try:
        result = cardlab.check_game(game, games=2)
        assert sys.gettrace() is debugger
    finally:
        sys.settrace(earlier)
    assert result.unrun == [line_of("'never'"), line_of("'ever'")]
    assert line_of(TOP) in heard


def test_bots_play_the_games(monkeypatch):
    monkeypatch.setattr(suite, "_STEERED_MOVES_PER_GAME", 0)
    result = cardlab.check_game(climb(), games=1, bots="climb.py:Climber")
    assert result.ok
    assert line_of(TOP) not in result.unrun
    assert line_of(TOP) in cardlab.check_game(climb(), games=1).unrun


@pytest.mark.slow
@pytest.mark.parametrize(
    ("answer", "words"),
    [("1 / 0", "raised ZeroDivisionError"), ("Wait()", "wait, which is not"), ("None", "not None")],
)
def test_a_bots_own_error_is_blamed_on_the_bot(answer, words):
    path = climb("view.known.advice()", answer)
    result = cardlab.check_game(path, games=3, bots=["climb.py:Climber"])
    (failure,) = result.failures
    assert failure.check == "bots"
    assert "climb.py:Climber" in failure.message
    assert words in failure.message
    assert result.tested["ends"] == 2  # the other games were played at random


@pytest.mark.slow
def test_a_fault_that_a_bot_meets_as_it_looks_ahead_is_blamed_on_the_rules():
    result = cardlab.check_game(climb(FALLEN, "1 / 0"), games=1, bots="ismcts:simulations=20")
    assert [failure.check for failure in result.failures] == ["raises"]


def test_an_unknown_bot_is_refused():
    with pytest.raises(cardlab.UserError, match="unknown climb bot"):
        cardlab.check_game(climb(), bots="nobody")


def test_lines_are_shown_as_ranges():
    assert line_ranges([3, 7, 8, 9, 11, 12]) == "3, 7-9, 11-12"
