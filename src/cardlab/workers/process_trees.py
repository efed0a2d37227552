"""Start processes that never outlive this one, and end them with all that they have started.

Run as a script, this file is the reaper: one small process that is told of each start and end. Its
input closes however its parent ends, `kill -9` included, and it then ends what is left. To start
quickly it imports next to nothing until then.
"""

from __future__ import annotations

import _thread
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Sequence
    from subprocess import Popen
    from typing import Any

_SIGKILL = 9

_lock = _thread.allocate_lock()
_running: set[Popen[bytes]] = set()
_reaper: Popen[bytes] | None = None


def start(command: Sequence[str | os.PathLike[str]], **options: Any) -> Popen[bytes]:
    """Start a process that Ctrl-C does not reach. The caller must `end` it, even if it has died."""
    global _reaper
    with _lock:
        try:
            _reaper = _reaper or listener(__file__)
            process = _start_in_own_group(command, **options)
            _running.add(process)
            _tell_reaper(process.pid)
        finally:
            _stop_idle_reaper()
    return process


def end(processes: Iterable[Popen[bytes]]) -> None:
    """Kill some of those processes and all that they have started. It is safe to do so twice."""
    with _lock:
        ending = _running.intersection(processes)
        kill_trees([process.pid for process in ending])
        for process in ending:
            _running.remove(process)
            _tell_reaper(-process.pid)
        _stop_idle_reaper()


def listener(*script: str) -> Popen[bytes]:
    """Start a bare Python that reads a pipe from this process. Its arguments are our `sys.path`."""
    import subprocess

    command = [sys.executable, "-I", "-S", *script, *map(str, sys.path)]
    return _start_in_own_group(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, bufsize=0)


def kill_trees(pids: Collection[int]) -> None:
    """Kill processes and their descendants. This process may be among them, and is spared."""
    if not pids:
        return
    import contextlib

    import psutil

    children: dict[int, list[psutil.Process]] = {}
    for process in psutil.process_iter(["ppid"]):
        children.setdefault(process.info["ppid"], []).append(process)
    found = list(pids)
    for pid in found:  # it grows as it is read
        for child in children.pop(pid, ()):
            # Windows keeps a dead parent's number, which may since have gone to one of ours.
            with contextlib.suppress(psutil.Error):
                if child.parent() is not None:
                    found.append(child.pid)
    for pid in (pid for pid in found if pid != os.getpid()):
        if hasattr(os, "killpg"):  # a group still holds those whose parent has died
            with contextlib.suppress(OSError):
                os.killpg(pid, _SIGKILL)
        with contextlib.suppress(psutil.Error):
            psutil.Process(pid).kill()


def _start_in_own_group(command: Sequence[str | os.PathLike[str]], **options: Any) -> Popen[bytes]:
    import subprocess

    if sys.platform == "win32":
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
    elif hasattr(os, "killpg"):
        options["process_group"] = 0
    return subprocess.Popen(command, **options)


def _tell_reaper(signed_pid: int) -> None:
    import contextlib

    if _reaper is not None and _reaper.stdin is not None:
        with contextlib.suppress(OSError):  # somebody has killed it
            _reaper.stdin.write(b"%d\n" % signed_pid)


def _stop_idle_reaper() -> None:
    global _reaper
    if _reaper is not None and not _running:
        with _reaper:  # leaving it closes its pipe, and waits
            _reaper.kill()
        _reaper = None


def _forget() -> None:
    """A forked copy of this process has started nothing, and must not hold the reaper's pipe."""
    global _reaper, _lock
    if _reaper is not None and _reaper.stdin is not None:
        _reaper.stdin.close()
    _reaper, _lock = None, _thread.allocate_lock()
    _running.clear()


def _reap() -> None:
    pids: set[int] = set()
    for pid in map(int, sys.stdin.buffer):
        pids = pids | {pid} if pid > 0 else pids - {-pid}
    sys.path[:] = sys.argv[1:]
    kill_trees(pids)


if __name__ == "__main__":
    _reap()
elif hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget)
