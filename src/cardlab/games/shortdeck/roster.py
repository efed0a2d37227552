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
        "always-half", "raises half the pot when it may", basic.Always, {"action": "RAISE_HALF"}
    ),
    RosterBot("always-pot", "raises the pot when it may", basic.Always, {"action": "RAISE_POT"}),
    RosterBot("always-fold", "checks or folds", basic.Always, {"action": "FOLD"}, entrant=False),
    RosterBot("crasher", "broken: raises an exception", basic.Crasher, entrant=False),
    RosterBot("staller", "broken: reports a time-out", basic.Staller, entrant=False),
    RosterBot("illegal", "broken: names an action that is none", basic.Illegal, entrant=False),
    RosterBot("generated", "an equity bot whose style is drawn from a number", Generated),
    RosterBot("categories", "rules about what its hand is called", by_rule.Categories),
    RosterBot("chart", "a preflop chart, then fit or fold", by_rule.Chart),
    RosterBot("peddler", "counts what beats it, and waits for the nuts", by_rule.Peddler),
    RosterBot("plain-equity", "fixed lines on equity against a random hand", by_equity.PlainEquity),
    RosterBot("pot-odds", "never raises, and calls at the right price", by_equity.PotOdds),
    RosterBot("trapper", "checks its best hands in order to raise", by_equity.Trapper),
    RosterBot("bluffer", "bets its best hands and its worst", by_equity.Bluffer),
    RosterBot("counter", "moves its lines by how often you bet and fold", by_equity.Counter),
    RosterBot("switcher", "changes style when it is losing", by_equity.Switcher),
    RosterBot("exploiter", "learns how you answer each size, and presses", Exploiter),
    RosterBot(
        "salz",
        "equity against the best of k hands, with k from your betting",
        Salz,
        {"best_on": "board"},
        fitted=_FITTED / "salz.toml",
    ),
    RosterBot("bedrock", "a near-equilibrium strategy, from solve", Bedrock, model=BEDROCK),
    RosterBot(
        "pepper", "bedrock, until it has a model of you to exploit", Pepper, {"model": "bedrock"}
    ),
    RosterBot(
        "responder",
        "the local best response of exploit, which is told your policy",
        LocalBestResponse,
        slow=True,
        entrant=False,
    ),
)
