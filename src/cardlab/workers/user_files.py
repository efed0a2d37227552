"""Send the users' files that a run reads to another machine, at the same relative paths.

The files that the run is known to read go first. If a worker then looks for another, its reply
shows that; the file is added, and the task is played again.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from pathlib import Path

from cardlab.core.errors import UserError
from cardlab.user_code import file_reads, importer, user_file
from cardlab.user_code.file_reads import ABSENT, FOLDER, PRESENT, FileState

MOST_BYTES = 256 * 2**20

_SENT_UNASKED = 2**20


class UserFiles:
    def __init__(self, record: Mapping[str, FileState]) -> None:
        self.version = 0
        """It rises whenever files are added."""
        self._entries: dict[str, bytes | None] = {}  # None for a folder
        self._added: dict[tuple[str, bool], int] = {}  # the version that brought each
        for path, seen in record.items():
            if seen.has_contents and _is_large(path):
                continue
            self._add(path, seen.has_contents)
            sent = self._entries.get(path)
            read = seen.has_contents and not seen.written and sent is not None
            if read and file_reads.digest_of(path, sent or b"") != seen.state:
                raise UserError(f"{Path(path).name} changed while it was in use")

    def lacked(self, record: Mapping[str, FileState], version: int) -> bool:
        """Return whether a task that had that version lacked a file, and if so add the file."""
        wanted = [
            (path, contents)
            for path, seen in record.items()
            if not path.startswith(file_reads.ON_WORKER)
            for contents in [seen.has_contents or seen.state == ABSENT]
            if self._added.get((path, contents), sys.maxsize) > version
            and seen.state != file_reads.state_of(path, contents)
            and (file_reads.state_of(path, contents=False) != ABSENT or path.endswith(os.sep))
        ]
        if new := [key for key in wanted if key not in self._added]:
            self.version += 1
            for key in new:
                self._add(*key)
        return bool(wanted)

    def _add(self, path: str, contents: bool) -> None:
        """A file that is only looked for, or listed, goes as an empty one of its name."""
        self._added[path, contents] = self.version
        found = file_reads.state_of(path.rstrip(os.sep) or path, contents=False)
        if found == FOLDER:
            self._entries[path] = None
            names = file_reads.state_of(path).split("/") if path.endswith(os.sep) else ()
            for name in filter(None, names):
                self._add(path + name, contents=False)
        elif found == PRESENT and not contents:
            self._entries.setdefault(path, b"")
        elif found == PRESENT:
            self._entries[path] = self._read(Path(path))

    def _read(self, path: Path) -> bytes:
        try:
            sent = sum(len(data or b"") for data in self._entries.values())
            if sent + path.stat().st_size > MOST_BYTES:
                raise UserError(
                    f"the files for the cluster are over {MOST_BYTES >> 20} MB, with {path};"
                    " name the largest by a full path that every worker has"
                )
            with file_reads.unobserved():
                return path.read_bytes()
        except OSError as error:
            raise UserError(f"cannot read {path}: {error.strerror}") from None

    def packed(self) -> dict[str, object]:
        """Return the arguments of `unpack`."""
        folders = (os.path.abspath(entry) for entry in sys.path)  # noqa: PTH100
        path = [folder for folder in folders if file_reads.is_users(folder + os.sep)]
        return {"entries": dict(self._entries), "current": str(Path.cwd()), "path": path}


def _is_large(path: str) -> bool:
    """A worker may have its own copy at the same full path. If it wants ours, it will show."""
    large = os.path.isfile(path) and Path(path).stat().st_size > _SENT_UNASKED  # noqa: PTH113
    return large and not path.endswith(".py")


def unpack(
    root: Path, entries: dict[str, bytes | None], current: str, path: list[str]
) -> tuple[str, ...]:
    """Write files below `root` by their paths, and return the arguments of `use_shipped_files`."""
    for name, data in {current: None, **entries}.items():
        place = user_file.below(root, name)
        (place if data is None else place.parent).mkdir(parents=True, exist_ok=True)
        if data is not None:
            place.write_bytes(data)
    return str(root), current, *path


def use_shipped_files(root: str, current: str, *path: str) -> None:
    """Make this process find the files where the run's own does."""
    user_file.relocate(Path(root))
    importer.watch_imports()
    importer.on_import.append(lambda _: None)  # so that a script's imports are seen too
    os.chdir(user_file.below(Path(root), current))
    sys.path[:0] = [str(user_file.below(Path(root), entry)) for entry in path]
