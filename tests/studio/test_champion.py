import importlib.util
import shlex
import shutil
from pathlib import Path

import pytest
from harness import ROOT, call, call_json, needs_compiled, run_json

import cardlab
from cardlab.studio.champion import choice, learning, thinking
from cardlab.studio.champion.playoffs import HeadToHead
from cardlab.studio.new_game import write_game
from cardlab.tuning.objective import Objective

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


@pytest.fixture
def quick_training(monkeypatch):
    """Every stage of self-play is one more small generation, however long that takes."""
    pytest.importorskip("torch", reason="PyTorch, the train extra, is not installed")
    stages = []

    def train(*given, **more):
        stages.append(more["minutes"])
        small = {"minutes": None, "generations": len(stages), "positions": 10_000, "width": 16}
        return cardlab.train(*given, **more | small)

    monkeypatch.setattr(learning, "train", train)
    monkeypatch.setattr(learning.StagedTraining, "_obstacle", lambda *_: "")
    return stages


def outcomes(result):
    return {step["name"]: step["outcome"] for step in result["steps"]}


def test_a_small_game_is_solved_and_nothing_else_is_tried(here):
    result = cardlab.champion("kuhn", minutes=0.2, workers=1)
    assert result.champion == "equilibrium"
    assert list(outcomes(result)) == ["check", "solve", "final"]
    assert cardlab.exploit("kuhn", result.spec).exploitability <= 0.001
    assert "It beats random" in result.summary
    assert "solved" in result.outlook


@pytest.mark.slow
def test_a_larger_game_gets_a_champion_which_a_fresh_ladder_rates(here):
    write_game("whist")
    Path("high.py").write_text(HIGH)
    words = "champion", "whist.py", "--minutes", 0.15, "--bots", "high.py", "--ms", 2
    result = run_json(*words, "--workers", 1, "--out", "a, b")
    assert outcomes(result)["solve"].startswith("left out")
    assert "would need a budget" in outcomes(result)["train"]
    assert {row["bot"] for row in result["ratings"]} == {"champion", "high.py:High", "random"}
    assert result["final"]["seed"] not in {heat["seed"] for heat in result["heats"]}
    assert cardlab.match("whist.py", result["spec"], "random", games=400).errors == [0, 0]
    assert "high.py:High" in Path("a, b/report.html").read_text()

    assert call_json(*words, "--out", "a, b") == call_json("report", "a, b") == result
    shutil.move("a, b", "moved")
    cardlab.load_bot("whist.py", "moved/champion.toml")


@pytest.mark.slow
def test_an_interrupted_run_keeps_its_finished_steps(here):
    def stop_in_the_final(*_):
        if Path("out/final").exists():
            raise KeyboardInterrupt

    game, arguments = ROOT / "examples" / "sevens.py", {"minutes": 0.02, "workers": 1, "out": "out"}
    with pytest.raises(KeyboardInterrupt):
        cardlab.champion(game, ms=0.3, progress=stop_in_the_final, **arguments)
    assert "blocker is the best" in call("report", "out").stdout
    first = Path("out/screen/report.html").stat().st_mtime_ns
    result = cardlab.champion(game, ms=0.3, **arguments)
    assert Path("out/screen/report.html").stat().st_mtime_ns == first
    assert "blocker is the best" in outcomes(result)["screen"]
    again = call_json(*shlex.split(result.command)[1:], "--workers", 1)
    assert [row["elo"] for row in again["ratings"]] == [row["elo"] for row in result.ratings]


@pytest.mark.slow
def test_self_play_makes_the_champion_and_more_minutes_carry_on(here, quick_training):
    game = shutil.copy(ROOT / "tests/sample_games/guessing.py", here)
    arguments = {"ms": 0.5, "seats": 3, "workers": 1}
    first = cardlab.champion(game, minutes=0.05, **arguments)
    assert first.champion in ("policy", "learnt")
    assert "only just begun" in first.outlook
    assert cardlab.champion(game, minutes=0.05, **arguments) == first
    assert len(quick_training) == 1

    second = cardlab.champion(game, minutes=0.15, **arguments)
    assert second.folder == first.folder
    assert second.stages[0] == first.stages[0]
    assert second.stages[1]["positions"] > first.stages[0]["positions"]
    assert [row["positions"] for row in second.learning_curve] == [
        stage["positions"] for stage in second.stages
    ]
    assert second.final["seed"] != first.final["seed"]
    assert "Learning by self-play" in Path(second.folder, "report.html").read_text()
    fresh = cardlab.match(game, second.spec, "random", seats=3, games=600, workers=1)
    assert fresh.verdict == "stronger"


@pytest.mark.slow
def test_if_the_users_own_bot_is_not_beaten_that_is_said_first(here):
    Path("long.py").write_text(
        LONG.replace('RosterBot("patient", "", Patient), ', "").replace("slow=True)", "slow=True),")
    )
    Path("mine.py").write_text(
        "from cardlab import Bot\nclass Mine(Bot):\n    def act(self, view): return 0"
    )
    result = cardlab.champion("long.py", minutes=0.02, bots="mine.py", workers=1)
    assert result.summary.startswith(
        (
            "Nothing that was made here beats mine.py:Mine.",
            "The champion has not been shown to beat",
        )
    )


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
    assert any("strongest bot by far; it needs PyTorch" in line for line in result.warnings)
    assert "rule_out" in result.warnings[0]
    assert "rule_out" in Path(result.folder, "report.html").read_text()


@pytest.mark.slow
def test_a_bot_that_returns_nothing_is_refused_with_its_line(here):
    Path("high.py").write_text(HIGH.replace("return ", ""))
    with pytest.raises(cardlab.UserError, match=r"not None \(high.py, line 4\)"):
        cardlab.champion(write_game("whist"), bots="high.py", minutes=0.02, workers=1)


@pytest.mark.slow
def test_random_play_is_not_crowned_for_want_of_time(here):
    result = cardlab.champion(write_game("whist"), minutes=0.02, workers=1)
    assert result.champion in ("search", "ismcts")
    assert outcomes(result.to_dict())["tune"] == "left out, as random has no number to fit"
    # It ships with the whole time a move, though the final could not give it that.
    assert 30 < result.ms < 300
    assert result.rated_ms < result.ms
    assert f"Thinking for only {result.rated_ms:g} ms" in result.summary


@pytest.mark.slow
def test_a_game_too_large_for_any_search_gets_the_best_bot_that_fits(here, monkeypatch):
    monkeypatch.setattr(thinking.SearchTrials, "_least_ladder", lambda *_: 90)
    result = cardlab.champion(ROOT / "examples/sevens.py", minutes=0.02, workers=1)
    assert result.champion == "blocker"
    assert "too large to try any search in this time" in result.warnings[-1]
    assert "--minutes 30 or more" in result.warnings[-1]


@pytest.mark.slow
def test_a_slow_bot_is_timed_in_games_of_good_play_and_left_out_if_it_would_overrun(here):
    Path("long.py").write_text(LONG)
    result = cardlab.champion("long.py", minutes=0.02, workers=1)
    assert "slow" not in [candidate.name for candidate in result.candidates]
    assert "too short to try slow" in " ".join(result.warnings)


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


@pytest.mark.parametrize(("wins", "games"), [(0.49, 300), (0.521, 3628), (0.54, 1000), (0.9, 300)])
def test_a_small_edge_gets_a_longer_final(wins, games):
    duel = HeadToHead(Objective("wins"), 1000, wins, wins - 0.02, wins + 0.02, False)
    assert choice._final_games(learning.Learning(against_best=duel)) == games
