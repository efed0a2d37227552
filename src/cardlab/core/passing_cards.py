"""Notice cards that only pass through a seat's own zone in one move, and so must stay unseen.

The table shows a card to a zone's owner as it arrives, since nearly every card stays. From the
first such arrival in a move it also logs its calls. If a card then goes on face down, the table is
put back, and the calls are made again while that owner does not look.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core.events import Log
from cardlab.core.layout import ID_SHIFT, Layout
from cardlab.core.table_storage import TableStorage

# The calls that are logged.
MOVE: Final = 0
MOVE_FACE_UP: Final = 1
FILL: Final = 2
EXCHANGE: Final = 3
SWAP_ZONES: Final = 4
HAND_OVER: Final = 5
SHUFFLE: Final = 6
SHOW: Final = 7
SHOW_ZONE: Final = 8
RULE_OUT: Final = 9
SET_TAG: Final = 10
CLUE: Final = 11

CALL_SIZE: Final = 5


@final
class PassingCards:
    """The calls of one move, from the first that brought a card into a seat's own zone."""

    def __init__(self, layout: Layout) -> None:
        self._layout: Final = layout
        self.before: Final = TableStorage(layout)
        self.first_event: i64 = 0
        # For each call: its kind, two numbers, the count of events so far, and whether it narrates.
        self.calls: Final = Log()
        self.objects: Final[list[object]] = []  # the arguments that are not numbers
        self.passed: i64 = 0  # a bit for each seat through whose zone a card has passed
        self._move: i64 = 0
        # For each physical card, the move in which it came face down to the seat that holds it.
        self._arrived: Final = vec[i64]([0] * len(layout.pack))

    def start(self, table: TableStorage, events: i64) -> None:
        self.before.copy_cells(table)
        self.first_event = events
        self.calls.size = 0
        self.objects.clear()
        self.passed = 0
        self._move += 1

    def add(self, kind: i64, first: i64, second: i64, events: i64, narrates: bool) -> None:
        calls = self.calls
        calls.add(kind)
        calls.add(first)
        calls.add(second)
        calls.add(events)
        calls.add(int(narrates))

    def keep(self, argument: object) -> i64:
        """Return the number by which a call can refer to `argument`."""
        self.objects.append(argument)
        return len(self.objects) - 1

    def follow(self, cell: i64, source: i64, target: i64) -> None:
        """A card has gone from one zone to another, and only their audiences saw it."""
        layout = self._layout
        giver, taker = layout.audience[source], layout.audience[target]
        if layout.owned[source] and layout.owned[target] and giver == taker:
            return
        card = cell >> ID_SHIFT
        if self._arrived[card] == self._move:
            self.passed |= giver & ~taker
        self._arrived[card] = self._move if layout.owned[target] and giver & taker == 0 else 0

    def release(self, cell: i64) -> None:
        """The rules have shown a card to its holder on purpose, so it may go on and stay known."""
        self._arrived[cell >> ID_SHIFT] = 0
