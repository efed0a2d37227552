"""Searcher: the shared `search`, set up as the published bot of that name is."""

from __future__ import annotations

from typing import Final, cast, final

from mypy_extensions import mypyc_attr

from cardlab.core.game import RosterBot
from cardlab.core.guide import Guide
from cardlab.core.state import State, View
from cardlab.games.gabo.constants import TURN
from cardlab.games.gabo.guide import GaboGuide, round_scores
from cardlab.games.gabo.rules import GaboState
from cardlab.search.bots import SearchBot


@final
class SearcherGuide(GaboGuide):
    """Every action at the top of a turn, none later in it, and a seat's own score alone."""

    def shortlist(self, view: View) -> list[int]:
        return view.legal_actions() if cast(GaboState, view.known).phase == TURN else []

    def stop(self, state: State, view: View) -> list[float] | None:
        scores = round_scores(state, view)
        return None if scores is None else [float(-score) for score in scores]


@mypyc_attr(allow_interpreted_subclasses=True)
class Searcher(SearchBot):
    def make_guide(self) -> Guide:
        return SearcherGuide(self.game)


SEARCHER: Final = RosterBot(
    "searcher",
    "tries each way to start its turn on 50 guesses at the hidden cards, playing the round"
    " out by simple card counting",
    Searcher,
    {"playout": "belief", "deals": 50, "caution": 0.0},
    slow=True,
)
