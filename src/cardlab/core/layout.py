"""A game's cards and zones, laid out as flat arrays, and the packing of a table's cells."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core.card_sets import CardFlagCache
from cardlab.core.cards import Card, Zone
from cardlab.core.errors import RulesError

MOST_SEATS: Final = 12
MOST_CARDS: Final = 250
MOST_ACTIONS: Final = 1 << 24

# What `Table.card` returns in place of a card.
HIDDEN: Final[i64] = -1
EMPTY: Final[i64] = -2

# A cell is one integer. Its low byte is `card + 2`, so that 0 is an empty place.
CODE: Final = 0xFF
HIDDEN_CODE: Final[i64] = 1
FIRST_CODE: Final = 2
MARK_SHIFT: Final = 8  # a bit for each seat that has seen the card
MARKS: Final = 0xFFF << MARK_SHIFT
OPEN: Final = 1 << 20  # in an unordered zone: everyone knows that everyone has seen it
TAG_SHIFT: Final = 21  # a game's own public label
TAGS: Final = 7 << TAG_SHIFT
ID_SHIFT: Final = 24  # which physical card; never in a view
CLUE_SHIFT: Final = 24  # what every seat has been told of the card; only in a view
CLUE: Final = 0xFF << CLUE_SHIFT
NOTE_SHIFT: Final = 32  # which of the viewer's notes cover the card; only in a view
MOST_NOTES: Final = 30
NOTES: Final = ((1 << MOST_NOTES) - 1) << NOTE_SHIFT

_NAME_SLOTS: Final = 512


@final
class Layout:
    """The fixed shape of a table. A zone that each seat has becomes one numbered zone a seat."""

    def __init__(self, cards: Sequence[Card], zones: Sequence[Zone], seats: int) -> None:
        pack = [card for card, kind in enumerate(cards) for _ in range(kind.copies)]
        _refuse_bad_declarations(cards, zones, len(pack))
        self.cards: Final = tuple(cards)
        self._card_names: Final[list[str]] = [kind.name for kind in cards]
        self.card_numbers: Final[dict[Any, int]] = {kind.name: n for n, kind in enumerate(cards)}
        self.seats: Final[i64] = seats
        self.everyone: Final[i64] = (1 << seats) - 1
        self.pack: Final = vec[i64](pack)
        self.copies: Final = vec[i64]([kind.copies for kind in cards])
        self.values: Final = vec[i64]([kind.value for kind in cards])
        self.real_values: Final = vec[float]([float(kind.value) for kind in cards])
        self.value_sum: Final[i64] = sum(cards[card].value for card in pack)
        self.square_sum: Final[i64] = sum(cards[card].value ** 2 for card in pack)

        self.names: Final[list[str]] = []
        self.numbers: Final[dict[str, list[int]]] = {}
        audience: list[int] = []
        declared: list[Zone] = []
        for zone in zones:
            owned = zone.each_seat or zone.seen_by in ("owner", "others")
            self.numbers[zone.name] = []
            for owner in range(seats if owned else 1):
                self.numbers[zone.name].append(len(declared))
                self.names.append(f"{zone.name}[{owner}]" if owned else zone.name)
                watchers = {"all": (1 << seats) - 1, "owner": 1 << owner, "nobody": 0}
                watchers["others"] = watchers["all"] - watchers["owner"]
                audience.append(watchers[zone.seen_by])
                declared.append(zone)
        room = [zone.places or len(pack) for zone in declared]
        self.zones: Final[i64] = len(declared)
        self.audience: Final = vec[i64](audience)
        self.owned: Final = vec[bool]([zone.seen_by == "owner" for zone in declared])
        self.clued: Final = vec[bool]([zone.clues or zone.seen_by == "others" for zone in declared])
        self.ordered: Final = vec[bool]([zone.ordered for zone in declared])
        self.holes: Final = vec[bool]([zone.holes and zone.ordered for zone in declared])
        self.start: Final = vec[i64]([sum(room[:number]) for number in range(len(room) + 1)])
        self.zone_of: Final = vec[i64]([z for z, size in enumerate(room) for _ in range(size)])
        self.no_cells: Final = vec[i64]([0] * len(self.zone_of))
        self.no_words: Final = vec[i64]([0] * (len(pack) * seats))
        self.scratch: Final = self.no_cells[:]  # for work that calls no Python
        self.card_sets: Final = CardFlagCache(len(cards))
        # Rules name a zone with the same text object each time, so it is found by its address.
        self._names_met: Final = [""] * _NAME_SLOTS
        self._addresses: Final = vec[i64]([0] * _NAME_SLOTS)
        self._first_zones: Final = self._addresses[:]
        self._zone_counts: Final = self._addresses[:]
        # Unused `PassingCards` logs. A log is large, and most states never need one.
        self.spare_logs: Final[list[Any]] = []
        if sum(room) >= 0xFFFF:
            raise RulesError("the zones need over 65,000 places; give some of them `places`")

    def zone(self, name: str, seat: i64, by_default: bool) -> i64:
        """Return a zone's number. If `by_default`, `seat` counts only where each seat has one."""
        address: i64 = id(name)
        slot = (address >> 4 ^ address >> 13) & (_NAME_SLOTS - 1)
        if self._addresses[slot] != address:
            self._remember(name, slot)
        if by_default and self._zone_counts[slot] <= 1:
            seat = 0
        if seat < 0 or seat >= self._zone_counts[slot]:
            raise _no_zone(name, seat)
        return self._first_zones[slot] + seat

    def _remember(self, name: str, slot: i64) -> None:
        numbers = self.numbers.get(name)
        self._names_met[slot], self._addresses[slot] = name, id(name)
        self._first_zones[slot] = numbers[0] if numbers else 0
        self._zone_counts[slot] = len(numbers) if numbers else 0

    def card_name(self, card: int) -> str:
        """Return a card's name, "??" for a hidden card and "--" for an empty place."""
        if card < 0:
            return "??" if card == HIDDEN else "--"
        return self._card_names[card]

    def place_name(self, place: int) -> str:
        """Return a name such as "slots[1].2". Places in an unordered zone are not told apart."""
        zone = self.zone_of[place]
        if not self.ordered[zone]:
            return self.names[zone]
        return f"{self.names[zone]}.{place - self.start[zone]}"


def _no_zone(name: str, seat: int) -> RulesError:
    return RulesError(f"there is no zone {name!r} for seat {seat}")


def _refuse_bad_declarations(cards: Sequence[Card], zones: Sequence[Zone], total: int) -> None:
    if not 1 <= total <= MOST_CARDS or any(kind.copies < 1 for kind in cards):
        raise RulesError(f"a game has 1 to {MOST_CARDS} cards, and a copy or more of each kind")
    if len({kind.name for kind in cards}) < len(cards):
        raise RulesError("two kinds of card share a name; give one of them `copies` instead")
    if len({zone.name for zone in zones}) < len(zones):
        raise RulesError("two zones share a name")
    if not zones or zones[0] != Zone(zones[0].name):
        raise RulesError("the first zone is the deck, and takes a name and nothing else")
