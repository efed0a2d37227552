"""Model files, as far as a bot spec needs them: their bytes, and what their header says."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cardlab.core.errors import UserError
from cardlab.core.files import expanded
from cardlab.core.fitted import Origin
from cardlab.core.options import Value

FORMAT = 1
METADATA_KEY = "cardlab"
MOST_BYTES = 256 * 2**20

_LENGTH_BYTES = 8  # a safetensors file starts with the length of its JSON header
_ORIGIN = {"game": str, "rules_version": int, "game_file": str, "command": str, "settings": dict}
_OWN = {"bot": str, "params": dict, "features": dict, "scale": float}

Layout = Mapping[str, Mapping[str, int]]
"""Under "view" and "action", the size of each group of features, in order."""


class ModelError(UserError):
    """A model cannot be used."""


@dataclass(frozen=True)
class ModelFile:
    name: str
    data: bytes = field(repr=False, compare=False)
    digest: str
    origin: Origin
    bot: str
    """With `params`, the bot that the file stands for when it is used as a spec."""
    params: Mapping[str, Value]
    features: Layout
    scale: float
    """The standard deviation of the results that it was trained to predict."""

    @classmethod
    def read(cls, path: Path) -> ModelFile:
        try:
            if not expanded(path).is_file():
                raise _refusal(str(path), "there is no such file")
            with expanded(path).open("rb") as file:
                data = file.read(min(expanded(path).stat().st_size, MOST_BYTES) + 1)
        except OSError as error:
            raise _refusal(str(path), str(error.strerror)) from None
        if len(data) > MOST_BYTES:
            raise _refusal(str(path), f"it is over {MOST_BYTES >> 20} MB")
        return cls.parse(str(path), data)

    @classmethod
    def parse(cls, name: str, data: bytes) -> ModelFile:
        about = _about(name, _header(name, data))
        return cls(
            name,
            data,
            hashlib.sha256(data).hexdigest()[:16],
            Origin(*(about[key] for key in _ORIGIN)),
            *(about[key] for key in _OWN),
        )

    def refuse(self, reason: str) -> UserError:
        return _refusal(self.name, reason)


def metadata(
    origin: Origin, bot: str, params: Mapping[str, Value], features: Layout, scale: float
) -> dict[str, str]:
    """Return a model's metadata. It is one entry, since safetensors orders several at random."""
    own = {"bot": bot, "params": params, "features": features, "scale": scale}
    return {METADATA_KEY: json.dumps({"format": FORMAT, **vars(origin), **own})}


def _refusal(name: str, reason: str) -> UserError:
    return ModelError(f"cannot use the model {name}: {reason}")


def _header(name: str, data: bytes) -> dict[str, Any]:
    if len(data) <= _LENGTH_BYTES:
        raise _refusal(name, "it is cut short" if data else "it is empty")
    if data[_LENGTH_BYTES] != ord("{"):
        raise _refusal(name, "it is not a safetensors file")
    size = _LENGTH_BYTES + int.from_bytes(data[:_LENGTH_BYTES], "little")
    header: dict[str, Any] = {}
    if size <= len(data):
        try:
            header = json.loads(data[_LENGTH_BYTES:size])
            tensors = [entry for key, entry in header.items() if key != "__metadata__"]
            size += max((int(entry["data_offsets"][1]) for entry in tensors), default=0)
        except (ValueError, TypeError, LookupError, RecursionError, OverflowError):
            raise _refusal(name, "its header is damaged") from None
    if size > MOST_BYTES:
        raise _refusal(name, "it is not a safetensors file")
    if size > len(data):
        raise _refusal(name, f"it is cut short, at {len(data):,} bytes")
    return header


def _about(name: str, header: dict[str, Any]) -> dict[str, Any]:
    try:
        about: dict[str, Any] = json.loads(header["__metadata__"][METADATA_KEY])
        newer = about["format"] > FORMAT
    except (ValueError, TypeError, LookupError, RecursionError):
        raise _refusal(name, "it was not made by cardlab train") from None
    if newer:
        raise _refusal(name, f"it has format {about['format']}; a newer cardlab is needed")
    for key, kind in (_ORIGIN | _OWN).items():
        if not isinstance(about.get(key), kind):
            raise _refusal(name, f"its metadata has no sound {key!r}")
    return about
