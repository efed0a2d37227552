"""Events: what happened at the table, packed one to an integer and filtered for each seat."""

from __future__ import annotations

from typing import Final, NamedTuple, final

from librt.vecs import append, vec
from mypy_extensions import i64

from cardlab.core.errors import RulesError
from cardlab.core.layout import EMPTY, FIRST_CODE, HIDDEN_CODE


class EventKind(NamedTuple):
    """A type of event."""

    name: str
    has_value: bool = False
    """Whether it carries a number. Otherwise it may carry a source and a target place."""
    outcome: bool = False
    """Whether it may depend on cards that it does not show, as "I have no kings" does."""
    hides: bool = False
    """Whether seats may lose track of cards by it, as in a shuffle."""


class Event(NamedTuple):
    """Something that a seat was told. What does not apply to its kind is None."""

    kind: str
    seat: int | None
    card: int | None
    """`HIDDEN` if there was a card, but this seat did not see it."""
    source: int | None
    target: int | None
    value: int | None


NONE: Final[i64] = -1

ROUND_STARTED: Final = 0
ACTED: Final = 1
ACTED_IN_SECRET: Final = 2
MOVED: Final = 3
SHOWN: Final = 4
SHUFFLED: Final = 5
ZONES_EXCHANGED: Final = 6
ANNOUNCED: Final = 7
FIRST_OWN_KIND: Final = 8
MOST_KINDS: Final = 63
CLUED: Final = 63  # after a game's own kinds, whose numbers are in the keys of stored strategies

COMMON_KINDS: Final = (
    EventKind("round_started", has_value=True),
    EventKind("acted", has_value=True),
    EventKind("acted_in_secret"),
    EventKind("moved"),
    EventKind("shown"),
    EventKind("shuffled", hides=True),
    EventKind("zones_exchanged"),
    EventKind("announced", has_value=True, outcome=True),
)
CLUED_KIND: Final = EventKind("clued", outcome=True)

# From the low bit up: the card's code (8), kind (6), seat + 1 (4), who saw the card (12), whether
# only they hear of the event at all (1), then either two places + 1 (16 each) or a value (32).
_KIND_SHIFT: Final = 8
_SEAT_SHIFT: Final = 14
_WITNESS_SHIFT: Final = 18
_PRIVATE: Final = 1 << 30
_BODY_SHIFT: Final = 31
_VALUE_BIAS: Final = 1 << 31


def kind_of(event: i64) -> i64:
    return (event >> _KIND_SHIFT) & 63


def seat_of(event: i64) -> i64:
    return ((event >> _SEAT_SHIFT) & 15) - 1


def card_of(event: i64) -> i64:
    return (event & 255) - FIRST_CODE


def witnesses_of(event: i64) -> i64:
    return (event >> _WITNESS_SHIFT) & 0xFFF


def source_of(event: i64) -> i64:
    return ((event >> _BODY_SHIFT) & 0xFFFF) - 1


def target_of(event: i64) -> i64:
    return (event >> (_BODY_SHIFT + 16)) - 1


def value_of(event: i64) -> i64:
    return (event >> _BODY_SHIFT) - _VALUE_BIAS


def unpack(event: i64, kinds: tuple[EventKind, ...]) -> Event:
    """Return a packed event in full."""
    kind = CLUED_KIND if kind_of(event) == CLUED else kinds[kind_of(event)]
    seat = _optional(seat_of(event))
    card = None if card_of(event) == EMPTY else int(card_of(event))
    if kind.has_value:
        return Event(kind.name, seat, card, None, None, value_of(event))
    source = _optional(source_of(event))
    return Event(kind.name, seat, card, source, _optional(target_of(event)), None)


def _optional(number: int) -> int | None:
    return None if number == NONE else number


# Not `acyclic`, nor any class here: mypyc frees those through CPython's trashcan, which writes to
# a collector's header that they lack once they lie some 50 containers deep, as in a search tree.
@final
class Log:
    """A list of integers that keeps its memory when it is emptied."""

    def __init__(self) -> None:
        self.items = vec[i64]()
        self.size: i64 = 0

    def add(self, item: i64) -> None:
        if self.size < len(self.items):
            self.items[self.size] = item
        else:
            self._grow(item)
        self.size += 1

    def _grow(self, item: i64) -> None:
        self.items = append(self.items, item)

    def copy_from(self, other: Log) -> None:
        while len(self.items) < other.size:
            self._grow(0)
        items, others = self.items, other.items
        for index in range(other.size):
            items[index] = others[index]
        self.size = other.size

    def to_list(self) -> list[int]:
        return [self.items[index] for index in range(self.size)]


@final
class Events:
    """This round's events, after those of the move that ended the round before."""

    def __init__(self) -> None:
        self.log: Final = Log()
        self.round_start: i64 = 0
        self.rounds: i64 = 0  # ever started here, so that a reader can tell when to start over

    def tell(
        self, kind: i64, seat: i64, card: i64, witnesses: i64, source: i64, target: i64
    ) -> None:
        """Tell every seat of an event, and the seats in the mask `witnesses` its card."""
        self.log.add(
            _head(kind, seat, card, witnesses) | ((source + 1) | (target + 1) << 16) << _BODY_SHIFT
        )

    def tell_value(self, kind: i64, seat: i64, value: i64) -> None:
        """Tell every seat a number."""
        self.log.add(_head(kind, seat, EMPTY, 0) | _value_body(value))

    def whisper(self, kind: i64, seat: i64, value: i64) -> None:
        """Tell `seat` a number. No other seat learns that anything happened."""
        self.log.add(_head(kind, seat, EMPTY, 1 << seat) | _PRIVATE | _value_body(value))

    def start_round(self, number: i64, keep_from: i64) -> None:
        """Forget the events before `keep_from`, and open a new round."""
        log = self.log
        kept = log.size - keep_from
        for index in range(kept):
            log.items[index] = log.items[keep_from + index]
        log.size = kept
        self.round_start = kept
        self.rounds += 1
        self.tell_value(ROUND_STARTED, NONE, number)

    def hear(self, source: Events, seat: i64, start: i64) -> None:
        """Add what `seat` may know of the events in `source`, from `start` on."""
        told, log = source.log.items, self.log
        end, size = source.log.size, log.size
        while len(log.items) < size + end - start:
            log._grow(0)
        heard, witness = log.items, 1 << (_WITNESS_SHIFT + seat)
        for index in range(start, end):
            event = told[index]
            if index == source.round_start:
                self.round_start = size
            if event & witness == 0:
                if event & _PRIVATE:
                    continue
                if event & 255:
                    event = event & ~255 | HIDDEN_CODE
            heard[size] = event
            size += 1
        log.size = size

    def copy_from(self, other: Events) -> None:
        self.log.copy_from(other.log)
        self.round_start = other.round_start
        self.rounds += 1


def _head(kind: i64, seat: i64, card: i64, witnesses: i64) -> i64:
    return (
        (card + FIRST_CODE)
        | kind << _KIND_SHIFT
        | (seat + 1) << _SEAT_SHIFT
        | witnesses << _WITNESS_SHIFT
    )


def _value_body(value: i64) -> i64:
    if value < -_VALUE_BIAS or value >= _VALUE_BIAS:
        raise RulesError("an event's value must fit in 32 bits")
    return (value + _VALUE_BIAS) << _BODY_SHIFT
