"""What an action or an announcement is made of: by its declaration, or else by its name."""

from __future__ import annotations

from typing import Any, Final, final

from mypy_extensions import i64

from cardlab.cards.card_groups import CardGroup
from cardlab.cards.deck import Deck
from cardlab.core.events import NONE
from cardlab.core.named.actions import Actions
from cardlab.core.named.parts import Amount, AnySeat
from cardlab.core.rng import fold
from cardlab.nn.defaults.card_traits import CardTraits
from cardlab.nn.defaults.hashed_group import key_of
from cardlab.nn.defaults.place_features import MOST_PLACES

_MOST_KEPT: Final = 50_000
_MOST_WORDS: Final = 12


@final
class ActionParts:
    """What it does not have is `NONE`."""

    def __init__(self) -> None:
        self.key: i64 = 0  # a hash of all but its cards and its seat
        self.words: Final[list[int]] = []  # a hash of each of those other parts
        self.cards: Final[list[int]] = []
        self.guessed = False  # whether its one card is only the number of an action with no name
        self.seat: i64 = NONE
        self.suit: i64 = NONE
        self.rank: i64 = NONE
        self.slot: i64 = NONE  # a small number, which may be a position in the hand
        self.amount: i64 = NONE

    def add_word(self, word: str) -> None:
        self.words.append(key_of(word))
        self.key = fold(self.key, key_of(word))


@final
class PartsReader:
    def __init__(self, game: Any, traits: CardTraits) -> None:
        self._game: Final = game
        self._traits: Final = traits
        self._actions: Final[dict[int, ActionParts]] = {}
        self._announcements: Final[dict[int, ActionParts]] = {}

    def of_action(self, number: i64) -> ActionParts:
        parts = self._actions.get(number)
        return self._read(number, self._actions, self._game.actions) if parts is None else parts

    def of_announcement(self, number: i64) -> ActionParts:
        known = self._announcements
        parts = known.get(number)
        return self._read(number, known, self._game.announcements) if parts is None else parts

    def _read(self, number: int, known: dict[int, ActionParts], declared: Any) -> ActionParts:
        if len(known) == _MOST_KEPT:
            known.clear()
        parts = known[number] = ActionParts()
        if isinstance(declared, Actions) and number in declared:
            self._read_declared(declared.by_number[number], parts)
        elif known is self._actions:
            self._read_name(number, parts)
        else:
            parts.add_word(str(number))
        return parts

    def _read_declared(self, action: Any, parts: ActionParts) -> None:
        parts.add_word(action.kind)
        for name, part in action.parts.items():
            value = getattr(action, name)
            if isinstance(part, (Deck, CardGroup)):
                cards = [value] if isinstance(part, Deck) else value
                parts.cards.extend([card for card in cards if card < self._traits.kinds])
            elif isinstance(part, AnySeat) and parts.seat == NONE and value < self._game.seats:
                parts.seat = value
            else:
                parts.add_word(f"{name}={value}")
                if isinstance(part, Amount):
                    self._read_amount(value, parts)
                self._read_trait(str(value), name, parts)

    def _read_name(self, action: int, parts: ActionParts) -> None:
        name, numbers = str(self._game.action_label(action)), self._game.layout.card_numbers
        if name == f"action {action}":
            parts.add_word(name)
            parts.guessed = action < self._traits.kinds
            parts.cards.extend([action] if parts.guessed else [])
            return
        words = name.replace(",", " ").split()[:_MOST_WORDS]
        at = 0
        while at < len(words):
            end = len(words)  # a card's name may have several words
            while end > at and " ".join(words[at:end]) not in numbers:
                end -= 1
            word = " ".join(words[at : max(end, at + 1)])
            at = max(end, at + 1)
            if word in numbers:
                parts.cards.append(numbers[word])
                if not word.isdecimal():  # "bid 3" is no card, though a card may be called 3
                    continue
            parts.add_word(word)
            if word.isdecimal() and len(word) < 10:
                self._read_amount(int(word), parts)
            self._read_trait(word, "", parts)

    def _read_amount(self, amount: int, parts: ActionParts) -> None:
        parts.amount = min(abs(amount), 10**12)
        if 0 <= amount < MOST_PLACES:
            parts.slot = amount

    def _read_trait(self, text: str, part: str, parts: ActionParts) -> None:
        """A number is taken for a suit only if it is called one."""
        suits, ranks = self._traits.suit_named, self._traits.rank_named
        if text in suits and (not text.isdecimal() or part in ("suit", "trump", "colour", "color")):
            parts.suit = suits[text]
        elif text in ranks:
            parts.rank = ranks[text]
