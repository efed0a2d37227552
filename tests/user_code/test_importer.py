import subprocess
import sys
from pathlib import Path

import pytest
from harness import environment, run_json

BOT = """import cardlab
import {}
class Mine(cardlab.Bot):
    def act(self, view):
        return {}
"""


def python(script, **variables):
    Path("script.py").write_text(script)
    command = [sys.executable, "script.py"]
    return subprocess.run(command, capture_output=True, text=True, env=environment() | variables)


@pytest.mark.slow
@pytest.mark.parametrize(("workers", "late"), [(1, False), (2, False), (1, True)])
def test_two_versions_of_a_bot_each_import_their_own_helper(here, workers, late):
    parts = ("os", "__import__('helper').ACTION") if late else ("helper", "helper.ACTION")
    for folder, action in (("old", 0), ("new", 1)):
        Path(folder).mkdir()
        Path(folder, "helper.py").write_text(f"ACTION = {action}")
        Path(folder, "bot.py").write_text(BOT.format(*parts))
    result = run_json("match", "kuhn", "new/bot.py", "old/bot.py", "--workers", workers)
    assert result["mean_payoff"] == 1  # the new one always bets, and the old one always folds


@pytest.mark.slow
def test_a_script_needs_no_guard_and_may_grow_its_run_but_not_change_its_bot(here):
    def script(action, games):
        play = f"cardlab.match('kuhn', Mine, 'random', games={games}, workers=2, out='run')"
        return python(BOT.format("os", action) + f"print({play}.games)")

    assert script(0, 2000).stdout == "2000\n"
    assert script(0, 4000).stdout == "4000\n"
    assert "Mine.act, which Mine uses, has changed since" in script(1, 4000).stderr


@pytest.mark.slow
def test_a_scripts_bot_that_cannot_reach_a_worker_is_explained(here):
    script = BOT.format("threading\nLOCK = threading.Lock()", "int(LOCK.locked())")
    done = python(script + "cardlab.match('kuhn', Mine, workers=2)")
    assert "UserError: a bot or game defined in this script" in done.stderr


def test_states_deep_in_a_search_tree_are_freed_safely(here):
    script = """import cardlab
state = cardlab.load_game("gabo").start()
for _ in range(5):
    node = None
    for _ in range(300):
        node = [state.copy(), node]
"""
    assert python(script, PYTHONMALLOC="debug").returncode == 0
