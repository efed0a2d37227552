"""Kuhn poker, the smallest game with a bluff in it."""

from __future__ import annotations

from typing import ClassVar

from cardlab.core.cards import Card, Zone
from cardlab.core.game import Game, Rule
from cardlab.extensions.benchmarks import Benchmark
from cardlab.games.kuhn.rules import KuhnState


class Kuhn(Game):
    name = "kuhn"
    about = "three-card poker with one bet; a yardstick whose answers are known"
    state = KuhnState
    objective = "payoff"
    zero_sum = True
    block_deals = 500
    extensions: ClassVar = {
        "benchmarks": [Benchmark(("random", "random"), open_spiel="kuhn_poker")]
    }
    rulebook = (
        Rule("Deal", "Two seats ante 1, and each gets one of a jack, a queen and a king."),
        Rule("Betting", "From seat 0, a seat passes or bets 1. To pass after a bet is to fold."),
        Rule("Showdown", "After two passes or two bets, the higher card takes the pot."),
    )

    def cards(self) -> list[Card]:
        return [Card(name, rank) for rank, name in enumerate("JQK")]

    def zones(self) -> list[Zone]:
        return [Zone("deck"), Zone("hand", seen_by="owner", ordered=False, places=1)]

    def action_name(self, action: int) -> str:
        return {0: "pass", 1: "bet"}.get(action) or super().action_name(action)

    def action_count(self) -> int:
        return 2

    def payoff_range(self) -> tuple[float, float]:
        return -2, 2
