"""What each of a state's attributes holds: a card, a suit, a seat, or a count for each seat."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from cardlab.core.attributes import own_fields
from cardlab.core.game import Game
from cardlab.core.state import View
from cardlab.roles.cards import CardRoles
from cardlab.roles.trials import TrialMove
from cardlab.roles.zones import ZoneRoles
from cardlab.teams import Teams

_SUIT_WORDS = {"trump", "trumps", "suit", "led", "lead", "colour", "color"}
_SEAT_WORDS = {
    *("dealer", "leader", "declarer", "maker", "bidder", "winner", "caller", "knocker", "starter"),
    *("attacker", "defender", "seat", "player", "button", "partner", "dummy", "alive"),
}
_FEWEST_CARDS_SEEN = 3  # different values, before an attribute is taken for a card


class AttributeRoles:
    def __init__(
        self,
        game: Game,
        cards: CardRoles,
        zones: ZoneRoles,
        teams: Teams,
        trials: Sequence[TrialMove],
    ) -> None:
        self._game, self._cards, self._zones, self._teams = game, cards, zones, teams
        history: dict[str, list[tuple[Any, Any, TrialMove]]] = defaultdict(list)
        for move in trials:
            before = own_fields(move.before.known, False)
            for name, value in own_fields(move.after.known, False).items():
                history[name].append((before.get(name), value, move))
        self.role = {name: self._role(name, changes) for name, changes in history.items()}
        """One of typed, card, suit, seat, counts, drawn, plain and unknown."""
        self.fixed = {
            name: changes[0][1]
            for name, changes in history.items()
            if type(changes[0][1]) is int
            and all(old == new == changes[0][1] for old, new, _ in changes)
        }
        """The numbers that no trial changed, which are of no interest until they do change."""
        ends = [move.after for move in trials if move.after.is_over()]
        counts = [name for name, role in self.role.items() if role == "counts"]
        signs = {name: sign for name in counts if (sign := self._sign(name, ends))}
        self.score = next(iter([n for n in counts if n in ("scores", "score")] or signs), None)
        """The attribute that holds the scores."""
        self.lowest_wins = signs.get(self.score or "") == -1

    def _role(self, name: str, changes: list[tuple[Any, Any, TrialMove]]) -> str:
        if name in self._game.attribute_types:
            return "typed"
        values = [value for _, value, _ in changes if value is not None]
        words = set(re.split(r"[\W_]+", name.lower()))
        items = [item for value in values for item in _items(value)]
        whole = bool(items) and all(type(item) is int for item in items)
        scalar = all(isinstance(value, int | float | str) for value in values)
        if values and not scalar and all(self._is_drawn(new, m.after) for _, new, m in changes):
            return "drawn"
        if whole and max(items) < len(self._cards.cards) and self._holds_cards(changes):
            return "card"
        if scalar and words & _SUIT_WORDS and items and {*items} <= {*self._cards.suit_named, -1}:
            return "suit"
        sizes = {len(value) if isinstance(value, list | tuple) else 0 for value in values}
        counted = sizes in ({self._game.seats}, {self._teams.count})
        if counted and all(isinstance(item, int | float | str | None) for item in items):
            return "counts"
        if whole and words & _SEAT_WORDS and all(-1 <= item < self._game.seats for item in items):
            return "seat"
        texts = all(isinstance(item, str) for item in items)
        keyed = all(
            isinstance(value, dict)
            and all(isinstance(k, str) and isinstance(v, int | str) for k, v in value.items())
            for value in values
        )
        return "plain" if scalar or texts or keyed else "unknown"

    def _holds_cards(self, changes: list[tuple[Any, Any, TrialMove]]) -> bool:
        """All that it gains is a card that has just moved or lies face up, or all that it loses."""
        gained, lost = set(), set()
        gains_fit = losses_fit = True
        for old, new, move in changes:
            if any(type(item) is not int for item in _items(old)):
                return False
            before, after = {*_items(old)} - {-1}, {*_items(new)} - {-1}
            if before != after and not move.ends_round:
                moved = {card for card, _, _ in move.moved}
                gains_fit &= after - before <= moved
                losses_fit &= before - after <= moved
                gained |= after - before
                lost |= before - after
        if (gains_fit and len(gained) >= _FEWEST_CARDS_SEEN) or (
            losses_fit and len(lost) >= _FEWEST_CARDS_SEEN
        ):
            return True
        dealt = {(new, m.after) for _, new, m in changes if type(new) is int and new >= 0}
        varied = len({card for card, _ in dealt}) > max(_FEWEST_CARDS_SEEN, len(self._cards.suits))
        return varied and not gained and all(card in self._face_up(v) for card, v in dealt)

    def _face_up(self, view: View) -> list[int]:
        public = filter(self._zones.is_public, range(self._game.layout.zones))
        return [card for zone in public for card in view.table.cards(zone)]

    def _is_drawn(self, value: Any, view: View) -> bool:
        """Return whether it only counts the cards of each suit in a zone that shows them so."""
        counts = _items([*value.values()] if isinstance(value, dict) else value)
        for zone, style in enumerate(self._zones.style):
            if style == "tops":
                built = Counter(self._cards.suit[card] for card in view.table.cards(zone))
                if counts == [built[suit] for suit in self._cards.suits]:
                    return True
        return False

    def _sign(self, name: str, ends: list[View]) -> int:
        """Return 1 if an attribute mostly ends as the payoffs, -1 if as their opposite, or 0."""
        finals = [(own_fields(view.known, False).get(name), view.payoffs()) for view in ends]
        for sign in (1, -1):
            same = [[sign * p for p in paid] == _items(own) for own, paid in finals if any(paid)]
            if same and sum(same) >= 0.75 * len(same):
                return sign
        return 0


def _items(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple | set | frozenset) else [value]
