"""Turn views and actions into batches of sparse rows."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Final, final

from mypy_extensions import i64

from cardlab.core.errors import RulesError
from cardlab.core.events import Log
from cardlab.core.features import FeatureRow, Features
from cardlab.core.state import View, as_action
from cardlab.nn.defaults.default_features import DefaultFeatures
from cardlab.nn.defaults.hidden_card_features import HiddenCardFeatures
from cardlab.nn.format1_features import ROUND_GROUP, Format1Features
from cardlab.user_code.user_file import explain


@final
class Batch:
    """Rows, end to end. A row of an action belongs to the last row of a view before it."""

    def __init__(self) -> None:
        self.row: Final = FeatureRow()
        self.ends: Final = Log()  # twice where each row ends, and 1 more for an action's

    def clear(self) -> None:
        self.row.size = 0
        self.ends.size = 0

    def close_row(self, of_action: bool) -> None:
        self.ends.add(2 * self.row.size + (1 if of_action else 0))

    def extend(self, other: Batch) -> None:
        row, source, before = self.row, other.row, 2 * self.row.size
        indices, values = source.indices, source.values
        for at in range(source.size):
            row.add(indices[at], values[at])
        for number in range(other.ends.size):
            self.ends.add(before + other.ends.items[number])


@final
class _OwnGroups:
    """A game's own features of views or of actions, less any last groups that a model lacks."""

    def __init__(self, groups: dict[str, int], stored: Any, part: str) -> None:
        self.declared: Final[i64] = sum(groups.values())
        known = None if stored is None else stored.get(part)
        # If the model has a group that is gone, nothing is left out, and its refusal names that.
        if isinstance(known, Mapping) and all(
            name in groups or name.startswith("default ") for name in known
        ):
            while groups and list(groups)[-1] not in known:
                groups.popitem()
        self._kept: Final[i64] = sum(groups.values())

    def drop_newer(self, row: FeatureRow, start: i64) -> None:
        if self._kept == self.declared:
            return
        end, row.size = row.size, start
        for at in range(start, end):
            if row.indices[at] < self._kept:
                row.add(row.indices[at], row.values[at])


@final
class Encoder:
    """A game's own features and the default ones, with a user's mistakes caught and named."""

    def __init__(self, game: Any, stored: Any = None) -> None:
        """The layout that a model or a run has `stored` says which features it needs.

        Those that the game has since declared after its others are left out.
        """
        of_format_1 = stored is not None and ROUND_GROUP in (stored.get("view") or ())
        self._name: Final[str] = game.features.__name__
        self._plain: Final[bool] = not game.features.__module__.startswith("cardlab.")
        try:
            own: Features = game.features(game)
            self._own_views: Final = _OwnGroups(own._of_views, stored, "view")
            self._own_actions: Final = _OwnGroups(own._of_actions, stored, "action")
            # A compiled class does not see a subclass's class attribute.
            wanted = own.defaults and getattr(game.features, "defaults", True) is not False
            defaults = DefaultFeatures(own) if wanted and not of_format_1 else None
            format_1 = Format1Features(own) if wanted and of_format_1 else None
        except Exception as error:
            raise self._fault("__init__", f"failed: {explain(error)}") from error
        self._own: Final = own
        self._defaults: Final = defaults
        self._format_1: Final = format_1
        self.hidden: Final[HiddenCardFeatures | None] = (
            defaults.hidden if defaults is not None and defaults.hidden.size else None
        )
        self.hidden_size: Final[i64] = 0 if defaults is None else defaults.hidden.size
        self.layout: Final = {"view": dict(own._of_views), "action": dict(own._of_actions)}
        self.view_size: Final[i64] = sum(own._of_views.values())
        self.action_size: Final[i64] = sum(own._of_actions.values())
        if not (self.view_size and self.action_size):
            raise self._fault("__init__", "must declare features of views and of actions")

    def actions(self, view: View) -> list[int]:
        if not self._plain:
            known: list[int] = self._own.actions(view)
            return known
        try:
            actions = list({as_action(action): None for action in self._own.actions(view)})
        except Exception as error:
            raise self._fault("actions", f"failed: {explain(error)}") from error
        if not actions or not set(actions) <= set(view.legal_actions()):
            raise self._fault("actions", "must return one or more of the legal actions")
        return [int(action) for action in actions]

    def settled(self, view: View) -> bool:
        if not self._plain:
            return self._own.settled(view)
        guest: Any = self._own
        try:
            return bool(guest.settled(view))
        except Exception as error:
            raise self._fault("settled", f"failed: {explain(error)}") from error

    def add_view(self, view: View, batch: Batch) -> None:
        row = batch.row
        start = row.size
        try:
            self._own.describe(view, row)
        except Exception as error:
            raise self._fault("describe", f"failed: {explain(error)}") from error
        if self._plain:
            self._check("describe", row, start, self._own_views.declared)
        self._own_views.drop_newer(row, start)
        if self._defaults is not None:
            self._defaults.describe(view, row)
        elif self._format_1 is not None:
            self._format_1.describe(view, row)
        batch.close_row(False)

    def add_action(self, view: View, action: i64, batch: Batch) -> None:
        row = batch.row
        start = row.size
        try:
            self._own.describe_action(view, action, row)
        except Exception as error:
            raise self._fault("describe_action", f"failed: {explain(error)}") from error
        if self._plain:
            self._check("describe_action", row, start, self._own_actions.declared)
        self._own_actions.drop_newer(row, start)
        if self._defaults is not None:
            self._defaults.describe_action(view, action, row)
        elif self._format_1 is not None:
            self._format_1.describe_action(action, row)
        batch.close_row(True)

    def _check(self, method: str, row: FeatureRow, start: i64, size: i64) -> None:
        for at in range(start, row.size):
            if not 0 <= row.indices[at] < size:
                raise self._fault(method, f"added to feature {row.indices[at]}, never declared")
            if not abs(row.values[at]) < 1e6:
                raise self._fault(method, f"added {row.values[at]}; the limit is a million")

    def _fault(self, method: str, what: str) -> RulesError:
        return RulesError(f"{self._name}.{method} {what}")
