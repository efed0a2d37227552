"""Short Deck's bots by name."""

from __future__ import annotations

from pathlib import Path

from cardlab.core.game import RosterBot
from cardlab.games.shortdeck.bots import basic, by_equity, by_rule
from cardlab.games.shortdeck.bots.bedrock import Bedrock
from cardlab.games.shortdeck.bots.exploiter import Exploiter
from cardlab.games.shortdeck.bots.generated import Generated
from cardlab.games.shortdeck.bots.pepper import Pepper
from cardlab.games.shortdeck.bots.responder import LocalBestResponse
from cardlab.games.shortdeck.bots.salz import Salz

_FITTED = Path(__file__).parent / "fitted"
BEDROCK = _FITTED / "bedrock.safetensors"

ROSTER = (
    RosterBot("station", "always checks or calls", basic.Always),
    RosterBot(
        "always-half",
        "raises by half the pot whenever it can",
        basic.Always,
        {"action": "RAISE_HALF"},
    ),
    RosterBot(
        "always-pot",
        "raises by the whole pot whenever it can",
        basic.Always,
        {"action": "RAISE_POT"},
    ),
    RosterBot(
        "always-fold",
        "checks if that is free, and otherwise folds",
        basic.Always,
        {"action": "FOLD"},
        entrant=False,
    ),
    RosterBot("crasher", "broken on purpose: it raises an exception", basic.Crasher, entrant=False),
    RosterBot("staller", "broken on purpose: it reports a time-out", basic.Staller, entrant=False),
    RosterBot(
        "illegal",
        "broken on purpose: it plays an action that does not exist",
        basic.Illegal,
        entrant=False,
    ),
    RosterBot(
        "generated",
        "bets by its chance of winning, in a random style that its parameter 'style' selects",
        Generated,
    ),
    RosterBot(
        "categories",
        "bets by the kind of hand that it has made, such as two pair or a flush",
        by_rule.Categories,
    ),
    RosterBot(
        "chart",
        "picks its starting hands from a chart, and folds to most bets if the board misses them",
        by_rule.Chart,
    ),
    RosterBot(
        "peddler",
        "counts the hands that beat it, and bets only when almost none does",
        by_rule.Peddler,
    ),
    RosterBot(
        "plain-equity",
        "bets when its chance of beating a random hand passes fixed thresholds",
        by_equity.PlainEquity,
    ),
    RosterBot(
        "pot-odds",
        "never raises, and calls when its chance of winning is worth the price",
        by_equity.PotOdds,
    ),
    RosterBot("trapper", "checks its best hands, hoping to raise after you bet", by_equity.Trapper),
    RosterBot("bluffer", "bets its best hands, and often bluffs with its worst", by_equity.Bluffer),
    RosterBot(
        "counter",
        "counts how often you bet and fold, and calls or bluffs more to suit",
        by_equity.Counter,
    ),
    RosterBot(
        "switcher",
        "plays tight, aggressive or passive, and changes style after 50 hands that lose chips",
        by_equity.Switcher,
    ),
    RosterBot(
        "exploiter",
        "learns how often you fold to each size of bet, and makes the bet that should win most",
        Exploiter,
    ),
    RosterBot(
        "salz",
        "bets by its chance of winning, and takes your raises to show a stronger hand the more"
        " rarely you make them",
        Salz,
        {"best_on": "board"},
        fitted=_FITTED / "salz.toml",
    ),
    RosterBot(
        "bedrock",
        "plays a fixed, near-equilibrium strategy that is hard to exploit",
        Bedrock,
        model=BEDROCK,
    ),
    RosterBot(
        "pepper",
        "starts with a near-equilibrium strategy, learns your habits, and then exploits them",
        Pepper,
        {"model": "bedrock"},
    ),
    RosterBot(
        "responder",
        "is told its opponent's strategy and plays to beat it; cardlab exploit uses it",
        LocalBestResponse,
        slow=True,
        entrant=False,
    ),
)
