"""Intervals, ratings and sequential tests for games played on shared deals."""
