"""Gallery Gambit's bots by name, weakest first."""

from __future__ import annotations

from cardlab.core.game import RosterBot
from cardlab.games.gambit.greedy import Greedy
from cardlab.games.gambit.normal import Normal
from cardlab.search.bots import SearchBot

ROSTER = (
    RosterBot("greedy", "the draft and play that adds the most set points now", Greedy),
    RosterBot("normal", "scores its board after every legal move", Normal),
    RosterBot(
        "hard",
        "plays normal's best 8 moves out on 12 imagined deals, as normal would",
        SearchBot,
        {"playout": "normal", "deals": 12, "caution": 0.0},
        slow=True,
    ),
)
