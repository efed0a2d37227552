"""A hash of all that Numba builds into a kernel: its code, its constants, and those of its callees.

Numba's own cache looks only at the file that defines the kernel.
"""

from __future__ import annotations

import enum
import hashlib
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_STANDARD = sys.base_prefix, sys.base_exec_prefix
_PLAIN = (type(None), type(...), bool, int, float, complex, str, bytes, np.generic, np.dtype, slice)
_OPTIONS_FILE = Path(__file__).with_name("jit.py")


class OpaqueError(Exception):
    """A kernel uses something whose changes could not be noticed, so it must not be kept."""


def digest_of(function: FunctionType, portable: bool = False) -> bytes:
    """A `portable` digest is the same under every Python, since it leaves the bytecode out."""
    walk = _Walk(portable)
    walk.add(_source(str(_OPTIONS_FILE)))
    walk.value(function, [])
    return walk.hashed.digest()


class _Walk:
    def __init__(self, portable: bool) -> None:
        self.hashed, self._portable = hashlib.sha256(), portable
        self._seen: dict[object, int] = {}

    def add(self, *parts: object) -> None:
        self.hashed.update(ascii(parts).encode())

    def value(self, value: Any, names: list[str]) -> None:
        """`names` are those in the code that holds the value, and so all its attributes in use."""
        kind = type(value)
        if isinstance(value, enum.Enum):
            self.value((kind, value.name), names)
        elif isinstance(value, enum.EnumMeta):
            self.value(tuple((n, m.value) for n, m in value.__members__.items()), names)  # type: ignore[var-annotated]
        elif isinstance(value, _PLAIN):
            self.add(value)
        elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
            self.add(value.dtype, value.shape, value.strides)
            self.hashed.update(value.tobytes())
        elif isinstance(value, tuple):
            self.add(len(value), getattr(value, "_fields", None))
            for item in value:
                self.value(item, names)
        elif isinstance(value, frozenset):
            self.value(tuple(sorted(value, key=repr)), names)
        elif isinstance(value, type) and issubclass(value, tuple | BaseException):
            self.add(value.__module__, value.__qualname__, getattr(value, "_fields", None))
        elif isinstance(value, ModuleType):
            self._module(value, names)
        elif isinstance(value, FunctionType) and not _is_library(value.__module__):
            self._function(value)
        elif _is_library(kind.__module__) and hasattr(value, "py_func"):
            options = sorted(map(repr, value.targetoptions.items()))
            self.add(options, value.locals, None if value._can_compile else value.signatures)
            self.value(value.py_func, names)
        elif kind.__module__.startswith("numba.core.types"):
            self.add(str(value))
        elif name := _library_name(value):
            self.add(name)
        else:
            raise OpaqueError

    def _is_new(self, key: object) -> bool:
        new = key not in self._seen
        self.add(self._seen.setdefault(key, len(self._seen)))
        return new

    def _module(self, module: ModuleType, names: list[str]) -> None:
        if _is_library(module.__name__):
            self.add(module.__name__)
        elif self._is_new((module, *names)):
            self._named(vars(module), names)

    def _named(self, values: dict[str, Any], names: list[str]) -> None:
        for name in filter(values.__contains__, names):
            self.add(name)
            self.value(values[name], names)

    def _function(self, function: FunctionType) -> None:
        if not self._is_new(function):
            return
        codes = list(_nested(function.__code__))
        names = sorted({name for code in codes for name in code.co_names})
        self.add(function.__module__, function.__qualname__, _source(codes[0].co_filename))
        for code in () if self._portable else codes:  # the file may have changed since its import
            self.add(code.co_code, code.co_names)
            self.value(tuple(c for c in code.co_consts if not isinstance(c, CodeType)), names)
        cells = tuple(cell.cell_contents for cell in function.__closure__ or ())
        self.value((function.__defaults__, cells), names)
        self._named(function.__globals__, names)


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _source(file: str) -> str:
    try:
        return hashlib.sha256(Path(file).read_bytes().replace(b"\r\n", b"\n")).hexdigest()
    except OSError:
        raise OpaqueError from None


def _is_library(module: str | None) -> bool:
    """Return whether a module is Python's, NumPy's or Numba's, whose versions stand for them."""
    top = (module or "").partition(".")[0]
    file = getattr(sys.modules.get(top), "__file__", None)  # a user may have a `statistics.py`
    standard = top in sys.stdlib_module_names and (file is None or file.startswith(_STANDARD))
    return standard or top in ("numba", "numpy")


def _library_name(value: Any) -> str | None:
    """Return the full name of a function or class, if a library really has it under that name."""
    module = "numpy" if isinstance(value, np.ufunc) else getattr(value, "__module__", None) or ""
    name = getattr(value, "__name__", "")
    found = _is_library(module) and getattr(sys.modules.get(module), name, None) is value
    return f"{module}.{name}" if found else None
