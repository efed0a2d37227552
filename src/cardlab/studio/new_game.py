"""Write a new game's first file."""

from __future__ import annotations

import ast
import builtins
import io
import keyword
import re
import sys
import tokenize
from pathlib import Path

from cardlab.core.errors import UserError, quote
from cardlab.formats.files import expanded
from cardlab.loading.games import game_names
from cardlab.studio.single_file import single_file

TEMPLATE = Path(__file__).parent / "template" / "tricks.py"

_LONGEST_NAME = 40


def write_game(name: str, like: str | None = None) -> Path:
    """Write the template, or a shipped game, as `name`.py. No file is ever replaced."""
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
    text = _renamed(TEMPLATE.read_text("utf-8") if like is None else single_file(like), stem)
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


def _renamed(source: str, name: str) -> str:
    """Give a new name to a game, and to the classes that are called after it."""
    tree = ast.parse(source)
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
    game = next(node for node in classes if "Game" in map(ast.unparse, node.bases))
    titled = [node.name for node in classes if node.name.startswith(game.name)]
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    used |= {*(node.name for node in classes), *vars(builtins), *keyword.kwlist}
    title = "".join(word[:1].upper() + word[1:] for word in re.split(r"[-_]", name))
    renamed = {old.replace(game.name, title, 1) for old in titled}
    if renamed & (used - {*titled}) or not title.isidentifier():
        title = "MyGame"
    source = re.sub(r"(?<=cardlab check )\w+(?=\.py)", name, source, count=1)
    lines = source.split("\n")
    setting = next(node for node in game.body if ast.unparse(node).startswith("name = "))
    lines[setting.lineno - 1] = f'    name = "{name}"'
    # In texts and comments the same words may mean something else, such as a suit.
    for token in reversed([*tokenize.generate_tokens(io.StringIO("\n".join(lines)).readline)]):
        if token.type == tokenize.NAME and token.string in titled:
            row, start = token.start[0] - 1, token.start[1]
            lines[row] = lines[row][:start] + title + lines[row][start + len(game.name) :]
    return "\n".join(lines)
