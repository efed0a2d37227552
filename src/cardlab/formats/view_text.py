"""Any game's view as lines of text: its table from its zones, and its events as sentences."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Any

from cardlab.core.attributes import own_fields, plain
from cardlab.core.cards import Card
from cardlab.core.events import Event
from cardlab.core.game import Game
from cardlab.core.layout import HIDDEN, Layout
from cardlab.core.named.actions import Action
from cardlab.core.named.parts import Part
from cardlab.core.options import show
from cardlab.core.state import State, View
from cardlab.core.view_json import clued_cards

_LONGEST_RUN = 8  # of hidden cards; more are counted, not drawn
_LONGEST_FACT = 200


class EventReader:
    """Follows a game from a seat or, with None, from above. Call `look` after every move."""

    def __init__(self, state: State, seat: int | None) -> None:
        self._state, self._seat = state, seat
        self._round = self._heard = 0

    def look(self) -> tuple[View, list[Event]]:
        """Return the view, and what it has been told since the last look."""
        view = view_from(self._state, self._seat)
        events = view.events()
        same_round = view.known.round == self._round
        news = events[self._heard :] if same_round else view.closing_events() + events
        self._round, self._heard = view.known.round, len(events)
        return view, news


def view_from(state: State, seat: int | None) -> View:
    """Return a seat's view or, with None, one in which nothing is masked."""
    return View(state.copy()) if seat is None else state.view(seat)


def seat_names(view: View, players: Sequence[str] = ()) -> list[str]:
    labels = enumerate(view.known.game.seat_labels)
    return [f"{label} ({players[seat]})" if players else label for seat, label in labels]


def public_attributes(view: View, seats: Sequence[str] = ()) -> dict[str, Any]:
    """Return a view's attributes, with seats, cards and actions by name."""
    game = view.known.game
    seats = seats or game.seat_labels

    def named(value: Any, part: Part | None) -> Any:
        if isinstance(value, Action):
            return value.text(seats)
        if isinstance(value, list | tuple):
            return [named(item, part) for item in value]
        if part is not None and isinstance(value, set | frozenset):
            return named(sorted(value), part)
        return part.text(value, seats) if part is not None and type(value) is int else value

    fields = own_fields(view.known, False)
    if not (game.attribute_types or game.action_by_number is not None):
        return fields
    return {name: named(value, game.attribute_types.get(name)) for name, value in fields.items()}


def table_lines(view: View, players: Sequence[str] = ()) -> list[str]:
    """Return the shared zones, a line for each seat's zones, and the game's caption."""
    layout = view.table.layout
    shared: list[tuple[str, str]] = []
    own: list[list[str]] = [[] for _ in range(layout.seats)]
    for name, zones in layout.numbers.items():
        if layout.names[zones[0]] != name:
            for seat, zone in enumerate(zones):
                own[seat].append(f"{name} {_zone_text(view, zone)}")
        elif view.table.size(zones[0]):
            shared.append((name, _zone_text(view, zones[0])))
    widths = [max(map(len, column)) for column in zip(*own, strict=True)]
    rows = shared + [
        (name, " | ".join(map(str.ljust, parts, widths)))
        for name, parts in zip(seat_names(view, players), own, strict=True)
        if parts
    ]
    margin = max((len(label) for label, _ in rows), default=0)
    lines = [f"{label:<{margin}}  {text}".rstrip() for label, text in rows]
    caption = view.known.game.caption(view)
    caption = ", ".join(_facts(view)) if caption is None else str(caption)
    return [*lines, caption] if caption else lines


def event_lines(view: View, events: Sequence[Event], players: Sequence[str] = ()) -> list[str]:
    """Return a line for each run of events by one seat."""
    names = seat_names(view, players)
    lines: list[str] = []

    def has_words(event: Event) -> bool:
        secret = event.kind == "acted_in_secret" and view.known.game.action_by_number is not None
        return secret or isinstance(event.value, Action)

    for (seat, named), run in itertools.groupby(events, lambda e: (e.seat, has_words(e))):
        if named:
            lines += _sentences(view, list(run), names)
            continue
        clauses = []
        for kind, alike in itertools.groupby(run, lambda event: event.kind):
            by_place = itertools.groupby(alike, lambda event: _places_text(view, event))
            details = ", ".join(
                " ".join([*(word for event in same for word in _words(view, event)), where]).strip()
                for where, same in by_place
            )
            verb = {"acted": "chose", "round_started": "start of round"}.get(kind, kind)
            clauses.append(f"{verb.replace('_', ' ')} {details}".strip())
        lines.append(("" if seat is None else f"{names[seat]}: ") + "; ".join(clauses))
    return lines


def sentence(event: Event, actors: Sequence[str], seats: Sequence[str]) -> str:
    """Return the event of a named action or announcement in words, such as "East hints red"."""
    assert isinstance(event.value, Action)
    words = event.value.sentence(seats)
    return f"{actors[event.seat or 0]} {words}" if event.kind == "acted" else words


def result_lines(
    names: Sequence[str], ranks: Sequence[float], payoffs: Sequence[float], cooperative: bool
) -> list[str]:
    if cooperative:
        return [f"The team's score: {payoffs[0]:+zg}"]
    results = zip(ranks, names, payoffs, strict=True)
    ordered = sorted(results, key=lambda result: result[0])
    return [f"{rank:g}. {name}: {payoff:+zg}" for rank, name, payoff in ordered]


def event_text(game: Game, event: Event) -> str:
    """Return an event as a short line, such as "seat 0 drew 7h"."""
    if isinstance(event.value, Action):
        return sentence(event, game.seat_labels, game.seat_labels)
    words = [] if event.seat is None else [game.seat_labels[event.seat]]
    words.append(event.kind.replace("_", " "))
    if event.card is not None:
        words.append(game.card_name(event.card))
    places = [place for place in (event.source, event.target) if place is not None]
    if places:
        words.append(f"({' to '.join(map(game.layout.place_name, places))})")
    if event.value is not None:
        words.append(game.action_name(event.value) if event.kind == "acted" else str(event.value))
    return " ".join(words)


def main_fields(view: View) -> dict[str, Any]:
    """Return the columns of a recorded decision: the game's own, or its attributes and zones."""
    if own := view.known.game.extensions.get("main_fields"):
        return dict(own(view))
    table = view.table
    layout = table.layout
    fields: dict[str, Any] = plain(own_fields(view.known, False))
    fields[f"{layout.names[0]}_size"] = table.count(0)
    for zone in range(1, layout.zones):
        fields[layout.names[zone]] = " ".join(map(layout.card_name, table.cards(zone)))
    return fields


def _sentences(view: View, run: list[Event], actors: Sequence[str]) -> Iterator[str]:
    """Put one seat's events in words. A secret action that the reader hears takes one line."""
    suffix = ""
    for event in run:
        if event.kind != "acted_in_secret":
            yield sentence(event, actors, view.known.game.seat_labels) + suffix
            suffix = ""
        elif view.seat < 0 or view.seat == event.seat:  # the action itself comes next
            suffix = " in secret"
        else:
            yield f"{actors[event.seat or 0]} chooses in secret"


def _zone_text(view: View, zone: int) -> str:
    layout, cards = view.table.layout, view.table.cards(zone)
    if _is_named_by_place(layout, zone):
        names = (
            layout.card_name(card) + _clues_text(view, zone, at) for at, card in enumerate(cards)
        )
        return " ".join(f"{at}:{name}" for at, name in enumerate(names)) or "-"
    words = []
    for card, run in itertools.groupby(cards):
        count = len(list(run))
        counted = card == HIDDEN and (count > _LONGEST_RUN or zone == 0)
        words += [f"({count} hidden)"] if counted else [layout.card_name(card)] * count
    return " ".join(words) or "-"


def _is_named_by_place(layout: Layout, zone: int) -> bool:
    """Moves can name the cards of such a zone only by their places."""
    return layout.clued[zone] or (layout.holes[zone] and layout.audience[zone] != layout.everyone)


def _clues_text(view: View, zone: int, index: int) -> str:
    """Return the suits and ranks that clues still allow a card, where they have ruled out some."""
    table, cards = view.table, view.table.layout.cards
    allowed, words = [cards[card] for card in clued_cards(table, table.place(zone, index))], []
    if not allowed:
        return ""
    for trait in ("suit", "rank"):
        left, every = (
            [*dict.fromkeys(_trait(c, trait) for c in some)] for some in (allowed, cards)
        )
        if gone := [value for value in every if value not in left]:
            words.append("/".join(left) if len(left) <= len(gone) else f"not {'/'.join(gone)}")
    return f"({', '.join(words) or '/'.join(card.name for card in allowed)})"


def _trait(card: Card, trait: str) -> str:
    return str(card.properties.get("face", card.rank) if trait == "rank" else card.suit)


def _facts(view: View) -> Iterator[str]:
    """A game's own `main_fields` are written for people, but only of the seat that is to move."""
    layout = view.table.layout
    facts = public_attributes(view)
    if "main_fields" in view.known.game.extensions and 0 <= view.seat == view.to_move():
        drawn = {*layout.names, f"{layout.names[0]}_size"}
        cards = re.compile(f"(?:{'|'.join(re.escape(card.name) for card in layout.cards)}| )*+")
        facts = {
            name: value
            for name, value in main_fields(view).items()
            if name in facts or not (name in drawn or cards.fullmatch(str(value)))
        }
    for name, given in facts.items():
        if (value := plain(given)) is not None and value is not False and value not in ([], {}):
            label, text = name.replace("_", " ").strip(), _value_text(value)
            cut = text if len(text) <= _LONGEST_FACT else text[:_LONGEST_FACT] + "..."
            yield label if value is True else f"{label} {cut}"


def _value_text(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + " ".join(f"{key}={_value_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{' '.join(map(_value_text, value))}]"
    return "-" if value is None else show(value)


def _words(view: View, event: Event) -> list[str]:
    game = view.known.game
    words = [] if event.card is None else [game.card_name(event.card)]
    if event.value is not None:
        value = event.value + (event.kind == "round_started")  # people count rounds from 1
        words.append(game.action_name(value) if event.kind == "acted" else str(value))
    return words


def _places_text(view: View, event: Event) -> str:
    source, target = (_place_text(view, end, event.seat) for end in (event.source, event.target))
    link = "and" if event.kind == "zones_exchanged" else "to"
    route = f"{source} {link} {target}".strip() if target else source
    return f"({route})" if route else ""


def _place_text(view: View, place: int | None, actor: int | None) -> str:
    if place is None:
        return ""
    layout = view.table.layout
    zone = layout.zone_of[place]
    name, zones = next(item for item in layout.numbers.items() if zone in item[1])
    if layout.names[zone] != name and zones.index(zone) != actor:
        name = f"{view.known.game.seat_labels[zones.index(zone)]}'s {name}"
    numbered = _is_named_by_place(layout, zone)
    return f"{name} {place - layout.start[zone]}" if numbered else name
