"""Copy a finished pack into its folder, and leave every file of the user's as it is."""

from __future__ import annotations

import contextlib
import hashlib
import os
import shutil
from pathlib import Path

from cardlab.core.errors import UserError

MARK = "# Written by cardlab pack."

_MANIFEST = Path("cardlab", "packed.txt")


def install(built: Path, folder: Path) -> None:
    """Replace the files of an earlier pack, or raise `UserError` before anything is changed."""
    new = {name: _digest(built / name) for name in _files(built)}
    lines = (f"{digest}  {name.as_posix()}\n" for name, digest in new.items())
    (built / _MANIFEST).write_text("".join(lines), "utf-8")
    earlier = _earlier_files(folder, list(new))
    for name in new:
        _check_free(folder, name, new[name], earlier)
    for name in earlier - new.keys():
        (folder / name).unlink()
        for parent in name.parents[:-1]:
            with contextlib.suppress(OSError):  # it is not empty
                (folder / parent).rmdir()
    for name in (*new, _MANIFEST):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).unlink(missing_ok=True)  # so that nothing is written through a link
        shutil.copyfile(built / name, folder / name)


def _earlier_files(folder: Path, new: list[Path]) -> set[Path]:
    """Return the files that an earlier pack wrote, and that nobody has edited since."""
    if not (folder / _MANIFEST).is_file():
        agent = folder / "agent.py"
        packed = agent.is_file() and agent.read_bytes().startswith(MARK.encode())
        return {name for name in new if packed and (folder / name).is_file()}
    listed = set((folder / _MANIFEST).read_text("utf-8", "replace").splitlines())
    names = [name for name in new if len(name.parts) == 1 and (folder / name).is_file()]
    for top in {name.parts[0] for name in new}:
        names += [] if (folder / top).is_symlink() else [top / n for n in _files(folder / top)]
    return {name for name in names if f"{_digest(folder / name)}  {name.as_posix()}" in listed}


def _check_free(folder: Path, name: Path, digest: str, earlier: set[Path]) -> None:
    parents = [folder / parent for parent in name.parents[:-1]]
    in_the_way = [path for path in parents if path.is_symlink() or path.is_file()]
    file = folder / name
    if name not in earlier and os.path.lexists(file):
        in_the_way += [] if file.is_file() and _digest(file) == digest else [file]
    if in_the_way:
        raise UserError(
            f"{in_the_way[0]} is in the way, and pack did not write it or it has been edited since;"
            " move it, or choose another --out"
        )


def _files(folder: Path) -> list[Path]:
    paths = (Path(place, name) for place, _, names in os.walk(folder) for name in names)
    return sorted(path.relative_to(folder) for path in paths if path.is_file())


def _digest(file: Path) -> str:
    """Git may change a file's line endings, and that is no edit."""
    return hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:16]
