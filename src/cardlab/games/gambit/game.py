"""Gallery Gambit's declarations."""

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
from cardlab.games.gambit import actions, constants
from cardlab.games.gambit.features.encoding import GambitFeatures
from cardlab.games.gambit.guide import GambitGuide
from cardlab.games.gambit.opponents import FIELD
from cardlab.games.gambit.roster import ROSTER
from cardlab.games.gambit.rulebook import OPTIONS, RULEBOOK
from cardlab.games.gambit.rules import GambitSettings, GambitState


class Gambit(Game):
    name = "gambit"
    about = "Gallery Gambit, our version: draft cards into sets that score and fight; 2 to 4 seats"
    state = GambitState
    options = OPTIONS
    rulebook = RULEBOOK
    roster = ROSTER
    field = FIELD
    guide = GambitGuide
    features = GambitFeatures
    trainee = "brutal"
    fallbacks = ("curator", "brutal", "hard", "normal", "greedy")
    events = constants.EVENT_KINDS
    extensions: ClassVar = {
        "benchmarks": (
            Benchmark(("normal", "normal")),
            *(Benchmark((bot,), unit="turns") for bot in ("normal", "hard", "brutal", "curator")),
        ),
        "web_table": lazy("cardlab.games.gambit.web.table:GambitTable"),
    }
    zero_sum = True
    teams = ()
    block_deals = 10

    @cached_property
    def typed_settings(self) -> GambitSettings:
        return GambitSettings(self.settings)

    def validate(self) -> None:
        jokers, hand, market = (self.settings[name] for name in ("jokers", "hand", "market"))
        if jokers > market:
            raise UserError(
                f"jokers={jokers} is more than market={market}, so a joker might find no card to"
                f" be exchanged for; the nearest is jokers={market}"
            )
        spare = 4 * constants.ranks_in_play(self.seats) + jokers - self.seats * constants.PLACES
        if spare - self.seats * hand < market:
            nearest = f"hand={max(spare - market, 0) // self.seats}"
            if market > spare:
                nearest += f" with market={spare}"
            raise UserError(
                f"hand={hand} and market={market} leave too few cards to fill the Exhibits of"
                f" {self.seats} seats; the nearest is {nearest}"
            )

    def cards(self) -> list[Card]:
        ranks = constants.RANKS[: constants.ranks_in_play(self.seats)]
        cards = [replace(card, rank=constants.ACE - card.rank) for card in french_cards(ranks)]
        if self.settings["jokers"]:
            cards.append(Card("Jo", suit=4, copies=self.settings["jokers"]))
        return cards

    def zones(self) -> list[Zone]:
        # In the joker exchange the Market's row grows, past the holes that its jokers left.
        stalls = max(self.settings["market"], constants.OPEN_CARDS) + self.settings["jokers"]
        return [
            Zone("deck"),
            Zone("market", seen_by="all", holes=True, places=stalls),
            Zone("aside", seen_by="all", places=constants.OPEN_CARDS),
            Zone("hand", seen_by="owner", ordered=False, places=self.settings["hand"] + 1),
            *(
                Zone(name, seen_by="all", each_seat=True, places=constants.capacity(exhibit))
                for exhibit, name in enumerate(constants.EXHIBIT_NAMES)
            ),
        ]

    def action_name(self, action: int) -> str:
        known = len(self.layout.cards)
        return actions.describe(action, lambda card: self.card_name(card) if card < known else "??")

    def action_count(self) -> int:
        return actions.exchange(0, actions.NO_SUCH_EXHIBIT)

    def caption(self, view: View) -> str:
        counts = {"scores": view.scores, "battles won": view.battles}
        if not view.is_over():
            counts["Gambits left"] = view.gambits_left
        told = "; ".join(f"{name} {', '.join(map(str, each))}" for name, each in counts.items())
        last = " This is the last lap." if view.last_lap and not view.is_over() else ""
        return f"Round {view.round + 1} of {constants.ROUNDS}; {told}.{last}"

    def payoff_range(self) -> tuple[float, float]:
        exhibits = range(constants.EXHIBITS)
        most = constants.ROUNDS * sum(
            2 * constants.capacity(e) + constants.battle_bonus(e) for e in exhibits
        )
        return -most, most
