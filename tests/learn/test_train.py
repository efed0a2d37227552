import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from statistics import fmean

import pytest
from guessing import HIGHER, LOWER, holding
from harness import (
    COMMAND,
    ROOT,
    call,
    call_json,
    environment,
    needs_compiled,
    timeless,
)

import cardlab
from cardlab.formats.model_file import ModelFile
from cardlab.nn.inference import Inference
from cardlab.runs.store import RunStore

TINY = {"width": 16, "positions": 20_000, "gate_games": 1000, "workers": 1}
FLAGS = ("--width", 16, "--positions", 20_000, "--gate-games", 1000)


pytestmark = pytest.mark.usefixtures("guessing")


def train(game="guessing.py", bot="search:breadth=1", **options):
    return cardlab.train(game, bot, **TINY | {"generations": 1, "out": "run"} | options)


def essence(result):
    return {key: value for key, value in timeless(result).items() if key not in ("spec", "folder")}


def products(folder):
    import safetensors.numpy

    learner = safetensors.numpy.load_file(Path(folder, "learner.safetensors"))
    weights = {name: tensor.tobytes() for name, tensor in learner.items()}
    return Path(folder, "model.safetensors").read_bytes(), weights


@pytest.mark.slow
@needs_compiled
def test_a_tiny_model_learns_a_users_game_from_the_default_features(guessing):
    game = cardlab.load_game(guessing)
    result = train(game, None, generations=3)
    first, *_, last = result.generations
    assert last.value_loss < min(first.value_loss, 0.9)
    assert last.policy_loss < 0.9

    spec = f"{result.spec}:mix=false"
    bot = cardlab.load_bot(game, spec)
    guesses = [bot.act(holding(game, card)) for card in (0, 1, 2, 5, 6, 7)]
    assert guesses == [LOWER] * 3 + [HIGHER] * 3
    # Best play is right 11 times in 14, and chance half of the time.
    fresh = cardlab.match(game, spec, "random", games=4000, seed="fresh", workers=1)
    assert fresh.mean_payoff == pytest.approx(11 / 14 - 1 / 2, abs=0.05)


@pytest.mark.slow
@needs_compiled
def test_a_tiny_model_of_gallery_gambit_comes_to_beat_normal(here):
    result = train("gambit", "brutal:breadth=1", generations=4, positions=40_000, width=32)
    fresh = cardlab.match("gambit", result.spec, "normal", games=400, seed="fresh", workers=1)
    assert fresh.verdict == "stronger"
    game = cardlab.load_game("gambit")
    judge = Inference(game, ModelFile.read(Path(result.spec)))
    bots = [cardlab.load_bot(game, name) for name in ("normal", "random")]
    values = [], []
    for deal in range(20):
        state = game.start("late", deal)
        for move in range(14):
            view = state.view(state.to_move())
            if move >= 10 and judge.encoder.settled(view):
                values[view.seat].append(judge.evaluate(view, [])[0])
            state.apply(bots[view.seat].act(view))
    assert fmean(values[0]) > 2 > -2 > fmean(values[1])


@pytest.mark.slow
@needs_compiled
def test_a_timed_run_names_the_command_that_repeats_it_on_any_number_of_workers(here):
    timed = train(generations=None, minutes=0.02)
    assert f"--generations {len(timed.generations)}" in timed.command
    again = call_json(*shlex.split(timed.command)[1:], "--workers", 2, "--out", "again")
    assert essence(again) == essence(timed)
    assert products("again") == products("run")


@pytest.mark.slow
def test_more_generations_extend_a_run_and_equal_a_fresh_one(here):
    first = train()
    assert train() == first
    extended = train(generations=2)
    assert essence(extended) == essence(train(generations=2, out="fresh"))
    assert products("run") == products("fresh")
    with pytest.raises(cardlab.UserError, match=r"a different run .*width=16, not 8"):
        train(generations=2, width=8)


@pytest.mark.slow
@needs_compiled
def test_killing_a_run_never_damages_its_model_and_it_resumes_to_the_same_result(here):
    words = ["train", "guessing.py", *FLAGS, "--generations", 5, "--workers", 1]
    learner, model = Path("run/learner.safetensors"), Path("run/model.safetensors")

    def written():
        return learner.exists() and learner.stat().st_mtime_ns

    for stop, steps in ((signal.SIGKILL, 1), (signal.SIGINT, 1), (signal.SIGKILL, 1)):
        command = [*COMMAND, *map(str, words), "--out", "run"]
        with subprocess.Popen(command, env=environment(), stderr=subprocess.PIPE, text=True) as job:
            for _ in range(steps):
                before = written()
                while written() == before and job.poll() is None:
                    time.sleep(0.002)
            job.send_signal(stop)
            said = job.communicate()[1]
        assert job.returncode == (130 if stop == signal.SIGINT else -stop), said
        assert "Traceback" not in said
        if model.exists():
            cardlab.load_bot("guessing.py", model)
    assert model.exists()
    so_far = call_json("report", "run")
    assert 0 < len(so_far["generations"]) < 5
    assert so_far["unfinished"]["running"] is False
    assert essence(call_json(*words, "--out", "run")) == essence(train(generations=5, out="whole"))
    assert products("run") == products("whole")


@pytest.mark.slow
@pytest.mark.parametrize("victim", ["os.fsync", "cardlab.runs.store.RunStore.write"])
def test_a_crash_in_the_middle_of_a_promotion_loses_nothing(here, monkeypatch, victim):
    options = {"game": "leduc", "gate_games": 2000, "generations": 4}
    whole = train(**options, out="whole")
    first, second = [row.number for row in whole.generations if row.verdict == "promoted"][:2]
    train(**options | {"generations": second - 1})
    before = Path("run/model.safetensors").read_bytes()

    def crash(real):
        def maybe(*arguments, **values):
            if "training" in values or Path("run/model.safetensors.partial").exists():
                raise KeyboardInterrupt
            return real(*arguments, **values)

        return maybe

    with monkeypatch.context() as patch:
        patch.setattr(victim, crash(os.fsync if victim == "os.fsync" else RunStore.write))
        with pytest.raises(KeyboardInterrupt):
            train(**options)
    kept = ModelFile.read(Path("run/model.safetensors"))
    assert (kept.data == before) == (victim == "os.fsync")
    assert f"--generations {first if victim == 'os.fsync' else second}" in kept.origin.command
    assert essence(train(**options)) == essence(whole)
    assert products("run") == products("whole")


def test_a_stored_run_of_format_1_opens_and_trains_on(here):
    shutil.copytree(ROOT / "tests/stored/train-format-1", "run")
    stored = call_json("report", "run")
    result = train("leduc", width=8, positions=2000, gate_games=200, generations=3).to_dict()
    assert len(stored["generations"]) == 2
    assert result["generations"][:2] == stored["generations"]
    assert result["generations"][2]["strength"] > 0.5


def test_a_stored_run_of_format_2_opens_and_trains_on(here):
    """Its record of cardlab's own code was deleted, or any edit would make it another run."""
    shutil.copytree(ROOT / "tests/stored/train-format-2", "run")
    stored = call_json("report", "run")
    result = train("leduc", width=2, positions=8000, gate_games=200, generations=4).to_dict()
    assert result["generations"][:3] == stored["generations"]
    assert result["generations"][3]["strength"] > 0.2


@pytest.mark.slow
def test_diverged_weights_are_never_written(here, monkeypatch):
    train(generations=2)
    before = products("run")
    monkeypatch.setattr("cardlab.learn.schedule.LearningSchedule.learning_rate", float("inf"))
    with pytest.raises(cardlab.UserError, match="training has diverged"):
        train(generations=3)
    assert products("run") == before


def test_a_run_that_promotes_nothing_says_so_and_writes_no_model(guessing):
    result = train(guessing, "search:simulations=40", positions=100, gate_games=40)
    assert (result.promoted, Path("run/model.safetensors").exists()) == (0, False)
    assert result.summary.startswith("no generation of 1 has passed")
    assert not cardlab.load_bot(guessing, result.spec).params["model"]


@pytest.mark.slow
def test_the_shipped_model_is_not_needed_to_train_it_again(here, monkeypatch):
    game = cardlab.load_game("gambit")
    entry = game.bots()["brutal"]
    lost = cardlab.RosterBot(entry.name, "", entry.kind, entry.params, True, model="lost")
    monkeypatch.setattr(type(game), "roster", (*game.roster, lost))
    result = train(game, "brutal:breadth=1", positions=100, gate_games=40, also_seats=[3, 4])
    assert "brutal:breadth=1 --generations 1 " in result.command
    assert "--also-seats 3,4" in result.command


@pytest.mark.slow
def test_a_damaged_checkpoint_is_named_and_the_model_kept(here):
    train()
    model = Path("run/model.safetensors").read_bytes()
    Path("run/learner.safetensors").write_bytes(b"half")
    with pytest.raises(cardlab.UserError, match=r"learner\.safetensors is damaged"):
        train(generations=2)
    Path("run/learner.safetensors").unlink()
    with pytest.raises(cardlab.UserError, match=r"learner\.safetensors is missing"):
        train(generations=2)
    assert Path("run/model.safetensors").read_bytes() == model


@pytest.mark.slow
def test_a_run_whose_model_was_moved_or_replaced_says_so_before_it_trains(here):
    train()
    Path("run/model.safetensors").rename("kept.safetensors")
    for _ in range(2):
        with pytest.raises(
            cardlab.UserError, match="is missing, or is not this run's generation 1"
        ):
            train(generations=2)
        shutil.copy(ROOT / "tests/stored/train-format-1/model.safetensors", "run")
    shutil.copy("kept.safetensors", "run/model.safetensors")
    assert len(train(generations=2).generations) == 2


@pytest.mark.slow
def test_the_spec_keeps_a_playout_bot_that_the_model_may_not_name(here):
    Path("p.toml").write_text('bot = "random"')
    result = train(bot="search:breadth=1,playout=p.toml")
    assert result.spec == "search:playout=p.toml,breadth=1,model=run/model.safetensors"
    assert train(out="plain").spec == "plain/model.safetensors"


@pytest.mark.slow
def test_a_fault_of_the_gpu_is_not_blamed_on_the_checkpoint(here, monkeypatch):
    def full(*_):
        raise RuntimeError("CUDA out of memory.\nAnd much more.")

    train()
    monkeypatch.setattr("cardlab.learn.learner.Learner.restore", full)
    with pytest.raises(cardlab.UserError, match=r"^the GPU failed: CUDA out of memory\.; the same"):
        train(generations=2)


def test_a_folder_with_someones_model_in_it_is_left_alone(here):
    Path("run").mkdir()
    Path("run/model.safetensors").write_text("mine")
    with pytest.raises(cardlab.UserError, match=r"holds a model\.safetensors but no run"):
        train()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("gambit normal", "normal takes no model; choose from hard, brutal, curator, search"),
        ("leduc old/model.safetensors", "train starts from nothing"),
        ("gabo --seats 1", "self-play needs two seats or more"),
        ("guessing.py --also-seats 3", "features that are the same at each number of seats"),
        ("gambit --also-seats three", "--also-seats takes numbers"),
        ("gambit --also-seats 5", "players=5 is out of range"),
        ("leduc --minutes 0", "minutes must be a number, above 0"),
        ("leduc --width 100000", "width must be from 2 to 2,048"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing(guessing, words, message):
    done = call("train", *words.split())
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert message in done.stderr
    assert not Path("runs").exists()


@pytest.mark.slow
def test_without_pytorch_the_extra_is_named(here):
    script = "import sys; sys.modules['torch'] = None; from cardlab.cli.main import main; main()"
    command = [sys.executable, "-c", script, "train", "leduc"]
    done = subprocess.run(command, capture_output=True, text=True, env=environment())
    assert done.returncode == 2
    assert "the train extra" in done.stderr
