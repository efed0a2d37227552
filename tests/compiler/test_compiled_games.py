"""Real compilations, of rules and bots that use much of Python."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from harness import run, run_json

import cardlab
from cardlab.arena.blocks import Block, BlockOptions, play_blocks
from cardlab.compiler import activation, cache, lockstep, preparation
from cardlab.compiler.units import CompilationError
from cardlab.core.deals.repair import _Repair
from cardlab.core.rng import Rng
from cardlab.loading.bot_specs import parse_spec

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not cardlab.COMPILED, reason="the engine is not compiled"),
]

GAME = Path(__file__).parents[1] / "sample_games" / "every_construct.py"
HIGHEST, LOWEST = f"{GAME}:Highest", f"{GAME}:Lowest"
PAST_THE_RARE_DEAL = 700


@pytest.fixture(scope="module")
def shared_cache(tmp_path_factory):
    """Two commands fill it at once. The folder serves every process of the test run."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base) / "compiled-games"
    command = [sys.executable, "-m", "cardlab", "compile", GAME, "--bots", HIGHEST]
    variables = os.environ | {"CARDLAB_CACHE": str(folder), "CARDLAB_COMPILE": ""}
    both = [subprocess.Popen(command, env=variables, stdout=subprocess.PIPE) for _ in range(2)]
    assert all(b"are compiled" in process.communicate()[0] for process in both)
    assert len([*folder.rglob("*.library")]) == 2
    return folder


@pytest.fixture
def cached(shared_cache, here, monkeypatch):
    shutil.copytree(shared_cache, here / "cache")
    monkeypatch.setenv("CARDLAB_CACHE", str(here / "cache"))
    monkeypatch.setenv("CARDLAB_COMPILE", "")
    activation._failures.clear()
    return here / "cache" / "compiled"


def both_ways(monkeypatch, *bots, rare="types", **options):
    found = []
    for setting in "", "0":
        monkeypatch.setenv("CARDLAB_COMPILE", setting)
        result = cardlab.match(cardlab.load_game(GAME, rare=rare), *bots, **options).to_dict()
        assert result.pop("compiled_rules") == (setting == "")
        found.append(result | {"cpu_seconds": None})
    assert found[0] == found[1]
    return found[0]


def test_compile_says_what_is_compiled_and_what_is_left(cached):
    result = run_json("compile", GAME, "--bots", HIGHEST)
    assert (result["compiled"], result["reason"], result["bots"][0]["compiled"]) == (
        True,
        None,
        True,
    )
    (left,) = result["interpreted"]
    assert re.fullmatch(r"untranslated imports; move .* \(every_construct.py, line \d+\)", left)


def test_the_compiled_code_is_what_plays_and_a_rare_branch_may_change_any_type(cached, monkeypatch):
    game = cardlab.load_game(GAME)
    specs = [parse_spec(game, HIGHEST)]
    approved = preparation.AutoCompiler(game).consider(specs)

    def rare_game():
        state = game.start(0, 333)
        state.apply(state.legal_actions()[0])
        return type(state) is game.state, repr(state.moves_made), [*game.compiled_acts]

    assert activation.run_compiled(game, specs, approved, rare_game) == (
        False,
        "1.0",
        [specs[0].kind],
    )
    assert rare_game() == (True, "1.0", [])
    result = both_ways(monkeypatch, HIGHEST, "random", games=PAST_THE_RARE_DEAL, workers=1)
    assert result["errors"] == [0, 0]
    block = Block("match", ("a", "a"), 0, ((0, 1),), 330, 10)
    play_blocks(game, "0", {"a": specs[0]}, [block], BlockOptions(compiled=approved))
    assert not activation._failures, "it fell back to the interpreter"


def compiled_rules(game):
    return activation.compiled(game, {game.state: activation.unit_of(game, game.state)})


def rare_move(game):
    state = game.start(0, 333)
    state.apply(state.legal_actions()[0])
    return state


def test_the_corners_of_python_keep_their_meaning(cached):
    game = cardlab.load_game(GAME, rare="corners")
    with compiled_rules(game):
        state = rare_move(game).copy()
    assert type(state) is not game.state
    assert repr(state.corners) == repr(rare_move(game).corners)
    assert state.tally["new"] == 3


@pytest.mark.parametrize("rare", ["key", "lambda"])
def test_an_inner_function_that_calls_itself_for_ever_does_not_overflow_the_stack(cached, rare):
    game = cardlab.load_game(GAME, rare=rare)
    with compiled_rules(game), pytest.raises(RecursionError):
        rare_move(game)


def test_a_deal_is_repaired_by_the_same_count_of_lines(cached):
    game = cardlab.load_game(GAME, rare="deal")

    def repaired(seed):
        repair = _Repair(game.start(seed).view(0), Rng(seed))
        return repair.climb(50), repair.tries, repair._lines

    expected = [*map(repaired, range(5))]
    with compiled_rules(game):
        assert [*map(repaired, range(5))] == expected


def test_an_endless_search_of_a_generator_is_given_up(cached):
    game = cardlab.load_game(GAME, rare="endless")
    with compiled_rules(game) as is_unchanged:
        with pytest.raises(TimeoutError):
            rare_move(game)
        assert not is_unchanged()


def test_searches_and_two_bots_that_share_a_library_agree_on_two_workers(cached, monkeypatch):
    search = f"ismcts:simulations=20,playout={HIGHEST}"
    both_ways(monkeypatch, search, "search:simulations=20", games=4, workers=1)
    assert both_ways(monkeypatch, HIGHEST, LOWEST, games=200, workers=2)["mean_payoff"] > 2


def test_a_forfeit_has_the_bots_line_and_an_unforeseen_attribute_causes_none(cached, monkeypatch):
    result = both_ways(monkeypatch, LOWEST, "random", games=PAST_THE_RARE_DEAL, workers=1)
    assert re.search(
        r"a rare fault \(every_construct.py, line \d+\)", result["forfeits"][0]["error"]
    )
    options = {"games": PAST_THE_RARE_DEAL, "workers": 1, "rare": "attribute"}
    assert both_ways(monkeypatch, "random", **options)["errors"] == [0]


@pytest.mark.parametrize(("rare", "error"), [("error", "IndexError"), ("recursion", "Recursion")])
def test_a_rare_mistake_in_the_rules_names_its_line(cached, rare, error):
    words = "match", GAME, "random", "--set", f"rare={rare}", "--games", PAST_THE_RARE_DEAL
    done = run(*words, "--workers", 1)
    assert done.returncode == 2
    assert re.search(rf"deal 333\): {error}.*every_construct.py, line \d+", done.stderr)


def test_check_passes_on_the_compiled_path(cached):
    game = cardlab.load_game(GAME)
    with compiled_rules(game):
        assert type(game.start()) is not game.state
        assert cardlab.check_game(game, games=3).ok


def test_lockstep_refuses_code_that_plays_differently(cached):
    game = cardlab.load_game(GAME)
    unit = activation.unit_of(game, game.state)
    lockstep.compare(game, game.state, unit, None, 0, 100)

    class Wrong:
        def values(self, game):
            return [13 if v == 14 and type(v) is int else v for v in unit.constants.values(game)]

    with pytest.raises(CompilationError, match=r"gave other \w+.* \(deal 0, move 1[23]\)"):
        lockstep.compare(game, game.state, replace(unit, constants=Wrong()), None, 0, 100)


def test_a_cache_that_may_not_be_written_is_still_used(cached, monkeypatch):
    activation._loaded.clear()
    allows, changed = os.access, cached.stat().st_mtime_ns
    monkeypatch.setattr(os, "access", lambda path, how: path != cached and allows(path, how))
    game = cardlab.load_game(GAME)
    assert preparation.prepare(game, game.state, None, False).digest
    assert cached.stat().st_mtime_ns == changed


def test_ctrl_c_during_the_comparison_keeps_a_library_that_has_passed_before(cached, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(lockstep, "compare", interrupted)
    game = cardlab.load_game(GAME)
    with pytest.raises(KeyboardInterrupt):
        preparation.prepare(game, game.state, None, False)
    assert cache.find(activation.unit_of(game, game.state))


def test_a_damaged_library_is_never_loaded_and_a_long_run_builds_it_again(
    cached, monkeypatch, capsys
):
    for file in cached.glob("*.library"):
        file.write_bytes(file.read_bytes()[:-100] + bytes(100))
    assert not cardlab.match(GAME, "random", games=2, workers=1).compiled_rules
    monkeypatch.setattr(preparation, "WORTH_COMPILING", 0)
    assert cardlab.match(GAME, "random", games=2, workers=1).compiled_rules
    assert "Compiling the rules of every_construct" in capsys.readouterr().err
    game = cardlab.load_game(GAME)
    assert cache.find(activation.unit_of(game, game.state))
