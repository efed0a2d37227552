"""Which blocks a match, a round robin, a tournament or a gauntlet consists of.

A block never depends on how many follow it, so a longer run contains every whole block of a
shorter one.

A place in a lineup stands for a whole team, and a seat that has no partner is a team of one. Only
a match may name more bots than there are teams: its lineup then has a place for every seat.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from cardlab.arena.blocks import Block, Seating
from cardlab.core.game import Game
from cardlab.core.rng import Rng
from cardlab.extensions.contest import contest_of
from cardlab.loading.teams import teams_of
from cardlab.teams import Teams


@dataclass(frozen=True)
class Schedule:
    """Plays `bots`, in their order, at one table."""

    game: Game
    seed: str
    bots: tuple[str, ...]
    games_wanted: int
    span: int = field(default=1, kw_only=True)
    """How many blocks to yield as one span. Above 1, the lineups must never change."""
    even: bool = field(default=False, kw_only=True)
    """Whether spans start short and grow, so that no lineup gets far ahead of another."""

    stage = "match"

    @property
    def teams(self) -> Teams:
        return teams_of(self.game)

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
        teams, (lineup, *_) = self.teams, self.lineups(0)
        if len(lineup) == teams.count:
            return _by_team(teams, _rotations(range(teams.count)))
        return _rotations_of_partners(teams, lineup)

    def lineups(self, number: int) -> Sequence[tuple[str, ...]]:
        teams = self.teams.count
        return [_filled(self.bots, teams if len(self.bots) <= teams else self.game.seats)]

    def __iter__(self) -> Iterator[Block]:
        size, seatings = self.block_deals(), self.seatings()
        number, left = 0, self.deals
        while left:
            # The first blocks go singly, to learn soon what each bot costs. So does a short one.
            longest = min(self.span, number // 2) if self.even else self.span
            count = min(longest if number else 1, left // size) or 1
            deals = min(count * size, left)
            for lineup in self.lineups(number):
                yield Block(self.stage, lineup, number, seatings, number * size, deals, count)
            number, left = number + count, left - deals


class RoundRobin(Schedule):
    """Every pair plays the same deals. With more than two teams, the two bots alternate.

    In a cooperative game they play together, in alternate seats.
    """

    stage = "pairs"

    def seatings(self) -> tuple[Seating, ...]:
        teams = Teams.without_partners(self.game.seats) if self.teams.cooperative else self.teams
        both = (_rotations([(at + first) % 2 for at in range(teams.count)]) for first in (0, 1))
        return _by_team(teams, dict.fromkeys(itertools.chain(*both)))

    def lineups(self, number: int) -> Sequence[tuple[str, ...]]:
        return list(itertools.combinations(sorted(self.bots), 2))


@dataclass(frozen=True)
class Copies(Schedule):
    """Every bot plays the same deals of a cooperative game, with copies of itself."""

    stage: str = "copies"

    def lineups(self, number: int) -> Sequence[tuple[str, ...]]:
        return [(bot,) for bot in sorted(self.bots)]


class RandomTables(Schedule):
    """Each block seats a fresh draw of different bots, one for each team."""

    stage = "tables"

    def block_deals(self) -> int:
        if contest_of(self.game):
            return self.game.block_deals
        # The table is the observation, so many short ones say more than a few long ones.
        return max(1, self.game.block_deals // 10)

    def lineups(self, number: int) -> Sequence[tuple[str, ...]]:
        drawn = sorted(_filled(self.bots, self.teams.count))
        Rng((self.seed, "table", number)).shuffle(drawn)
        return [tuple(drawn[: self.teams.count])]


@dataclass(frozen=True)
class Gauntlet(Schedule):
    """Each of `bots` meets a table of each opponent, on deals that go with the opponent."""

    opponents: tuple[str, ...]
    stage: str = "gauntlet"

    @property
    def seated(self) -> list[str]:
        """The opponents that get a seat, as none does where there is only one team."""
        return list(self.opponents) if self.teams.count > 1 else []

    def lineups(self, number: int) -> Sequence[tuple[str, ...]]:
        teams = self.teams.count
        return [
            _filled((bot, rival)[:teams], teams) for rival in self.opponents for bot in self.bots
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


def _by_team(teams: Teams, orders: Iterable[Sequence[int]]) -> tuple[Seating, ...]:
    """Return seatings, given for each the place in the lineup that plays each team."""
    return tuple(tuple(order[team] for team in teams.of_seat) for order in orders)


def _rotations_of_partners(teams: Teams, lineup: tuple[str, ...]) -> tuple[Seating, ...]:
    """Seat the bots that are named as partners together: as every team, and in each of its seats.

    Where teams differ in size, the partners take turns to sit out, or to take a second seat.
    """
    mixed = (len(side) for side in teams.members if len({lineup[at] for at in side}) > 1)
    seatings = []
    for turn, order in itertools.product(range(math.lcm(*mixed)), _rotations(range(teams.count))):
        seating = {
            seat: side[(at - turn) % len(side)]
            for team, side in zip(teams.members, (teams.members[at] for at in order), strict=True)
            for at, seat in enumerate(team)
        }
        seatings.append(tuple(seating[seat] for seat in sorted(seating)))
    return tuple(seatings)


def _filled(bots: tuple[str, ...], seats: int) -> tuple[str, ...]:
    return bots + bots[-1:] * (seats - len(bots))
