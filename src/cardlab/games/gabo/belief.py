"""The Belief family: one bot, whose parameters make it anything from Heuristic to Cyclone."""

from __future__ import annotations

import math
from typing import ClassVar, Final, cast, final

from mypy_extensions import i64, mypyc_attr

from cardlab.core.bot import Bot
from cardlab.core.options import Option
from cardlab.core.state import View
from cardlab.core.table import Table
from cardlab.games.gabo import constants as c
from cardlab.games.gabo.rules import GaboState
from cardlab.games.gabo.slot_estimates import SlotEstimates

_FLAT_VALUE: Final = 7.0
_FINISH_FROM: Final = 2

BELIEF_PARAMETERS: Final[tuple[Option, ...]] = (
    Option("swap_delta", 1.0, 0, 13, "the least gain to take, keep or swap a card", tune=(0, 6)),
    Option(
        "p_critical",
        0.18,
        0,
        1,
        "the risk that it accepts in a call, knowing all its cards",
        tune=(0, 0.5),
        needs="weighs_call",
    ),
    Option(
        "p_risky",
        0.08,
        0,
        1,
        "the risk that it accepts in a call, with a card unseen",
        tune=(0, 0.5),
        needs="weighs_call",
    ),
    Option(
        "speculation",
        0.32,
        0,
        1,
        "it guesses a match that is more likely than this",
        tune=(0.05, 0.65),
        off=1.0,
    ),
    Option("hands_delta", 5.0, 0, 40, "the least gain to swap hands", tune=(0, 15), needs="swaps"),
    Option("give", 7.0, 0, 13, "it gives away its worst card if that is worth more than this"),
    Option("counts", True, about="whether it counts cards; if not, an unseen card is worth 7"),
    Option("swaps", True, about="whether it uses jacks, queens and black kings"),
    Option("weighs_call", True, about="whether it weighs the risk of a call, or just its total"),
    Option("tracker", False, about="whether it expects a card that an opponent kept to be low"),
    Option("tracker_value", 2.5, 0, 13, "what it expects such a card to be worth", needs="tracker"),
    Option("finisher", False, about="whether it always gives when down to two cards"),
)
_PUBLIC: Final = Option("public", True, about="whether it remembers cards that others showed")


@mypyc_attr(allow_interpreted_subclasses=True)
class BeliefBot(Bot):
    """Takes each unseen card to be any of the unseen cards, and acts on expected values."""

    PARAMETERS: ClassVar[tuple[Option, ...]] = (*BELIEF_PARAMETERS, _PUBLIC)

    def __init__(self) -> None:
        params = self.params
        self.swap_delta: float = params["swap_delta"]
        self.p_critical: float = params["p_critical"]
        self.p_risky: float = params["p_risky"]
        self.speculation: float = params["speculation"]
        self.hands_delta: float = params["hands_delta"]
        self.give_above: float = params["give"]
        self.counts: bool = params["counts"]
        self.swaps: bool = params["swaps"]
        self.weighs_call: bool = params["weighs_call"]
        self.tracker: bool = params["tracker"]
        self.tracker_value: float = params["tracker_value"]
        self.finisher: bool = params["finisher"]
        self.public: bool = params.get("public", True)
        self.estimates: Final = SlotEstimates()

    def act(self, view: View) -> int:
        state = cast(GaboState, view.known)
        if not self.public:
            self.estimates.forget_public(view)
        if state.phase == c.WINDOW:
            return self.claim(view, state)
        estimates = self.estimates
        estimates.unseen_value = view.unseen_mean() if self.counts else _FLAT_VALUE
        estimates.kept_value = self.tracker_value if self.tracker else estimates.unseen_value
        if state.phase == c.TURN:
            return self.start_turn(view, state)
        if state.phase == c.HOLDING:
            return self.place_drawn(view, state)
        if state.phase == c.ABILITY:
            return self.use_ability(view, state)
        return self.give(view, state)

    def start_turn(self, view: View, state: GaboState) -> i64:
        if state.caller == c.NOBODY and self.wants_to_call(view, state):
            return c.CALL
        if view.table.count(c.PILE) == 0:
            return c.DRAW
        slot = self.slot_worth_replacing(view.table, view.seat, state.top_discard())
        return c.DRAW if slot == c.NOBODY else c.TAKE + slot

    def place_drawn(self, view: View, state: GaboState) -> i64:
        slot = self.slot_worth_replacing(view.table, view.seat, view.table.card(c.DRAWN_PLACE))
        return c.DISCARD if slot == c.NOBODY else c.KEEP + slot

    def wants_to_call(self, view: View, state: GaboState) -> bool:
        table = view.table
        estimates = self.estimates
        total = estimates.total(table, view.seat)
        if total > float(state.settings.call_threshold):
            return False
        if not self.weighs_call:
            return True
        unseen = estimates.unseen_slots(table, view.seat)
        none_lower = 1.0
        for step in range(1, state.seats):
            other = _seat_after(state, step)
            variance = float(unseen + estimates.unseen_slots(table, other)) * view.unseen_variance()
            none_lower *= _chance_above_zero(estimates.total(table, other) - total, variance)
        return 1.0 - none_lower < (self.p_risky if unseen else self.p_critical)

    def use_ability(self, view: View, state: GaboState) -> i64:
        ability = c.ability_of(state.top_discard())
        if ability == c.PEEK:
            return _on_spot(c.LOOK, self.estimates.first_unseen(view.table, view.seat))
        if ability == c.SPY:
            for step in range(1, state.seats):
                place = self.estimates.first_unseen(view.table, _seat_after(state, step))
                if place != c.NOBODY:
                    return _on_spot(c.LOOK, place)
            return c.PASS
        if not self.swaps:
            return c.PASS
        return self._swap_card(state) if ability == c.SWAP_CARD else self._swap_hands(state)

    def claim(self, view: View, state: GaboState) -> i64:
        table = view.table
        rank = c.rank_of(state.top_discard())
        for step in range(state.seats):
            owner = _seat_after(state, step)
            if owner != state.caller:
                place = self.estimates.known_match(table, owner, rank)
                if place != c.NOBODY:
                    return _on_spot(c.CLAIM, place)
        needed = self.speculation * float(view.unseen_count())
        if needed >= 4.0:  # nearly always, and no rank has more cards
            return c.PASS
        unseen: i64 = 0
        for card in range(4 * rank, min(4 * rank + 4, c.JOKER + 1)):
            unseen += view.unseen(card)
        return self.guess(state) if float(unseen) > needed else c.PASS

    def give(self, view: View, state: GaboState) -> i64:
        table = view.table
        worst = self.estimates.highest(table, view.seat)
        if (
            self.estimates.expected(table, worst) > self.give_above
            or table.count(c.SLOTS + state.receiver) == 0
            or (self.finisher and table.count(c.SLOTS + view.seat) <= _FINISH_FROM)
        ):
            return c.GIVE + worst - c.row_of(view.seat)
        return c.PASS

    @final
    def guess(self, state: GaboState) -> i64:
        """Claim the first unseen slot, its own before an opponent's; pass if there is none."""
        for step in range(state.seats):
            owner = _seat_after(state, step)
            place = self.estimates.first_unseen(state.table, owner)
            if owner != state.caller and place != c.NOBODY:
                return _on_spot(c.CLAIM, place)
        return c.PASS

    @final
    def slot_worth_replacing(self, table: Table, seat: i64, card: i64) -> i64:
        worst = self.estimates.highest(table, seat)
        if worst == c.NOBODY:
            return c.NOBODY
        gain = self.estimates.expected(table, worst) - table.layout.real_values[card]
        return worst - c.row_of(seat) if gain > self.swap_delta else c.NOBODY

    @final
    def _swap_card(self, state: GaboState) -> i64:
        table = state.table
        estimates = self.estimates
        worst = estimates.highest(table, state.turn)
        action: i64 = c.PASS
        to_beat = self.swap_delta
        for step in range(1, state.seats):
            other = _seat_after(state, step)
            theirs = estimates.lowest(table, other)
            if other != state.caller and theirs != c.NOBODY:
                gain = estimates.expected(table, worst) - estimates.expected(table, theirs)
                if gain > to_beat:
                    to_beat = gain
                    action = c.SWAP + (theirs - c.FIRST_SLOT) * c.ROW + worst - c.row_of(state.turn)
        return action

    @final
    def _swap_hands(self, state: GaboState) -> i64:
        own = self.estimates.total(state.table, state.turn)
        action: i64 = c.PASS
        to_beat = self.hands_delta
        for step in range(1, state.seats):
            other = _seat_after(state, step)
            gain = own - self.estimates.total(state.table, other)
            if other != state.caller and gain > to_beat:
                to_beat = gain
                action = c.SWAP_HANDS + other
        return action


def _seat_after(state: GaboState, steps: i64) -> i64:
    seat = state.turn + steps
    return seat if seat < state.seats else seat - state.seats


def _on_spot(verb: i64, place: i64) -> i64:
    return c.PASS if place == c.NOBODY else verb + place - c.FIRST_SLOT


def _chance_above_zero(mean: float, variance: float) -> float:
    if variance <= 0.0:
        return 1.0 if mean > 0.0 else 0.0
    return 0.5 * math.erfc(-mean / math.sqrt(2.0 * variance))
