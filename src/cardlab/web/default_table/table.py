"""Puts a game's roles, its wording and its display together as the messages of a `WebTable`."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from functools import cached_property
from numbers import Real
from typing import Any

from cardlab.core.attributes import own_fields
from cardlab.core.events import Event
from cardlab.core.game import Game
from cardlab.core.named.actions import Action
from cardlab.core.state import View
from cardlab.extensions.web_table import GameLength, Narration, WebTable, round_began
from cardlab.roles.game_roles import GameRoles
from cardlab.user_code.user_file import explain
from cardlab.web.default_table import areas, facts
from cardlab.web.default_table.choices import Choices
from cardlab.web.default_table.faces import faces
from cardlab.web.default_table.narration import Narrator
from cardlab.web.default_table.prompts import usual_prompt
from cardlab.web.default_table.tricks import Trick, tricks_in
from cardlab.web.default_table.wording import Wording, addressed, capital, literal

_TRICK_PAUSE = 1.1


class DefaultTable(WebTable):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.title = game.name.replace("_", " ").capitalize()
        if declared := game.display_class.lengths:
            self.lengths = [
                GameLength(label, 1, settings, settings.items() <= game.settings.items())
                for label, settings in declared.items()
            ]
        self._latest: tuple[View, Choices] | None = None
        self._fault: str | None = None
        """What the game's display has raised while this frame was being made."""

    @cached_property
    def roles(self) -> GameRoles:
        """They take some trial games, so they wait until somebody plays."""
        return GameRoles(self.game)

    @cached_property
    def _words(self) -> Wording:
        return Wording(self.roles)

    @cached_property
    def _faces(self) -> dict[str, dict[str, Any]]:
        return faces(self.roles)

    def paths(self, view: View, action: int) -> list[list[str]]:
        return self._choices(view).paths[action]

    def label(self, view: View, action: int) -> str:
        named = self.game.action_by_number
        return capital(self._words.label(action if named is None else named[action], view.seat))

    def addressed(self, line: str, seat: int) -> str:
        return addressed(line, seat)

    def facts(self, view: View) -> dict[str, Any]:
        roles, words, events = self.roles, self._words, view.events()
        self._fault = None
        held = [view.table.cards(zone) for zone in range(self.layout.zones)]
        given = facts.attributes(roles, words, view)
        for label, value in (self._ask("facts", view) or {}).items():
            given[label] = self._authors(value)
        shared, own = facts.sorted_facts(roles, given)
        if caption := self.game.caption(view):
            shared = [["", literal(str(caption))]]
        drawn = self._board(view, held, events, view.to_move()) | {
            "arrived": areas.arrivals(roles, view, events),
            "clues": areas.clues(roles, view, events),
            "scores": self._scores(view),
            "shared": shared,
            "own": own,
            "said": facts.remarks(roles, words, events, view.to_move()),
            "teams": roles.teams.to_json(),
            "seat_names": list(self.game.seat_labels) if self.game.seat_names else None,
            "broad": roles.zones.broad,
            "lowest_wins": roles.lowest_wins,
        }
        if view.legal_actions():
            choices, prompt = self._choices(view), self._ask("prompt", view)
            usual = not prompt and usual_prompt(roles, words, view, choices)
            drawn |= {"prompt": usual or words.authors(prompt), "questions": choices.questions}
        return drawn | {"fault": self._fault}

    def tell(self, before: View, view: View, events: Sequence[Event]) -> Narration:
        over, zones = view.is_over(), self.roles.zones
        ends = over or view.round != before.round
        if view.round != before.round:
            events = [*itertools.takewhile(lambda event: event.kind != "round_started", events)]
        taken = self._trick_taken(before, view, events)
        told = Narration(Narrator(self.roles, self._words, before, events, taken).lines())
        told.lines += [] if over or not ends else [round_began(view.round)]
        told.flights = [
            (self.spot(event.source), self.spot(event.target), self.face(event.card))
            for event in events
            if event.kind == "moved" and zones.style_at(event.source) != "trick" and not ends
        ]
        told.pause = _TRICK_PAUSE if taken and not ends else 0
        told.summary = self._summary(before, view, events, taken) if ends else None
        return told

    def _summary(
        self, before: View, view: View, events: Sequence[Event], taken: Trick | None
    ) -> dict[str, Any]:
        """The table as the round ended, though the next may have been dealt already."""
        over, words = view.is_over(), self._words
        if view.round == before.round:
            held = [view.table.cards(zone) for zone in range(self.layout.zones)]
        else:
            held = areas.replayed(self.roles, before, events)
        winner = -1 if taken is None or taken.winner is None else taken.winner
        board = self._board(before, held, [*before.events(), *events], winner)
        old, new = self._scores(before), self._scores(view)
        change = [b - a for a, b in zip(old, new, strict=True)] if old and new else []
        sign = -1 if self.roles.lowest_wins else 1
        news = [
            capital(addressed(words.sentence(event.value, None), view.seat)) + "."
            for event in events
            if event.kind == "announced" and isinstance(event.value, Action)
        ]
        if over and (ending := self._ask("ending", view)):
            news.append(words.authors(ending))
        names = [[self.face(card) for card in cards] for cards in held]
        whole = over and not (view.round and change)
        return board | {
            "zones": dict(zip(self.layout.names, [len(held[0]), *names[1:]], strict=True)),
            "round": before.round,
            "totals": new,
            "gains": view.payoffs() if whole else [sign * c for c in change] or [0] * view.seats,
            "change": change if not over or view.round else None,
            "news": news[bool(taken and taken.announced) :],
            "payoffs": view.payoffs() if over else None,
            "ranks": view.ranks() if over else None,
        }

    def _board(
        self, view: View, held: list[list[int]], events: Sequence[Event], turn: int
    ) -> dict[str, Any]:
        def arrange(cards: list[int]) -> Any:
            return self._ask("arrange", view, cards)

        seen = {*itertools.chain(*held), *(event.card for event in events if event.kind == "moved")}
        names = {*map(self.face, seen)}
        return {
            "areas": areas.areas(self.roles, held, events, turn, arrange),
            "faces": {name: face for name, face in self._faces.items() if name in names},
        }

    def _scores(self, view: View) -> list[float] | None:
        scores = self._ask("scores", view)
        if scores is None and self.roles.attributes.score:
            scores = own_fields(view.known, False).get(self.roles.attributes.score)
        numbers = isinstance(scores, list | tuple) and all(isinstance(s, Real) for s in scores)
        return facts.for_each_seat(self.roles, [*map(float, scores)]) if numbers else None

    def _trick_taken(self, before: View, view: View, events: Sequence[Event]) -> Trick | None:
        zones = self.roles.zones
        ends = (end for e in events if e.kind == "moved" for end in (e.source, e.target))
        place = next((place for place in ends if zones.style_at(place) == "trick"), None)
        if place is None:
            return None
        turn = view.to_move() if view.round == before.round else -1
        old, new = self._scores(before), self._scores(view)
        if turn < 0 and old and new:  # nobody leads next, but one seat may have scored it
            risen = [seat for seat in range(view.seats) if new[seat] == old[seat] + 1]
            turn = risen[0] if len(risen) == 1 else -1
        tricks = tricks_in(zones, self.layout.zone_of[place], [*before.events(), *events], turn)
        return tricks[-2] if len(tricks) > 1 and not tricks[-1].plays else None

    def _choices(self, view: View) -> Choices:
        if self._latest is None or self._latest[0] is not view:
            careful = any("columns" in face or "text" in face for face in self._faces.values())
            self._latest = view, Choices(self.roles, self._words, view, careful)
        return self._latest[1]

    def _authors(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [self._authors(item) for item in value]
        return self._words.authors(value) if isinstance(value, str) else value

    def _ask(self, method: str, *arguments: Any) -> Any:
        """Call the game's display. A mistake in it is shown on the table, and play goes on."""
        try:
            return getattr(self.roles.display, method)(*arguments)
        except Exception as error:
            self._fault = f"The game's display failed in {method}: {explain(error)}"
            return None
