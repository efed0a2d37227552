"""Catch imagined deals in which the moves already made could not have been.

The hidden cards of the true game are given the faces that a seat has imagined for them, some moves
back, and those moves are played again. It goes back no further than the last time that a hidden
card changed hands, for before that any of several cards could have been the one that did.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from dataclasses import dataclass

from cardlab.check.trace import CheckFailed
from cardlab.core.errors import IllegalAction
from cardlab.core.events import MOVED, card_of, kind_of
from cardlab.core.layout import CODE, FIRST_CODE, HIDDEN, ID_SHIFT, MOST_NOTES
from cardlab.core.rng import Rng
from cardlab.core.state import State

_DEALS = 3
# When a move draws cards into a hand, any of the imagined ones may be the new ones. They are picked
# at random, so often that a way which fits is missed once in 10^11. With more ways, none is tried.
_TRIES_PER_WAY, _MOST_WAYS = 25, 200
_REMEDY = "declare what it reveals, with table.rule_out(zone, cards) or is_possible"
_REMEDY_IF_NAMED = (
    "the action names a card that stays hidden: play it with face_up=True or to a zone with"
    ' seen_by="all" or, if it is to stay hidden, define is_secret'
)


@dataclass(frozen=True)
class _Step:
    """A move, and the state that it was made in."""

    before: State
    action: int


class HistoryCheck:
    """One instance sees every game of a `cardlab check`."""

    def __init__(self, rng: Rng) -> None:
        self._rng = rng
        self._steps: list[_Step] = []
        self.warning: str | None = None
        """A move that was legal in an imagined deal, but would have told the seat otherwise."""

    def start(self) -> None:
        self._steps = []

    def record(self, state: State, action: int) -> None:
        """Record a move that is about to be made."""
        self._steps.append(_Step(state.copy(), action))

    def check(self, now: State, depth: int) -> None:
        """Imagine deals for a seat that did not move last, and replay up to `depth` moves."""
        if not self._steps or now.is_over():
            return
        seat = (
            self._steps[-1].before.turn + 1 + self._rng.below(max(now.seats - 1, 1))
        ) % now.seats
        steps = self._replayable(now, seat, depth)
        view = now.view(seat)
        if len(view.table.notes) == MOST_NOTES:  # the table may have dropped what the rules told it
            return
        for _ in range(_DEALS if steps else 0):
            self._check_deal(now, seat, now.game.imagine(view, self._rng), steps)

    def _check_deal(self, now: State, seat: int, sampled: State, steps: list[_Step]) -> None:
        for_legality, for_events = _count_ways(steps[0].before, now, seat)
        may_warn = self.warning is None and for_events <= _MOST_WAYS
        ways = for_events if may_warn else for_legality
        if ways > _MOST_WAYS:
            return
        illegal, changed_step = None, None
        for _ in range(_TRIES_PER_WAY * ways if ways > 1 else 1):
            state = _with_faces(steps[0].before, _faces(now, sampled, seat, self._rng))
            try:
                differing = _replay(state, steps, now, seat)
            except CheckFailed as fault:
                illegal = fault
                continue
            if differing is None or not may_warn:
                return
            changed_step = differing
        if changed_step is None:
            assert illegal is not None
            raise illegal
        self.warning = (
            f"seat {seat} imagines deals in which {_move_text(changed_step)} would have gone"
            f" otherwise; bots would search better if you could {_REMEDY}"
        )

    def _replayable(self, now: State, seat: int, depth: int) -> list[_Step]:
        """Return the last moves that can be replayed. One that moved a hidden card goes alone."""
        steps: list[_Step] = []
        after, zones = now, _hidden_zones(now, seat)
        for step in self._steps[: -depth - 1 : -1]:
            before, earlier = step.before, _hidden_zones(step.before, seat)
            moved = zones.items() - earlier.items()
            if (
                before.round != now.round
                or before._choosers
                or before._is_secret(step.action)
                or _rng_states(before) != _rng_states(after)
                or zones.keys() - earlier.keys()
                or _unseen_moves(before, after, seat) > len(moved)  # drawn, and then shown
            ):
                break
            if moved:
                return steps or [step]
            steps.insert(0, step)
            after, zones = before, earlier
        return steps


def _count_ways(before: State, now: State, seat: int) -> tuple[int, int]:
    """Count the ways to say where each card that is hidden in a hand has come from.

    The first count is of those that bear on the mover's legal actions, and the second of all.
    """
    layout = now.table.layout
    was = {before.table.cells[place] >> ID_SHIFT: place for place in _hidden_places(before, seat)}
    hands = defaultdict(list)
    for card, zone in _hidden_zones(now, seat).items():
        if not layout.ordered[zone]:
            hands[zone].append(was[card])
    for_legality = for_events = 1
    for places in hands.values():
        sources = [(layout.place_name(at), before.table.has_seen(before.turn, at)) for at in places]
        for_legality *= _arrangements([name if seen else "" for name, seen in sources])
        for_events *= _arrangements([name for name, _ in sources])
    return for_legality, max(for_legality, for_events)


def _arrangements(items: list[str]) -> int:
    return math.factorial(len(items)) // math.prod(map(math.factorial, Counter(items).values()))


def _replay(state: State, steps: list[_Step], now: State, seat: int) -> _Step | None:
    """Return the first move that tells `seat` something else than it did, if any does."""
    for step, true in zip(steps, [*(later.before for later in steps[1:]), now], strict=True):
        try:
            state.apply(step.action)
        except IllegalAction:
            raise CheckFailed("possible", _illegal_message(state, step, true, seat)) from None
        except Exception:  # the rules may keep the true cards in a secret attribute as well
            return None
        if _events(state, seat) != _events(true, seat):
            return step
    return None


def _illegal_message(state: State, step: _Step, after: State, seat: int) -> str:
    game, layout, mover = state.game, state.table.layout, state.turn
    view = state.view(seat)
    held = [
        f"{name} held {' '.join(map(game.card_name, cards))}"
        for zone, name in enumerate(layout.names)
        if layout.audience[zone] >> mover & 1
        and (cards := state.table.cards(zone)) != view.table.cards(zone)
    ]
    deal = f"a deal in which {' and '.join(held)}" if held else "a deal"
    remedy = _REMEDY_IF_NAMED if _names_a_hidden_card(step, after, seat) else _REMEDY
    return f"seat {seat} imagines {deal}, where {_move_text(step)} is not legal; {remedy}"


def _names_a_hidden_card(step: _Step, after: State, seat: int) -> bool:
    game, table, earlier = after.game, after.table, _hidden_zones(step.before, seat)
    words = game.action_label(step.action).split()
    return any(
        game.card_name(table.card(place)) in words
        for place in _hidden_places(after, seat)
        if earlier[table.cells[place] >> ID_SHIFT] != table.layout.zone_of[place]
    )


def _move_text(step: _Step) -> str:
    before = step.before
    name = before.game.action_label(step.action)
    return f"seat {before.turn}'s {name} (move {len(before.moves()) + 1})"


def _hidden_places(state: State, seat: int) -> list[int]:
    table = state.table
    starts = table.layout.start
    return [
        place
        for zone in range(table.layout.zones)
        for place in range(starts[zone], starts[zone] + table.size(zone))
        if table.card(place) >= 0 and not table.has_seen(seat, place)
    ]


def _hidden_zones(state: State, seat: int) -> dict[int, int]:
    """Return the zone of each physical card that `seat` has not seen."""
    cells, zone_of = state.table.cells, state.table.layout.zone_of
    return {cells[place] >> ID_SHIFT: zone_of[place] for place in _hidden_places(state, seat)}


def _faces(now: State, sampled: State, seat: int, rng: Rng) -> dict[int, int]:
    """Return an imagined face for each physical card that is hidden. In a hand, any may be any."""
    table, layout = now.table, now.table.layout
    faces, in_hands = {}, defaultdict(list)
    for place in _hidden_places(now, seat):
        if layout.ordered[layout.zone_of[place]]:
            faces[table.cells[place] >> ID_SHIFT] = sampled.table.card(place)
        else:
            in_hands[layout.zone_of[place]].append(place)
    for zone, places in in_hands.items():
        known = Counter(table.cards(zone)) - Counter(map(table.card, places))
        imagined = list((Counter(sampled.table.cards(zone)) - known).elements())
        rng.shuffle(imagined)
        faces.update(zip((table.cells[at] >> ID_SHIFT for at in places), imagined, strict=False))
    return faces


def _with_faces(true: State, faces: dict[int, int]) -> State:
    state = true.copy()
    table, layout = state.table, state.table.layout
    for zone in range(layout.zones):
        places = range(layout.start[zone], layout.start[zone] + table.size(zone))
        cells = [
            cell & ~CODE | faces[cell >> ID_SHIFT] + FIRST_CODE
            if cell and cell >> ID_SHIFT in faces
            else cell
            for cell in (table.cells[place] for place in places)
        ]
        if not layout.ordered[zone]:
            cells.sort(key=lambda cell: cell & CODE)
        for place, cell in zip(places, cells, strict=True):
            table.cells[place] = cell
    return state


def _events(state: State, seat: int) -> list[int]:
    return state.view(seat).table.events.log.to_list()


def _unseen_moves(before: State, after: State, seat: int) -> int:
    news = _events(after, seat)[len(_events(before, seat)) :]
    return sum(kind_of(event) == MOVED and card_of(event) == HIDDEN for event in news)


def _rng_states(state: State) -> object:
    return state.table.rng.__getstate__(), state.chance.__getstate__()
