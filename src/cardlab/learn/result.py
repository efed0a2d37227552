"""What a training run reports."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from cardlab.learn.gate import GenerationGate
from cardlab.results.tally import Result
from cardlab.tuning.objective import Objective


@dataclass(frozen=True)
class Generation(GenerationGate):
    number: int
    positions: int
    """All that the learner had been shown by its end."""
    value_loss: float
    """The share of the variance of results left unexplained, in games not yet learnt from."""
    policy_loss: float
    """The policy's entropy, as a share of that of random play."""

    @classmethod
    def from_json(cls, row: dict[str, Any]) -> Generation:
        intervals: dict[str, Any] = {k: tuple(v) for k, v in row.items() if isinstance(v, list)}
        return cls(**row | intervals)

    def line(self, objective: Objective, cooperative: bool) -> str:
        strength = objective.score_text(self.strength)
        interval = objective.in_brackets(self.strength_ci, signed=False)
        against = "compared with" if cooperative else "against"
        return (
            f"generation {self.number}: {self.verdict}, after {self.test_games:,} games"
            f" {against} {self.incumbent}; strength {strength} {interval};"
            f" value loss {self.value_loss:.3f}, policy loss {self.policy_loss:.3f}"
        )


@dataclass(frozen=True)
class TrainResult(Result):
    """`games`, `decisions` and `errors` are the gates'; `cpu_seconds` counts self-play too."""

    MAIN_TABLE = "generations"

    spec: str
    """The bot with its promoted model, if any. That is the file alone, unless it needs others."""
    promoted: int
    """The number of the generation in that file, or 0."""
    command: str
    """The command that repeats the run, with a count in place of a time."""
    folder: str
    positions: int
    device: str
    generations: list[Generation]
    summary: str
