"""What a game says about itself to the web table: how it reads, and how its moves are made.

All that a browser is sent comes from these methods, and they are given views, not the state.

In a text, `{Kh}` is a card, `{@1}` the player in seat 1 and `{@1's}` that player's. `{Bee|green}`
is any other card, or a suit, in its colour.

A *path* is what a person picks to make a move, in order: places such as `slots[0].2`, and buttons
such as `!Draw`. No path may be the start of another, and moves share a path only if they do the
same.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from cardlab.core.layout import EMPTY
from cardlab.core.options import Value

if TYPE_CHECKING:
    from cardlab.core.events import Event
    from cardlab.core.game import Game
    from cardlab.core.state import State, View

Answers = Mapping[int, tuple[int, int | None]]
"""In a race, by seat: its action, and a person's reaction in ms."""


@dataclass(frozen=True)
class GameLength:
    """How long people may choose to play: so many games in a row, under these settings."""

    label: str
    games: int = 1
    settings: Mapping[str, Value] = field(default_factory=dict)
    usual: bool = False
    """Whether it is the default, and so that of the daily challenge and the lesson."""


@dataclass(frozen=True)
class Lesson:
    """A first round on a stacked deck, under the default rules, with the learner in seat 0."""

    deck: str
    """The top cards' names, with spaces between."""
    script: Sequence[tuple[str, str]]
    """The first moves of both seats: each action's name, and what the coach says before it."""
    ending: str
    """What it says beside the round's result, where the lesson ends."""
    bot: str
    """Who plays on from there."""
    opening: str = ""
    """What the coach says while the learner studies the deal, in a game that waits for that."""
    advice: Callable[[View], str] = lambda view: ""
    """What it says of the learner's view, from the script's end to the round's."""


@dataclass
class Narration:
    """What a seat has just seen happen."""

    lines: list[str] = field(default_factory=list)
    flights: list[tuple[str, str, str | None]] = field(default_factory=list)
    """The cards that moved: from where, to where, and the face if it showed."""
    looks: list[tuple[str, str | None]] = field(default_factory=list)
    """The places that were looked at, and the face if this seat saw it."""
    summary: dict[str, Any] | None = None
    """If a round ended: each seat's `gains` (more is better), and whatever else the
    game's script draws."""
    pause: float = 0
    """The seconds that a bot should wait, beyond its usual pause, while people read the table."""


@dataclass(frozen=True)
class ClaimRules:
    """How a race stands."""

    settled_ms: float | None
    """The time after which no further answer could change it, if there is one."""
    lines: Mapping[int, str]
    """What each seat is told of its timing, once it is over."""


class WebTable:
    """A subclass defines `tell`, and whatever else it would have otherwise."""

    title = ""
    folder: ClassVar[Path | None] = None
    """Holds the game's `table.js` and `table.css`, and its bots' `ratings.json`."""
    lengths: Sequence[GameLength] = (
        GameLength("1 game"),
        GameLength("5 games", 5, usual=True),
        GameLength("20 games", 20),
    )
    usual_bots: ClassVar[Sequence[str]] = ()
    """The daily challenge's opponents, in turn. The first is the default, and the stand-in."""
    game_word = "Game"
    """What one of several games in a row is called."""
    unit = "points"
    """What a payoff counts."""
    basics: ClassVar[Sequence[str]] = ()
    """The game in a few sentences, to be read before the rulebook. They may name settings."""
    rules_for_bots: ClassVar[Sequence[str]] = ()
    """The rulebook's headings that do not concern a person at the table."""
    lesson: ClassVar[Lesson | None] = None
    studies = False
    """Whether a round waits for people to look at their cards."""
    race_ms = 0
    """How long a race stays open."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.layout = game.layout

    def tell(self, before: View, view: View, events: Sequence[Event]) -> Narration:
        """Return what happened from one view to the next, in which these events were heard."""
        raise NotImplementedError(f"{type(self).__name__} must define tell")

    def addressed(self, line: str, seat: int) -> str:
        """Return a line of `tell` as a seat should read it, where its own name shows as "you"."""
        return line

    def facts(self, view: View) -> dict[str, Any]:
        """Return what the game's script needs to draw a view, besides its zones."""
        return {}

    def zones(self, view: View) -> dict[str, Any]:
        """Return the deck's size, and the other zones' cards: "??" if unseen, None for a hole."""
        table, names = view.table, self.layout.names
        zones: dict[str, Any] = {names[0]: table.count(0)}
        for zone in range(1, len(names)):
            zones[names[zone]] = [self.face(card) for card in table.cards(zone)]
        return zones

    def paths(self, view: View, action: int) -> list[list[str]]:
        """Return the ways to make a legal move."""
        return [[f"!{self.label(view, action)}"]]

    def label(self, view: View, action: int) -> str:
        """Return a legal move as text, for a hint or a replay."""
        return self.game.action_name(action)

    def verb_phrase(self, view: View, action: int) -> str:
        """Return a legal move as words that follow "would"."""
        label = self.label(view, action)
        lowered = label[:1].lower() + label[1:]
        if self.folder is not None or self.game.action_by_number is not None:
            return lowered
        # A plain number's name may be any text, and need not start with a verb.
        return f"choose {label if self.game.action_name(action)[:1].isupper() else lowered}"

    def scores(self, view: View, banked: Sequence[float]) -> Sequence[float]:
        """Return the scores to show. `banked` sums the payoffs of the finished games."""
        return banked

    def race_actions(self, view: View) -> list[int]:
        """Return a seat's choices if several seats now choose at once: first, to do nothing."""
        return []

    def race(self, state: State, answers: Answers) -> ClaimRules:
        """Return how a race would go on these answers, if every other seat did nothing."""
        return ClaimRules(None, {})

    def face(self, card: int | None) -> str | None:
        return None if card is None or card == EMPTY else self.layout.card_name(card)

    def chip(self, card: int | None) -> str:
        """Return a card for a text."""
        return "a card" if card is None or card < 0 else f"{{{self.face(card)}}}"

    def spot(self, place: int | None) -> str:
        """Return an event's place by name. If it has none, that is the deck."""
        return self.layout.names[0] if place is None else self.layout.place_name(place)


def round_began(number: int) -> str:
    """Return the line that opens a round. From it on, the log waits for the last one's result."""
    return f"Round {number + 1} began."


def signed(number: float) -> str:
    return f"{round(number, 2):+g}" if number else "0"
