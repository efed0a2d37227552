"""Which build of the engine is installed."""

from pathlib import Path
from typing import Literal

from cardlab.core import rng

_TUNED_MARK = Path(__file__).parents[1] / "_engine.tuned"  # which setup.py writes


def build_name() -> Literal["default", "tuned", "interpreted"]:
    if rng.__file__.endswith(".py"):
        return "interpreted"
    return "tuned" if _TUNED_MARK.exists() else "default"
