"""What is compiled as one library: a game's rules, or one class of bot."""

from __future__ import annotations

import dis
import functools
import hashlib
import inspect
import itertools
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

from cardlab.compiler.constants import Constants
from cardlab.compiler.declared_types import ANY, BOT, RULES, VIEW, Typed, name
from cardlab.compiler.expressions import is_engine_class
from cardlab.compiler.translation import Fragment, Translation
from cardlab.core.attributes import UNSET
from cardlab.core.bot import Bot
from cardlab.core.game import Game
from cardlab.core.state import State
from cardlab.user_code.code_names import code_reached_by, is_part_of_rules, names_used_by
from cardlab.user_code.reachable import nested
from cardlab.user_code.source_lines import defined_at

# The methods of the rules that the engine calls, and their arguments.
_HOOKS = {
    **dict.fromkeys(("setup", "start_round", "actions", "is_possible"), ()),
    **dict.fromkeys(("play", "play_together", "refusal", "is_secret"), ("first",)),
    "imagine_secrets": ("first", "second"),
}
# Those that it calls as methods of a native class, and not by name.
_VIRTUAL = {
    "setup": "(self) -> None",
    "refusal": "(self, action: i64) -> str | None",
    "imagine_secrets": "(self, seat: i64, rng: Rng) -> None",
    "is_possible": "(self) -> object",
    "copy_public": "(self, source: State) -> None",
    "copy_secrets": "(self, source: State) -> None",
    "hash_public": "(self) -> i64",
    "parting_view": "(self, seat: i64) -> View",
    "outcome_class": "(self, seat: i64) -> i64",
}
# With this, `isinstance` and `super` take a compiled state to be of the rules' own class.
_CLASS_AS_WRITTEN = """\
@property  # type: ignore
def __class__(self) -> Any:  # type: ignore
    return cl_any(self)._written_as
"""
_NEW_CALL = "cl_loops[0] = 0"
_REFUSED = ("__init__", "__new__", "__slots__", "__getattr__", "__getattribute__", "__setattr__")
_SETTING_BY_NAME = {"setattr", "vars", "__dict__", "__setattr__"}
_OF_THE_CLASS = ("__dict__", "__weakref__", "__classcell__", "__abstractmethods__", "_abc_impl")


class CompilationError(Exception):
    """Why some rules or a bot stay interpreted, and what to change, as part of a sentence."""


@dataclass(frozen=True, eq=False)
class Unit:
    parts: tuple[Fragment, ...]
    constants: Constants
    interpreted: tuple[str, ...]
    """Why each function that is left to the interpreter is."""
    entry: Callable[[ModuleType], Any]
    """Given the library, returns the class of the rules, or the bot's `act`."""

    @functools.cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr(self.parts).encode()).hexdigest()[:24]


def bot_unit(game: Game, kind: type[Bot]) -> Unit:
    act = inspect.getattr_static(kind, "act")
    if not (isinstance(act, FunctionType) and is_part_of_rules(act)):
        raise CompilationError("its act is not a method in plain Python")
    if hasattr(kind, "__getattr__") or kind.__getattribute__ is not Bot.__getattribute__:
        raise CompilationError(f"it defines __getattr__ or __getattribute__{defined_at(kind)}")
    stored = _stored_anywhere(kind)
    if names_used_by(kind) & _SETTING_BY_NAME:  # it may replace any value that its class gives
        stored |= {key for key in dir(kind) if not callable(getattr(kind, key, None))} - {*dir(Bot)}
    translation = Translation(game, kind, stored)
    given = [Typed(name("bot"), BOT), Typed(name("view"), VIEW)]
    direct = translation.settle({"act": (act, given)})
    if not direct:
        raise CompilationError(translation.interpreted.get(act, "its act does not take one view"))
    body = f"    {_NEW_CALL}\n    return {direct['act']}"
    entry = Fragment(f"def act(bot: Bot, view: View) -> Any:\n{body}")
    return _unit(translation, entry, lambda library: library.act)


def rules_unit(game: Game) -> Unit:
    kind = game.state
    members = {
        key: value
        for base in reversed(kind.__mro__)
        if not is_engine_class(base)
        for key, value in vars(base).items()
        if key not in _OF_THE_CLASS
    }
    if kind._COMPILED:
        raise CompilationError(f"{kind.__name__} extends rules that are part of the engine")
    for refused in filter(members.__contains__, _REFUSED):
        where = defined_at(kind, refused) or defined_at(kind)
        raise CompilationError(f"{kind.__name__} defines {refused}{where}; set attributes in setup")
    for key, value in members.items():
        if isinstance(value, functools.cached_property):
            where = defined_at(kind)
            raise CompilationError(
                f"{kind.__name__}.{key} is a cached_property{where}; set it in setup"
            )
    slots = _slots(game)
    translation = Translation(game, kind, set(slots))
    own = Typed(name("self"), RULES)
    direct = translation.settle(
        {
            hook: (members.get(hook), [own, *(Typed(name(each), ANY) for each in arguments)])
            for hook, arguments in _HOOKS.items()
            if hook not in slots
        }
    )
    if "actions" not in direct and "play" not in direct:
        raise CompilationError(
            next(iter(translation.interpreted.values()), "it has no plain methods")
        )

    def entry(library: ModuleType) -> type[State]:
        native: type[State] = library.Rules
        native.__name__, native.__qualname__ = kind.__name__, kind.__qualname__
        native._written_as = kind  # type: ignore[attr-defined]
        own = vars(native)
        for key, value in (members | {hook: own[f"hook_{hook}"] for hook in direct}).items():
            setattr(native, key, value)
        for slot in slots:
            setattr(native, slot, _attribute(kind, slot, own[f"a_{slot}"]))
        return native

    return _unit(translation, Fragment(_rules_class(kind, members, slots, direct)), entry)


def _unit(translation: Translation, last: Fragment, entry: Callable[[ModuleType], Any]) -> Unit:
    translation.constants.finish()
    parts = (*translation.parts.values(), last)
    return Unit(parts, translation.constants, tuple(translation.interpreted.values()), entry)


def _rules_class(
    kind: type[State], members: dict[str, Any], slots: list[str], direct: dict[str, str]
) -> str:
    """Each attribute has a slot, which holds any value, or `cl_unset`."""
    hidden = (kind.SECRET,) if isinstance(kind.SECRET, str) else kind.SECRET
    secret, public = [s for s in slots if s in hidden], [s for s in slots if s not in hidden]

    def copying(names: list[str]) -> list[str]:
        step = "self.a_{0} = cl_copied(other.a_{0}, self.a_{0}, self, other, self._viewer >= 0)"
        return ["other = cast(Rules, source)", *map(step.format, names)]

    if "is_possible" in members:  # which may call any other hook, and compiled code has no lines
        direct = {
            hook: f"cl_any(self)._written_as.{hook}({', '.join(('self', *_HOOKS[hook]))})"
            f" if cl_lines_are_counted() else {code}"
            for hook, code in direct.items()
        }
    methods = {
        "__init__(self, game: Any) -> None": [
            "super().__init__(game)",
            "self._native = True",
            *(f"self.a_{slot}: Any = cl_unset" for slot in slots),
        ],
        "_drop_fields(self) -> None": [f"self.a_{slot} = cl_unset" for slot in slots],
        "_all_fields(self) -> dict[str, Any]": [
            "found: dict[str, Any] = {}",
            *(f"if self.a_{s} is not cl_unset: found[{s!r}] = self.a_{s}" for s in slots),
            "return found",
        ],
        "_public_field(self, name: str) -> Any": [
            *(f"if name == {slot!r}: return self.a_{slot}" for slot in public),
            "return cl_unset",
        ],
        "_native_actions(self) -> Any": [
            f"return {direct.get('actions', 'cl_any(self).actions()')}"
        ],
        "_native_play(self, action: Any) -> None": [
            "first = action",
            _NEW_CALL,
            direct.get("play", "cl_any(self).play(first)"),
        ],
        "copy_public" + _VIRTUAL["copy_public"]: copying(public),
        "copy_secrets" + _VIRTUAL["copy_secrets"]: copying(secret),
    }
    for hook, code in direct.items():
        typed = "".join(f", {argument}: Any" for argument in _HOOKS[hook])
        methods[f"hook_{hook}(self{typed}) -> Any"] = [_NEW_CALL, f"return {code}"]
    for hook, signature in _VIRTUAL.items():
        if hook in members or hook in slots:  # `entry` puts the rules' own method under its name
            given = [each.partition(":")[0] for each in signature.split(", ")[1:]]
            called = f"cl_any(self).{hook}({', '.join(given)})"
            methods[hook + signature] = [
                called if signature.endswith("-> None") else f"return {called}"
            ]
    text = "".join(
        f"def {head}:\n" + textwrap.indent("\n".join(lines or ["pass"]), "    ") + "\n"
        for head, lines in methods.items()
    )
    return "@final\nclass Rules(State):\n" + textwrap.indent(text + _CLASS_AS_WRITTEN, "    ")


def _attribute(kind: type[State], slot: str, native: Any) -> property:
    """Return what makes a slot read as an attribute does, to code that is interpreted."""

    def read(state: State) -> Any:
        if (found := native.__get__(state)) is not UNSET:
            return found
        inherited = inspect.getattr_static(kind, slot)
        bind = getattr(type(inherited), "__get__", None)
        return inherited if bind is None else bind(inherited, state, type(state))

    def delete(state: State) -> None:
        if native.__get__(state) is UNSET:
            raise AttributeError(slot)
        native.__set__(state, UNSET)

    return property(read, native.__set__, delete)


def _slots(game: Game) -> list[str]:
    """Return the attributes that a state may have, in the order in which a game sets them."""
    kind = game.state
    at_start = [*vars(game.start("compile"))]
    on_self = _stored_on_self(kind)
    methods = {key for key in dir(kind) if inspect.isroutine(getattr(kind, key, None))}
    later = sorted(_stored_anywhere(kind) - (methods - on_self))
    return [
        key
        for key in dict.fromkeys(at_start + later)
        if key.isidentifier()
        and not inspect.isdatadescriptor(inspect.getattr_static(kind, key, None))
    ]


def _stored_anywhere(kind: type) -> set[str]:
    steps = (step for code in code_reached_by(kind) for step in dis.get_instructions(code))
    return {step.argval for step in steps if step.opname == "STORE_ATTR"}


def _stored_on_self(kind: type) -> set[str]:
    own = (base for base in kind.__mro__ if not is_engine_class(base))
    methods = [m for base in own for m in vars(base).values() if isinstance(m, FunctionType)]
    stored = set()
    for code in (inner for method in methods for inner in nested(method.__code__)):
        steps = [*dis.get_instructions(code)]
        for before, step in itertools.pairwise(steps):
            loaded = (
                before.argval[-1]
                if before.opname.startswith("LOAD_FAST") and isinstance(before.argval, tuple)
                else before.argval
            )
            if step.opname == "STORE_ATTR" and loaded == "self":
                stored.add(step.argval)
    return stored
