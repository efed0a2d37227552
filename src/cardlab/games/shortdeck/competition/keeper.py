"""Run a command, and end it with all that it has started once standard input closes.

That happens however the process that holds the other end goes, so no server outlives its run.
"""

import contextlib
import os
import signal
import subprocess
import sys
import threading

import psutil


def main() -> None:
    child = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL)
    started: list[psutil.Process] = []

    def watch() -> None:
        sys.stdin.buffer.read()
        with contextlib.suppress(psutil.Error):  # now, while their parent still leads to them
            started.extend(psutil.Process().children(recursive=True))
        child.terminate()
        threading.Timer(1.0, child.kill).start()

    threading.Thread(target=watch, daemon=True).start()
    child.wait()
    for process in started:
        with contextlib.suppress(psutil.Error):
            process.kill()
    # A process whose parent has crashed is in no tree. On POSIX it is still in this group.
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)
    os._exit(0)


if __name__ == "__main__":
    main()
