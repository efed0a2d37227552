"""The log: a sentence for each thing that happened, and none for what another already says."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

from cardlab.core.events import Event
from cardlab.core.layout import HIDDEN
from cardlab.core.named.actions import Action
from cardlab.core.state import View
from cardlab.roles.game_roles import GameRoles
from cardlab.web.default_table.choices import cards_in
from cardlab.web.default_table.tricks import Trick, seat_in
from cardlab.web.default_table.wording import Wording, capital, literal, player


class Narrator:
    """Tells one seat of one move. `taken` is the trick that the move completed, if it did."""

    def __init__(
        self,
        roles: GameRoles,
        words: Wording,
        before: View,
        events: Sequence[Event],
        taken: Trick | None,
    ) -> None:
        self._roles, self._words, self._zones = roles, words, roles.zones
        self._before, self._reader, self._events, self._taken = before, before.seat, events, taken
        self._sealed = bool(before.known._choosers)
        self._secret = any(event.kind == "acted_in_secret" for event in events)
        self._announced = {seat_in(e.value) for e in events if e.kind == "announced"} - {None}
        self._told: Counter[int] = Counter()
        """The cards that an action has named, and whose moving therefore needs no line."""
        self._skipped: list[Event] = []
        if self._sealed and before.known._choices_shown and before.to_move() == before.seat:
            # The seat hears its sealed choice now, and again when all of them are shown.
            self._skipped += [event for event in events if event.kind == "acted"][:1]

    def lines(self) -> list[str]:
        lines = []
        for _, run in itertools.groupby(self._events, self._route):
            if alike := [event for event in run if all(event is not e for e in self._skipped)]:
                lines += [
                    capital(line) + "." * (line[-1] not in ".!?") for line in self._say(alike)
                ]
        return lines + [f"{line}." for line in self._trick()]

    def _route(self, event: Event) -> object:
        """Cards that go the same way together share a line."""
        zone_of = self._zones.layout.zone_of
        if event.kind not in ("moved", "shown"):
            return object()
        return event.kind, [zone_of[end] for end in (event.source, event.target) if end is not None]

    def _say(self, alike: list[Event]) -> Iterator[str]:
        event, reader = alike[0], self._reader
        seat, value = event.seat or 0, event.value or 0
        match event.kind:
            case "acted":
                yield self._action(seat, value)
            case "acted_in_secret":
                if seat != reader and not self._sealed and not self._visible_effect():
                    yield f"{player(seat)} chooses in secret"
            case "announced" if isinstance(event.value, Action):
                yield self._words.sentence(event.value, None)
            case "announced":
                if not self._zones.blind:  # where the marks on the cards say it better
                    yield f"{player(seat)} announces {value}"
            case "moved":
                yield from self._moves(alike)
            case "shown":
                yield from self._showing(alike)
            case "zones_exchanged":
                yield self._exchange(event)
            case "shuffled":
                yield f"{self._where(event.source)} is shuffled"
            case "round_started" | "clued":
                pass
            case _:
                yield self._own_event(event)

    def _action(self, seat: int, action: int) -> str:
        roles, words = self._roles, self._words
        self._told.update(cards_in(roles, action))
        moved = next((e for e in self._events if e.kind == "moved"), None)
        if isinstance(action, Action):
            verb = literal(action.kind) if words.slot_of(action) and len(action.parts) == 1 else ""
            line = words.sentence(action, seat)
        else:
            verb = literal((roles.actions.slot_named(action) or [""])[0])
            label = words.label(action, seat)
            if not roles.actions.split(action)[0]:
                secret = "pass" if roles.actions.passes_to is not None else "pick"
                label = f"{secret if self._secret else 'play'} {label}"
            line = words.deed(label, seat)
        if moved and moved.card is not None and verb:
            self._skipped.append(moved)
            line = words.deed(f"{verb} {words.cards([moved.card])}", seat)
            line += self._outcome(moved, verb)
        elif moved and moved.card is not None and action in roles.actions.draws:
            self._skipped.append(moved)
            line += f": {words.card(moved.card)}" if moved.card >= 0 else ""
        if clued := sum(event.kind == "clued" for event in self._events):
            line += f" ({clued} card{'s' * (clued > 1)})"
        return line

    def _outcome(self, moved: Event, verb: str) -> str:
        """A card that is played blind may not go where it was meant to."""
        announced = any(isinstance(e.value, Action) and e.kind == "announced" for e in self._events)
        title = self._zones.title[self._zones.layout.zone_of[moved.target or 0]]
        if announced or title.startswith(verb) or self._zones.style_at(moved.target) == "tops":
            return ""
        return f", which goes to {self._where(moved.target)}"

    def _visible_effect(self) -> bool:
        return any(event.kind in ("moved", "announced") for event in self._events)

    def _trick(self) -> Iterator[str]:
        taken, self._taken = self._taken, None
        if taken and taken.winner is not None and not taken.announced:
            yield f"{player(taken.winner)} takes the trick"

    def _moves(self, alike: list[Event]) -> Iterator[str]:
        zones, reader = self._zones, self._reader
        source, target = alike[0].source or 0, alike[0].target or 0
        giver, taker = zones.owner_at(source), zones.owner_at(target)
        if zones.style_at(source) == "trick":
            yield from self._trick()
            return
        cards = [event.card for event in alike if event.card is not None]
        untold = Counter(cards) - self._told
        self._told -= Counter(cards)
        if self._told.total() >= untold[HIDDEN]:  # they were named, though they went face down
            del untold[HIDDEN]
        unremarkable = giver == taker and (max(cards) < 0 or (self._sealed and giver == reader))
        drawn = zones.layout.zone_of[source] == 0
        announced = giver is None and not drawn and taker in self._announced
        if (
            not untold
            or unremarkable
            or announced
            or (drawn and zones.name_at(target) in zones.blind)
        ):
            return
        what = self._words.cards([*untold.elements()])
        if giver is not None and taker not in (None, giver):
            line = f"{player(giver)} gives {what} to {player(taker or 0)}"
        elif giver is None and taker is not None:
            origin = "" if drawn else f" from {self._where(source)}"
            line = f"{player(taker)} {'draws' if drawn else 'takes'} {what}{origin}"
        elif giver is not None:
            where = self._where(target).replace(f"{{@{giver}'s}}", "their")
            line = f"{player(giver)} puts {what} in {where}"
            if max(cards) < 0 and taker is None:
                line = f"{player(giver)} puts down {what}"
        else:
            line = f"{what} go{'es' * (untold.total() == 1)} to {self._where(target)}"
        yield line

    def _showing(self, alike: list[Event]) -> Iterator[str]:
        source = alike[0].source or 0
        owner, cards = self._zones.owner_at(source), [e.card for e in alike if e.card is not None]
        dealt = any(e.kind == "moved" and e.target == source for e in self._events)
        if dealt or any(event.kind == "zones_exchanged" for event in self._events):
            return
        what = self._words.cards(cards)
        if owner is None:
            yield (
                f"{what} turn{'s' * (len(cards) == 1)} face up"
                if max(cards) >= 0
                else (f"{what} in {self._where(source)} is looked at")
            )
        else:
            privately = " in private" * (max(cards) < 0)
            yield f"{player(owner)} shows {what}{privately}"

    def _exchange(self, event: Event) -> str:
        first, second = event.source or 0, event.target or 0
        self._skipped += (every := [e for e in self._events if e.kind == event.kind])
        if len(every) > 1:
            return f"Each {self._zones.title[self._zones.layout.zone_of[first]]} is passed on"
        return f"{self._where(first)} and {self._where(second)} change places"

    def _own_event(self, event: Event) -> str:
        words = [] if event.seat is None else [f"{player(event.seat)}:"]
        words.append(literal(event.kind).replace("_", " "))
        words += [] if event.card is None else [self._words.cards([event.card])]
        words += [] if event.value is None else [str(event.value)]
        places = [self._where(end) for end in (event.source, event.target) if end is not None]
        return " ".join(words) + (f" ({' to '.join(places)})" if places else "")

    def _where(self, place: int | None) -> str:
        zone = self._zones.layout.zone_of[place or 0]
        owner, title = self._zones.owner[zone], literal(self._zones.title[zone])
        # "The played" and "the buried" are no nouns.
        title += " pile" * (
            title.endswith(("ed", " up")) or title in ("laid", "won", "kept", "aside")
        )
        return f"the {title}" if owner is None else f"{{@{owner}'s}} {title}"
