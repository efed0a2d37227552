"""The table of a game that brings none: its zones, its public attributes and its actions' names."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from cardlab.core.events import Event
from cardlab.core.fields import own_fields, plain
from cardlab.core.game import Game
from cardlab.core.view import View
from cardlab.core.webtable import Told, WebTable, signed


def table_for(game: Game) -> WebTable:
    return game.web_table() or PlainTable(game)


class PlainTable(WebTable):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.title = game.name.replace("_", " ").capitalize()
        self._tallied: tuple[View | None, Counter[str], Counter[str]] = None, Counter(), Counter()
        """The latest view, and how often each name and each word occurs among its actions."""

    def facts(self, view: View) -> dict[str, Any]:
        public = plain(own_fields(view.known, False))
        return {"public": {name: str(value) for name, value in public.items()}}

    def paths(self, view: View, action: int) -> list[list[str]]:
        """A move named for a card that is in sight, as "Kh" or "play Kh" is, is that card too."""
        name = self.label(view, action)
        if view is not self._tallied[0]:
            names = [self.label(view, other) for other in view.legal_actions()]
            words = Counter(word for each in names for word in each.split())
            self._tallied = view, Counter(names), words
        card = name.rpartition(" ")[2]
        if self._tallied[1][name] > 1:
            return [[f"!{name} ({action})"]]
        if self._tallied[2][card] > 1:
            return [[f"!{name}"]]
        places = [
            [f"{zone}.{index}"]
            for zone, cards in self.zones(view).items()
            if zone.endswith(f"[{view.seat}]")
            for index, face in enumerate(cards)
            if face == card
        ]
        return [*places, [f"!{name}"]]

    def tell(self, before: View, view: View, events: Sequence[Event]) -> Told:
        told = Told()
        secret = None
        for event in events:
            if event.kind == "acted" and secret == event.seat:
                told.lines.pop()  # its own secret, which it now hears in full
            secret = event.seat if event.kind == "acted_in_secret" else None
            told.lines.append(self._line(event))
            if event.kind == "moved":
                flight = self.spot(event.source), self.spot(event.target), self.face(event.card)
                told.flights.append(flight)
        if view.is_over():
            gains = view.payoffs()
            told.lines += [f"{{@{seat}}} scored {signed(gain)}." for seat, gain in enumerate(gains)]
            told.summary = {"title": "The game is over", "gains": gains, "ranks": view.ranks()}
        return told

    def _line(self, event: Event) -> str:
        who = "" if event.seat is None else f"{{@{event.seat}}} "
        card, value = self.chip(event.card), event.value or 0
        places = [self._where(place) for place in (event.source, event.target) if place is not None]
        match event.kind:
            case "round_started":
                return f"Round {value + 1} began."
            case "acted":
                return f"{who}chose: {self.game.action_name(value)}."
            case "acted_in_secret":
                return f"{who}chose in secret."
            case "moved":
                return f"From {places[0]} to {places[1]}: {card}."
            case "shown":
                return f"Shown in {places[0]}: {card}."
        words = [event.kind.replace("_", " ")]
        words += [] if event.card is None else [card]
        words += [] if event.value is None else [str(value)]
        text = who + " ".join(words) + (f" ({' to '.join(places)})." if places else ".")
        return text[0].upper() + text[1:]

    def _where(self, place: int) -> str:
        name, _, owner = self.layout.names[self.layout.zone_of[place]].partition("[")
        return f"{{@{owner[:-1]}'s}} {name}" if owner else f"the {name}"
