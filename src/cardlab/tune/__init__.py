"""Fit a bot's parameters, and judge whether a change is worth keeping."""
