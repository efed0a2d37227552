"""Short Deck's declarations."""

from __future__ import annotations

import itertools
import random
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from cardlab.core.cards import Card, Zone, french_cards
from cardlab.core.contest import Contest, ExternalBot
from cardlab.core.game import Exporter, Game, RosterBot
from cardlab.core.options import Value
from cardlab.core.view import View
from cardlab.extensions.move_values import MoveValuer
from cardlab.formats.model_file import ModelFile
from cardlab.games.shortdeck import constants, phh
from cardlab.games.shortdeck.benchmarks import BENCHMARKS, WORKLOADS
from cardlab.games.shortdeck.competition import request_writer
from cardlab.games.shortdeck.opponents import FIELD
from cardlab.games.shortdeck.roster import BEDROCK, ROSTER
from cardlab.games.shortdeck.rulebook import OPTIONS, RULEBOOK, SHAPING
from cardlab.games.shortdeck.rules import ShortDeckSettings, ShortDeckState
from cardlab.games.shortdeck.typed_cards import Cards, card_text, read_cards, refuse_repeats

if TYPE_CHECKING:
    from cardlab.games.shortdeck.odds.equity import Equity
    from cardlab.games.shortdeck.odds.sampler import Estimator

_CLASSES = list(  # in the order of `ShortDeckState.outcome_class`
    itertools.product(
        ("preflop", "flop", "turn", "river"),
        ("it folded", "the opponent folded", "showdown"),
        ("button", "big blind"),
    )
)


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
    responder = "responder"
    events = constants.EVENT_KINDS
    benchmarks = BENCHMARKS
    bench_suites = ("record", "scale")
    workloads = WORKLOADS
    objective = "payoff"
    zero_sum = True
    breakdowns: ClassVar[Mapping[str, list[str]]] = {
        "street": [street for street, _, _ in _CLASSES],
        "position": [position for _, _, position in _CLASSES],
        "ending": [f"{street}, {ending}" for street, ending, _ in _CLASSES],
    }

    def __init__(self, /, **settings: object) -> None:
        super().__init__(**settings)
        self.block_deals = self.settings["hands"]
        self.stacks_deck = self.settings["deals"] == "judge"
        self.contest = Contest(
            most_errors=5,
            timeout=1.0,
            grace=0.001,
            bank=self.settings["time_bank"] if self.settings["clock"] else None,
            unit="big blinds a deal",
            stake=float(constants.BIG_BLIND),
        )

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

    def web_table(self) -> Any:
        from cardlab.games.shortdeck.web.table import ShortDeckTable

        return ShortDeckTable(self)

    def payoff_range(self) -> tuple[float, float]:
        return -self.settings["stack"], self.settings["stack"]

    def top_cards(self, seed: int | str, deal: int) -> list[int]:
        cards = random.Random(f"{seed}:{deal}").sample(range(constants.CARDS), 15)
        held = self.typed_settings.hole_cards
        return cards[:held] + cards[5 : 5 + held] + cards[10:]

    def outsider(self, spec: str) -> tuple[type[ExternalBot], dict[str, Value]] | None:
        from cardlab.games.shortdeck.competition.addresses import outsider

        return outsider(spec)

    def abstraction(self, buckets: int, seed: str) -> Any:
        from cardlab.games.shortdeck.solved.abstraction import ShortDeckAbstraction

        return ShortDeckAbstraction(self, buckets, seed)

    def valuer(self) -> MoveValuer:
        return _valuer(tuple(self.settings.items()))

    def bots(self) -> dict[str, RosterBot]:
        """Under other rules, the bots that need the shipped strategy play only if named."""
        roster = super().bots()
        for name in () if self.has_shipped_tree else ("bedrock", "pepper"):
            roster[name] = replace(roster[name], entrant=False)
        return roster

    @property
    def has_shipped_tree(self) -> bool:
        return self.changed_settings().keys().isdisjoint(SHAPING)

    def warm_up(self) -> None:
        self.estimator()

    def estimator(self, on_board: bool = False) -> Estimator:
        from cardlab.games.shortdeck.odds.sampler import estimator  # brings in Numba

        return estimator(self, on_board)

    def record(self, view: View) -> dict[str, Any]:
        known: Any = view.known
        return {
            "street": constants.STREET_NAMES[known.street],
            "position": "button" if view.seat == known.button() else "big blind",
            "hole_cards": card_text(view.table.cards(constants.HAND + view.seat)),
            "board": card_text(view.table.cards(constants.BOARD)),
            "pot": known.pot,
            "to_call": known.to_call,
            "my_bet": known.bet,
            "my_stack": known.stack(),
            "raises_this_street": known.raises,
        }

    def exporters(self) -> Mapping[str, Exporter]:
        return {"phh": phh.section}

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
        judge = evaluator(len(own) == 5, self.settings["straight_beats_trips"])
        return judge.strength(constants.mask_of(own), constants.mask_of(shared))

    def equity(
        self,
        hand: Cards,
        vs: Cards | None = None,
        board: Cards = (),
        *,
        k: float = 1,
        best_on: Literal["runout", "board"] = "runout",
        samples: int | None = None,
        seed: int | str = 0,
    ) -> Equity:
        """Return a hand's share of the pot against `vs`, or else the best of `k` random hands.

        It is exact if that is cheap and `samples` is not given.
        """
        from cardlab.games.shortdeck.odds.equity import equity

        casino = self.settings["straight_beats_trips"]
        return equity(hand, vs, board, k, best_on, samples, seed, casino)


@lru_cache(maxsize=1)
def _valuer(settings: tuple[tuple[str, Value], ...]) -> MoveValuer:
    from cardlab.games.shortdeck.solved.blueprint import blueprint_of
    from cardlab.games.shortdeck.solved.move_values import CheckDown, SelfPlayValuer

    game = ShortDeck(**dict(settings))
    if not game.has_shipped_tree:
        return CheckDown(game)
    return SelfPlayValuer(game, blueprint_of(game, ModelFile.read(BEDROCK)))
