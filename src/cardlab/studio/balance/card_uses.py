"""Which cards an action plays, in a game that may never say so.

An action's named parts or its name usually tell. Where they do not, the action is tried on a copy
of the game, to see which cards move.
"""

from __future__ import annotations

import functools
import re

from cardlab.cards.card_groups import CardGroup
from cardlab.cards.deck import Deck
from cardlab.core.game import Game
from cardlab.core.state import State
from cardlab.studio.balance.places import SHARED, places_of, zone_owners

Use = tuple[str, int]
"""A kind of action, and a card that it is made with."""

ANY_CARD = -1
"""In a use, it stands for the kind of action as a whole."""
PLAY_A_CARD = "play a card"

_MOST_MOVED = 4  # an action that moves more cards is about a pile, and not about any card in it


class CardUses:
    def __init__(self, game: Game, numbered_by_card: bool) -> None:
        """`numbered_by_card` says whether an action that has no name is the number of a card."""
        self._game, self._numbered_by_card = game, numbered_by_card
        self._owners = zone_owners(game)
        self._cards = {card.name: number for number, card in enumerate(game.layout.cards)}
        # A card called "3" or "A" could as well be the 3 of "bid 3", or the A of "move to A".
        names = [name for name in self._cards if len(name) > 1 and not name.isdigit()]
        pattern = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
        self._card_names = re.compile(rf"(?<!\w)(?:{pattern})(?!\w)")
        self.kind_of = functools.cache(self._kind)
        self._declared = functools.cache(self._named_in)

    def of(self, state: State, legal: list[int]) -> list[tuple[Use, ...]]:
        """Return the uses that each legal action makes, that of its kind first."""
        found = [*map(self._declared, legal)]
        if not any(found):
            tried = [self._moved_by(state, action) for action in legal]
            # Which action ends a round may depend on how well it does, so all go or none.
            found = found if None in tried else [uses or () for uses in tried]
        kinds = map(self.kind_of, legal)
        return [((kind, ANY_CARD), *uses) for kind, uses in zip(kinds, found, strict=True)]

    def _kind(self, action: int) -> str:
        kind = str(self._game.action_kind(action))
        return PLAY_A_CARD if kind == f"action {action}" and self._is_card(action) else kind

    def _is_card(self, action: int) -> bool:
        return self._numbered_by_card and may_be_card(self._game, action)

    def _named_in(self, action: int) -> tuple[Use, ...]:
        game, kind = self._game, self.kind_of(action)
        if game.action_by_number is not None:
            named = game.action_by_number[action]
            # A later part may only mention a card, as a guess does.
            for name, part in named.parts.items():
                if isinstance(part, Deck | CardGroup):
                    held = getattr(named, name)
                    cards = [held] if isinstance(part, Deck) else sorted({*held})
                    return tuple((kind, card) for card in cards if card < len(self._cards))
            return ()
        text = game.action_label(action)
        if text in self._cards or self._is_card(action):
            return ((kind, self._cards.get(text, action)),)
        # In "draft 7c, play Qs", each card goes with the verb of its own clause.
        uses: dict[Use, None] = {}
        for match in self._card_names.finditer(text):
            verb = re.findall(r", ([a-z]+) ", self._card_names.sub("", text[: match.start()]))
            uses[verb[-1] if verb else kind, self._cards[match[0]]] = None
        return tuple(uses)

    def _moved_by(self, state: State, action: int) -> tuple[Use, ...] | None:
        """Return the cards that an action gives up or else takes, or None if the round ends."""
        seat, after = state.to_move(), state.copy()
        after.apply(action)
        for _ in range(int(state._choosers).bit_count() - 1):  # sealed choices move nothing yet
            after.apply(after.legal_actions()[0])
        if after.round != state.round:
            return None
        table, places = state.table, places_of(after.table)
        played, passed, taken = set[int](), set[int](), set[int]()
        for card, (zone, place) in places_of(table).items():
            source, target = self._owners[zone], self._owners[places[card][0]]
            if zone != places[card][0] and source == seat:
                (played if target in (seat, SHARED) else passed).add(table.card(place))
            elif source != seat == target and table.has_seen(seat, place):
                taken.add(table.card(place))
        cards = sorted(played or passed or taken)
        return tuple((self.kind_of(action), card) for card in cards if len(cards) <= _MOST_MOVED)


def may_be_card(game: Game, action: int) -> bool:
    return action < len(game.layout.cards) and game.action_label(action) == f"action {action}"
