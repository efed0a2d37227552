"""What a game may tell the browser's table, where that cannot be worked out from its rules."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from cardlab.core.errors import quote, unknown
from cardlab.core.state import View

ZONE_STYLES = ("hand", "row", "pile", "stack", "trick", "plays", "runs", "tops", "hidden")


class Display:
    """Define any of these members, and name the class in the game's `display`.

    Each method is given one seat's view, so it cannot show a card that the seat has not seen.
    """

    zones: ClassVar[Mapping[str, str]] = {}
    """How to draw some zones, by name. Each style is one of `ZONE_STYLES`."""
    attributes: Sequence[str] | None = None
    """The attributes to show. By default, all that can be put in words."""
    columns: Sequence[str] | None = None
    """The properties to print on a card. By default, all."""
    lengths: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """The lengths of game on offer, each a label and its settings."""
    lowest_wins = False
    """Whether the lowest of the `scores` is the best."""

    def __init__(self, game: Any) -> None:
        self.game = game

    def prompt(self, view: View) -> str | None:
        """Return what the seat must do now. It is asked only of a seat that is to move."""
        return None

    def scores(self, view: View) -> Sequence[float] | None:
        """Return each seat's score so far, or each team's."""
        return None

    def facts(self, view: View) -> Mapping[str, Any]:
        """Return more to show beside the attributes, by label."""
        return {}

    def arrange(self, view: View, cards: list[int]) -> Iterable[Iterable[int]] | None:
        """Return the known cards of a hand in groups, from left to right."""
        return None

    def ending(self, view: View) -> str | None:
        """Return a sentence on how the game ended."""
        return None

    # For the texts that those return

    def player(self, seat: int) -> str:
        """Return what shows as the name of the player in a seat."""
        return f"{{@{seat}}}"

    def card(self, card: int) -> str:
        """Return what shows as a small picture of a card."""
        return f"{{{self.game.card_name(card)}}}"

    def meter(self, count: int, most: int) -> str:
        """Return what shows as a row of `most` tokens, of which `count` are lit."""
        return f"{{{count} of {most}|meter}}"


def mistake_in(display: type[Display], game: Any) -> tuple[str, str] | None:
    """Return a member that names something which the game lacks, and what that is."""
    for name in ("zones", "lengths"):
        if not isinstance(given := getattr(display, name), Mapping):
            return name, f"must be a dict, not {quote(given)}"
    for name in ("attributes", "columns"):
        if not isinstance(given := getattr(display, name), list | tuple | None):
            return name, f"must be a list of names, not {quote(given)}"
    if not all(isinstance(settings, Mapping) for settings in display.lengths.values()):
        return "lengths", "must give a dict of settings for each label"
    if display.zones.get(game.layout.names[0], "stack") not in ("stack", "hidden"):
        return "zones", 'must give the deck the style "stack" or "hidden"'
    properties = [name for card in game.layout.cards for name in card.properties]
    settings = [name for given in display.lengths.values() for name in given]
    for member, what, names, known in (
        ("zones", "zone", display.zones, game.layout.numbers),
        ("zones", "style", display.zones.values(), ZONE_STYLES),
        ("columns", "property", display.columns or (), ["rank", "suit", "value", *properties]),
        ("lengths", "setting", settings, game.settings),
    ):
        for name in names:
            if name not in known:
                return member, f"has an {unknown(what, str(name), dict.fromkeys(known))}"
    return None
