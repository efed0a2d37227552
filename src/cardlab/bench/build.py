"""Which build of the engine is installed."""

from pathlib import Path
from typing import Literal

import cardlab

_TUNED_MARK = Path(cardlab.__file__).with_name("_engine.tuned")  # which setup.py writes


def build_name() -> Literal["default", "tuned", "interpreted"]:
    if not cardlab.COMPILED:
        return "interpreted"
    return "tuned" if _TUNED_MARK.exists() else "default"
