"""Run a solver to its target, with a checkpoint from which it resumes exactly."""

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
_SLICE_SECONDS = 0.5  # Ctrl-C cannot interrupt a kernel, so each call is kept short
_CHECKPOINT_FORMAT = 1


@dataclass(frozen=True)
class Target:
    """The run ends at whichever it meets first."""

    iterations: int | None
    until: float | None
    minutes: float | None


@dataclass
class SolverStatus:
    iterations: int = 0
    cpu_seconds: float = 0.0
    seconds: float = 0.0
    history: list[tuple[int, float]] = field(default_factory=list)
    """The exploitability at each measurement."""


def load(path: Path) -> tuple[Tensors, SolverStatus]:
    if not path.exists():
        return {}, SolverStatus()
    with read_checkpoint(path, _CHECKPOINT_FORMAT) as (tensors, header):
        return tensors, SolverStatus(**header["standing"])


class SolveLoop:
    def __init__(
        self,
        solver: ExactSolver | SampledSolver,
        path: Path,
        kept: Mapping[str, Any],
        status: SolverStatus,
    ) -> None:
        """`kept` is what `load` found, with any tensors to be saved beside the solver's."""
        self._solver, self._path, self.status = solver, path, status
        self._extra_tensors = {
            name: array for name, array in kept.items() if name not in solver.state
        }
        for name, array in solver.state.items() if status.iterations else ():
            found = kept.get(name)
            if found is None or (found.shape, found.dtype) != (array.shape, array.dtype):
                raise damaged_checkpoint(path)
            solver.state[name] = found

    def run(self, target: Target, progress: Progress | None) -> float:
        """Return the exploitability reached. Ctrl-C loses nothing."""
        solver, status = self._solver, self.status
        budget, stride = TimeBudget(60 * (target.minutes or math.inf), status.seconds), 1
        with _deferred_interrupts() as interrupted:
            while not (self._reached(target, budget) or interrupted()):
                count = min(stride, self._next_measurement() - status.iterations)
                count = min(count, (target.iterations or 2**62) - status.iterations)
                started = time.process_time()
                solver.advance(status.iterations, count)
                spent = time.process_time() - started
                stride = max(min(int(count * _SLICE_SECONDS / max(spent, 1e-6)), 10 * stride), 1)
                due = status.iterations + count == self._next_measurement()
                status.iterations += count
                status.cpu_seconds += spent
                if due:
                    measured = solver.exploitability(status.iterations)
                    status.history.append((status.iterations, measured))
                status.seconds = budget.spent
                # Early saves come sooner, so that `report` soon has something to show.
                if budget.save_is_due(min(max(status.seconds / 2, 3), _SECONDS_BETWEEN_SAVES)):
                    self._save()
                if progress is not None:
                    progress(*self._progress(target, budget))
            self._save()
        return solver.exploitability(status.iterations)

    def _next_measurement(self) -> int:
        step, history = self._solver.step, self.status.history
        last = history[-1][0] if history else 0
        return last + step * max(int(last * _GROWTH[self._solver.exact] / step), 1)

    def _reached(self, target: Target, budget: TimeBudget) -> bool:
        status = self.status
        latest = status.history[-1][1] if status.history else math.inf
        return status.iterations > 0 and (
            status.iterations >= (target.iterations or math.inf)
            or status.seconds >= budget.seconds
            or latest <= (target.until or -1)
        )

    def _progress(self, target: Target, budget: TimeBudget) -> tuple[str, int, int]:
        status = self.status
        if budget.limited:
            return "solving, seconds", *budget.progress()
        total = target.iterations or 0
        if not total:  # exploitability falls about as one over the iterations
            done, latest = status.history[-1] if status.history else (1, math.inf)
            total = round(min(done * latest / (target.until or 1), 1e12))
        return "solving, iterations", status.iterations, max(total, status.iterations)

    def _save(self) -> None:
        tensors = self._extra_tensors | self._solver.state
        write_checkpoint(self._path, _CHECKPOINT_FORMAT, tensors, standing=self.status)


@contextlib.contextmanager
def _deferred_interrupts() -> Iterator[Callable[[], bool]]:
    """Put off Ctrl-C and SIGTERM to the block's end, since they could fall within an iteration."""
    received: list[int] = []
    signals = (signal.SIGINT, signal.SIGTERM)
    ours = [
        number
        for number in (signals if threading.current_thread() is threading.main_thread() else ())
        if signal.getsignal(number) is signal.default_int_handler
    ]
    for number in ours:
        signal.signal(number, lambda caught, _: received.append(caught))
    try:
        yield lambda: bool(received)
    finally:
        for number in ours:
            signal.signal(number, signal.default_int_handler)
    if received:
        raise KeyboardInterrupt
