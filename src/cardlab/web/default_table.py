"""The table of a game that brings none: its zones, its public attributes and its actions' names."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Sequence
from typing import Any

from cardlab.core.attributes import plain
from cardlab.core.events import Event
from cardlab.core.game import Game
from cardlab.core.layout import HIDDEN
from cardlab.core.named.actions import Action
from cardlab.core.state import View
from cardlab.extensions.web_table import Narration, WebTable, signed
from cardlab.formats.view_text import public_attributes, sentence
from cardlab.loading.teams import teams_of


def table_for(game: Game) -> WebTable:
    table: WebTable = game.extensions.get("web_table", DefaultTable)(game)
    return table


class DefaultTable(WebTable):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.title = game.name.replace("_", " ").capitalize()
        self._cards = {card.name for card in self.layout.cards}
        self._tallied: tuple[View | None, Counter[str], Counter[str]] = None, Counter(), Counter()
        """The latest view, and how often each name and each word occurs among its actions."""

    def facts(self, view: View) -> dict[str, Any]:
        public = plain(public_attributes(view))
        return {"public": {name: str(value) for name, value in public.items()}}

    def paths(self, view: View, action: int) -> list[list[str]]:
        """A move named for a card that is in sight, as "Kh" or "play Kh" is, is that card too."""
        name, label = self.game.action_name(action), self.label(view, action)
        if view is not self._tallied[0]:
            names = [self.game.action_name(other) for other in view.legal_actions()]
            words = Counter(word for each in names for word in each.split())
            self._tallied = view, Counter(names), words
        card = name.rpartition(" ")[2]
        if self._tallied[1][name] > 1:
            return [[f"!{label} ({action})"]]
        if self._tallied[2][card] > 1:
            return [[f"!{label}"]]
        places = [
            [f"{zone}.{index}"]
            for zone, cards in self.zones(view).items()
            if zone.endswith(f"[{view.seat}]")
            for index, face in enumerate(cards)
            if face == card
        ]
        return [*places, [f"!{label}"]]

    def label(self, view: View, action: int) -> str:
        return self._with_cards(self.game.action_name(action))

    def _with_cards(self, text: str) -> str:
        return " ".join(f"{{{word}}}" if word in self._cards else word for word in text.split())

    def tell(self, before: View, view: View, events: Sequence[Event]) -> Narration:
        told = Narration()
        for _, run in itertools.groupby(events, self._route):
            alike = list(run)
            if alike[0].kind == "acted" and told.lines[-1:] == [self._secret(alike[0])]:
                told.lines.pop()  # its own secret, which it now hears in full
            told.lines.append(self._line(view, alike))
        told.flights = [
            (self.spot(event.source), self.spot(event.target), self.face(event.card))
            for event in events
            if event.kind == "moved"
        ]
        if view.is_over():
            gains = view.payoffs()
            told.lines += [f"{{@{seat}}} scored {signed(gain)}." for seat, gain in enumerate(gains)]
            told.summary = {"gains": gains, "ranks": view.ranks()}
            told.summary["cooperative"] = teams_of(view.known.game).cooperative
        return told

    def _route(self, event: Event) -> object:
        """Cards that go the same way together share a line."""
        if event.kind not in ("moved", "shown"):
            return object()
        return event.kind, [
            self._where(end) for end in (event.source, event.target) if end is not None
        ]

    def _secret(self, event: Event) -> str:
        return f"{{@{event.seat}}} chose in secret."

    def _line(self, view: View, alike: Sequence[Event]) -> str:
        event, value = alike[0], alike[0].value or 0
        who = "" if event.seat is None else f"{{@{event.seat}}} "
        cards = [self.chip(each.card) for each in alike if each.card != HIDDEN]
        unseen = len(alike) - len(cards)
        card = " ".join(cards + [f"{unseen} face down"] * bool(unseen))
        places = [self._where(place) for place in (event.source, event.target) if place is not None]
        if isinstance(event.value, Action):
            seats = [f"{{@{seat}}}" for seat in range(self.game.seats)]
            # The game's sentences are in the third person, so "You" would not fit them.
            seats[view.seat] = f"{self.game.seat_labels[view.seat]} (you)"
            text = self._with_cards(sentence(event, seats, seats))
            return f"{text[:1].upper()}{text[1:]}."
        match event.kind:
            case "round_started":
                return f"Round {value + 1} began."
            case "acted":
                return f"{who}chose: {self.label(view, value)}."
            case "acted_in_secret":
                return self._secret(event)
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
