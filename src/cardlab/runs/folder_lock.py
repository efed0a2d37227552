"""Keeps two commands from writing to one folder."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path

from cardlab.core.errors import UserError

LOCK_NAME = ".lock"

_PATIENCE = 0.2  # seconds, since `is_in_use` may hold the lock for an instant


def is_in_use(folder: Path) -> bool:
    """Return whether a command is at work in a folder."""
    import filelock

    if not (folder / LOCK_NAME).exists():
        return False
    try:
        with filelock.FileLock(folder.absolute() / LOCK_NAME, blocking=False):
            return False
    except OSError as error:  # any other means a drive that is read-only, or has no locks
        return isinstance(error, filelock.Timeout)


@contextlib.contextmanager
def locked_folder(folder: Path) -> Iterator[None]:
    """Make a folder, and keep other commands out of it.

    The system holds the lock, so it ends with the process, however that ends. Its file is gone
    afterwards, and one that a killed command left behind stops nobody.
    """
    import filelock

    try:
        folder.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise UserError(f"{folder} is a file; --out takes a folder") from None
    except OSError as error:
        raise UserError(f"cannot make the folder {folder}: {error.strerror}") from None
    path = folder.absolute() / LOCK_NAME
    lock = filelock.FileLock(path, thread_local=False)
    try:
        lock.acquire(timeout=_PATIENCE)
    except filelock.Timeout:
        raise UserError(f"another command is using {folder}") from None
    except OSError:
        pass  # a drive that is read-only, or has no locks; SQLite still keeps its file whole
    try:
        yield
    finally:
        if lock.is_locked:
            # This comes first, since filelock never takes a lock on a deleted file.
            with contextlib.suppress(OSError):
                path.unlink()
            lock.release()
