"""Checkpoints, from which training or solving resumes: named arrays, and a header in JSON."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import safetensors.numpy
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from cardlab.core.errors import UserError
from cardlab.formats.files import replace_file
from cardlab.formats.model_file import METADATA_KEY

_Arrays = dict[str, NDArray[Any]]


def write_checkpoint(path: Path, version: int, tensors: _Arrays, **records: Any) -> None:
    """Each of `records` is a dataclass, which the header holds under that name."""
    header = {"format": version} | {name: asdict(record) for name, record in records.items()}
    replace_file(path, safetensors.numpy.save(tensors, {METADATA_KEY: json.dumps(header)}))


@contextlib.contextmanager
def read_checkpoint(path: Path, newest: int) -> Iterator[tuple[_Arrays, dict[str, Any]]]:
    """Yield the arrays and the header. If the block cannot use them, the file counts as damaged."""
    try:
        with safe_open(path, "np") as file:
            header = json.loads(file.metadata()[METADATA_KEY])
        if header["format"] > newest:
            raise UserError(f"{path} has format {header['format']}; a newer cardlab is needed")
        yield safetensors.numpy.load_file(path), header
    except (SafetensorError, OSError, ValueError, TypeError, LookupError, RuntimeError):
        raise damaged_checkpoint(path) from None


def damaged_checkpoint(path: Path) -> UserError:
    return UserError(
        f"{path} is damaged or does not fit this run, so the run cannot resume;"
        " choose another --out"
    )
