"""Gabo's rules, written plainly and sharing no code with the engine.

A round is a generator that yields the seat to move with its choices, and is sent the one taken.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import Any

MOST_HELD = 12
ROW = 24

Choices = dict[str, Any]
Steps = Generator[tuple[int, Choices], tuple[Any, int], Any]


@dataclass(eq=False)
class Card:
    name: str
    seen: set[int] = field(default_factory=set)
    shuffle: int = 0
    """The last reshuffle of this round that the card was in, or 0."""

    @property
    def rank(self) -> str:
        return "joker" if self.name == "Jo" else self.name[0]


class Reference:
    """`deck_of` gives a round's deck and `reshuffled` the start of a rebuilt one, top first."""

    def __init__(
        self,
        settings: dict[str, Any],
        deal: int,
        deck_of: Callable[[int], list[str]],
        reshuffled: Callable[[], list[str]],
    ) -> None:
        self.settings = settings
        self.seats = range(settings["players"])
        self.deal = deal
        self.deck_of = deck_of
        self.reshuffled = reshuffled
        self.scores = [0 for _ in self.seats]
        self.reached: Counter[str] = Counter()
        self._steps = self._game()
        self.to_move, self.choices = next(self._steps)

    def play(self, name: str, reaction_ms: int) -> None:
        try:
            self.to_move, self.choices = self._steps.send((self.choices[name], reaction_ms))
        except StopIteration:
            self.to_move, self.choices = -1, {}

    def payoffs(self) -> list[float]:
        if len(self.seats) == 1:
            return [-self.scores[0]]
        return [
            sum(self.scores[other] for other in self._others(seat)) / (len(self.seats) - 1) - score
            for seat, score in enumerate(self.scores)
        ]

    def ranks(self) -> list[int]:
        return [1 + sum(other < score for other in self.scores) for score in self.scores]

    def held(self, seat: int) -> dict[int, Card]:
        return {slot: card for slot, card in enumerate(self.rows[seat]) if card}

    def _game(self) -> Steps:
        for number in range(self.settings["max_rounds"]):
            self.round = number
            self._deal()
            points = yield from self._round()
            for seat in self.seats:
                for card in self.held(seat).values():
                    self._show(card, *self.seats)
                self.scores[seat] += points[seat]
            if max(self.scores) >= self.settings["target"]:
                self.reached["target"] += 1
                return
        self.reached["last round"] += 1

    def _deal(self) -> None:
        self.deck = [Card(name) for name in self.deck_of(self.round)]
        self.pile: list[Card] = []
        self.drawn: list[Card] = []
        self.caller: int | None = None
        self.shuffles = 0
        self.ever_seen: list[set[str]] = [set() for _ in self.seats]
        self.rows: list[list[Card | None]] = []
        for seat in self.seats:
            hand = [self.deck.pop(0) for _ in range(self.settings["hand"])]
            for card in hand[: self.settings["peeks"]]:
                self._show(card, seat)
            self.rows.append([*hand])
        if self.settings["seeded_discard"]:
            self._discard(self.deck.pop(0))

    def _round(self) -> Steps:
        turns = 0
        while True:
            seat = (self.deal + self.round + turns) % len(self.seats)
            if seat == self.caller:
                return self._judge_call(seat)
            if not self._can_draw():
                self.reached["no card to draw"] += 1
                return self._totals()
            if self.caller is None and turns >= self.settings["max_turns"] * len(self.seats):
                self.reached["turn limit"] += 1
                return self._totals()
            yield from self._turn(seat)
            turns += 1
            empty = [other for other in self.seats if not self.held(other)]
            if empty and self.settings["empty_hand_wins"]:
                self.reached["empty hand" if self.caller is None else "void call"] += 1
                return [-10 if s in empty else total for s, total in enumerate(self._totals())]

    def _judge_call(self, caller: int) -> list[int]:
        points = self._totals()
        lowest = all(points[caller] < points[other] for other in self._others(caller))
        succeeds = lowest and points[caller] <= self.settings["call_threshold"]
        self.reached["good call" if succeeds else "failed call"] += 1
        points[caller] = -10 if succeeds else points[caller] + 15
        return points

    def _turn(self, seat: int) -> Steps:
        self.reached["turn with no cards"] += not self.held(seat)
        choices: Choices = {"draw": "draw"}
        if self.caller is None:
            choices["call gabo"] = "call"
        if self.pile:
            choices |= {f"take into slot {slot}": slot for slot in self.held(seat)}
        choice, _ = yield seat, choices
        if choice == "call":
            self.caller = seat
            return
        if choice == "draw":
            yield from self._draw(seat)
        else:
            self._replace(seat, choice, self.pile.pop())
        yield from self._window(seat)

    def _draw(self, seat: int) -> Steps:
        card = self._from_deck()
        self._show(card, seat)
        self.drawn = [card]
        slot, _ = yield seat, {"discard": None} | {f"keep in slot {s}": s for s in self.held(seat)}
        self.drawn = []
        if slot is not None:
            self._replace(seat, slot, card)
            return
        self._discard(card)
        if uses := self._uses(seat, card):
            use, _ = yield seat, {"pass": None} | uses
            if use:
                use[0](seat, *use[1:])

    def _uses(self, seat: int, card: Card) -> Choices:
        unlocked = [other for other in self._others(seat) if other != self.caller]
        if card.rank in ("7", "8", "9", "T"):
            return {
                f"look at seat {owner} slot {slot}": (self._look, owner, slot)
                for owner in ([seat] if card.rank in ("7", "8") else self._others(seat))
                for slot in self.held(owner)
            }
        if card.rank in ("J", "Q"):
            return {
                f"swap slot {own} with seat {other} slot {slot}": (self._swap, own, other, slot)
                for own in self.held(seat)
                for other in unlocked
                for slot in self.held(other)
            }
        if card.name in ("Kc", "Ks"):
            return {f"swap hands with seat {other}": (self._swap_all, other) for other in unlocked}
        return {}

    def _look(self, seat: int, owner: int, slot: int) -> None:
        self.reached["look"] += 1
        self._show(self.held(owner)[slot], seat)

    def _swap(self, seat: int, own: int, other: int, slot: int) -> None:
        self.reached["swap"] += 1
        self.rows[seat][own], self.rows[other][slot] = self.rows[other][slot], self.rows[seat][own]

    def _swap_all(self, seat: int, other: int) -> None:
        self.reached["swap hands"] += 1
        self.rows[seat], self.rows[other] = self.rows[other], self.rows[seat]

    def _window(self, player: int) -> Steps:
        choices: Choices = {"pass": None} | {
            f"claim seat {owner} slot {slot}": (owner, slot)
            for owner in self.seats
            if owner != self.caller
            for slot in self.held(owner)
        }
        claims = []
        for seat in (*self.seats[player:], *self.seats[:player]):
            if len(self.held(seat)) == MOST_HELD:
                self.reached["12 cards"] += 1
            elif seat != self.caller:
                spot, reaction_ms = yield seat, choices
                if spot:
                    claims.append((reaction_ms, seat, *spot))
        for reaction_ms, seat, owner, slot in sorted(claims):
            card = self.held(owner)[slot]
            if card.rank == self.pile[-1].rank:
                self.reached["lapsed claim"] += reaction_ms < max(claims)[0]
                yield from self._match(seat, owner, slot)
                return
            self._show(card, *self.seats)
            if self._can_draw():
                self._add(seat, self._from_deck())
            else:
                self.reached["skipped penalty"] += 1

    def _match(self, seat: int, owner: int, slot: int) -> Steps:
        self._discard(self.held(owner)[slot])
        self.rows[owner][slot] = None
        if owner == seat or not self.held(seat):
            return
        given, _ = yield seat, {"pass": None} | {f"give slot {s}": s for s in self.held(seat)}
        if given is not None:
            self.reached["gift"] += 1
            card = self.held(seat)[given]
            self.rows[seat][given] = None
            self._show(card, *self.seats)
            self._add(owner, card)

    def _add(self, seat: int, card: Card) -> None:
        row = self.rows[seat]
        if None in row and (len(row) == ROW or not self.settings["permanent_holes"]):
            self.reached["full row" if len(row) == ROW else "filled hole"] += 1
            row[row.index(None)] = card
        else:
            row.append(card)

    def _replace(self, seat: int, slot: int, card: Card) -> None:
        self._discard(self.held(seat)[slot])
        self.rows[seat][slot] = card

    def _discard(self, card: Card) -> None:
        self._show(card, *self.seats)
        self.pile.append(card)

    def _show(self, card: Card, *seats: int) -> None:
        for seat in seats:
            card.seen.add(seat)
            self.ever_seen[seat].add(card.name)

    def _can_draw(self) -> bool:
        return bool(self.deck or self.pile[:-1])

    def _from_deck(self) -> Card:
        if not self.deck:
            self.shuffles += 1
            self.reached["reshuffle" if self.shuffles == 1 else "second reshuffle"] += 1
            rest = [card.name for card in self.pile[:-1]]
            first = self.reshuffled()
            for name in first:
                rest.remove(name)
            self.deck = [Card(name, shuffle=self.shuffles) for name in first + rest]
            del self.pile[:-1]
        return self.deck.pop(0)

    def _others(self, seat: int) -> list[int]:
        return [other for other in self.seats if other != seat]

    def _totals(self) -> list[int]:
        return [sum(map(self._value, self.held(seat).values())) for seat in self.seats]

    def _value(self, card: Card) -> int:
        if card.name == "Jo":
            return int(self.settings["joker"])
        if card.name in ("Kd", "Kh"):
            return int(self.settings["red_king"])
        return "A23456789TJQK".index(card.rank) + 1
