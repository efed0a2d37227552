"""A game's attributes and its display's facts in words, each for the table or for one seat."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from cardlab.cards.card_groups import CardGroup
from cardlab.core.attributes import own_fields
from cardlab.core.events import Event
from cardlab.core.named.actions import Action
from cardlab.core.state import View
from cardlab.roles.game_roles import GameRoles
from cardlab.web.default_table.choices import cards_in
from cardlab.web.default_table.wording import Wording, capital, joined, literal, player

_LONGEST = 200
_SEAT = re.compile(r"\{@(\d+)\}")


def attributes(roles: GameRoles, words: Wording, view: View) -> dict[str, Any]:
    """Return the attributes that are worth showing, with cards, suits and seats by name."""
    known, wanted = roles.attributes, roles.display.attributes
    fields = own_fields(view.known, False)

    def named(name: str, value: Any) -> Any:
        role = known.role.get(name)
        if isinstance(value, Action):
            return words.label(value, view.seat)
        if isinstance(value, set | frozenset):
            return named(name, sorted(value, key=lambda item: (str(type(item)), item)))
        if isinstance(value, list | tuple):
            return [named(name, item) for item in value]
        if isinstance(value, dict):
            return ", ".join(f"{named('', k)} {_text(named(name, v))}" for k, v in value.items())
        if role == "suit":
            suit = roles.cards.suit_named.get(value)
            return suit and words.suit(suit)
        if type(value) is not int:
            return words.word(value) if isinstance(value, str) else value
        if part := roles.game.attribute_types.get(name):
            part = part.card if isinstance(part, CardGroup) else part
            return words.value(part, value) if value >= 0 else None
        if role == "card":
            return words.card(value) if 0 <= value < len(roles.cards.cards) else None
        return (player(value) if value >= 0 else None) if role == "seat" else value

    def interests(name: str) -> bool:
        same = name in known.fixed and known.fixed[name] == fields[name]
        hidden = name.startswith("_") or known.role.get(name) in ("drawn", "unknown")
        return not (same or hidden or name == known.score)

    shown = filter(interests, fields) if wanted is None else filter(fields.__contains__, wanted)
    return {name: named(name, fields[name]) for name in shown}


def sorted_facts(
    roles: GameRoles, facts: Mapping[str, Any]
) -> tuple[list[list[str]], list[list[list[str]]]]:
    """Return the facts of the whole table, and those of each seat, as labels and values."""
    shared: list[list[str]] = []
    own: list[list[list[str]]] = [[] for _ in range(roles.game.seats)]
    for name, value in facts.items():
        label = capital(literal(str(name)).replace("_", " ").strip())
        items = value if isinstance(value, list) else [value]
        seats = [_SEAT.fullmatch(item) if isinstance(item, str) else None for item in items]
        cards = any(isinstance(item, str) and item.startswith("{") for item in items)
        if _is_nothing(value):
            continue
        if all(seat and int(seat[1]) < len(own) for seat in seats):
            for seat in filter(None, seats):
                own[int(seat[1])].append([label, ""])
        elif isinstance(value, list) and not cards and (each := for_each_seat(roles, value)):
            for notes, item in zip(own, each, strict=True):
                notes += [] if _is_nothing(item) else [[label, _text(item)]]
        else:
            shared.append([label, _text(value)])
    return shared, own


def for_each_seat(roles: GameRoles, values: Sequence[Any]) -> list[Any] | None:
    """Return a value for each seat, given one for each seat or for each team."""
    if len(values) == roles.game.seats:
        return list(values)
    return (
        [values[team] for team in roles.teams.of_seat] if len(values) == roles.teams.count else None
    )


def remarks(roles: GameRoles, words: Wording, events: Sequence[Event], turn: int) -> list[str]:
    """Return what each seat has just done, unless a card on the table shows it."""
    said = [""] * roles.game.seats
    acted = [event for event in events if event.kind in ("acted", "acted_in_secret")]
    for event in reversed(acted[-len(said) :]):
        action, seat = event.value, event.seat or 0
        if action is None or seat == turn or said[seat]:
            break
        if isinstance(action, Action):
            plain = len(action.parts) == 1 and any([cards_in(roles, action), words.slot_of(action)])
            sentence = words.sentence(action, seat)
        else:
            plain = any([cards_in(roles, action), roles.actions.slot_named(action)])
            sentence = words.deed(words.label(action, seat), seat)
        if plain and "trick" in roles.zones.style:
            break
        said[seat] = " " if plain else sentence.partition(" ")[2]
    return [text.strip() for text in said]


def _is_nothing(value: Any) -> bool:
    return value is None or value is False or (isinstance(value, str | list) and not value)


def _text(value: Any) -> str:
    if isinstance(value, list):
        texts = ["-" if item is None else _text(item) for item in value]
        return joined(texts) if all(text.startswith("{") for text in texts) else ", ".join(texts)
    if isinstance(value, float):
        return f"{round(value, 2):g}"
    text = "" if value is True else value if isinstance(value, str) else literal(str(value))
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "…"
