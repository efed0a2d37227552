"""What a round's public play says about the cards in the slots."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core.events import NONE, Events, Log, card_of, kind_of, seat_of, source_of, target_of
from cardlab.games.gabo import constants as c
from cardlab.games.gabo.monsoon.cards import EVERYONE, BelievedCard, Pack, rank_of_face
from cardlab.games.gabo.monsoon.weights import Weights

_NO_CEILING: Final = 1000.0
_NOBODY_YET: Final[i64] = 0


@final
class Evidence:
    """A soft ceiling on the card at each place, and the ranks unclaimed while a seat knew it.

    It is a function of the round's events alone. It resumes from those that it has read only if
    they are still how the round begins, so one instance can be shown any deals in any order.
    """

    def __init__(self, pack: Pack, weights: Weights, seats: i64, hand: i64) -> None:
        self._pack: Final = pack
        self._weights: Final = weights
        self._seats: Final = seats
        self._dealt: Final = hand
        places = c.row_of(seats)
        # Who had seen each card as of the event being read. Everyone has seen a hole.
        self._seen_by: Final = vec[i64]([EVERYONE] * places)
        self._ceiling: Final = vec[float]([_NO_CEILING] * places)
        self._unclaimed: Final = vec[i64]([0] * places)  # a bit for each rank
        self._read: Final = Log()
        self._width: i64 = hand  # of the longest row
        self._open_rank: i64 = 0  # the top discard's bit, until it is matched or a turn starts
        self._just_kept: i64 = NONE

    def catch_up(self, events: Events) -> None:
        items, start = events.log.items, events.round_start
        if not self._can_resume(events):
            self._start_over()
        for index in range(start + self._read.size, events.log.size):
            self._hear(items[index])
            self._read.add(items[index])

    def weigh(self, card: BelievedCard, prior: BelievedCard, window_closed: bool) -> None:
        """Make `card` hidden, with the chances of `prior` in the light of the play."""
        weights, ceiling = self._weights, self._ceiling[card.place]
        unclaimed = self._unclaimed[card.place]
        if window_closed:
            unclaimed |= self._open_rank
        chances, before, points = card.chances, prior.chances, self._pack.points
        for face in range(len(chances)):
            chance = before[face]
            beyond = points[face] - ceiling
            if beyond > 0.0:
                surprise = 1.0 + weights.firmness * beyond * beyond
                chance *= weights.doubt + (1.0 - weights.doubt) / surprise
            if unclaimed >> rank_of_face(face) & 1:
                chance *= weights.missed_match
            chances[face] = chance
        card.hide()

    def _can_resume(self, events: Events) -> bool:
        items, start, read = events.log.items, events.round_start, self._read.items
        if self._read.size == 0 or start + self._read.size > events.log.size:
            return False
        index: i64 = 0
        while index < self._read.size and read[index] == items[start + index]:
            index += 1
        return index == self._read.size

    def _start_over(self) -> None:
        for seat in range(self._seats):
            for slot in range(self._width):
                self._renew(c.row_of(seat) + slot, _NOBODY_YET if slot < self._dealt else EVERYONE)
        self._read.size = 0
        self._width = self._dealt
        self._open_rank = 0
        self._just_kept = NONE

    def _hear(self, event: i64) -> None:
        kind, seat = kind_of(event), seat_of(event)
        source, target = source_of(event), target_of(event)
        if kind in (c.DREW, c.TOOK, c.CALLED):
            self._close_window()
        elif kind == c.DISCARDED:
            self._hear_discard(seat, self._pack.faces[card_of(event)], source)
        elif kind == c.KEPT:
            self._just_kept = target
        elif kind == c.LOOKED:
            self._seen_by[source] |= 1 << seat
        elif kind == c.MATCHED:
            self._hear_match(seat, source)
        elif kind == c.SWAPPED:
            self._exchange(source, target)
        elif kind == c.SWAPPED_HANDS:
            for slot in range(self._width):
                self._exchange(source + slot, target + slot)
        elif kind == c.MISSED:
            self._renew(source, EVERYONE)
        elif kind == c.GAVE:
            self._renew(source, EVERYONE)
            self._add(target, EVERYONE)
        elif kind == c.PENALISED:
            self._add(target, _NOBODY_YET)

    def _hear_discard(self, seat: i64, face: i64, place: i64) -> None:
        """A seat holds on to cards that are better than the one that it lets go."""
        weights, points = self._weights, self._pack.points[face]
        self._open_rank = 1 << rank_of_face(face)
        if place == NONE:
            if self._pack.abilities[face] != c.NO_ABILITY:
                points += weights.ability_slack
            self._cap_known(seat, points + weights.discarded_slack)
            return
        ceiling = weights.kept_ceiling
        if self._has_seen(seat, place):
            self._cap_known(seat, points + weights.replaced_slack)
            ceiling = points + weights.kept_slack
        self._renew(place, 1 << seat if place == self._just_kept else EVERYONE)
        self._ceiling[place] = ceiling

    def _hear_match(self, seat: i64, place: i64) -> None:
        self._open_rank = 0
        self._renew(place, EVERYONE)
        # Even a high card is worth keeping if the one that it replaces can then be matched.
        if self._just_kept != NONE and c.owner_of(self._just_kept) == seat:
            self._ceiling[self._just_kept] += self._weights.match_slack

    def _close_window(self) -> None:
        self._just_kept = NONE
        if self._open_rank:
            seen_by, unclaimed = self._seen_by, self._unclaimed
            for seat in range(self._seats):
                for place in range(c.row_of(seat), c.row_of(seat) + self._width):
                    if seen_by[place]:
                        unclaimed[place] |= self._open_rank
            self._open_rank = 0

    def _cap_known(self, seat: i64, ceiling: float) -> None:
        row = c.row_of(seat)
        for place in range(row, row + self._width):
            if not self._has_seen(seat, place):
                ceiling += self._weights.blind_slack
                break
        for place in range(row, row + self._width):
            if self._has_seen(seat, place) and ceiling < self._ceiling[place]:
                self._ceiling[place] = ceiling

    def _has_seen(self, seat: i64, place: i64) -> bool:
        return self._seen_by[place] >> seat & 1 != 0

    def _add(self, place: i64, seen_by: i64) -> None:
        self._renew(place, seen_by)
        self._width = max(self._width, place - c.row_of(c.owner_of(place)) + 1)

    def _renew(self, place: i64, seen_by: i64) -> None:
        self._seen_by[place] = seen_by
        self._unclaimed[place] = 0
        self._ceiling[place] = _NO_CEILING

    def _exchange(self, here: i64, there: i64) -> None:
        seen_by, ceiling, unclaimed = self._seen_by, self._ceiling, self._unclaimed
        seen_by[here], seen_by[there] = seen_by[there], seen_by[here]
        ceiling[here], ceiling[there] = ceiling[there], ceiling[here]
        unclaimed[here], unclaimed[there] = unclaimed[there], unclaimed[here]
