"""Gabo's bots by name, weakest ideas first."""

from __future__ import annotations

from pathlib import Path

from cardlab.core.game import RosterBot
from cardlab.core.options import Value
from cardlab.games.gabo import weak_bots as habits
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

ROSTER = (
    RosterBot("alwaysdraw", "always draws, and keeps the card", habits.AlwaysDraw, _HEURISTIC),
    RosterBot("discardonly", "only ever takes the top discard", habits.DiscardOnly, _HEURISTIC),
    RosterBot("matchhunter", "claims in every window", habits.MatchHunter, _HEURISTIC),
    RosterBot("greedygabo", "calls far too early", habits.GreedyGabo, _HEURISTIC),
    RosterBot("nevergabo", "never calls", habits.NeverGabo, _HEURISTIC),
    RosterBot(
        "beginner", "forgets cards, and misses half its matches", habits.Beginner, _HEURISTIC
    ),
    RosterBot("peekhoarder", "discards every 7 to 10 for its look", habits.PeekHoarder, _HEURISTIC),
    RosterBot("heuristic", "counts an unseen card as 7; never guesses", BeliefBot, _HEURISTIC),
    RosterBot("belief", "counts the unseen cards; uses only the looks", BeliefBot, _BELIEF),
    RosterBot("belief+", "belief with every ability", BeliefBot, _BELIEF_PLUS),
    RosterBot("duel", "calls when an opponent is unlikely to be lower", BeliefBot, _DUEL),
    RosterBot("echo", "duel with the tracker", BeliefBot, _DUEL | _TRACKER),
    RosterBot("forge", "duel, tuned by random search", BeliefBot, _FORGE),
    RosterBot("hammer", "forge, tuned by hill climbing", BeliefBot, _HAMMER),
    RosterBot("apex", "hammer with the tracker", BeliefBot, _HAMMER | _TRACKER),
    RosterBot("edge", "tuned again, against stronger opponents", BeliefBot, _EDGE),
    RosterBot("spire", "edge with the tracker", BeliefBot, _EDGE | _TRACKER),
    RosterBot("vortex", "apex with the finisher", BeliefBot, _VORTEX),
    RosterBot("tempest", "hammer, tuned here", BeliefBot, _HAMMER, fitted=_FITTED / "tempest.toml"),
    RosterBot("cyclone", "vortex, tuned here", BeliefBot, _VORTEX, fitted=_FITTED / "cyclone.toml"),
    SEARCHER,
    RosterBot(
        "monsoon", "infers, and looks a move ahead", Monsoon, fitted=_FITTED / "monsoon.toml"
    ),
    RosterBot(
        "typhoon",
        "search, guided by a network that learnt from self-play",
        Typhoon,
        {
            "playout": "monsoon",
            "caution": 0.0,
            "deals": 180,
            "breadth": 3,
            "reach": 0.07,
            "prior": 150,
            "mirror": False,
        },
        slow=True,
        model=_FITTED / "typhoon.safetensors",
    ),
)
