import shlex
import tomllib
import warnings
from pathlib import Path

import pytest
from harness import ROOT, SOURCE, call
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import cardlab
from cardlab.formats.parameter_file import write_parameters
from cardlab.formats.provenance import Provenance

GABO = cardlab.load_game("gabo")
CLEAN = """format = 1
bot = "hammer"
game = "gabo"
rules_version = 1
command = "cardlab tune gabo hammer --set joker=0 --games 500 --seed 0"

[params]
swap_delta = 2.5
tracker = true

[settings]
call_threshold = 5
"""


def load(data, game=GABO, more=""):
    Path("mine.toml").write_bytes(data if isinstance(data, bytes) else data.encode())
    return cardlab.load_bot(game, "mine.toml" + more).params


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("swap_delta = 2.5", 'Swap-Delta = "2.50"').replace("[params]", "[PARAMS]"),
        'bot = "Hammer"\nparams = {swap_delta = 2.5, tracker = "yes"}',
    ],
)
def test_a_file_reads_the_same_however_it_was_saved_or_typed(here, data):
    assert load(data) == cardlab.load_bot(GABO, "hammer:swap_delta=2.5,tracker=true").params


def test_a_file_takes_further_parameters_and_can_build_on_another(here):
    assert load(CLEAN, more=":give=1,swap_delta=3").items() >= {"give": 1, "swap_delta": 3}.items()
    Path("next.toml").write_text('bot = "mine.toml"\nparams.give = 4')
    params = cardlab.load_bot(GABO, Path("next.toml")).params
    assert (params["swap_delta"], params["give"]) == (2.5, 4)


@pytest.mark.parametrize(
    ("old", "new", "line", "reason"),
    [
        ("swap_delta", "swap_detla", 8, "did you mean 'swap_delta'"),
        ("2.5", "14", 8, "the nearest is swap_delta=13"),
        ("2.5", "nan", 8, "swap_delta must be a number"),
        ("2.5", "2,5", 8, "is not TOML"),
        ("2.5", "[2.5]", 8, "must be a number, text, true or false"),
        ("tracker = true", "SWAP_DELTA = 1", 9, "given twice"),
        ("tracker = true", "tracker = 0.5", 9, "must be true or false"),
        ("[params]", "[param]", 7, "did you mean 'params'"),
        ('"hammer"', '"hamer"', 2, "did you mean 'hammer'"),
        ('"hammer"', '"mine.toml"', 2, "in a circle"),
        ('bot = "hammer"', "", 1, "must name the bot"),
        ("format = 1", "format = 2", 1, "a newer cardlab"),
    ],
)
def test_a_bad_file_is_refused_with_the_line_and_the_reason(here, old, new, line, reason):
    with pytest.raises(cardlab.UserError, match=f"^mine.toml, line {line}: .*{reason}") as refusal:
        load(CLEAN.replace(old, new))
    assert len(str(refusal.value)) < 200


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"#" * 300_000, "larger than 256 KB"),
        (b'bot = "caf\xe9"', "line 1: not UTF-8"),
        (CLEAN.encode("utf-16"), "line 1: not UTF-8 text; save the file as UTF-8$"),
        (b"\xef\xbb\xbf#\r\n#\r\xe9", "line 3: not UTF-8"),
        (f"```toml\n{CLEAN}```\n", "line 1: '```toml' is not TOML"),
        (b"a = " + b"[" * 50_000, "nested too deeply"),
    ],
    ids=["huge", "latin-1", "utf-16", "bad byte after a BOM", "code fence", "deep"],
)
def test_what_is_no_parameter_file_is_refused(here, data, reason):
    with pytest.raises(cardlab.UserError, match=reason):
        load(data)


def test_a_file_for_another_games_bot_says_so(here):
    with pytest.raises(cardlab.UserError, match="line 3: it is for gabo, not kuhn"):
        load(CLEAN, cardlab.load_game("kuhn"))


def test_under_other_settings_it_loads_and_names_the_command_that_refits_it(here):
    with pytest.warns(cardlab.StaleWarning) as warned:
        assert load(CLEAN, GABO.with_settings(call_threshold=3))["swap_delta"] == 2.5
    assert [str(warning.message) for warning in warned] == [
        "mine.toml was fitted with call_threshold=5 (now 3); to refit it:"
        " cardlab tune gabo hammer --games 500 --seed 0 --set call_threshold=3"
    ]


def test_under_another_rules_version_it_warns(here):
    with pytest.warns(cardlab.StaleWarning, match="rules version 7, not 1"):
        load(CLEAN.replace("rules_version = 1", "rules_version = 7"))


@pytest.mark.slow
def test_an_edit_to_a_users_game_makes_its_files_stale(here):
    Path("aim.py").write_text((ROOT / "tests/sample_games/aim.py").read_text())
    spec = cardlab.tune("aim.py", "archer", games=100, workers=1).spec
    Path("aim.py").write_text(Path("aim.py").read_text().replace("CARDS = 20", "CARDS = 30"))
    with pytest.warns(cardlab.StaleWarning, match="before the game's code last changed"):
        cardlab.load_bot(cardlab.load_game("aim.py"), spec)


@pytest.mark.slow
def test_the_command_warns_once_and_the_refit_that_it_names_ends_the_warning(here):
    load(CLEAN)
    rules = ["--set", "call_threshold=3,max_rounds=1", "--workers", 1]
    done = call("match", "gabo", "mine.toml", "mine.toml", "--games", 2, *rules)
    (warning,) = [line for line in done.stderr.splitlines() if "fitted" in line]
    assert (done.returncode, warning[:22]) == (0, "warning: mine.toml was")
    refit = shlex.split(warning.partition("to refit it: cardlab")[2])
    assert call(*refit, "--workers", 1, "--out", "new").returncode == 0
    assert "fitted" not in call("match", "gabo", "new/params.toml", "--games", 2, *rules).stderr


@pytest.mark.slow
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(st.floats(0, 13), st.booleans(), st.text(st.characters(codec="utf-8")))
def test_what_is_written_is_read_back_exactly(here, give, tracker, command):
    values = {"give": give, "tracker": tracker}
    write_parameters(Path("out.toml"), "duel", values, Provenance.of(GABO, command))
    with warnings.catch_warnings(action="error"):
        assert cardlab.load_bot(GABO, "out.toml").params.items() >= values.items()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("path", sorted(SOURCE.glob("cardlab/**/*.toml")), ids=lambda p: p.stem)
def test_every_shipped_file_names_its_command_and_fits_todays_rules(path):
    stored = tomllib.loads(path.read_text())
    assert shlex.split(stored["command"])[:3] == ["cardlab", "tune", stored["game"]]
    game = cardlab.load_game(stored["game"])
    assert stored["settings"] == game.settings
    assert cardlab.load_bot(game, path.stem).params.items() >= stored["params"].items()


def test_a_file_that_only_wraps_a_stale_one_does_not_hide_it(here):
    load(CLEAN)
    Path("outer.toml").write_text('game = "gabo"\nbot = "mine.toml"')
    with pytest.warns(cardlab.StaleWarning, match="mine.toml was fitted"):
        cardlab.load_bot(GABO.with_settings(call_threshold=3), "outer.toml")


@pytest.mark.parametrize("path", ["~nobody-at-all/bot.py", r"a\u0000.py"])
def test_an_impossible_path_is_refused_with_its_line(here, path):
    with pytest.raises(cardlab.UserError, match="line 1"):
        load(f'bot = "{path}"')


def test_a_parameter_that_needs_no_known_switch_is_refused():
    class Mine(cardlab.Bot):
        PARAMETERS = (cardlab.Option("on", True), cardlab.Option("much", 1, needs="onn"))

        def act(self, view):
            return 0

    with pytest.raises(cardlab.UserError, match="much needs an unknown parameter 'onn'"):
        cardlab.load_bot(GABO, Mine)
