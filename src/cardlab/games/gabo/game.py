"""Gabo's declarations."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import ClassVar

from cardlab.core.cards import Card, Zone, french_cards
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.core.state import View
from cardlab.extensions import lazy
from cardlab.extensions.benchmarks import Benchmark
from cardlab.games.gabo import constants
from cardlab.games.gabo.guide import GaboGuide
from cardlab.games.gabo.opponents import FIELD
from cardlab.games.gabo.roster import ROSTER
from cardlab.games.gabo.rulebook import OPTIONS, RULEBOOK
from cardlab.games.gabo.rules import FAILED_CALL_PENALTY, WINNER_SCORE, GaboSettings, GaboState
from cardlab.games.gabo.typhoon.features import GaboFeatures


class Gabo(Game):
    name = "gabo"
    about = "memory and matching: shed points from face-down cards, then call; 1 to 6 seats"
    state = GaboState
    options = OPTIONS
    rulebook = RULEBOOK
    roster = ROSTER
    field = FIELD
    guide = GaboGuide
    features = GaboFeatures
    trainee = "typhoon:breadth=1"
    fallbacks = ("typhoon", "search:playout=monsoon,deals=24", "monsoon", "heuristic")
    events = constants.EVENT_KINDS
    extensions: ClassVar = {
        "benchmarks": (
            Benchmark(("apex", "apex")),
            Benchmark(("monsoon", "apex"), unit="decisions", beside=("apex", "apex")),
            Benchmark(("typhoon", "monsoon")),
        ),
        "bench_suites": ("ladder", "workers", "scale"),
        "web_table": lazy("cardlab.games.gabo.web.table:GaboTable"),
    }
    teams = ()
    block_deals = 10

    @cached_property
    def typed_settings(self) -> GaboSettings:
        return GaboSettings(self.settings)

    def validate(self) -> None:
        hand, peeks = self.settings["hand"], self.settings["peeks"]
        if peeks > hand:
            raise UserError(f"peeks={peeks} is more than hand={hand}; the nearest is peeks={hand}")
        most = (constants.CARDS - 2) // self.seats
        if hand > most:
            raise UserError(
                f"hand={hand} is too many cards for {self.seats} seats; the nearest is hand={most}"
            )
        self.zero_sum = self.seats > 1
        turns = (self.settings["max_turns"] + 1) * self.seats * self.settings["max_rounds"]
        self.move_limit = turns * (4 + self.seats)

    def cards(self) -> list[Card]:
        red_king = self.settings["red_king"]
        return [
            *(
                replace(card, value=red_king if card.name in ("Kd", "Kh") else card.rank + 1)
                for card in french_cards("A23456789TJQK")
            ),
            Card("Jo", rank=13, suit=4, value=self.settings["joker"], copies=2),
        ]

    def zones(self) -> list[Zone]:
        return [
            Zone("deck"),
            Zone("pile", seen_by="all"),
            Zone("drawn", places=1),
            Zone("slots", each_seat=True, holes=True, places=constants.ROW),
        ]

    def action_name(self, action: int) -> str:
        return constants.action_name(action)

    def action_kind(self, action: int) -> str:
        whole_hands = constants.SWAP_HANDS <= action < constants.LOOK
        return "swap hands" if whole_hands else super().action_kind(action)

    def action_count(self) -> int:
        return constants.SWAP + self.seats * constants.ROW * constants.ROW

    def caption(self, view: View) -> str:
        said = [f"Round {view.round + 1}; scores {', '.join(map(str, view.scores))}."]
        if not view.is_over():
            if view.caller != constants.NOBODY:
                said.append(f"Seat {view.caller} has called Gabo.")
            if view.phase == constants.WINDOW:
                said.append("The top discard may be matched.")
            elif view.phase == constants.ABILITY:
                said.append(f"Seat {view.player} may use the top discard's ability.")
            elif view.phase == constants.GIVING:
                said.append(f"Seat {view.to_move()} may give seat {view.receiver} a card.")
        return " ".join(said)

    def payoff_range(self) -> tuple[float, float]:
        values = sorted(card.value for card in self.layout.cards for _ in range(card.copies))
        dearest = sum(values[-constants.MOST_HELD :]) + FAILED_CALL_PENALTY
        cheapest = min(WINNER_SCORE, sum(value for value in values if value < 0))
        highest = self.settings["target"] - 1 + dearest
        lowest = self.settings["max_rounds"] * cheapest
        return (-highest, -lowest) if self.seats == 1 else (lowest - highest, highest - lowest)
