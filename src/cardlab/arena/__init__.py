"""Duplicate matches, ladders and tournaments, played on worker processes and stored."""
