"""A bot's own account of its time bank, which the judge never tells it."""

from __future__ import annotations

from typing import Any

_SPENDABLE = 0.6  # of the bank; the rest is for stalls and for the requests' own cost
_DECISIONS_A_HAND = 4.0  # until it has counted some
_FEWEST_SAMPLES = 8
_FIRST_SAMPLES = 1024  # at most, before it has timed any


class Pacer:
    """Shares what is left of the bank among the decisions to come.

    The free millisecond of each request is left to the network, so all thinking is counted.
    """

    def __init__(self, game: Any) -> None:
        self._left = _SPENDABLE * game.settings["time_bank"]
        self._hands = game.settings["hands"]
        self._decisions = 0
        self._seconds_a_sample: float | None = None

    def samples(self, wanted: int, hand_index: int) -> int:
        if self._seconds_a_sample is None:
            return min(wanted, _FIRST_SAMPLES)
        each = (self._decisions + 10 * _DECISIONS_A_HAND) / (hand_index + 10)
        allowed = self._left / (each * max(self._hands - hand_index, 1) + 10)
        return min(wanted, max(int(allowed / self._seconds_a_sample), _FEWEST_SAMPLES))

    def spend(self, seconds: float, samples: int) -> None:
        self._left -= seconds
        self._decisions += 1
        cost, usual = max(seconds, 1e-7) / samples, self._seconds_a_sample
        # One stall is charged in full, but says little about the next decision.
        self._seconds_a_sample = cost if usual is None else 0.9 * usual + 0.1 * min(cost, 2 * usual)
