"""The rules of Gallery Gambit."""

from __future__ import annotations

from typing import Any, ClassVar, Final, cast, final

from mypy_extensions import i64

from cardlab.core.events import NONE
from cardlab.core.rng import fold
from cardlab.core.state import State, as_action
from cardlab.games.gambit import actions as a
from cardlab.games.gambit import constants as c
from cardlab.games.gambit import legality
from cardlab.games.gambit.sets import Sets, points_of, sets_for, strength_of
from cardlab.games.margins import leads


@final
class GambitSettings:
    """The rule settings, typed so that compiled code reads them quickly, and the deck's sets."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.hand: Final[i64] = values["hand"]
        self.market: Final[i64] = values["market"]
        self.gambits: Final[i64] = values["gambits"]
        self.ends_on_any: Final[bool] = values["round_ends_on"] == "any"
        self.joker: Final[i64] = 4 * c.ranks_in_play(values["players"])
        self.sets: Final[Sets] = sets_for(self.joker)


@final
class GambitState(State):
    """`scores` and `battles` count the finished rounds. In the `last_lap` no seat moves again."""

    _COMPILED: ClassVar[bool] = True
    _CONSTANTS: ClassVar[tuple[str, ...]] = ("settings",)

    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self.settings: Final[GambitSettings] = game.typed_settings
        self.phase: i64 = c.TURN
        self.starter: i64 = 0
        self.last_lap = False
        self.gambits_left: tuple[int, ...] = ()
        self.scores: tuple[int, ...] = ()
        self.battles: tuple[int, ...] = ()

    def setup(self) -> None:
        self.scores = (0,) * self.seats
        self.battles = (0,) * self.seats
        self.starter = self.deal_number % self.seats

    def start_round(self) -> None:
        for seat in range(self.seats):
            self.table.deal(c.DECK, c.HAND + seat, self.settings.hand)
        self.table.deal(c.DECK, c.MARKET, self.settings.market)
        self.gambits_left = (self.settings.gambits,) * self.seats
        self.last_lap = False
        self.phase = c.TURN
        self.turn = self.starter

    def actions(self) -> list[int]:
        return legality.legal_actions(self)

    def refusal(self, action: i64) -> str | None:
        return legality.refusal(self, action)

    def play(self, action: i64) -> None:
        seat, kind = self.turn, a.kind_of(action)
        taken, card = a.market_card_of(action), a.card_of(action)
        exhibit = self.exhibit(seat, a.exhibit_of(action))
        if kind == a.DRAFT:
            self._draft_and_play(seat, taken, card, exhibit)
        elif kind == a.DRAW:
            self._draw(seat)
        elif kind == a.PLAY:
            self._play_card(seat, self.table.find(c.HAND + seat, card), exhibit)
            self._end_turn()
        elif kind == a.GAMBIT:
            self._gambit(seat, taken, card, exhibit)
        else:
            self._exchange_joker(seat, taken, exhibit)

    def apply_as(self, seat: int, action: object) -> None:
        """Play `action` for `seat`, as `apply` does, unless it is another seat's turn."""
        if not self.is_over() and seat != self.turn:
            raise self._illegal(as_action(action), "not your turn")
        self.apply(action)

    def exhibit(self, seat: i64, exhibit: i64) -> i64:
        """Return the zone of a seat's Exhibit: 0, 1 or 2 for A, B or C."""
        return c.exhibit_zone(self.seats, seat, exhibit)

    def room(self, seat: i64, exhibit: i64) -> i64:
        """Return how many more cards an Exhibit takes."""
        return c.capacity(exhibit) - self.table.size(self.exhibit(seat, exhibit))

    def info(self, seat: i64, exhibit: i64) -> i64:
        """Return an Exhibit's points and battle strength, packed as `sets` has them."""
        return self.settings.sets.info_at(self.table, self.exhibit(seat, exhibit))

    def rival_strength(self, seat: i64, exhibit: i64) -> i64:
        """Return the strength that a seat must exceed to win the battle for an Exhibit."""
        strongest: i64 = 0
        for other in range(self.seats):
            if other != seat:
                strongest = max(strongest, strength_of(self.info(other, exhibit)))
        return strongest

    def joker_exhibit(self, seat: i64) -> i64:
        """Return a seat's first Exhibit with a joker in it, or -1."""
        for exhibit in range(c.EXHIBITS):
            if legality.holds(self.table, self.exhibit(seat, exhibit), self.settings.joker):
                return exhibit
        return NONE

    # A turn

    def _draft_and_play(self, seat: i64, taken: i64, card: i64, exhibit: i64) -> None:
        table = self.table
        stall = table.find(c.MARKET, taken)
        self._tell(c.DRAFTED, seat, taken, stall, self._hand_place(seat))
        if card == taken:  # by way of the hand it would come to the same, more slowly
            self._play_card(seat, stall, exhibit)
        else:
            table.move(stall, c.HAND + seat)
            self._play_card(seat, table.find(c.HAND + seat, card), exhibit)
        table.fill(table.top(c.DECK), stall)
        self._tell(c.TURNED_UP, NONE, table.card(stall), NONE, stall)
        self._end_turn()

    def _draw(self, seat: i64) -> None:
        table = self.table
        card = table.card(table.move(table.top(c.DECK), c.HAND + seat))
        table.events.tell(c.DREW, seat, card, 1 << seat, NONE, self._hand_place(seat))
        self.phase = c.DRAWN

    def _play_card(self, seat: i64, place: i64, exhibit: i64) -> None:
        target = self.table.move(place, exhibit)
        self._tell(c.PLAYED, seat, self.table.card(target), self._hand_place(seat), target)

    def _gambit(self, seat: i64, taken: i64, card: i64, exhibit: i64) -> None:
        stall, place = self.table.find(c.MARKET, taken), self.table.find(exhibit, card)
        self.table.exchange(stall, place)
        self._tell(c.SWAPPED_OUT, seat, card, place, stall)
        self._tell(c.SWAPPED_IN, seat, taken, stall, place)
        left = list(self.gambits_left)
        left[seat] -= 1
        self.gambits_left = tuple(left)
        self._end_turn()

    def _end_turn(self) -> None:
        if self._has_finished(self.turn):
            self.last_lap = True
        self.phase = c.TURN
        self.turn = self._after(self.turn)
        if self.last_lap and self.turn == self.starter:
            self._call_next_joker()

    def _has_finished(self, seat: i64) -> bool:
        first, second, third = self.room(seat, 0), self.room(seat, 1), self.room(seat, 2)
        if self.settings.ends_on_any:
            return first == 0 or second == 0 or third == 0
        return first + second + third == 0

    # The joker exchange

    def _call_next_joker(self) -> None:
        seat = self.starter
        for _ in range(self.seats):
            if self.joker_exhibit(seat) != NONE:
                if self.phase != c.EXCHANGING:
                    self._open_exchange()
                self.turn = seat
                return
            seat = self._after(seat)
        self._end_round()

    def _open_exchange(self) -> None:
        table, joker = self.table, self.settings.joker
        self.phase = c.EXCHANGING
        while legality.holds(table, c.MARKET, joker):
            stall = table.find(c.MARKET, joker)
            self._tell(c.SET_ASIDE, NONE, joker, stall, table.move(stall, c.ASIDE))
        while table.count(c.MARKET) < c.OPEN_CARDS and table.count(c.DECK):
            top = table.top(c.DECK)
            card = table.card(top)
            if card == joker:
                self._tell(c.SET_ASIDE, NONE, card, NONE, table.move(top, c.ASIDE))
            else:
                self._tell(c.TURNED_UP, NONE, card, NONE, table.move(top, c.MARKET))

    def _exchange_joker(self, seat: i64, taken: i64, exhibit: i64) -> None:
        table, joker = self.table, self.settings.joker
        stall, place = table.find(c.MARKET, taken), table.find(exhibit, joker)
        table.exchange(stall, place)
        self._tell(c.SET_ASIDE, seat, joker, place, table.move(stall, c.ASIDE))
        self._tell(c.EXCHANGED_FOR, seat, taken, stall, place)
        self._call_next_joker()

    # Scoring

    def _end_round(self) -> None:
        scores, battles = list(self.scores), list(self.battles)
        for seat in range(self.seats):
            points: i64 = 0
            for exhibit in range(c.EXHIBITS):
                self._show_exhibit(seat, self.exhibit(seat, exhibit))
                info = self.info(seat, exhibit)
                points += points_of(info)
                if strength_of(info) > self.rival_strength(seat, exhibit):
                    self.table.events.tell_value(c.WON_BATTLE, seat, exhibit)
                    points += c.battle_bonus(exhibit)
                    battles[seat] += 1
            self.table.events.tell_value(c.SCORED, seat, points)
            scores[seat] += int(points)
        self.scores, self.battles = tuple(scores), tuple(battles)
        if self.round + 1 < c.ROUNDS:
            self.starter = self._after(self.starter)
            self.next_round()
        else:
            self.finish(leads(scores), battles)

    def _show_exhibit(self, seat: i64, zone: i64) -> None:
        """Name the cards that are scored, since the next deal gathers them in the same move."""
        start = self.table.layout.start[zone]
        for place in range(start, start + self.table.size(zone)):
            self._tell(c.EXHIBITED, seat, self.table.card(place), place, NONE)

    # For the engine

    def copy_public(self, source: State) -> None:
        other = cast(GambitState, source)
        self.phase = other.phase
        self.starter = other.starter
        self.last_lap = other.last_lap
        if self.gambits_left is not other.gambits_left:
            self.gambits_left = other.gambits_left
        if self.scores is not other.scores:
            self.scores = other.scores
        if self.battles is not other.battles:
            self.battles = other.battles

    def copy_secrets(self, source: State) -> None:
        """There are none, and the default would look for them in every playout."""

    def hash_public(self) -> i64:
        hashed = fold(self.phase, self.starter << 8)
        for seat in range(self.seats):
            hashed = fold(hashed, self.scores[seat] << 8 | self.battles[seat])
        return hashed

    def _after(self, seat: i64) -> i64:
        if seat + 1 == self.seats:
            return 0
        return seat + 1

    def _hand_place(self, seat: i64) -> i64:
        """Return the one place by which events name a hand."""
        return self.table.layout.start[c.HAND + seat]

    def _tell(self, kind: i64, seat: i64, card: i64, source: i64, target: i64) -> None:
        self.table.events.tell(kind, seat, card, self.table.layout.everyone, source, target)
