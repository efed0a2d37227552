"""The variables of a function or a comprehension, and their names in the generated code."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from cardlab.compiler.sources import Definition

COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp


@dataclass
class Scope:
    number: int
    parent: Scope | None
    variables: set[str]
    is_function: bool = True
    kept: set[str] = field(default_factory=set)
    """The variables whose names stay as they are."""

    def owner(self, variable: str) -> Scope | None:
        if variable in self.variables:
            return self
        return self.parent.owner(variable) if self.parent else None

    def function(self) -> Scope:
        return self if self.is_function or self.parent is None else self.parent.function()


def parameters(definition: Definition) -> list[ast.arg]:
    given = definition.args
    starred = [each for each in (given.vararg, given.kwarg) if each]
    return [*given.posonlyargs, *given.args, *given.kwonlyargs, *starred]


def variables_of(definition: Definition) -> set[str]:
    """Return a function's own variables, its parameters among them."""
    found, outer = {each.arg for each in parameters(definition)}, set[str]()
    body = definition.body if isinstance(definition.body, list) else [definition.body]
    for node in own_nodes(body):
        match node:
            case ast.Name(variable, ast.Store() | ast.Del()) | ast.FunctionDef(variable):
                found.add(variable)
            case ast.MatchAs(name=str(variable)) | ast.ExceptHandler(name=str(variable)):
                found.add(variable)
            case ast.Global(names) | ast.Nonlocal(names):
                outer.update(names)
    return found - outer


def inner_functions(definition: Definition) -> dict[str, Definition]:
    """Return the functions within one, by name, if nothing else in it is given that name."""
    found, assigned = dict[str, Definition](), Counter[str]()
    for node in ast.walk(definition):
        pairs: Iterable[tuple[ast.expr, ast.expr]] = ()
        match node:
            case ast.Name(text, ast.Store()) | ast.arg(text) | ast.MatchAs(name=str(text)):
                assigned[text] += 1
            case ast.FunctionDef(text):
                assigned[text] += 1
                found[text] = node
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                pairs = zip(targets, values, strict=False)
            case ast.Assign([target], value):
                pairs = [(target, value)]
        for target, value in pairs:
            if isinstance(target, ast.Name) and isinstance(value, ast.Lambda):
                found[target.id] = value
    return {text: inner for text, inner in found.items() if assigned[text] == 1}


def outer_names(node: ast.AST) -> set[str]:
    """Return the names that an expression takes from the code around it."""
    if isinstance(node, ast.Name):
        return {node.id}
    found = set[str]().union(*map(outer_names, ast.iter_child_nodes(node)))
    if isinstance(node, ast.Lambda):
        return found - variables_of(node) | outer_names(node.args)
    if isinstance(node, COMPREHENSIONS):
        own = (outer_names(clause.target) for clause in node.generators)
        return found.difference(*own) | outer_names(node.generators[0].iter)
    return found


def own_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Walk some code, but not the functions in it, nor the variables of its comprehensions."""
    for node in nodes:
        yield node
        if isinstance(node, ast.comprehension):
            yield from own_nodes([node.iter, *node.ifs])
        elif not isinstance(node, ast.FunctionDef | ast.Lambda):
            yield from own_nodes(ast.iter_child_nodes(node))
