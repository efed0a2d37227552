"""The slow bots that every game offers."""

from cardlab.core.game import RosterBot
from cardlab.core.options import Value
from cardlab.loading.fallback import FALLBACK
from cardlab.search.bots import IsmctsBot, SearchBot

GUIDED: dict[str, Value] = {
    "breadth": 5,
    "reach": 0.3,
    "prior": 16,
    "prune": 2.5,
    "caution": 0.4,
    "mix": False,
}
"""The parameters with which a model from self-play best guides `search`."""

ROSTER = (
    RosterBot(
        "search",
        "guesses the hidden cards many times, plays each move out on every guess, and picks the"
        " best",
        SearchBot,
        slow=True,
    ),
    RosterBot(
        "ismcts",
        "grows a tree of moves over many guesses at the hidden cards (information-set Monte"
        " Carlo tree search)",
        IsmctsBot,
        slow=True,
    ),
    FALLBACK,
)
