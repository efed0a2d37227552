"""Which actions are open to the seat to move, and why any other is refused."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import i64

from cardlab.core.table import Table
from cardlab.games.gambit import actions as a
from cardlab.games.gambit import constants as c

if TYPE_CHECKING:
    from cardlab.games.gambit.rules import GambitState


def legal_actions(state: GambitState) -> list[int]:
    table, seat = state.table, state.turn
    market, hand = _faces(table, c.MARKET), _faces(table, c.HAND + seat)
    if state.phase == c.EXCHANGING:
        due = state.joker_exhibit(seat)
        return [a.exchange(taken, due) for taken in market]
    roomy = [exhibit for exhibit in range(c.EXHIBITS) if state.room(seat, exhibit)]
    if state.phase == c.DRAWN:
        return [a.play(card, exhibit) for card in hand for exhibit in roomy]
    legal: list[int] = [a.DRAW]
    for taken in market:
        for card in hand if taken in hand else [*hand, taken]:
            for exhibit in roomy:
                legal.append(a.draft(taken, card, exhibit))
    if state.gambits_left[seat]:
        for exhibit in range(c.EXHIBITS):
            for card in _faces(table, state.exhibit(seat, exhibit)):
                for taken in market:
                    legal.append(a.gambit(taken, card, exhibit))
    return legal


def refusal(state: GambitState, action: i64) -> str | None:
    """Return the first reason against `action`, in the order that the rules give them."""
    if not a.is_well_formed(action):
        return "there is no such action"
    kind = a.kind_of(action)
    if state.phase == c.DRAWN:
        return _against_playing(state, action) if kind == a.PLAY else "a draw must be completed"
    if state.phase == c.EXCHANGING:
        if kind == a.EXCHANGE:
            return _against_exchanging(state, action)
        return "a joker must be exchanged"
    if kind == a.DRAFT:
        if not holds(state.table, c.MARKET, a.market_card_of(action)):
            return "card not in the Market"
        return _against_playing(state, action)
    if kind == a.GAMBIT:
        return _against_gambit(state, action)
    if kind == a.PLAY:
        return "a card must be drafted or drawn first"
    if kind == a.EXCHANGE:
        return "jokers are exchanged at the round's end"
    return None


def holds(table: Table, zone: i64, card: i64) -> bool:
    place = table.layout.start[zone]
    end = place + table.size(zone)
    while place < end and table.card(place) != card:
        place += 1
    return place < end


def _against_playing(state: GambitState, action: i64) -> str | None:
    card, exhibit = a.card_of(action), a.exhibit_of(action)
    just_drafted = a.kind_of(action) == a.DRAFT and card == a.market_card_of(action)
    if not just_drafted and not holds(state.table, c.HAND + state.turn, card):
        return "card not yours"
    if exhibit == a.NO_SUCH_EXHIBIT:
        return "no such Exhibit"
    if state.room(state.turn, exhibit) == 0:
        return "Exhibit full"
    return None


def _against_gambit(state: GambitState, action: i64) -> str | None:
    exhibit = a.exhibit_of(action)
    if not state.gambits_left[state.turn]:
        return "no Gambit left"
    if not holds(state.table, c.MARKET, a.market_card_of(action)):
        return "card not in the Market"
    if exhibit == a.NO_SUCH_EXHIBIT:
        return "no such Exhibit"
    if not holds(state.table, state.exhibit(state.turn, exhibit), a.card_of(action)):
        return "card not in that Exhibit"
    return None


def _against_exchanging(state: GambitState, action: i64) -> str | None:
    if not holds(state.table, c.MARKET, a.market_card_of(action)):
        return "card not in the Market"
    if a.exhibit_of(action) == a.NO_SUCH_EXHIBIT:
        return "no such Exhibit"
    due = state.joker_exhibit(state.turn)
    if a.exhibit_of(action) != due:
        return f"the joker in {c.EXHIBIT_NAMES[due]} is next"
    return None


def _faces(table: Table, zone: i64) -> list[int]:
    """Return the cards of a zone, with any jokers as one."""
    faces: list[int] = []
    for card in table.cards(zone):
        if card >= 0 and card not in faces:
            faces.append(card)
    return faces
