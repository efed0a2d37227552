import contextlib
import os
import shlex
import shutil
import signal
import sqlite3
import statistics
import subprocess
import time
import tomllib
import warnings
from pathlib import Path

import pytest
from aim import TRAINING, Aim, Archer, Wall, action, power_of, true_win_rate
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
from cardlab import Bot, Family, Option
from cardlab.runs.store import read_run


def tune(bot="archer", game="aim.py", **options):
    return cardlab.tune(game, bot, **{"workers": 1} | options)


def same_but_for_its_place(result):
    return timeless(result) | {"spec": None, "command": None}


def generations(folder):
    with (
        contextlib.suppress(sqlite3.Error),
        contextlib.closing(sqlite3.connect(f"file:{folder}/run.sqlite?mode=ro", uri=True)) as db,
    ):
        return dict(db.execute("SELECT * FROM run WHERE name LIKE 'generation%'").fetchall())
    return {}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "power"),
    [({"games": 30_000}, 17), ({"method": "random"}, 13), ({"method": "hill"}, 13)],
)
def test_each_method_climbs_and_measures_its_winner_truly(options, power):
    result = tune(**options)
    assert power_of(result.params) >= power  # from 5, of a possible 17
    low, high = result.check.new_ci
    truth = true_win_rate(action(power_of(result.params)), TRAINING)
    assert result.check.new == pytest.approx(truth, abs=high - low)
    assert result.check.old == pytest.approx(true_win_rate(action(5), TRAINING), abs=0.03)
    assert "the winner does better than archer" in str(result)


@pytest.mark.slow
@pytest.mark.parametrize(("method", "count", "each"), [("random", 24, 200), ("hill", 30, 352)])
def test_the_published_methods_have_their_sizes_and_drop_the_poor_early(method, count, each):
    result = tune(method=method, check_games=4)
    assert result.candidates == count
    assert result.dropped > count / 3
    assert count * each / 4 < result.games < count * each * (1 if method == "random" else 1.2)


def test_the_winners_file_is_a_bot_spec_that_names_its_command():
    result = tune(games=3000, seed="s", game=cardlab.load_game("aim.py", wind=2))
    stored = tomllib.loads(Path(result.spec).read_text())
    assert stored["command"] == "cardlab tune aim.py archer --set wind=2 --games 3000 --seed s"
    assert (stored["game"], stored["settings"]) == ("aim", {"wind": 2})
    bot = cardlab.load_bot(cardlab.load_game("aim.py", wind=2), result.spec)
    assert bot.params == result.params != cardlab.load_bot(bot.game, "archer").params


@pytest.mark.slow
@pytest.mark.parametrize("games", [200, 700, 5000])
def test_a_budget_in_games_is_kept_to(games):
    assert 0.6 * games < tune(games=games).games <= games + 8


def test_candidates_meet_the_same_deals():
    result = tune(sweep="idle=0,0.3,1", games_each=40)
    assert len({point.score for point in result.grid}) == 1
    assert (result.dropped, result.check.gain) == (0, 0)


@pytest.mark.slow
def test_what_picked_the_winner_does_not_measure_it():
    """The candidates differ only in their luck, so the one that looks best is no better."""
    flattery, gains = [], []
    for seed in range(12):
        sweep = "luck=" + ",".join(map(str, range(10)))
        result = tune("archer:x=6,wobble=8", sweep=sweep, games_each=12, check_games=200, seed=seed)
        flattery.append(max(point.score for point in result.grid) - result.grid[0].score)
        gains.append(result.check.gain)
    assert statistics.fmean(flattery) > 0.05
    assert abs(statistics.fmean(gains)) < 0.015


def test_a_sweep_plays_every_point_of_its_grid_to_the_end():
    result = tune(sweep=["x=1,4,7", "sign=rock,paper"], games=8000)
    assert [tuple(point.params.values()) for point in result.grid] == [
        (x, sign) for x in (1, 4, 7) for sign in ("rock", "paper")
    ]
    for point in result.grid:
        power = power_of(result.params | point.params)
        truth = true_win_rate(action(power, point.params["sign"]), TRAINING)
        assert point.score == pytest.approx(truth, abs=point.score_ci[1] - point.score_ci[0])
    assert (result.params["x"], result.params["sign"], result.dropped) == (7, "paper", 0)
    assert [level.value for level in result.effects[0].levels] == [1, 4, 7]


@pytest.mark.slow
def test_effects_show_the_peak_of_a_parameter_that_matters_and_nothing_for_one_that_does_not():
    x, _, idle = tune(method="random", candidates=240, games_each=40).effects
    peak = max(x.levels, key=lambda level: level.effect)
    assert abs(peak.value - 7) < 1
    assert peak.effect_ci[0] > x.levels[0].effect_ci[1] + 0.1
    assert max(abs(level.effect) for level in idle.levels) < 0.03


@pytest.mark.slow
def test_a_parameter_that_only_drifts_as_the_score_rises_gets_no_credit():
    idle = tune(games=20_000).effects[2]
    assert sum(not low < 0 < high for low, high in (x.effect_ci for x in idle.levels)) <= 1


@pytest.mark.slow
def test_only_the_parameters_asked_for_are_fitted_and_within_the_range_given():
    result = tune(params="x=3..5,sign", games=8000)
    assert 4 < result.params["x"] <= 5
    assert (result.params["y"], result.params["sign"]) == (6, "paper")


@pytest.mark.slow
def test_payoff_can_be_the_objective():
    result = tune(objective="payoff", against="wall", games=6000)
    # Each deal is played from both seats, so the cards cancel exactly.
    assert (result.check.new, result.check.old) == (power_of(result.params) - 10, -5)


@pytest.mark.slow
def test_payoff_a_round_is_what_a_match_calls_so():
    game = cardlab.load_game("gabo", target=30)
    ablation = cardlab.ablate(
        game, "apex", parts="tracker", against="duel", objective="round", games=20, workers=1
    )
    match = cardlab.match(game, "apex", "duel", games=20, workers=1)
    assert ablation.score == pytest.approx(match.mean_payoff_per_round)


@pytest.mark.slow
def test_a_bot_alone_at_the_table_is_tuned_by_its_payoff():
    game = cardlab.load_game("gabo", players=1, max_rounds=1, max_turns=10)
    result = tune("duel:swap_delta=6", game, params="swap_delta", games=1500)
    assert (result.objective, result.bots) == ("payoff", ["duel:swap_delta=6"])
    assert result.check.gain_ci[0] > 0


@pytest.mark.slow
def test_no_held_out_bot_is_ever_made():
    made = []

    class Spy(Wall):
        def __init__(self):
            made.append(self.params["sign"])

    class Watched(Aim):
        roster = (Aim.roster[0], cardlab.RosterBot("wall", "", Spy))

    tune(game=Watched(), games=1000)
    assert set(made) == {"rock"}
    cardlab.zoo(Watched(), "archer", games=2, workers=1)
    assert set(made) == {"rock", "scissors"}


@pytest.mark.slow
@pytest.mark.parametrize(
    "against",
    [
        "shears",
        "SHEARS",
        "wall:sign=scissors",
        "wall:seed=3,sign=Scissors",
        "alias.toml",
        "rocks,shears",
    ],
)
def test_a_held_out_bot_cannot_be_named_as_an_opponent(against):
    Path("alias.toml").write_text('bot = "wall"\n[params]\nsign = "scissors"')
    for command in (tune, lambda **given: cardlab.ablate("aim.py", "archer", **given)):
        with pytest.raises(cardlab.UserError, match="held-out family"):
            command(against=against)


@pytest.mark.slow
def test_the_result_is_the_same_on_two_workers():
    one, two = (tune(games=4000, workers=count, out=f"on {count}") for count in (1, 2))
    assert same_but_for_its_place(one) == same_but_for_its_place(two)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "then"),
    [
        ({"games": 3500}, {"games": 9000}),
        ({"games": 300}, {"candidates": 28, "method": "CMA-ES"}),
        ({"sweep": "x=1,2"}, {"sweep": "x=1,2", "games": 9000}),
        ({"method": "random", "candidates": 10}, {"method": "random", "candidates": 30}),
    ],
)
def test_a_larger_budget_extends_a_run_to_what_a_fresh_one_gives(first, then):
    short = tune(**first, out="run")
    assert tune(**first, out="run") == short
    assert same_but_for_its_place(tune(**then, out="run")) == same_but_for_its_place(tune(**then))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"games": 500}, "may grow but not shrink"),
        ({"games": None, "candidates": 1}, "gone further than this budget"),
        ({"method": "hill"}, "method=none, not hill"),
        ({"against": "wall"}, "against=none, not wall"),
        ({"bot": "archer:x=1"}, "its bots are archer"),
    ],
)
def test_another_run_is_not_mixed_into_the_folder(change, reason):
    first = tune(games=4000, out="run")
    with pytest.raises(cardlab.UserError, match=reason):
        tune(**{"games": 4000, "out": "run"} | change)
    assert read_run(Path("run"))[1] == first.to_dict()
    assert tomllib.loads(Path(first.spec).read_text())["params"] == first.params


@pytest.mark.slow
def test_an_edited_field_is_not_mixed_into_the_folder():
    Path("field.toml").write_text('[[family]]\nname = "a"\nbots = ["wall"]')
    tune(games=600, field="field.toml", out="run")
    Path("field.toml").write_text('[[family]]\nname = "a"\nbots = ["wall:power=3"]')
    with pytest.raises(cardlab.UserError, match="its opponents have changed"):
        tune(games=600, field="field.toml", out="run")


@pytest.mark.slow
def test_someone_elses_parameter_file_is_never_overwritten():
    Path("params.toml").write_text("# mine")
    with pytest.raises(cardlab.UserError, match="but no run"):
        tune(games=600, out=".")
    assert Path("params.toml").read_text() == "# mine"


@pytest.mark.slow
def test_a_run_on_a_time_budget_records_the_count_that_repeats_it():
    timed = tune(minutes=0.04)
    assert tune(minutes=0.04) == timed
    assert "--minutes" not in timed.command
    again = call_json(*shlex.split(timed.command)[1:], "--workers", 1)
    assert timeless(again) == timeless(timed) | {"spec": again["spec"]}


@pytest.mark.slow
@needs_compiled
@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_keeps_its_generations_and_resumes_to_the_same_result(stop):
    words = ["tune", "aim.py", "archer", "--games", "20000", "--workers", "2"]
    process = subprocess.Popen(
        [*COMMAND, *words, "--out", "run"],
        env=environment(),
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    while len(finished := generations("run")) < 3:
        assert process.poll() is None
        time.sleep(0.02)
    os.killpg(process.pid, stop)
    _, said = process.communicate()
    assert process.returncode == (130 if stop == signal.SIGINT else -signal.SIGKILL)
    assert ("the same command resumes" in said) == (stop == signal.SIGINT)
    assert cardlab.load_bot(cardlab.load_game("aim.py"), "run/params.toml").params["x"] != 2
    resumed = call_json(*words, "--out", "run")
    assert finished.items() < generations("run").items()  # CPU times and all: not played again
    assert same_but_for_its_place(resumed) == same_but_for_its_place(tune(games=20_000))


@pytest.mark.slow
def test_a_finished_generations_games_are_not_kept():
    tune(games=5000, out="run")
    with contextlib.closing(sqlite3.connect("run/run.sqlite")) as db:
        assert db.execute("SELECT DISTINCT stage FROM blocks").fetchall() == [("check",)]


@pytest.mark.slow
def test_a_users_class_is_found_again_from_wherever_its_file_is_used(monkeypatch):
    result = tune("aim.py:Archer", games=600, out="deep/run")
    monkeypatch.chdir("deep")
    bot = cardlab.load_bot(cardlab.load_game("../aim.py"), "run/params.toml")
    assert (type(bot).__name__, bot.params) == ("Archer", result.params)
    monkeypatch.chdir("..")
    shutil.copy(result.spec, "best.toml")
    assert cardlab.load_bot(bot.game, "best.toml").params == result.params


@pytest.mark.slow
def test_from_defaults_forgets_the_file_that_it_starts_from():
    Path("good.toml").write_text('bot = "archer:y=4"\n[params]\nx = 7')
    for fresh, x in ((False, 7), (True, 2)):
        effects = tune("good.toml", from_defaults=fresh, games=200).effects
        assert [effect.start for effect in effects[:2]] == [x, 4]


@pytest.mark.slow
def test_candidates_that_crash_lose_and_are_reported():
    class Brittle(Archer):
        def act(self, view):
            return super().act(view) if self.params["x"] < 5 else 1 / 0

    result = tune(Brittle, games=12_000)
    assert 3 < result.params["x"] < 5
    assert result.errors[0] > 0 == sum(result.errors[1:])
    assert {forfeit["bot"] for forfeit in result.forfeits} == {"Brittle"}
    assert result.spec is None  # no file could name a class that lives in a function


@pytest.mark.slow
def test_a_bot_that_learns_is_measured_by_whole_blocks():
    lives = []

    class Learner(Bot):
        PARAMETERS = (Option("power", 3, 0, 20),)

        def __init__(self):
            self.games = []
            lives.append(self.games)

        def act(self, view):
            return action(self.params["power"])

        def on_end(self, view):
            self.games.append(1)

    result = tune(Learner, against="wall", method="hill", candidates=3, games_each=30)
    assert {len(games) for games in lives if games} == {Aim.block_deals}
    assert result.check_games == 4 * 2 * Aim.block_deals
    with pytest.raises(cardlab.UserError, match="LEARNS = False"):
        tune(Learner, games=500)


def test_a_field_with_nothing_to_train_on_is_refused():
    class Closed(Aim):
        field = (Family("all", ("wall",), held_out=True),)

    with pytest.raises(cardlab.UserError, match="no training family"):
        tune(game=Closed())


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("random", "random has no number to fit"),
        ("archer --method cmas", "did you mean 'cmaes'?"),
        ("archer --objective win", "did you mean 'wins'?"),
        ("archer --against rock", "did you mean 'rocks'?"),
        ("archer --params idel", "did you mean 'idle'?"),
        ("archer --params luck", "luck has no range"),
        ("archer --params x=5..2", "a range is x=LOW..HIGH"),
        ("archer --params x=0..11", "the nearest is x=10"),
        ("archer --sweep x", "a sweep lists values"),
        ("archer --sweep x=1,eleven", "x must be a number"),
        ("archer --sweep x=1 --sweep X=2", "x is swept twice"),
        ("archer --sweep x=1 --method hill", "takes no --method"),
        ("archer --minutes 0", "minutes must be a number, above 0"),
        ("archer --minutes nan", "minutes must be a number, above 0"),
        ("archer --minutes 1e-9", "the time ran out"),
        ("archer --games 1000 --check-games 500", "would use up all of --games"),
        ("archer --out ~nobody-at-all/run", "no known user"),
        ("archer --games 0", "games must be from 1"),
    ],
)
def test_a_mistake_gets_one_line(words, message):
    from cardlab.cli.main import app_for

    with pytest.raises(cardlab.UserError) as refusal:
        app_for(["tune"])(["tune", "aim.py", *words.split()], standalone_mode=False)
    assert message in str(refusal.value)


@pytest.mark.slow
def test_the_command_says_where_its_file_is():
    done = call("tune", "aim.py", "archer", "--games", 600, "--workers", 1)
    (path,) = Path("runs").glob("tune-aim-archer-*/params.toml")
    assert f"Parameters: {path}" in done.stdout
    assert call("report", path.parent).stdout == done.stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("against", "stale"), [("classics", []), ("champions", ["tempest", "cyclone"])]
)
def test_only_stale_opponents_that_play_are_warned_of(against, stale):
    with warnings.catch_warnings(record=True, action="always") as warned:
        tune("cyclone", cardlab.load_game("gabo", max_rounds=1), against=against, games=1)
    assert [str(warning.message).split()[0] for warning in warned] == stale


@pytest.mark.slow
def test_a_stored_tuning_run_of_format_1_opens_and_extends():
    shutil.copytree(ROOT / "tests/stored/tune-format-1", "run")
    game = cardlab.load_game("gabo", max_rounds=2)
    stored = call_json("report", "run")
    with warnings.catch_warnings(action="error"):
        assert cardlab.load_bot(game, "run/params.toml").params.items() >= stored["params"].items()
    options = {"against": "forge", "method": "hill", "games_each": 20}
    again = tune("duel", game, candidates=6, out="run", **options)
    assert (again.cpu_seconds, again.spec) == (stored["cpu_seconds"], "run/params.toml")
    extended, fresh = (
        tune("duel", game, candidates=9, out=out, **options) for out in ("run", None)
    )
    assert same_but_for_its_place(extended) == same_but_for_its_place(fresh)


@pytest.mark.slow
@pytest.mark.parametrize("options", [{"method": "random"}, {"method": "hill", "candidates": 60}])
def test_a_parameter_that_changes_only_luck_is_seldom_shown_an_effect(options):
    options |= {"params": "luck=0..1,idle", "games_each": 20, "check_games": 4}
    runs = [tune("archer:x=6,wobble=8", seed=seed, **options) for seed in range(15)]
    intervals = [run.effects[0].levels[0].effect_ci for run in runs]
    assert sum(not low < 0 < high for low, high in intervals) <= 2


@pytest.mark.slow
def test_a_start_outside_the_range_given_cannot_win():
    assert tune("archer:x=7", params="x=0..2", method="hill", candidates=3).params["x"] <= 2


def test_a_field_of_ones_own_does_not_open_the_games_held_out_family():
    Path("field.toml").write_text('[[family]]\nname = "a"\nbots = ["wall:sign=scissors"]')
    with pytest.raises(cardlab.UserError, match="held-out family shears"):
        tune(field="field.toml")


def test_a_held_out_search_is_known_whatever_its_playout_bot_is_called():
    with pytest.raises(cardlab.UserError, match="held-out family searchers"):
        tune("search", "kuhn", against="search:simulations=32,playout=random:seed=1")


@pytest.mark.slow
def test_the_clock_is_read_after_every_block(monkeypatch):
    moves = []

    class Slow(Archer):
        def act(self, view):
            moves.append(1)
            return super().act(view)

    monkeypatch.setattr(time, "monotonic", lambda: len(moves))  # a second a move
    with pytest.raises(cardlab.UserError, match="the time ran out"):
        tune(Slow, against="wall", minutes=0.1)
    assert len(moves) <= 2 * 13  # one candidate's first heat


@pytest.mark.slow
def test_hill_climbing_can_turn_a_switch():
    assert tune("archer:steady=false", params="steady", method="hill", games_each=80).params[
        "steady"
    ]
