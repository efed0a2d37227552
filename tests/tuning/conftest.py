import shutil

import pytest
from harness import ROOT


@pytest.fixture(autouse=True)
def _with_the_game(here, unrendered_charts):
    shutil.copy(ROOT / "tests/sample_games/aim.py", here)
