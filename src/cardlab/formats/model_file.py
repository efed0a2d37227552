"""Model and strategy files, as far as a bot spec needs them: their bytes and their header."""

from __future__ import annotations

import contextlib
import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cardlab.core.errors import UserError
from cardlab.core.options import Value
from cardlab.formats.files import expanded
from cardlab.formats.provenance import Provenance

FORMAT = 2
STRATEGY_FORMAT = 1
METADATA_KEY = "cardlab"
MOST_BYTES = 256 * 2**20

_LENGTH_BYTES = 8  # a safetensors file starts with the length of its JSON header
_STRATEGY_MARK = rb"{\"kind\": \"strategy\""
_ORIGIN = {"game": str, "rules_version": int, "game_file": str, "command": str, "settings": dict}
_OWN = {"bot": str, "params": dict, "features": dict, "scale": float, "temperature": float}

Layout = Mapping[str, Mapping[str, int]]
"""Under "view" and "action", the size of each group of features, in order."""


class ModelError(UserError):
    """A model cannot be used."""


class _InvalidFileError(Exception):
    pass


@dataclass(frozen=True)
class ModelFile:
    name: str
    data: bytes = field(repr=False, compare=False)
    digest: str
    origin: Provenance
    bot: str
    """With `params`, the bot that the file stands for when it is used as a spec."""
    params: Mapping[str, Value]
    features: Layout
    scale: float
    """The standard deviation of the results that it was trained to predict."""
    temperature: float = 0.0
    """A move that scores this much less than another is played e times less often."""
    kind: str = "model"
    """Or "strategy", which has no features."""
    format: int = FORMAT

    def __hash__(self) -> int:
        return hash(self.digest)

    @classmethod
    def read(cls, path: Path) -> ModelFile:
        if _cache is None:
            return cls._from_disk(path)
        place = expanded(path).absolute()
        if place not in _cache:
            _cache[place] = cls._from_disk(path)
        return _cache[place]

    @classmethod
    def _from_disk(cls, path: Path) -> ModelFile:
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
        kind = "strategy" if _STRATEGY_MARK in data[:200] else "model"
        try:
            about = _about(_header(data), kind)
        except _InvalidFileError as error:
            raise _refusal(name, str(error), kind) from None
        return cls(
            name,
            data,
            hashlib.sha256(data).hexdigest()[:16],
            Provenance(*(about[key] for key in _ORIGIN)),
            *(about[key] for key in _OWN),
            kind,  # type: ignore[call-arg]
            about["format"],
        )

    @contextlib.contextmanager
    def tensors(self) -> Iterator[dict[str, Any]]:
        """Yield the tensors. Whatever their reader finds wrong is put down to the file."""
        import safetensors.numpy

        try:
            yield safetensors.numpy.load(self.data)
        except (safetensors.SafetensorError, ValueError, LookupError, TypeError) as error:
            raise self.refuse(f"it is damaged ({error})") from None

    def refuse(self, reason: str) -> UserError:
        return _refusal(self.name, reason, self.kind)


_cache: dict[Path, ModelFile] | None = None


@contextlib.contextmanager
def each_read_once() -> Iterator[None]:
    """Keep every model that is read, for a server that makes the same bot again and again."""
    global _cache
    _cache = {}
    try:
        yield
    finally:
        _cache = None


def metadata(
    origin: Provenance,
    bot: str,
    params: Mapping[str, Value],
    features: Layout,
    scale: float,
    temperature: float = 0.0,
) -> dict[str, str]:
    """Return a model's metadata. It is one entry, since safetensors orders several at random."""
    own = {"bot": bot, "params": params, "features": features, "scale": scale}
    own["temperature"] = temperature
    return {METADATA_KEY: json.dumps({"format": FORMAT, **vars(origin), **own})}


def strategy_metadata(origin: Provenance, bot: str) -> dict[str, str]:
    """The kind comes first, so that a message can name it even if the file is cut short."""
    own = {"kind": "strategy", "format": STRATEGY_FORMAT, "bot": bot, "params": {}}
    return {METADATA_KEY: json.dumps(own | vars(origin))}


def _refusal(name: str, reason: str, kind: str = "model") -> UserError:
    return ModelError(f"cannot use the {kind} {name}: {reason}")


def _header(data: bytes) -> dict[str, Any]:
    if len(data) <= _LENGTH_BYTES:
        raise _InvalidFileError("it is cut short" if data else "it is empty")
    if data[_LENGTH_BYTES] != ord("{"):
        raise _InvalidFileError("it is not a safetensors file")
    size = _LENGTH_BYTES + int.from_bytes(data[:_LENGTH_BYTES], "little")
    header: dict[str, Any] = {}
    if size <= len(data):
        try:
            header = json.loads(data[_LENGTH_BYTES:size])
            tensors = [entry for key, entry in header.items() if key != "__metadata__"]
            size += max((int(entry["data_offsets"][1]) for entry in tensors), default=0)
        except (ValueError, TypeError, LookupError, RecursionError, OverflowError):
            raise _InvalidFileError("its header is damaged") from None
    if size > MOST_BYTES:
        raise _InvalidFileError("it is not a safetensors file")
    if size > len(data):
        raise _InvalidFileError(f"it is cut short, at {len(data):,} bytes")
    return header


def _about(header: dict[str, Any], kind: str) -> dict[str, Any]:
    try:
        about: dict[str, Any] = json.loads(header["__metadata__"][METADATA_KEY])
        newer = about["format"] > (STRATEGY_FORMAT if kind == "strategy" else FORMAT)
    except (ValueError, TypeError, LookupError, RecursionError):
        raise _InvalidFileError("it was not made by cardlab train or solve") from None
    if newer:
        raise _InvalidFileError(f"it has format {about['format']}; a newer cardlab is needed")
    about.setdefault("temperature", 0.0)
    if kind == "strategy":
        about |= {"features": {}, "scale": 1.0}
    for key, sort in (_ORIGIN | _OWN).items():
        if not isinstance(about.get(key), sort):
            raise _InvalidFileError(f"its metadata has no valid {key!r}")
    return about
