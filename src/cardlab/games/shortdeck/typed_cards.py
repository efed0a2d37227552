"""Cards as people type them: `AsKd`, `as kd`, `10h, 9h`, `A♠`."""

from __future__ import annotations

import operator
import re
import unicodedata
from collections.abc import Iterable, Sequence

from cardlab.core.errors import UserError, quote
from cardlab.games.shortdeck.constants import CARDS, RANKS, SUITS

Cards = str | Iterable[int | str]

_LONGEST = 1000
_SYMBOLS = str.maketrans("♣♦♥♠♧♢♡♤❤", "cdhscdhsh")
# What may stand between cards, with the marks that make a suit an emoji, and a byte-order mark.
_BETWEEN = re.compile(r"""[\s,;/|\-()\[\]{}'"\ufe0e\ufe0f\ufeff\u200b]*""")
_CARD = re.compile(r"(10|[2-9tjqka])\s?([cdhs])")


def card_name(card: int) -> str:
    return RANKS[card >> 2] + SUITS[card & 3]


def card_text(cards: Iterable[int]) -> str:
    return "".join(map(card_name, cards))


def read_cards(given: Cards, what: str, sizes: Sequence[int]) -> list[int]:
    """Return the cards in a text, or in a list of texts or numbers, or raise `UserError`."""
    if not isinstance(given, Iterable):
        raise UserError(f"the {what} must be text or a list of cards, not {quote(given)}")
    cards: list[int] = []
    for item in [given] if isinstance(given, str) else given:
        cards += _typed(item, what) if isinstance(item, str) else [_numbered(item, what)]
        if len(cards) > CARDS:
            raise UserError(f"the {what} has more cards than the deck")
    if len(cards) not in sizes:
        wanted = f"{', '.join(map(str, sizes[:-1]))} or {sizes[-1]}".removeprefix(" or ")
        listed = f" ({card_text(cards)})" if cards else ""
        raise UserError(f"the {what} must have {wanted} cards, not {len(cards)}{listed}")
    return cards


def refuse_repeats(**groups: Sequence[int]) -> None:
    places: dict[int, str] = {}
    for key, cards in groups.items():
        group = key.replace("_", " ")
        for card in cards:
            if card in places:
                first = places[card]
                where = f"the {group} twice" if first == group else f"the {first} and the {group}"
                raise UserError(f"{card_name(card)} is in {where}")
            places[card] = group


def _numbered(item: int, what: str) -> int:
    if isinstance(item, bool) or not hasattr(item, "__index__") or not 0 <= item < CARDS:
        raise UserError(f"{quote(item)} in the {what} is not a card; they are numbered 0 to 35")
    return operator.index(item)


def _typed(text: str, what: str) -> list[int]:
    if len(text) > _LONGEST:
        raise UserError(f"the {what} is too long to be cards: {quote(text)}")
    rest = unicodedata.normalize("NFKC", text).translate(_SYMBOLS).lower()
    cards = []
    while rest := _BETWEEN.sub("", rest, count=1):
        found = _CARD.match(rest)
        if found is None:
            raise UserError(
                f"{quote(rest.split()[0])} in the {what} is not a card;"
                " write a rank (6 to 9, T or 10, J, Q, K, A) and then a suit (c, d, h, s)"
            )
        rank = found[1].replace("10", "t").upper()
        if rank not in RANKS:
            raise UserError(f"there is no {rank}{found[2]} in Short Deck: its lowest rank is the 6")
        cards.append(4 * RANKS.index(rank) + SUITS.index(found[2]))
        rest = rest[found.end() :]
    return cards
