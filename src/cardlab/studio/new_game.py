"""Write a new game's first file."""

from __future__ import annotations

import keyword
import re
import sys
from pathlib import Path

from cardlab.core.errors import UserError, quote
from cardlab.formats.files import expanded
from cardlab.loading.games import game_names

TEMPLATE = Path(__file__).parent / "template" / "tricks.py"

_LONGEST_NAME = 40
_TEMPLATES_OWN = ("ACTIONS", "Actions", "DECK", "Deck", "Game", "Option", "Play", "State", "Zone")


def write_game(name: str) -> Path:
    """Write the template as `name`.py, and return that path. No file is ever replaced."""
    given = expanded(re.sub(r"(?i)\.py$", "", name.strip()))
    stem = given.name
    if not re.fullmatch(r"[^\W\d_][\w-]*", stem) or len(stem) > _LONGEST_NAME:
        raise UserError(
            f"a game's name is a letter and up to {_LONGEST_NAME - 1} more letters, digits, - or _;"
            f" not {quote(stem)}"
        )
    if stem.lower() in game_names():
        raise UserError(f"there is a game called {stem.lower()} already; try my_{stem}")
    # Python looks in the current folder first, so such a file would hide the module.
    if stem in (*sys.stdlib_module_names, "cardlab"):
        raise UserError(f"{stem}.py would hide Python's module of that name; try my_{stem}")
    title = "".join(word[:1].upper() + word[1:] for word in re.split(r"[-_]", stem))
    if title in _TEMPLATES_OWN or keyword.iskeyword(title) or not title.isidentifier():
        title = "MyGame"
    names = {"Tricks": title, "tricks.py": f"{stem}.py", 'name = "tricks"': f'name = "{stem}"'}
    pattern = "|".join(map(re.escape, names))
    text = re.sub(pattern, lambda found: names[found[0]], TEMPLATE.read_text("utf-8"))
    path = given.with_name(f"{stem}.py")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        if path.exists():
            raise UserError(f"{path} exists already; choose another name") from None
        raise UserError(f"cannot write {path}: {error.strerror}") from None
    return path
