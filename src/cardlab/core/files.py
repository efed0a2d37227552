"""Write the files that a run leaves."""

from pathlib import Path

from cardlab.core.errors import UserError


def replace_file(path: Path, text: str) -> None:
    """Replace the file in one step, so that an interruption never leaves half of it."""
    partial = path.with_name(path.name + ".partial")
    try:
        partial.write_text(text, encoding="utf-8", errors="replace")
        partial.replace(path)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from None
