"""A bot's parameter that is written as an argument of `__init__`."""

import re

import pytest

import cardlab

BOT = """import cardlab
class Mine(cardlab.Bot):
    {line}
    def __init__(self, {arguments}):
        self.given = dict(locals(), self=None)
    def act(self, view):
        return 0
"""


def bot_with(write, arguments, line="", name="mine.py"):
    return write(name, BOT.format(arguments=arguments, line=line))


@pytest.mark.parametrize(
    ("arguments", "text", "value"),
    [
        ("x=0.65", "0.7", 0.7),
        ("x=200", "300", 300),
        ("x=-2.0", "-2.5", -2.5),
        ("x=0", "3", 3),
        ("*, x=True", "false", False),
        ("x='a\\\\b'", "c", "c"),
        ("x=float('inf')", "4", 4.0),
        ("x: int", "2", 2),
        ("x=None", "0.25", 0.25),
    ],
)
def test_the_line_in_the_refusal_makes_the_argument_work(write, arguments, text, value):
    with pytest.raises(cardlab.UserError, match="takes x, which it does not declare") as refusal:
        cardlab.load_bot("kuhn", f"{bot_with(write, arguments)}:x={text}")
    line = re.search(r"PARAMETERS = .*,\)", str(refusal.value))[0]
    given = cardlab.load_bot("kuhn", f"{bot_with(write, arguments, line, 'new.py')}:x={text}").given
    assert (given["x"], type(given["x"])) == (value, type(value))


@pytest.mark.parametrize(
    "use",
    [
        lambda: cardlab.tune("kuhn", "mine.py"),
        lambda: cardlab.tune("kuhn", "mine.py", params="margin=0..1"),
        lambda: cardlab.tune("kuhn", "mine.py", sweep="margin=0,1"),
        lambda: cardlab.ablate("kuhn", "mine.py", parts="margin=0"),
        lambda: cardlab.load_bot("kuhn", "values.toml"),
    ],
)
def test_every_way_to_set_an_undeclared_argument_gives_the_line(write, use):
    write("values.toml", 'format = 1\nbot = "mine.py"\n[params]\nmargin = 0.1\n')
    line = re.escape('PARAMETERS = (cardlab.Option("margin", 0.65, 0, 1),)')
    assert cardlab.load_bot("kuhn", bot_with(write, "margin=0.65")).given["margin"] == 0.65
    with pytest.raises(cardlab.UserError, match=line):
        use()


def test_only_declared_arguments_are_given_and_the_rest_keep_their_defaults(write):
    bot_with(write, "depth=2, Margin=0.1", 'PARAMETERS = (cardlab.Option("margin", 0.5, 0, 1),)')
    assert cardlab.load_bot("kuhn", "mine.py").given == {"self": None, "depth": 2, "Margin": 0.5}
    with pytest.raises(cardlab.UserError, match=r'its PARAMETERS: .*"depth", 2, 1, 4'):
        cardlab.load_bot("kuhn", "mine.py:depth=3")
