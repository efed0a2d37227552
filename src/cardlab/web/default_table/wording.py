"""Cards, suits, seats and actions as the texts that a browser writes out."""

from __future__ import annotations

import re
import string
from collections.abc import Sequence
from typing import Any

from cardlab.cards.card_groups import CardGroup
from cardlab.cards.deck import Deck
from cardlab.core.named.actions import Action
from cardlab.core.named.parts import AnySeat, Part
from cardlab.roles.game_roles import GameRoles

_VERBS = {
    *("accept", "ask", "attack", "bet", "bid", "buy", "call", "challenge", "check", "claim"),
    *("defend", "discard", "double", "draw", "flip", "fold", "give", "guess", "hint", "hit"),
    *("keep", "knock", "lay", "lead", "meld", "pass", "pick", "play", "raise", "sell", "show"),
    *("stand", "stay", "steal", "stop", "swap", "take", "trade", "use"),
}
# A numbered action does not know who makes it, so its name can only count seats from there.
_RELATIVE_SEAT = re.compile(r"\b(\d\d?) (?:seats? )?to the (left|right)\b")
_IRREGULAR = {"is": "are", "was": "were", "has": "have", "does": "do", "goes": "go"}


class Wording:
    def __init__(self, roles: GameRoles) -> None:
        self._roles, self._cards = roles, roles.cards
        self._numbers = {card.name: number for number, card in enumerate(roles.cards.cards)}
        suits = "|".join(map(re.escape, self._cards.suits)) or "(?!)"
        self._marks = re.compile(rf"\{{([^{{}}]+)\}}|\b({suits})\b")

    def card(self, card: int) -> str:
        cards = self._cards
        name = literal(cards.cards[card].name)
        if cards.french[card] or name == "Jo":
            return f"{{{name}}}"
        if cards.numeral[card]:
            name = literal(f"{cards.suit[card]} {cards.rank[card]}")
        return f"{{{name}|{cards.colour.get(cards.suit[card], 'plain')}}}"

    def cards(self, cards: Sequence[int]) -> str:
        """Return the cards that are known, and a count of the rest."""
        known = [self.card(card) for card in cards if 0 <= card < len(self._numbers)]
        if not (unseen := len(cards) - len(known)):
            return " ".join(known)
        if known:
            return f"{' '.join(known)} and {unseen} more"
        return "a card" if unseen == 1 else f"{unseen} cards"

    def suit(self, suit: str) -> str:
        return f"{{{literal(suit)}|{self._cards.colour[suit]}}}"

    def word(self, text: str) -> str:
        """Return a value that is a text, as a suit or a rank if it is one."""
        if text in self._cards.suit_named:
            return self.suit(self._cards.suit_named[text])
        return "10" if text == "T" and "10" in self._cards.ranks else literal(text)

    def authors(self, text: object) -> str:
        """Return a text from a `Display`, with its cards and its suits in their colours."""

        def marked(match: re.Match[str]) -> str:
            if match[2]:
                return self.suit(match[2])
            return self.card(self._numbers[match[1]]) if match[1] in self._numbers else match[0]

        return self._marks.sub(marked, str(text))

    def value(self, part: Part, value: Any) -> str:
        if isinstance(part, AnySeat):
            return player(value)
        if isinstance(part, Deck):
            return self.cards([value])
        if isinstance(part, CardGroup):
            return self.cards(value)
        return self.word(value) if isinstance(value, str) else literal(part.text(value))

    def label(self, action: int, actor: int) -> str:
        """Return an action's name, such as "hint {red|red} to {@1}"."""
        if isinstance(action, Action):
            if slot := self.slot_of(action):
                others = [self.part(action, name) for name in action.parts if name != slot]
                return joined([literal(action.kind), f"card {getattr(action, slot) + 1}", *others])
            if len(action.parts) > 1:  # which read better with their sentence's words between them
                return addressed(self.sentence(action, actor), actor).partition(" ")[2]
            return joined([literal(action.kind), *(self.part(action, n) for n in action.parts)])
        if named := self._roles.actions.slot_named(action):
            return f"{literal(named[0])} card {self._roles.zones.slots.index(named[1]) + 1}"
        words, cards = self._roles.actions.split(action)
        start, _, last = literal(words).rpartition(" ")
        # A small letter at the end is more likely a word than the initial of a suit.
        last = self.word(last) if start and len(last) > last.islower() else last

        def seat(match: re.Match[str]) -> str:
            away = int(match[1]) * (1 if match[2] == "left" else -1)
            return player((actor + away) % self._roles.game.seats)

        name = _RELATIVE_SEAT.sub(seat, joined([start, last]))
        return joined([name, self.cards(cards)]).strip() or f"action {action}"

    def part(self, action: Action, name: str) -> str:
        return self.value(action.parts[name], getattr(action, name))

    def slot_of(self, action: Action) -> str | None:
        """Return the part of an action that is a position in the seat's hand, if it has one."""
        slots = self._roles.actions.slots
        return next((name for name in action.parts if (action.kind, name) in slots), None)

    def sentence(self, action: Action, actor: int | None) -> str:
        """Return what a seat did or, with no actor, what was announced."""
        pieces = [*string.Formatter().parse(action._says)]
        text = "" if actor is None else f"{player(actor)} "
        for words, name, _, _ in pieces:
            text += literal(words) + (self.part(action, name) if name else "")
        return " ".join(text.split())

    def deed(self, label: str, actor: int) -> str:
        """Return a sentence for a numbered action, whose name need not start with a verb."""
        verb, _, rest = label.partition(" ")
        if not is_verb(verb):
            return f"{player(actor)} chooses {label}"
        ending = "es" if verb.endswith("s") else "s"
        return joined([player(actor), verb.lower() + ending, rest])


def is_verb(word: str) -> bool:
    return word.lower() in _VERBS


def player(seat: int) -> str:
    return f"{{@{seat}}}"


def literal(text: str) -> str:
    """Return a user's text with nothing in it that a browser would take for a card or a seat."""
    return text.translate(str.maketrans("{}|·", "()/."))


def joined(words: Sequence[str]) -> str:
    return " ".join(filter(None, words))


def listed(items: Sequence[str], link: str) -> str:
    return f"{', '.join(items[:-1])} {link} {items[-1]}" if len(items) > 1 else "".join(items)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def addressed(sentence: str, reader: int) -> str:
    """Put a sentence about its reader in the second person: "You takes" becomes "You take"."""
    subject, verb, *rest = [*sentence.split(" "), ""]
    if subject != player(reader):
        return sentence
    words = [_plain_verb(verb)]
    for at, word in enumerate(rest):
        second_verb = words[-1] in ("and", "then") and at + 2 < len(rest)
        words.append("your" if word == "their" else _plain_verb(word) if second_verb else word)
    return joined([subject, *words])


def _plain_verb(word: str) -> str:
    verb = word.rstrip(",.:;!")
    plain = _IRREGULAR.get(verb) or re.sub(
        r"(?:(?<=ss)|(?<=[sc]h)|(?<=x))es$|(?<!s)s$", "", re.sub(r"(?<=\w\w)ies$", "y", verb)
    )
    return plain + word[len(verb) :]
