"""Run a solver to its budget, with a checkpoint from which it goes on just as it would have."""

from __future__ import annotations

import contextlib
import math
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cardlab.formats.checkpoint import damaged_checkpoint, read_checkpoint, write_checkpoint
from cardlab.progress import Progress
from cardlab.solver.abstraction import Tensors
from cardlab.solver.exact import ExactSolver
from cardlab.solver.sampled import SampledSolver
from cardlab.time_budget import TimeBudget

_SECONDS_BETWEEN_SAVES = 60.0
_GROWTH = {True: 0.02, False: 0.15}  # of the iterations between measurements, by `exact`
_SLICE_SECONDS = 0.5  # a kernel cannot hear Ctrl-C


@dataclass(frozen=True)
class Target:
    """The run ends at whichever it meets first."""

    iterations: int | None
    until: float | None
    minutes: float | None


@dataclass
class SolverProgress:
    iterations: int = 0
    cpu_seconds: float = 0.0
    seconds: float = 0.0
    history: list[tuple[int, float]] = field(default_factory=list)
    """The exploitability at each measurement."""


def load(path: Path) -> tuple[Tensors, SolverProgress]:
    if not path.exists():
        return {}, SolverProgress()
    with read_checkpoint(path) as (tensors, header):
        return tensors, SolverProgress(**header["standing"])


class SolveLoop:
    def __init__(
        self,
        solver: ExactSolver | SampledSolver,
        path: Path,
        kept: Mapping[str, Any],
        standing: SolverProgress,
    ) -> None:
        """`kept` is what `load` found, with any tensors to be saved beside the solver's."""
        self._solver, self._path, self.standing = solver, path, standing
        self._beside = {name: array for name, array in kept.items() if name not in solver.state}
        for name, array in solver.state.items() if standing.iterations else ():
            found = kept.get(name)
            if found is None or (found.shape, found.dtype) != (array.shape, array.dtype):
                raise damaged_checkpoint(path)
            solver.state[name] = found

    def run(self, target: Target, progress: Progress | None) -> float:
        """Return the exploitability reached. Ctrl-C loses nothing."""
        solver, standing = self._solver, self.standing
        budget, stride = TimeBudget(60 * (target.minutes or math.inf), standing.seconds), 1
        with _interrupts_noted() as interrupted:
            while not (self._reached(target, budget) or interrupted()):
                count = min(stride, self._next_measurement() - standing.iterations)
                count = min(count, (target.iterations or 2**62) - standing.iterations)
                started = time.process_time()
                solver.advance(standing.iterations, count)
                spent = time.process_time() - started
                stride = max(min(int(count * _SLICE_SECONDS / max(spent, 1e-6)), 10 * stride), 1)
                due = standing.iterations + count == self._next_measurement()
                standing.iterations += count
                standing.cpu_seconds += spent
                if due:
                    measured = solver.exploitability(standing.iterations)
                    standing.history.append((standing.iterations, measured))
                standing.seconds = budget.spent
                if budget.save_is_due(_SECONDS_BETWEEN_SAVES):
                    self._save()
                if progress is not None:
                    progress(*self._progress(target, budget))
            self._save()
        return solver.exploitability(standing.iterations)

    def _next_measurement(self) -> int:
        step, history = self._solver.step, self.standing.history
        last = history[-1][0] if history else 0
        return last + step * max(int(last * _GROWTH[self._solver.exact] / step), 1)

    def _reached(self, target: Target, budget: TimeBudget) -> bool:
        standing = self.standing
        latest = standing.history[-1][1] if standing.history else math.inf
        return standing.iterations > 0 and (
            standing.iterations >= (target.iterations or math.inf)
            or standing.seconds >= budget.seconds
            or latest <= (target.until or -1)
        )

    def _progress(self, target: Target, budget: TimeBudget) -> tuple[str, int, int]:
        standing = self.standing
        if budget.limited:
            return "solving, seconds", *budget.progress()
        total = target.iterations or 0
        if not total:  # exploitability falls about as one over the iterations
            done, latest = standing.history[-1] if standing.history else (1, math.inf)
            total = round(min(done * latest / (target.until or 1), 1e12))
        return "solving, iterations", standing.iterations, max(total, standing.iterations)

    def _save(self) -> None:
        write_checkpoint(self._path, self._beside | self._solver.state, standing=self.standing)


@contextlib.contextmanager
def _interrupts_noted() -> Iterator[Callable[[], bool]]:
    """Put off Ctrl-C and SIGTERM to the block's end, since they could fall within an iteration."""
    heard: list[int] = []
    signals = (signal.SIGINT, signal.SIGTERM)
    ours = [
        number
        for number in (signals if threading.current_thread() is threading.main_thread() else ())
        if signal.getsignal(number) is signal.default_int_handler
    ]
    for number in ours:
        signal.signal(number, lambda caught, _: heard.append(caught))
    try:
        yield lambda: bool(heard)
    finally:
        for number in ours:
            signal.signal(number, signal.default_int_handler)
    if heard:
        raise KeyboardInterrupt
