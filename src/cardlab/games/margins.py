"""Scores as payoffs that sum to zero."""

from __future__ import annotations


def margins(scores: list[int]) -> list[float]:
    """Return, for each seat, the others' mean score less its own."""
    total, others = sum(scores), max(len(scores) - 1, 1)
    return [(total - score) / others - score for score in scores]


def leads(points: list[int]) -> list[float]:
    """Return the margins of a game in which more is better: a seat's own less the others' mean."""
    return margins([-own for own in points])
