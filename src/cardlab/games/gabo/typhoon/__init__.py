"""Typhoon: the shared search, with a network that reads a position as Monsoon does."""
