"""Compile the engine with mypyc. Without a C compiler, install it interpreted and say so."""

import os
import sys
import tempfile
from pathlib import Path

from setuptools import Distribution, Extension, setup

HOT = {
    "core": "bot cells clues dealer events fields hands layout masking rng state table view",
    "arena": "loop",
    "games/gabo": "belief legality personalities pieces race reading rules",
    "games/kuhn": "rules",
    "games/leduc": "rules",
}

C_FLAGS = [
    # A fused multiply-add rounds differently from Python, and results must not differ.
    "-ffp-contract=off",
    # mypyc's error paths make every small method look too large to inline.
    "-finline-limit=400",
    "-fno-plt",
]


def can_compile() -> bool:
    """Return whether a C extension can be built here, by building an empty one."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "probe.c")
        source.write_text("#include <Python.h>\nvoid *PyInit_probe(void) { return 0; }\n")
        probe = Distribution({"ext_modules": [Extension("probe", [str(source)])]})
        build = probe.get_command_obj("build_ext")
        build.build_lib = build.build_temp = folder
        try:
            probe.run_command("build_ext")
        except Exception:
            return False
    return True


def extensions() -> list:
    # Compiled files in src/ would hide later edits, so an editable install stays interpreted.
    if os.environ.get("CARDLAB_INTERPRETED") or "editable_wheel" in sys.argv:
        return []
    if not can_compile():
        print("warning: no C compiler; cardlab will run interpreted, and slowly", file=sys.stderr)
        return []
    from mypyc.build import mypycify

    paths = [
        f"src/cardlab/{package}/{module}.py"
        for package, modules in HOT.items()
        for module in modules.split()
    ]
    # The build machine has none of the run-time dependencies, and the engine imports none.
    flags = ["--ignore-missing-imports", "--follow-imports=silent", "--cache-dir=build/mypy"]
    found = mypycify([*flags, *paths], group_name="cardlab._engine", debug_level="0")
    if os.name != "nt":
        for extension in found:
            extension.extra_compile_args = [*extension.extra_compile_args, *C_FLAGS]
    return found


setup(ext_modules=extensions())
