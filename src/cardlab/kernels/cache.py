"""A disk cache for the kernels of cardlab and its users. Importing this puts it in Numba's place.

A file begins with a hash of its own contents and of all that the kernel is made from. So one that
is stale or damaged is never unpickled or run: the kernel is compiled again, and the file replaced.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import pickle
import secrets
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core.caching import Cache
from numba.core.serialize import dumps

from cardlab.kernels import precompiled
from cardlab.kernels.digest import OpaqueError, digest_of

_HASH_BYTES = hashlib.sha256().digest_size

_numbas: Any = Cache
_numbas_load, _numbas_save = _numbas.load_overload, _numbas.save_overload


def _load(cache: Any, signature: Any, context: Any) -> Any:
    if not _is_ours(cache):
        return _numbas_load(cache, signature, context)
    context.refresh()
    with contextlib.suppress(Exception):  # whatever is wrong with a file, compiling mends it
        data = _path(cache, signature, context.codegen()).read_bytes()
        if data[:_HASH_BYTES] == _stamp(cache, data[_HASH_BYTES:]):
            return cache._impl.rebuild(context, pickle.loads(data[_HASH_BYTES:]))  # noqa: S301
    with contextlib.suppress(Exception):
        return precompiled.load(cache._py_func, signature, context)
    return None


def _save(cache: Any, signature: Any, result: Any) -> None:
    if not _is_ours(cache):
        _numbas_save(cache, signature, result)
    elif cache._impl.check_cachable(result):
        path = _path(cache, signature, result.codegen)
        partial = path.with_suffix(f".{secrets.token_hex(8)}")  # workers may all write at once
        with contextlib.suppress(OSError, OpaqueError):
            payload = dumps(cache._impl.reduce(result))  # type: ignore[no-untyped-call]
            data = _stamp(cache, payload) + payload
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                partial.write_bytes(data)
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)


def _is_ours(cache: Any) -> bool:
    """Other installed packages are left to Numba."""
    function = cache._py_func
    installed = f"-packages{os.sep}" in function.__code__.co_filename
    return bool(cache._enabled) and (not installed or function.__module__.startswith("cardlab."))


def _path(cache: Any, signature: Any, codegen: Any) -> Path:
    key = hashlib.sha256(repr((signature, codegen.magic_tuple())).encode()).hexdigest()[:16]
    return Path(cache.cache_path, f"{cache._impl.filename_base}.{key}.nbc")


def _stamp(cache: Any, payload: bytes) -> bytes:
    versions = f"{numba.__version__} {np.__version__}".encode()
    return hashlib.sha256(digest_of(cache._py_func) + versions + payload).digest()


_numbas.load_overload, _numbas.save_overload = _load, _save
