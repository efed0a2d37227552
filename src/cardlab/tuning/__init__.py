"""Fit a bot's parameters, and test a change against a field of opponents."""
