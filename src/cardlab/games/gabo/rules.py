"""The rules of Gabo."""

from __future__ import annotations

from typing import Any, ClassVar, Final, cast, final

from mypy_extensions import i64

from cardlab.core.events import NONE
from cardlab.core.layout import EMPTY
from cardlab.core.rng import Rng, fold
from cardlab.core.state import State
from cardlab.games.gabo import claim_order, legality
from cardlab.games.gabo import constants as c
from cardlab.games.margins import margins

WINNER_SCORE: Final = -10
FAILED_CALL_PENALTY: Final = 15
_IMAGINED_GUESS: Final = 0.02


@final
class GaboSettings:
    """The rule settings, typed so that compiled code reads them quickly."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.hand: Final[i64] = values["hand"]
        self.peeks: Final[i64] = values["peeks"]
        self.seeded_discard: Final[bool] = values["seeded_discard"]
        self.permanent_holes: Final[bool] = values["permanent_holes"]
        self.empty_hand_wins: Final[bool] = values["empty_hand_wins"]
        self.call_threshold: Final[i64] = values["call_threshold"]
        self.target: Final[i64] = values["target"]
        self.max_rounds: Final[i64] = values["max_rounds"]
        self.max_turns: Final[i64] = values["max_turns"]


Claim = tuple[i64, i64, i64]
"""Who claims, which place, and a person's measured reaction in ms, or -1 for a bot."""


NO_CLAIMS: Final[tuple[Claim, ...]] = ()


@final
class GaboState(State):
    """`player` is the seat whose turn it is; `turn` is the seat that must decide something now."""

    _COMPILED: ClassVar[bool] = True
    _CONSTANTS: ClassVar[tuple[str, ...]] = ("settings",)
    SECRET: ClassVar[tuple[str, ...]] = ("claims",)

    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self.settings: Final[GaboSettings] = game.typed_settings
        self.phase: i64 = c.TURN
        self.player: i64 = 0
        self.starter: i64 = 0
        self.caller: i64 = c.NOBODY
        self.receiver: i64 = c.NOBODY
        self.turns: i64 = 0
        self.scores: tuple[int, ...] = ()
        self.claims = NO_CLAIMS

    def setup(self) -> None:
        self.scores = (0,) * self.seats
        self.starter = self.deal_number % self.seats

    def start_round(self) -> None:
        table = self.table
        self.caller = c.NOBODY
        self.receiver = c.NOBODY
        self.turns = 0
        self.claims = NO_CLAIMS
        for seat in range(self.seats):
            table.deal(c.DECK, c.SLOTS + seat, self.settings.hand)
            for slot in range(self.settings.peeks):
                self._look(seat, c.row_of(seat) + slot)
        if self.settings.seeded_discard:
            self._tell(c.TURNED_UP, NONE, table.move(table.top(c.DECK), c.PILE), NONE, NONE)
        self._start_turn(self.starter)

    def actions(self) -> list[int]:
        return legality.legal_actions(self)

    def refusal(self, action: i64) -> str | None:
        return legality.refusal(self, action)

    def play(self, action: i64) -> None:
        seat = self.turn
        row = c.row_of(seat)
        if self.phase == c.WINDOW:
            self._choose_claim(seat, action)
        elif self.phase == c.ABILITY:
            self._use_ability(seat, action)
        elif self.phase == c.GIVING:
            self._give(seat, NONE if action == c.PASS else row + action - c.GIVE)
        elif action == c.DRAW:
            self._draw(seat)
        elif action == c.DISCARD:
            self._discard_drawn(seat)
        elif action == c.CALL:
            self._call(seat)
        elif action < c.KEEP:
            self._take_discard(seat, row + action - c.TAKE)
        else:
            self._keep_drawn(seat, row + action - c.KEEP)

    def top_discard(self) -> i64:
        """Return the top card of a pile that is not empty."""
        return self.table.card(c.PILE_BOTTOM + self.table.size(c.PILE) - 1)

    # A turn

    def _start_turn(self, seat: i64) -> None:
        self.phase = c.TURN
        self.player = seat
        self.turn = seat
        if seat == self.caller:
            self._end_round(seat if self._call_succeeds() else c.NOBODY, seat)
        elif not self._can_draw() or (
            self.caller == c.NOBODY and self.turns == self.settings.max_turns * self.seats
        ):
            self._end_round(c.NOBODY, c.NOBODY)

    def _end_turn(self) -> None:
        self.turns += 1
        self._start_turn(self._after(self.player))

    def _draw(self, seat: i64) -> None:
        self.table.move(self._deck_top(), c.DRAWN)
        self.table.show(c.DRAWN_PLACE, seat)
        self._tell_privately(c.DREW, seat, c.DRAWN_PLACE, NONE, NONE)
        self.phase = c.HOLDING

    def _keep_drawn(self, seat: i64, slot: i64) -> None:
        self.table.exchange(c.DRAWN_PLACE, slot)
        self.table.set_tag(slot, c.KEPT_TAG)
        self._tell_privately(c.KEPT, seat, slot, NONE, slot)
        self._tell(c.DISCARDED, seat, self.table.move(c.DRAWN_PLACE, c.PILE), slot, NONE)
        self._open_window()

    def _discard_drawn(self, seat: i64) -> None:
        self._tell(c.DISCARDED, seat, self.table.move(c.DRAWN_PLACE, c.PILE), NONE, NONE)
        if legality.can_use(self, c.ability_of(self.top_discard())):
            self.phase = c.ABILITY
        else:
            self._open_window()

    def _take_discard(self, seat: i64, slot: i64) -> None:
        top = self.table.top(c.PILE)
        self.table.exchange(top, slot)
        self._tell(c.TOOK, seat, slot, NONE, slot)
        self._tell(c.DISCARDED, seat, top, slot, NONE)
        self._open_window()

    def _call(self, seat: i64) -> None:
        self.caller = seat
        self._say(c.CALLED, seat, NONE, NONE)
        self._end_turn()

    def _use_ability(self, seat: i64, action: i64) -> None:
        if action == c.PASS:
            self._say(c.DECLINED, seat, NONE, NONE)
        elif action < c.LOOK:
            other = action - c.SWAP_HANDS
            self.table.exchange_zones(c.SLOTS + seat, c.SLOTS + other)
            self._say(c.SWAPPED_HANDS, seat, c.row_of(seat), c.row_of(other))
        elif action < c.CLAIM:
            self._look(seat, c.FIRST_SLOT + action - c.LOOK)
        else:
            own = c.row_of(seat) + (action - c.SWAP) % c.ROW
            theirs = c.FIRST_SLOT + (action - c.SWAP) // c.ROW
            self.table.exchange(own, theirs)
            self._say(c.SWAPPED, seat, own, theirs)
        self._open_window()

    def _look(self, seat: i64, slot: i64) -> None:
        self.table.show(slot, seat)
        self._tell_privately(c.LOOKED, seat, slot, slot, NONE)

    # The match window

    def _open_window(self) -> None:
        self.phase = c.WINDOW
        if not self._may_claim(self.turn):
            self._ask_next()

    def _may_claim(self, seat: i64) -> bool:
        return seat != self.caller and self.table.count(c.SLOTS + seat) < c.MOST_HELD

    def _choose_claim(self, seat: i64, action: i64) -> None:
        if action != c.PASS:
            self.claims += ((seat, c.FIRST_SLOT + action - c.CLAIM, self.reaction_ms),)
        self._ask_next()

    def _ask_next(self) -> None:
        seat = self._after(self.turn)
        while seat != self.player and not self._may_claim(seat):
            seat = self._after(seat)
        if seat != self.player:
            self.turn = seat
        elif self.claims:
            self._resolve_claims()
        else:
            self._end_turn()

    def _resolve_claims(self) -> None:
        if len(self.claims) == 1:  # as it mostly is, and then no list is needed
            claim = self.claims[0]
            self.claims = NO_CLAIMS
            self._reaction_ms(claim)  # so that the luck to come does not depend on this short cut
            if self._matches(claim[1]):
                self._match(claim[0], claim[1])
            else:
                self._miss(claim[0], claim[1])
                self._end_turn()
            return
        claims = list(self.claims)
        self.claims = NO_CLAIMS
        times = [self._reaction_ms(claim) for claim in claims]
        while claims:
            index = claim_order.next_claim(times, self.chance) if len(claims) > 1 else 0
            times.pop(index)
            seat, slot, _ = claims.pop(index)
            if self._matches(slot):
                for late_seat, late_slot, _ in claims:
                    self.table.events.whisper(c.LAPSED, late_seat, late_slot)
                self._match(seat, slot)
                return
            self._miss(seat, slot)
        self._end_turn()

    def _reaction_ms(self, claim: Claim) -> float:
        seat, slot, measured = claim
        if measured != NONE:
            return float(measured)
        return claim_order.bot_reaction_ms(self.table.has_seen(seat, slot), self.chance)

    def _matches(self, slot: i64) -> bool:
        return c.rank_of(self.table.card(slot)) == c.rank_of(self.top_discard())

    def _miss(self, seat: i64, slot: i64) -> None:
        self.table.show_all(slot)
        self._tell(c.MISSED, seat, slot, slot, NONE)
        if self._can_draw():
            self._say(c.PENALISED, seat, NONE, self._add_to_hand(self._deck_top(), seat))

    def _match(self, seat: i64, slot: i64) -> None:
        self._tell(c.MATCHED, seat, self.table.move(slot, c.PILE), slot, NONE)
        if c.owner_of(slot) != seat and self.table.count(c.SLOTS + seat):
            self.phase = c.GIVING
            self.turn = seat
            self.receiver = c.owner_of(slot)
        else:
            self._close_window()

    def _give(self, seat: i64, slot: i64) -> None:
        if slot == NONE:
            self._say(c.DECLINED, seat, NONE, NONE)
        else:
            target = self._add_to_hand(slot, self.receiver)
            self.table.show_all(target)
            self._tell(c.GAVE, seat, target, slot, target)
        self.receiver = c.NOBODY
        self._close_window()

    def _close_window(self) -> None:
        if self.settings.empty_hand_wins:
            for seat in range(self.seats):
                if self.table.count(c.SLOTS + seat) == 0:
                    self._say(c.EMPTIED_HAND, seat, NONE, NONE)
                    self._end_round(seat, c.NOBODY)
                    return
        self._end_turn()

    def _add_to_hand(self, place: i64, seat: i64) -> i64:
        table = self.table
        size = table.size(c.SLOTS + seat)
        if size == c.ROW or not self.settings.permanent_holes:
            for slot in range(c.row_of(seat), c.row_of(seat) + size):
                if table.card(slot) == EMPTY:
                    table.fill(place, slot)
                    return slot
        return table.move(place, c.SLOTS + seat)

    # The deck

    def _can_draw(self) -> bool:
        return self.table.count(c.DECK) > 0 or self.table.count(c.PILE) > 1

    def _deck_top(self) -> i64:
        table = self.table
        if table.count(c.DECK) == 0:
            while table.count(c.PILE) > 1:
                table.move(table.top(c.PILE) - 1, c.DECK)
            table.shuffle(c.DECK)
            self._say(c.RESHUFFLED, NONE, NONE, NONE)
        return table.top(c.DECK)

    # Scoring

    def _total(self, seat: i64) -> i64:
        table = self.table
        total: i64 = 0
        for slot in range(c.row_of(seat), c.row_of(seat) + table.size(c.SLOTS + seat)):
            if table.card(slot) != EMPTY:
                total += table.layout.values[table.card(slot)]
        return total

    def _call_succeeds(self) -> bool:
        total = self._total(self.caller)
        for seat in range(self.seats):
            if seat != self.caller and self._total(seat) <= total:
                return False
        return total <= self.settings.call_threshold

    def _end_round(self, winner: i64, judged_caller: i64) -> None:
        table = self.table
        scores: list[int] = []
        for seat in range(self.seats):
            for slot in range(c.row_of(seat), c.row_of(seat) + table.size(c.SLOTS + seat)):
                if table.card(slot) != EMPTY:
                    table.show_all(slot)
                    self._tell(c.REVEALED, seat, slot, slot, NONE)
            points = self._total(seat)
            if seat == winner:
                points = WINNER_SCORE
            elif seat == judged_caller:
                points += FAILED_CALL_PENALTY
            table.events.tell_value(c.SCORED, seat, points)
            scores.append(self.scores[seat] + int(points))
        self.scores = tuple(scores)
        if max(scores) < self.settings.target and self.round + 1 < self.settings.max_rounds:
            self.starter = self._after(self.starter)
            self.next_round()
        else:
            self.finish(margins(scores))

    # What cards cannot say

    def imagine_secrets(self, seat: i64, rng: Rng) -> None:
        """Seats already asked in a window claim a match that they know of, and seldom guess."""
        if self.phase != c.WINDOW:
            return
        slots = [c.FIRST_SLOT + action - c.CLAIM for action in self.actions() if action != c.PASS]
        asked = self.player
        while asked != self.turn:
            options = [s for s in slots if self.table.has_seen(asked, s) and self._matches(s)]
            if rng.random() < _IMAGINED_GUESS:
                options = slots
            if options and self._may_claim(asked):
                self.claims += ((asked, options[rng.below(len(options))], NONE),)
            asked = self._after(asked)

    def copy_public(self, source: State) -> None:
        other = cast(GaboState, source)
        self.phase = other.phase
        self.player = other.player
        self.starter = other.starter
        self.caller = other.caller
        self.receiver = other.receiver
        self.turns = other.turns
        if self.scores is not other.scores:
            self.scores = other.scores

    def copy_secrets(self, source: State) -> None:
        self.claims = cast(GaboState, source).claims

    def hash_public(self) -> i64:
        hashed = fold(self.phase, self.starter << 8)
        for score in self.scores:
            hashed = fold(hashed, score & 0xFFFFFFFF)
        return hashed

    def _after(self, seat: i64) -> i64:
        if seat + 1 == self.seats:
            return 0
        return seat + 1

    def _tell(self, kind: i64, seat: i64, place: i64, source: i64, target: i64) -> None:
        """Tell every seat of an event, and name the card at `place` to all of them."""
        table = self.table
        table.events.tell(kind, seat, table.card(place), table.layout.everyone, source, target)

    def _tell_privately(self, kind: i64, seat: i64, place: i64, source: i64, target: i64) -> None:
        """Tell every seat of an event, but name the card at `place` to `seat` alone."""
        self.table.events.tell(kind, seat, self.table.card(place), 1 << seat, source, target)

    def _say(self, kind: i64, seat: i64, source: i64, target: i64) -> None:
        self.table.events.tell(kind, seat, EMPTY, 0, source, target)
