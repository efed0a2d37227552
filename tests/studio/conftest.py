import pytest

import cardlab


@pytest.fixture
def measure(here, monkeypatch):
    """Return `balance` in this process, without the report, which takes longest to make."""
    monkeypatch.setenv("CARDLAB_CACHE", str(here / "cache"))
    monkeypatch.setattr("cardlab.report.page.write_report", lambda *_: None)
    monkeypatch.setattr("cardlab.api.run.needs_fixed_hashes", lambda *_: False)
    return lambda *given, **options: cardlab.balance(*given, **{"workers": 1, **options})
