"""Compiled libraries on disk: building one, and loading it only if it is whole."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import importlib.util
import json
import os
import platform
import secrets
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from dataclasses import asdict, dataclass
from importlib.machinery import ExtensionFileLoader
from pathlib import Path
from types import ModuleType

import filelock

from cardlab.compiler.translation import Fragment
from cardlab.compiler.units import CompilationError, Unit
from cardlab.user_code import file_reads

_HERE = Path(__file__).parent
_INTERFACE = _HERE.parent / "_engine_interface.json"
_FORMAT = 1
_MOST_KEPT = 200
_LONGEST_BUILD = 900  # seconds


@dataclass(frozen=True)
class Library:
    module: str
    code: bytes
    interpreted: dict[str, str]
    """The functions that mypyc refused, and why."""

    def load(self) -> ModuleType:
        """Return a new copy, with constants of its own, as each of two like bots needs."""
        place = folder() if os.access(folder(), os.W_OK) else Path(tempfile.gettempdir())
        copy = place / f"{self.module}.{secrets.token_hex(8)}.loading"
        with file_reads.unobserved():
            try:
                with copy.open("xb") as file:
                    file.write(self.code)
                loader = ExtensionFileLoader(self.module, str(copy))
                spec = importlib.util.spec_from_loader(self.module, loader)
                assert spec is not None
                return importlib.util.module_from_spec(spec)
            except (ImportError, OSError) as error:
                raise CompilationError(f"its library cannot be loaded ({error})") from None
            finally:
                sys.modules.pop(self.module, None)
                with contextlib.suppress(OSError):
                    copy.unlink()


def folder() -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "cardlab")
    return Path(os.environ.get("CARDLAB_CACHE") or usual).expanduser().absolute() / "compiled"


def is_empty() -> bool:
    with file_reads.unobserved():
        return not any(folder().glob("*.library"))


def find(unit: Unit) -> Library | None:
    """Return a unit's library, or None if there is none or it is damaged."""
    module = _module_name(unit)
    file = folder() / f"{module}.library"
    with file_reads.unobserved():
        try:
            digest, header, code = file.read_bytes().split(b"\n", 2)
        except (OSError, ValueError):
            return None
        if digest != _digest(module, header, code):
            return None
        with contextlib.suppress(OSError):
            file.touch()
    return Library(module, code, json.loads(header)["interpreted"])


def build(unit: Unit) -> Library:
    """Return a unit's library, building it unless another process does so first."""
    refuse_missing_tools()
    module, place = _module_name(unit), folder()
    with file_reads.unobserved():
        try:
            place.mkdir(0o700, parents=True, exist_ok=True)
            with filelock.FileLock(place / f"{module}.lock"):
                return find(unit) or _build(unit, module, place)
        except OSError as error:
            raise CompilationError(
                f"{place} cannot be written ({error.strerror}); set CARDLAB_CACHE to another folder"
            ) from None


def forget(unit: Unit) -> None:
    with file_reads.unobserved(), contextlib.suppress(OSError):
        (folder() / f"{_module_name(unit)}.library").unlink()


def _build(unit: Unit, module: str, place: Path) -> Library:
    prelude = Fragment((_HERE / "prelude.py").read_text(encoding="utf-8"))
    parts = [asdict(part) for part in (prelude, *unit.parts)]
    with tempfile.TemporaryDirectory(prefix="cardlab-compile-") as work:
        request = {"module": module, "parts": parts, "interface": str(_INTERFACE)}
        Path(work, "request.json").write_text(json.dumps(request), encoding="utf-8")
        command = [sys.executable, "-P", str(_HERE / "build.py"), work]
        try:
            done = subprocess.run(command, capture_output=True, timeout=_LONGEST_BUILD, check=False)
        except subprocess.TimeoutExpired:
            raise CompilationError(f"compiling took over {_LONGEST_BUILD} seconds") from None
        if done.returncode:
            lines = (done.stdout + done.stderr).decode(errors="replace").splitlines() or [""]
            cause = next((line for line in lines if "error: " in line), lines[-1])
            raise CompilationError(f"the compiler failed ({cause.strip()[:200]})")
        reply = json.loads(Path(work, "reply.json").read_text(encoding="utf-8"))
        code = Path(work, "library").read_bytes()
    header = json.dumps({"format": _FORMAT} | reply).encode()
    partial = place / f"{module}.partial"
    partial.write_bytes(b"\n".join([_digest(module, header, code), header, code]))
    partial.replace(place / f"{module}.library")
    _drop_oldest(place)
    return Library(module, code, reply["interpreted"])


def _drop_oldest(place: Path) -> None:
    with contextlib.suppress(OSError):  # another process may be doing the same
        libraries = sorted(place.glob("*.library"), key=lambda file: file.stat().st_mtime)
        for file in libraries[:-_MOST_KEPT]:
            file.unlink()
            file.with_suffix(".lock").unlink(missing_ok=True)


def _digest(module: str, header: bytes, code: bytes) -> bytes:
    return hashlib.sha256(module.encode() + header + code).hexdigest().encode()


def _module_name(unit: Unit) -> str:
    return "cardlab_" + hashlib.sha256(f"{unit.digest} {_tools()}".encode()).hexdigest()[:24]


@functools.cache
def _tools() -> str:
    """Return a hash of all but the unit that a library depends on."""
    files = [_INTERFACE, *(_HERE / name for name in ("build.py", "prelude.py", "fast_paths.h"))]
    with file_reads.unobserved():
        try:
            contents = b"".join(file.read_bytes() for file in files)
        except FileNotFoundError:
            raise CompilationError(
                "cardlab was installed without its compiled engine; install a C compiler, and then"
                " install cardlab again"
            ) from None
        system = _FORMAT, sys.version, sysconfig.get_config_var("EXT_SUFFIX"), platform.libc_ver()
    return hashlib.sha256(contents + repr(system).encode()).hexdigest()


def refuse_missing_tools() -> None:
    _tools()
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "")[:1]
    if compiler and shutil.which(compiler[0]) is None:
        raise CompilationError(
            f"there is no C compiler called {compiler[0]}; install one, such as GCC"
        )
