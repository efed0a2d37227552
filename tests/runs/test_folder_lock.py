import subprocess
import sys

import pytest

from cardlab import UserError
from cardlab.runs.folder_lock import locked_folder

HOLDER = """
import pathlib, sys
from cardlab.runs.folder_lock import locked_folder
with locked_folder(pathlib.Path(sys.argv[1])):
    print(flush=True)
    sys.stdin.read()
"""


def test_a_lock_keeps_others_out_and_leaves_the_folder_empty(tmp_path):
    with locked_folder(tmp_path):
        for _ in range(2):  # a refused claim must not undo the one that stands
            with (
                pytest.raises(UserError, match="another command is using"),
                locked_folder(tmp_path),
            ):
                pass
    assert list(tmp_path.iterdir()) == []


def test_a_lock_ends_with_a_killed_process(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLDER, tmp_path], **pipes) as holder:
        holder.stdout.readline()
        with pytest.raises(UserError, match="another command is using"), locked_folder(tmp_path):
            pass
        holder.kill()
    with locked_folder(tmp_path):
        pass
    assert list(tmp_path.iterdir()) == []
