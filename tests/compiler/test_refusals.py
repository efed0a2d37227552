"""What is translated and what is not. Nothing here needs a C compiler."""

import inspect
from pathlib import Path

import pytest

import cardlab
from cardlab.compiler import activation, declared_types, preparation
from cardlab.core.table import Table
from cardlab.loading.bot_specs import parse_spec
from cardlab.studio.new_game import TEMPLATE

ROOT = Path(__file__).parents[2]
GAMES = ["hearts", "gin", "hanabi", "euchre", TEMPLATE, *sorted(ROOT.glob("examples/*.py"))]
RULES = TEMPLATE.read_text()

needs_engine = pytest.mark.skipif(not cardlab.COMPILED, reason="the engine is not compiled")


@pytest.fixture(autouse=True)
def allowed(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDLAB_COMPILE", "")
    monkeypatch.setenv("CARDLAB_CACHE", str(tmp_path / "cache"))


def with_method(text):
    return RULES.replace("    def actions(self)", f"{text}\n\n    def actions(self)")


def digest(path):
    game = cardlab.load_game(path)
    return activation.unit_of(game, game.state).digest


@pytest.mark.parametrize("name", GAMES, ids=lambda name: Path(name).stem)
def test_every_function_of_our_own_plain_games_is_translated(name):
    game = cardlab.load_game(name)
    assert activation.unit_of(game, game.state).interpreted == ()


def test_a_comment_needs_no_new_library_and_a_change_of_the_rules_does(write):
    first = digest(write("a.py", RULES))
    assert digest(write("b.py", "# a comment\n" + RULES)) == first
    assert digest(write("c.py", with_method("    def setup(self):\n        self.n = 1"))) != first


def test_rules_whose_file_has_changed_since_it_was_loaded_are_not_translated(write):
    game = cardlab.load_game(write("a.py", RULES))
    write("a.py", "\n" + RULES)
    assert "no source that matches" in cardlab.compile_game(game, "random").reason


@pytest.mark.parametrize(
    ("method", "reason"),
    [
        ("def __init__(self, game):\n        super().__init__(game)", "set attributes in setup"),
        ("import functools\n    n = functools.cached_property(len)", "n is a cached_property"),
        ("def setup(self):\n        self.n = 1 / 0", "ZeroDivisionError"),
    ],
)
def test_rules_that_cannot_be_compiled_get_a_reason_with_a_line(write, method, reason):
    result = cardlab.compile_game(write("a.py", with_method("    " + method)), "random")
    assert not result.compiled
    assert reason in result.reason
    assert "a.py, line" in result.reason


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("import os; super().setup()", "imports; move"),
        ("self.n = [f() for f in [lambda: n for n in (1, 2)]]", "the parameter n=n"),
        ("self.f = lambda: 1", "keeps a lambda"),
        ("[].append(n for n in ())", "keeps a generator"),
    ],
)
def test_a_function_that_would_not_be_exact_is_left_to_the_interpreter(write, line, reason):
    game = cardlab.load_game(write("a.py", with_method(f"    def setup(self):\n        {line}")))
    (left,) = activation.unit_of(game, game.state).interpreted
    assert reason in left


CHANGING_BOT = """
import sys
from cardlab import Bot

itself, mood = sys.modules[__name__], "changes"

def make_reader():
    held = "changes"
    def change():
        nonlocal held
        held = None
    return lambda: held

read = make_reader()

class Changing(Bot):
    LEVEL = "changes"

    def act(self, view):
        setattr(self, "level".upper(), 1)
        itself.mood = None
        return self.LEVEL, mood, read()
"""


def test_a_value_that_other_code_may_assign_is_not_taken_for_a_constant(write):
    game = cardlab.load_game(TEMPLATE)
    kind = parse_spec(game, str(write("bot.py", CHANGING_BOT))).kind
    assert "changes" not in activation.unit_of(game, kind).constants.values(game)


@needs_engine
def test_with_no_c_compiler_a_long_run_says_so_once_and_plays_on(monkeypatch, capsys):
    monkeypatch.setenv("CC", "no-such-compiler")
    monkeypatch.setattr(preparation, "WORTH_COMPILING", 0)
    result = cardlab.ladder(TEMPLATE, "random,search:simulations=2", games=20, workers=1)
    assert not result.compiled_rules
    lines = [line for line in capsys.readouterr().err.splitlines() if "C compiler" in line]
    assert len(lines) == 1


def test_the_variable_turns_compiling_off(monkeypatch):
    monkeypatch.setenv("CARDLAB_COMPILE", "0")
    assert "CARDLAB_COMPILE" in cardlab.compile_game("hearts").reason
    assert cardlab.compile_game("kuhn").compiled == cardlab.COMPILED


def test_each_method_that_is_called_directly_returns_the_type_that_is_declared():
    annotations = {"i64": "int", "bool": "bool", "list[int]": "list[Any]"}
    classes = {"Rules": cardlab.State, "Table": Table, "View": cardlab.View}
    core = Path(inspect.getfile(cardlab.Game)).parent
    for owner, methods in declared_types.METHODS.items():
        names = [base.__name__ for base in classes[owner].__mro__]
        text = "".join(
            part
            for file in core.glob("*.py")
            for part in file.read_text().split("\nclass ")
            if part.split(":")[0].split("(")[0] in names
        )
        for method, declared in methods.items():
            returned = text.split(f"def {method}(")[1].split("-> ")[1].split(":")[0]
            assert annotations.get(returned, "Any") == declared, method
