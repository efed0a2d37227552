"""What is printed on each card that is not one of an ordinary pack."""

from __future__ import annotations

from typing import Any

from cardlab.roles.game_roles import GameRoles

_LONGEST_CELL = 16  # a longer one is a sentence, and needs no heading


def faces(roles: GameRoles) -> dict[str, dict[str, Any]]:
    """Return the faces by the cards' names."""
    cards = roles.cards
    return {
        card.name: _face(roles, number)
        for number, card in enumerate(cards.cards)
        if not (cards.french[number] or card.name == "Jo")
    }


def _face(roles: GameRoles, number: int) -> dict[str, Any]:
    cards, wanted = roles.cards, roles.display.columns
    card, suit, rank = cards.cards[number], cards.suit[number], cards.rank[number]
    cells = {"value": card.value, **card.properties}
    sentences = {
        name
        for other in cards.cards
        for name, value in other.properties.items()
        if len(str(value)) > _LONGEST_CELL
    }
    columns, texts = [], []
    for name in cells if wanted is None else wanted:
        value = cells.get(name)
        if not value or name in (cards.suit_column, "face"):
            continue
        if name in sentences:
            texts.append(str(value))
        else:
            columns.append([name.replace("_", " "), "" if value is True else str(value)])
    numeral = cards.numeral[number]
    # A card called "K" or "c7" says its own rank.
    ranked = numeral or (len(card.name) > 2 and rank not in card.name)
    face = {
        "colour": cards.colour.get(suit),
        "suit": suit,
        "rank": rank if ranked and (numeral or wanted is None or "rank" in wanted) else "",
        "numeral": numeral and not (columns or texts),
        "columns": columns,
        "text": " ".join(texts),
    }
    return {key: value for key, value in face.items() if value}
