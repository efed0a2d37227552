"""What a search should know of Gabo: the moves to try, where to stop, and what play implies."""

from __future__ import annotations

import math
from typing import Any, Final, cast, final

from mypy_extensions import i64, mypyc_attr

from cardlab.core.guide import Guide
from cardlab.core.layout import HIDDEN
from cardlab.core.state import State, View
from cardlab.core.table import Table
from cardlab.games.gabo import constants as c
from cardlab.games.gabo.rules import GaboState
from cardlab.games.gabo.slot_estimates import SlotEstimates
from cardlab.games.margins import margins

# A card of value v that its holder has seen is weighted by exp(-steepness * v**2). The steepness
# grows with each turn in which the card could have been replaced.
_STEEPNESS_A_TURN: Final = 0.008
_STEEPNESS_IF_KEPT: Final = 0.02
_STEEPNESS_OF_A_CALL: Final = 1.0  # for each point of the caller's total over the threshold

_KEPT_VALUE: Final = 2.5
_KNOWING: Final = 2.0  # the points that it may be worth to know a card of one's own
_CALL_MARGIN: Final = 1.0


@mypyc_attr(allow_interpreted_subclasses=True)
class GaboGuide(Guide):
    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self._estimates: Final = SlotEstimates()
        self._estimates.kept_value = _KEPT_VALUE

    def shortlist(self, view: View) -> list[int]:
        state = cast(GaboState, view.known)
        table = view.table
        self._estimates.unseen_value = view.unseen_mean()
        if state.phase == c.WINDOW:
            return [self._known_claim(state, c.rank_of(state.top_discard()))]
        if state.phase == c.HOLDING:
            return self._add_places([c.DISCARD], state, c.KEEP, table.card(c.DRAWN_PLACE))
        if state.phase == c.ABILITY:
            return self._ability_uses(state)
        if state.phase == c.GIVING:
            return [c.GIVE + self._estimates.highest(table, view.seat) - c.row_of(view.seat)]
        actions: list[int] = [c.DRAW]
        limit = float(state.settings.call_threshold) + _CALL_MARGIN
        if state.caller == c.NOBODY and self._estimates.total(table, view.seat) <= limit:
            actions.append(c.CALL)
        if table.count(c.PILE):
            self._add_places(actions, state, c.TAKE, state.top_discard())
        return actions

    def stop(self, state: State, view: View) -> list[float] | None:
        """At the round's end, a seat's value is the others' mean score for it, less its own."""
        scores = round_scores(state, view)
        return None if scores is None else margins(scores)

    def weight(self, state: State, view: View) -> float:
        gabo = cast(GaboState, state)
        table, known = state.table, view.table
        steepness = _STEEPNESS_A_TURN * float(gabo.turns) / float(state.seats)
        surprise = 0.0
        for seat in range(state.seats):
            total = 0.0
            for place in range(c.row_of(seat), c.row_of(seat) + table.size(c.SLOTS + seat)):
                if table.card(place) < 0:
                    continue
                value = table.layout.real_values[table.card(place)]
                total += value
                if known.card(place) == HIDDEN and known.has_seen(seat, place):
                    kept = _STEEPNESS_IF_KEPT if known.tag(place) == c.KEPT_TAG else 0.0
                    surprise += (steepness + kept) * value * value
            if seat == gabo.caller:
                excess = total - float(gabo.settings.call_threshold)
                surprise += _STEEPNESS_OF_A_CALL * max(excess, 0.0)
        return math.exp(-surprise)

    @final
    def _add_places(self, actions: list[int], state: GaboState, verb: i64, card: i64) -> list[int]:
        """Add the best known slot for `card`, and an unseen one, where it could be worth having."""
        table, seat = state.table, state.turn
        value = table.layout.real_values[card]
        row = c.row_of(seat)
        best: i64 = c.NOBODY
        most = 0.0
        for place in range(row, row + table.size(c.SLOTS + seat)):
            if table.card(place) >= 0:
                gain = self._shed_with(state, place) - value
                if gain > most:
                    best, most = place, gain
        if best != c.NOBODY:
            actions.append(verb + best - row)
        unseen = self._estimates.first_unseen(table, seat)
        if unseen != c.NOBODY and value < self._estimates.unseen_value + _KNOWING:
            actions.append(verb + unseen - row)
        return actions

    @final
    def _shed_with(self, state: GaboState, place: i64) -> float:
        """Return the points that leave a hand with a known card: its own, and any by a match."""
        table, seat = state.table, state.turn
        estimates = self._estimates
        rank = c.rank_of(table.card(place))
        points = estimates.expected(table, place)
        for other in range(c.row_of(seat), c.row_of(seat) + table.size(c.SLOTS + seat)):
            if other != place and c.rank_of(table.card(other)) == rank:
                return points + estimates.expected(table, other) + 1.0
        return points

    @final
    def _known_claim(self, state: GaboState, rank: i64) -> i64:
        for step in range(state.seats):
            owner = (state.turn + step) % state.seats
            place = self._estimates.known_match(state.table, owner, rank)
            if owner != state.caller and place != c.NOBODY:
                return c.CLAIM + place - c.FIRST_SLOT
        return c.PASS

    @final
    def _ability_uses(self, state: GaboState) -> list[int]:
        table, seat = state.table, state.turn
        estimates = self._estimates
        ability = c.ability_of(state.top_discard())
        if ability == c.SWAP_HAND:
            return state.actions()
        actions: list[int] = []
        for owner in range(state.seats):
            if (owner == seat) != (ability == c.PEEK):
                continue
            if ability != c.SWAP_CARD:
                _add_look(actions, estimates.first_unseen(table, owner))
            elif owner != state.caller and table.count(c.SLOTS + owner):
                _add_swap(actions, estimates.highest(table, seat), estimates.lowest(table, owner))
                _add_swap(
                    actions, estimates.highest(table, seat), _slot_known_to_holder(table, owner)
                )
        if ability == c.SWAP_CARD or not actions:
            actions.append(c.PASS)
        return actions


def round_scores(state: State, view: View) -> list[int] | None:
    """Return each seat's score for the view's round, or None if `state` is still in it."""
    if state.round == view.known.round and not state._over:
        return None
    now, before = cast(GaboState, state).scores, cast(GaboState, view.known).scores
    return [now[seat] - before[seat] for seat in range(state.seats)]


def _slot_known_to_holder(table: Table, seat: i64) -> i64:
    """Return a slot that its holder has seen and the viewer has not, a kept card for choice."""
    found: i64 = c.NOBODY
    for place in range(c.row_of(seat), c.row_of(seat) + table.size(c.SLOTS + seat)):
        if table.card(place) == HIDDEN and table.has_seen(seat, place):
            if table.tag(place) == c.KEPT_TAG:
                return place
            found = place
    return found


def _add_look(actions: list[int], place: i64) -> None:
    if place != c.NOBODY:
        actions.append(c.LOOK + place - c.FIRST_SLOT)


def _add_swap(actions: list[int], own: i64, theirs: i64) -> None:
    if theirs != c.NOBODY:
        actions.append(c.SWAP + (theirs - c.FIRST_SLOT) * c.ROW + (own - c.FIRST_SLOT) % c.ROW)
