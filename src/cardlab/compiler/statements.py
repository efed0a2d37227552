"""Translate a function's statements, and the functions within it."""

from __future__ import annotations

import ast
import copy
from typing import Any

from cardlab.compiler.calls import Calls
from cardlab.compiler.declared_types import ANY, INT, LIST, RULES, Typed, call, name
from cardlab.compiler.expressions import as_list, is_kind
from cardlab.compiler.patterns import TranslationError, as_ifs, injected
from cardlab.compiler.scopes import outer_names, own_nodes, parameters, variables_of
from cardlab.compiler.sources import Definition

RETURNED = "return"
"""The variable by which the type of a function's result is kept."""


class Statements(Calls):
    def function_body(self, definition: Definition) -> list[ast.stmt]:
        """Translate the body of the function whose scope this is, and declare its variables."""
        given = definition.body
        body: list[ast.stmt] = [*given] if isinstance(given, list) else [ast.Return(given)]
        yields = any(isinstance(node, ast.Yield) for node in own_nodes(body))
        if yields or self.scope.parent is not None:
            self.program.note_type(self._result(), ANY)
        if not isinstance(body[-1], ast.Return | ast.Raise):
            body.append(ast.Return(None))
        if yields:  # mypyc would take a stray StopIteration for the generator's end
            stray = ast.ExceptHandler(
                injected(StopIteration), None, [ast.Raise(injected(RuntimeError))]
            )
            body = [ast.Try(body, [stray], [], [])]
        translated = self._block(body)
        declared: list[ast.stmt] = []
        for text in sorted(self.scope.variables - {each.arg for each in parameters(definition)}):
            key, generated = self.variable(text) or (None, "")
            declared.append(
                ast.AnnAssign(name(generated), name(self.program.type_of(key)), None, 1)
            )
        return declared + translated

    def _result(self) -> object:
        return self.function, self.scope.number, RETURNED

    def _block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        translated: list[ast.stmt] = []
        for statement in statements:
            self.keeps_nothing = _keeps_nothing(statement)
            handler = getattr(self, f"_run_{type(statement).__name__.lower()}", None)
            if isinstance(statement, ast.Pass | ast.Break | ast.Continue):
                translated.append(statement)
            elif isinstance(statement, ast.Import | ast.ImportFrom):
                raise TranslationError(statement, "imports; move that to the top of the file")
            elif handler is None:
                raise TranslationError(statement, f"has a {type(statement).__name__} statement")
            else:
                translated += handler(statement) or [ast.Pass()]
        return translated

    def _temporary(self) -> str:
        text = f"{len(self.scope.variables)}_held"
        self.scope.variables.add(text)
        return text

    def _run_expr(self, node: ast.Expr) -> list[ast.stmt]:
        return [] if isinstance(node.value, ast.Constant) else [ast.Expr(self.loose(node.value))]

    def _run_global(self, node: ast.Global) -> list[ast.stmt]:
        return []

    def _run_nonlocal(self, node: ast.Nonlocal) -> list[ast.stmt]:
        found = [self.variable(text) for text in node.names]
        if None in found:
            raise TranslationError(node, "assigns a variable of the function that made it")
        return [ast.Nonlocal([each[1] for each in found if each])]

    def _run_return(self, node: ast.Return) -> list[ast.stmt]:
        value = self.translate(node.value or ast.Constant(None))
        return [ast.Return(value.as_type(self.program.note_type(self._result(), value.type)))]

    # Assignments

    def _run_assign(self, node: ast.Assign) -> list[ast.stmt]:
        match node.targets, node.value:
            case [ast.Tuple(targets)], ast.Tuple(values) if len(targets) == len(values) and not any(
                isinstance(each, ast.Starred) for each in (*targets, *values)
            ):
                held = [self._temporary() for _ in values]
                steps = [*zip([ast.Name(text, ast.Store()) for text in held], values, strict=True)]
                pairs = [*steps, *zip(targets, map(name, held), strict=True)]
                return [self._assign(target, self.translate(value)) for target, value in pairs]
            case [ast.Tuple() | ast.List() as target], value:
                return self._unpack(target, self.translate(as_list(value)))
            case [ast.Attribute()], ast.Lambda():  # compiled, it could not be copied
                raise TranslationError(node, "keeps a lambda in an attribute; write a method")
            case [target], value:
                return [self._assign(target, self.translate(value))]
        shared = self._temporary()
        each = [ast.Assign([target], name(shared)) for target in node.targets]
        return self._block([ast.Assign([name(shared)], node.value), *each])

    def _unpack(self, target: ast.Tuple | ast.List, value: Typed) -> list[ast.stmt]:
        """In `a, b[a] = pair`, mypyc would work out the second target before it set the first."""
        held: list[ast.expr] = []
        steps: list[ast.stmt] = []
        for item in target.elts:
            holder = name(self._temporary())
            held.append(ast.Starred(holder) if isinstance(item, ast.Starred) else holder)
            steps.append(
                ast.Assign([item.value if isinstance(item, ast.Starred) else item], holder)
            )
        return [self._assign(ast.Tuple(held, ast.Store()), value), *self._block(steps)]

    def _assign(self, node: ast.expr, value: Typed) -> ast.stmt:
        target = self.target(node, value.type)
        declared = ANY
        if isinstance(node, ast.Name) and (found := self.variable(node.id)):
            declared = self.program.type_of(found[0])
        elif isinstance(node, ast.Attribute) and value.type == INT and node.attr == "turn":
            declared = INT
        return ast.Assign([target], value.as_type(declared))

    def _run_annassign(self, node: ast.AnnAssign) -> list[ast.stmt]:
        return [self._assign(node.target, self.translate(node.value))] if node.value else []

    def _run_augassign(self, node: ast.AugAssign) -> list[ast.stmt]:
        target = node.target
        is_slot = isinstance(target, ast.Attribute) and self.own_type(target.value) == RULES
        if not isinstance(target, ast.Name) and not is_slot:
            return [ast.AugAssign(self._any_target(target), node.op, self.loose(node.value))]
        old = self.translate(target)
        if old.type == INT:  # which has no operators that work in place
            return [self._assign(target, self.translate(ast.BinOp(target, node.op, node.value)))]
        held = self._temporary()
        steps = [self._assign(ast.Name(held, ast.Store()), Typed(old.node, ANY))]
        steps.append(ast.AugAssign(self._any_target(name(held)), node.op, self.loose(node.value)))
        new, grows = self.translate(name(held)), old.type == LIST and isinstance(node.op, ast.Add)
        if grows:
            new = Typed(call("cast", name(LIST), new.node), LIST)
        return [*steps, self._assign(target, new)]

    def _any_target(self, node: ast.expr) -> Any:
        return self.target(node, ANY)

    def _run_delete(self, node: ast.Delete) -> list[ast.stmt]:
        if not all(isinstance(target, ast.Subscript) for target in node.targets):
            raise TranslationError(node, "deletes a variable or an attribute")
        return [ast.Delete([self.target(target, ANY) for target in node.targets])]

    # Control

    def _run_if(self, node: ast.If) -> list[ast.stmt]:
        return [ast.If(self.condition(node.test), self._block(node.body), self._block(node.orelse))]

    def _run_while(self, node: ast.While) -> list[ast.stmt]:
        test, body = self.condition(node.test), [_POLL, *self._block(node.body)]
        return [ast.While(test, body, self._block(node.orelse))]

    def _run_for(self, node: ast.For) -> list[ast.stmt]:
        held = self._temporary()
        match node.iter:
            case ast.GeneratorExp(item, [_] as given):
                with self.clauses(given) as (clause,):
                    skips = [ast.If(test, [ast.Pass()], [ast.Continue()]) for test in clause.ifs]
                    value = self.translate(item)
                counter, source, first = clause.target, clause.iter, [_POLL, *skips]
            case _:
                source, found = self.iterated(node.iter)
                # mypyc's variable runs on past the end of a range, so the rules' is set from it.
                counter = self.target(ast.Name(held, ast.Store()), found)
                value, first = self.translate(name(held)), [] if found == INT else [_POLL]
        body = [*first, self._assign(node.target, value), *self._block(node.body)]
        return [ast.For(counter, source, body, self._block(node.orelse))]

    def _run_match(self, node: ast.Match) -> list[ast.stmt]:
        return self._block(as_ifs(node, self._temporary(), self._parts_of))

    def _parts_of(self, kind: ast.expr) -> tuple[str, ...] | None:
        constant = self.constant(kind)
        value: Any = constant and self.program.constants.peek(constant)
        return tuple(value.parts) if value is not None and is_kind(value) else None

    def _run_raise(self, node: ast.Raise) -> list[ast.stmt]:
        if node.cause is not None:
            raise TranslationError(node, "has raise ... from")
        return [ast.Raise(node.exc and self.loose(node.exc), None)]

    def _run_assert(self, node: ast.Assert) -> list[ast.stmt]:
        checked = ast.Assert(self.condition(node.test), node.msg and self.loose(node.msg))
        return [checked] if __debug__ else []

    def _run_try(self, node: ast.Try) -> list[ast.stmt]:
        if any(handler.name for handler in node.handlers):  # whose text could differ when compiled
            raise TranslationError(node, "gives a name to an exception that it catches")
        body = self._block(node.body)
        handlers = [
            ast.ExceptHandler(each.type and self.loose(each.type), None, self._block(each.body))
            for each in node.handlers
        ]
        return [ast.Try(body, handlers, self._block(node.orelse), self._block(node.finalbody))]

    # Functions within functions

    def _run_functiondef(self, node: ast.FunctionDef) -> list[ast.stmt]:
        if node.decorator_list:
            raise TranslationError(node, f"decorates {node.name}; move that out of the function")
        generated, defaults = f"inner_{self.scopes_made}", self._defaults(node)
        with self.inside(variables_of(node), True):
            arguments = self._own_parameters(node, defaults, name(ANY))
            inner = function_def(generated, arguments, self.function_body(node), ANY)
        return [inner, self._assign(ast.Name(node.name, ast.Store()), Typed(name(generated), ANY))]

    def _on_lambda(self, node: ast.Lambda) -> Typed:
        if any(isinstance(each, ast.NamedExpr | ast.Yield) for each in own_nodes([node.body])):
            raise TranslationError(node, "has := or yield in a lambda")
        defaults = self._defaults(node)
        owners = {
            text: self.scope.owner(text)
            for text in sorted(outer_names(node.body) - variables_of(node))
        }
        items = [text for text, owner in owners.items() if owner and not owner.is_function]
        if items and (node not in self.keys or node.args.vararg):
            raise TranslationError(
                node,
                f"has a lambda that keeps {items[0]}; give it the parameter {items[0]}={items[0]}",
            )
        with self.inside(variables_of(node), True):
            arguments = self._own_parameters(node, defaults, None)
            # mypyc loses the variables of a comprehension. A key is used at once, so it can be
            # given their values instead.
            for _, generated in filter(None, map(self.variable, items)):
                arguments.args.append(ast.arg(generated))
                arguments.defaults.append(name(generated))
            return Typed(ast.Lambda(arguments, self.loose(node.body)), ANY)

    def _defaults(self, node: Definition) -> list[ast.expr]:
        if node.args.kwonlyargs or node.args.kwarg:
            raise TranslationError(node, "defines a function with keyword-only parameters")
        return [self.loose(default) for default in node.args.defaults]

    def _own_parameters(
        self, node: Definition, defaults: list[ast.expr], annotation: ast.expr | None
    ) -> ast.arguments:
        # A caller may name them, so they keep their names.
        self.scope.kept = {each.arg for each in parameters(node)}
        if clash := self.scope.kept & _NAMES_IN_USE:
            raise TranslationError(
                node, f"has a parameter called {min(clash)}; call it something else"
            )
        arguments = copy.deepcopy(node.args)
        arguments.defaults = defaults
        for each in [*arguments.posonlyargs, *arguments.args, *filter(None, [arguments.vararg])]:
            each.annotation = annotation
            self.program.note_type((self.function, self.scope.number, each.arg), ANY)
        return arguments


_POLL = ast.Expr(call("cl_poll"))
_NAMES_IN_USE = {"Any", "all", "any", "bool", "cast", "int", "len", "list", "next", "range", "set"}
_NAMES_IN_USE |= {"tuple", "type"}


def _keeps_nothing(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(attr="append" | "insert" | "setdefault"))):
            return False
    return isinstance(statement, ast.Expr | ast.Return)


def function_def(
    called: str, arguments: ast.arguments, body: list[ast.stmt], returned: str
) -> ast.FunctionDef:
    definition = ast.parse(f"def {called}() -> {returned}: pass").body[0]
    assert isinstance(definition, ast.FunctionDef)
    definition.args, definition.body = arguments, body
    return definition
