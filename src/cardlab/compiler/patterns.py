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

    def steps(pattern: ast.pattern, value: ast.expr) -> tuple[list[ast.expr], list[ast.expr]]:
        """Return a pattern's tests, and the assignments that follow only if all of them pass."""
        match pattern:
            case ast.MatchValue(wanted):
                return [ast.Compare(value, [ast.Eq()], [wanted])], []
            case ast.MatchSingleton(only):
                return [ast.Compare(value, [ast.Is()], [ast.Constant(only)])], []
            case ast.MatchOr(options):
                each = [steps(option, value) for option in options]
                passes = ast.BoolOp(ast.Or(), [_all_of(tests) for tests, _ in each])
                binds = ast.BoolOp(ast.Or(), [_all_of(tests + bound) for tests, bound in each])
                return [passes], [binds] if each[0][1] else []
            case ast.MatchAs(inner, variable):
                tests, bound = steps(inner, value) if inner else ([], [])
                if variable:
                    assigned = ast.NamedExpr(ast.Name(variable, ast.Store()), value)
                    bound.append(ast.Compare(assigned, [ast.Is()], [name(variable)]))
                return tests, bound
            case ast.MatchClass(kind, positional, keywords, by_keyword):
                parts = parts_of(kind) or ()
                if len(positional) <= len(parts) and set(keywords) <= set(parts):
                    tests, bound = [call(injected(isinstance), value, kind)], []
                    named = [*parts[: len(positional)], *keywords]
                    for part, inner in zip(named, positional + by_keyword, strict=True):
                        more_tests, more_bound = steps(inner, member(value, part))
                        tests, bound = tests + more_tests, bound + more_bound
                    return tests, bound
        raise TranslationError(pattern, "matches a pattern other than a value or a kind of action")

    rest: list[ast.stmt] = []
    for case in reversed(statement.cases):
        tests, bound = steps(case.pattern, name(subject))
        guard = [case.guard] if case.guard else []
        rest = [ast.If(_all_of(tests + bound + guard), case.body, rest)]
    return [ast.Assign([ast.Name(subject, ast.Store())], statement.subject), *rest]


def _all_of(tests: list[ast.expr]) -> ast.expr:
    if len(tests) > 1:
        return ast.BoolOp(ast.And(), tests)
    return tests[0] if tests else ast.Constant(True)
