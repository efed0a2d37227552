"""Bring in cardlab's kernel cache as soon as anything imports Numba, which is slow to import.

It cannot wait, because a user's kernel may be loaded from disk while its file is being imported.
"""

from __future__ import annotations

import importlib
import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

_CACHE = "cardlab.kernels.cache"


class _NumbaFinder:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == "numba" else None
        if spec and spec.origin:
            loader: Any = spec.loader
            run = loader.exec_module

            def run_and_replace_cache(module: ModuleType) -> None:
                run(module)
                importlib.import_module(_CACHE)

            loader.exec_module = run_and_replace_cache
        return spec


def replace_numbas_cache() -> None:
    if "numba" in sys.modules:
        importlib.import_module(_CACHE)
    else:
        sys.meta_path.insert(0, _NumbaFinder())
