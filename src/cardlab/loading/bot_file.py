"""Find and check the bots that users write."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Iterable

from cardlab.core.bot import Bot
from cardlab.core.errors import UserError, quote, unknown
from cardlab.core.options import Option
from cardlab.loading.init_arguments import init_arguments, refuse_undeclared
from cardlab.user_code.user_file import load_file, placed_at

_ARGUMENTS = {"__init__": ("self",), "act": ("self", "view"), "on_end": ("self", "view")}


def bot_in_file(path: str, name: str) -> type[Bot]:
    """Return the class called `name` in a file or, with no name, the file's only bot."""
    module = load_file(path)
    if name and hasattr(module, name):
        return checked_bot(getattr(module, name))
    bots = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type)
        and issubclass(value, Bot)
        and value.__module__ == module.__name__
    }
    if not bots:
        raise UserError(f"{path} defines no subclass of cardlab.Bot")
    if name:
        raise unknown(f"class in {path}:", name, bots)
    if len(bots) > 1:
        raise UserError(f"{path} defines several bots; name one, as in {path}:{next(iter(bots))}")
    return checked_bot(next(iter(bots.values())))


def checked_bot(kind: object) -> type[Bot]:
    if isinstance(kind, Bot):
        raise UserError(f"pass the class {type(kind).__name__}: each block needs a fresh bot")
    if not isinstance(kind, type) or not issubclass(kind, Bot):
        name = getattr(kind, "__name__", None) or quote(kind)
        raise UserError(placed_at(f"{name} is not a subclass of cardlab.Bot", kind))
    if kind.act is Bot.act:
        raise UserError(placed_at(f"{kind.__name__} must define act", kind))
    declared: object = kind.PARAMETERS
    if not isinstance(declared, tuple | list) or not all(isinstance(o, Option) for o in declared):
        mistyped = f"{kind.__name__}.PARAMETERS must be a tuple of cardlab.Option"
        raise UserError(placed_at(mistyped, kind))
    names = [option.name for option in declared]
    required = [name for name, own in init_arguments(kind).items() if own.default is own.empty]
    refuse_undeclared(kind, required)
    for name, wanted in _ARGUMENTS.items():
        _check_arguments(kind, name, wanted, required if name == "__init__" else ())
    for option in declared:
        if option.needs and option.needs not in names:
            mistake = unknown("parameter", option.needs, names)
            raise UserError(f"{kind.__name__}'s {option.name} needs an {mistake}")
    return kind


def _check_arguments(
    kind: type[Bot], name: str, wanted: tuple[str, ...], named: Iterable[str]
) -> None:
    """A call that does not fit fails before the method's first line, and so would name none."""
    method = inspect.getattr_static(kind, name)
    if inspect.isfunction(method):
        try:
            inspect.signature(method, follow_wrapped=False).bind(*wanted, **dict.fromkeys(named))
        except TypeError as error:
            call = f"its {name} must take ({', '.join(wanted)})"
            message = f"cannot make {kind.__name__}: {call}; {error}"
            raise UserError(placed_at(message, method)) from None


def locate(kind: type[Bot]) -> str | None:
    """Return a spec for a class, unless it lives in the running script or inside a function."""
    module = sys.modules.get(kind.__module__)
    path = getattr(module, "__file__", None) or ""
    if kind.__module__ == "__main__" or getattr(module, kind.__name__, None) is not kind:
        return None
    return f"{path}:{kind.__name__}" if path.endswith(".py") else None
