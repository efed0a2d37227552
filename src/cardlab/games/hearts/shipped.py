"""Hearts as it ships: with its champion, which a copy of the rules could not use."""

from typing import ClassVar

from cardlab.extensions import lazy
from cardlab.games.champions import learnt_champion
from cardlab.games.hearts.game import Hearts


class ShippedHearts(Hearts):
    roster = (*Hearts.roster, learnt_champion(__file__, 600))  # type: ignore[assignment]
    extensions: ClassVar = {
        "bench_suites": ("strength",),
        "rival": lazy("cardlab.games.hearts.rival:HeartsRival"),
    }
