"""The leak test: cards that a seat never saw are exchanged in the deal, and it must not notice.

Which cards those are comes from the seat's events and the zones' declarations, never from the
table's marks, so a wrong mark cannot excuse itself.
"""

from __future__ import annotations

from collections import Counter

from cardlab.check.knowledge import KnowledgeCheck
from cardlab.check.trace import CheckFailed, Trace, first_difference
from cardlab.core.card_candidates import allowed_by_clues
from cardlab.core.errors import IllegalAction
from cardlab.core.events import CLUED_KIND
from cardlab.core.rng import Rng
from cardlab.core.state import State, View


def check_leaks(trace: Trace, observer: KnowledgeCheck, round_: int, until: int, rng: Rng) -> int:
    """Exchange cards that the seat had not seen by move `until`. Return the views compared."""
    seen = observer.first_seen[round_]
    deck = trace.game.deck(trace.seed, trace.deal, round_)
    unseen = [card for card in dict.fromkeys(deck) if seen.get(card, until + 1) > until]
    if len(unseen) < 2:
        return 0
    # Exchanging them all finds most, but soon makes a move illegal in some games. Two seldom do,
    # and the first is drawn from near the top of the deck, where cards are in play.
    first = unseen[rng.below(1 + rng.below(len(unseen)))]
    pair = [first, rng.choice([card for card in unseen if card != first])]
    return sum(
        _compare(trace, observer.seat, round_, until, _exchanged(deck, cards, rng))
        for cards in (unseen, pair)
    )


def _exchanged(deck: list[int], cards: list[int], rng: Rng) -> list[int]:
    places = [at for at, card in enumerate(deck) if card in cards]
    rng.shuffle(places)
    altered = deck.copy()
    for here, there in zip(places, places[1:] + places[:1], strict=True):
        altered[here] = deck[there]
    return altered


def _compare(trace: Trace, seat: int, round_: int, until: int, deck: list[int]) -> int:
    states = trace.start(), trace.start({round_: deck})
    compared = 0
    while True:
        if states[0].round == round_:
            views = [state.view(seat) for state in states]
            if _outcomes(states[0], views[0]) != _outcomes(states[1], views[1]):
                return compared
            _compare_clues(states, views)
            if _inferences(views[0]) != _inferences(views[1]):
                return compared
            true, altered = (view.to_dict() | {"key": view.key()} for view in views)
            if true != altered:
                raise CheckFailed("leak", _explained(seat, first_difference(true, altered)))
            compared += 1
        if trace.reached == until:
            return compared
        try:
            trace.step(*states)
        except IllegalAction:
            return compared


def _compare_clues(states: tuple[State, State], views: list[View]) -> None:
    """Each clue must ask the same in both games. Its answer may differ only if its card does."""
    first, second = (state.table for state in states)
    layout = first.layout
    one, other = (Counter(_answers(view)) for view in views)
    answered = [place for place in (one - other) + (other - one) if place is not None]
    changed = answered + [
        place
        for zone in range(layout.zones)
        if layout.clued[zone]
        for place in range(layout.start[zone], layout.start[zone] + first.size(zone))
        if allowed_by_clues(views[0].table, place) != allowed_by_clues(views[1].table, place)
    ]
    # A game that tells its own events has none for the answers.
    may_differ = answered or states[0].game.events
    if changed and not (may_differ and any(first.card(at) != second.card(at) for at in changed)):
        raise CheckFailed(
            "leak",
            f"a clue about {layout.names[layout.zone_of[changed[0]]]} changes when cards that seat"
            f" {views[0].seat} never saw change places; let the action say which cards the clue is"
            " about, or announce it",
        )


def _answers(view: View) -> list[int | None]:
    """Return the places of the cards that this round's clues have pointed out."""
    return [event.source for event in view.events() if event.kind == CLUED_KIND.name]


def _inferences(view: View) -> object:
    clues = [event for event in view.closing_events() if event.kind == CLUED_KIND.name]
    return clues, _answers(view), [note for note in view.table.notes if note.barred]


def _explained(seat: int, change: str) -> str:
    what = f"seat {seat}'s view changes when cards that it never saw change places"
    if ".seen_by" in change:
        return (
            f"{what}: {change}. If a move brings a card into a hand and then picks one to leave"
            " face down, let the owner look first, with table.show_zone(hand, seat)"
        )
    if not change.startswith("public."):
        return f"{what}: {change}; if the rules mean to tell it, announce it"
    return (
        f"{what}: self.{change.removeprefix('public.')}. Attributes are public, so leave the card"
        " on the table; or, if everyone is to know, show it with table.show_all or announce it"
    )


def _outcomes(state: State, view: View) -> object:
    """Return what the rules have openly told a seat, which may well depend on hidden cards."""
    seat = view.seat
    declared = {kind.name for kind in state.game.event_kinds if kind.outcome}
    events = view.closing_events() + view.events()
    layout = state.table.layout
    return (
        [event for event in events if event.kind in declared],
        [event.card for event in events if event.card is not None and event.card >= 0],
        [state.table.cards(z) for z in range(layout.zones) if layout.audience[z] >> seat & 1],
        state.payoffs(),
        state.ranks(),
    )
