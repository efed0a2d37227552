"""The slow bots that every game offers."""

from cardlab.core.game import RosterBot
from cardlab.loading.fallback import FALLBACK
from cardlab.search.bots import IsmctsBot, SearchBot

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
