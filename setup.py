"""Compile the engine with mypyc. Without a C compiler, install it interpreted and say so."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from setuptools import Distribution, Extension, setup
from setuptools.command.build_ext import build_ext

# The modules to compile. "*" stands for all of a package but its `__init__`.
HOT = {
    "core": "attributes bot card_candidates card_constraints deal_sampler events features guide"
    " layout masking passing_cards rng state table table_storage"
    " unordered_zones view_cache",
    "nn": "default_features encoder inference",
    "search": "bots budget checked_guide model_evaluator move_stats playout"
    " playout_bots running_variance tree",
    "arena": "game_loop referee",
    "learn": "selfplay",
    "games": "margins",
    "games/gabo": "belief claim_order constants guide legality rules searcher"
    " slot_estimates weak_bots",
    "games/gabo/monsoon": "bot calling cards evidence hand lookahead position totals weights"
    " window",
    "games/gabo/typhoon": "bot features hands moves",
    "games/gambit": "actions constants exhibit_value greedy guide legality normal rules"
    " scored_actions scorer sets",
    "games/gambit/features": "encoding exhibit_features position",
    "games/kuhn": "rules",
    "games/leduc": "rules",
    "games/shortdeck": "constants rules showdown",
    "games/shortdeck/bots": "base generated salz situation",
}
ENGINE = "cardlab._engine"

# A fused multiply-add rounds differently from Python, and results must not differ. Looking for
# things to warn of takes longer than the rest of reading the generated code.
C_FLAGS = [] if os.name == "nt" else ["-ffp-contract=off", "-fno-plt", "-w"]
# The engine is one C file. Link-time optimisation is how GCC spreads such a file over the cores.
ALL_CORES = ("-flto=auto",)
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


class ProfiledBuild(build_ext):
    """With GCC and CARDLAB_TUNED set, build the engine twice, guided by a profile of the first.

    mypyc checks every index and every call, and a compiler that knows that none of them fails makes
    the engine about a third faster.
    """

    def build_extensions(self) -> None:
        engine = next(found for found in self.extensions if found.name.startswith(ENGINE))
        library = Path(self.get_ext_fullpath(engine.name))
        finished = Path(self.build_temp, "finished")
        inputs = [Path(name) for name in (*engine.sources, *engine.depends, __file__)]
        newest = max(path.stat().st_mtime for path in inputs if path.exists())
        if not (finished.exists() and library.exists() and finished.stat().st_mtime > newest):
            finished.unlink(missing_ok=True)
            library.unlink(missing_ok=True)
            if builds(ONLY_GCC, ALL_CORES):
                engine.extra_compile_args = [*engine.extra_compile_args, *ALL_CORES]
                engine.extra_link_args = [*engine.extra_link_args, *ALL_CORES, *C_FLAGS]
            if os.environ.get("CARDLAB_TUNED") and builds(ONLY_GCC, ("-fprofile-generate",)):
                self.profile(engine, library)
        super().build_extensions()
        finished.touch()

    def profile(self, engine: Extension, library: Path) -> None:
        for stale in Path(self.build_temp).rglob("*.gcda"):
            stale.unlink()
        compiling, linking = engine.extra_compile_args, engine.extra_link_args
        engine.extra_compile_args = [*compiling, *HASTY, "-fprofile-generate"]
        engine.extra_link_args = [*linking, "-fprofile-generate"]
        super().build_extensions()
        paths = os.pathsep.join(filter(None, [self.build_lib, os.environ.get("PYTHONPATH")]))
        rehearsal = subprocess.run(
            [sys.executable, "-B", "tools/rehearse.py"], env=os.environ | {"PYTHONPATH": paths}
        )
        library.unlink()
        engine.extra_compile_args, engine.extra_link_args = compiling, linking
        if rehearsal.returncode == 0:
            engine.extra_compile_args = [*compiling, "-fprofile-use"]
            engine.extra_link_args = [*linking, "-fprofile-use"]
        else:
            print("warning: the engine could not be profiled, and will be slower", file=sys.stderr)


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
    found = mypycify([*flags, *paths], group_name=ENGINE, debug_level="0")
    for extension in found:
        extension.extra_compile_args = [*extension.extra_compile_args, *C_FLAGS]
    return found


setup(ext_modules=extensions(), cmdclass={"build_ext": ProfiledBuild})
