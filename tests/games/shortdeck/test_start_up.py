"""What a packed bot does before it listens, and what it never does afterwards."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from harness import environment
from shortdeck_helpers import GAME

import cardlab
from cardlab.games.shortdeck.competition.agent import Agent
from cardlab.games.shortdeck.competition.packing import pack
from cardlab.loading.bot_specs import parse_spec

# It runs agent.py with an empty cache, plays two halves in place of serving, and lists what
# Numba compiled from source or loaded, and the models that were opened, before and after.
# Only the pack's own requirements, and what they require, can be imported.
WATCH = """import json, random, re, runpy, socketserver, sys
from importlib.metadata import packages_distributions, requires
sys.path.insert(0, ".")
def name_in(line): return re.match(r"[\\w.-]+", line)[0].lower().replace("_", "-")
allowed = [name_in(line) for line in open("requirements.txt")]
for name in allowed:
    allowed += [name_in(line) for line in requires(name) or () if ";" not in line]
owners, own = packages_distributions(), {"cardlab", *sys.stdlib_module_names}
class Absent:
    def find_spec(self, name, *_):
        if name in owners and name not in own and name_in(owners[name][0]) not in allowed:
            raise ModuleNotFoundError(f"{name} is not among the requirements", name=name)
sys.meta_path.insert(0, Absent())
seen, ACTIONS = [], ["FOLD", "CHECK_CALL", "RAISE_HALF", "RAISE_POT"]
sys.addaudithook(lambda event, given: event == "open" and str(given[0]).endswith(".safetensors")
                 and seen.append("model"))
from numba.core import dispatcher
def watched(kind, what):
    run = kind.compile
    def compile(self, *given):
        seen.append(f"{what} {self.py_func.__name__}")
        return run(self, *given)
    kind.compile = compile
watched(dispatcher.Dispatcher, "load")
watched(dispatcher._FunctionCompiler, "compile")
def play(server):
    import cardlab
    from cardlab.games.shortdeck.competition import request_writer
    game, rng, started, moves = cardlab.load_game("shortdeck"), random.Random(1), len(seen), []
    for half in range(2):
        server.routes["/new-half"]({"config": request_writer.config(game, 1000)})
        for deal in range(30):
            state = game.start("watch", deal)
            while not state.is_over():
                action = rng.choice([a for a in state.legal_actions() if a])
                if state.to_move() == 0:
                    body = {"observation": request_writer.observation(state.view(0))}
                    moves.append(server.routes["/act"](body))
                    action = ACTIONS.index(moves[-1]["action"])
                state.apply(action)
            results = [request_writer.result(state.parting_view(0))]
            ended = server.routes["/hand-end"]({"results": results})
            assert ended == {"ok": True}, ended
    print(json.dumps([seen[:started], seen[started:], moves]))
socketserver.BaseServer.serve_forever = play
runpy.run_path("agent.py", run_name="__main__")
"""

# It is packed for halves of 999 hands, so that no rehearsal takes the first branch.
BRANCHING = """import cardlab, numba
@numba.njit
def price(to_call, pot): return to_call / (to_call + pot)
class Branching(cardlab.Bot):
    def act(self, view):
        hand, board = view.cards("hand"), view.cards("board")
        if self.game.settings["hands"] == 1000 and view.street == 2:
            other = [card for card in range(36) if card not in hand + board][:5]
            for given in {}, {"vs": other}, {"k": 3, "best_on": "board"}:
                self.game.equity(hand, board=board, **given)
                self.game.equity(hand, board=board, samples=5, **given)
            self.game.estimator(on_board=True)(31, 7 << 9, 2, 10, 0)
        return int(view.street < 3 or not view.to_call or price(view.to_call, view.pot) < 0.4)
"""


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    monkeypatch.setattr("cardlab.games.shortdeck.competition.entries.START_SECONDS", 200.0)


def packed(bot, game=GAME):
    return pack(game, parse_spec(game, bot), Path("entry"), "127.0.0.1", "us")


def watched(cache="cache"):
    env = environment() | {"PORT": "0", "NUMBA_CACHE_DIR": str(Path(cache).resolve())}
    command = [sys.executable, "-Bc", WATCH]
    done = subprocess.run(command, cwd="entry", env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def compiled(events):
    return {event.removeprefix("compile ") for event in events if event.startswith("compile ")}


@pytest.mark.slow
def test_pepper_compiles_nothing_from_source_unless_its_kernels_are_spoilt(here):
    folder = packed("pepper:seed=1") / "cardlab"
    before, after, moves = watched()
    assert ("load _respond" in before, compiled(before), after) == (True, set(), [])
    (step,) = folder.glob("precompiled/step-*")
    step.write_text(step.read_text().replace("fadd", "fsub"))
    with (folder / "games/shortdeck/solved/response.py").open("a") as file:
        file.write("# edited\n")
    before, after, again = watched()
    assert compiled(before) & {"_step", "_respond", "bucket_of"} == {"_step", "_respond"}
    assert (after, again) == ([], moves)


@pytest.mark.slow
def test_no_branch_of_a_users_bot_waits_for_a_kernel(here):
    Path("branching.py").write_text(BRANCHING)
    packed("branching.py", GAME.with_settings(hands=999))
    before, after, _ = watched()
    assert (compiled(before), after) == ({"price"}, [])


@pytest.mark.slow
def test_a_chain_loads_the_bots_that_it_may_fall_on_and_reads_each_model_once(here):
    Path("frail.py").write_text(
        "import cardlab\nclass Frail(cardlab.Bot):\n"
        "    def act(self, view): return 1 // (self.game.settings['hands'] != 1000)\n"
    )
    packed("fallback:first=frail.py,then=bedrock", GAME.with_settings(hands=999))
    before, after, _ = watched()
    assert (before.count("model"), after) == (1, [])


@pytest.mark.slow
def test_pack_names_a_users_kernel_that_the_rehearsal_does_not_reach(here):
    Path("idle.py").write_text(BRANCHING.replace("view.street < 3", "view.hand_index < 900"))
    with pytest.warns(UserWarning, match=r"the kernel price \(idle.py\) was not called"):
        packed("idle.py")


def test_a_bot_that_is_slow_to_make_is_made_for_both_halves_before_the_match(monkeypatch):
    made, asked = [], []

    class Slow(cardlab.Bot):
        def __init__(self):
            made.append(self)

        def act(self, view):
            asked.append(self)
            return 1

    monkeypatch.setattr("cardlab.games.shortdeck.competition.agent._SLOW_SECONDS", -1.0)
    monkeypatch.setattr("cardlab.games.shortdeck.competition.agent._SPARE_SECONDS", 1e9)
    agent, counts = Agent(GAME, parse_spec(GAME, Slow)), []
    made.clear()
    for _ in range(3):
        agent.new_half({"config": {"num_hands": 1000}})
        agent.act({"observation": GAME.observation(GAME.start().view(0))})
        counts.append(len(made))
    assert (counts, len({id(bot) for bot in asked[-4:]})) == ([0, 0, 1], 4)
