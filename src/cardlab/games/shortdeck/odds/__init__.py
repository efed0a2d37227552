"""Equity, in Numba. Nothing else in the game imports this until it needs to."""
