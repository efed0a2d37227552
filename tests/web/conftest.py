import pytest
from harness import ROOT
from web.browser_player import DESKTOP, Visitor
from web.clients import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The shipped games, and two of a user's."""
    games = "gabo", "gambit", "shortdeck", "leduc", *sorted((ROOT / "examples").glob("*.py"))
    options = "--think", 120, "--away", 600
    with Server(tmp_path_factory.mktemp("shared") / "table", *games, *options) as running:
        yield running
        assert "Traceback" not in running.log


@pytest.fixture
def visitor(browser, server):
    made = []

    def make(device=DESKTOP, at=server, **options):
        made.append(Visitor(browser, at, device, **options))
        return made[-1]

    yield make
    for each in made:
        each.context.close()
        assert each.problems == []
