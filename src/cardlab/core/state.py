"""A game in progress (`State`), and what one seat knows of it (`View`).

A game's rules are a subclass of `State`, and a bot is only ever given a `View`. The two share a
module because each makes the other: a state gives views, and a view imagines states.
"""

from __future__ import annotations

import json
import math
import numbers
import operator
from collections.abc import Iterable
from typing import Any, ClassVar, Final, SupportsIndex, cast, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from cardlab.core.action_lookup import ActionIndex
from cardlab.core.attributes import (
    UNSET,
    copy_dict,
    copy_fields,
    own_fields,
    public_hash,
    public_text,
)
from cardlab.core.card_candidates import allowed_by_clues, candidates
from cardlab.core.deals.repair import find_possible
from cardlab.core.deals.sampler import DealSampler
from cardlab.core.errors import IllegalAction, RulesError, quote
from cardlab.core.events import ACTED, ACTED_IN_SECRET, ANNOUNCED, NONE, Event, Log, unpack
from cardlab.core.layout import EMPTY, MOST_ACTIONS, NOTES, Layout
from cardlab.core.masking import mask_all
from cardlab.core.rng import Rng, fold
from cardlab.core.state_pickling import restore_state, snapshot
from cardlab.core.table import Table
from cardlab.core.view_json import describe_view
from cardlab.user_code.source_lines import defined_at

MOST_DRAWS: Final = 1000
"""If the rules call so many imagined deals in a row impossible, a longer search takes over."""
_SLOWEST: Final = 3_600_000
_UNSEEDED: Final = Rng()


@mypyc_attr(allow_interpreted_subclasses=True)
class State:
    """Rules define `start_round`, `actions` and `play`, and call `finish` to end the game.

    Every attribute that they add is public, and is copied into views, unless `SECRET` names it.
    Members with a leading underscore are shared by the engine's modules; the underscore keeps them
    clear of the names that rules choose.
    """

    __slots__ = (
        "_choices",
        "_choices_shown",
        "_choosers",
        "_event_counts",
        "_final_payoffs",
        "_final_ranks",
        "_history",
        "_keeps_secrets",
        "_legal",
        "_move_start",
        "_named",
        "_narrated",
        "_native",
        "_only_dict",
        "_over",
        "_own_events",
        "_plain",
        "_secretive",
        "_seed_high",
        "_seed_low",
        "_stacked",
        "_viewer",
        "chance",
        "deal_number",
        "game",
        "reaction_ms",
        "round",
        "seats",
        "table",
        "turn",
    )

    SECRET: ClassVar[tuple[str, ...]] = ()
    # Set by rules that are written for mypyc. Their attributes are those that `__init__` assigns,
    # less the `_CONSTANTS`, which hold only the game's settings.
    _COMPILED: ClassVar[bool] = False
    _CONSTANTS: ClassVar[tuple[str, ...]] = ()
    # Public attributes that have no bearing on play, and so stay out of a view's key.
    UNKEYED: ClassVar[tuple[str, ...]] = ()
    # The types of attributes that hold seats or cards, by which they are shown to people.
    TYPES: ClassVar[dict[str, Any]] = {}

    def __init__(self, game: Any) -> None:
        layout: Layout = game.layout
        self.game: Final[Any] = game  # a `Game`, which is declared on top of this module
        self.table: Final = Table(layout)
        self.seats: Final[i64] = layout.seats
        self._own_events: Final[bool] = bool(game.events)
        self._narrated = not self._own_events
        self._plain: Final[bool] = game.plain_state
        self._secretive: Final[bool] = game.has_secret_actions
        self._keeps_secrets: Final[bool] = bool(game.state.SECRET)
        self._only_dict: Final[bool] = self._plain and not (
            game.state.SECRET or game.state._COMPILED
        )
        self._named: Final[ActionIndex | None] = game.action_index
        self._native = False  # true of plain rules that `cardlab.compiler` has compiled
        self._legal: list[int] | None = None  # in a view that a bot is about to be given
        self.table.narrates_moves = self._narrated
        self.table.narrates_shows = self._narrated
        self.turn: i64 = 0
        self.round: i64 = 0
        self._over = False
        self._final_payoffs: Final = vec[float]([0.0] * layout.seats)
        self._final_ranks: Final = vec[i64]([0] * layout.seats)
        # While seats choose together: a bit for each that has yet to, and the choices so far, of
        # which a view has only its own.
        self._choosers: i64 = 0
        self._choices: tuple[tuple[int, int], ...] = ()
        self._choices_shown = True

        # None of what follows reaches a view.
        self._viewer: i64 = NONE
        self.chance: Final = Rng()
        self._seed_low: i64 = 0
        self._seed_high: i64 = 0
        self.deal_number: i64 = 0
        self._stacked: dict[int, list[int]] | None = None
        self._event_counts: dict[str, float] | None = None
        self._history: Final = Log()
        self._move_start: i64 = 0
        self.reaction_ms: i64 = NONE

    # What the rules define

    def setup(self) -> None:
        """Set the attributes that last the whole game, such as scores."""

    def start_round(self) -> None:
        """Deal from the freshly shuffled deck, and set `turn`."""
        raise RulesError(f"{type(self).__name__} must define start_round")

    def actions(self) -> Iterable[SupportsIndex]:
        """Return the actions open to seat `turn`, using only what that seat knows."""
        raise RulesError(f"{type(self).__name__} must define actions")

    def play(self, action: i64) -> None:
        """Carry out a legal action."""
        raise RulesError(f"{type(self).__name__} must define play")

    def play_together(self, choices: dict[int, Any]) -> None:
        """Carry out the actions that seats have chosen together, given by seat."""
        raise RulesError(f"{type(self).__name__} must define play_together to use choose_together")

    def refusal(self, action: i64) -> str | None:
        """Return why `action` is illegal, or None. Define it to give reasons, or for speed."""
        return None if action in self.legal_actions() else "it is not among the legal actions"

    def is_secret(self, action: i64) -> bool:
        """Return whether other seats may not hear which action this was."""
        return False

    def imagine_secrets(self, seat: i64, rng: Rng) -> None:
        """Make up the `SECRET` attributes, in a state that `seat` has imagined."""

    def is_possible(self) -> object:
        """Return whether the cards fit the play so far. No imagined deal fails this test."""
        return True

    def copy_public(self, source: State) -> None:
        """Copy the public attributes of `source`. Compiled games spell this out, for speed."""
        if self._only_dict:
            copy_dict(self, source, self._viewer != NONE)
        else:
            copy_fields(self, source, False)

    def copy_secrets(self, source: State) -> None:
        """Copy the secret attributes of `source`."""
        if self._keeps_secrets:
            copy_fields(self, source, True)

    def hash_public(self) -> i64:
        """Return a hash of the public attributes, less any that follow from the round's events."""
        return public_hash(self)

    def parting_view(self, seat: i64) -> View:
        """Return what `Bot.on_end` is given, which may be less than the seat has seen."""
        return self.view(seat)

    def outcome_class(self, seat: i64) -> i64:
        """Return how the game ended for a seat, as an index into each of its `breakdowns`."""
        return 0

    # What the rules call

    def zone(self, name: str, seat: i64 | None = None) -> i64:
        """Return a zone's number. If each seat has one, it is by default that of seat `turn`."""
        return self._own_zone(name) if seat is None else self.table.zone(name, seat)

    def cards(self, name: str, seat: i64 | None = None) -> list[int]:
        """Return the cards of that zone, bottom first."""
        zone = self._own_zone(name) if seat is None else self.table.zone(name, seat)
        return self.table.cards(zone)

    def choose_together(self, seats: Iterable[int] | None = None, shown: bool = True) -> None:
        """Have some seats, or all, each choose an action unseen, for `play_together`.

        Unless `shown`, no seat ever hears another's choice.
        """
        self._choosers, self._choices, self._choices_shown = 0, (), shown
        for seat in range(self.seats) if seats is None else seats:
            self._choosers |= self.table._seat_bit(seat)
        if not self._choosers:
            raise RulesError("choose_together needs a seat to choose")
        self._call_next_chooser()

    def count_event(self, name: str, times: float = 1) -> None:
        """Count something that happened, such as "shot the moon", for `balance` to report."""
        counts = self._event_counts = self._event_counts or {}
        counts[name] = counts.get(name, 0.0) + times

    @final
    def next_round(self) -> None:
        """Gather and shuffle the cards, and call `start_round` again."""
        self.round += 1
        self._open_round()

    @final
    def announce(self, value: Any) -> None:
        """Tell every seat an announcement or a number, which may depend on hidden cards."""
        if type(value) is not int and not (self.table.unwatched and isinstance(value, int)):
            value = self.game.announcement_number(value)
        self.table.events.tell_value(ANNOUNCED, self.turn, value)

    @final
    def finish(self, payoffs: Iterable[Any], tiebreak: Iterable[Any] | None = None) -> None:
        """End the game. Seats are ranked by payoff, then by `tiebreak`; more is better in both."""
        seats: i64 = 0
        listed: list[Any] = payoffs if isinstance(payoffs, list) else list(payoffs)
        for payoff in listed:
            if seats < self.seats:
                self._final_payoffs[seats] = payoff if isinstance(payoff, float) else float(payoff)
            seats += 1
        if seats != self.seats:
            raise RulesError(f"finish takes a payoff for each of {self.seats} seats, not {seats}")
        second = None if tiebreak is None else list(tiebreak)
        if second is not None and len(second) != seats:
            raise RulesError(f"finish takes a tie-break for each of {seats} seats, or for none")
        for seat in range(seats):
            own = self._final_payoffs[seat]
            if math.isnan(own) or math.isinf(own):
                raise RulesError(f"finish takes finite payoffs, not {own}")
            rank: i64 = 1
            for other in range(seats):
                theirs = self._final_payoffs[other]
                if theirs > own or (theirs == own and second and second[other] > second[seat]):
                    rank += 1
            self._final_ranks[seat] = rank
        self._over = True

    # What everyone else calls

    @final
    def is_over(self) -> bool:
        return self._over

    @final
    def to_move(self) -> i64:
        """Return the seat that must act, or -1 once the game is over."""
        return NONE if self._over else self.turn

    @final
    def legal_actions(self) -> list[int]:
        if self._over or (self._viewer != NONE and self._viewer != self.turn):
            return []
        if not self._plain:
            return cast(list[int], self.actions())
        known = self._legal
        return (self._listed_actions() if known is None else known).copy()

    @final
    def _given_actions(self) -> Any:
        if self._native:
            return self._native_actions()
        loose: Any = self
        return loose.actions() if self._plain else self.actions()

    @final
    def _listed_actions(self) -> list[Any]:
        """Return the actions of plain rules, in a list that may be the rules' own."""
        actions, named = self._given_actions(), self._named
        try:
            if named is not None:
                return named.distinct(actions)  # equal cards in a hand make equal actions
            if isinstance(actions, list) and _are_ints(actions):
                return actions
            return [_whole(action) for action in actions]
        except TypeError as error:
            raise self._bad_actions(error) from error
        except RulesError as error:
            raise error if named is None else self._bad_actions(error) from error

    @final
    def _bad_actions(self, error: Exception) -> RulesError:
        wanted = "whole numbers" if self._named is None else "the game's actions"
        message = f"{type(self).__name__}.actions must return {wanted} ({error})"
        return RulesError(message + defined_at(type(self), "actions"))

    @final
    def apply(self, action: object, reaction_ms: object = None) -> None:
        """Play `action` for the seat to move, or raise `IllegalAction` and change nothing.

        `reaction_ms` is a person's measured reaction time, for games in which that counts.
        """
        number = as_action(action)
        reason = self._why_not(number)
        if reason is not None:
            raise self._illegal(number, reason)
        self._advance(number, NONE if reaction_ms is None else _as_reaction(reaction_ms))

    @final
    def _why_not(self, action: i64) -> str | None:
        if self._over:
            return "the game is over"
        if self._viewer != NONE:
            return "a view cannot be played on; imagine a state from it"
        if action < 0 or action >= MOST_ACTIONS:
            return "there is no such action"
        if self._named is None:
            return self.refusal(action)
        if action >= self._named.count:
            return "there is no such action"
        loose: Any = self
        return cast("str | None", loose.refusal(self._named.action(action)))

    @final
    def _illegal(self, action: int, reason: str) -> IllegalAction:
        verb = "play " if self._named is None or action not in self.game.actions else ""
        return IllegalAction(f"cannot {verb}{self.game.action_label(action)}: {reason}")

    @final
    def _advance(self, action: i64, reaction_ms: i64) -> None:
        """Play an action that is known to be legal."""
        events = self.table.events
        self._history.add(action + (reaction_ms + 1) * MOST_ACTIONS)
        self._move_start = events.log.size
        self.reaction_ms = reaction_ms
        if self._plain:
            self._advance_plain(action)
            return
        if self._narrated:
            self._tell_action(action, self._secretive and self._is_secret(action))
        self.play(action)

    @final
    def _advance_plain(self, action: i64) -> None:
        if self._choosers:
            self._choose(action)
            return
        if self._narrated:
            self._tell_action(action, self._secretive and self._is_secret(action))
        self.table.begin_move()
        if self._native:
            self._native_play(self._as_given(action))
        else:
            loose: Any = self  # called loosely, plain Python's methods may return anything
            loose.play(self._as_given(action))
        self._end_plain_move()

    @final
    def _as_given(self, action: i64) -> Any:
        """Return an action as the rules take it."""
        named = self._named
        return action if named is None else named.action(action)

    @final
    def _is_secret(self, action: i64) -> bool:
        loose: Any = self
        return bool(loose.is_secret(self._as_given(action)))

    @final
    def _end_plain_move(self) -> None:
        self.table.end_move()
        if self._choosers:
            self._call_next_chooser()

    @final
    def _tell_action(self, action: i64, secret: bool) -> None:
        events = self.table.events
        if secret:
            events.tell(ACTED_IN_SECRET, self.turn, EMPTY, 0, NONE, NONE)
            events.whisper(ACTED, self.turn, action)
        else:
            events.tell_value(ACTED, self.turn, action)

    @final
    def _choose(self, action: i64) -> None:
        """Keep a sealed choice. The table stays as it is until the last has been made."""
        if not self.table.unwatched:
            self._tell_action(action, True)
        self._choices += ((self.turn, action),)
        self._choosers &= ~(1 << self.turn)
        if self._choosers:
            self._call_next_chooser()
            return
        choices, self._choices = self._choices, ()
        for seat, choice in choices if self._choices_shown else ():
            self.table.events.tell_value(ACTED, seat, choice)
        self.turn = choices[0][0]
        loose: Any = self
        self.table.begin_move()
        loose.play_together({seat: self._as_given(choice) for seat, choice in choices})
        self._end_plain_move()

    @final
    def _call_next_chooser(self) -> None:
        self.turn = 0
        while self._choosers >> self.turn & 1 == 0:
            self.turn += 1

    @final
    def _imagine_choices(self, rng: Rng) -> None:
        """Give each seat whose sealed choice is unknown one of those that it could have made."""
        turn, choices = self.turn, list(self._choices)
        for index, (seat, choice) in enumerate(choices):
            if choice == NONE:
                self.turn = seat
                legal = self.legal_actions()
                choices[index] = seat, int(rng.choice(legal)) if legal else NONE
        self.turn, self._choices = turn, tuple(choices)

    @final
    def moves(self) -> list[tuple[int, int | None]]:
        """Return the arguments of every `apply` so far. With the seed, they replay the game."""
        split = [divmod(move, MOST_ACTIONS) for move in self._history.to_list()]
        return [(action, reaction - 1 if reaction else None) for reaction, action in split]

    @final
    def payoffs(self) -> list[float]:
        """Return each seat's result, more being better. All are 0 until the game is over."""
        return [self._final_payoffs[seat] if self._over else 0.0 for seat in range(self.seats)]

    @final
    def ranks(self) -> list[int]:
        """Return each seat's place, from 1. Seats that tie share the better place."""
        return [self._final_ranks[seat] if self._over else 1 for seat in range(self.seats)]

    @final
    def view(self, seat: i64) -> View:
        """Return what `seat` knows now. It does not change as the game goes on."""
        if seat < 0 or seat >= self.seats:
            raise ValueError(f"there is no seat {seat}")
        if self._viewer != NONE:
            raise ValueError("a view has no views of its own; imagine a state from it")
        if self.table.unwatched:
            raise RulesError("rules that take a view must do so in a method of their State")
        known = self._blank()
        known._viewer = seat
        known._copy_all_but_table(self)
        mask_all(known.table, self.table, seat)
        known.table.events.hear(self.table.events, seat, 0)
        return View(known)

    @final
    def copy(self) -> State:
        """Return an independent state with the same past and the same cards to come."""
        if self._viewer != NONE:
            return cast(State, restore_state(self.game, snapshot(self)))
        twin = self._blank()
        twin._copy_from(self)
        twin._history.copy_from(self._history)
        return twin

    def __reduce__(self) -> tuple[object, ...]:
        return restore_state, (self.game, snapshot(self))

    # What compiled rules override

    def _native_actions(self) -> Any:
        raise NotImplementedError

    def _native_play(self, action: Any) -> None:
        raise NotImplementedError

    def _all_fields(self) -> dict[str, Any]:
        return getattr(self, "__dict__", None) or {}

    def _public_field(self, name: str) -> Any:
        return own_fields(self, False).get(name, UNSET)

    def _drop_fields(self) -> None:
        self.__dict__.clear()

    # For the engine

    @final
    def _own_zone(self, name: str) -> i64:
        return self.table.layout.zone(name, self.turn, True)

    @final
    def _renewed(self) -> State:
        """Return a state that is as good as new: this one, if it can be made so."""
        if not self._plain:
            return self  # whose `setup` leaves nothing as it was
        if not self.game.state_is_reusable:
            return self._blank()
        self._drop_fields()
        self.table.empty(0)
        self.table.rng.copy_from(_UNSEEDED)
        self.chance.copy_from(_UNSEEDED)
        self.reaction_ms = NONE
        return self

    @final
    def _watch(self, watched: bool) -> None:
        """Start or stop keeping what only views need. Start again only with a fresh deal."""
        table = self.table
        table.unwatched = not watched
        self._narrated = watched and not self._own_events
        table.narrates_moves = table.narrates_shows = self._narrated
        if not watched:
            table.constraints = None

    @final
    def _blank(self) -> State:
        """Return a state of the same game with nothing dealt."""
        return type(self)(self.game)

    @final
    def _begin(self, seed_low: i64, seed_high: i64, deal: i64) -> None:
        """Start a game."""
        self._seed_low = seed_low
        self._seed_high = seed_high
        self.deal_number = deal
        self.turn = 0
        self.round = 0
        self._over = False
        self._choosers, self._choices = 0, ()
        self._history.size = 0
        self._event_counts = None
        self._move_start = self.table.events.log.size
        self.setup()
        if self._plain:
            self.table.begin_move()
            self._open_round()
            self._end_plain_move()
        else:
            self._open_round()

    @final
    def _copy_from(self, source: State) -> None:
        """Copy all of a full state but its list of moves."""
        self._copy_all_but_table(source)
        self.copy_secrets(source)
        self.table.copy_from(source.table)
        self.chance.copy_from(source.chance)
        self._history.size = 0
        self._seed_low = source._seed_low
        self._seed_high = source._seed_high
        self.deal_number = source.deal_number
        self._stacked = source._stacked
        self._event_counts = source._event_counts and source._event_counts.copy()

    @final
    def _copy_all_but_table(self, source: State) -> None:
        """Copy all that is public but the table."""
        self._legal = None
        self.turn = source.turn
        self.round = source.round
        self._over = source._over
        if source._over:
            for seat in range(self.seats):
                self._final_payoffs[seat] = source._final_payoffs[seat]
                self._final_ranks[seat] = source._final_ranks[seat]
        if source._choosers or self._choosers:
            self._copy_choices(source)
        self.copy_public(source)

    @final
    def _copy_choices(self, source: State) -> None:
        self._choosers, self._choices_shown = source._choosers, source._choices_shown
        self._choices = tuple(
            (seat, choice if self._viewer in (NONE, seat) else NONE)
            for seat, choice in source._choices
        )

    @final
    def _shuffle_for_round(self) -> None:
        """Shuffle, by streams that depend on the seed, the deal and the round alone."""
        table = self.table
        table.rng.restart(self._seed_low, self._seed_high, self.deal_number, 2 * self.round)
        self.chance.restart(self._seed_low, self._seed_high, self.deal_number, 2 * self.round + 1)
        table.gather()
        stacked = self._stacked
        if stacked is not None and self.round in stacked:
            table.stack(stacked[self.round])

    @final
    def _open_round(self) -> None:
        table = self.table
        table.hide_passed_cards()
        self._shuffle_for_round()
        table.events.start_round(self.round, self._move_start)
        self._move_start = 0
        # The deal goes untold: a seat sees its hand, and the order of arrival would only split
        # one situation into many keys.
        table.narrates_moves = False
        if self._plain:
            loose: Any = self
            loose.start_round()
        else:
            self.start_round()
        table.narrates_moves = self._narrated


@final
class View:
    """A masked copy of a state. The game's public attributes read as the view's own."""

    def __init__(self, known: State) -> None:
        self.known: Final[State] = known
        self.table: Final[Table] = known.table
        self.seat: Final[i64] = known._viewer
        self.sampler: DealSampler | None = None

    def __getattr__(self, name: str) -> Any:
        return self._attribute(name)

    def _attribute(self, name: str) -> Any:
        known = self.known
        if known._only_dict and not known._native:
            fields: dict[str, Any] = known.__dict__
            found = fields.get(name, UNSET)
        else:
            found = known._public_field(name)
        if found is not UNSET:
            return found
        if name in ("game", "seats", "round"):
            return getattr(known, name)
        raise AttributeError(f"a view of {known.game.name} has no attribute {name!r}")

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
        return self.table.cards(self._zone(zone, seat))

    def could_be(self, zone: str, index: int, seat: int | None = None) -> frozenset[int]:
        """Return what the card at some position in a zone can be, as far as this seat knows."""
        return candidates(self.table, self._place(zone, index, seat))

    def clued_as(self, zone: str, index: int, seat: int | None = None) -> frozenset[int]:
        """Return the cards that it can be by the clues alone, which every seat has heard."""
        return allowed_by_clues(self.table, self._place(zone, index, seat))

    def _prepare_actions(self) -> None:
        """List the actions of plain rules now, once for the bot and for `_offered`."""
        self.known._legal = self.known._listed_actions().copy()

    def _offered(self, action: i64) -> bool:
        """Return whether `_prepare_actions` listed an action, on a table that is unchanged."""
        legal = self.known._legal
        if legal is not None and self.table.changes == 0:
            for offered in legal:
                if offered == action:
                    return True
        return False

    def _place(self, zone: str, index: int, seat: int | None) -> i64:
        number = self._zone(zone, seat)
        return self.table.place(number, range(self.table.size(number))[index])

    def _zone(self, zone: str, seat: int | None) -> i64:
        return self.table.layout.zone(zone, self.seat if seat is None else seat, seat is None)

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
            self._finish_deal(state, self._deal_hidden(state, rng), rng)
            if state.is_possible():
                return True
        return False

    def _deal_hidden(self, state: State, rng: Rng) -> DealSampler:
        """Start to imagine, into a state that may be a used one. Its cards may still be swapped."""
        sampler = self.sampler
        if sampler is None:
            sampler = self.sampler = DealSampler(self.table, self.seat)
        self._copy_known(state)
        sampler.deal(state.table, self.table, rng)
        return sampler

    def _copy_known(self, state: State) -> None:
        """Give `state` all that this view holds but its cards."""
        state._history.size = 0
        state._event_counts = None
        state.copy_secrets(self.known)  # a view's are those of a new state
        state._copy_all_but_table(self.known)
        state.table.events.copy_from(self.table.events)

    def _finish_deal(self, state: State, sampler: DealSampler, rng: Rng) -> None:
        sampler.settle(state.table, self.table)
        state._seed_low = rng.word()
        state._seed_high = rng.word()
        state.table.rng.restart(state._seed_low, state._seed_high, 1, 0)
        state.chance.restart(state._seed_low, state._seed_high, 1, 1)
        state.imagine_secrets(self.seat, rng)
        if state._choosers:
            state._imagine_choices(rng)

    def __reduce__(self) -> tuple[object, ...]:
        return View, (self.known,)

    def _unpacked(self, start: i64, end: i64) -> list[Event]:
        kinds = self.known.game.event_kinds
        log = self.table.events.log
        events = [unpack(log.items[index], kinds) for index in range(start, end)]
        return events if not self.known._plain else self.known.game.with_names(events)


def _are_ints(actions: list[Any]) -> bool:
    return all(type(action) is int for action in actions)


def _whole(number: Any) -> int:
    return number if type(number) is int else operator.index(number)


def as_action(action: object) -> i64:
    """Return any kind of whole number as an action, or raise `IllegalAction`."""
    if isinstance(action, int) and not isinstance(action, bool) and 0 <= action < MOST_ACTIONS:
        return action
    if isinstance(action, bool) or not hasattr(type(action), "__index__"):
        raise IllegalAction(f"an action is a whole number, not {quote(action)}")
    number = _whole(action)
    if not 0 <= number < MOST_ACTIONS:
        raise IllegalAction(f"there is no action {number if abs(number) < 10**18 else 'so large'}")
    return number


def _as_reaction(ms: Any) -> i64:
    if isinstance(ms, bool) or not isinstance(ms, numbers.Real) or not 0 <= float(ms) <= _SLOWEST:
        raise IllegalAction(f"a reaction takes 0 to {_SLOWEST:,} ms, not {quote(ms)}")
    return round(float(ms))
