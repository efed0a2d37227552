"""A game's guide as a search uses it: switched on or off by parameters, and checked."""

from __future__ import annotations

import math
from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core.errors import RulesError, Unplayable, quote
from cardlab.core.guide import Guide
from cardlab.core.state import State, View, as_action
from cardlab.user_code.user_file import explain


@final
class CheckedGuide:
    def __init__(self, guide: Guide, params: dict[str, Any]) -> None:
        self._guide: Final = guide
        self._shortlists: Final[bool] = params["shortlist"] and _defines(guide, "shortlist")
        self.stops: Final[bool] = params["stop"] and _defines(guide, "stop")
        believes = params["belief"] and _defines(guide, "weight")
        self.swaps: Final[i64] = params["swaps"] if believes else 0

    def shortlist(self, view: View) -> list[int]:
        """Return legal actions, none twice."""
        if not self._shortlists:
            return view.legal_actions()
        actions: list[int] = []
        try:
            for listed in self._guide.shortlist(view):
                action = as_action(listed)
                if action not in actions:
                    actions.append(action)
        except Unplayable:
            raise
        except Exception as error:
            raise self._fault("shortlist", f"failed: {explain(error)}") from error
        legal = view.legal_actions()
        for action in actions:
            if action not in legal:
                name = view.known.game.action_label(action)
                raise self._fault("shortlist", f"offered {name}, which is not legal")
        return actions

    def stop(self, state: State, view: View, values: vec[float]) -> bool:
        """Return whether a playout ends here and, if so, fill in `values`."""
        try:
            given: Any = self._guide.stop(state, view)
        except Exception as error:
            raise self._fault("stop", f"failed: {explain(error)}") from error
        if given is None:
            return False
        try:
            sound = len(given) == state.seats
            for seat in range(state.seats):
                values[seat] = float(given[seat])
                sound = sound and _is_finite(values[seat])
        except (TypeError, ValueError, LookupError):
            sound = False
        if not sound:
            wanted = f"None or a finite number for each of {state.seats} seats"
            raise self._fault("stop", f"must return {wanted}, not {quote(given)}")
        return True

    def weight(self, state: State, view: View) -> float:
        try:
            weight = float(self._guide.weight(state, view))
        except Exception as error:
            raise self._fault("weight", f"failed: {explain(error)}") from error
        if weight < 0.0 or not _is_finite(weight):
            raise self._fault("weight", f"must return a finite number from 0 up, not {weight}")
        return weight

    def _fault(self, method: str, what: str) -> RulesError:
        return RulesError(f"{type(self._guide).__name__}.{method} {what}")


def _defines(guide: Guide, method: str) -> bool:
    return getattr(type(guide), method) is not getattr(Guide, method)


def _is_finite(number: float) -> bool:
    return not (math.isnan(number) or math.isinf(number))
