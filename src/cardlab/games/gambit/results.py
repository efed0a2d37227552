"""How a round was scored, for people to read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cardlab.core.state import View
from cardlab.games.gambit import constants, sets


@dataclass(frozen=True)
class CardSet:
    cards: tuple[int, ...]
    strength: int

    @property
    def points(self) -> int:
        return sets.set_points(self.strength)

    @property
    def kind(self) -> str:
        return sets.TYPE_NAMES[sets.type_of(self.strength)]


@dataclass(frozen=True)
class ExhibitResult:
    cards: tuple[int, ...]
    scoring_set: CardSet | None
    battle_set: CardSet | None

    @property
    def points(self) -> int:
        return self.scoring_set.points if self.scoring_set else 0


@dataclass(frozen=True)
class RoundResult:
    exhibits: tuple[tuple[ExhibitResult, ...], ...]
    """For each seat, A, B and C."""
    winners: tuple[int | None, ...]
    """For A, B and C, the seat that won the battle, if any did."""
    points: tuple[int, ...]
    """For each seat, its sets and its battles together."""


def score_exhibit(game: Any, cards: Sequence[int]) -> ExhibitResult:
    """Return an Exhibit's best sets. A joker is in none."""
    plain = [card for card in cards if card != game.typed_settings.joker]
    found = [
        CardSet(tuple(card for at, card in enumerate(plain) if chosen >> at & 1), strength)
        for chosen in range(1 << len(plain))
        if (strength := sets.set_strength(plain, chosen))
    ]
    return ExhibitResult(
        tuple(cards),
        max(found, key=lambda one: (one.points, one.strength), default=None),
        max(found, key=lambda one: one.strength, default=None),
    )


def score_round(game: Any, exhibits: Sequence[Sequence[Sequence[int]]]) -> RoundResult:
    """Score the cards of each seat's three Exhibits, as if the round ended with them."""
    scored = tuple(tuple(score_exhibit(game, cards) for cards in own) for own in exhibits)
    winners = tuple(_winner(rivals) for rivals in zip(*scored, strict=True))
    points = [sum(exhibit.points for exhibit in own) for own in scored]
    for exhibit, winner in enumerate(winners):
        if winner is not None:
            points[winner] += constants.battle_bonus(exhibit)
    return RoundResult(scored, winners, tuple(points))


def last_round(view: View) -> RoundResult | None:
    """Return the scoring of the round that ended last, or None during the first."""
    events = view.events() if view.is_over() else view.closing_events()
    if not any(event.kind == "scored" for event in events):
        return None
    by_zone: dict[int, list[int]] = {}
    for event in events:
        if event.kind == "exhibited" and event.source is not None and event.card is not None:
            by_zone.setdefault(view.table.layout.zone_of[event.source], []).append(event.card)
    exhibits = [
        [by_zone.get(view.table.zone(name, seat), []) for name in constants.EXHIBIT_NAMES]
        for seat in range(view.seats)
    ]
    return score_round(view.game, exhibits)


def _winner(rivals: Sequence[ExhibitResult]) -> int | None:
    strengths = [rival.battle_set.strength if rival.battle_set else 0 for rival in rivals]
    best = max(strengths)
    return strengths.index(best) if best and strengths.count(best) == 1 else None
