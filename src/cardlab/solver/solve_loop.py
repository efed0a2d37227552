"""Run a solver to its budget, with a checkpoint from which it goes on just as it would have."""

from __future__ import annotations

import contextlib
import json
import math
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import safetensors.numpy
from safetensors import SafetensorError

from cardlab.core.errors import UserError
from cardlab.formats.checkpoint import read_header
from cardlab.formats.files import replace_file
from cardlab.formats.model_file import METADATA_KEY
from cardlab.progress import Progress
from cardlab.solver.abstraction import Tensors
from cardlab.solver.exact import ExactSolver
from cardlab.solver.sampled import SampledSolver

FORMAT = 1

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
    try:
        about = read_header(path, FORMAT)
        return safetensors.numpy.load_file(path), SolverProgress(**about["standing"])
    except (SafetensorError, OSError, ValueError, TypeError, LookupError):
        raise _damaged(path) from None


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
            if name not in kept or (kept[name].shape, kept[name].dtype) != (
                array.shape,
                array.dtype,
            ):
                raise _damaged(path)
            solver.state[name] = kept[name]

    def run(self, target: Target, progress: Progress | None) -> float:
        """Return the exploitability reached. Ctrl-C loses nothing."""
        solver, standing = self._solver, self.standing
        began, saved, stride = time.monotonic() - standing.seconds, time.monotonic(), 1
        with _interrupts_noted() as interrupted:
            while not (self._reached(target) or interrupted()):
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
                standing.seconds = time.monotonic() - began
                if time.monotonic() - saved > _SECONDS_BETWEEN_SAVES:
                    self._save()
                    saved = time.monotonic()
                if progress is not None:
                    progress(*self._progress(target))
            self._save()
        return solver.exploitability(standing.iterations)

    def _next_measurement(self) -> int:
        step, history = self._solver.step, self.standing.history
        last = history[-1][0] if history else 0
        return last + step * max(int(last * _GROWTH[self._solver.exact] / step), 1)

    def _reached(self, target: Target) -> bool:
        standing = self.standing
        latest = standing.history[-1][1] if standing.history else math.inf
        return standing.iterations > 0 and (
            standing.iterations >= (target.iterations or math.inf)
            or standing.seconds >= 60 * (target.minutes or math.inf)
            or latest <= (target.until or -1)
        )

    def _progress(self, target: Target) -> tuple[str, int, int]:
        standing = self.standing
        if target.minutes:
            total = max(round(60 * target.minutes), 1)
            return "solving, seconds", min(round(standing.seconds), total), total
        total = target.iterations or 0
        if not total:  # exploitability falls about as one over the iterations
            done, latest = standing.history[-1] if standing.history else (1, math.inf)
            total = round(min(done * latest / (target.until or 1), 1e12))
        return "solving, iterations", standing.iterations, max(total, standing.iterations)

    def _save(self) -> None:
        about = json.dumps({"format": FORMAT, "standing": asdict(self.standing)})
        tensors = self._beside | self._solver.state
        replace_file(self._path, safetensors.numpy.save(tensors, {METADATA_KEY: about}))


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


def _damaged(path: Path) -> UserError:
    return UserError(f"{path} is damaged, so solving cannot go on from it; choose another --out")
