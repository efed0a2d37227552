"""Turn a `match` statement into `if` statements, since mypyc must know a pattern's class."""

from __future__ import annotations

import ast
from collections.abc import Callable

from cardlab.compiler.declared_types import call, member, name


class TranslationError(Exception):
    """Some code that the compiler leaves to the interpreter. The text says what to change."""

    def __init__(self, node: ast.AST, what: str) -> None:
        super().__init__(what)
        self.line: int | None = getattr(node, "lineno", None)


def injected(value: object) -> ast.expr:
    """Return an expression for any object, whatever the code calls by its name."""
    return ast.Constant(value)  # type: ignore[arg-type]


def as_ifs(
    statement: ast.Match, subject: str, parts_of: Callable[[ast.expr], tuple[str, ...] | None]
) -> list[ast.stmt]:
    """`parts_of` gives the parts of a kind of action, and None for any other class."""

    def test(pattern: ast.pattern, value: ast.expr) -> ast.expr:
        match pattern:
            case ast.MatchValue(wanted):
                return ast.Compare(value, [ast.Eq()], [wanted])
            case ast.MatchSingleton(only):
                return ast.Compare(value, [ast.Is()], [ast.Constant(only)])
            case ast.MatchOr(options):
                return ast.BoolOp(ast.Or(), [test(option, value) for option in options])
            case ast.MatchAs(inner, variable):
                tests = [test(inner, value)] if inner else []
                if variable:
                    bound = ast.NamedExpr(ast.Name(variable, ast.Store()), value)
                    tests.append(ast.Compare(bound, [ast.Is()], [name(variable)]))
                return _all_of(tests)
            case ast.MatchClass(kind, positional, keywords, by_keyword):
                parts = parts_of(kind) or ()
                if len(positional) <= len(parts) and set(keywords) <= set(parts):
                    pairs = [*zip(parts, positional, strict=False)]
                    pairs += zip(keywords, by_keyword, strict=True)
                    within = [test(inner, member(value, part)) for part, inner in pairs]
                    return _all_of([call(injected(isinstance), value, kind), *within])
        raise TranslationError(pattern, "matches a pattern other than a value or a kind of action")

    rest: list[ast.stmt] = []
    for case in reversed(statement.cases):
        tests = [test(case.pattern, name(subject)), *([case.guard] if case.guard else [])]
        rest = [ast.If(_all_of(tests), case.body, rest)]
    return [ast.Assign([ast.Name(subject, ast.Store())], statement.subject), *rest]


def _all_of(tests: list[ast.expr]) -> ast.expr:
    if len(tests) > 1:
        return ast.BoolOp(ast.And(), tests)
    return tests[0] if tests else ast.Constant(True)
