"""Start the servers in entries' folders, keep them between halves, and stop them afterwards."""

from __future__ import annotations

import atexit
import contextlib
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from cardlab.formats.files import expanded
from cardlab.games.shortdeck.competition.client import Client
from cardlab.user_code import file_reads
from cardlab.workers import process_trees

START_SECONDS = 15.0

_MOST_IDLE = 4  # in one process; a ladder of many entries cannot keep them all
_LOOPBACK = Path(__file__).with_name("loopback")
_OWN_PYTHONS = [
    f"{folder}/{python}"
    for folder in (".venv", "venv")
    for python in ("bin/python", "Scripts/python.exe")
]

_running: list[EntryServer] = []
_idle: list[EntryServer] = []


class StartError(Exception):
    """An entry's server did not come up."""


class EntryServer:
    def __init__(self, folder: Path) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.folder, self.url, self.token = folder, f"http://127.0.0.1:{port}", secrets.token_hex()
        own = [path for name in _OWN_PYTHONS if (path := folder / name).exists()]
        paths = os.pathsep.join(filter(None, [str(_LOOPBACK), os.environ.get("PYTHONPATH")]))
        variables = {"PORT": str(port), "HOST": "127.0.0.1", "AGENT_TOKEN": self.token}
        self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._opened = Path(self._scratch.name, "opened")
        self._opened.touch()
        variables["CARDLAB_OPENED"] = str(self._opened)
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = process_trees.start(
            [own[0] if own else sys.executable, "agent.py"],
            cwd=folder,
            env=os.environ | variables | {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONPATH": paths},
            stdin=subprocess.DEVNULL,
            stdout=self._log,
            stderr=self._log,
        )
        _running.append(self)

    def alive(self) -> bool:
        return self._process.poll() is None

    def wait_until_up(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while self.alive() and time.monotonic() < deadline:
            with contextlib.suppress(OSError):
                return Client(self.url, "").reach(1.0)
            time.sleep(0.02)
        what = (
            f"did not listen within {START_SECONDS:g} s" if self.alive() else "ended at its start"
        )
        self._log.seek(max(self._log.seek(0, os.SEEK_END) - 300, 0))
        output = self._log.read().decode(errors="replace").strip().splitlines()
        raise StartError(f"agent.py {what}" + (f": {output[-1]}" if output else ""))

    def note_reads(self) -> None:
        """Add the files that it has read, and never written, to the inputs of the run."""
        with file_reads.unobserved():
            lines = {*map(os.fsdecode, self._opened.read_bytes().splitlines())}
        for path in sorted(line[1:] for line in lines if f"w{line[1:]}" not in lines):
            file_reads.note_file(path)

    def stop(self) -> None:
        _running.remove(self)
        with file_reads.unobserved():  # the system's list of processes is no input of the run
            process_trees.end([self._process])
        self._process.wait()
        self._log.close()
        self._scratch.cleanup()


def acquire(address: str) -> EntryServer:
    """Return a server that is playing no other half."""
    folder = expanded(address).resolve()
    for entry in [entry for entry in _idle if entry.folder == folder]:
        _idle.remove(entry)
        if entry.alive():
            return entry
        entry.stop()
    entry = EntryServer(folder)
    try:
        entry.wait_until_up()
    except StartError:
        entry.stop()
        raise
    return entry


def release(entry: EntryServer, sound: bool) -> None:
    entry.note_reads()
    if not sound:
        entry.stop()
        return
    _idle.append(entry)
    if len(_idle) > _MOST_IDLE:
        _idle.pop(0).stop()


@atexit.register
def stop_all() -> None:
    _idle.clear()
    for entry in list(_running):
        entry.stop()
