"""The header of a checkpoint, from which training or solving goes on."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from safetensors import safe_open

from cardlab.core.errors import UserError
from cardlab.formats.model_file import METADATA_KEY


def read_header(path: Path, newest: int) -> dict[str, Any]:
    """Refuse a format after `newest`. A damaged file raises whatever reading it does."""
    with safe_open(path, "np") as file:
        about: dict[str, Any] = json.loads(file.metadata()[METADATA_KEY])
    if about["format"] > newest:
        raise UserError(f"{path} has format {about['format']}; a newer cardlab is needed")
    return about
