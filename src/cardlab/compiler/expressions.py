"""Translate a function's expressions into ones that mypyc compiles with Python's exact meaning."""

from __future__ import annotations

import ast
import builtins
import contextlib
import inspect
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import FunctionType, ModuleType
from typing import Any, Protocol

from cardlab.cards.deck import Deck
from cardlab.compiler.constants import GAME, Constant, Constants
from cardlab.compiler.declared_types import (
    ANY,
    ATTRIBUTES,
    BOOL,
    BOT,
    INT,
    LIST,
    RULES,
    VIEW,
    Typed,
    call,
    cast,
    from_engine,
    member,
    name,
)
from cardlab.compiler.patterns import TranslationError
from cardlab.compiler.scopes import Scope, outer_names
from cardlab.compiler.sources import Definition, SourceFile
from cardlab.core.named.actions import Action
from cardlab.core.state import View
from cardlab.user_code.reachable import nested

_WHOLE_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod)
_BIT_OPERATORS = (ast.BitAnd, ast.BitOr, ast.BitXor, ast.LShift, ast.RShift)
_ORDER = (ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_LITERALS = (str, bytes, float, type(None))
_MISSING: Any = object()


class Program(Protocol):
    """What a function's translation needs of the module that it goes into."""

    constants: Constants
    subject: type
    """The class of the rules or of the bot."""
    stored: set[str]
    """The attributes that the code may assign to its `self`."""

    def type_of(self, variable: object) -> str: ...

    def note_type(self, variable: object, found: str) -> str:
        """Say that a variable is given a value of some type. Return the type that it now has."""

    def direct_call(
        self, function: FunctionType, given: list[Typed], named: dict[str, Typed]
    ) -> Typed | None:
        """Return a call to a function's compiled form, or None if it cannot be called so."""


@dataclass
class Expressions:
    program: Program
    function: FunctionType
    file: SourceFile
    scope: Scope
    inner: dict[str, Definition]
    """The functions within this one, by name."""
    scopes_made: int = 1
    keeps_nothing: bool = False
    """Whether the statement in hand is done with any generator expression in it when it ends."""
    keys: set[ast.expr] = field(default_factory=set)
    """The expressions that are given to a call as its `key`."""

    def translate(self, node: ast.expr) -> Typed:
        if (constant := self.constant(node)) is not None:
            return self.load(constant)
        handler = getattr(self, f"_on_{type(node).__name__.lower()}", None)
        if handler is None:
            raise TranslationError(node, f"has an expression of the kind {type(node).__name__}")
        translated: Typed = handler(node)
        return translated

    def loose(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.Starred):
            return ast.Starred(self.loose(as_list(node.value)), ast.Load())
        return self.translate(node).loose()

    def condition(self, node: ast.expr) -> ast.expr:
        """Translate an expression of which only the truth matters."""
        if isinstance(node, ast.BoolOp):
            return ast.BoolOp(node.op, [self._truth(value) for value in node.values])
        found = self.translate(node)
        is_fixed = isinstance(node, ast.Constant)  # mypy would take a branch to be unreachable
        return found.node if found.type in (BOOL, INT, LIST) and not is_fixed else found.loose()

    def _truth(self, node: ast.expr) -> ast.expr:
        return call("bool", self.condition(node))

    # Variables and constants

    def variable(self, text: str) -> tuple[object, str] | None:
        """Return the key of a local variable's type, and its generated name; None for a global."""
        owner = self.scope.owner(text)
        if owner is None:
            return None
        generated = text if text in owner.kept else f"v{owner.number}_{text}"
        return (self.function, owner.number, text), generated

    @contextlib.contextmanager
    def inside(self, variables: set[str], is_function: bool) -> Iterator[None]:
        outer = self.scope
        self.scope = Scope(self.scopes_made, outer, variables, is_function)
        self.scopes_made += 1
        yield
        self.scope = outer

    def own_type(self, node: ast.expr) -> str | None:
        """Return `RULES` or `BOT` if an expression is a variable that holds `self`."""
        found = self.variable(node.id) if isinstance(node, ast.Name) else None
        known = found and self.program.type_of(found[0])
        return known if known in (RULES, BOT) else None

    def class_member(self, attribute: str) -> Any:
        """Return what `self.attribute` finds in the class, if the code never assigns it."""
        if attribute in self.program.stored:
            return _MISSING
        return inspect.getattr_static(self.program.subject, attribute, _MISSING)

    def constant(self, node: ast.expr) -> Constant | None:
        """Return the constant that an expression is, if it keeps its value all through a run."""
        match node:
            case ast.Constant(value) if not isinstance(value, (int, *_LITERALS)):
                return Constant.of(value)
            case ast.Name(text) if self.variable(text) is None and text not in self.file.rebound:
                found = self._outer_variable(node, text)
                is_assigned = text in self.program.stored and text in self.function.__globals__
                if not is_assigned or callable(self.program.constants.peek(found)):
                    return found  # but another module may say `helpers.trump = suit`
            case ast.Tuple(items) if all(_is_literal(item) for item in items):
                return Constant(("tuple", ast.dump(node)), Constant.of(ast.literal_eval(node)).find)
            case ast.Attribute(owner, attribute) if self.own_type(owner):
                if attribute == "game" and attribute not in self.program.stored:
                    return GAME
                in_class = self.class_member(attribute)
                if in_class is not _MISSING and not hasattr(type(in_class), "__get__"):
                    return Constant.of(self.program.subject).attribute(attribute)
            case ast.Attribute(owner, attribute) if (of := self.constant(owner)) is not None:
                return of.attribute(attribute) if self._is_fixed(of, attribute) else None
            case ast.Subscript(owner, ast.Constant(str(key))):
                of = self.constant(owner)
                settings = GAME.attribute("settings")
                if of and of.key == settings.key and key in self.program.constants.peek(settings):
                    return of.item(key)
        return None

    def _outer_variable(self, node: ast.expr, text: str) -> Constant:
        free = self.function.__code__.co_freevars
        if text in free:
            cell = (self.function.__closure__ or ())[free.index(text)]
            return Constant.of(cell).attribute("cell_contents")
        for space in self.function.__globals__, vars(builtins):
            if text in space:
                return Constant.in_namespace(space, text)
        raise TranslationError(node, f"names {text}, which is not defined")

    def _is_fixed(self, owner: Constant, attribute: str) -> bool:
        value = self.program.constants.peek(owner)
        if owner is GAME:
            is_method = inspect.isfunction(getattr(type(value), attribute, None))
            return is_method or attribute in ("settings", "seats")
        if isinstance(value, ModuleType):
            return callable(vars(value).get(attribute))
        if type(value) is Deck or is_kind(value):
            self.program.constants.assume(owner)
            return hasattr(value, attribute)
        return False

    def load(self, constant: Constant) -> Typed:
        return Typed(self.program.constants.node(constant), ANY)

    def global_variable(self, text: str) -> ast.Subscript:
        space = self.load(Constant.of(self.function.__globals__)).loose()
        return ast.Subscript(space, ast.Constant(text), ast.Load())

    def _on_name(self, node: ast.Name) -> Typed:
        if (found := self.variable(node.id)) is not None:
            return Typed(name(found[1]), self.program.type_of(found[0]))
        if node.id in self.function.__code__.co_freevars or (
            node.id not in self.function.__globals__ and hasattr(builtins, node.id)
        ):
            raise TranslationError(node, f"names {node.id}, which another function assigns")
        return Typed(self.global_variable(node.id), ANY)

    def _on_constant(self, node: ast.Constant) -> Typed:
        return Typed(node, {int: INT, bool: BOOL}.get(type(node.value), ANY))

    def _on_namedexpr(self, node: ast.NamedExpr) -> Typed:
        value = self.translate(node.value)
        if (found := self.variable(node.target.id)) is None:
            raise TranslationError(node, "assigns a global variable with :=")
        declared = self.program.note_type(found[0], value.type)
        return Typed(ast.NamedExpr(name(found[1]), value.as_type(declared)), declared)

    # Attributes and items

    def _on_attribute(self, node: ast.Attribute) -> Typed:
        owner, attribute = self.translate(node.value), plain_name(node)
        if owner.type == RULES and attribute in self.program.stored:
            if not hasattr(self.program.subject, attribute):
                return Typed(call("cl_set", member(owner.node, f"a_{attribute}")), ANY)
        elif attribute in ATTRIBUTES.get(owner.type, ()) and self._is_engines(owner, attribute):
            return from_engine(member(owner.node, attribute), ATTRIBUTES[owner.type][attribute])
        elif owner.type in (RULES, BOT):
            found = self.class_member(attribute)
            getter = found.fget if type(found) is property else None
            if isinstance(getter, FunctionType) and (
                direct := self.program.direct_call(getter, [owner], {})
            ):
                return direct
        elif owner.type == VIEW and not hasattr(View, attribute):
            return Typed(call(member(owner.node, "_attribute"), ast.Constant(attribute)), ANY)
        elif owner.type == ANY and attribute in self._parts():
            met = self.load(Constant(("parts", attribute), Constant.of([None] * 512).find))
            return Typed(call("cl_part", owner.loose(), ast.Constant(attribute), met.node), ANY)
        return Typed(member(owner.loose(), attribute), ANY)

    def _parts(self) -> set[str]:
        """Return the names of the parts of the game's actions."""
        kinds = getattr(self.program.constants.peek(GAME).actions, "kinds", ())
        return {part for kind in kinds for part in kind.parts}

    def _is_engines(self, owner: Typed, attribute: str) -> bool:
        """Return whether the rules or the bot leave one of the engine's members as it is."""
        own = (base for base in self.program.subject.__mro__ if not is_engine_class(base))
        return owner.type not in (RULES, BOT) or not any(attribute in vars(base) for base in own)

    def _on_subscript(self, node: ast.Subscript) -> Typed:
        owner = self.translate(node.value)
        if isinstance(node.slice, ast.Slice):
            sliced = ast.Subscript(owner.loose(), self.slice(node.slice), ast.Load())
            return Typed(cast(LIST, sliced), LIST) if owner.type == LIST else Typed(sliced, ANY)
        index = self.translate(node.slice)
        if owner.type == LIST and index.type == INT:
            return Typed(ast.Subscript(owner.node, index.node, ast.Load()), ANY)
        return Typed(ast.Subscript(owner.loose(), index.loose(), ast.Load()), ANY)

    def slice(self, node: ast.expr) -> ast.expr:
        if not isinstance(node, ast.Slice):
            return self.loose(node)
        ends = node.lower, node.upper, node.step
        return ast.Slice(*[end and self.loose(end) for end in ends])

    def _on_slice(self, node: ast.Slice) -> Typed:
        """Translate one of several indexes, as in `grid[:, 0]`."""
        ends = [
            self.loose(end or ast.Constant(None)) for end in (node.lower, node.upper, node.step)
        ]
        return Typed(call(self.load(Constant.of(slice)).loose(), *ends), ANY)

    # Operators

    def _on_binop(self, node: ast.BinOp) -> Typed:
        left, right = self.translate(node.left), self.translate(node.right)
        types, exact = (left.type, right.type), ast.BinOp(left.node, node.op, right.node)
        if types == (INT, INT) and isinstance(node.op, _WHOLE_OPERATORS + _BIT_OPERATORS):
            return Typed(exact, INT)
        if (types, type(node.op)) in (((LIST, LIST), ast.Add), ((LIST, INT), ast.Mult)):
            return Typed(exact, LIST)
        return Typed(ast.BinOp(left.loose(), node.op, right.loose()), ANY)

    def _on_unaryop(self, node: ast.UnaryOp) -> Typed:
        if isinstance(node.op, ast.Not):
            return Typed(ast.UnaryOp(node.op, self._truth(node.operand)), BOOL)
        operand = self.translate(node.operand)
        found = INT if operand.type == INT and isinstance(node.op, ast.USub) else ANY
        return Typed(ast.UnaryOp(node.op, operand.as_type(found)), found)

    def _on_boolop(self, node: ast.BoolOp) -> Typed:
        values = [self.translate(value) for value in node.values]
        shared = _shared_type(values, node.values)
        return Typed(ast.BoolOp(node.op, [value.as_type(shared) for value in values]), shared)

    def _on_ifexp(self, node: ast.IfExp) -> Typed:
        test = self.condition(node.test)
        values = [self.translate(node.body), self.translate(node.orelse)]
        shared = _shared_type(values, [])
        return Typed(ast.IfExp(test, *[value.as_type(shared) for value in values]), shared)

    def _on_compare(self, node: ast.Compare) -> Typed:
        values = [self.translate(value) for value in (node.left, *node.comparators)]
        are_ordered = [isinstance(operator, _ORDER) for operator in node.ops]
        whole = all(are_ordered) and all(value.type == INT for value in values)
        first, *rest = [value.as_type(INT if whole else ANY) for value in values]
        found = BOOL if whole or not any(are_ordered) else ANY
        return Typed(ast.Compare(first, node.ops, rest), found)

    # Displays and comprehensions

    def _on_list(self, node: ast.List) -> Typed:
        return Typed(cast(LIST, ast.List([*map(self.loose, node.elts)], ast.Load())), LIST)

    def _on_tuple(self, node: ast.Tuple) -> Typed:
        return Typed(ast.Tuple([*map(self.loose, node.elts)], ast.Load()), ANY)

    def _on_set(self, node: ast.Set) -> Typed:
        if len(node.elts) > 2 and (frozen := self._frozen(node)):
            return Typed(call("set", frozen.loose()), ANY)
        return Typed(ast.Set([*map(self.loose, node.elts)]), ANY)

    def _frozen(self, node: ast.Set) -> Typed | None:
        """Return the frozenset that Python keeps for a set of literals, which decides its order."""
        with contextlib.suppress(ValueError, TypeError):
            wanted = sorted(map(repr, ast.literal_eval(node)))
            for kept in (
                each for code in nested(self.function.__code__) for each in code.co_consts
            ):
                if isinstance(kept, frozenset) and sorted(map(repr, kept)) == wanted:
                    return self.load(Constant.of(kept))
        return None

    def _on_dict(self, node: ast.Dict) -> Typed:
        pairs = zip(node.keys, node.values, strict=True)
        translated = [(key and self.loose(key), self.loose(value)) for key, value in pairs]
        keys, values = [pair[0] for pair in translated], [pair[1] for pair in translated]
        return Typed(ast.Dict(keys, values), ANY)

    def _on_joinedstr(self, node: ast.JoinedStr) -> Typed:
        parts = ast.List([*map(self.loose, node.values)], ast.Load())
        return Typed(call(self.load(Constant.of("").attribute("join")).loose(), parts), ANY)

    def _on_formattedvalue(self, node: ast.FormattedValue) -> Typed:
        value = self.loose(node.value)
        if conversion := {ord("r"): repr, ord("s"): str, ord("a"): ascii}.get(node.conversion):
            value = call(self.load(Constant.of(conversion)).loose(), value)
        layout = self.loose(node.format_spec or ast.Constant(""))
        return Typed(call(self.load(Constant.of(format)).loose(), value, layout), ANY)

    def _on_listcomp(self, node: ast.ListComp | ast.GeneratorExp) -> Typed:
        with self.clauses(node.generators) as clauses:
            return Typed(cast(LIST, ast.ListComp(self.loose(node.elt), clauses)), LIST)

    def _on_setcomp(self, node: ast.SetComp) -> Typed:
        with self.clauses(node.generators) as clauses:
            return Typed(ast.SetComp(self.loose(node.elt), clauses), ANY)

    def _on_dictcomp(self, node: ast.DictComp) -> Typed:
        with self.clauses(node.generators) as clauses:
            return Typed(ast.DictComp(self.loose(node.key), self.loose(node.value), clauses), ANY)

    def _on_generatorexp(self, node: ast.GeneratorExp) -> Typed:
        """mypyc would work out all of its items at once, so it is left to the interpreter.

        It is given the variables' values. They cannot change before it is used, unless it is kept.
        """
        within = [*ast.walk(node)]
        named = outer_names(node)
        is_plain = not any(isinstance(each, ast.NamedExpr) for each in within)
        if not (self.keeps_nothing and is_plain) or named & {*self.function.__code__.co_freevars}:
            raise TranslationError(node, "keeps a generator expression; write it as a list, in [ ]")
        for each in within:
            if isinstance(each, ast.Attribute):
                plain_name(each)
        shared = sorted(filter(self.variable, named))
        maker = self.python_function(f"lambda {', '.join(shared)}: {ast.unparse(node)}")
        given = (self.loose(name(each)) for each in shared)
        return Typed(call(self.load(Constant.of(maker)).loose(), *given), ANY)

    def python_function(self, text: str) -> FunctionType:
        """Return the lambda that a text spells, with the globals of the function in hand."""
        made = FunctionType(compile(text, "<compiled>", "eval"), self.function.__globals__)()
        assert isinstance(made, FunctionType)
        return made

    @contextlib.contextmanager
    def finishing_generators(self) -> Iterator[None]:
        before, self.keeps_nothing = self.keeps_nothing, True
        yield
        self.keeps_nothing = before

    @contextlib.contextmanager
    def clauses(
        self, given: list[ast.comprehension], may_be_endless: bool = False
    ) -> Iterator[list[ast.comprehension]]:
        targets = (node for clause in given for node in ast.walk(clause.target))
        first = self.iterated(given[0].iter)  # which cannot see the comprehension's variables
        with self.inside({node.id for node in targets if isinstance(node, ast.Name)}, False):
            clauses = []
            for clause in given:
                source, item = first if clause is given[0] else self.iterated(clause.iter)
                target = self.target(clause.target, item)
                tests = [self.condition(test) for test in clause.ifs]
                if may_be_endless and item != INT:
                    tests.insert(0, call("cl_poll"))
                clauses.append(ast.comprehension(target, source, tests, clause.is_async))
            yield clauses

    def iterated(self, node: ast.expr) -> tuple[ast.expr, str]:
        """Return what a loop goes through, and the type of its items."""
        match node:
            case ast.Call(function, [_] | [_, _] as ends, []) if self.is_builtin(function, range):
                if not any(isinstance(end, ast.Starred) for end in ends):
                    found = [self.translate(end) for end in ends]
                    whole = (
                        e.node if e.type == INT else call("cl_index", e.loose()) for e in found
                    )
                    return call("range", *whole), INT
            case ast.Set() if frozen := self._frozen(node):
                return frozen.loose(), ANY
        source = self.translate(node)
        return source.node if source.type == LIST else source.loose(), ANY

    def is_builtin(self, node: ast.expr, wanted: object) -> bool:
        constant = self.constant(node)
        if constant is None or self.program.constants.peek(constant) is not wanted:
            return False
        self.program.constants.assume(constant)
        return True

    def target(self, node: ast.expr, assigned: str) -> ast.expr:
        """Translate the target of an assignment, which is given a value of some type."""
        match node:
            case ast.Name(text):
                if (found := self.variable(text)) is None:
                    return self.global_variable(text)
                self.program.note_type(found[0], assigned)
                return name(found[1])
            case ast.Tuple(items) | ast.List(items):
                return ast.Tuple([self.target(item, ANY) for item in items], ast.Store())
            case ast.Starred(inner):
                return ast.Starred(self.target(inner, ANY), ast.Store())
            case ast.Subscript(owner, index):
                return ast.Subscript(self.loose(owner), self.slice(index), ast.Store())
        assert isinstance(node, ast.Attribute)
        of, attribute = self.translate(node.value), plain_name(node)
        if of.type == RULES and attribute in self.program.stored:
            return member(of.node, f"a_{attribute}")
        is_turn = of.type == RULES and attribute == "turn" and self._is_engines(of, attribute)
        return member(of.node if is_turn else of.loose(), attribute)

    def _on_yield(self, node: ast.Yield) -> Typed:
        return Typed(ast.Yield(node.value and self.loose(node.value)), ANY)


def as_list(node: ast.expr) -> ast.expr:
    """Return a list in place of a generator expression whose items are all taken at once."""
    return ast.ListComp(node.elt, node.generators) if isinstance(node, ast.GeneratorExp) else node


def is_kind(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Action) and value is not Action


def is_engine_class(kind: type) -> bool:
    return kind is object or kind.__module__.startswith("cardlab.core.")


def plain_name(node: ast.Attribute) -> str:
    if node.attr.startswith("__") and not node.attr.endswith("__"):
        raise TranslationError(node, f"names {node.attr}; start that with one underscore, not two")
    return node.attr


def _is_literal(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, (int, *_LITERALS))


def _shared_type(values: list[Typed], tested: list[ast.expr]) -> str:
    types = {value.type for value in values}
    is_fixed = any(isinstance(node, ast.Constant) for node in tested)
    return types.pop() if len(types) == 1 and not is_fixed else ANY
