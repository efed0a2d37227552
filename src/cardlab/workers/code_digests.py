"""Digests of cardlab's own files. Two commits may have one version, and play differently."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterable
from pathlib import Path

from cardlab.core.errors import UserError
from cardlab.user_code.file_reads import state_of

_ROOT = Path(__file__).resolve().parents[1]
_KINDS = (".py", ".toml", ".safetensors")

_first_seen: dict[str, str] = {}


def own_digests(parts: Iterable[str] = ("",)) -> dict[str, str]:
    """Return a digest of each file in some of cardlab's packages, or of single modules.

    They describe the code that this process runs: if that has been replaced on disk, it raises.
    """
    started: float = sys.modules["cardlab"]._IMPORTED_AT
    loaded = {name.replace(".", "/") + ".py" for name in sys.modules if name.startswith("cardlab.")}
    digests = {}
    for path in sorted(path for part in parts for path in _files(_ROOT / part)):
        name, digest = path.relative_to(_ROOT.parent).as_posix(), state_of(str(path))
        if name in loaded:
            replaced = name not in _first_seen and started < path.stat().st_mtime < time.time()
            if replaced or _first_seen.setdefault(name, digest) != digest:
                raise UserError(f"{name} has changed since this process loaded it; restart it")
        digests[name] = digest
    return digests


def _files(place: Path) -> list[Path]:
    below = (Path(folder, name) for folder, _, names in os.walk(place) for name in names)
    return [place] if place.is_file() else [path for path in below if path.suffix in _KINDS]
