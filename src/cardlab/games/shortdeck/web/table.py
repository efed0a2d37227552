"""How Short Deck's bets are offered, told and settled."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

from cardlab.core.events import Event
from cardlab.core.state import View
from cardlab.extensions.web_table import GameLength, Narration, WebTable
from cardlab.games.shortdeck import constants as c
from cardlab.games.shortdeck.showdown import evaluator
from cardlab.games.shortdeck.web.lesson import BASICS, LESSON

_STREETS = {3: "flop", 4: "turn", 5: "river"}


class ShortDeckTable(WebTable):
    title = "Short Deck"
    folder = Path(__file__).parent
    lengths = tuple(GameLength(f"{n} hands", n, usual=n == 10) for n in (2, 10, 30, 100))
    usual_bots = ("categories", "bluffer", "trapper", "chart", "counter", "salz", "bedrock")
    game_word = "Hand"
    unit = "chips"
    basics = BASICS
    rules_for_bots = ("A match", "The clock")
    lesson = LESSON

    def facts(self, view: View) -> dict[str, Any]:
        known: Any = view.known
        stack = self.game.settings["stack"]
        owed = [0 if seat == known.turn else known.to_call for seat in range(2)]
        if view.is_over():
            bets, stacks = [0, 0], [stack + round(won) for won in view.payoffs()]
        else:
            bets = [known.bet + more for more in owed]
            stacks = [known.stack() - more for more in owed]
        return {
            "pot": known.pot,
            "bets": bets,
            "stacks": stacks,
            "button": known.button(),
            "to_call": known.to_call,
            "made": self._best(view, view.seat),
        }

    def verb_phrase(self, view: View, action: int) -> str:
        return super().verb_phrase(view, action).replace("all in", "go all in for")

    def label(self, view: View, action: int) -> str:
        known: Any = view.known
        if action == c.FOLD:
            return "Fold"
        if action == c.CHECK_CALL:
            return f"Call {known.to_call}" if known.to_call else "Check"
        total = known.raise_to(action)
        verb = "Raise to" if known.bet or known.to_call else "Bet"
        text = f"{'All in' if total == known.bet + known.stack() else verb} {total}"
        if known.raise_to(c.RAISE_HALF) == known.raise_to(c.RAISE_POT):
            return text  # the two raises are one move, and so one button
        return f"{text} · {'½ pot' if action == c.RAISE_HALF else 'pot'}"

    def tell(self, before: View, view: View, events: Sequence[Event]) -> Narration:
        told = Narration()
        for event in events:
            who = f"{{@{event.seat}}}"
            if event.kind == "fold":
                told.lines.append(f"{who} folded.")
            elif event.kind == "check_call":
                owed = before.to_call
                told.lines.append(f"{who} called {owed}." if owed else f"{who} checked.")
            elif event.kind in ("raise_half", "raise_pot"):
                verb = "raised to" if before.bet or before.to_call else "bet"
                told.lines.append(f"{who} {verb} {event.value}.")
        board, old = view.cards("board"), len(before.cards("board"))
        for size, street in _STREETS.items():
            if old < size <= len(board):
                cards = board[0 if size == 3 else size - 1 : size]
                told.lines.append(f"The {street}: {' '.join(map(self.chip, cards))}")
        told.flights = [
            ("deck", f"board.{at}", self.face(board[at])) for at in range(old, len(board))
        ]
        if view.is_over():
            told.summary = self._summary(view)
            told.lines.append(told.summary["title"] + ".")
        return told

    def _summary(self, view: View) -> dict[str, Any]:
        gains = view.payoffs()
        winner = gains.index(max(gains))
        hands = [self._best(view, seat) if view.showdown else None for seat in range(2)]
        title = f"{{@{winner}}} won {gains[winner]:g}" if gains[winner] else "The pot was split"
        reason = f"{{@{1 - winner}}} folded, and lost the chips already bet."
        if (won := hands[winner]) and (lost := hands[1 - winner]):
            if not gains[winner]:
                reason = f"The hands are equal: {won['name']}."
            elif won["name"] == lost["name"]:
                reason = f"Both have {won['name']}, and the higher cards win."
            else:
                reason = f"{won['name'].capitalize()} beats {lost['name']}."
        return {"title": title, "reason": reason, "gains": gains, "hands": hands}

    def _best(self, view: View, seat: int) -> dict[str, Any] | None:
        """Return the five cards that a hand in sight plays, and what they are called."""
        hand, board = view.cards("hand", seat), view.cards("board")
        if not board:
            return None
        fives = list(combinations(hand + board, 5))
        if len(hand) > 2:
            fives = [five for five in fives if five[1] in hand and five[2] in board]
        ranker = evaluator(False, self.game.settings["straight_beats_trips"])
        strength, five = max(
            (ranker.strength(c.mask_of(list(five[:2])), c.mask_of(list(five[2:]))), five)
            for five in fives
        )
        name = ranker.categories[strength]
        article = "a " if name.endswith(("straight", "flush", "house")) else ""
        return {"name": article + name, "cards": [self.face(card) for card in five]}
