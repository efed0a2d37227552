"""Which cards and zones an action concerns, where its declaration does not say."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from cardlab.core.game import Game
from cardlab.core.named.actions import Action
from cardlab.core.named.parts import Amount, AnySeat
from cardlab.roles.trials import TrialMove
from cardlab.roles.zones import ZoneRoles

K = TypeVar("K", bound=Hashable)
V = TypeVar("V", bound=Hashable)


class ActionRoles:
    def __init__(self, game: Game, zones: ZoneRoles, trials: Sequence[TrialMove]) -> None:
        self._game, self._zones = game, zones
        self._numbers = {card.name: number for number, card in enumerate(game.layout.cards)}
        names = "|".join(map(re.escape, sorted(self._numbers, key=len, reverse=True)))
        self._card_names = re.compile(rf"(?<!\S)(?:{names})(?![^\s,])")
        numbered = [move for move in trials if not isinstance(move.action, Action)]
        unnamed = [
            m for m in numbered if self.is_unnamed(m.action) and m.action < len(self._numbers)
        ]
        self.is_card = bool(unnamed) and all(self._moves(m, [m.action]) for m in unnamed)
        """Whether an action that has no name is the number of the card to play."""
        # "bid 3" is no card, even in a game that has a card called 3.
        self._not_cards: set[str] = set()
        for move in numbered:
            words, cards = self.split(move.action)
            if cards and not self._moves(move, cards):
                self._not_cards.add(words)
        self.slots = _constant(
            ((move.action.kind, part), self._zone_indexed(move, getattr(move.action, part)))
            for move in trials
            if isinstance(move.action, Action)
            for part, kind in move.action.parts.items()
            if isinstance(kind, Amount) and not isinstance(kind, AnySeat)
        )
        """For a kind's part that is a position in one of the seat's zones, that zone's name."""
        self.draws = _constant(
            (int(move.action), self._drawn_from(move))
            for move in trials
            if not getattr(move.action, "parts", None)
        )
        """For an action that only takes the top card of a shared zone, that zone."""
        self.passes_to = self._passing(numbered)
        """How many seats on a card goes that is chosen in secret, if that is always the same."""

    def is_unnamed(self, action: int) -> bool:
        return self._game.action_name(action) == f"action {int(action)}"

    def split(self, action: int) -> tuple[str, list[int]]:
        """Return a numbered action's name less the cards that it moves, and those cards."""
        if self.is_card and self.is_unnamed(action) and action < len(self._numbers):
            return "", [action]
        name = str(self._game.action_name(action))
        words = " ".join(self._card_names.sub("", name).replace(",", " ").split())
        cards = [self._numbers[found] for found in self._card_names.findall(name)]
        return (words, cards) if cards and words not in self._not_cards else (name, [])

    def slot_named(self, action: int) -> tuple[str, str] | None:
        """Return the rest of a numbered action's name, if it ends with a zone of one place."""
        words = str(self._game.action_name(action)).split()
        for count in (1, 2):
            for joint in ("", " ", "_"):
                if (zone := joint.join(words[-count:])) in self._zones.slots:
                    return " ".join(words[:-count]), zone
        return None

    def _moves(self, move: TrialMove, cards: list[int]) -> bool:
        return {*cards} <= {card for card, _, _ in move.moved}

    def _zone_indexed(self, move: TrialMove, index: int) -> str | None:
        layout = self._game.layout
        for _, source, _ in move.moved:
            zone = layout.zone_of[source]
            own = self._zones.owner[zone] == move.seat
            if own and layout.ordered[zone] and source - layout.start[zone] == index:
                return self._zones.name[zone]
        return None

    def _drawn_from(self, move: TrialMove) -> int | None:
        if len(move.moved) != 1:
            return None
        _, source, target = move.moved[0]
        zone = self._game.layout.zone_of[source]
        heaped = self._zones.owner[zone] is None and self._zones.style[zone] in ("pile", "stack")
        return zone if heaped and self._zones.owner_at(target) == move.seat else None

    def _passing(self, numbered: Sequence[TrialMove]) -> int | None:
        zones, secret = self._zones, [move for move in numbered if move.secret]
        held = {zones.name_at(move.moved[0][2]) for move in secret if move.moved}
        steps = {
            None if giver is None or taker is None else (taker - giver) % self._game.seats
            for move in secret
            for at, (_, source, target) in enumerate(move.moved)
            for giver, taker in [(zones.owner_at(source), zones.owner_at(target))]
            if giver != taker and (not at or zones.name_at(source) in held)
        }
        return steps.pop() if len(steps) == 1 else None


def _constant(pairs: Iterable[tuple[K, V | None]]) -> dict[K, V]:
    """Return the keys that always came with the same value, other than None."""
    seen: dict[K, set[V | None]] = defaultdict(set)
    for key, value in pairs:
        seen[key].add(value)
    only = {key: values.pop() for key, values in seen.items() if len(values) == 1}
    return {key: value for key, value in only.items() if value is not None}
