"""What one seat knows. This is all that a bot is ever given."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any, Final, final

from mypy_extensions import i64

from cardlab.core.attributes import own_fields, public_text
from cardlab.core.deal_repair import find_possible
from cardlab.core.deal_sampler import DealSampler
from cardlab.core.events import Event, unpack
from cardlab.core.hashing import fold
from cardlab.core.layout import NOTES
from cardlab.core.masking import mask_changes
from cardlab.core.rng import Rng
from cardlab.core.table import Table
from cardlab.core.view_json import describe_view

if TYPE_CHECKING:
    from cardlab.core.state import State

MOST_DRAWS: Final = 1000
"""If the rules call so many imagined deals in a row impossible, a longer search takes over."""


@final
class View:
    """A masked copy of a state. The game's public attributes read as the view's own."""

    def __init__(self, known: State) -> None:
        self.known: Final[State] = known
        self.table: Final[Table] = known.table
        self.seat: Final[i64] = known._viewer
        self.dealer: DealSampler | None = None

    def __getattr__(self, name: str) -> Any:
        if name in ("game", "seats", "round"):
            return getattr(self.known, name)
        fields = own_fields(self.known, False)
        if name not in fields:
            raise AttributeError(f"a view of {self.known.game.name} has no attribute {name!r}")
        return fields[name]

    def legal_actions(self) -> list[int]:
        """Return this seat's legal actions: none, unless it is to move."""
        return self.known.legal_actions()

    def to_move(self) -> i64:
        return self.known.to_move()

    def is_over(self) -> bool:
        return self.known._over

    def payoffs(self) -> list[float]:
        return self.known.payoffs()

    def ranks(self) -> list[int]:
        return self.known.ranks()

    def cards(self, zone: str, seat: int | None = None) -> list[int]:
        """Return the cards of a zone by name; this seat's own, if each seat has one."""
        table = self.table
        if seat is None:
            seat = self.seat if len(table.layout.numbers.get(zone, [])) > 1 else 0
        return table.cards(table.zone(zone, seat))

    def unseen(self, card: i64) -> i64:
        """Return how many copies of `card` this seat cannot place."""
        return self.table.unseen_copies[card]

    def unseen_count(self) -> i64:
        """Return how many cards this seat cannot place."""
        return self.table.unseen_cards

    def unseen_mean(self) -> float:
        """Return the mean value of the unseen cards, or 0 if there are none."""
        table = self.table
        return float(table.unseen_sum) / float(max(table.unseen_cards, 1))

    def unseen_variance(self) -> float:
        """Return the variance of the value of an unseen card."""
        table = self.table
        count = max(table.unseen_cards, 1)
        spread = count * table.unseen_squares - table.unseen_sum * table.unseen_sum
        return float(spread) / float(count * count)

    def events(self) -> list[Event]:
        """Return what this seat has been told in this round."""
        told = self.table.events
        return self._unpacked(told.round_start, told.log.size)

    def closing_events(self) -> list[Event]:
        """Return what this seat was told by the move that ended the round before."""
        return self._unpacked(0, self.table.events.round_start)

    def key(self) -> tuple[object, ...]:
        """Return a hashable value that is equal for views of the same situation in a round."""
        table = self.table
        numbers: list[object] = [self.seat, self.to_move()]
        for zone in range(table.layout.zones):
            start = table.layout.start[zone]
            numbers.append(table.sizes[zone])
            for place in range(start, start + table.sizes[zone]):
                numbers.append(table.cells[place] & ~NOTES)  # the notes follow from the events
        for index in range(table.events.round_start, table.events.log.size):
            numbers.append(table.events.log.items[index])
        numbers.append(public_text(self.known))
        return tuple(numbers)

    def key_hash(self) -> i64:
        """Return a hash of what `key` holds, far sooner, and the same in every process."""
        table = self.table
        cells, events = table.cells, table.events
        hashed = fold(self.known.hash_public(), self.seat << 8 | self.to_move() + 1)
        for zone in range(table.layout.zones):
            start = table.layout.start[zone]
            hashed = fold(hashed, table.sizes[zone])
            for place in range(start, start + table.sizes[zone]):
                hashed = fold(hashed, cells[place] & ~NOTES)
        for index in range(events.round_start, events.log.size):
            hashed = fold(hashed, events.log.items[index])
        return hashed

    def to_dict(self) -> dict[str, Any]:
        """Return all that the view holds, as plain data."""
        return describe_view(self)

    def to_json(self) -> str:
        """Return `to_dict` as JSON text."""
        return json.dumps(self.to_dict(), separators=(",", ":"))

    def copy(self) -> View:
        """Return a view that may be kept. The one that `act` is given may be reused after it."""
        return View(self.known.copy())

    def imagine(self, rng: Rng) -> State:
        """Return a full state drawn at random from those that this view could be of."""
        state = self.known._blank()
        if not self._draw(state, rng, MOST_DRAWS):
            find_possible(self, state, rng)
        return state

    def _draw(self, state: State, rng: Rng, draws: i64) -> bool:
        """Imagine deals into `state` until one is possible. Return False if none of `draws` is."""
        for _ in range(draws):
            self._complete(state, self._sketch(state, rng), rng)
            if state.is_possible():
                return True
        return False

    def _sketch(self, state: State, rng: Rng) -> DealSampler:
        """Start to imagine, into a state that may be a used one. Its cards may still be swapped."""
        dealer = self.dealer
        if dealer is None:
            dealer = self.dealer = DealSampler(self.table, self.seat)
        self._outline(state)
        dealer.deal(state.table, self.table, rng)
        return dealer

    def _outline(self, state: State) -> None:
        """Give `state` all that this view holds but its cards."""
        state._history.size = 0
        state.copy_secrets(self.known)  # a view's are those of a new state
        state._copy_outline(self.known)
        state.table.events.copy_from(self.table.events)

    def _complete(self, state: State, dealer: DealSampler, rng: Rng) -> None:
        dealer.settle(state.table, self.table)
        state._seed_low = rng.word()
        state._seed_high = rng.word()
        state.table.rng.restart(state._seed_low, state._seed_high, 1, 0)
        state.chance.restart(state._seed_low, state._seed_high, 1, 1)
        state.imagine_secrets(self.seat, rng)

    def __reduce__(self) -> tuple[object, ...]:
        return View, (self.known,)

    def _unpacked(self, start: i64, end: i64) -> list[Event]:
        kinds = self.known.game.event_kinds
        log = self.table.events.log
        return [unpack(log.items[index], kinds) for index in range(start, end)]


@final
class ViewCache:
    """Keeps one reusable view of a state up to date, copying only what has changed."""

    def __init__(self, state: State, seat: i64) -> None:
        self._state: Final = state
        self._view: Final = state.view(seat)
        self._changes: i64 = state.table.read_changes()
        self._heard: i64 = state.table.events.log.size
        self._rounds: i64 = state.table.events.rounds

    def view(self) -> View:
        """Return the view, valid until the next call."""
        view = self._view
        table = self._state.table
        view.known._copy_outline(self._state)
        if view.dealer is not None:
            view.dealer = None
        if table.changes != self._changes:
            mask_changes(view.table, table, view.seat, self._changes)
            self._changes = table.read_changes()
        events = table.events
        if events.rounds != self._rounds:
            self._rounds = events.rounds
            self._heard = 0
            view.table.events.log.size = 0
        if events.log.size != self._heard:
            view.table.events.hear(events, view.seat, self._heard)
            self._heard = events.log.size
        return view
