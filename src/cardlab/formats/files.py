"""Users' paths, and the files that a run leaves."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from cardlab.core.errors import UserError, quote


def expanded(path: str | os.PathLike[str]) -> Path:
    """Return a path with its `~` expanded, or raise `UserError`."""
    if "\0" in os.fspath(path):
        raise UserError(f"{quote(os.fspath(path))} is not a path")
    try:
        return Path(path).expanduser()
    except RuntimeError:
        raise UserError(f"{path} names the home folder of no known user") from None


def is_folder(path: Path) -> bool:
    """Return whether a folder is there. Any text may be tried, however long."""
    return os.path.isdir(path)  # noqa: PTH112


def replace_file(path: Path, contents: str | bytes) -> None:
    with replacing(path) as file:
        file.write(contents.encode(errors="replace") if isinstance(contents, str) else contents)


@contextlib.contextmanager
def replacing(path: Path, suffix: str = ".partial") -> Iterator[BinaryIO]:
    """Replace the file in one step, so that an interruption never leaves half of it."""
    partial = path.with_name(path.name + suffix)
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())  # or a power cut could keep the new name and lose the bytes
        partial.replace(path)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()
