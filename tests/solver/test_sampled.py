import itertools
from pathlib import Path

import numpy as np
import pytest
from harness import needs_compiled

import cardlab
from cardlab.formats.provenance import no_stale_warnings
from cardlab.solver.abstraction import FOLDED, SHOWDOWN, Abstraction, BettingTree
from cardlab.solver.sampled import GRAIN, SampledSolver, unpack_policy

# Kuhn poker, as rows of actor, the nodes after passing and betting, and stake.
KUHN = [(0, 1, 6, 0), (1, 2, 3, 0), (SHOWDOWN, -1, -1, 1), (0, 4, 5, 0), (FOLDED, -1, -1, -1)]
KUHN += [(SHOWDOWN, -1, -1, 2), (1, 7, 8, 0), (FOLDED, -1, -1, 1), (SHOWDOWN, -1, -1, 2)]


class EveryCard(Abstraction):
    bot = "none"

    def __init__(self):
        rows = np.array(KUHN, np.int32)
        children = np.hstack([rows[:, 1:3], np.full((len(rows), 2), -1, np.int32)])
        stages = np.zeros(len(rows), np.int32)
        self.tree = BettingTree(rows[:, 0].copy(), stages, children, rows[:, 3].astype(np.float32))

    def fit(self):
        return {}

    def adopt(self, tensors):
        return [3]

    def deal(self, first, count):
        return np.tile(np.array([[0, 0], [1, 1], [2, 2]], np.int32), (count, 1, 1))


@pytest.mark.slow
def test_with_nothing_abstracted_away_it_finds_the_equilibrium():
    solver = SampledSolver(EveryCard(), {}, 0)
    solver.advance(0, 40_000)
    parts = unpack_policy(solver.strategy()[1]["policy"], 12).reshape(3, 4, 4)

    class Solved(cardlab.Bot):
        def act(self, view):
            raise NotImplementedError

        def policy(self, view):
            line = tuple(event.value for event in view.events() if event.kind == "acted")
            chances = parts[view.cards("hand")[0], [(), (0,), (0, 1), (1,)].index(line)]
            return {action: chances[action] / GRAIN for action in (0, 1)}

    result = cardlab.exploit("kuhn", Solved)
    assert result.exploitability < 0.01
    assert result.value == pytest.approx(-1 / 18, abs=0.005)
    assert solver.exploitability(40_000) < 0.02


@pytest.mark.slow
@needs_compiled
@pytest.mark.filterwarnings("error::cardlab.StaleWarning")
def test_a_small_short_deck_is_solved_resumed_and_played(here):
    game = cardlab.load_game("shortdeck", variant="holdem", stack=12, raise_cap=2)
    for iterations, out in (150, "resumed"), (2000, "resumed"), (2000, "whole"):
        result = cardlab.solve(game, iterations=iterations, buckets=24, out=out)
    assert Path(result.spec).read_bytes() == Path("resumed/strategy.safetensors").read_bytes()
    assert all(a[1] > b[1] for a, b in itertools.pairwise(result.history[::3]))
    for bot in (result.spec, f"pepper:model={result.spec}"):
        played = cardlab.match(
            game.with_settings(time_bank=1), bot, "station", games=16_000, workers=1
        )
        assert (played.errors, played.verdict) == ([0, 0], "stronger")
    with no_stale_warnings(), pytest.raises(cardlab.UserError, match="for another tree"):
        cardlab.load_bot("shortdeck", result.spec)


def test_a_betting_tree_too_large_to_hold_is_refused(here, monkeypatch):
    monkeypatch.setattr("cardlab.games.shortdeck.solved.abstraction.MOST_NODES", 5000)
    with pytest.raises(cardlab.UserError, match="over 5,000 nodes; lower stack"):
        cardlab.solve("shortdeck")
