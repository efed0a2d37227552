"""A program that compiles one generated module against the installed engine.

It is given a folder that holds `request.json`, and leaves the library and `reply.json` there. It
runs in a process of its own, since mypy takes much memory and changes the interpreter's settings.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
from pathlib import Path
from typing import Any

from mypy.build import build
from mypy.errors import CompileError
from mypyc.build import get_mypy_config, include_dir
from mypyc.codegen.emitmodule import GroupGenerator, compile_scc_to_ir
from mypyc.errors import Errors
from mypyc.ir.module_ir import deserialize_modules
from mypyc.ir.ops import DeserMaps
from mypyc.irbuild.mapper import Mapper
from mypyc.irbuild.prepare import load_type_map
from mypyc.namegen import NameGenerator
from mypyc.options import CompilerOptions
from setuptools import Distribution, Extension

_HERE = Path(__file__).parent
_ENGINE = "cardlab._engine"
_MYPY_FLAGS = (
    *("--no-site-packages", "--ignore-missing-imports", "--follow-imports=silent"),
    *("--config-file=", "--cache-dir=mypy", "--disable-error-code=func-returns-value"),
)
# A fused multiply-add rounds differently from Python.
_C_FLAGS = ["-O2", "-g0", "-w", "-ffp-contract=off", "-fno-plt", "-fvisibility=hidden"]
_C_FLAGS.append("-fwhole-program")  # GCC then leaves out the parts of mypyc that are not used
# An error in compiled code is met again in the interpreted code, which makes the traceback.
_NO_TRACEBACKS = "#define CPy_AddTraceback(...) ((void)0)\n"

# The definitions of the prelude's shortest functions.
_HELPER = r"(?m)^(?=\w[^\n(]*\bCPyDef_\w+___cl_(any|set|index|poll|zone|part|copied)\(.*\{$)"
_INLINE = "#ifdef __GNUC__\ninline __attribute__((always_inline))\n#endif\n"


class MypycError(Exception):
    def __init__(self, messages: list[str]) -> None:
        super().__init__(messages[0] if messages else "mypyc failed")
        found = (re.match(r".*?\.py:(\d+):(?:\d+:)? error: (.*)", text) for text in messages)
        self.lines = {int(match[1]): match[2] for match in found if match}


def main(folder: str) -> None:
    os.chdir(folder)
    request = json.loads(Path("request.json").read_text(encoding="utf-8"))
    interface = json.loads(Path(request["interface"]).read_text(encoding="utf-8"))
    module, parts = request["module"], request["parts"]
    _copy_engine(interface)
    left: dict[str, str] = {}
    while True:
        Path(f"{module}.py").write_text("\n".join(p["text"] for p in parts), encoding="utf-8")
        try:
            files = _as_c(module, interface)
            break
        except MypycError as refusal:
            if not _fall_back(parts, refusal, left):
                raise
    _compile(module, files)
    Path("reply.json").write_text(json.dumps({"interpreted": left}), encoding="utf-8")


def _copy_engine(interface: dict[str, Any]) -> None:
    """mypy needs the source of the engine's modules, and the C compiler its header."""
    for called in interface["modules"]:
        copy = Path(*called.split(".")).with_suffix(".py")
        copy.parent.mkdir(parents=True, exist_ok=True)
        for package in copy.parents[:-1]:
            (package / "__init__.py").touch()
        shutil.copyfile(_HERE.parent.parent / copy, copy)
    Path("cardlab/__native__engine.h").write_text(interface["header"], encoding="utf-8")


def _fall_back(parts: list[dict[str, str]], refusal: MypycError, left: dict[str, str]) -> bool:
    """Leave each function that mypyc refuses to the interpreter. Return whether there was one."""
    first, count = 1, len(left)
    for part in parts:
        lines = range(first, first := first + part["text"].count("\n") + 1)
        errors = [why for line, why in refusal.lines.items() if line in lines]
        if errors and part["fallback"]:
            part["text"], part["fallback"] = part["fallback"], ""
            left[part["subject"]] = errors[0]
    return len(left) > count


def _as_c(module: str, interface: dict[str, Any]) -> list[tuple[str, str]]:
    options = CompilerOptions()
    _, sources, settings = get_mypy_config([*_MYPY_FLAGS, f"{module}.py"], None, options, None)
    try:
        checked = build(sources, settings)
    except CompileError as error:
        raise MypycError(error.messages) from None
    if any(": error: " in line for line in checked.errors):
        raise MypycError(checked.errors)
    engine = DeserMaps({}, {})
    deserialize_modules(interface["modules"], engine)
    mapper = Mapper({**dict.fromkeys(interface["modules"], _ENGINE), module: module})
    known = [checked.files[called] for called in interface["modules"] if called in checked.files]
    load_type_map(mapper, known, engine)
    errors = Errors(settings)
    compiled = compile_scc_to_ir([checked.files[module]], checked, mapper, options, errors)
    if errors.num_errors:
        raise MypycError(errors.new_messages())
    options.separate = True
    names = NameGenerator([[*interface["modules"]], [module]], separate=True)
    paths = {module: f"{module}.py"}
    writer = GroupGenerator(compiled, paths, module, mapper.group_map, names, options)
    return writer.generate_c_for_modules()


def _compile(module: str, files: list[tuple[str, str]]) -> None:
    own_header = f'#include "__native_internal_{module}.h"\n'
    fast_paths = (_HERE / "fast_paths.h").read_text(encoding="utf-8") + _NO_TRACEBACKS
    for file, text in files:
        tuned = re.sub(_HELPER, _INLINE, text.replace(own_header, own_header + fast_paths))
        Path(file).write_text(tuned, encoding="utf-8")
    # mypyc makes a library and a stub that imports it. This does the work of both, in one file.
    Path("library.c").write_text(
        f'#include "__native_{module}.c"\n'
        "#ifdef __GNUC__\n__attribute__((externally_visible))\n#endif\n"
        f"PyMODINIT_FUNC PyInit_{module}(void) {{\n"
        f"    PyObject *library = PyInit_{module}__mypyc();\n"
        f"    if (library == NULL || ensure_deps_{module}__mypyc() < 0) return NULL;\n"
        f"    PyObject *made = CPyInitOnly_{module}();\n"
        f"    return made == NULL || CPyExec_{module}(made) != 0 ? NULL : made;\n"
        "}\n",
        encoding="utf-8",
    )
    runtime = Path(include_dir())
    folders = [".", str(runtime), *(str(path) for path in runtime.iterdir() if path.is_dir())]
    flags = [] if os.name == "nt" else _C_FLAGS
    extension = Extension(module, ["library.c"], include_dirs=folders, extra_compile_args=flags)
    distribution = Distribution({"ext_modules": [extension]})
    command: Any = distribution.get_command_obj("build_ext")
    command.build_lib = command.build_temp = "built"
    distribution.run_command("build_ext")
    Path(command.get_ext_fullpath(module)).rename("library")


if __name__ == "__main__":
    main(sys.argv[1])
