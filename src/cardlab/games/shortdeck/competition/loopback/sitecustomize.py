"""Make an entry listen on loopback though it asks for every address, and list what it opens.

The contest's starter kit has 0.0.0.0 written into it. Python runs this file as it starts, because
its folder is put on the entry's PYTHONPATH. The entry may have a Python that lacks cardlab.
"""

from __future__ import annotations

import importlib.machinery
import importlib.util
import os
import socket
import sys
from pathlib import Path
from typing import Any

_bind = socket.socket.bind


def _bind_to_loopback(self: socket.socket, address: Any) -> None:
    if self.family == socket.AF_INET and address[0] in ("", "0", "0.0.0.0"):
        address = ("127.0.0.1", *address[1:])
    elif self.family == socket.AF_INET6 and address[0] in ("", "::"):
        only = self.getsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY)
        address = ("::1" if only else "::ffff:127.0.0.1", *address[1:])
    _bind(self, address)


def _list_opened_files(list_file: str) -> None:
    """Write a line for each file of the entry's own: "r" if it is read or "w", then its path."""
    here, told, lines = str(Path.cwd()), set(), os.open(list_file, os.O_WRONLY | os.O_APPEND)

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            path = os.path.abspath(os.fsdecode(arguments[0]))  # noqa: PTH100
            line = ("w" if arguments[2] & (os.O_WRONLY | os.O_RDWR) else "r") + path
            if path.startswith(here + os.sep) and line not in told:
                told.add(line)
                os.write(lines, os.fsencode(line) + b"\n")

    sys.addaudithook(audit)


def _run_the_namesake_that_this_hides() -> None:
    elsewhere = [folder for folder in sys.path if Path(folder) != Path(__file__).parent]
    spec = importlib.machinery.PathFinder.find_spec(__name__, elsewhere)
    if spec and spec.loader:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


if __name__ == "sitecustomize":
    socket.socket.bind = _bind_to_loopback  # type: ignore[method-assign, assignment]
    _list_opened_files(os.environ["CARDLAB_OPENED"])
    _run_the_namesake_that_this_hides()
