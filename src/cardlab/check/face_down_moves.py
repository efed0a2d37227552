"""Catch a face-down move whose action names the card.

The leak test replays the same actions, so it cannot see a leak that lies in the action itself.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from cardlab.cards.card_groups import CardGroup
from cardlab.cards.deck import Deck
from cardlab.check.knowledge import KnowledgeCheck
from cardlab.check.trace import CheckFailed
from cardlab.core.events import Event
from cardlab.core.layout import HIDDEN, Layout
from cardlab.core.named.actions import Action

# An action may name the card that moves by chance, but not this many different cards, every time.
_CARDS_NEEDED = 4
_TIMES_NEEDED = 40  # where there are fewer kinds of card than that


class FaceDownCheck:
    """Judges each kind of named action apart. Plain numbers are all of one kind."""

    def __init__(self) -> None:
        self._named: dict[str, list[int]] = defaultdict(list)
        self._coincidences: set[str] = set()

    def observe(self, observers: Sequence[KnowledgeCheck], layout: Layout) -> None:
        """Check the move that `observers` have just seen."""
        for observer in observers:
            for acted in observer.new_events:
                if acted.kind == "acted" and acted.seat is not None and acted.seat != observer.seat:
                    made = observers[acted.seat].new_events
                    self._compare(acted, observer.new_events, made, layout)
        for kind, cards in self._named.items():
            often = len(set(cards)) >= _CARDS_NEEDED or (kind and len(cards) >= _TIMES_NEEDED)
            if often and kind not in self._coincidences:
                secretly = (
                    "use choose_together([seat], shown=False)" if kind else "define is_secret"
                )
                raise CheckFailed(
                    "leak",
                    f"a card moves face down, but its action{kind and f', {kind},'} names it; play"
                    ' it with face_up=True or to a zone with seen_by="all" or, if it is to stay'
                    f" hidden, {secretly}",
                )

    def _compare(self, acted: Event, heard: list[Event], made: list[Event], layout: Layout) -> None:
        action = acted.value
        moves = zip(
            *([e for e in told if e.kind == "moved"] for told in (heard, made)), strict=False
        )
        if isinstance(action, Action):
            # It counts the cards that leave the mover's own zones, and are not then shown.
            kind, named, shown = action.kind, _cards_named(action), {e.card for e in heard}
            hidden = {
                move.card
                for seen, move in moves
                if seen.card == HIDDEN
                and move.source is not None
                and layout.audience[layout.zone_of[move.source]] >> (acted.seat or 0) & 1
            } - shown
        else:
            kind, named = "", {action or 0}
            hidden = {move.card for seen, move in list(moves)[:1] if seen.card == HIDDEN} - {HIDDEN}
        if given_away := named & hidden:
            self._named[kind] += given_away
        elif hidden:
            self._coincidences.add(kind)


def _cards_named(action: Action) -> set[int]:
    cards: set[int] = set()
    for name, part in action.parts.items():
        if isinstance(part, Deck):
            cards.add(getattr(action, name))
        elif isinstance(part, CardGroup):
            cards.update(getattr(action, name))
    return cards
