"""Which seats win and lose together."""

from __future__ import annotations

import operator
import reprlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any


@dataclass(frozen=True)
class Teams:
    """Every seat is in one team. A seat that has no partner is a team of one."""

    members: tuple[tuple[int, ...], ...]
    """The seats of each team, in order, with the team of seat 0 first."""

    @classmethod
    def of(cls, members: Iterable[Iterable[int]]) -> Teams:
        return cls(tuple(sorted(tuple(sorted(team)) for team in members)))

    @classmethod
    def without_partners(cls, seats: int) -> Teams:
        return cls.of([seat] for seat in range(seats))

    @classmethod
    def declared(cls, given: Any, seats: int) -> Teams:
        """Read a game's `teams`. A `ValueError` says what is wrong, to follow the word "teams"."""
        try:
            if not isinstance(given, Collection):  # an iterator would be empty for the next game
                raise TypeError
            members = [[operator.index(seat) for seat in team] for team in given]
        except TypeError:
            wanted = "must list the seats of each team, as in ((0, 2), (1, 3))"
            raise ValueError(f"{wanted}, and not be {reprlib.repr(given)}") from None
        if not members:
            return cls.without_partners(seats)
        if not all(members):
            raise ValueError("has a team with no seats")
        listed = [seat for team in members for seat in team]
        for seat in listed:
            if not 0 <= seat < seats:
                raise ValueError(f"names seat {seat}, but the seats are 0 to {seats - 1}")
            if listed.count(seat) > 1:
                raise ValueError(f"names seat {seat} twice")
        if missing := sorted({*range(seats)} - {*listed}):
            raise ValueError(f"leaves out seat {missing[0]}; a seat that plays alone is a team too")
        return cls.of(members)

    @cached_property
    def of_seat(self) -> tuple[int, ...]:
        """For each seat, the number of its team."""
        numbers = {seat: number for number, team in enumerate(self.members) for seat in team}
        return tuple(numbers[seat] for seat in sorted(numbers))

    @property
    def count(self) -> int:
        return len(self.members)

    @cached_property
    def has_partners(self) -> bool:
        return self.count < len(self.of_seat)

    @property
    def cooperative(self) -> bool:
        return self.count == 1 and self.has_partners

    @cached_property
    def same_size(self) -> bool:
        return len({*map(len, self.members)}) == 1

    def with_seat(self, seat: int) -> tuple[int, ...]:
        """Return a seat and its partners."""
        return self.members[self.of_seat[seat]]

    def to_json(self) -> list[list[int]] | None:
        """Return the seats of each team, or None if no seat has a partner."""
        return [*map(list, self.members)] if self.has_partners else None
