"""The file from which training resumes: the learner after its last whole step."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import safetensors.torch
from safetensors import SafetensorError
from torch import Tensor

from cardlab.core.errors import UserError
from cardlab.formats.checkpoint import read_header
from cardlab.formats.files import replace_file
from cardlab.formats.model_file import METADATA_KEY
from cardlab.learn.learner import Learner, LearnerConfig, gpu_faults_explained

FORMAT = 1


@dataclass
class TrainingProgress:
    """Where a run stands."""

    generation: int = 1
    steps: int = 0
    """Those that the learner has finished of this generation."""
    positions: int = 0
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    losses: list[tuple[float, float]] = field(default_factory=list)
    """This generation's, by step."""


def save(
    path: Path, learner: Learner, player: dict[str, Tensor], standing: TrainingProgress
) -> None:
    """`player` holds the weights that play the next step, or nothing before there are any."""
    tensors = learner.state() | {f"player.{name}": tensor for name, tensor in player.items()}
    about = {"format": FORMAT, "course": asdict(learner.course), "standing": asdict(standing)}
    replace_file(path, safetensors.torch.save(tensors, {METADATA_KEY: json.dumps(about)}))


def load(path: Path, learner: Learner) -> tuple[dict[str, Tensor], TrainingProgress]:
    if not path.exists():
        return {}, TrainingProgress()
    try:
        about = read_header(path, FORMAT)
        tensors = safetensors.torch.load(path.read_bytes())
        with gpu_faults_explained():
            learner.restore(tensors, LearnerConfig(**about["course"]))
        standing = TrainingProgress(**about["standing"])
    except (SafetensorError, OSError, ValueError, TypeError, LookupError, RuntimeError):
        raise UserError(
            f"{path} is damaged, or for other features, so training cannot go on from it;"
            " choose another --out"
        ) from None
    own = (name for name in tensors if name.startswith("player."))
    return {name.removeprefix("player."): tensors[name] for name in own}, standing
