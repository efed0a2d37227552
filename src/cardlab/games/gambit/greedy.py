"""Greedy: the draft and play that adds the most set points now."""

from __future__ import annotations

from typing import ClassVar, Final, cast, final

from mypy_extensions import i64, mypyc_attr

from cardlab.core.bot import Bot
from cardlab.core.options import Option
from cardlab.core.state import View
from cardlab.games.gambit import actions as a
from cardlab.games.gambit import constants as c
from cardlab.games.gambit.rules import GambitState
from cardlab.games.gambit.scored_actions import NO_ACTION, action_of, scored_action
from cardlab.games.gambit.sets import points_of


@mypyc_attr(allow_interpreted_subclasses=True)
class Greedy(Bot):
    """Never draws or makes a Gambit, but can complete a Draw that another bot began.

    Of equal moves it plays to the Exhibit with the most room, and takes and plays high cards.
    """

    PARAMETERS: ClassVar[tuple[Option, ...]] = (
        Option("joker", 0, 0, 8, "the points that it counts for playing a joker"),
    )

    def __init__(self) -> None:
        self._joker: Final[i64] = self.params["joker"]

    def act(self, view: View) -> int:
        state = cast(GambitState, view.known)
        best = NO_ACTION
        if state.phase == c.EXCHANGING:
            best = _best_exchange(state)
        else:
            for exhibit in range(c.EXHIBITS):
                if state.room(state.turn, exhibit):
                    best = max(best, self._best_play(state, exhibit))
        return action_of(best)

    @final
    def _best_play(self, state: GambitState, exhibit: i64) -> i64:
        table, seat, sets = state.table, state.turn, state.settings.sets
        row = sets.row_at(table, state.exhibit(seat, exhibit))
        room = state.room(seat, exhibit)
        stem = a.play(0, 0)
        best = NO_ACTION
        if state.phase == c.TURN:
            market = table.layout.start[c.MARKET]
            highest = sets.joker
            for stall in range(market, market + table.size(c.MARKET)):
                card = table.card(stall)
                highest = min(highest, card)
                gain = self._gain(state, row, card)
                best = max(best, scored_action(gain, room, a.draft(card, card, exhibit)))
            stem = a.draft(highest, 0, 0)
        hand = table.layout.start[c.HAND + seat]
        for place in range(hand, hand + table.size(c.HAND + seat)):
            card = table.card(place)
            gain = self._gain(state, row, card)
            best = max(best, scored_action(gain, room, a.completed(stem, card, exhibit)))
        return best

    @final
    def _gain(self, state: GambitState, row: i64, card: i64) -> i64:
        sets = state.settings.sets
        if card == sets.joker:
            return self._joker
        return points_of(sets.plus(row, card)) - points_of(sets.info(row))


def _best_exchange(state: GambitState) -> i64:
    table, sets = state.table, state.settings.sets
    due = state.joker_exhibit(state.turn)
    zone = state.exhibit(state.turn, due)
    row = sets.row_without(table, zone, table.find(zone, sets.joker))
    market = table.layout.start[c.MARKET]
    best = NO_ACTION
    for stall in range(market, market + table.size(c.MARKET)):
        card = table.card(stall)
        if card >= 0:
            best = max(
                best, scored_action(points_of(sets.plus(row, card)), 0, a.exchange(card, due))
            )
    return best
