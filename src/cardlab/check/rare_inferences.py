"""Catch an inference in `is_possible` that too few deals fit for them to be found by drawing."""

from __future__ import annotations

from cardlab.check.trace import CheckFailed
from cardlab.core.rng import Rng
from cardlab.core.state import State
from cardlab.user_code.source_lines import defined_at

_DRAWS, _FITS = 5000, 3
_TOLERATED = 0.1  # the share of positions up to which it is only a warning


class RareInferenceCheck:
    """One instance sees every game of a `cardlab check`."""

    def __init__(self, rng: Rng) -> None:
        self._rng = rng
        self._positions = self._rare = 0
        self.failed = False
        self.warning: str | None = None

    def check(self, state: State) -> None:
        """Draw deals as the seat to move would."""
        rules = type(state)
        if state.is_over() or rules.is_possible is State.is_possible:
            return
        self._positions += 1
        view, sampled = state.view(state.turn), state._blank()
        fits = 0
        for _ in range(_DRAWS):
            fits += view._draw(sampled, self._rng, 1)
            if fits == _FITS:
                return
        where = defined_at(rules, "is_possible")
        if not state.is_possible():
            self.failed = True
            raise CheckFailed("possible", f"is_possible refuses the true deal{where}")
        message = (
            f"an inference is too rare to find by drawing: is_possible{where} accepts {fits} of"
            f" {_DRAWS:,} deals that seat {view.seat} imagines, so bots that search will be slow or"
            " find no deal; say what you can with table.rule_out(zone, cards), or test less"
        )
        self._rare += 1
        if self._rare > _TOLERATED * self._positions:
            self.failed, self.warning = True, None
            raise CheckFailed("possible", message)
        self.warning = self.warning or f"in a few positions {message}"
