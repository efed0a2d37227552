"""The stored decisions of a run of `champion`, and its clock."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, cast

from cardlab.progress import Progress
from cardlab.runs.store import RunStore
from cardlab.time_budget import TimeBudget

T = TypeVar("T")

_SECONDS_BETWEEN_SAVES = 5.0
_USED_UP = 1.1


class StepLog:
    """Stores each decision that depended on time, so that a resumed run makes the same one.

    Each budget that the run is given starts a round, which makes most of its decisions afresh.
    """

    def __init__(
        self, store: RunStore, minutes: float, progress: Progress | None, start_up: float
    ) -> None:
        """`start_up` is the seconds that have gone by already."""
        self._store, self._progress = store, progress
        spent = store.read("spent")
        # A run of format 3 may have taken steps, with no list of its budgets.
        budgets = store.read("budgets") or [{"minutes": None}] * (spent is not None)
        if not budgets or budgets[-1]["minutes"] != minutes:
            # A budget that is used up already can only mean so many minutes more.
            used = spent if spent and 60 * minutes < _USED_UP * spent else 0.0
            budgets.append({"minutes": minutes, "seconds": used + 60 * minutes})
            store.write(budgets=budgets)
        self.budget = TimeBudget(budgets[-1]["seconds"], (spent or 0.0) + start_up)
        *self._earlier, self.suffix = ["", *(f"-{n + 1}" for n in range(1, len(budgets)))]
        self.began = self.settled("began", self.budget.spent - start_up)

    @property
    def seconds(self) -> float:
        """The time that this round has."""
        return self.budget.seconds - self.began

    def once(self, name: str, decide: Callable[[], Any]) -> Any:
        """Return what `decide` returned the first time in this round, as JSON holds it."""
        return self.once_ever(name + self.suffix, decide)

    def settled(self, name: str, value: T) -> T:
        """Return the value that was first given under this name in this round."""
        return cast(T, self.once(name, lambda: value))

    def of_earlier_rounds(self, name: str) -> list[Any]:
        """Return what `once` stored under a name in each round before this one."""
        stored = (self._store.read(f"step {name}{suffix}") for suffix in self._earlier)
        return [items[0] for items in stored if items is not None]

    def once_ever(self, name: str, decide: Callable[[], Any]) -> Any:
        key = f"step {name}"
        if self._store.read(key) is None:
            self._store.write(**{key: [decide()], "spent": self.budget.spent})
        self.tick()
        return self._store.read(key)[0]

    def keep_so_far(self, figures: dict[str, Any]) -> None:
        self._store.keep_so_far(figures)

    def tick(self, stage: str = "", done: int = 0, total: int = 0) -> None:
        """Serves as the `progress` of each run within this one."""
        if self.budget.save_is_due(_SECONDS_BETWEEN_SAVES):
            self._store.write(spent=self.budget.spent)
        if self._progress is not None:
            self._progress("seconds", *self.budget.progress())
