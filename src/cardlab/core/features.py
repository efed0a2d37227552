"""What a game may tell a network, beyond what lies on its table."""

from __future__ import annotations

from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from cardlab.core.errors import RulesError
from cardlab.core.state import View

MOST_FEATURES: Final = 60_000
_FIRST_ROOM: Final = 4096


@final
class FeatureRow:
    """Takes features as they are written. A feature that is never added is 0."""

    def __init__(self) -> None:
        self.indices = vec[i64]([0] * _FIRST_ROOM)
        self.values = vec[float]([0.0] * _FIRST_ROOM)
        self.size: i64 = 0

    def add(self, index: i64, value: float = 1.0) -> None:
        """Add to a feature. A network learns best from values that are seldom far beyond 1."""
        size = self.size
        if size == len(self.indices):
            self._grow()
        self.indices[size] = index
        self.values[size] = value
        self.size = size + 1

    def spread(self, first: i64, count: i64, position: float, value: float = 1.0) -> None:
        """Share `value` between the two nearest of `count` features, to mark a place on a scale."""
        if position <= 0.0:
            self.add(first, value)
        elif position >= float(count - 1):
            self.add(first + count - 1, value)
        else:
            below = i64(position)
            beyond = position - float(below)
            self.add(first + below, value * (1.0 - beyond))
            if beyond > 0.0:
                self.add(first + below + 1, value * beyond)

    def _grow(self) -> None:
        indices = vec[i64]([0] * (2 * self.size))
        values = vec[float]([0.0] * (2 * self.size))
        for at in range(self.size):
            indices[at] = self.indices[at]
            values[at] = self.values[at]
        self.indices = indices
        self.values = values


@mypyc_attr(allow_interpreted_subclasses=True)
class Features:
    """Declare features in `__init__`, describe with them, and name the class in `Game.features`.

    Every `view` here is of a seat that is to move. For a view, `actions` is called first, if at
    all, then `describe`, then any `describe_action`, so each may keep its work for the next.
    """

    def __init__(self, game: Any) -> None:
        self.game: Any = game
        self.defaults = True  # whether the features of the table are there too
        self._of_views: Final[dict[str, int]] = {}
        self._of_actions: Final[dict[str, int]] = {}

    @final
    def declare(self, name: str, count: i64 = 1) -> i64:
        """Name `count` features of a view, and return the index of the first."""
        return _declare(self._of_views, name, count)

    @final
    def declare_action(self, name: str, count: i64 = 1) -> i64:
        """Name `count` features of an action, and return the index of the first."""
        return _declare(self._of_actions, name, count)

    def describe(self, view: View, row: FeatureRow) -> None:
        """Add the features of a view to `row`."""

    def describe_action(self, view: View, action: i64, row: FeatureRow) -> None:
        """Add the features of one of `actions` to `row`."""

    def actions(self, view: View) -> Any:
        """Return the legal actions that the policy head chooses from: one or more."""
        return view.legal_actions()

    def settled(self, view: View) -> bool:
        """Return whether the value network may judge here, as it should not in mid-turn."""
        return True


def _declare(groups: dict[str, int], name: str, count: i64) -> i64:
    first: i64 = sum(groups.values())
    if name in groups:
        raise RulesError(f"the feature {name!r} is declared twice")
    if count < 1 or first + count > MOST_FEATURES:
        raise RulesError(f"{name!r} must add 1 feature or more, up to {MOST_FEATURES:,} in all")
    groups[name] = count
    return first
