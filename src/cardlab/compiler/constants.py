"""The values that generated code takes from the interpreted game: globals, settings and the like.

They are looked up again before each use of the code, so one library serves every setting, and a
game's spreadsheet may change without a new compilation.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from cardlab.compiler.declared_types import name
from cardlab.core.game import Game


@dataclass(frozen=True)
class Constant:
    key: Hashable
    find: Callable[[Game], Any]

    @classmethod
    def of(cls, value: object) -> Constant:
        return cls(id(value), lambda _: value)

    @classmethod
    def in_namespace(cls, space: Any, variable: str) -> Constant:
        return cls((id(space), variable), lambda _: space[variable])

    def attribute(self, attribute: str) -> Constant:
        return Constant((self.key, ".", attribute), lambda g: getattr(self.find(g), attribute))

    def item(self, key: Hashable) -> Constant:
        return Constant((self.key, "[", key), lambda game: self.find(game)[key])


GAME = Constant("game", lambda game: game)


class Constants:
    def __init__(self, game: Game) -> None:
        self._game: Game | None = game
        self._listed: dict[Hashable, tuple[int, Constant]] = {}
        self._assumed: dict[Hashable, tuple[Constant, object]] = {}
        self.node(Constant.of(lambda: None))  # which `cl_poll` calls

    def node(self, constant: Constant) -> ast.expr:
        number, _ = self._listed.setdefault(constant.key, (len(self._listed), constant))
        return ast.Subscript(name("cl_constants"), ast.Constant(number), ast.Load())

    def peek(self, constant: Constant) -> Any:
        assert self._game is not None
        return constant.find(self._game)

    def assume(self, constant: Constant) -> None:
        """Say that the generated code is right only while a constant stays the very same object."""
        self._assumed[constant.key] = constant, self.peek(constant)

    def finish(self) -> None:
        self._game = None

    def still_hold(self, game: Game) -> bool:
        try:
            return all(known.find(game) is value for known, value in self._assumed.values())
        except (AttributeError, LookupError):
            return False

    def values(self, game: Game) -> list[Any]:
        return [constant.find(game) for _, constant in self._listed.values()]
