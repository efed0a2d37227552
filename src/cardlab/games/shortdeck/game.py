"""Short Deck's declarations."""

from __future__ import annotations

import random
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from cardlab.core.cards import Card, Zone, french_cards
from cardlab.core.errors import UserError
from cardlab.core.game import Game, RosterBot
from cardlab.core.rng import Rng
from cardlab.core.state import View
from cardlab.games.shortdeck import constants
from cardlab.games.shortdeck.competition import request_writer
from cardlab.games.shortdeck.extensions import EXTENSIONS
from cardlab.games.shortdeck.odds.misread_calls import refusing_a_board_in_second_place
from cardlab.games.shortdeck.opponents import FIELD
from cardlab.games.shortdeck.roster import ROSTER
from cardlab.games.shortdeck.rulebook import OPTIONS, RULEBOOK, SHAPING
from cardlab.games.shortdeck.rules import ShortDeckSettings, ShortDeckState
from cardlab.games.shortdeck.typed_cards import Cards, read_cards, refuse_repeats

if TYPE_CHECKING:
    from cardlab.games.shortdeck.odds.equity import Equity
    from cardlab.games.shortdeck.odds.sampler import Estimator


class ShortDeck(Game):
    name = "shortdeck"
    about = (
        "Short Deck poker: heads-up pot-limit five-card Omaha or hold'em, as a competition has it"
    )
    state = ShortDeckState
    options = OPTIONS
    rulebook = RULEBOOK
    roster = ROSTER
    field = FIELD
    fallbacks = ("pepper", "bedrock", "salz", "station")
    events = constants.EVENT_KINDS
    objective = "payoff"
    zero_sum = True
    extensions = EXTENSIONS

    def __init__(self, /, **settings: object) -> None:
        super().__init__(**settings)
        self.block_deals = self.settings["hands"]
        self.stacks_deck = self.settings["deals"] == "judge"

    @cached_property
    def typed_settings(self) -> ShortDeckSettings:
        return ShortDeckSettings(self.settings)

    def cards(self) -> list[Card]:
        return french_cards(constants.RANKS, constants.SUITS)

    def zones(self) -> list[Zone]:
        return [
            Zone("deck"),
            Zone("board", seen_by="all", places=constants.BOARD_CARDS),
            Zone("hand", seen_by="owner", ordered=False, places=5),
        ]

    def action_name(self, action: int) -> str:
        known = 0 <= action < len(constants.ACTION_NAMES)
        return constants.ACTION_NAMES[action] if known else super().action_name(action)

    def action_count(self) -> int:
        return len(constants.ACTION_NAMES)

    def payoff_range(self) -> tuple[float, float]:
        return -self.settings["stack"], self.settings["stack"]

    def top_cards(self, seed: int | str, deal: int) -> list[int]:
        cards = random.Random(f"{seed}:{deal}").sample(range(constants.CARDS), 15)
        held = self.typed_settings.hole_cards
        return cards[:held] + cards[5 : 5 + held] + cards[10:]

    def bots(self) -> dict[str, RosterBot]:
        """Under other rules, the bots that need the shipped strategy play only if named."""
        roster = super().bots()
        for name in () if self.has_shipped_tree else ("bedrock", "pepper"):
            roster[name] = replace(roster[name], entrant=False)
        return roster

    @property
    def has_shipped_tree(self) -> bool:
        return self.changed_settings().keys().isdisjoint(SHAPING)

    def estimator(self, on_board: bool = False) -> Estimator:
        from cardlab.games.shortdeck.odds.sampler import estimator  # brings in Numba

        return estimator(self, on_board)

    def observation(self, view: View) -> dict[str, Any]:
        """Return a view of the seat to move as the competition's judge would send it."""
        return request_writer.observation(view)

    def hand_result(self, view: View) -> dict[str, Any]:
        """Return the view that `on_end` is given as the judge would send it."""
        return request_writer.result(view)

    def category(self, hand: Cards, board: Cards) -> str:
        """Return what a hand of two or five cards makes on a board of three to five."""
        return self.typed_settings.evaluator.categories[self.strength(hand, board)]

    def strength(self, hand: Cards, board: Cards) -> int:
        """Return a number from 1 to 1,404 that is higher for the better hand."""
        from cardlab.games.shortdeck.showdown import evaluator

        own, shared = read_cards(hand, "hand", (2, 5)), read_cards(board, "board", (3, 4, 5))
        refuse_repeats(hand=own, board=shared)
        ranker = evaluator(len(own) == 5, self.settings["straight_beats_trips"])
        return ranker.strength(constants.mask_of(own), constants.mask_of(shared))

    def equity_in(
        self,
        view: View,
        rng: Rng,
        *,
        k: float = 1,
        best_on: Literal["runout", "board"] = "runout",
        samples: int = 200,
    ) -> float:
        """Return the share of the pot of the hand in a bot's view, from fresh samples."""
        from cardlab.games.shortdeck.odds.equity import equity

        if not isinstance(view, View) or not isinstance(rng, Rng):
            raise UserError("equity_in takes a view and an Rng: game.equity_in(view, self.rng)")
        hand, board = view.cards("hand"), view.cards("board")
        casino = self.settings["straight_beats_trips"]
        return equity(hand, None, board, k, best_on, samples, rng.word(), casino).equity

    @refusing_a_board_in_second_place
    def equity(
        self,
        hand: Cards,
        vs: Cards | None = None,
        board: Cards = (),
        *,
        k: float = 1,
        best_on: Literal["runout", "board"] = "runout",
        samples: int | None = None,
        seed: int | str | None = None,
    ) -> Equity:
        """Return a hand's share of the pot against `vs`, or else the best of `k` random hands.

        It is exact if that is cheap and `samples` is not given. A bot should call `equity_in`.
        """
        from cardlab.games.shortdeck.odds.equity import equity

        casino = self.settings["straight_beats_trips"]
        return equity(hand, vs, board, k, best_on, samples, seed, casino)
