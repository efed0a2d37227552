"""How Gallery Gambit's moves are picked, told and scored."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cardlab.core.events import Event
from cardlab.core.state import View
from cardlab.extensions.web_table import GameLength, Narration, WebTable, round_began
from cardlab.games.gambit import actions as a
from cardlab.games.gambit import constants as c
from cardlab.games.gambit.results import CardSet, RoundResult, last_round, score_round
from cardlab.games.gambit.web.lesson import BASICS, LESSON

_PHASES = "turn", "drawn", "exchanging"


class GambitTable(WebTable):
    title = "Gallery Gambit"
    folder = Path(__file__).parent
    lengths = (GameLength("3 rounds", usual=True),)
    usual_bots = ("normal", "hard", "brutal")
    basics = BASICS
    rules_for_bots = ("Refusals",)
    lesson = LESSON

    def facts(self, view: View) -> dict[str, Any]:
        seats = range(view.seats)
        exhibits = [[view.cards(name, seat) for name in c.EXHIBIT_NAMES] for seat in seats]
        return {
            "phase": _PHASES[view.phase],
            "last_lap": view.last_lap,
            "gambits": view.gambits_left,
            "battles": view.battles,
            "rounds": c.ROUNDS,
            "standing": self._scoring(score_round(self.game, exhibits)),
        }

    def scores(self, view: View, banked: Sequence[float]) -> Sequence[float]:
        return list(view.scores)

    def paths(self, view: View, action: int) -> list[list[str]]:
        if action == a.DRAW:
            return [["deck"], ["!Draw"]]
        kind, taken, card = a.kind_of(action), a.market_card_of(action), a.card_of(action)
        name = c.EXHIBIT_NAMES[a.exhibit_of(action)]
        exhibit, hand = f"{name}[{view.seat}]", f"hand[{view.seat}]"

        def holding(zone: str, wanted: int) -> list[str]:
            cards = view.cards(zone.partition("[")[0])
            return [f"{zone}.{index}" for index, each in enumerate(cards) if each == wanted]

        if kind == a.PLAY:
            return [[place, exhibit] for place in holding(hand, card)]
        stalls = holding("market", taken)
        if kind == a.EXCHANGE:
            return [[stall] for stall in stalls]
        if kind == a.GAMBIT:
            return [["!Gambit", own, stall] for own in holding(exhibit, card) for stall in stalls]
        direct = [[stall, exhibit] for stall in stalls if card == taken]
        return direct + [[stall, own, exhibit] for stall in stalls for own in holding(hand, card)]

    def label(self, view: View, action: int) -> str:
        text = a.describe(action, self.chip)
        return text[0].upper() + text[1:]

    def tell(self, before: View, view: View, events: Sequence[Event]) -> Narration:
        told = Narration()
        drafted = None
        for event in events:
            source, target = self.spot(event.source), self.spot(event.target)
            if event.kind == "drafted":
                drafted = event
            elif event.kind == "played" and drafted and drafted.card == event.card:
                told.flights.pop()  # it goes straight from the Market to the Exhibit
                source = self.spot(drafted.source)
            if event.target is not None:
                told.flights.append((source, target, self.face(event.card)))
            if line := self._line(event):
                told.lines.append(line)
        result = last_round(view) if any(event.kind == "scored" for event in events) else None
        if result:
            best = max(result.points)
            level = result.points.count(best) > 1
            title = (
                "The round is level" if level else f"{{@{result.points.index(best)}}} won the round"
            )
            told.flights = []
            told.summary = {
                "title": title,
                "round": before.round,
                "gains": result.points,
                "exhibits": self._scoring(result, explained=True),
            }
        return told

    def _line(self, event: Event) -> str | None:
        who, card, value = f"{{@{event.seat}}}", self.chip(event.card), event.value or 0
        source, target = self.spot(event.source)[0], self.spot(event.target)[0]
        match event.kind:
            case "round_started":
                return round_began(value)
            case "drafted":
                return f"{who} took {card} from the Market."
            case "drew":
                return f"{who} drew {card}."
            case "played":
                return f"{who} played {card} to {target}."
            case "swapped_out":
                return f"{who} made a Gambit, giving up {card} from {source}."
            case "swapped_in":
                return f"{who} got {card} for it."
            case "exchanged_for":
                return f"{who} exchanged the joker in {target} for {card}."
            case "won_battle":
                return f"{who} won the battle for {c.EXHIBIT_NAMES[value]}."
            case "scored":
                return f"{who} scored {value}."
        return None

    def _scoring(self, result: RoundResult, explained: bool = False) -> list[list[dict[str, Any]]]:
        """Return, for each seat's Exhibits, the points of its set and of its battle."""
        scoring = []
        for seat, exhibits in enumerate(result.exhibits):
            own: list[dict[str, Any]] = []
            for number, exhibit in enumerate(exhibits):
                bonus = c.battle_bonus(number) if result.winners[number] == seat else 0
                own.append({"points": exhibit.points, "bonus": bonus})
                if explained:
                    own[-1] |= {
                        "cards": [self.face(card) for card in exhibit.cards],
                        "scores": self._set(exhibit.scoring_set),
                        "fights": self._set(exhibit.battle_set),
                    }
            scoring.append(own)
        return scoring

    def _set(self, found: CardSet | None) -> dict[str, Any] | None:
        if found is None:
            return None
        return {"kind": found.kind, "cards": [self.face(card) for card in found.cards]}
