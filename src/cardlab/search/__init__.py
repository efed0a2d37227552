"""Search over imagined deals, for any game."""
