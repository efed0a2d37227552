"""The slow bots that every game offers."""

from cardlab.core.game import RosterBot
from cardlab.loading.fallback import FALLBACK
from cardlab.search.bots import IsmctsBot, SearchBot

ROSTER = (
    RosterBot("search", "plays each move out on the same imagined deals", SearchBot, slow=True),
    RosterBot("ismcts", "information-set Monte Carlo tree search", IsmctsBot, slow=True),
    FALLBACK,
)
