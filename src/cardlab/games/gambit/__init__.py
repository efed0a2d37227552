"""Gallery Gambit, a game of drafting cards into sets, for two to four seats."""

from cardlab.games.gambit.game import Gambit

__all__ = ["Gambit"]
