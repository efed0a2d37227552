"""How the kinds of run differ in what they keep, and in what may change when they resume."""

from __future__ import annotations

from dataclasses import dataclass

PARAMETERS_NAME = "params.toml"
MODEL_NAME = "model.safetensors"
LEARNER_NAME = "learner.safetensors"
STRATEGY_NAME = "strategy.safetensors"
SOLVER_NAME = "solver.safetensors"


@dataclass(frozen=True)
class RunKind:
    files: tuple[str, ...] = ()
    """What it writes in its folder, beside the store and the report."""
    any_bots: bool = False
    """It takes any number of bots, in any order, and more may join."""
    any_budget: bool = False
    """It may go on under another kind of budget."""
    holds_runs: bool = False
    """Its result repeats those of other runs, which are in its folder."""


_KINDS = {
    "ladder": RunKind(any_bots=True),
    "tournament": RunKind(any_bots=True),
    "tune": RunKind((PARAMETERS_NAME,), any_budget=True),
    "train": RunKind((MODEL_NAME, LEARNER_NAME), any_budget=True),
    "solve": RunKind((STRATEGY_NAME, SOLVER_NAME)),
    "review": RunKind(any_budget=True),
    "champion": RunKind(holds_runs=True),
}


def kind_of(name: str) -> RunKind:
    return _KINDS.get(name, RunKind())
