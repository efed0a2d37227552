"""Bots that play as Heuristic does but for one bad habit. They fill the foot of the ladder."""

from __future__ import annotations

from typing import ClassVar, cast

from mypy_extensions import i64, mypyc_attr

from cardlab.core.events import kind_of, seat_of, source_of, target_of
from cardlab.core.options import Option
from cardlab.core.rng import Rng
from cardlab.core.state import View
from cardlab.games.gabo import constants as c
from cardlab.games.gabo.belief import BELIEF_PARAMETERS, BeliefBot
from cardlab.games.gabo.rules import GaboState


@mypyc_attr(allow_interpreted_subclasses=True)
class AlwaysDraw(BeliefBot):
    def start_turn(self, view: View, state: GaboState) -> i64:
        return c.DRAW

    def place_drawn(self, view: View, state: GaboState) -> i64:
        worst = self.estimates.highest(view.table, view.seat)
        return c.DISCARD if worst == c.NOBODY else c.KEEP + worst - c.row_of(view.seat)


@mypyc_attr(allow_interpreted_subclasses=True)
class DiscardOnly(BeliefBot):
    def start_turn(self, view: View, state: GaboState) -> i64:
        worst = self.estimates.highest(view.table, view.seat)
        if worst == c.NOBODY or view.table.count(c.PILE) == 0:
            return c.DRAW
        return c.TAKE + worst - c.row_of(view.seat)

    def place_drawn(self, view: View, state: GaboState) -> i64:
        return c.DISCARD


@mypyc_attr(allow_interpreted_subclasses=True)
class MatchHunter(BeliefBot):
    def claim(self, view: View, state: GaboState) -> i64:
        action = super().claim(view, state)
        if action == c.PASS:
            action = self.guess(state)
        return state.actions()[-1] if action == c.PASS else action


@mypyc_attr(allow_interpreted_subclasses=True)
class GreedyGabo(BeliefBot):
    PARAMETERS: ClassVar[tuple[Option, ...]] = (
        *BELIEF_PARAMETERS,
        Option("call_margin", 10.0, 0, 60, "it calls when this close to the threshold"),
    )

    def __init__(self) -> None:
        super().__init__()
        self.call_margin: float = self.params["call_margin"]

    def wants_to_call(self, view: View, state: GaboState) -> bool:
        total = self.estimates.total(view.table, view.seat)
        return total <= float(state.settings.call_threshold) + self.call_margin


@mypyc_attr(allow_interpreted_subclasses=True)
class NeverGabo(BeliefBot):
    def wants_to_call(self, view: View, state: GaboState) -> bool:
        return False


@mypyc_attr(allow_interpreted_subclasses=True)
class PeekHoarder(BeliefBot):
    def place_drawn(self, view: View, state: GaboState) -> i64:
        ability = c.ability_of(view.table.card(c.DRAWN_PLACE))
        if ability == c.PEEK or ability == c.SPY:
            return c.DISCARD
        return super().place_drawn(view, state)


@mypyc_attr(allow_interpreted_subclasses=True)
class Beginner(BeliefBot):
    """Follows its seat's events, to know which forgotten cards have moved or been seen again."""

    PARAMETERS: ClassVar[tuple[Option, ...]] = (
        *BELIEF_PARAMETERS,
        Option("forget", 0.1, 0, 1, "the chance, each turn, that it forgets a card"),
        Option("miss", 0.5, 0, 1, "the chance that it misses a match that it knows of"),
    )
    LEARNS: ClassVar[bool | None] = False

    def __init__(self) -> None:
        super().__init__()
        self.forget: float = self.params["forget"]
        self.miss: float = self.params["miss"]
        self.round: i64 = c.NOBODY
        self.heard: i64 = 0

    def act(self, view: View) -> int:
        self._follow_events(view)
        return super().act(view)

    def on_end(self, view: View) -> None:
        self.round = c.NOBODY

    def start_turn(self, view: View, state: GaboState) -> i64:
        rng = cast(Rng, self.rng)
        for seat in range(state.seats):
            for place in range(c.row_of(seat), c.row_of(seat) + view.table.size(c.SLOTS + seat)):
                if view.table.card(place) >= 0 and rng.random() < self.forget:
                    self.estimates.forgotten[place] = True
        return super().start_turn(view, state)

    def claim(self, view: View, state: GaboState) -> i64:
        action = super().claim(view, state)
        return c.PASS if action == c.PASS or cast(Rng, self.rng).random() < self.miss else action

    def _follow_events(self, view: View) -> None:
        events = view.table.events
        forgotten = self.estimates.forgotten
        if view.known.round != self.round or events.log.size < self.heard:
            self.round = view.known.round
            self.heard = events.round_start + 1  # the opening event holds a number, not slots
            self.estimates.set_all_forgotten(False)
        for index in range(self.heard, events.log.size):
            event = events.log.items[index]
            kind = kind_of(event)
            source = source_of(event)
            target = target_of(event)
            if kind == c.SWAPPED or kind == c.SWAPPED_HANDS:
                self.estimates.follow_swap(event)
            elif kind != c.LAPSED and (kind != c.LOOKED or seat_of(event) == view.seat):
                # Any other event that names a slot shows its card, or puts another there.
                if source >= 0:
                    forgotten[source] = False
                if target >= 0:
                    forgotten[target] = False
        self.heard = events.log.size
