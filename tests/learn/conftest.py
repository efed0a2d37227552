import shutil

import pytest
from harness import ROOT


@pytest.fixture(autouse=True)
def _needs_pytorch():
    pytest.importorskip("torch", reason="PyTorch is not installed; the train extra has it")


@pytest.fixture
def guessing(here, unrendered_charts):
    """The toy game as a user's file."""
    return shutil.copy(ROOT / "tests/sample_games/guessing.py", "guessing.py")
