"""Join the modules of a shipped game into one file, for a user to change."""

from __future__ import annotations

import ast
import contextlib
import sys
from collections import defaultdict
from importlib import resources

from cardlab.core.errors import UserError, quote
from cardlab.loading.shipped_games import SHIPPED, shipped_names

_LINE_LENGTH = 100


class _NotCopyableError(Exception):
    """The game needs more than the public API and the standard library."""


def single_file(game: str) -> str:
    """Return a game's whole source, with each module after those that it imports."""
    sources = {}
    for name in shipped_names():
        with contextlib.suppress(_NotCopyableError):
            sources[name] = _join(name)
    if (source := sources.get(game.strip().lower())) is None:
        raise UserError(f"--like takes one of {', '.join(sources)}; not {quote(game)}")
    return source


def _join(game: str) -> str:
    package = f"{SHIPPED}.{game}."
    imports: dict[str, set[str]] = defaultdict(set)  # by the words that come before the names
    sections: dict[str, str] = {}

    def add(module: str) -> None:
        file = resources.files(SHIPPED) / game / f"{module}.py"
        if not file.is_file():
            raise _NotCopyableError
        text = file.read_text("utf-8")
        tree, start = ast.parse(text), 0
        about = ast.get_docstring(tree) or ""
        for node in tree.body[bool(about) :]:
            if isinstance(node, ast.Import):
                imports.update({f"import {ast.unparse(alias)}": set() for alias in node.names})
                needed = [alias.name for alias in node.names]
            elif not isinstance(node, ast.ImportFrom):
                break
            elif (source := node.module or "").startswith(package):
                if source.removeprefix(package) not in sections:
                    add(source.removeprefix(package))
                needed = []
            else:
                imports[f"from {source} import"].update(map(ast.unparse, node.names))
                needed = [source]
            if any(
                n != "cardlab" and n.split(".")[0] not in sys.stdlib_module_names for n in needed
            ):
                raise _NotCopyableError
            start = node.end_lineno or start
        heading = "".join(f"# {line}".rstrip() + "\n" for line in about.splitlines())
        body = "\n".join(text.split("\n")[start:]).strip()
        sections[module] = heading + "\n" * (1 + body.startswith(("class ", "def ", "@"))) + body

    add("game")
    top = f'"""A copy of {game}. Change the rules, then test them: cardlab check {game}.py"""'
    return f"{top}\n\n{_import_lines(imports)}\n\n" + "\n\n\n".join(sections.values()) + "\n"


def _import_lines(imports: dict[str, set[str]]) -> str:
    """Return the imports in the usual order, the standard library's first."""
    groups: dict[tuple[bool, bool], list[str]] = defaultdict(list)
    for start in sorted(imports, key=lambda start: (start.startswith("from"), start)):
        names = sorted(imports[start], key=lambda name: (not name.isupper(), name))
        line = f"{start} {', '.join(names)}".rstrip()
        if len(line) > _LINE_LENGTH:
            line = f"{start} (\n" + "".join(f"    {name},\n" for name in names) + ")"
        module = start.split()[1]
        groups[module != "__future__", module == "cardlab"].append(line)
    return "\n\n".join("\n".join(groups[key]) for key in sorted(groups))
