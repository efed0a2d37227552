"""Monsoon, Gabo's champion."""

from cardlab.games.gabo.monsoon.bot import Monsoon

__all__ = ["Monsoon"]
