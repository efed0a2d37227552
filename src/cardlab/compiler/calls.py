"""Translate calls: directly to the engine and to compiled functions, and else as Python would."""

from __future__ import annotations

import ast
import builtins
import inspect
import math
import operator
import statistics
from collections import Counter, defaultdict
from types import FunctionType
from typing import Any

from cardlab.cards.deck import Deck
from cardlab.compiler.constants import GAME, Constant
from cardlab.compiler.declared_types import (
    ANY,
    BOOL,
    BOT,
    INT,
    LIST,
    METHODS,
    RULES,
    TABLE,
    VIEW,
    Typed,
    call,
    cast,
    from_engine,
    member,
)
from cardlab.compiler.expressions import Expressions, as_list, is_kind, plain_name
from cardlab.compiler.patterns import TranslationError, injected
from cardlab.compiler.scopes import outer_names
from cardlab.core.game import Game

# Each of these goes through all of its first argument at once, so a list may stand for a generator.
_EXHAUSTING = (
    Counter,
    dict,
    frozenset,
    list,
    max,
    min,
    set,
    sorted,
    sum,
    tuple,
    math.fsum,
    math.prod,
    statistics.fmean,
    statistics.mean,
    statistics.median,
)
_NEEDING_A_FRAME = tuple(
    getattr(builtins, each) for each in ["dir", "eval", "exec", "globals", "locals"]
)
# The table's methods that end in `*duties`, with how many arguments come first, and their types.
_WITH_DUTIES = {"follow": (1, LIST), "play_following": (3, INT)}

# The methods that take a zone's name, and the attribute that holds the seat that they default to.
_DEFAULT_SEATS = {
    (RULES, "zone"): "turn",
    (RULES, "cards"): "turn",
    (VIEW, "cards"): "seat",
    (TABLE, "zone"): "",
}


class Calls(Expressions):
    def _on_call(self, node: ast.Call) -> Typed:
        function = node.func
        self.keys.update(each.value for each in node.keywords if each.arg == "key")
        if (constant := self.constant(function)) is not None:
            return self._call_constant(node, constant)
        if isinstance(function, ast.Attribute):
            return self._call_method(node, function)
        if not self._may_recur(function):
            return self._generic(node, self.loose(function))
        # Python counts the depth of this call, where native code would overflow the stack.
        through = self.load(Constant.of(operator.call)).loose()
        return self._generic(node, through, self.loose(function))

    def _generic(self, node: ast.Call, callee: ast.expr, *first: ast.expr) -> Typed:
        given = [*first, *map(self.loose, node.args)]
        named = [ast.keyword(each.arg, self.loose(each.value)) for each in node.keywords]
        return Typed(ast.Call(callee, given, named), ANY)

    def _call_function(
        self, node: ast.Call, function: Any, constant: Constant, *first: Typed
    ) -> Typed:
        if not isinstance(function, FunctionType) or not _is_simple(node):
            return self._generic(node, self.load(constant).loose(), *(f.loose() for f in first))
        given = [*first, *map(self.translate, node.args)]
        named = {str(each.arg): self.translate(each.value) for each in node.keywords}
        if direct := self.program.direct_call(function, given, named):
            self.program.constants.assume(constant)
            return direct
        keywords = [ast.keyword(key, value.loose()) for key, value in named.items()]
        loose = [value.loose() for value in given]
        return Typed(ast.Call(self.load(constant).loose(), loose, keywords), ANY)

    def _call_constant(self, node: ast.Call, constant: Constant) -> Typed:
        value = self.program.constants.peek(constant)
        if any(value is each for each in (*_NEEDING_A_FRAME, super, vars)):
            raise TranslationError(node, f"calls {value.__name__}")
        if value is defaultdict and node.args and isinstance(node.args[0], ast.Lambda):
            return self._generic(
                _with_first(node, self._interpreted(node.args[0])), self.load(constant).loose()
            )
        owner = self.constant(node.func.value) if isinstance(node.func, ast.Attribute) else None
        of: Any = owner and self.program.constants.peek(owner)
        each = is_kind(of) and value == of.each
        is_exhausted = each or any(value is known for known in _EXHAUSTING)
        if is_exhausted and node.args and isinstance(node.args[0], ast.GeneratorExp):
            self.program.constants.assume(constant)
            if value in (max, min) and _takes_turns(node.args[0], node.keywords):
                with self.finishing_generators():
                    return self._generic(node, self.load(constant).loose())
            node = _with_first(node, as_list(node.args[0]))
        special = None
        if _is_simple(node):
            if is_kind(value):
                special = self._make_action(node, constant)
            elif owner and each and len(node.args) == 1 and not node.keywords:
                special = self._each_action(node.args[0], owner)
            elif owner and type(of) is Deck:
                special = self._ask_deck(node, owner)
            elif value is getattr(builtins, getattr(value, "__name__", ""), None):
                special = self._call_builtin(node, value, self.load(constant).loose())
        if special is None:
            return self._call_function(node, value, constant)
        self.program.constants.assume(constant)
        return special

    def _native(self, owner: Constant, attribute: str, kind: str) -> ast.expr:
        return cast(kind, self.load(owner.attribute(attribute)).node)

    def _make_action(self, node: ast.Call, kind: Constant) -> Typed | None:
        if node.keywords:
            return None
        maker, given = self._native(kind, "_maker", "ActionMaker"), [*map(self.loose, node.args)]
        if len(given) > 1:
            return Typed(call(member(maker, "of_values"), ast.Tuple(given, ast.Load())), ANY)
        return Typed(call(member(maker, "of_value" if given else "only"), *given), ANY)

    def _each_action(self, values: ast.expr, kind: Constant) -> Typed:
        maker, found = self._native(kind, "_maker", "ActionMaker"), self.translate(values)
        match found.node:  # a call to the engine makes a list of its own
            case ast.Call(ast.Name("cast"), [_, ast.Call(ast.Attribute())]) if found.type == LIST:
                return Typed(call(member(maker, "each_in_place"), found.node), LIST)
        return Typed(call(member(maker, "each_of"), found.loose()), LIST)

    def _ask_deck(self, node: ast.Call, deck: Constant) -> Typed | None:
        match node:
            case ast.Call(ast.Attribute(attr="where"), [], [ast.keyword(str(column), value)]):
                having = member(self._native(deck, "_queries", "DeckQueries"), "having")
                return Typed(call(having, ast.Constant(column), self.loose(value)), ANY)
            case ast.Call(ast.Attribute(attr="trick_winner")):
                winner = member(self._native(deck, "_queries", "DeckQueries"), "trick_winner")
                return from_engine(self._generic(node, winner).node, INT)
        return None

    def _call_builtin(self, node: ast.Call, builtin: Any, itself: ast.expr) -> Typed | None:
        named = {each.arg: each.value for each in node.keywords}
        most = ast.Constant(builtin is max)
        match builtin.__name__, node.args, [*named]:
            case "len", [of], []:
                found = self.translate(of)
                return Typed(call("len", found.node if found.type == LIST else found.loose()), INT)
            case "bool", [of], []:
                return Typed(self._truth(of), BOOL)
            case "list", [of], []:
                found = self.translate(of)
                is_new = isinstance(of, ast.ListComp)
                return found if is_new else Typed(cast(LIST, call("list", found.loose())), LIST)
            case "sorted", _, _:
                return Typed(cast(LIST, self._generic(node, itself).node), LIST)
            case "isinstance", [of, kind], []:
                value, known = self.loose(of), self.constant(kind)
                if known is not None and is_kind(self.program.constants.peek(known)):
                    self.program.constants.assume(known)
                    same = ast.Compare(
                        cast(ANY, call("type", value)), [ast.Is()], [self.loose(kind)]
                    )
                    return Typed(same, BOOL)
                return Typed(cast(BOOL, call(itself, value, self.loose(kind))), BOOL)
            case "any" | "all" as which, [ast.GeneratorExp(item, given)], []:
                with self.clauses(given, may_be_endless=True) as clauses:
                    return Typed(call(which, ast.GeneratorExp(self._truth(item), clauses)), BOOL)
            case "next", [ast.GeneratorExp(item, given), *default], []:
                with self.clauses(given, may_be_endless=True) as clauses:
                    items = ast.GeneratorExp(self.loose(item), clauses)
                return Typed(call("next", items, *map(self.loose, default)), ANY)
            case "sum", [of], []:
                found = self.translate(of)
                if found.type == LIST:
                    return Typed(call("cl_sum", found.node, itself), ANY)
                return Typed(call(itself, found.loose()), ANY)
            case "max" | "min", [first, second], []:
                pair = self.loose(first), self.loose(second)
                return Typed(call("cl_extreme_of_two", *pair, most), ANY)
            case "max" | "min", [of], [] | ["key"] if not any(map(self._may_recur, named.values())):
                among, key = self.loose(of), self.loose(named.get("key", ast.Constant(None)))
                return Typed(call("cl_extreme", among, key, most, itself), ANY)
        return None

    def _may_recur(self, callee: ast.expr) -> bool:
        """Calls to functions that are defined wholly before the call cannot form a circle."""
        if isinstance(callee, ast.Name) and (inner := self.inner.get(callee.id)):
            end = inner.end_lineno or 0, inner.end_col_offset or 0
            return (callee.lineno, callee.col_offset) < end
        return not isinstance(callee, ast.Lambda | ast.Attribute) and not self.constant(callee)

    def _interpreted(self, node: ast.Lambda) -> ast.expr:
        """Return a lambda as Python's own, which can be copied with the state that holds it."""
        named = outer_names(node)
        if any(map(self.variable, named)) or named & {*self.function.__code__.co_freevars}:
            raise TranslationError(node, "gives defaultdict a lambda that uses a local variable")
        return injected(self.python_function(ast.unparse(node)))

    def _call_method(self, node: ast.Call, function: ast.Attribute) -> Typed:
        method = plain_name(function)
        match function.value:
            case ast.Call(inner, [], []) if self.is_builtin(inner, super):
                return self._call_inherited(node, method)
        owner = self.translate(function.value)
        is_own = owner.type in (RULES, BOT)
        if is_own:
            found = self.class_member(method)
            in_class = Constant.of(self.program.subject).attribute(method)
            if isinstance(found, FunctionType):
                return self._call_function(node, found, in_class, owner)
            if isinstance(found, staticmethod) and isinstance(function.value, ast.Name):
                return self._call_function(node, found.__func__, in_class)
        if is_own and method in self.program.stored:
            return self._generic(node, self.loose(function))
        if owner.type == TABLE and method in _WITH_DUTIES and not node.keywords:
            count, returned = _WITH_DUTIES[method]
            fixed, duties = node.args[:count], node.args[count:]
            if len(fixed) == count and not any(isinstance(each, ast.Starred) for each in fixed):
                is_one = len(duties) == 1 and not isinstance(duties[0], ast.Starred)
                given = [*map(self._argument, fixed)]
                given.append(self.loose(duties[0]) if is_one else self._as_tuple(duties))
                native = member(owner.node, f"_{method}_one" if is_one else f"_{method}")
                return from_engine(call(native, *given), returned)
        if self._is_engines(owner, method) and (by_name := self._zone_by_name(node, owner, method)):
            return by_name
        if method in METHODS.get(owner.type, ()) and _is_simple(node):
            given = [*map(self._argument, node.args)]
            named = [ast.keyword(each.arg, self._argument(each.value)) for each in node.keywords]
            direct = ast.Call(member(owner.node, method), given, named)
            if self._is_engines(owner, method):
                return from_engine(direct, METHODS[owner.type][method])
            direct.func = member(owner.loose(), method)
            return Typed(direct, ANY)
        if method == "join" and isinstance(function.value, ast.Constant):
            node = ast.Call(function, [*map(as_list, node.args)], node.keywords)
        is_append = owner.type == LIST and method == "append"
        # mypyc has its own forms of the methods of lists and the like, and they are not all exact.
        return self._generic(
            node, member(owner.node if is_append else call("cl_any", owner.node), method)
        )

    def _zone_by_name(self, node: ast.Call, owner: Typed, method: str) -> Typed | None:
        """Look a zone's name up beforehand, in a call such as `self.cards("hand")`."""
        default = _DEFAULT_SEATS.get((owner.type, method))
        match node.args:
            case [ast.Constant(str(called)), *seats] if len(seats) < 2 and _is_simple(node):
                known = called in self.program.constants.peek(GAME).layout.numbers
                if default is None or node.keywords or not known or _has_call(node.func):
                    return None
            case _:
                return None
        seat = self.translate(seats[0]) if seats else None
        if seat is not None and seat.type != INT and owner.type != TABLE:
            return None  # it may be None
        usual = member(owner.node, default) if default else ast.Constant(0)
        zones = self.load(Constant(("zone", called), lambda game: _packed(game, called))).node
        given = usual if seat is None else seat.as_type(seat.type if seat.type == INT else ANY)
        zone = call("cl_zone", zones, given, ast.Constant(seat is None))
        if method == "zone":
            return from_engine(zone, INT)
        return from_engine(call(member(member(owner.node, "table"), "cards"), zone), LIST)

    def _argument(self, node: ast.expr) -> ast.expr:
        found = self.translate(node)
        return found.node if found.type == INT else found.loose()

    def _as_tuple(self, items: list[ast.expr]) -> ast.expr:
        match items:
            case [ast.Starred(all_of_them)]:
                return call("tuple", self.loose(as_list(all_of_them)))
        return self.loose(ast.Tuple(items, ast.Load()))

    def _call_inherited(self, node: ast.Call, method: str) -> Typed:
        code = self.function.__code__
        first = ast.Name(code.co_varnames[0] if code.co_argcount else "", ast.Load())
        if not self.own_type(first) or self.scope.function().parent is not None:
            raise TranslationError(node, "calls super() outside a method of its own")
        defining = self.program.constants.peek(self._outer_variable(node, "__class__"))
        order = self.program.subject.__mro__
        for base in order[order.index(defining) + 1 :] if defining in order else ():
            found = vars(base).get(method)
            if isinstance(found, FunctionType) or inspect.ismethoddescriptor(found):
                constant = Constant.of(base).attribute(method)
                if not isinstance(found, staticmethod | classmethod):
                    return self._call_function(node, found, constant, self.translate(first))
            if found is not None:
                break
        raise TranslationError(node, f"calls super().{method}, which is not a plain method")


def _packed(game: Game, zone: str) -> int:
    numbers = game.layout.numbers.get(zone, [])
    return 16 * min(numbers, default=0) + len(numbers)


def _with_first(node: ast.Call, argument: ast.expr) -> ast.Call:
    return ast.Call(node.func, [argument, *node.args[1:]], node.keywords)


def _takes_turns(items: ast.GeneratorExp, named: list[ast.keyword]) -> bool:
    """Return whether a generator and a key both make calls, perhaps for random numbers."""
    first, *later = items.generators
    keys = [each.value for each in named if each.arg != "default"]
    key_calls = any(not isinstance(key, ast.Lambda) or _has_call(key) for key in keys)
    return key_calls and any(map(_has_call, [items.elt, *first.ifs, *later]))


def _has_call(node: ast.AST) -> bool:
    return any(isinstance(each, ast.Call) for each in ast.walk(node))


def _is_simple(node: ast.Call) -> bool:
    starred = any(isinstance(argument, ast.Starred) for argument in node.args)
    return not starred and all(each.arg for each in node.keywords)
