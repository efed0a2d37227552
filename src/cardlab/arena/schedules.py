"""Which blocks a match, a round robin, a tournament or a gauntlet consists of.

A block never depends on how many follow it, so a longer run contains every whole block of a
shorter one.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from cardlab.arena.blocks import Block, Seating
from cardlab.core.game import Game
from cardlab.core.rng import Rng
from cardlab.extensions.contest import contest_of


@dataclass(frozen=True)
class Schedule:
    """Plays `bots`, in their order, at one table."""

    game: Game
    seed: str
    bots: tuple[str, ...]
    games_wanted: int
    span: int = field(default=1, kw_only=True)
    """How many blocks to yield as one span. Above 1, the lineups must never change."""

    stage = "match"

    @property
    def deals(self) -> int:
        """The deals that each lineup plays: the games wanted, rounded up."""
        return -(-self.games_wanted // len(self.seatings()))

    @property
    def games(self) -> int:
        return self.deals * len(self.seatings()) * len(self.lineups(0))

    @property
    def seated(self) -> list[str]:
        """The opponents that play beside `bots`."""
        return []

    def block_deals(self) -> int:
        return self.game.block_deals

    def seatings(self) -> tuple[Seating, ...]:
        return _rotations(range(self.game.seats))

    def lineups(self, number: int) -> Sequence[tuple[str, ...]]:
        return [_filled(self.bots, self.game.seats)]

    def __iter__(self) -> Iterator[Block]:
        size, seatings = self.block_deals(), self.seatings()
        number, left = 0, self.deals
        while left:
            # The first blocks go singly, to learn soon what each bot costs. So does a short one.
            count = min(self.span if number else 1, left // size) or 1
            deals = min(count * size, left)
            for lineup in self.lineups(number):
                yield Block(self.stage, lineup, number, seatings, number * size, deals, count)
            number, left = number + count, left - deals


class RoundRobin(Schedule):
    """Every pair plays the same deals. At more than two seats, the two bots alternate."""

    stage = "pairs"

    def seatings(self) -> tuple[Seating, ...]:
        seats = range(self.game.seats)
        both = (_rotations([(seat + first) % 2 for seat in seats]) for first in (0, 1))
        return tuple(dict.fromkeys(itertools.chain(*both)))

    def lineups(self, number: int) -> Sequence[tuple[str, ...]]:
        return list(itertools.combinations(sorted(self.bots), 2))


class RandomTables(Schedule):
    """Each block seats a fresh draw of different bots."""

    stage = "tables"

    def block_deals(self) -> int:
        if contest_of(self.game):
            return self.game.block_deals
        # The table is the observation, so many short ones say more than a few long ones.
        return max(1, self.game.block_deals // 10)

    def lineups(self, number: int) -> Sequence[tuple[str, ...]]:
        drawn = sorted(_filled(self.bots, self.game.seats))
        Rng((self.seed, "table", number)).shuffle(drawn)
        return [tuple(drawn[: self.game.seats])]


@dataclass(frozen=True)
class Gauntlet(Schedule):
    """Each of `bots` meets a table of each opponent, on deals that go with the opponent."""

    opponents: tuple[str, ...]
    stage: str = "gauntlet"

    @property
    def seated(self) -> list[str]:
        """The opponents that get a seat, as none does at a table of one."""
        return list(self.opponents) if self.game.seats > 1 else []

    def lineups(self, number: int) -> Sequence[tuple[str, ...]]:
        seats = self.game.seats
        return [
            _filled((bot, rival)[:seats], seats) for rival in self.opponents for bot in self.bots
        ]

    def __iter__(self) -> Iterator[Block]:
        # Luck that two opponents shared, in the cards or in a bot's random stream, would make their
        # weighted mean less sure than it looks. So each has block numbers and deals of its own.
        for index, block in enumerate(super().__iter__()):
            number = index // len(self.bots)
            yield replace(block, number=number, first_deal=number * self.block_deals())


def _rotations(seating: Sequence[int]) -> tuple[Seating, ...]:
    seats = len(seating)
    return tuple(
        tuple(seating[(seat - turn) % seats] for seat in range(seats)) for turn in range(seats)
    )


def _filled(bots: tuple[str, ...], seats: int) -> tuple[str, ...]:
    return bots + bots[-1:] * (seats - len(bots))
