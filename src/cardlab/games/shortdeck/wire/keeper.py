"""Run a command, and end it with all that it has started once standard input closes.

That happens however the process that holds the other end goes, so no server outlives its run.
"""

import os
import signal
import subprocess
import sys
import threading


def main() -> None:
    child = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL)

    def watch() -> None:
        sys.stdin.buffer.read()
        child.terminate()
        threading.Timer(1.0, child.kill).start()

    threading.Thread(target=watch, daemon=True).start()
    child.wait()
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)  # this process leads the group, which holds nothing else
    os._exit(0)


if __name__ == "__main__":
    main()
