"""A search keeps to its budget, in playouts, time and memory, and repeats exactly."""

import itertools
import signal
import time
import tracemalloc

import pytest
from harness import SOURCE, needs_compiled, run_json, timeless
from search_games import Lock, guided

import cardlab

both = pytest.mark.parametrize("bot", ["search", "ismcts"])


def playouts(spec, tick=lambda: None):
    """Return how many playouts a bot makes for a choice between two moves."""
    count = itertools.count()

    def stop(self, state, view):
        next(count)
        tick()
        return [0, 0]

    game = guided(Lock, stop=stop)
    cardlab.load_bot(game, spec).act(game.start().view(0))
    return next(count)


@pytest.mark.parametrize(
    ("spec", "count"),
    [
        ("ismcts:simulations=37", 37),
        ("search:simulations=37", 36),
        ("search:simulations=1", 2),
        ("search:deals=12", 24),
    ],
)
def test_it_makes_the_playouts_that_it_is_given(spec, count):
    assert playouts(spec) == count


@both
def test_on_a_clock_it_searches_until_the_time_is_spent(bot, monkeypatch):
    ticks = []
    monkeypatch.setattr(time, "perf_counter", lambda: len(ticks) / 1024)
    assert playouts(f"{bot}:ms=500,simulations=3", lambda: ticks.append(None)) == 512


@both
def test_a_clock_that_has_run_out_still_gives_a_legal_move(bot):
    game = cardlab.load_game("gabo", max_rounds=1)
    result = cardlab.match(game, f"{bot}:playout=apex,ms=0.0001", "apex", games=4, workers=1)
    assert result.errors == [0, 0]


@needs_compiled
@both
def test_a_signal_interrupts_a_long_search(bot):
    game = cardlab.load_game("gabo")
    endless = cardlab.load_bot(game, f"{bot}:simulations=10000000,shortlist=false,stop=false")
    view = game.start().view(0)
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
    try:
        with pytest.raises(KeyboardInterrupt):
            endless.act(view)
    finally:
        signal.signal(signal.SIGVTALRM, before)


@pytest.mark.slow
@needs_compiled
@pytest.mark.parametrize("spec", ["search:playout=apex", "ismcts:playout=apex,patience=1"])
def test_memory_is_bounded_by_the_budget_and_given_back(spec):
    game = cardlab.load_game("gabo")
    view = game.start().view(0)
    for simulations, decisions in ((100, 50), (10_000, 2)):
        bot = cardlab.load_bot(game, f"{spec},shortlist=false,simulations={simulations}")
        bot.act(view)
        tracemalloc.start()
        for _ in range(decisions):
            bot.act(view)
        kept, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert 8 * simulations < peak < 100_000 + 250 * simulations
        assert kept < 10_000


SHORT_GABO = "gabo --set max_rounds=1 --set max_turns=6 --games 2"


@pytest.mark.slow
@needs_compiled
@pytest.mark.parametrize(
    "words",
    [
        "leduc --games 60 ismcts:simulations=40 search:simulations=12",
        f"{SHORT_GABO} ismcts:playout=apex,simulations=20,patience=2 searcher:deals=2",
        f"{SHORT_GABO} search:playout=beginner,simulations=9 searcher:deals=1,perfect_info=true",
    ],
)
def test_a_seeded_search_repeats_exactly_compiled_or_interpreted(words):
    command = "match", *words.split(), "--workers", 1, "--seed"
    compiled = timeless(run_json(*command, 1))
    assert compiled["errors"] == [0, 0]
    assert timeless(run_json(*command, 1, source=SOURCE)) == compiled


@both
def test_the_seed_alone_decides_a_close_choice(bot):
    game = cardlab.load_game("leduc")
    view = game.start().view(0)

    def line(seed):
        searcher = cardlab.load_bot(game, f"{bot}:simulations=4", seed)
        return [searcher.act(view) for _ in range(40)]

    assert line(1) == line(1) != line(2)
