"""Give a command the options of the Python function of the same name."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable, Iterable
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

from typer import Argument, Option

import cardlab

# By an option's name, or by a command's and an option's.
_METAVARS = {
    "against": "A,B,...",
    "also_seats": "N,M,...",
    "bots": "A,B,...",
    "cluster": "ADDRESS",
    "csv": "FILE",
    "field": "FILE",
    "judge": "BOT",
    "move_time": "SECONDS",
    "out": "DIR",
    "params": "A,B=LOW..HIGH,...",
    "parts": "A,B=VALUE,...",
    "playout": "BOT",
    "sweep": "NAME=A,B,...",
    "vary": "NAME=A,B,...",
    "export out": "FILE",
    "review against": "BOT",
    "match bots": "A B [C...]",
}


def with_api_options(command: Callable[..., None]) -> Callable[..., None]:
    """Return a command with its `**options` spelt out for Typer, if it has them."""
    own = dict(inspect.signature(command, eval_str=True).parameters)
    if own.pop("options", None) is None:
        return command
    function = getattr(cardlab, command.__name__)
    declared = inspect.signature(function, eval_str=True).parameters
    shared = [_for_typer(function, p) for name, p in declared.items() if name != "progress"]

    def run(**given: Any) -> None:
        command(**{name: value for name, value in given.items() if value is not None})

    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*shared, *own.values())]
    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__doc__, run.__annotations__ = command.__doc__, {p.name: p.annotation for p in parameters}
    return run


def _for_typer(function: Any, parameter: Parameter) -> Parameter:
    name, default = parameter.name, parameter.default
    sentence = function.option_help[name]
    key = f"{function.__name__} {name}"
    metavar = _METAVARS.get(key) or _METAVARS.get(name)
    kind: Any
    if default is Parameter.empty or name == "bot":
        kind = list[str] if parameter.kind is Parameter.VAR_POSITIONAL else str
        info = Argument(metavar=metavar or name.upper(), help=sentence)
    else:
        # A Path would lose the slash that tells export to make a folder.
        kind = str if key == "export out" else _flag_type(parameter.annotation)
        info = Option(f"--{name.replace('_', '-')}", metavar=metavar, help=sentence)
    default = None if default == () else default
    return parameter.replace(annotation=Annotated[kind, info], default=default)


def _flag_type(annotation: Any) -> Any:
    """Return the one type, of those that Python takes, as which the command line gives a value."""
    kinds = [get_origin(kind) or kind for kind in (annotation, *get_args(annotation))]
    if Iterable in kinds:
        return list[str]
    if os.PathLike in kinds:
        return Path
    return str if str in kinds else annotation
