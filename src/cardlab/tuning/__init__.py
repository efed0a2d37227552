"""Fit a bot's parameters, and judge a change against a field of opponents."""
