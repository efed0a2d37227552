"""A designer's files as they were when a game was loaded, for its bots to use after an edit."""

from __future__ import annotations

import contextlib
from pathlib import Path
from typing import Any

from cardlab.user_code import file_reads
from cardlab.user_code.file_reads import ReadRecord
from cardlab.user_code.user_file import below
from cardlab.workers.user_files import UserFiles, unpack


class SavedFiles:
    def __init__(self, read: ReadRecord) -> None:
        self.read = {
            path: seen for path, seen in read.items() if not (seen.written or path.startswith("$"))
        }
        self._packed: dict[str, Any] = UserFiles(self.read).packed()
        self._edited = False

    def edited(self) -> bool:
        """Return whether the files on the disk differ from these, or have ever been seen to."""
        self._edited = self._edited or file_reads.outdated(self.read) is not None
        return self._edited

    def unpack(self, root: Path) -> tuple[str, ...]:
        """Write the files below `root`, and return the arguments of `use_shipped_files`.

        A bot may open other files as it plays, so those that lie beside them are linked.
        """
        arguments = unpack(root, **self._packed)
        for folder in {Path.cwd(), *(Path(path).parent for path in self._packed["entries"])}:
            with contextlib.suppress(OSError):
                for other in folder.iterdir():
                    if str(other) not in self.read and not below(root, str(other)).exists():
                        below(root, str(other)).symlink_to(other)
        return arguments
