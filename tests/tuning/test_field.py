from pathlib import Path

import pytest
from aim import Aim
from harness import ROOT

import cardlab
from cardlab.tuning.field import load_field

CLEAN = """format = 1
game = "aim"

[[family]]
name = "low"
weight = 3
bots = [
    "wall",
    "wall:power=5,sign=paper",
]

[[family]]
name = "high"
held_out = true
bots = ["wall:power=20"]
"""
EXPECTED = [
    ("wall", "low", 1.5, False),
    ("wall:power=5,sign=paper", "low", 1.5, False),
    ("wall:power=20", "high", 1.0, True),
]


def read(data, path="field.toml", game=None):
    Path(path).write_bytes(data if isinstance(data, bytes) else data.encode())
    field = load_field(game or Aim(), path)
    return [(o.spec.name, o.family, o.weight, o.held_out) for o in field]


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("held_out = true", 'Held-Out = "Yes"').replace("weight = 3", 'WEIGHT = "3"'),
        CLEAN.replace('[\n    "wall",\n    "wall:', '"Wall, wall:').replace('paper",\n]', 'paper"'),
        CLEAN.partition("\n\n")[2],
    ],
)
def test_a_field_reads_the_same_however_it_was_saved_or_typed(data):
    assert read(data) == EXPECTED


@pytest.mark.parametrize(
    ("old", "new", "line", "reason"),
    [
        ("weight = 3", "wieght = 3", 6, "did you mean 'weight'"),
        ("weight = 3", "weight = 0", 6, "a weight must be above 0"),
        ("weight = 3", "weight = -1", 6, "a weight must be above 0"),
        ("weight = 3", "weight = nan", 6, "weight must be a number"),
        ("weight = 3", "weight = inf", 6, "weight must be a number"),
        ("weight = 3", 'weight = "heavy"', 6, "weight must be a number"),
        ("weight = 3", "weight = true", 6, "weight must be a number"),
        ("weight = 3", "weight 3", 6, "is not TOML"),
        ('    "wall",', '    "wal",', 8, "did you mean 'wall'"),
        ("power=5", "power=50", 9, "power=50 is out of range"),
        ("power=5,sign=paper", "power=10", 9, "wall is in low twice"),
        ("power=20", "seed=4", 15, "both for training and held out"),
        ("power=20", "sign=paper,power=5", 15, "both for training and held out"),
        ('name = "high"', 'name = "LOW"', 13, "two families are called 'LOW'"),
        ('name = "high"', "", 12, "a family needs a name"),
        ('["wall:power=20"]', "[]", 15, "has no bots"),
        ("held_out = true", "held_out = 2", 14, "must be true or false"),
        ('"aim"', '"gabo"', 2, "it is for gabo, not aim"),
        ("format = 1", "format = 2", 1, "a newer cardlab"),
        (CLEAN, "", 1, "a field needs a"),
    ],
)
def test_a_bad_field_is_refused_with_the_line_and_the_reason(old, new, line, reason):
    with pytest.raises(cardlab.UserError, match=f"^field.toml, line {line}: .*{reason}"):
        read(CLEAN.replace(old, new))


def test_a_parameter_that_has_no_effect_does_not_make_another_bot():
    text = CLEAN.partition("\n\n")[2].replace("wall:power=20", "duel:tracker_value=1")
    with pytest.raises(cardlab.UserError, match="as duel, in low"):
        read(
            text.replace("wall:power=5,sign=paper", "apex").replace("wall", "duel"),
            game=cardlab.load_game("gabo"),
        )


def test_a_fields_paths_start_from_its_own_folder():
    Path("sub").mkdir()
    Path("sub/tall.toml").write_text('bot = "wall"\nparams.power = 20')
    assert read(CLEAN.replace("wall:power=20", "tall.toml"), "sub/f.toml")[2][0] == "sub/tall.toml"


def test_a_games_own_field_is_held_to_the_same_rules():
    class Leaky(Aim):
        field = (*Aim.field, cardlab.Family("again", ["wall"], held_out=True))

    with pytest.raises(cardlab.UserError, match=r"the field of aim: .* both for training and held"):
        load_field(Leaky())


def test_a_stored_field_of_format_1_opens():
    field = load_field(cardlab.load_game("gabo"), ROOT / "tests/stored/field-format-1.toml")
    assert [(o.spec.name, o.weight, o.held_out) for o in field] == [
        ("duel", 1, False),
        ("hammer:give=1", 1, False),
        ("edge", 1, True),
    ]
