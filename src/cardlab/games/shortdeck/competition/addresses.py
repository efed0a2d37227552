"""The bot specs that name a server: a URL, or a folder with an `agent.py`."""

from __future__ import annotations

import hashlib
import os
import re
from pathlib import Path
from urllib.parse import urlsplit

from cardlab.core.errors import UserError, quote
from cardlab.core.options import Value
from cardlab.extensions.contest import ExternalBot
from cardlab.formats.files import expanded, is_folder

_HASHED = (
    *(".py", "requirements.txt", ".json", ".toml", ".yaml", ".yml"),
    *(".bin", ".npy", ".npz", ".onnx", ".pkl", ".pt", ".safetensors"),
)


def external_bot(spec: str) -> tuple[type[ExternalBot], dict[str, Value]] | None:
    if re.match(r"(localhost|[\d.]+):\d+/?$", spec, re.I):
        spec = f"http://{spec}"
    if re.match(r"\w+://", spec):
        from cardlab.games.shortdeck.competition.remote import AtUrl

        return AtUrl, {"address": _url(spec)}
    if re.search(r"(^|/)agent\.py$", spec) and _is_server(expanded(spec)):
        spec = spec.removesuffix("agent.py") or "."
    if not spec or not is_folder(expanded(spec)):
        if re.fullmatch(r"[^:=]*/[^:=.]*", spec):
            raise UserError(f"there is no folder {quote(spec)}")
        return None
    if not (expanded(spec) / "agent.py").is_file():
        raise UserError(f"the folder {spec} has no agent.py")
    from cardlab.games.shortdeck.competition.remote import InFolder

    # With its "./", a folder is never taken for the roster's bot of the same name.
    name = "./" * spec.startswith("./") + Path(spec).as_posix()
    return InFolder, {"address": name, "digest": _digest(expanded(spec))}


def _is_server(file: Path) -> bool:
    """A file of that name might instead hold one of cardlab's bots."""
    try:
        code = file.read_bytes()
    except OSError:
        return False
    return b"cardlab" not in code or not re.search(rb"^class ", code, re.M)


def _url(text: str) -> str:
    try:
        parts = urlsplit(text)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or parts.query or "@" in parts.netloc or re.search(r"[^!-~]", text):
        raise UserError(f"a bot's URL looks like http://127.0.0.1:8000, not {quote(text)}")
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"


def _digest(folder: Path) -> str:
    """Hash an entry's code, settings and weights. Its other files may be its own logs."""
    hashed = hashlib.sha256()
    for place, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "venv")
        for path in (Path(place, name) for name in sorted(names) if name.endswith(_HASHED)):
            try:
                hashed.update(bytes(path.relative_to(folder)) + path.read_bytes())
            except OSError as error:
                raise UserError(f"cannot read {path}: {error.strerror}") from None
    return hashed.hexdigest()[:16]
