"""Monsoon, Gabo's champion."""

from cardlab.core.game import RosterBot
from cardlab.games.gabo.monsoon.bot import Monsoon

MONSOON = RosterBot("monsoon", "infers hidden cards, and looks one move ahead", Monsoon)

__all__ = ["MONSOON", "Monsoon"]
