import pytest
from harness import ROOT
from web.clients import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The shipped games, and two of a user's."""
    games = "gabo", "gambit", "shortdeck", "leduc", *sorted((ROOT / "examples").glob("*.py"))
    options = "--origin", "https://cards.example", "--think", 120, "--away", 600
    with Server(tmp_path_factory.mktemp("shared") / "table", *games, *options) as running:
        yield running
        assert "Traceback" not in running.log
