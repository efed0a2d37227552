import importlib.util
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from harness import COMMAND, ROOT, environment, needs_compiled, planted, timeless
from model_files import write_model
from processes import running, wait_until
from safetensors.numpy import load_file

import cardlab
from cardlab.bench.local_cluster import local_cluster
from cardlab.runs.store import stored_run
from cardlab.workers import cluster as client_side

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("distributed"), reason="needs Dask")

SHORT = cardlab.load_game("gabo", max_rounds=2)
BOT = "import os, time, cardlab\nclass Mine(cardlab.Bot):\n    def act(self, view):\n        {}\n"


def add_worker(cluster, source=None):
    return cluster.add_worker(variables=environment(source))


@pytest.fixture(scope="module")
def cluster():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", environment()["PYTHONPATH"])
        with local_cluster() as started:
            add_worker(started)
            yield started


def players(cluster):
    """Return the processes that the cluster's workers have started."""
    workers = [process for process in cluster.processes[1:] if process.poll() is None]
    return running(c for worker in workers for c in psutil.Process(worker.pid).children())


@pytest.mark.slow
@needs_compiled
def test_a_ladder_with_a_worker_killed_half_way_equals_the_local_one(cluster):
    doomed, victims = add_worker(cluster), []

    def progress(stage, done, total):
        if total / 2 <= done < total and doomed.poll() is None:
            victims.extend(psutil.Process(doomed.pid).children())
            doomed.kill()
            doomed.wait()

    bots, options = "random,beginner,apex,duel", {"games": 400, "tournament": 40}
    result = cardlab.ladder(SHORT, bots, **options, cluster=cluster.address, progress=progress)
    assert victims, "it should have been playing"
    assert timeless(result) == timeless(cardlab.ladder(SHORT, bots, **options, workers=1))
    wait_until(lambda: not running(victims) and not players(cluster))


@pytest.mark.slow
def test_games_bots_models_and_what_they_read_travel_with_the_work(cluster, here):
    home = here / "home"
    (home / "bots/data").mkdir(parents=True)
    shutil.copy(ROOT / "tests/sample_games/guessing.py", home)
    game = cardlab.load_game(home / "guessing.py")
    (home / "bots/data/choice.txt").write_text("-1")
    (home / "bots/helper.py").write_text(
        "from pathlib import Path\n"
        "CHOICE = int((Path(__file__).parent / 'data' / 'choice.txt').read_text())\n"
    )
    late = "import helper; return view.legal_actions()[helper.CHOICE]"
    (home / "bots/mine.py").write_text(BOT.format(late))
    (home / "bots/other.py").write_text(BOT.format("return view.legal_actions()[0]"))
    (home / "bots/other.toml").write_text('bot = "other.py"')
    write_model(home / "model.safetensors", game)
    bots = ["bots/mine.py", "model.safetensors:simulations=4"]
    bots.append("fallback:first=random,then=bots/other.toml")

    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(home)
        result = cardlab.ladder(game, bots, games=20, cluster=cluster.address)
        expected = cardlab.ladder(game, bots, games=20, workers=1)
    assert (timeless(result), result.errors) == (timeless(expected), [0, 0, 0])


@pytest.mark.slow
def test_what_is_read_in_play_travels_and_is_recorded_and_nothing_else_does(cluster, here):
    Path("data").mkdir()
    for name in ("data/a.txt", "bold", "secret.txt"):
        Path(name).write_text("1")
    act = (
        "'secret.txt'; assert os.getcwd() != {!r} and __file__.startswith(os.getcwd())\n"
        "        assert 'secret.txt' not in os.popen('ls').read() and os.path.exists('bold')\n"
        "        return max(int(open(f'data/{{name}}').read()) for name in os.listdir('data'))"
    )
    Path("mine.py").write_text(BOT.format(act.format(str(here))))

    def match():
        return cardlab.match("kuhn", "mine.py", games=4, cluster=cluster.address, out="run")

    assert match().forfeits == []
    Path("data/a.txt").write_text("0")
    with pytest.raises(cardlab.UserError, match=r"a\.txt has changed since"):
        match()


@pytest.mark.slow
def test_a_worker_whose_cardlab_is_replaced_while_it_runs_is_refused(here):
    source = planted(here, "arena/schedules.py", '"table"', '"table"')
    with local_cluster() as cluster:
        add_worker(cluster, source)
        cardlab.match("kuhn", "random", games=2, cluster=cluster.address)
        with (source / "cardlab/core/deals/sampler.py").open("a") as file:
            file.write("\nEDITED = True\n")
        with pytest.raises(cardlab.UserError, match=r"is refused: .*(sampler|another build)"):
            cardlab.match("kuhn", "random", games=2, cluster=cluster.address)


@pytest.mark.slow
def test_a_scripts_own_bot_and_the_module_that_it_imports_travel(cluster, here):
    Path("helper.py").write_text("def choose(): return 1")
    play = f"cardlab.match('kuhn', Mine, 'random', games=9, cluster={cluster.address!r})"
    script = BOT.format("import helper; return helper.choose()") + f"print({play}.errors)"
    Path("script.py").write_text(script)
    done = subprocess.run([sys.executable, "script.py"], env=environment(), capture_output=True)
    assert (done.stdout, done.stderr) == (b"[0, 0]\n", b"")


@pytest.mark.slow
def test_tuning_gives_the_local_result(cluster, here):
    def tuned(**where):
        options = {
            "against": "duel",
            "games": 500,
            "games_each": 20,
            "params": "swap_delta,p_risky",
        }
        result = timeless(cardlab.tune(SHORT, "hammer", **options, out="run", **where))
        parameters = Path("run/params.toml").read_text()
        shutil.rmtree("run")
        return result | {"seconds": None}, parameters

    assert tuned(cluster=cluster.address) == tuned(workers=1)


@pytest.mark.slow
def test_training_gives_the_local_model(cluster, here):
    pytest.importorskip("torch")
    shutil.copy(ROOT / "tests/sample_games/guessing.py", here)
    options = {"width": 8, "positions": 400, "gate_games": 40, "generations": 1}
    for out, where in (("near", {"workers": 1}), ("far", {"cluster": cluster.address})):
        cardlab.train("guessing.py", "search:breadth=1", **options, **where, out=out)
    near, far = (load_file(f"{out}/learner.safetensors") for out in ("near", "far"))
    assert near
    assert all((near[name] == far[name]).all() for name in near)


@pytest.mark.slow
def test_a_bot_that_kills_its_process_forfeits_and_costs_no_worker(cluster, here):
    Path("mine.py").write_text(BOT.format("os._exit(1)"))
    result = cardlab.match(
        "kuhn", "mine.py", "random", games=8, move_time=9, cluster=cluster.address
    )
    assert result.errors == [8, 0]
    assert cluster.processes[1].poll() is None


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_run_that_is_stopped_leaves_no_bot_running(cluster, here, how):
    Path("mine.py").write_text(BOT.format(f"open({str(here / 'hung')!r}, 'w'); time.sleep(1000)"))
    words = ["match", "kuhn", "mine.py", "random", "--cluster", cluster.address]
    with subprocess.Popen([*COMMAND, *words], env=environment(), stderr=subprocess.PIPE) as process:
        try:
            wait_until(Path("hung").exists)
            assert players(cluster)
        finally:
            process.send_signal(how)
        assert b"Traceback" not in process.communicate()[1]
    wait_until(lambda: not players(cluster))


@pytest.mark.slow
def test_a_stall_on_a_worker_is_reported_at_the_client(cluster, here, capsys):
    act = "from cardlab.workers import stalls; stalls.STALL_SECONDS = 0.2; time.sleep(1000)"
    Path("slow.py").write_text(BOT.format(act))
    said, polls = [], iter(range(120))

    def progress(stage, done, total):
        said.extend(line for line in capsys.readouterr().err.splitlines() if "waiting" in line)
        if said or next(polls, None) is None:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cardlab.match("kuhn", "slow.py", games=2, cluster=cluster.address, progress=progress)
    assert said == ["waiting for slow.py:Mine, which has been in act for 0.2 s (slow.py, line 4)"]


@pytest.mark.slow
def test_a_worker_with_another_version_is_refused(cluster, here, monkeypatch):
    def refused(reason):
        with pytest.raises(cardlab.UserError, match=f"worker tcp://.* is refused: {reason}"):
            cardlab.match("kuhn", "random", cluster=cluster.address, out="run")
        assert not Path("run").exists()

    with monkeypatch.context() as patch:
        patch.setattr(cardlab, "__version__", "9.9")
        refused(r"it has cardlab .*, not 9\.9")
    with monkeypatch.context() as patch:
        patch.setattr(type(cardlab.load_game("kuhn")), "rules_version", 99)
        refused("it has rules version 1 of kuhn, not 99")


@pytest.mark.slow
def test_a_worker_with_other_code_is_refused_even_if_it_joins_late(cluster, here):
    source, late = planted(here, "arena/schedules.py", '"table"', '"desk"'), []

    def progress(stage, done, total):
        if done and not late:
            late.append(add_worker(cluster, source))

    try:
        with pytest.raises(cardlab.UserError, match=r"is refused: its cardlab .* another build"):
            cardlab.match("kuhn", "random", games=10**9, cluster=cluster.address, progress=progress)
    finally:
        late[0].kill()


@pytest.mark.slow
def test_a_lost_scheduler_ends_the_run_with_a_line_and_it_resumes_anywhere(here, monkeypatch):
    def match(**more):
        return cardlab.match("leduc", "random", games=20_000, out="run", **more)

    with local_cluster() as cluster:
        with monkeypatch.context() as patch:
            patch.setattr(client_side, "WAIT_SECONDS", 1.0)
            with pytest.raises(cardlab.UserError, match="has had no worker"):
                match(cluster=cluster.address)
        add_worker(cluster)
        with pytest.raises(cardlab.UserError, match=f"lost the scheduler at {cluster.address}"):
            match(
                cluster=cluster.address,
                progress=lambda _, done, total: done and cluster.processes[0].kill(),
            )
    with stored_run(Path("run")) as store:
        assert 0 < len(list(store.blocks())) < 20
    expected = cardlab.match("leduc", "random", games=20_000, workers=1)
    assert timeless(match(workers=1)) == timeless(expected)


def test_a_bad_address_gets_one_line(monkeypatch):
    monkeypatch.setattr(client_side, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        for address in (f"127.0.0.1:{unheard.getsockname()[1]}", "127.0.0.1:port", " "):
            with pytest.raises(cardlab.UserError, match=r"cannot reach a sched|takes an address"):
                cardlab.match("kuhn", "random", cluster=address)


def test_without_dask_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(cardlab.UserError, match="the cluster extra"):
        cardlab.match("kuhn", "random", cluster="tcp://127.0.0.1:8786")
