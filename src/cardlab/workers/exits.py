"""Find out who calls `os._exit`, which ends a process at once, in silence and with any status."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from typing import NoReturn

from cardlab.core.errors import printable
from cardlab.workers.call_stack import at_line, name_of, users_call

HINT = "with --move-time, a bot that does so in play forfeits"

_exit = os._exit
_MODULES = os, sys.modules[os.name]
_hooks: list[tuple[int, Callable[[str], None]]] = []  # each with the process that set it


@contextlib.contextmanager
def before_exit(hook: Callable[[str], None]) -> Iterator[None]:
    """Have `os._exit` first call `hook`, with a line that names its caller."""
    entry = os.getpid(), hook
    _hooks.append(entry)
    for module in _MODULES:
        vars(module)["_exit"] = _hooked_exit
    try:
        yield
    finally:
        _hooks.remove(entry)
        for module in () if _hooks else _MODULES:
            vars(module)["_exit"] = _exit


def _hooked_exit(status: int) -> NoReturn:
    for pid, hook in _hooks[:1]:
        if pid == os.getpid():  # a forked child ends in this way, and rightly
            frame = sys._getframe(1) if sys._getframe().f_back else None
            call = users_call(frame)
            who = name_of(call) if call else "a bot or game"
            hook(at_line(f"{who} ended its process with os._exit({status})", frame))
    _exit(status)


def fail(line: str) -> NoReturn:
    """End this process as a failure. An exception would not do, since the caller may catch it."""
    with contextlib.suppress(Exception):
        wipe = "\r\x1b[2K\x1b[?25h" if os.isatty(2) else ""  # a progress bar hides the cursor
        print(f"{wipe}cardlab: {printable(line)}; {HINT}", file=sys.__stderr__, flush=True)
    _exit(2)
