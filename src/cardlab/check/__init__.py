"""One conformance suite for every game."""
