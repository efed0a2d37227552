"""Find named actions quickly: by their numbers, and by the values of their parts."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core.errors import RulesError

_MOST_LISTED: Final = 1 << 14
_SMALL_VALUES: Final = 256
_MOST_CACHED: Final = 200_000


@final
class ActionIndex:
    """A game's actions by number. The first few thousand are in a list."""

    def __init__(self, actions: Any) -> None:
        self.count: Final[i64] = actions.count
        self._by_number: Final[dict[Any, Any]] = actions.by_number
        listed: int = min(actions.count, _MOST_LISTED)
        self._listed: Final[list[Any]] = [None] * listed
        self._last_met: Final = vec[i64]([0] * listed)
        self._lists: i64 = 0

    def action(self, number: i64) -> Any:
        if number < 0 or number >= len(self._listed):
            return self._by_number[number]
        found = self._listed[number]
        if found is None:
            found = self._listed[number] = self._by_number[number]
        return found

    def distinct(self, actions: Any) -> list[Any]:
        """Return some actions or numbers as actions, each once. A list may come back itself."""
        is_set = isinstance(actions, (set, frozenset))
        listed: list[Any] = actions if isinstance(actions, list) else list(actions)
        try:
            if is_set and (found := self._in_order(listed)) is not None:
                return found
            if not is_set and self._are_distinct(listed):
                return listed
        except (OverflowError, TypeError, ValueError):  # one is not an int of 64 bits
            pass
        unique = dict.fromkeys(sorted(listed) if is_set else listed)
        return [self._named(action) for action in unique]

    def _named(self, action: Any) -> Any:
        found = self._by_number[action]
        number: i64 = found
        if number < len(self._listed):
            self._listed[number] = found
        return found

    def _are_distinct(self, actions: list[Any]) -> bool:
        self._lists += 1
        known, last_met, this_list = self._listed, self._last_met, self._lists
        for action in actions:
            number: i64 = action
            if number < 0 or number >= len(last_met) or known[number] is not action:
                return False
            if last_met[number] == this_list:
                return False
            last_met[number] = this_list
        return True

    def _in_order(self, actions: list[Any]) -> list[Any] | None:
        """Sort actions whose numbers lie close together, which Python's own sort is slow to do."""
        least: i64 = len(self._last_met)
        most: i64 = 0
        for action in actions:
            number: i64 = action
            least, most = min(least, number), max(most, number)
        if most - least > 16 * len(actions) or not self._are_distinct(actions):
            return None
        known, last_met, this_list = self._listed, self._last_met, self._lists
        return [known[at] for at in range(least, most + 1) if last_met[at] == this_list]


@final
class ActionMaker:
    """Makes the actions of one kind, and keeps them."""

    def __init__(self, kind: Any) -> None:
        self._kind: Final = kind
        self._by_values: Final[dict[tuple[Any, ...], Any]] = {}
        self._by_small_value: Final[list[Any]] = [None] * _SMALL_VALUES
        self._only: Any = None

    def make(self, /, *values: Any, **named: Any) -> Any:
        if named:
            return self.of_values(self._in_order(values, named))
        if len(values) == 1:
            return self.of_value(values[0])
        return self.of_values(values) if values else self.only()

    def each(self, /, *choices: Iterable[Any], **named: Iterable[Any]) -> list[Any]:
        """Return an action of this kind for every way to take one value for each part."""
        if named:
            return self._product(self._in_order(choices, named))
        return self.each_of(choices[0]) if len(choices) == 1 else self._product(choices)

    def only(self) -> Any:
        if self._only is None:
            self._only = self.of_values(())
        return self._only

    def of_value(self, value: Any) -> Any:
        if type(value) is int:
            small: int = value
            if small >= 0 and small < _SMALL_VALUES:
                found = self._by_small_value[small]
                if found is None:
                    found = self._by_small_value[small] = self.of_values((value,))
                return found
        return self.of_values((value,))

    def of_values(self, values: tuple[Any, ...]) -> Any:
        try:
            found = self._by_values.get(values)
        except TypeError:  # a list or a set of cards
            return self._kind._from_values(values)
        if found is None:
            if len(self._by_values) == _MOST_CACHED:
                self._by_values.clear()
            found = self._by_values[values] = self._kind._from_values(values)
        return found

    def each_in_place(self, values: list[Any]) -> list[Any]:
        """Do what `each_of` does, to a list of cards from the table that nothing else holds."""
        known = self._by_small_value
        for index in range(i64(len(values))):
            value = values[index]
            number: i64 = value
            found = known[number] if number >= 0 and number < _SMALL_VALUES else None
            values[index] = self.of_value(value) if found is None else found
        return values

    def each_of(self, values: Any) -> list[Any]:
        if isinstance(values, list):
            listed: list[Any] = values
            return [self.of_value(value) for value in listed]
        self._refuse_single(values)
        return [self.of_value(value) for value in values]

    def __reduce__(self) -> tuple[object, ...]:
        return ActionMaker, (self._kind,)

    def _product(self, choices: tuple[Any, ...]) -> list[Any]:
        for given in choices:
            self._refuse_single(given)
        return [self.of_values(values) for values in itertools.product(*choices)]

    def _refuse_single(self, given: object) -> None:
        if given is None or isinstance(given, int):
            raise RulesError(f"each takes a list for every part of {self._kind.kind}, not {given}")

    def _in_order(self, values: tuple[Any, ...], named: dict[str, Any]) -> tuple[Any, ...]:
        later = list(self._kind.parts)[len(values) :]
        values += tuple([named.pop(name) for name in later if name in named])
        if named:
            raise RulesError(f"{self._kind.kind} has no further part called {next(iter(named))}")
        return values
