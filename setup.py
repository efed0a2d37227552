"""Compile the engine with mypyc. Without a C compiler, install it interpreted and say so."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from setuptools import Distribution, Extension, setup
from setuptools.command.build_ext import build_ext

# The modules to compile. "*" stands for all of a package but its `__init__`.
HOT = {
    "core": "action_lookup attributes bot card_candidates card_constraints card_sets events"
    " features guide layout masking passing_cards rng state table table_storage"
    " unordered_zones view_cache",
    "core/deals": "sampler",
    "cards": "melds queries",
    "nn": "encoder format1_features inference",
    "nn/defaults": "*",
    "search": "bots budget checked_guide learnt_belief model_evaluator move_stats playout"
    " playout_bots running_variance tree",
    "arena": "game_loop referee",
    "learn": "selfplay",
    "games": "margins",
    "games/gabo": "belief claim_order constants guide legality rules searcher"
    " slot_estimates weak_bots",
    "games/gabo/monsoon": "bot calling cards evidence hand lookahead position totals weights"
    " window",
    "games/gabo/typhoon": "bot features hands moves outcomes signals",
    "games/gambit": "actions constants exhibit_value greedy guide legality normal rules"
    " scored_actions scorer sets",
    "games/gambit/features": "encoding exhibit_features position",
    "games/kuhn": "rules",
    "games/leduc": "rules",
    "games/shortdeck": "constants rules showdown",
    "games/shortdeck/bots": "base generated salz situation",
}
ENGINE = "cardlab._engine"
# Compiled games call these packages directly. What mypyc knows of them is installed in `INTERFACE`.
CALLED_DIRECTLY = ("cardlab.core.", "cardlab.cards.")
INTERFACE = "_engine_interface.json"
FAST_PATHS = Path("src/cardlab/compiler/fast_paths.h")

# A fused multiply-add rounds differently from Python, and results must not differ. Python passes
# -Wall, and GCC then spends a minute checking the indentation of the generated code, even with -w.
C_FLAGS = [] if os.name == "nt" else ["-ffp-contract=off", "-fno-plt", "-w", "-Wno-all"]
# The engine is one C file. Link-time optimisation is how GCC spreads such a file over the cores.
# -O2 with more inlining compiles sooner than -O3, and the engine runs faster.
GCC_FLAGS = (
    *("-flto=auto", "-O2", "--param=max-inline-insns-auto=90"),
    *("--param=builtin-expect-probability=99", "-ftrack-macro-expansion=0"),
)
# The engine calls these only to fail, to free an object, or to handle an integer beyond 63 bits.
RARELY_CALLED = (
    "CPyError_OutOfMemory CPyTagged_DecRef CPyTagged_IncRef CPyTagged_XDecRef CPy_AddTraceback"
    " CPy_AttributeError CPy_Raise CPy_TypeError CPy_TypeErrorTraceback PyErr_Occurred"
    " PyErr_SetNone PyErr_SetString _Py_Dealloc"
)
# In mypyc's C: the start of a function that runs once, at import, and the check of an index.
RUNS_ONCE = r"(?m)^(?=\w[^\n;(]*\b(\w+___top_level__|CPy(Exec|Init|GlobalsInit)\w*)\([^\n;]*$)"
INDEX_CHECK = r"(= \(uint64_t\)\w+ < \(uint64_t\)\w+;\n +if )(\(\w+\))"
EXPORT_TABLE = (
    r"(?m)(^(?:static )?struct export_table\w+ (?:exports = )?\{\n)((?:.+[;,]\n)+?)(?=\};)"
)
# Passes that follow the placing of counters, and that the throwaway first build can do without.
HASTY = (
    *("-fno-gcse", "-fno-gcse-after-reload", "-fno-ipa-cp-clone", "-fno-rerun-cse-after-loop"),
    *("-fno-schedule-insns2", "-fno-tree-dominator-opts", "-fno-tree-pre", "-fno-tree-vectorize"),
)
ONLY_GCC = "#if !defined(__GNUC__) || defined(__clang__)\n#error\n#endif\n"


def builds(preamble: str = "", flags: tuple[str, ...] = ()) -> bool:
    """Return whether an empty C extension can be built here."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "probe.c")
        text = preamble + "#include <Python.h>\nvoid *PyInit_probe(void) {return 0;}\n"
        source.write_text(text, encoding="utf-8")
        probe = Extension(
            "probe", [str(source)], extra_compile_args=[*flags], extra_link_args=[*flags]
        )
        distribution = Distribution({"ext_modules": [probe]})
        command = distribution.get_command_obj("build_ext")
        command.build_lib = command.build_temp = folder
        try:
            distribution.run_command("build_ext")
        except Exception:
            return False
    return True


@contextlib.contextmanager
def step(doing: str) -> Iterator[None]:
    """Say what the build is doing, and every 15 seconds that it still is."""
    started, done = time.monotonic(), threading.Event()

    def remind() -> None:
        while not done.wait(15):
            print(f"  {doing}: {time.monotonic() - started:.0f} s so far", file=sys.stderr)

    print(f"{doing}.", file=sys.stderr)
    threading.Thread(target=remind, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def with_hints(source: str) -> str:
    """Copy mypyc's C, adding what a profile would tell GCC: that checks pass, and what is cold.

    The hints change no behaviour. Return the path of the copy.
    """
    text = Path(source).read_text(encoding="utf-8")
    own_header = '#include "__native_internal__engine.h"\n'
    text = text.replace(own_header, own_header + FAST_PATHS.read_text(encoding="utf-8"))
    text = re.sub(RUNS_ONCE, '__attribute__((cold, optimize("O0"))) ', text)
    text = re.sub(INDEX_CHECK, r"\1(likely\2)", text)
    cold = [f"__typeof__({name}) {name} __attribute__((cold));" for name in RARELY_CALLED.split()]
    copy = Path(source).with_name("hinted_engine.c")
    copy.write_text("\n".join(["#include <CPy.h>", *cold, text]), encoding="utf-8")
    return str(copy)


class EngineBuild(build_ext):
    """Build the engine once, or with CARDLAB_TUNED set twice, guided by a profile of the first."""

    def build_extensions(self) -> None:
        self.parallel = os.cpu_count()
        engine = next(found for found in self.extensions if found.name.startswith(ENGINE))
        library = Path(self.get_ext_fullpath(engine.name))
        # The stub of a module that is no longer compiled would hide its source.
        for stale in {*library.parent.rglob(f"*{library.suffix}")} - {
            *map(Path, self.get_outputs())
        }:
            stale.unlink()
        tuned = bool(os.environ.get("CARDLAB_TUNED"))
        if tuned and not builds(ONLY_GCC, (*GCC_FLAGS, "-fprofile-generate")):
            print("warning: only GCC can tune the engine, so it is not tuned", file=sys.stderr)
            tuned = False
        finished = Path(self.build_temp, "finished-tuned" if tuned else "finished-default")
        inputs = [Path(name) for name in (*engine.sources, *engine.depends, FAST_PATHS, __file__)]
        newest = max(path.stat().st_mtime for path in inputs if path.exists())
        if not (finished.exists() and library.exists() and finished.stat().st_mtime > newest):
            for stale in (library, *finished.parent.glob("finished*")):
                stale.unlink(missing_ok=True)
            if builds(ONLY_GCC, GCC_FLAGS):
                engine.sources = [with_hints(engine.sources[0]), *engine.sources[1:]]
                engine.extra_compile_args = [*engine.extra_compile_args, *GCC_FLAGS]
                engine.extra_link_args = [*engine.extra_link_args, *GCC_FLAGS, *C_FLAGS]
            if tuned:
                self.profile(engine, library)
        with step("Compiling the engine"):
            super().build_extensions()
        finished.touch()
        shutil.copy(Path("build", INTERFACE), library.with_name(INTERFACE))
        mark = library.with_name("_engine.tuned")  # by which `cardlab --version` knows the build
        mark.touch() if tuned else mark.unlink(missing_ok=True)

    def profile(self, engine: Extension, library: Path) -> None:
        for stale in Path(self.build_temp).rglob("*.gcda"):
            stale.unlink()
        compiling, linking = engine.extra_compile_args, engine.extra_link_args
        engine.extra_compile_args = [*compiling, "-O3", *HASTY, "-fprofile-generate"]
        engine.extra_link_args = [*linking, "-fprofile-generate"]
        with step("Compiling an engine that records a profile"):
            super().build_extensions()
        paths = os.pathsep.join(filter(None, [self.build_lib, os.environ.get("PYTHONPATH")]))
        with step("Playing every game, to record the profile"):
            command = [sys.executable, "-B", "tools/rehearse.py"]
            subprocess.run(command, env=os.environ | {"PYTHONPATH": paths}, check=True)
        library.unlink()
        engine.extra_compile_args = [*compiling, "-O3", "-fprofile-use"]
        engine.extra_link_args = [*linking, "-O3", "-fprofile-use"]


def as_c(arguments: list[str]) -> tuple[list[list[tuple[str, str]]], list[tuple]]:
    """Return the engine's C files and those of mypyc's that it needs, and write its interface.

    Compiled games call the engine through a table of its functions. mypyc writes one for a group
    that is compiled separately, but optimises such a group less. So it is told only at the end.
    """
    from mypy.errors import CompileError
    from mypyc.build import get_mypy_config
    from mypyc.codegen import emitmodule
    from mypyc.errors import Errors
    from mypyc.irbuild.mapper import Mapper
    from mypyc.options import CompilerOptions

    options = CompilerOptions(group_name=ENGINE)
    _, sources, settings = get_mypy_config(arguments, None, options, None)
    groups, errors = [(sources, ENGINE)], Errors(settings)
    try:
        checked = emitmodule.parse_and_typecheck(sources, settings, options, groups)
    except CompileError as error:
        sys.exit("\n".join(error.messages))
    mapper = Mapper({source.module: ENGINE for source in sources})
    modules = emitmodule.compile_modules_to_ir(checked, mapper, options, errors)
    if errors.num_errors:
        sys.exit("\n".join(errors.new_messages()))
    options.separate = True
    written = emitmodule.compile_ir_to_c(groups, modules, checked, mapper, options)[ENGINE]
    files = {name: re.sub(EXPORT_TABLE, only_called_directly, text) for name, text in written}
    called = {
        n: module.serialize() for n, module in modules.items() if n.startswith(CALLED_DIRECTLY)
    }
    for kind in (kind for module in called.values() for kind in module["classes"]):
        kind["children"] = None  # a game may add some
    header = next(text for name, text in files.items() if name.endswith("__native__engine.h"))
    Path("build").mkdir(exist_ok=True)
    interface = json.dumps({"modules": called, "header": header})
    Path("build", INTERFACE).write_text(interface, encoding="utf-8")
    needed = sorted(emitmodule.collect_source_dependencies(modules), key=lambda file: file.path)
    return [[*files.items()]], [(file.path, file.include_dirs, file.internal) for file in needed]


def only_called_directly(table: re.Match[str]) -> str:
    """The C compiler must keep a whole copy of each function that is exported."""
    wanted = [package.replace(".", "___") for package in CALLED_DIRECTLY]
    kept = (
        line
        for line in table[2].splitlines(keepends=True)
        if re.search(r"CPy[A-Z][a-z]+_(\w+)", line)[1].startswith(tuple(wanted))
    )
    return table[1] + "".join(kept)


def extensions() -> list[Extension]:
    # Compiled files in src/ would hide later edits, so an editable install stays interpreted.
    if os.environ.get("CARDLAB_INTERPRETED") or "editable_wheel" in sys.argv:
        return []
    if "dist_info" in sys.argv or "egg_info" in sys.argv:  # pip asks only for the metadata
        return []
    if not builds():
        print("warning: no C compiler; cardlab will run interpreted, and slowly", file=sys.stderr)
        return []
    from mypyc.build import mypycify

    paths = [
        path.as_posix()
        for package, modules in HOT.items()
        for module in modules.split()
        for path in sorted(Path("src/cardlab", package).glob(f"{module}.py"))
        if path.stem != "__init__"
    ]
    # The engine imports none of the run-time dependencies, and reading them would take a while.
    flags = ["--no-site-packages", "--ignore-missing-imports", "--follow-imports=silent"]
    flags.append("--cache-dir=build/mypy")
    with step("Translating the engine to C"):
        written = as_c([*flags, *paths])
        found = mypycify(
            [*flags, *paths], group_name=ENGINE, debug_level="0", skip_cgen_input=written
        )
    for extension in found:
        extension.extra_compile_args = [*extension.extra_compile_args, *C_FLAGS]
    return found


setup(ext_modules=extensions(), cmdclass={"build_ext": EngineBuild})
