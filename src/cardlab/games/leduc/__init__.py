"""Leduc poker: two rounds of betting with a public card between them."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar

from cardlab.core.cards import Card, Zone, french_cards
from cardlab.core.game import Game, Rule
from cardlab.extensions.benchmarks import Benchmark, Workload
from cardlab.games.leduc.rules import LeducState

_SOLVED = 0.001
_THEIR_ITERATIONS = 470  # that OpenSpiel's CFR+ takes to get there


def _solve(game: Game) -> Callable[[], float]:
    from cardlab.solver.exact import ExactSolver
    from cardlab.solver.tree import GameTree

    tree = GameTree(game)

    def solve() -> float:
        solver, done = ExactSolver(tree, discounted=True), 0
        while not done or solver.exploitability(done) > _SOLVED:
            solver.advance(done, solver.step)
            done += solver.step
        return 1

    solve()
    return solve


def _solve_theirs(game: Game) -> Callable[[], float]:
    """Its iterations cost the same throughout, so each counts as its share of a solution."""
    import pyspiel

    solver = pyspiel.CFRPlusSolver(pyspiel.load_game("leduc_poker"))

    def iterate() -> float:
        solver.evaluate_and_update_policy()
        return 1 / _THEIR_ITERATIONS

    return iterate


class Leduc(Game):
    name = "leduc"
    about = "six-card poker with two rounds of betting; a yardstick whose answers are known"
    state = LeducState
    objective = "payoff"
    zero_sum = True
    block_deals = 500
    extensions: ClassVar = {
        "benchmarks": (
            Benchmark(("random", "random"), open_spiel="leduc_poker"),
            Benchmark(("ismcts:simulations=1000",), open_spiel="leduc_poker", unit="simulations"),
        ),
        "workloads": (
            Workload(
                "solved to 0.001",
                "solutions",
                _solve,
                Workload("OpenSpiel CFR+", "solutions", _solve_theirs),
            ),
        ),
    }
    rulebook = (
        Rule("Deal", "Two seats ante 1. Each gets one card from two jacks, queens and kings."),
        Rule(
            "Betting",
            "There are two rounds, both opened by seat 0, with one card turned up between them."
            " A raise is 2 in the first and 4 in the second, and a round has at most two."
            " A seat may fold only when it faces a raise.",
        ),
        Rule("Showdown", "A pair with the board wins, or else the higher rank. Equal ranks split."),
    )

    def cards(self) -> list[Card]:
        return french_cards("JQK", "hs")

    def zones(self) -> list[Zone]:
        return [
            Zone("deck"),
            Zone("board", seen_by="all", places=1),
            Zone("hand", seen_by="owner", places=1),
        ]

    def action_name(self, action: int) -> str:
        return {0: "fold", 1: "call", 2: "raise"}.get(action) or super().action_name(action)

    def action_count(self) -> int:
        return 3

    def payoff_range(self) -> tuple[float, float]:
        return -13, 13
