"""Gabo's events as a log, as moving cards, and as a round's scoring."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from cardlab.core.events import Event
from cardlab.core.state import View
from cardlab.extensions.web_table import Narration, WebTable, round_began
from cardlab.games.gabo import constants as c
from cardlab.games.gabo.rules import FAILED_CALL_PENALTY, WINNER_SCORE

PILE, DRAWN = "pile", "drawn.0"


def slot_words(place: int | None, speaker: int | None = None) -> str:
    """Return a slot for a text. The speaker's own is just "card 2"."""
    owner, slot = divmod((place or 0) - c.FIRST_SLOT, c.ROW)
    return f"card {slot + 1}" if owner == speaker else f"{{@{owner}'s}} card {slot + 1}"


def tell(table: WebTable, before: View, view: View, events: Sequence[Event]) -> Narration:
    told = Narration()
    for event in events:
        if event.kind == "round_started":  # the deal's looks are shown by the pause for study
            told.flights, told.looks = [], []
            told.lines.append(round_began(view.round))
            break
        if line := _line(table, event, before):
            told.lines.append(line)
        _animate(table, event, view, told)
    if any(event.kind == "scored" for event in events):
        told.summary = _summary(table, before, events)
    return told


def _line(table: WebTable, event: Event, before: View) -> str | None:
    """A line never names a card that its seat alone has seen: that is for the memory to keep."""
    who, card = f"{{@{event.seat}}}", table.chip(event.card)
    source, target = slot_words(event.source, event.seat), slot_words(event.target, event.seat)
    match event.kind:
        case "drew":
            return f"{who} drew a card."
        case "kept":
            return f"{who} kept it as {target}."
        case "took":
            return f"{who} took {card} as {target}."
        case "discarded":
            return f"{who} discarded {card}."
        case "looked":
            return f"{who} looked at {source}."
        case "swapped":
            return f"{who} swapped {source} for {target}."
        case "swapped_hands":
            return f"{who} swapped hands with {{@{c.owner_of(event.target or 0)}}}."
        case "declined":
            return f"{who} {'gave no card' if before.phase == c.GIVING else 'used no ability'}."
        case "called":
            return f"{who} called Gabo!"
        case "matched":
            return f"{who} matched {source}, {card}."
        case "missed":
            return f"{who} claimed {source}, but it was {card}."
        case "penalised":
            return f"{who} took a penalty card."
        case "lapsed":
            return "Your claim came too late, and cost nothing."
        case "gave":
            return f"{who} gave {card} to {{@{c.owner_of(event.target or 0)}}}."
        case "reshuffled":
            return "The discards were shuffled into a new deck."
        case "emptied_hand":
            return f"{who} got rid of every card!"
        case "scored":
            return f"{who} scored {event.value}."
    return None


def _animate(table: WebTable, event: Event, view: View, told: Narration) -> None:
    source, target = table.spot(event.source), table.spot(event.target)
    face = table.face(event.card)
    if event.kind in ("looked", "missed", "gave", "took"):
        told.looks.append((source if event.target is None else target, face))
    match event.kind:
        case "drew":
            told.flights.append((source, DRAWN, face))
        case "kept":
            told.flights.append((DRAWN, target, face))
        case "took":
            told.flights.append((PILE, target, face))
        case "discarded" | "matched":
            told.flights.append((DRAWN if event.source is None else source, PILE, face))
        case "penalised" | "gave":
            told.flights.append((source, target, face))
        case "swapped":
            told.flights += [(source, target, None), (target, source, None)]
        case "swapped_hands":
            seats = [c.owner_of(place or 0) for place in (event.source, event.target)]
            for old, new in (seats, seats[::-1]):
                for slot, card in enumerate(view.cards("slots", new)):
                    if table.face(card):
                        told.flights.append((f"slots[{old}].{slot}", f"slots[{new}].{slot}", None))


def _summary(table: WebTable, before: View, events: Sequence[Event]) -> dict[str, Any]:
    hands: list[list[int]] = [[] for _ in range(before.seats)]
    for event in events:
        if event.kind == "revealed":
            hands[event.seat or 0].append(event.card or 0)
    values = [[table.layout.cards[card].value for card in hand] for hand in hands]
    totals = [sum(hand) for hand in values]
    points = [event.value or 0 for event in events if event.kind == "scored"]
    reasons = [""] * before.seats
    caller = next((e.seat for e in events if e.kind == "called"), before.caller)
    emptied = next((e.seat for e in events if e.kind == "emptied_hand"), None)
    limit = table.game.settings["call_threshold"]
    if emptied is not None:
        title, reasons[emptied] = f"{{@{emptied}}} ran out of cards", "An empty hand wins."
    elif caller is None or caller == c.NOBODY:
        title = "Nobody called"
    elif points[caller] == totals[caller] != WINNER_SCORE:
        title, reasons[caller] = "No card was left to draw", "The call does not count."
    elif points[caller] != totals[caller] + FAILED_CALL_PENALTY:
        title = f"{{@{caller}'s}} call succeeded"
        reasons[caller] = f"The call needed {limit} or less, and the lowest."
    else:
        title = f"{{@{caller}'s}} call failed"
        if totals[caller] > limit:
            why = f"That is over {limit}"
        elif totals[caller] > min(totals):
            why = "That is not the lowest"
        else:
            why = "That is a tie, and a caller must be lowest alone"
        reasons[caller] = f"{why}, so the call costs {FAILED_CALL_PENALTY} more."
    return {
        "title": title,
        "round": before.round,
        "gains": [-score for score in points],
        "seats": [
            {
                "cards": [table.face(card) for card in hands[seat]],
                "values": values[seat],
                "points": points[seat],
                "reason": reasons[seat],
            }
            for seat in range(before.seats)
        ],
    }
