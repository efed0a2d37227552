"""Gather the functions that some rules or a bot reach, and write the module that mypyc compiles."""

from __future__ import annotations

import ast
import inspect
from dataclasses import dataclass
from pathlib import Path
from types import FunctionType

from cardlab.compiler.constants import Constant, Constants
from cardlab.compiler.declared_types import ANY, Typed, call, cast, name
from cardlab.compiler.patterns import TranslationError
from cardlab.compiler.scopes import Scope, inner_functions, parameters, variables_of
from cardlab.compiler.sources import Definition, SourceFile, source_of
from cardlab.compiler.statements import RETURNED, Statements, function_def
from cardlab.core.game import Game
from cardlab.user_code.code_names import is_part_of_rules

_MOST_FUNCTIONS = 500


@dataclass(frozen=True)
class Fragment:
    """A piece of the generated module."""

    text: str
    fallback: str = ""
    """What takes the place of a function that mypyc refuses: a call to the interpreted one."""
    subject: str = ""
    """Which function it is, for a message."""


class Translation:
    """The types of variables only ever widen, so `settle` translates until none does."""

    def __init__(self, game: Game, subject: type, stored: set[str]) -> None:
        self.constants, self.subject, self.stored = Constants(game), subject, stored
        self.interpreted: dict[FunctionType, str] = {}
        """The functions that are left to the interpreter, each with a sentence that says why."""
        self.parts: dict[FunctionType, Fragment] = {}
        self._types: dict[object, str] = {}
        self._numbers: dict[FunctionType, int] = {}
        self._sources: dict[FunctionType, tuple[SourceFile, Definition] | None] = {}
        self._unfinished: set[FunctionType] = set()
        self._widened = False

    def type_of(self, variable: object) -> str:
        return self._types.setdefault(variable, ANY)

    def note_type(self, variable: object, found: str) -> str:
        if self._types.setdefault(variable, found) not in (found, ANY):
            self._types[variable], self._widened = ANY, True
        return self._types[variable]

    def settle(self, entries: dict[str, tuple[object, list[Typed]]]) -> dict[str, str]:
        """Translate all that some calls reach. Return the code of those that can be direct."""
        while True:
            self._widened, self.parts = False, {}
            calls = {
                key: self.direct_call(function, given, {})
                for key, (function, given) in entries.items()
                if isinstance(function, FunctionType)
            }
            if not self._widened:
                return {key: ast.unparse(found.node) for key, found in calls.items() if found}

    def direct_call(
        self, function: FunctionType, given: list[Typed], named: dict[str, Typed]
    ) -> Typed | None:
        # A call that closes a circle goes through Python, which refuses to recur for ever.
        if function in self._unfinished or (source := self._source(function)) is None:
            return None
        signature = inspect.signature(function, follow_wrapped=False)
        try:
            bound = signature.bind(*given, **named).arguments
        except TypeError:
            return None
        values = {
            key: bound.get(key) or self._default(function, key) for key in signature.parameters
        }
        if [*bound][len(given) :] != [*named]:  # they would be worked out in another order
            return None
        for key, value in values.items():
            self.note_type((function, 0, key), value.type)
        if function not in self.parts and not self._translate(function, *source):
            return None
        arguments = [
            value.as_type(self.type_of((function, 0, key))) for key, value in values.items()
        ]
        called = call(f"function_{self._numbers[function]}", *arguments)
        return Typed(called, self.type_of((function, 0, RETURNED)))

    def _default(self, function: FunctionType, parameter: str) -> Typed:
        default = inspect.signature(function, follow_wrapped=False).parameters[parameter].default
        return Typed(self.constants.node(Constant.of(default)), ANY)

    def _source(self, function: FunctionType) -> tuple[SourceFile, Definition] | None:
        if function not in self._sources:
            wanted = is_part_of_rules(function) and len(self._sources) < _MOST_FUNCTIONS
            found = self._sources[function] = source_of(function) if wanted else None
            if found and (found[1].args.vararg or found[1].args.kwarg):
                self._leave(function, "takes *args or **kwargs", None)
            elif wanted and not found:
                self._leave(function, "has no source that matches what is running", None)
        return None if function in self.interpreted else self._sources[function]

    def _leave(self, function: FunctionType, why: str, line: int | None) -> None:
        self.interpreted[function] = f"{function.__name__} {why} ({_place(function, line)})"

    def _translate(self, function: FunctionType, file: SourceFile, definition: Definition) -> bool:
        number = self._numbers.setdefault(function, len(self._numbers))
        scope = Scope(0, None, variables_of(definition))
        translator = Statements(self, function, file, scope, inner_functions(definition))
        self._unfinished.add(function)
        try:
            body = translator.function_body(definition)
        except TranslationError as refusal:
            self._leave(function, str(refusal), refusal.line)
            return False
        finally:
            self._unfinished.remove(function)
        given = [each.arg for each in parameters(definition)]
        typed = [ast.arg(f"v0_{key}", name(self.type_of((function, 0, key)))) for key in given]
        arguments = ast.arguments([], typed, None, [], [], None, [])
        returned, called = self.type_of((function, 0, RETURNED)), f"function_{number}"
        positional = len(given) - len(definition.args.kwonlyargs)
        interpreted = ast.Call(
            self.constants.node(Constant.of(function)),
            [name(f"v0_{key}") for key in given[:positional]],
            [ast.keyword(key, name(f"v0_{key}")) for key in given[positional:]],
        )
        fallback = function_def(
            called, arguments, [ast.Return(cast(returned, interpreted))], returned
        )
        self.parts[function] = Fragment(
            _text(function_def(called, arguments, body, returned)),
            _text(fallback),
            function.__qualname__,
        )
        return True


def _text(definition: ast.FunctionDef) -> str:
    return ast.unparse(ast.fix_missing_locations(definition))


def _place(function: FunctionType, line: int | None) -> str:
    code = function.__code__
    return f"{Path(code.co_filename).name}, line {line or code.co_firstlineno}"
