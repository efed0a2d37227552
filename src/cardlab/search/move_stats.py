"""What each candidate move has earned, deal by deal.

A move's nth playout is on deal n. Two moves are compared on the deals that both have met, so the
luck of the deal cancels.
"""

from __future__ import annotations

import math
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from cardlab.search.running_variance import RunningVariance

# UCB1's scale is measured as the search goes, so it would give up on a move whose rare large reward
# it had yet to meet. Every move therefore gets at least 1 in this many of its even share.
_LEAST_SHARE: Final = 4


@final
class CandidateMove:
    def __init__(self, action: i64) -> None:
        self.action: Final = action
        self.deals: i64 = 0
        self.totals = vec[float]([0.0])  # over the first n deals, for each n

    def value(self, deal: i64) -> float:
        return self.totals[deal + 1] - self.totals[deal]

    def lead_over(self, other: CandidateMove) -> float:
        shared = min(self.deals, other.deals)
        return (self.totals[shared] - other.totals[shared]) / float(shared)

    def clearly_leads(self, other: CandidateMove, errors: float) -> bool:
        gaps = RunningVariance()
        shared = min(self.deals, other.deals)
        for deal in range(shared):
            gaps.add(self.value(deal) - other.value(deal))
        return shared > 1 and gaps.mean * math.sqrt(float(shared - 1)) > errors * gaps.deviation()


@final
class MoveStats:
    def __init__(self, actions: list[int]) -> None:
        self.candidates = [CandidateMove(action) for action in actions]
        self.playouts: i64 = 0
        self._busiest: CandidateMove = self.candidates[0]
        self._gaps: Final = RunningVariance()

    def record(self, candidate: CandidateMove, value: float) -> None:
        """Add what a candidate earned on its next deal."""
        deal = candidate.deals
        if deal < self._busiest.deals:
            self._gaps.add(value - self._busiest.value(deal))
        else:
            self._busiest = candidate
        candidate.totals = append(candidate.totals, candidate.totals[deal] + value)
        candidate.deals += 1
        self.playouts += 1

    def most_promising(self, exploration: float) -> CandidateMove:
        """Return the candidate that UCB1 would try next."""
        for candidate in self.candidates:
            if candidate.deals * len(self.candidates) * _LEAST_SHARE <= self.playouts:
                return candidate
        width = exploration * self._gaps.size() * math.sqrt(math.log(float(self.playouts)))
        chosen, highest = self._busiest, -math.inf
        for candidate in self.candidates:
            bound = candidate.lead_over(self._busiest) + width / math.sqrt(float(candidate.deals))
            if bound > highest or (bound == highest and candidate.deals < chosen.deals):
                chosen, highest = candidate, bound
        return chosen

    def best(self, caution: float) -> i64:
        """Return the best action, if it leads the first by enough standard errors.

        That is `caution` for one challenger, and more for several: one of many will lead by luck.
        """
        first, best = self.candidates[0], self._leader()
        if caution == 0.0 or best is first:
            return best.action
        errors = caution * (1.0 + math.log(float(len(self.candidates) - 1)))
        return best.action if best.clearly_leads(first, errors) else first.action

    def prune(self, errors: float) -> None:
        """Drop the candidates that trail the leader by more than so many standard errors."""
        leader = self._busiest = self._leader()
        self.candidates = [c for c in self.candidates if not leader.clearly_leads(c, errors)]

    def _leader(self) -> CandidateMove:
        best = self.candidates[0]
        for candidate in self.candidates:
            if candidate.deals and (
                candidate.lead_over(self._busiest) > best.lead_over(self._busiest)
            ):
                best = candidate
        return best
