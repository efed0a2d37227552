"""Kernels that travel as LLVM's text, which another machine need only turn into machine code.

That skips most of the time that compiling takes. The text depends neither on the version of Python
nor on the model of processor: the wrapper that Python calls is made where the kernel is loaded.
A kernel whose text is missing, damaged, stale or for another platform is compiled as usual.
"""

from __future__ import annotations

import hashlib
import inspect
import json
import re
import sys
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm  # type: ignore[import-untyped]
import numba
from numba.core import compiler, funcdesc, types
from numba.core.environment import Environment

from cardlab.kernels.digest import digest_of

_HOME = Path(__file__).parents[1]
_FOLDER = "precompiled"
_WRAPPER = re.compile(r"^define [^\n]*@_ZN7cpython.*?^}$", re.M | re.S)


def write(package: Path) -> None:
    """Write cardlab's kernels, as far as this process has used them, into a copy of the package."""
    for name, module in list(sys.modules.items()):
        for kernel in list(vars(module).values()) if name.startswith("cardlab.") else ():
            if isinstance(kernel, numba.core.dispatcher.Dispatcher) and kernel.__module__ == name:
                for arguments, result in kernel.overloads.items():
                    _write(
                        package / _FOLDER / _file_name(kernel.py_func, arguments), kernel, result
                    )


def load(function: Any, arguments: Any, context: Any) -> Any:
    """Return what compiling `function` for some types of arguments would, or None."""
    file = _HOME / _FOLDER / _file_name(function, arguments)
    if not file.is_file():
        return None
    stamp, _, text = file.read_text("utf-8").partition("\n")
    if stamp != _stamp(function, text):
        return None
    head, _, code = text.partition("\n")
    entry, returned = json.loads(head)
    names = function.__module__, function.__qualname__, function.__qualname__
    parameters = tuple(inspect.signature(function).parameters)
    about: Any = funcdesc.PythonFunctionDescriptor(  # type: ignore[no-untyped-call]
        *(True, *names, "", None, _type_from(returned), None, parameters, ()),
        mangler=context.mangler,
        argtypes=tuple(arguments),
        uid=int(stamp[:12], 16),
    )
    module = llvm.parse_assembly(code)
    for other in module.functions:
        if not other.is_declaration:
            other.linkage = "external" if other.name == entry else "internal"
    module.get_function(entry).name = about.llvm_func_name
    return _wrapped(module, about, context)


def _wrapped(module: Any, about: Any, context: Any) -> Any:
    context = context.subtarget(enable_nrt=True)
    library = context.codegen().create_library(about.qualname)
    # It has been optimised once. A second time is slow, and unrolls the loops again.
    library._final_module.link_in(module)
    library._optimize_final_module = lambda: None
    environment = Environment.from_fndesc(about)  # type: ignore[no-untyped-call]
    with context.push_code_library(library):
        context.create_cpython_wrapper(library, about, environment, None, release_gil=True)
    return compiler.compile_result(  # type: ignore[no-untyped-call]
        typing_context=context.typing_context,
        target_context=context,
        entry_point=context.get_executable(library, about, environment),
        library=library,
        fndesc=about,
        environment=environment,
        signature=about.restype(*about.argtypes),
        objectmode=False,
        lifted=(),
    )


def _write(path: Path, kernel: Any, result: Any) -> None:
    code = _WRAPPER.sub("", str(result.library._get_module_for_linking()))
    if "vscale" not in code:  # vectors of a length that only some processors of a platform have
        head = result.fndesc.llvm_func_name, _type_as_json(result.signature.return_type)
        text = f"{json.dumps(head)}\n{code}"
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"{_stamp(kernel.py_func, text)}\n{text}", "utf-8")


def _file_name(function: Any, arguments: Any) -> str:
    key = hashlib.sha256(repr((function.__module__, arguments)).encode()).hexdigest()[:8]
    return f"{function.__name__.strip('_')}-{key}.txt"


def _stamp(function: Any, text: str) -> str:
    made_by = f"{numba.__version__} {llvm.llvm_version_info} {llvm.get_process_triple()}"
    return hashlib.sha256(
        digest_of(function, portable=True) + (made_by + text).encode()
    ).hexdigest()


def _type_as_json(kind: Any) -> Any:
    if isinstance(kind, types.Array):
        return {"dtype": str(kind.dtype), "ndim": kind.ndim, "layout": kind.layout}
    if isinstance(kind, types.BaseTuple):
        return [_type_as_json(part) for part in kind]  # type: ignore[attr-defined]
    return str(types.unliteral(kind))  # type: ignore[no-untyped-call]


def _type_from(written: Any) -> Any:
    if isinstance(written, dict):
        return types.Array(_type_from(written["dtype"]), written["ndim"], written["layout"])
    if isinstance(written, list):
        parts = [_type_from(part) for part in written]
        return types.BaseTuple.from_types(parts)  # type: ignore[no-untyped-call]
    return types.boolean if written == "bool" else getattr(types, written)
