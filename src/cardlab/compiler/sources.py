"""Find the syntax tree of a function that is running."""

from __future__ import annotations

import ast
import functools
import linecache
from dataclasses import dataclass
from types import CodeType, FunctionType

from cardlab.user_code import file_reads
from cardlab.user_code.reachable import nested

Definition = ast.FunctionDef | ast.Lambda


@dataclass(frozen=True)
class SourceFile:
    tree: ast.Module
    codes: frozenset[CodeType]
    definitions: dict[tuple[str, int], list[Definition]]
    """By name and first line."""
    rebound: frozenset[str]
    """The variables that some function assigns with `global` or `nonlocal`."""


def source_of(function: FunctionType) -> tuple[SourceFile, Definition] | None:
    """Return None if the function has no source, or its file has changed since it was loaded."""
    code = function.__code__
    with file_reads.unobserved():
        linecache.checkcache(code.co_filename)
        file = _parsed("".join(linecache.getlines(code.co_filename)))
    if file is None or code not in file.codes:
        return None
    found = file.definitions.get((code.co_name, code.co_firstlineno), [])
    return (file, found[0]) if len(found) == 1 else None


@functools.lru_cache(32)
def _parsed(text: str) -> SourceFile | None:
    try:
        tree = ast.parse(text)
        codes = frozenset(nested(compile(text, "", "exec", dont_inherit=True)))
    except (SyntaxError, ValueError, RecursionError):
        return None
    definitions: dict[tuple[str, int], list[Definition]] = {}
    rebound: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Lambda):
            definitions.setdefault(("<lambda>", node.lineno), []).append(node)
        elif isinstance(node, ast.FunctionDef):
            first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
            definitions.setdefault((node.name, first), []).append(node)
        elif isinstance(node, ast.Global | ast.Nonlocal):
            rebound.update(node.names)
    return SourceFile(tree, codes, definitions, frozenset(rebound))
