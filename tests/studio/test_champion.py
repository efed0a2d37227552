import importlib.util
import shlex
import shutil
from pathlib import Path

import pytest
from aim import Aim
from harness import ROOT, call, call_json, needs_compiled, run_json

import cardlab
from cardlab.studio import candidates
from cardlab.studio.new_game import write_game

pytestmark = [needs_compiled, pytest.mark.usefixtures("unrendered_charts")]

HIGH = """import cardlab
class High(cardlab.Bot):
    PARAMETERS = (cardlab.Option("care", 0.5, 0, 1),)
    def act(self, view):
        legal = view.legal_actions()
        return legal[-1] if self.rng.random() < self.params["care"] else self.rng.choice(legal)
"""

LONG = """import time
from cardlab import *
class Rules(State):
    def start_round(self):
        self.made = 0
    def actions(self):
        return [0, 1]
    def play(self, action):
        self.made += 1
        if action or self.made == 200:
            self.finish([-action * (seat == self.turn) for seat in range(3)])
        self.turn = self.made % 3
class Patient(Bot):
    def act(self, view):
        return 0
class Slow(Bot):
    def act(self, view):
        until = time.process_time() + 0.002
        while time.process_time() < until:
            pass
        return 0
class Long(Game):
    name, state, options = "long", Rules, (Option("players", 3, 3, 3),)
    roster = RosterBot("patient", "", Patient), RosterBot("slow", "", Slow, slow=True)
    def cards(self):
        return [Card("unused")]
    def zones(self):
        return [Zone("deck")]
"""


def outcomes(result):
    return {step["name"]: step["outcome"] for step in result["steps"]}


def test_a_small_game_is_solved_and_nothing_else_is_tried(here):
    result = cardlab.champion("kuhn", minutes=0.2, workers=1)
    assert result.champion == "equilibrium"
    assert list(outcomes(result)) == ["check", "solve", "final"]
    assert cardlab.exploit("kuhn", result.spec).exploitability <= 0.001
    assert "It beats random" in result.summary


@pytest.mark.slow
def test_a_larger_game_gets_a_search_which_a_fresh_ladder_rates(here):
    write_game("whist")
    Path("high.py").write_text(HIGH)
    words = "champion", "whist.py", "--minutes", 0.08, "--bots", "high.py", "--ms", 2
    result = run_json(*words, "--workers", 1, "--out", "a, b")
    assert outcomes(result)["solve"].startswith("left out")
    assert result["champion"] in ("search", "ismcts", "ismcts-random")
    assert {row["bot"] for row in result["ratings"]} == {"champion", "high.py:High", "random"}
    assert len({ladder["seed"] for ladder in (*result["heats"], result["final"])}) == 3
    assert cardlab.match("whist.py", result["spec"], "random", games=400).verdict == "stronger"
    assert "high.py:High" in Path("a, b/report.html").read_text()

    assert call_json(*words, "--out", "a, b") == call_json("report", "a, b") == result
    shutil.move("a, b", "moved")
    cardlab.load_bot("whist.py", "moved/champion.toml")


@pytest.mark.slow
def test_an_interrupted_run_keeps_its_finished_steps(here):
    def stop_in_the_second_heat(*_):
        if Path("out/heat-2").exists():
            raise KeyboardInterrupt

    game, arguments = ROOT / "examples" / "sevens.py", {"minutes": 0.02, "workers": 1, "out": "out"}
    with pytest.raises(KeyboardInterrupt):
        cardlab.champion(game, ms=0.3, progress=stop_in_the_second_heat, **arguments)
    assert "blocker is the best" in call("report", "out").stdout
    first = Path("out/heat-1/report.html").stat().st_mtime_ns
    result = cardlab.champion(game, ms=0.3, **arguments)
    assert Path("out/heat-1/report.html").stat().st_mtime_ns == first
    assert "blocker is the best" in outcomes(result)["screen"]
    again = call_json(*shlex.split(result.command)[1:], "--workers", 1)
    assert [row["elo"] for row in again["ratings"]] == [row["elo"] for row in result.ratings]


@pytest.mark.slow
def test_self_play_joins_in_when_there_is_time(here, monkeypatch):
    pytest.importorskip("torch", reason="PyTorch, the train extra, is not installed")
    small = {"minutes": None, "generations": 1, "positions": 20_000, "width": 16}
    monkeypatch.setattr(
        candidates, "train", lambda *given, **more: cardlab.train(*given, **more | small)
    )
    monkeypatch.setattr(candidates, "_LEAST_TRAINING_SECONDS", 0)
    monkeypatch.setattr(candidates, "_GATE_GAMES", 0)
    monkeypatch.setattr(Aim, "trainee", "search:breadth=1")
    result = cardlab.champion(Aim(), minutes=0.02, ms=0.5, workers=1)
    learnt = next(candidate for candidate in result.candidates if candidate.name == "learnt")
    assert cardlab.match(Aim(), learnt.spec, "random", games=200, workers=1).verdict == "stronger"


@pytest.mark.slow
def test_without_pytorch_it_says_so_and_an_undeclared_inference_is_a_warning(here, monkeypatch):
    path = write_game("whist")
    path.write_text(path.read_text().replace("trick, self.suit_led())", "trick)"))
    find = importlib.util.find_spec
    monkeypatch.setattr(
        importlib.util, "find_spec", lambda n, *a: None if n == "torch" else find(n, *a)
    )
    result = cardlab.champion(path, minutes=0.02, ms=0.3, workers=1)
    assert "train extra" in outcomes(result)["train"]
    assert "rule_out" in result.warnings[0]
    assert "rule_out" in Path(result.folder, "report.html").read_text()


@pytest.mark.slow
def test_a_bot_that_returns_nothing_is_refused_with_its_line(here):
    Path("high.py").write_text(HIGH.replace("return ", ""))
    with pytest.raises(cardlab.UserError, match=r"not None \(high.py, line 4\)"):
        cardlab.champion(write_game("whist"), bots="high.py", minutes=0.02, workers=1)


@pytest.mark.slow
def test_random_play_is_not_crowned_for_want_of_time(here, monkeypatch):
    monkeypatch.setattr(candidates, "_FEWEST_GAMES_TO_RATE", 10**9)
    result = cardlab.champion(write_game("whist"), minutes=0.02, workers=1)
    assert result.champion in ("search", "ismcts")
    assert outcomes(result.to_dict())["tune"] == "left out, as random has no number to fit"
    with pytest.raises(cardlab.UserError, match=r"too little time .* --minutes \d+ or more"):
        cardlab.champion("whist.py", minutes=1e-6, workers=1)


@pytest.mark.slow
def test_a_slow_bot_is_timed_in_games_of_good_play_and_left_out_if_it_would_overrun(here):
    Path("long.py").write_text(LONG)
    result = cardlab.champion("long.py", minutes=0.02, workers=1)
    assert "slow" not in [candidate.name for candidate in result.candidates]
    assert "too short to try slow" in result.warnings[-1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("broken.py", "ZeroDivisionError: division by zero (broken.py, line"),
        ("gabo --seats 1", "two seats or more"),
        ("kuhn --minutes 0", "minutes must be a number, above 0"),
        ("kuhn --bots nobody", "unknown kuhn bot"),
    ],
)
def test_mistakes_get_one_line(here, words, message):
    path = write_game("broken")
    path.write_text(path.read_text().replace("self.finish(self.taken)", "1 / 0"))
    done = call("champion", *words.split())
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert message in done.stderr
    assert not Path("runs").exists()
