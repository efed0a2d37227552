"""Sort decisions into kinds that a bot's author would recognise, from the rules alone."""

from __future__ import annotations

from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from cardlab.core.game import Game
from cardlab.core.layout import HIDDEN
from cardlab.core.options import Value
from cardlab.core.rng import Rng
from cardlab.core.state import View

_MOST_OTHERS_NAMED = 3
_VIEWS_SAMPLED, _FEWEST_FOLLOWED = 150, 8
_CHOICES = (2, "2 choices"), (4, "3 or 4 choices"), (8, "5 to 8 choices")


class _CardMove(NamedTuple):
    card: int
    source: int
    """A zone, as the target is."""
    target: int


def kinds_of(game: Game) -> DecisionKinds:
    """Return a game's kinds. They are kept, since working them out takes some trial games."""
    rules: Any = type(game)
    return _kinds_of(rules, tuple(game.settings.items()))


@lru_cache(maxsize=4)
def _kinds_of(rules: type[Game], settings: tuple[tuple[str, Value], ...]) -> DecisionKinds:
    return DecisionKinds(rules(**dict(settings)))


class DecisionKinds:
    """A game may name its own kinds, by the extension `decision_kind`."""

    def __init__(self, game: Game) -> None:
        self._game, self._layout = game, game.layout
        self._suits = [card.suit for card in game.layout.cards]
        self._own = game.extensions.get("decision_kind")

    def kind(self, view: View, action: int) -> str:
        if self._own:
            return str(self._own(view))
        kind = self._by_action(view, action)
        if not self._has_one_kind:
            return kind
        count = len(view.legal_actions())
        choices = next((text for most, text in _CHOICES if count <= most), "9 choices or more")
        return f"{kind}, with {choices}"

    def change(self, view: View, played: int, better: int) -> str:
        """Return how `better` differs from `played`, in words that other decisions may share."""
        name = self._game.action_label if self._own else self._verb
        if name(played) != name(better):
            return f"{name(better)} instead of {name(played)}"
        first, second = (self._card_move(view, action) for action in (played, better))
        if first is None or second is None or first.card == second.card:
            return self._game.action_label(better)
        old, new = self._layout.cards[first.card], self._layout.cards[second.card]
        ranked = isinstance(old.rank, int | float) and isinstance(new.rank, int | float)
        if ranked and old.rank != new.rank:
            return "a higher card" if new.rank > old.rank else "a lower card"
        return new.name if old.suit == new.suit else "another suit"

    def label(self, view: View, action: int) -> str:
        """Return an action's name. If the game has given it none, add the card that it moves."""
        name = self._game.action_label(action)
        move = self._card_move(view, action) if name == f"action {action}" else None
        return name if move is None else f"{name} ({self._game.card_name(move.card)})"

    def _by_action(self, view: View, action: int) -> str:
        verb = self._verb(action)
        others = sorted({self._verb(other) for other in view.legal_actions()} - {verb})
        if others:
            named = len(others) <= _MOST_OTHERS_NAMED
            return f"{verb}, when it could {' or '.join(others)}" if named else verb
        if (move := self._card_move(view, action)) is None:
            return verb
        if move.target not in self._tricks:
            route = f"from {self._zone_name(move.source)} to {self._zone_name(move.target)}"
            return f"moving a card {route}" if verb in ("play a card", "move") else verb
        if (led := self._card_led(view, move.target)) is None:
            return "leading to a trick"
        if len(set(self._suits)) == 1:
            return "following in a trick"
        return (
            "following suit" if self._suits[move.card] == self._suits[led] else "playing off suit"
        )

    def _verb(self, action: int) -> str:
        kind = str(self._game.action_kind(action))
        return "move" if kind == f"action {action}" and self._has_many_actions else kind

    def _zone_name(self, zone: int) -> str:
        return next(name for name, zones in self._layout.numbers.items() if zone in zones)

    def _card_led(self, view: View, zone: int) -> int | None:
        cards = view.table.cards(zone)
        return cards[-played] if (played := len(cards) % self._game.seats) else None

    def _card_move(self, view: View, action: int) -> _CardMove | None:
        """Return the first thing that an action does, if that is to move a card that is known."""
        if self._game.events:
            return None
        state = view.imagine(Rng(0))
        state.apply(action)
        after = state.view(view.seat)
        same_round = after.round == view.round
        news = after.events()[len(view.events()) :] if same_round else after.closing_events()
        for event in [event for event in news if event.kind in ("acted", "moved")][1:2]:
            if event.source is None or event.target is None or event.card is None:
                break
            source, target = self._layout.zone_of[event.source], self._layout.zone_of[event.target]
            if event.card != HIDDEN and event.card in view.table.cards(source):
                return _CardMove(event.card, source, target)
        return None

    @cached_property
    def _sample(self) -> list[View]:
        """The views of the seats to move in some random games."""
        rng, views = Rng("kinds"), list[View]()
        for deal in range(_VIEWS_SAMPLED):
            state = self._game.start("kinds", deal)
            while not state.is_over() and len(views) < _VIEWS_SAMPLED:
                views.append(state.view(state.to_move()))
                state.apply(rng.choice(state.legal_actions()))
            if len(views) == _VIEWS_SAMPLED:
                break
        return views

    @cached_property
    def _tricks(self) -> set[int]:
        """The shared, face-up zones to which tricks are played."""
        layout = self._layout
        shared = (zones[0] for zones in layout.numbers.values() if len(zones) == 1)
        shown = (z for z in shared if layout.audience[z] == layout.everyone and layout.ordered[z])
        return {zone for zone in shown if self._is_cleared(zone) or self._is_followed(zone)}

    def _is_cleared(self, zone: int) -> bool:
        """Return whether a zone takes a card from each seat, and is then emptied."""
        sizes = [view.table.count(zone) for view in self._sample]
        return 0 < max(sizes) == self._game.seats - 1 and (max(sizes), 0) in pairwise(sizes)

    def _is_followed(self, zone: int) -> bool:
        """Return whether seats keep to the suit that was led, in a pile of every trick so far."""
        kept = []
        for view in self._sample:
            led = self._card_led(view, zone)
            move = None if led is None else self._card_move(view, view.legal_actions()[0])
            if led is not None and move and move.target == zone:
                held = {self._suits[card] for card in view.table.cards(move.source)}
                if self._suits[led] in held and len(held) > 1:
                    kept.append(self._suits[move.card] == self._suits[led])
        return len(kept) >= _FEWEST_FOLLOWED and sum(kept) > 0.9 * len(kept)

    @cached_property
    def _has_many_actions(self) -> bool:
        actions = {action for view in self._sample for action in view.legal_actions()}
        return len(actions) > 1 + _MOST_OTHERS_NAMED

    @cached_property
    def _has_one_kind(self) -> bool:
        kinds: set[str] = set()
        for view in self._sample:
            if len(legal := view.legal_actions()) > 1:
                kinds |= {self._by_action(view, action) for action in (legal[0], legal[-1])}
            if len(kinds) > 1:
                return False
        return True
