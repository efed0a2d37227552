"""Gabo, a game of memory and matching for one to six seats."""

from cardlab.games.gabo.game import Gabo

__all__ = ["Gabo"]
