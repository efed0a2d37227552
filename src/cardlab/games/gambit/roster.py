"""Gallery Gambit's bots by name, weakest first."""

from __future__ import annotations

from pathlib import Path

from cardlab.core.game import RosterBot
from cardlab.core.options import Value
from cardlab.games.gambit.greedy import Greedy
from cardlab.games.gambit.normal import Normal
from cardlab.search.bots import SearchBot

_FITTED = Path(__file__).parent / "fitted"
_SEARCH: dict[str, Value] = {"playout": "normal", "deals": 12, "caution": 0.0, "blend": 0.0}

ROSTER = (
    RosterBot(
        "greedy",
        "takes and plays the cards that score most at once, and never draws or makes a Gambit",
        Greedy,
    ),
    RosterBot(
        "normal",
        "makes the move that leaves its own board looking best, with no look-ahead",
        Normal,
    ),
    RosterBot(
        "hard",
        "tries its most promising moves on 12 guesses at the hidden cards, playing each on by"
        " rules of thumb",
        SearchBot,
        _SEARCH,
        slow=True,
    ),
    RosterBot(
        "brutal",
        "tries its most promising moves on 12 guesses at the hidden cards, and has a neural"
        " network score each after one reply",
        SearchBot,
        _SEARCH | {"policy": False, "prior": 6, "reach": 0.3},
        slow=True,
        model=_FITTED / "brutal.safetensors",
    ),
    RosterBot(
        "curator",
        "tries its most promising moves on 32 guesses at the hidden cards, with a large neural"
        " network playing the next few turns for everyone",
        SearchBot,
        _SEARCH | {"deals": 32, "depth": 3, "prior": 4, "prune": 1.5, "reach": 0.3},
        slow=True,
        model=_FITTED / "curator.safetensors",
    ),
)
