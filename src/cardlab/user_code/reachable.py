"""Find the code and the data that a user's classes can reach, short of any library's."""

from __future__ import annotations

import dis
import functools
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

from cardlab.user_code.file_reads import is_users
from cardlab.user_code.user_file import users_classes

ATOMS = frozenset({type(None), bool, int, float, complex, str, bytes, range})
CACHED = type(functools.cache(abs))

_SEQUENCES = list, tuple, set, frozenset, deque


class Reachable:
    """A walk from some classes or modules, by way of their functions and the names in those."""

    def __init__(self, roots: Iterable[object]) -> None:
        self.objects: list[tuple[str, Any]] = []
        """Each with the name of the variable by which it was reached."""
        self.variables: dict[int, tuple[dict[str, Any], set[str]]] = {}
        """For each module's globals, those that the code names."""
        self.names: set[str] = set()
        """Every variable, attribute and module that the code names."""
        self.imports: set[str] = set()
        """The modules that are imported inside a function."""
        self.builds_sets = False
        self._packages: set[str] = set()
        self._seen: set[int] = set()
        self._code: list[CodeType] = []
        self._queue: deque[tuple[str, Any]] = deque()
        self.extend(roots)

    def extend(self, roots: Iterable[object]) -> None:
        for root in roots:
            for kind in users_classes(root) if isinstance(root, type) else ():
                self._packages.add(kind.__module__.partition(".")[0])
            self._queue.append((getattr(root, "__name__", ""), root))
        while self._queue:
            name, value = self._queue.popleft()
            if type(value) not in ATOMS and id(value) not in self._seen:
                self._seen.add(id(value))
                self.objects.append((name, value))
                self._queue.extend(self._within(name, value))

    def __contains__(self, value: object) -> bool:
        return id(value) in self._seen

    def is_own(self, value: object) -> bool:
        """Return whether a module, class or function is the user's."""
        if isinstance(value, FunctionType):
            space = value.__globals__
        elif isinstance(value, ModuleType):
            space = vars(value)
        else:
            name = str(getattr(value, "__module__", ""))
            space = getattr(sys.modules.get(name), "__dict__", {"__name__": name})
        top = str(space.get("__name__")).partition(".")[0]
        file = space.get("__file__") or next(iter(space.get("__path__") or ()), None)
        return top in self._packages or bool(file and is_users(file))

    def only_appended_to(self) -> set[str]:
        """Return the names of lists that the code writes to and never reads, such as logs."""
        appended, used = set[str](), set[str]()
        for code in self._code if "append" in self.names else ():
            steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
            for step, following in zip(steps, [*steps[1:], None], strict=True):
                if step.opcode in dis.hasname or step.opname == "LOAD_DEREF":
                    writes = (
                        following and following.argval == "append" and following.arg is not None
                    )
                    (appended if writes else used).add(step.argval)
        return appended - used

    def _within(self, name: str, value: Any) -> Iterator[tuple[str, Any]]:
        if isinstance(value, type):
            own = (base for base in value.__bases__ if self.is_own(base))
            yield from ((base.__name__, base) for base in own)
            if self.is_own(value):
                yield from ((f"{value.__name__}.{key}", item) for key, item in members(value))
        elif isinstance(value, ModuleType):
            if self.is_own(value):
                yield from self._globals(vars(value), [key for key, _ in members(value)])
        elif isinstance(value, FunctionType):
            yield from self._function(name, value)
        elif isinstance(value, MethodType | staticmethod | classmethod):
            yield from ((name, getattr(value, part, None)) for part in ("__func__", "__self__"))
        elif isinstance(value, property):
            yield from ((name, value.fget), (name, value.fset))
        elif isinstance(value, functools.partial):
            yield from ((name, value.func), (name, value.args), (name, value.keywords))
        elif isinstance(value, functools.cached_property):
            yield name, value.func
        elif isinstance(value, dict):
            yield from _unless_atoms(name, value.values())
        elif isinstance(value, _SEQUENCES):
            yield from _unless_atoms(name, value)
        elif callable(value) and "__wrapped__" in getattr(value, "__dict__", ()):
            yield name, value.__wrapped__
        if self.is_instance(value):
            yield type(value).__name__, type(value)
            yield name, getattr(value, "__dict__", None)
            yield from ((name, getattr(value, slot, None)) for slot in slots(value))

    def is_instance(self, value: object) -> bool:
        """Return whether a value is an object whose attributes are the user's own data."""
        kind = type(value)
        if kind.__module__ == "builtins" or isinstance(value, type | ModuleType):
            return False
        return kind.__name__ == "SimpleNamespace" or self.is_own(kind)

    def _function(self, name: str, function: FunctionType) -> Iterator[tuple[str, Any]]:
        if not self.is_own(function):  # it may be a library's decorator
            yield name, getattr(function, "__wrapped__", None)
            return
        names: set[str] = set()
        for code in nested(function.__code__):
            self._code.append(code)
            names.update(code.co_names)
            self.builds_sets |= dis.opmap["BUILD_SET"] in code.co_code[::2]
            if dis.opmap["IMPORT_NAME"] in code.co_code[::2]:
                steps = dis.get_instructions(code)
                self.imports.update(step.argval for step in steps if step.opname == "IMPORT_NAME")
        self.names |= names
        yield from self._globals(function.__globals__, names)
        imported = (sys.modules.get(name) for name in sorted(names))
        yield from ((found.__name__, found) for found in imported if found and self.is_own(found))
        yield from ((name, function.__defaults__), (name, function.__kwdefaults__))
        yield name, function.__dict__
        for variable, cell in zip(
            function.__code__.co_freevars, function.__closure__ or (), strict=True
        ):
            yield variable, cell
            yield variable, contents(cell)

    def _globals(self, space: dict[str, Any], names: Iterable[str]) -> Iterator[tuple[str, Any]]:
        names = [name for name in sorted(names) if not _is_special(name)]
        self.variables.setdefault(id(space), (space, set()))[1].update(names)
        return ((name, space[name]) for name in names if name in space)


def members(owner: type | ModuleType) -> list[tuple[str, Any]]:
    """Return the methods and variables of a class or module, without Python's own."""
    return [
        (name, value)
        for name, value in vars(owner).items()
        if not _is_special(name) or isinstance(value, FunctionType)
    ]


def slots(value: object) -> list[str]:
    declared = (vars(kind).items() for kind in type(value).__mro__ if "__slots__" in vars(kind))
    return [name for items in declared for name, m in items if isinstance(m, MemberDescriptorType)]


def contents(cell: Any) -> Any:
    try:
        return cell.cell_contents
    except ValueError:  # it has not been assigned yet
        return None


def nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def _unless_atoms(name: str, values: Any) -> Iterator[tuple[str, Any]]:
    if not ATOMS.issuperset(map(type, values)):
        yield from ((name, value) for value in values)
