"""Where a pack is written, and where it listens."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import run
from shortdeck_helpers import GAME

import cardlab
from cardlab.games.shortdeck.competition.packing import pack
from cardlab.loading.bot_specs import parse_spec
from cardlab.loading.shipped_games import shipped_names

# It ends the server just before the bind, so that no test ever listens on every address.
TELL_ADDRESS = """import os, runpy, sys
def tell(event, arguments):
    if event == "socket.bind":
        print(*arguments[1], flush=True)
        os._exit(0)
sys.addaudithook(tell)
runpy.run_path("agent.py", run_name="__main__")
"""


def packed(bot, out="entry"):
    return pack(GAME, parse_spec(GAME, bot), Path(out), "127.0.0.1", "us")


@pytest.fixture
def small(here, monkeypatch):
    """Where files may be written does not depend on how many there are, so one module will do."""

    def copy_one(target):
        target.mkdir(parents=True)
        shutil.copy(cardlab.__file__, target)

    monkeypatch.setattr("cardlab.games.shortdeck.competition.packing._copy_engine", copy_one)


def contents(folder="entry"):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def write(*names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("mine")


@pytest.mark.slow
def test_a_default_pack_listens_on_every_address_for_the_judge(here):
    assert run("pack", "station", "--out", "entry").returncode == 0
    code = Path("entry/agent.py").read_text()
    assert ("0.0.0.0" in code, 'os.environ.get("PORT"' in code) == (True, True)
    env = {name: value for name, value in os.environ.items() if name != "HOST"} | {"PORT": "8123"}
    for more, address in ({}, "0.0.0.0"), ({"HOST": "127.0.0.1"}, "127.0.0.1"):
        command = [sys.executable, "-c", TELL_ADDRESS]
        said = subprocess.run(command, cwd="entry", env=env | more, capture_output=True, text=True)
        assert said.stdout.split() == [address, "8123"], said.stderr


@pytest.mark.slow
def test_a_pack_in_a_repository_replaces_an_earlier_pack_and_nothing_else(here):
    write("entry/.git/HEAD", "entry/README.md", "entry/tests/test_agent.py", "entry/bot/notes.md")
    packed("station")
    write("entry/cardlab/notes.md")
    own = {path: data for path, data in contents().items() if data == b"mine"}
    agent = Path("entry/agent.py")
    agent.write_bytes(agent.read_bytes().replace(b"\n", b"\r\n"))  # as Git may check it out
    packed("chart")
    assert (len(own), own.items() <= contents().items()) == (5, True)
    assert sorted(path.name for path in Path("entry/bot").iterdir()) == ["1-chart.toml", "notes.md"]
    assert list(Path().iterdir()) == [Path("entry")]


@pytest.mark.parametrize("earlier", [False, True])
@pytest.mark.parametrize("name", ["agent.py", "requirements.txt", "bot", "cardlab/__init__.py"])
def test_a_users_file_in_the_way_is_named_and_nothing_is_written(small, name, earlier):
    if earlier:
        packed("station")
        shutil.rmtree(f"entry/{name}", ignore_errors=True)
    write(f"entry/{name}")
    before = contents()
    with pytest.raises(cardlab.UserError, match=f"entry/{name} is in the way"):
        packed("chart")
    assert contents() == before


def test_nothing_is_written_through_a_link(here, small):
    write("elsewhere/notes.md", "entry/README.md")
    Path("entry/bot").symlink_to(here / "elsewhere")
    with pytest.raises(cardlab.UserError, match="entry/bot is in the way"):
        packed("chart")
    assert list(contents("elsewhere")) == [Path("elsewhere/notes.md")]


def test_a_pack_without_its_list_of_files_is_replaced(small):
    packed("station")
    Path("entry/cardlab/packed.txt").unlink()
    assert "1-chart.toml" in (packed("chart") / "agent.py").read_text()


def test_a_pack_has_every_module_but_the_other_games(here):
    def modules(root):
        return {path.relative_to(root) for path in root.rglob("*.py")}

    missing = modules(Path(cardlab.__file__).parent) - modules(packed("station") / "cardlab")
    others = {("games", name) for name in shipped_names() if name != GAME.name}
    assert {path.parts[:2] for path in missing} == others
