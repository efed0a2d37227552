"""Gallery Gambit's bots by name, weakest first."""

from __future__ import annotations

from pathlib import Path

from cardlab.core.game import RosterBot
from cardlab.core.options import Value
from cardlab.games.gambit.greedy import Greedy
from cardlab.games.gambit.normal import Normal
from cardlab.search.bots import SearchBot

_FITTED = Path(__file__).parent / "fitted"
_SEARCH: dict[str, Value] = {"playout": "normal", "deals": 12, "caution": 0.0}

ROSTER = (
    RosterBot("greedy", "the draft and play that adds the most set points now", Greedy),
    RosterBot("normal", "scores its board after every legal move", Normal),
    RosterBot(
        "hard",
        "plays its best-scoring moves out on 12 imagined deals, as normal would",
        SearchBot,
        _SEARCH,
        slow=True,
    ),
    RosterBot(
        "brutal",
        "hard's 12 deals, stopped after a reply and judged by a model from self-play",
        SearchBot,
        _SEARCH | {"policy": False, "prior": 6, "reach": 0.3},
        slow=True,
        model=_FITTED / "brutal.safetensors",
    ),
    RosterBot(
        "curator",
        "a deeper search, in which a larger model plays every seat",
        SearchBot,
        _SEARCH | {"deals": 32, "depth": 3, "prior": 4, "prune": 1.5, "reach": 0.3},
        slow=True,
        model=_FITTED / "curator.safetensors",
    ),
)
