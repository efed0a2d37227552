"""The table: rules move, show and shuffle cards through it, and it tracks who has seen what."""

from __future__ import annotations

import operator
from collections.abc import Collection, Container, Iterable
from typing import Any, Final, cast, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core import passing_cards, unordered_zones
from cardlab.core.card_constraints import CardConstraints
from cardlab.core.card_sets import CardFlags
from cardlab.core.errors import RulesError
from cardlab.core.events import (
    CLUED,
    MOVED,
    NONE,
    SHOWN,
    SHUFFLED,
    ZONES_EXCHANGED,
    Events,
    kind_of,
)
from cardlab.core.layout import (
    CODE,
    EMPTY,
    FIRST_CODE,
    ID_SHIFT,
    MARK_SHIFT,
    OPEN,
    TAG_SHIFT,
    TAGS,
    Layout,
)
from cardlab.core.passing_cards import PassingCards
from cardlab.core.rng import Rng
from cardlab.core.table_storage import TableStorage

DECK: Final = 0


@final
class Table(TableStorage):
    """A card that arrives in a zone is seen by the zone's audience, and stays known as it moves.

    A card that only passes through a seat's own zone within one move is not seen by that seat.
    """

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.rng: Final = Rng()
        self.events: Final = Events()
        self.narrates_moves = False
        self.narrates_shows = False
        self.unwatched = False  # nobody will ask who knows what, so that need not be tracked
        self._in_move = False
        self._logging = False
        self._passing: PassingCards | None = None

    # Moving

    def move(self, place: i64, zone: i64, face_up: bool = False) -> i64:
        """Move the card at `place` to the top of `zone`, and return its new place."""
        layout = self.layout
        if layout.start[zone] + self.sizes[zone] == layout.start[zone + 1] and (
            layout.zone_of[place] != zone or layout.holes[zone]
        ):
            raise self._full(zone)
        if self.unwatched:
            return self._move_unwatched(place, zone)
        return self._move_watched(place, zone, face_up)

    def _move_watched(self, place: i64, zone: i64, face_up: bool) -> i64:
        layout = self.layout
        starts, sizes = layout.start, self.sizes
        if self._in_move:
            self._start_log(layout.zone_of[place], zone)
        cell = self._lift(place, layout.everyone if face_up else self.audience[zone])
        if self._logging:
            log = self._log(
                passing_cards.MOVE_FACE_UP if face_up else passing_cards.MOVE, place, zone
            )
            if face_up:
                log.release(cell)
            else:
                log.follow(cell, layout.zone_of[place], zone)
        target = starts[zone] + sizes[zone]
        sizes[zone] += 1
        self.counts[zone] += 1
        if layout.ordered[zone]:
            self._write(target, cell)
        else:
            target = unordered_zones.insert(self, zone, cell)
        if self.narrates_moves:
            self._narrate_move(place, target)
        return target

    def play(self, card: i64, source: i64, target: i64, face_up: bool = False) -> i64:
        """Move `card` from one zone to the top of another, and return its new place."""
        return self.move(self.find(source, card), target, face_up)

    def deal(self, source: i64, target: i64, count: i64 = 1) -> None:
        """Move `count` cards, one at a time, from the top of one zone to the top of another."""
        layout = self.layout
        if (
            self.unwatched
            and layout.ordered[target]
            and not layout.holes[source]
            and source != target
        ):
            first, last = (
                layout.start[target] + self.sizes[target],
                layout.start[source] + self.sizes[source] - 1,
            )
            if 0 <= count <= min(self.sizes[source], layout.start[target + 1] - first):
                cells = self.cells
                for step in range(count):
                    cells[first + step], cells[last - step] = cells[last - step], 0
                self._resize(source, -count)
                self._resize(target, count)
                return
        while count > 0:
            self.move(self.top(source), target)
            count -= 1

    def deal_round(self, source: i64, name: str, count: i64, first: i64 = 0) -> None:
        """Deal `count` cards to each seat's zone called `name`, one at a time, from `first` on."""
        layout = self.layout
        seats = layout.seats
        zones = vec[i64]([self.zone(name, (first + step) % seats) for step in range(seats)])
        is_plain = self.unwatched and not layout.holes[source] and source not in zones
        for _ in range(count):
            for zone in zones:
                place = layout.start[zone] + self.sizes[zone]
                if is_plain and self.sizes[source] and place < layout.start[zone + 1]:
                    self._deal_unwatched(source, zone, place)
                else:
                    self.move(self.top(source), zone)

    def follow(self, hand: i64, *duties: Container[int]) -> list[int]:
        """Return a hand's cards in the first of some sets that it has any of, or else all."""
        return self._follow(hand, duties)

    def play_following(self, card: i64, hand: i64, target: i64, *duties: Collection[int]) -> i64:
        """Play a card that `follow` allowed, face up, and tell every seat what the hand lacks."""
        return self._play_following(card, hand, target, duties)

    def _follow(self, hand: i64, duties: tuple[Any, ...]) -> list[int]:
        for duty in duties:
            if (found := self._held_of(hand, duty)) is not None:
                return found
        return self.cards(hand)

    def _follow_one(self, hand: i64, duty: Any) -> list[int]:
        found = self._held_of(hand, duty)
        return self.cards(hand) if found is None else found

    def _held_of(self, hand: i64, duty: Any) -> list[int] | None:
        if type(duty) is not frozenset:
            return [held for held in self.cards(hand) if held in duty] or None
        # Every card is written down, and counted only if wanted: no branch is mispredicted.
        layout, cells = self.layout, self.cells
        flags, kept, start = layout.card_sets.of(duty).flags, layout.scratch, layout.start[hand]
        count: i64 = 0
        for place in range(start, start + self.sizes[hand]):
            code = cells[place] & CODE
            kept[count] = code - FIRST_CODE
            count += i64(flags[code])
        return [int(kept[index]) for index in range(count)] if count else None

    def _play_following(self, card: i64, hand: i64, target: i64, duties: tuple[Any, ...]) -> i64:
        if not self.unwatched:
            for duty in duties:
                if card in duty:
                    break
                self.rule_out(hand, duty)
        return self.play(card, hand, target, True)

    def _play_following_one(self, card: i64, hand: i64, target: i64, duty: Any) -> i64:
        if not self.unwatched and card not in duty:
            self.rule_out(hand, duty)
        return self.play(card, hand, target, True)

    def fill(self, place: i64, hole: i64) -> None:
        """Move the card at `place` into a hole."""
        zone = self.layout.zone_of[hole]
        if self.cells[hole] != 0 or hole >= self.layout.start[zone] + self.sizes[zone]:
            raise RulesError(f"{self.layout.place_name(hole)} is not a hole")
        if self._in_move:
            self._start_log(self.layout.zone_of[place], zone)
        cell = self._lift(place, self.audience[zone])
        if self._logging:
            self._log(passing_cards.FILL, place, hole).follow(
                cell, self.layout.zone_of[place], zone
            )
        self._write(hole, cell)
        self.counts[zone] += 1
        if self.narrates_moves:
            self._narrate_move(place, hole)

    def exchange(self, first: i64, second: i64) -> None:
        """Let the cards at two places of ordered zones change places."""
        first_zone = self._ordered_zone_of(first)
        second_zone = self._ordered_zone_of(second)
        cell = self._occupied(first)
        other = self._occupied(second)
        if self._in_move:
            self._start_log(first_zone, second_zone)
            self._start_log(second_zone, first_zone)
            if self._logging:
                log = self._log(passing_cards.EXCHANGE, first, second)
                log.follow(cell, first_zone, second_zone)
                log.follow(other, second_zone, first_zone)
        self._write(first, self._seen(other, self.audience[first_zone]))
        self._write(second, self._seen(cell, self.audience[second_zone]))
        if self.narrates_moves:
            self._narrate_move(first, second)
            self._narrate_move(second, first)

    def exchange_zones(self, first: i64, second: i64) -> None:
        """Let two zones of the same kind change contents, holes and all."""
        self._refuse_unlike(first, second)
        if self._in_move:
            self._start_log(first, second)
            self._start_log(second, first)
        self._swap_zones(first, second)
        self._hand_over(second, first)
        self._hand_over(first, second)

    def rotate_zones(self, zones: Iterable[int]) -> None:
        """Pass the contents of each of some like zones to the next, and the last's to the first."""
        ring = [operator.index(zone) for zone in zones]
        for zone in ring:
            self._refuse_unlike(ring[0], zone)
            if ring.count(zone) > 1:
                raise RulesError(f"{self.layout.names[zone]} is among the zones to rotate twice")
        if len(ring) < 2:
            return
        if self._in_move:
            for index, zone in enumerate(ring):
                self._start_log(ring[index - 1], zone)
        for zone in ring[1:]:
            self._swap_zones(ring[0], zone)
        for index, zone in enumerate(ring):
            self._hand_over(ring[index - 1], zone)

    def shuffle(self, zone: i64) -> None:
        """Shuffle an ordered zone. A seat keeps knowing which cards are in it, but not where."""
        layout = self.layout
        start = layout.start[zone]
        if self.counts[zone] != self.sizes[zone]:
            raise RulesError(f"{layout.names[zone]} has holes, so it cannot be shuffled")
        self._ordered_zone_of(start)
        if not self.unwatched:
            unordered_zones.lose_track(self, zone, layout.everyone & ~self.audience[zone])
        if self._logging:
            stream = Rng()
            stream.copy_from(self.rng)
            self._log(passing_cards.SHUFFLE, zone, self._current().keep(stream))
        for place in range(start, start + self.sizes[zone]):
            self.cells[place] &= ~TAGS
            if self.constraints is not None:
                self.constraints.set_public_clue(self.cells[place], 0)
        self._permute(start, self.sizes[zone])
        if self.narrates_moves:
            self.events.tell(SHUFFLED, NONE, EMPTY, 0, start, NONE)

    # Showing

    def show(self, place: i64, seat: i64) -> None:
        """Let one seat see the card at a place."""
        self._show_on_purpose(place, self._seat_bit(seat))

    def show_all(self, place: i64) -> None:
        """Let every seat see the card at a place."""
        self._show_on_purpose(place, self.layout.everyone)

    def show_zone(self, zone: i64, seat: i64 = NONE) -> None:
        """Let one seat, or else every seat, see all the cards of a zone."""
        seats = self.layout.everyone if seat == NONE else self._seat_bit(seat)
        if self._logging:
            log = self._log(passing_cards.SHOW_ZONE, zone, seats)
            start = self.layout.start[zone]
            for place in range(start, start + self.sizes[zone]):
                if self.cells[place] and seats & self.audience[zone]:
                    log.release(self.cells[place])
        self._show_zone(zone, seats)

    def rule_out(self, zone: i64, cards: Iterable[int]) -> None:
        """Tell every seat that a zone holds none of `cards`, as when a seat cannot follow suit."""
        if self.unwatched:
            return
        layout = self.layout
        barred = layout.card_sets.of(cards)
        start = layout.start[zone]
        end = start + self.sizes[zone]
        for place in range(start, end):
            if barred.has(self.card(place)):
                name = layout.card_name(self.card(place))
                raise RulesError(f"{layout.names[zone]} holds {name}, ruled out")
        if self._logging:
            self._log(passing_cards.RULE_OUT, zone, self._current().keep(barred.cards))
        self._bar(start, end, barred.in_order())

    def clue(self, zone: i64, cards: Iterable[int]) -> list[int]:
        """Tell every seat which of a zone's cards are among `cards`, and return their positions."""
        start, named = self.layout.start[zone], self.layout.card_sets.of(cards)
        positions: list[int] = []
        for index in range(self.sizes[zone]):
            if self.cells[start + index] and self._clue(start + index, named):
                positions.append(index)
        return positions

    def clue_card(self, place: i64, cards: Iterable[int]) -> bool:
        """Tell every seat whether the card at a place is among `cards`, and return that."""
        return self._clue(place, self.layout.card_sets.of(cards))

    def set_tag(self, place: i64, tag: i64) -> None:
        """Give a card in an ordered zone a public label from 0 to 7, which follows it."""
        self._ordered_zone_of(place)
        self._write(place, self._occupied(place) & ~TAGS | (tag & 7) << TAG_SHIFT)
        if self._logging:
            self._log(passing_cards.SET_TAG, place, tag)

    # For the engine

    def begin_move(self) -> None:
        """Watch for cards that only pass through a seat's own zone, until `end_move`."""
        self._in_move = not self.unwatched
        self._logging = False

    def end_move(self) -> None:
        self.hide_passed_cards()
        self._in_move = False

    def hide_passed_cards(self) -> None:
        """Take back what seats saw of cards that came into their own zones and have gone on."""
        if self._logging:
            log = self._current()
            self._logging, self._passing = False, None
            if log.passed:
                self._repeat_unseen(log)
            self.layout.spare_logs.append(log)

    def empty(self, first_zone: i64) -> None:
        for zone in range(first_zone, self.layout.zones):
            start = self.layout.start[zone]
            for place in range(start, start + self.sizes[zone]):
                self.cells[place] = 0
            self.sizes[zone] = 0
            self.counts[zone] = 0

    def gather(self) -> None:
        """Put every card in the deck, unseen and shuffled."""
        self.empty(DECK + 1)
        cells, pack = self.cells, self.layout.pack
        total = len(pack)
        for index in range(total):
            cells[index] = (pack[index] + FIRST_CODE) | index << ID_SHIFT
        self.sizes[DECK] = total
        self.counts[DECK] = total
        self.constraints = None
        self._permute(0, total)

    def stack(self, cards: list[int]) -> None:
        """Bring `cards` to the top of a freshly gathered deck, the first uppermost."""
        cells = self.cells
        top = self.sizes[DECK] - 1
        for card in cards:
            place = top
            while place >= 0 and self.card(place) != card:
                place -= 1
            if place < 0:
                raise ValueError(f"the deck has too few of card {card} to be stacked so")
            cells[place], cells[top] = cells[top], cells[place]
            top -= 1

    def reveal(self) -> None:
        """Let every seat see every card, the deck's too, and tell no event."""
        layout = self.layout
        for zone in range(layout.zones):
            seen = layout.everyone << MARK_SHIFT
            if not layout.ordered[zone]:
                seen |= OPEN
            for place in range(layout.start[zone], layout.start[zone] + self.sizes[zone]):
                if self.cells[place]:
                    self.cells[place] |= seen
        self.constraints = None
        self.touch_all()

    def copy_from(self, other: Table) -> None:
        self.copy_cells(other)
        self.rng.copy_from(other.rng)
        self.events.copy_from(other.events)

    def _resize(self, zone: i64, change: i64) -> None:
        self.sizes[zone] += change
        self.counts[zone] += change

    def _deal_unwatched(self, source: i64, zone: i64, place: i64) -> None:
        self._resize(source, -1)
        self._resize(zone, 1)
        top = self.layout.start[source] + self.sizes[source]
        self.cells[place], self.cells[top] = self.cells[top], 0
        if not self.layout.ordered[zone]:
            unordered_zones.sort_in(self, zone, self.cells[place] & ~TAGS)

    def _move_unwatched(self, place: i64, zone: i64) -> i64:
        layout, cells, cell = self.layout, self.cells, self._occupied(place)
        source = layout.zone_of[place]
        self.counts[source] -= 1
        if not layout.holes[source]:
            self.sizes[source] -= 1
            last = layout.start[source] + self.sizes[source]
            while place < last:
                cells[place] = cells[place + 1]
                place += 1
        cells[place] = 0
        target = layout.start[zone] + self.sizes[zone]
        self._resize(zone, 1)
        if not layout.ordered[zone]:
            return unordered_zones.sort_in(self, zone, cell & ~TAGS)
        cells[target] = cell
        return target

    def _clue(self, place: i64, named: CardFlags) -> bool:
        layout = self.layout
        cell, zone = self._occupied(place), layout.zone_of[place]
        if not layout.clued[zone]:
            raise RulesError(
                f"to give clues about {layout.names[zone]}, declare it with clues=True"
            )
        among = named.has(self.card(place))
        if self._logging:
            self._log(passing_cards.CLUE, place, self._current().keep(named.cards))
        if among and self.narrates_shows:
            self.events.tell(CLUED, NONE, EMPTY, 0, place, NONE)
        if not self.unwatched:
            self.own_constraints().narrow(cell, named.side(among))
            self._bar(place, place + 1, layout.card_sets.of(named.side(not among)).in_order())
        return among

    def _bar(self, start: i64, end: i64, cards: bytes) -> None:
        """Each seat learns that the cards in these places which it has not seen are not `cards`."""
        for seat in range(self.layout.seats):
            note: i64 = NONE
            for place in range(start, end):
                cell = self.cells[place]
                if cell and not self.has_seen(seat, place):
                    constraints = self.own_constraints()
                    if note == NONE:
                        replaced = constraints.notes_replaced
                        note = constraints.barring_note(seat, cards)
                        if constraints.notes_replaced != replaced:
                            self.touch_all()
                    constraints.set_word(cell, seat, constraints.word(cell, seat) | note)
        for place in range(start, end):
            self.touch(self._public(place))

    def _refuse_unlike(self, first: i64, second: i64) -> None:
        layout = self.layout
        starts = layout.start
        if (
            starts[first + 1] - starts[first] != starts[second + 1] - starts[second]
            or layout.ordered[first] != layout.ordered[second]
            or layout.holes[first] != layout.holes[second]
        ):
            raise RulesError(f"{layout.names[first]} and {layout.names[second]} are not alike")

    def _swap_zones(self, first: i64, second: i64) -> None:
        """Swap what two zones hold, and show nobody. `_hand_over` must follow for each."""
        if self._logging:
            self._log(passing_cards.SWAP_ZONES, first, second)
        here = self.layout.start[first]
        there = self.layout.start[second]
        cells = self.cells
        for index in range(max(self.sizes[first], self.sizes[second])):
            cells[here + index], cells[there + index] = cells[there + index], cells[here + index]
        self.sizes[first], self.sizes[second] = self.sizes[second], self.sizes[first]
        self.counts[first], self.counts[second] = self.counts[second], self.counts[first]
        self.touch_all()
        if self.narrates_moves:
            self.events.tell(ZONES_EXCHANGED, NONE, EMPTY, 0, here, there)

    def _hand_over(self, source: i64, target: i64) -> None:
        """Show the cards that have come from `source` to `target` to the audiences of both."""
        layout = self.layout
        start = layout.start[target]
        if self._logging:
            log = self._log(passing_cards.HAND_OVER, source, target)
            for place in range(start, start + self.sizes[target]):
                if self.cells[place]:
                    log.follow(self.cells[place], source, target)
        giver = layout.audience[source]
        if giver | layout.audience[target] == 0:
            return
        if giver != self.audience[source] and not self._has_seen_all(giver, target):
            giver = 0
        self._show_zone(target, giver | self.audience[target])

    def _has_seen_all(self, seats: i64, zone: i64) -> bool:
        start = self.layout.start[zone]
        for place in range(start, start + self.sizes[zone]):
            if self.cells[place] and self.seen_by(place) & seats != seats:
                return False
        return True

    def _current(self) -> PassingCards:
        log = self._passing
        if log is None:
            try:  # another thread may take the last
                log = cast(PassingCards, self.layout.spare_logs.pop())
            except IndexError:
                log = PassingCards(self.layout)
            self._passing = log
        return log

    def _start_log(self, source: i64, target: i64) -> None:
        """Start the log, if a card that goes this way may be new to the owner of `target`."""
        layout = self.layout
        if self._logging or not layout.owned[target]:
            return
        if layout.audience[source] & layout.audience[target] == 0:
            self._current().start(self, self.events.log.size)
            self._logging = True

    def _log(self, kind: i64, first: i64, second: i64) -> PassingCards:
        log = self._current()
        log.add(kind, first, second, self.events.log.size, self.narrates_moves)
        return log

    def _repeat_unseen(self, log: PassingCards) -> None:
        """Make the logged calls again, while the seats that cards passed through do not look."""
        layout = self.layout
        averted = [
            layout.owned[z] and layout.audience[z] & log.passed != 0 for z in range(layout.zones)
        ]
        in_move, narrates, told = self._in_move, self.narrates_moves, self.events.log.to_list()
        stream = Rng()
        stream.copy_from(self.rng)
        self.copy_cells(log.before)
        self.events.log.size = heard = log.first_event
        self._in_move = False
        self.audience = vec[i64]([0] * layout.zones)
        for zone in range(layout.zones):
            if not averted[zone]:
                self.audience[zone] = layout.audience[zone]
        calls = log.calls.items
        for at in range(0, log.calls.size, passing_cards.CALL_SIZE):
            self._retell(told[heard : calls[at + 3]])
            heard = calls[at + 3]
            self.narrates_moves = calls[at + 4] != 0
            self._call(log, calls[at], calls[at + 1], calls[at + 2])
        self._retell(told[heard:])
        self.audience = layout.audience
        self._in_move, self.narrates_moves = in_move, narrates
        self.rng.copy_from(stream)
        for zone in range(layout.zones):
            if averted[zone] and not self._has_seen_all(layout.audience[zone], zone):
                self._show_zone(zone, layout.audience[zone])

    def _retell(self, events: list[int]) -> None:
        """Tell again those of `events` that came from the rules, and not from the table."""
        for event in events:
            if not MOVED <= kind_of(event) <= ZONES_EXCHANGED and kind_of(event) != CLUED:
                self.events.log.add(event)

    def _call(self, log: PassingCards, kind: i64, first: i64, second: i64) -> None:
        if kind in (passing_cards.MOVE, passing_cards.MOVE_FACE_UP):
            self.move(first, second, kind == passing_cards.MOVE_FACE_UP)
        elif kind == passing_cards.FILL:
            self.fill(first, second)
        elif kind == passing_cards.EXCHANGE:
            self.exchange(first, second)
        elif kind == passing_cards.SWAP_ZONES:
            self._swap_zones(first, second)
        elif kind == passing_cards.HAND_OVER:
            self._hand_over(first, second)
        elif kind == passing_cards.SHUFFLE:
            self.rng.copy_from(cast(Rng, log.objects[second]))
            self.shuffle(first)
        elif kind == passing_cards.SHOW:
            self._show(first, second)
        elif kind == passing_cards.SHOW_ZONE:
            self._show_zone(first, second)
        elif kind == passing_cards.RULE_OUT:
            self.rule_out(first, cast(frozenset[int], log.objects[second]))
        elif kind == passing_cards.CLUE:
            self.clue_card(first, cast(frozenset[int], log.objects[second]))
        else:
            self.set_tag(first, second)

    def _permute(self, start: i64, size: i64) -> None:
        cells = self.cells
        while size > 1:
            other = start + self.rng.below(size)
            size -= 1
            cells[start + size], cells[other] = cells[other], cells[start + size]
        self.touch_all()

    def _lift(self, place: i64, watchers: i64) -> i64:
        """Take a card out of its zone, in sight of `watchers`, and return its cell."""
        layout = self.layout
        cells = self.cells
        zone = layout.zone_of[place]
        ordered = layout.ordered[zone]
        cell = self._occupied(place)
        if ordered:
            cell = self._seen(cell, watchers)
        else:
            unordered_zones.prepare_to_leave(self, zone, place, watchers)
            cell = cells[place]
        self.counts[zone] -= 1
        if not layout.holes[zone]:
            self.sizes[zone] -= 1
            last = layout.start[zone] + self.sizes[zone]
            while place < last:
                cells[place] = cells[place + 1]
                if ordered:
                    self.touch(place)
                place += 1
        cells[place] = 0
        self.touch(place)
        return cell

    def _show_on_purpose(self, place: i64, seats: i64) -> None:
        if self._logging:
            self._occupied(place)  # a call that is refused must stay out of the log
            self._log(passing_cards.SHOW, place, seats)
        self._show(place, seats)
        if self._logging and seats & self.audience[self.layout.zone_of[place]]:
            self._current().release(self.cells[place])

    def _show(self, place: i64, seats: i64) -> None:
        zone = self.layout.zone_of[place]
        cell = self._occupied(place)
        if self.unwatched:
            return
        if self.layout.ordered[zone]:
            self._write(place, self._seen(cell, seats))
        else:
            unordered_zones.show_one_card(self, zone, place, seats)
            unordered_zones.record_showing(self, zone, place, seats, seats | self.audience[zone])
            self.touch(place)
            seats |= self.audience[zone]
        if self.narrates_shows:
            self.events.tell(SHOWN, NONE, self.card(place), seats, self._public(place), NONE)

    def _show_zone(self, zone: i64, seats: i64) -> None:
        layout = self.layout
        start = layout.start[zone]
        if self.unwatched:
            return
        end = start + self.sizes[zone]
        if layout.ordered[zone]:
            for place in range(start, end):
                if self.cells[place]:
                    self._show(place, seats)
            return
        unordered_zones.show_whole_zone(self, zone, seats)
        if self.narrates_shows:
            witnesses = seats | self.audience[zone]
            for place in range(start, end):
                self.events.tell(SHOWN, NONE, self.card(place), witnesses, start, NONE)

    def _seen(self, cell: i64, seats: i64) -> i64:
        """Return `cell`, from an ordered zone, as it is once `seats` have seen it."""
        if self.constraints is not None:
            self._learn(self.constraints, cell, seats)
        return cell | seats << MARK_SHIFT

    def _learn(self, constraints: CardConstraints, cell: i64, seats: i64) -> None:
        for seat in range(self.layout.seats):
            if seats >> seat & 1:
                constraints.learn(cell, seat, constraints.word(cell, seat))

    def _write(self, place: i64, cell: i64) -> None:
        self.cells[place] = cell
        self.touch(place)

    def _occupied(self, place: i64) -> i64:
        cell = self.cells[place]
        if cell & CODE == 0:
            raise self._no_card(place)
        return cell

    def _full(self, zone: i64) -> RulesError:
        return RulesError(f"{self.layout.names[zone]} is full")

    def _no_card(self, place: i64) -> RulesError:
        # Built out of line, so that the C compiler inlines the check that raises it.
        return RulesError(f"there is no card at {self.layout.place_name(place)}")

    def _ordered_zone_of(self, place: i64) -> i64:
        zone = self.layout.zone_of[place]
        if not self.layout.ordered[zone]:
            raise RulesError(f"{self.layout.names[zone]} is unordered, and has no fixed places")
        return zone

    def _seat_bit(self, seat: i64) -> i64:
        if seat < 0 or seat >= self.layout.seats:
            raise RulesError(f"there is no seat {seat}")
        return 1 << seat

    def _public(self, place: i64) -> i64:
        """Return `place` as others may hear of it: an unordered zone's places are all one."""
        zone = self.layout.zone_of[place]
        return place if self.layout.ordered[zone] else self.layout.start[zone]

    def _narrate_move(self, source: i64, target: i64) -> None:
        card = self.card(target)
        witnesses = self.seen_by(target)
        self.events.tell(MOVED, NONE, card, witnesses, self._public(source), self._public(target))
