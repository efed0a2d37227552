"""Which zone is a hand, a trick or a pile, judged by how cards come to it and leave it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from cardlab.core.layout import Layout
from cardlab.roles.cards import CardRoles
from cardlab.roles.trials import TrialMove


class ZoneRoles:
    """Each list is indexed by a zone's number."""

    def __init__(
        self,
        layout: Layout,
        cards: CardRoles,
        trials: Sequence[TrialMove],
        declared: Mapping[str, str],
    ) -> None:
        self.layout, self._cards = layout, cards
        self.name = [name for name, zones in layout.numbers.items() for _ in zones]
        self.owner = [
            None if layout.names[zone] == name else seat
            for name, zones in layout.numbers.items()
            for seat, zone in enumerate(zones)
        ]
        self.slots = _slots(layout, self.name, self.owner)
        """The zones of one place, such as slot0 and slot1, that together make a hand."""
        self.title = ["hand" if name in self.slots else _words(name) for name in self.name]
        self._sources: dict[str, set[str]] = defaultdict(set)
        for move in trials:
            for _, source, target in move.moved:
                self._sources[self.name_at(target)].add(self.name_at(source))
        self.deck_is_idle = not any(self.name[0] in each for each in self._sources.values())
        """Whether no card leaves the deck after the deal."""
        self._tricks = {name for name in layout.numbers if self._is_trick(name, trials)}
        self.uncleared = {name for name in layout.numbers if self._keeps_tricks(name, trials)}
        """The zones in which each trick is played on top of the one before."""
        self._hands = self.slots or self._hand(trials)
        styles = {name: declared.get(name) or self._style(name, trials) for name in layout.numbers}
        if not (cards.suits and cards.ranks):  # there is nothing to build up by
            styles |= {name: "row" for name in styles if styles[name] in ("runs", "tops")}
        self.style = [styles[name] for name in self.name]
        self.blind = {name for name in self.name if self._is_blind(name, trials)}
        """The hands that everyone but their owner sees."""
        self.broad = any(
            style in ("runs", "tops")
            or (style in ("hand", "row") and self.owner[zone] is not None and self.is_public(zone))
            for zone, style in enumerate(self.style)
        )
        """Whether many cards lie face up, at the seats or between them."""

    def name_at(self, place: int) -> str:
        return self.name[self.layout.zone_of[place]]

    def owner_at(self, place: int) -> int | None:
        return self.owner[self.layout.zone_of[place]]

    def style_at(self, place: int | None) -> str | None:
        return None if place is None else self.style[self.layout.zone_of[place]]

    def in_play(self, zone: int, cards: list[int]) -> list[int]:
        """Return those of a trick zone's cards that belong to the trick that is being played."""
        done = len(cards) - len(cards) % self.layout.seats
        return cards[done:] if self.name[zone] in self.uncleared else cards

    def is_public(self, zone: int) -> bool:
        return self.layout.audience[zone] == self.layout.everyone

    def _style(self, name: str, trials: Sequence[TrialMove]) -> str:
        layout, zone = self.layout, self.layout.numbers[name][0]
        sources = self._sources[name]
        if name in self._hands:
            return "hand"
        if name in self._tricks or name in self.uncleared:
            return "trick"
        if zone == 0:
            return "stack"
        if sources and sources <= self._tricks:
            return "hidden" if self.owner[zone] is None else "stack"
        if self.owner[zone] is not None or layout.holes[zone] or layout.clued[zone]:
            return "row"
        if not self.is_public(zone):
            opened = (
                move.after.table.has_seen(seat, place)
                for move in trials
                if not sources
                for place in self._places(move, zone)
                for seat in range(layout.seats)
            )
            return "row" if any(opened) else "stack"
        if not layout.ordered[zone]:
            return self._built_up(zone, trials) or "row"
        tops = {
            source + 1 - layout.start[zone] >= move.before.table.size(zone)
            for move in trials
            for _, source, _ in move.moved[:1]
            if layout.zone_of[source] == zone
        }
        played = bool(sources & {*self._hands})
        if tops == {True} and played:
            return "pile"
        return "plays" if played and not tops and layout.seats > 1 else "row"

    def _places(self, move: TrialMove, zone: int) -> Iterator[int]:
        table = move.after.table
        return (table.place(zone, at) for at in range(table.size(zone)))

    def _is_trick(self, name: str, trials: Sequence[TrialMove]) -> bool:
        """Seats take turns to put a card there, and it is cleared once each has had one."""
        layout, zone = self.layout, self.layout.numbers[name][0]
        if self.owner[zone] is not None or not (self.is_public(zone) and layout.ordered[zone]):
            return False
        cleared = False
        for move in trials:
            came = [self.owner_at(a) for _, a, b in move.moved if layout.zone_of[b] == zone]
            left = sum(layout.zone_of[source] == zone for _, source, _ in move.moved)
            size = move.after.table.count(zone)
            if None in came or len({*came}) < len(came) or size > layout.seats or (left and size):
                return False
            cleared |= left > 1
        return cleared

    def _keeps_tricks(self, name: str, trials: Sequence[TrialMove]) -> bool:
        """Every seat plays there once in each few cards, and who starts those depends on play."""
        layout, zone = self.layout, self.layout.numbers[name][0]
        if self.owner[zone] is not None or not (self.is_public(zone) and layout.ordered[zone]):
            return False
        players: list[int] = []
        steps: set[int] = set()
        for move in trials:
            for _, source, target in move.moved:
                if layout.zone_of[source] == zone:
                    return False
                if layout.zone_of[target] != zone:
                    continue
                at = target - layout.start[zone]
                if at % layout.seats == 0:
                    steps |= {(move.seat - first) % layout.seats for first in players[:1] if at}
                    players = []
                if self.owner_at(source) != move.seat or move.seat in players:
                    return False
                if len(players) != at % layout.seats:
                    return False
                players.append(move.seat)
        return len(steps) > 1

    def _hand(self, trials: Sequence[TrialMove]) -> list[str]:
        """It is the zone of each seat's that is dealt most, and a private one if there is such."""
        owned = [zone for zone, owner in enumerate(self.owner) if owner == 0]

        def likelihood(zone: int) -> tuple[int, ...]:
            dealt = trials[0].before.table.count(zone) if trials else 0
            return bool(dealt), self.layout.owned[zone], not self.is_public(zone), dealt

        return [self.name[max(owned, key=likelihood)]] if owned else []

    def _is_blind(self, name: str, trials: Sequence[TrialMove]) -> bool:
        zone = self.layout.numbers[name][0]
        if name not in self._hands or self.layout.seats < 2 or not trials:
            return False
        table = trials[0].before.table
        if not table.count(zone):
            return False
        return table.has_seen(1, table.top(zone)) and not table.has_seen(0, table.top(zone))

    def _built_up(self, zone: int, trials: Sequence[TrialMove]) -> str | None:
        """Return "runs" if each suit there is always a run, or "tops" if from its lowest card."""
        cards = self._cards
        if not (cards.suits and cards.ranks and all(cards.rank)):
            return None
        lowest, most = True, 0
        for held in {tuple(move.after.table.cards(zone)) for move in trials}:
            most = max(most, len(held))
            for suit in cards.suits:
                run = sorted(
                    cards.ranks.index(cards.rank[c]) for c in held if cards.suit[c] == suit
                )
                if run and run != list(range(run[0], run[0] + len(run))):
                    return None
                lowest &= run[:1] in ([], [0])
        return None if most < 2 else "tops" if lowest else "runs"


def _slots(layout: Layout, names: list[str], owners: list[int | None]) -> list[str]:
    single = [
        name
        for zone, name in enumerate(names)
        if owners[zone] == 0 and layout.start[zone + 1] - layout.start[zone] == 1
    ]
    numbered = [name for name in single if re.search(r"\d$", name)]
    alike = len({name.rstrip("0123456789") for name in numbered}) == 1
    return numbered if alike and len(numbered) > 1 else []


def _words(name: str) -> str:
    return name.replace("_", " ").strip()
