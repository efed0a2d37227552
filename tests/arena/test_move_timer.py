import subprocess
from pathlib import Path

import psutil
import pytest
from harness import COMMAND, environment, timeless
from processes import running, wait_until

import cardlab
from cardlab.workers import call_log

# Long enough that a sound bot makes it on a busy machine.
SECONDS = 0.5
BOT = """import ctypes, os, subprocess, time, cardlab
class Mine(cardlab.Bot):
    def __init__(self):
        {init}
    def act(self, view):
        if {when}:
            {act}
        return view.legal_actions()[-1]
    def on_end(self, view):
        if {when}:
            {end}
def stubborn():
    while True:
        try: time.sleep(1000)
        except BaseException: pass
"""
KING = "view.cards('hand') == [2]"
RAISE = "raise ValueError"


def write_bot(when=KING, act="pass", end="pass", init="pass"):
    Path("mine.py").write_text(BOT.format(when=when, act=act, end=end, init=init))


def match(*bots, game="kuhn", **options):
    options = {"games": 6, "seed": 5, "workers": 1, "move_time": SECONDS} | options
    return cardlab.match(game, *(bots or ("mine.py", "random:seed=1")), **options)


def without_causes(result):
    result = timeless(result)
    forfeits = [forfeit | {"error": ""} for forfeit in result["forfeits"]]
    return result | {"forfeits": forfeits, "on_clock": None}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "fault", "cause"),
    [
        ("act", "while True: pass", "no answer within 0.5 s (mine.py, line 7)"),
        ("act", "stubborn()", "no answer within 0.5 s (mine.py, line 14)"),
        ("act", "ctypes.PyDLL(None).sleep(1000)", "no answer within 0.5 s (mine.py, line 7)"),
        ("act", "os._exit(3)", "it ended its process: exit status 3"),
        ("act", "os.kill(os.getpid(), 9)", "it ended its process: killed"),
        ("end", "time.sleep(1000)", "no answer within 0.5 s (mine.py, line 11)"),
        ("end", "ctypes.string_at(0)", "process: segmentation fault (mine.py, line 11)"),
    ],
)
def test_a_bot_that_hangs_or_dies_forfeits_just_as_if_it_had_raised(here, method, fault, cause):
    Path("sound.py").write_text(BOT.format(when=False, act="pass", end="pass", init="pass"))
    write_bot(**{method: RAISE})
    expected = match("sound.py", "mine.py", move_time=None)
    write_bot(**{method: fault})
    before = set(psutil.Process().children(recursive=True))
    result = match("sound.py", "mine.py")
    assert result.errors[0] == 0 < result.errors[1] < 3
    assert without_causes(result) == without_causes(expected)
    assert result.forfeits[0]["error"].endswith(cause)
    assert result.on_clock
    assert set(psutil.Process().children(recursive=True)) <= before


@pytest.mark.slow
def test_errors_before_a_crash_are_remembered(here):
    write_bot("True", f"if {KING}: os._exit(1)\n            if view.seat == 0: raise KeyError")
    result = match()
    write_bot("True", f"if {KING} or view.seat == 0: raise KeyError")
    assert result.errors == match(move_time=None).errors
    assert "KeyError (mine.py, line 8)" in [forfeit["error"] for forfeit in result.forfeits]


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 3])
def test_a_bot_that_fails_every_move_is_asked_nine_times_in_all(here, workers):
    write_bot("True", "open('asked', 'a', 1).write('\\n'); os._exit(1)")
    game = cardlab.load_game("gabo", max_rounds=1)
    result = match("apex", "mine.py", game=game, games=400, workers=workers)
    assert (result.errors, result.win_rate) == ([0, 400], 1)
    assert Path("asked").read_text() == "\n" * 9


@pytest.mark.slow
def test_a_bot_that_finishes_one_early_game_is_not_given_up(here):
    write_bot("os.path.getsize('asked') < 4", "open('asked', 'a', 1).write('\\n'); os._exit(1)")
    Path("asked").touch()
    game = cardlab.load_game("gabo", max_rounds=1)
    assert match("apex", "mine.py", game=game, games=200).errors == [0, 2 * game.block_deals + 1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "cause"), [("stubborn()", "not made within 0.6 s"), ("os._exit(1)", "exit status 1")]
)
def test_a_bot_that_hangs_or_dies_as_it_is_made_forfeits_its_block(here, monkeypatch, fault, cause):
    monkeypatch.setattr(call_log, "START_SECONDS", 0.1)
    write_bot(init=fault)
    result = match("random", "mine.py")
    assert result.errors == [0, 6]
    assert cause in result.forfeits[0]["error"]


def test_a_bot_that_raises_as_it_is_made_is_still_refused(here):
    write_bot(init=RAISE)
    with pytest.raises(cardlab.UserError, match=r"cannot make .* \(mine.py, line 4\)"):
        match()


@pytest.mark.slow
def test_in_a_contest_a_crash_is_one_error(here):
    write_bot("True", "if not os.path.exists('once'): open('once', 'w'); os._exit(1)")
    result = match(game=cardlab.load_game("shortdeck", hands=10), games=20)
    assert (result.errors, result.contest.forfeited) == ([1, 0], [0, 0])


@pytest.mark.slow
def test_bots_that_never_fail_get_the_same_results(here):
    write_bot("self.rng.below(4)", "return self.rng.choice(view.legal_actions())")
    game, bots = cardlab.load_game("gabo", max_rounds=2), "mine.py,random,beginner"
    timed = cardlab.ladder(game, bots, games=120, tournament=8, move_time=30, workers=2)
    assert timeless(timed) == timeless(cardlab.ladder(game, bots, games=120, tournament=8))


@pytest.mark.slow
def test_the_limit_is_part_of_a_run_and_holds_in_its_export(here):
    write_bot(act="os._exit(1)")
    result = match(move_time=30, out="run")
    assert result.errors[0] > 0
    with pytest.raises(cardlab.UserError, match="it has move-time=30, not none"):
        match(move_time=None, out="run")
    assert cardlab.export("run").decisions == result.decisions


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), "soon", 1e-9, 1e9])
def test_a_bad_limit_is_refused(seconds):
    with pytest.raises(cardlab.UserError, match="move-time must be"):
        match("random", move_time=seconds)


@pytest.mark.slow
def test_nothing_outlives_a_run_that_is_killed_while_a_bot_hangs(here):
    hang = "subprocess.Popen(['sleep', '1000']); open('hung', 'w'); ctypes.PyDLL(None).sleep(1000)"
    write_bot("True", hang)
    words = ["match", "kuhn", "mine.py", "random", "--games", "2", "--move-time", "1000"]
    with subprocess.Popen([*COMMAND, *words], env=environment()) as process:
        try:
            wait_until(Path("hung").exists)
            family = psutil.Process(process.pid).children(recursive=True)
            assert "sleep" in [member.name() for member in family]
        finally:
            process.kill()
    wait_until(lambda: not running(family))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("def act(self, view)\n        pass", "SyntaxError: expected ':' (mine.py, line 4)"),
        ("def play(self, view): pass", "Mine must define act (mine.py, line 3)"),
        ("def act(self): pass", "its act must take (self, view); too many"),
        ("def act(self): pass", "(mine.py, line 4)"),
        ("depth = 1 / 0", "ZeroDivisionError: division by zero (mine.py, line 4)"),
    ],
)
def test_a_mistake_in_a_bots_file_is_given_with_its_line(here, body, message):
    Path("mine.py").write_text(f"import cardlab\n\nclass Mine(cardlab.Bot):\n    {body}\n")
    with pytest.raises(cardlab.UserError) as caught:
        match()
    assert message in str(caught.value)
