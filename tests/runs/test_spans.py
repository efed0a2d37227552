"""However blocks are packed into rows, the store gives back what was played."""

import contextlib
import functools
from dataclasses import replace
from pathlib import Path

import pytest
from harness import timeless
from hypothesis import given, settings
from hypothesis import strategies as st

import cardlab
from cardlab.arena.blocks import Block, play_blocks
from cardlab.arena.schedules import RoundRobin
from cardlab.loading.bot_specs import parse_spec
from cardlab.runs.description import describe
from cardlab.runs.runner import Runner
from cardlab.runs.spans import pack_spans
from cardlab.runs.store import open_run, row_of, stored_run
from cardlab.workers import executors as workers

pytestmark = pytest.mark.usefixtures("unrendered_charts")

GAME = cardlab.load_game("gabo", max_rounds=1)
SPECS = {name: parse_spec(GAME, name) for name in ("apex", "beginner")}
RUN = describe("ladder", GAME, "s", [*SPECS.values()], {}, {})
BLOCKS = 8
ALL = Block("pairs", (*SPECS,), 0, ((0, 1), (1, 0)), 0, 3 * BLOCKS, BLOCKS)

LEARNER = """
import cardlab
class Learner(cardlab.Bot):
    def act(self, view):
        return view.legal_actions()[0]
    def on_end(self, view):
        pass
"""
FITFUL = """
import cardlab
class Fitful(cardlab.Bot):
    def act(self, view):
        return -1 if self.rng.random() < 0.004 else self.rng.choice(view.legal_actions())
"""

ranges = st.lists(st.integers(0, BLOCKS), min_size=2, max_size=2, unique=True).map(
    lambda ends: range(min(ends), max(ends))
)


@functools.cache
def played(block):
    return play_blocks(GAME, "s", SPECS, [block])[0]


def rows_of(span):
    return [
        row_of(*done)
        for done in pack_spans((block, played(block)) for block in span.single_blocks())
    ]


def by_seating(blocks, name):
    arrays = [getattr(played(block), name) for block in blocks]
    firsts, seconds = [a[: len(a) // 2] for a in arrays], [a[len(a) // 2 :] for a in arrays]
    return b"".join(firsts + seconds)


@settings(max_examples=60)
@given(st.lists(ranges, max_size=4), ranges)
def test_any_span_is_found_if_all_of_it_was_stored_and_else_its_gaps_are(puts, numbers):
    with open_run(None, RUN) as store:
        for put in puts:
            store.put([row for gap in store.gaps(ALL.within(put)) for row in rows_of(gap)])
        stored, wanted = {number for put in puts for number in put}, ALL.within(numbers)
        assert [(block.number, block.first_deal, block.deals) for block in store.blocks()] == [
            (number, 3 * number, 3) for number in sorted(stored)
        ]
        assert store.last_number("pairs") == max(stored, default=-1)
        lacking = [number for gap in store.gaps(wanted) for number in gap.numbers]
        assert lacking == [number for number in numbers if number not in stored]
        found, blocks = store.find(wanted), wanted.single_blocks()
        assert (found is None) == bool(lacking)
        if found:
            for name in ("payoffs", "ranks", "rounds"):
                assert getattr(found, name) == by_seating(blocks, name)
            assert found.decisions == sum(played(block).decisions for block in blocks)


def test_a_span_replaces_the_short_block_that_ended_an_earlier_run():
    short = replace(ALL.single_blocks()[2], deals=1)
    with open_run(None, RUN) as store:
        store.put(rows_of(short))
        assert store.gaps(ALL) == [ALL]
        store.put(rows_of(ALL))
        assert store.totals()[0] == ALL.games


def test_quick_blocks_share_rows():
    schedule = RoundRobin(GAME, "s", (*SPECS,), 4000, span=200)
    with open_run(None, RUN) as store, contextlib.closing(Runner(store, SPECS, 1)) as runner:
        runner.task_seconds = 1000
        _, (span, _) = runner.results(schedule)
        assert (span.count, len([*store.blocks()])) == (199, 200)
        assert len(store._holding(span)) < 10


@pytest.mark.parametrize("seconds", [1e-9, 0.01])
def test_results_and_listed_forfeits_do_not_depend_on_the_rows(here, monkeypatch, seconds):
    Path("fitful.py").write_text(FITFUL)
    how = {"bots": "apex,beginner,fitful.py", "games": 410, "workers": 1}
    usual = cardlab.ladder(GAME, **how)
    monkeypatch.setattr(workers, "task_seconds", lambda _: seconds)
    assert 0 < usual.errors[2] < 400
    assert timeless(cardlab.ladder(GAME, **how)) == timeless(usual)


@pytest.mark.slow
def test_a_learner_may_join_a_ladder_whose_blocks_share_rows(here):
    Path("learner.py").write_text(LEARNER)
    cardlab.ladder(GAME, "apex,beginner", games=400, workers=1, out="run")
    with stored_run(Path("run")) as store:
        assert len(store._holding(replace(ALL, deals=200, count=20))) < 20
    how = {"bots": "apex,beginner,learner.py", "games": 400, "workers": 1}
    extended = cardlab.ladder(GAME, **how, out="run")
    assert timeless(extended) == timeless(cardlab.ladder(GAME, **how))
