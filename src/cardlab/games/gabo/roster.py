"""Gabo's bots by name, weakest ideas first."""

from __future__ import annotations

from pathlib import Path

from cardlab.core.game import RosterBot
from cardlab.core.options import Value
from cardlab.games.gabo import weak_bots
from cardlab.games.gabo.belief import BeliefBot
from cardlab.games.gabo.monsoon import Monsoon
from cardlab.games.gabo.searcher import SEARCHER
from cardlab.games.gabo.typhoon.bot import Typhoon

_TUNED = ("swap_delta", "p_critical", "p_risky", "speculation", "hands_delta", "give")


def _tuned(*values: float) -> dict[str, Value]:
    return dict(zip(_TUNED, values, strict=True))


_BELIEF: dict[str, Value] = {"swaps": False, "weighs_call": False}
_HEURISTIC = _BELIEF | {"counts": False, "speculation": 1.0}
_BELIEF_PLUS = _BELIEF | {"swap_delta": 0.8, "give": 6, "speculation": 0.27, "swaps": True}
_DUEL = _tuned(0.6, 0.18, 0.08, 0.22, 4.0, 5)
_FORGE = _tuned(1.20, 0.21, 0.10, 0.22, 4.9, 3.5)
_HAMMER = _tuned(1.57, 0.13, 0.13, 0.27, 3.5, 2)
_EDGE = _tuned(2.41, 0.06, 0.05, 0.19, 2.6, 1.7)
_TRACKER: dict[str, Value] = {"tracker": True}
_VORTEX = _HAMMER | _TRACKER | {"finisher": True}
_FITTED = Path(__file__).parent / "fitted"

# What several bots have in common, so that each description can be read by itself.
_COUNTS = "counts cards, and calls Gabo when its hand is likely to be the lowest"
_TRACKS = f"{_COUNTS}; expects any card that an opponent kept to be low"

ROSTER = (
    RosterBot(
        "alwaysdraw",
        "always draws, and keeps the card however bad it is",
        weak_bots.AlwaysDraw,
        _HEURISTIC,
    ),
    RosterBot(
        "discardonly",
        "always takes the top discard, however bad it is",
        weak_bots.DiscardOnly,
        _HEURISTIC,
    ),
    RosterBot(
        "matchhunter",
        "claims a match after every discard, guessing if it must",
        weak_bots.MatchHunter,
        _HEURISTIC,
    ),
    RosterBot(
        "greedygabo",
        "calls Gabo long before its hand is low enough",
        weak_bots.GreedyGabo,
        _HEURISTIC,
    ),
    RosterBot("nevergabo", "plays simply, but never calls Gabo", weak_bots.NeverGabo, _HEURISTIC),
    RosterBot(
        "beginner",
        "forgets cards that it has seen, and misses half of its matches",
        weak_bots.Beginner,
        _HEURISTIC,
    ),
    RosterBot(
        "peekhoarder",
        "discards every 7 to 10 that it draws, to get a look at a card",
        weak_bots.PeekHoarder,
        _HEURISTIC,
    ),
    RosterBot(
        "heuristic",
        "takes any unseen card to be worth 7, never guesses a match, and calls Gabo as soon as"
        " its total seems low enough",
        BeliefBot,
        _HEURISTIC,
    ),
    RosterBot(
        "belief",
        "counts cards to value the unseen ones; uses the abilities that look at a card, but not"
        " those that swap",
        BeliefBot,
        _BELIEF,
    ),
    RosterBot(
        "belief+",
        "counts cards, uses every ability, and calls Gabo as soon as its total seems low enough",
        BeliefBot,
        _BELIEF_PLUS,
    ),
    RosterBot("duel", f"{_COUNTS}; replaces a card for even a small gain", BeliefBot, _DUEL),
    RosterBot(
        "echo", f"{_TRACKS}; replaces a card for even a small gain", BeliefBot, _DUEL | _TRACKER
    ),
    RosterBot("forge", f"{_COUNTS}; tuned by random search", BeliefBot, _FORGE),
    RosterBot("hammer", f"{_COUNTS}; tuned by hill climbing", BeliefBot, _HAMMER),
    RosterBot("apex", f"{_TRACKS}; tuned by hill climbing", BeliefBot, _HAMMER | _TRACKER),
    RosterBot(
        "edge",
        f"{_COUNTS}; takes few risks, and replaces a card only for a large gain",
        BeliefBot,
        _EDGE,
    ),
    RosterBot(
        "spire",
        f"{_TRACKS}; takes few risks, and replaces a card only for a large gain",
        BeliefBot,
        _EDGE | _TRACKER,
    ),
    RosterBot(
        "vortex", f"{_TRACKS}; gives away any card once it is down to two", BeliefBot, _VORTEX
    ),
    RosterBot(
        "tempest",
        f"{_COUNTS}; tuned by cardlab to swap hands and give cards away readily",
        BeliefBot,
        _HAMMER,
        fitted=_FITTED / "tempest.toml",
    ),
    RosterBot(
        "cyclone",
        f"{_TRACKS}; tuned by cardlab to swap hands and give cards away readily",
        BeliefBot,
        _VORTEX,
        fitted=_FITTED / "cyclone.toml",
    ),
    SEARCHER,
    RosterBot(
        "monsoon",
        "works out the likely hidden cards from how the others have played, and looks one move"
        " ahead",
        Monsoon,
        fitted=_FITTED / "monsoon.toml",
    ),
    RosterBot(
        "typhoon",
        "tries its best few moves on many likely deals, guided by a neural network that learnt"
        " from self-play",
        Typhoon,
        {
            "playout": "monsoon",
            "caution": 0.5,
            "deals": 400,
            "prune": 2.0,
            "breadth": 4,
            "reach": 0.045,
            "blend": 0.0,
            "prior": 60,
            "mirror": False,
        },
        slow=True,
        model=_FITTED / "typhoon.safetensors",
    ),
)
