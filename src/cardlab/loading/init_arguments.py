"""The arguments of a user's bot's `__init__`, which are given the parameters of the same names."""

from __future__ import annotations

import inspect
import json
import math
from collections.abc import Iterable
from inspect import Parameter

from cardlab.core.bot import Bot
from cardlab.core.errors import UserError
from cardlab.core.options import normal_name
from cardlab.user_code.user_file import placed_at, users_classes

_BY_NAME = Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY
_EXAMPLES: dict[str, object] = {"bool": True, "int": 1, "str": ""}  # by annotation


def init_arguments(kind: type[Bot]) -> dict[str, Parameter]:
    """Return those after `self` that can be given by name. A built-in bot's are its own affair."""
    owner = next(base for base in kind.__mro__ if "__init__" in vars(base))
    method = vars(owner)["__init__"]
    if owner not in users_classes(kind) or not inspect.isfunction(method):
        return {}
    every = inspect.signature(method, follow_wrapped=False).parameters.values()
    return {given.name: given for given in [*every][1:] if given.kind in _BY_NAME}


def declared_arguments(kind: type[Bot]) -> dict[str, str]:
    """Return the arguments that are parameters too, each with its parameter's own spelling."""
    declared = {normal_name(option.name): option.name for option in kind.PARAMETERS}
    names = ((name, declared.get(normal_name(name))) for name in init_arguments(kind))
    return {name: parameter for name, parameter in names if parameter}


def refuse_undeclared(kind: type[Bot], names: Iterable[str] | None = None) -> None:
    """If any of `names` is only an argument of `__init__`, raise `UserError` with its declaration.

    With no `names`, any such argument that is a number counts.
    """
    declared = declared_arguments(kind)
    wanted = None if names is None else {*map(normal_name, names)}
    lacking = [
        argument
        for name, argument in init_arguments(kind).items()
        if name not in declared
        and (
            type(argument.default) in (int, float)
            if wanted is None
            else normal_name(name) in wanted
        )
    ]
    if not lacking:
        return
    options = ", ".join(map(_declaration, lacking))
    remedy = f"add this line to the class: PARAMETERS = ({options}{',' * (len(lacking) == 1)})"
    if kind.PARAMETERS:
        remedy = f"add this to its PARAMETERS: {options}"
    listed = " and ".join(argument.name for argument in lacking)
    message = f"{kind.__name__}.__init__ takes {listed}, which it does not declare; {remedy}"
    raise UserError(placed_at(message, kind))


def _declaration(argument: Parameter) -> str:
    """A number's range is a guess, for the user to correct."""
    value = argument.default
    if not isinstance(value, bool | int | float | str):
        value = _EXAMPLES.get(getattr(argument.annotation, "__name__", argument.annotation), 0.5)
    if isinstance(value, str):
        given = json.dumps(value)
    elif isinstance(value, bool):
        given = repr(value)
    elif not math.isfinite(value):
        given = f'float("{value}")'
    elif isinstance(value, float) and 0 <= value < 1:
        given = f"{value!r}, 0, 1"
    else:
        low, high = sorted((int(isinstance(value, int) and value > 1), 2 * value or 10))
        given = f"{value!r}, {low!r}, {high!r}"
    return f'cardlab.Option("{argument.name}", {given})'
