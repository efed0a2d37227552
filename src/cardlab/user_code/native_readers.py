"""Record the files that well-known libraries open in native code, where Python cannot see it."""

from __future__ import annotations

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any

from cardlab.user_code import file_reads

_READERS = {
    "safetensors": ("safe_open",),
    "safetensors.numpy": ("safe_open",),
    "safetensors.torch": ("safe_open",),
    "torch.jit": ("load",),
    "onnxruntime": ("InferenceSession",),
    "h5py": ("File",),
    "pyarrow.parquet": ("read_table", "ParquetFile"),
    "pyarrow.csv": ("read_csv",),
    "pyarrow.feather": ("read_table", "read_feather"),
    "polars": ("read_csv", "read_parquet"),
    "lightgbm": ("Booster",),
}

_waiting = dict(_READERS)


def observe_native_readers() -> None:
    """Wrap the readers of each of those libraries that has been imported since the last call."""
    for name in _waiting.keys() & sys.modules.keys():
        module = sys.modules[name]
        if all(hasattr(module, reader) for reader in _waiting[name]):
            for reader in _waiting.pop(name):
                found: Any = getattr(module, reader)
                if inspect.isclass(found) and inspect.isfunction(found.__init__):
                    found.__init__ = _observed(found.__init__)  # type: ignore[method-assign]
                else:
                    setattr(module, reader, _observed(found))


def _observed(reader: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(reader, updated=())
    def read(*args: Any, **kwargs: Any) -> Any:
        for argument in (*args, *kwargs.values()):
            is_name = isinstance(argument, str) or hasattr(argument, "__fspath__")
            if is_name and (
                "." in str(argument) or file_reads.state_of(str(argument)) != file_reads.ABSENT
            ):
                file_reads.note_file(argument)
        return reader(*args, **kwargs)

    return read
