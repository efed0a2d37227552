"""Gin as it ships: with its champion, which a copy of the rules could not use."""

from typing import ClassVar

from cardlab.extensions import lazy
from cardlab.games.champions import learnt_champion
from cardlab.games.gin.game import Gin


class ShippedGin(Gin):
    roster = (*Gin.roster, learnt_champion(__file__, 200))  # type: ignore[assignment]
    extensions: ClassVar = {
        "bench_suites": ("strength",),
        "rival": lazy("cardlab.games.gin.rival:GinRival"),
    }
