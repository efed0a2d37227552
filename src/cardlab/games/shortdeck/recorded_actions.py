"""The columns that say, in poker's terms, what a recorded decision faced and what it did."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from cardlab.core.state import View
from cardlab.games.shortdeck.constants import CHECK_CALL, FOLD


def action_fields(view: View, action: int, earlier: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    known: Any = view.known
    to_call, stack = known.to_call, known.stack()
    if action == FOLD:
        kind, amount = "fold", 0
    elif action == CHECK_CALL:
        kind, amount = "call" if to_call else "check", to_call
    else:  # the blinds count as a bet, so the big blind raises even when nothing is owed
        kind, amount = "raise" if known.bet + to_call else "bet", known.raise_to(action) - known.bet
    theirs = (row for row in reversed(earlier) if row["seat"] != view.seat)
    last: Mapping[str, Any] = next(theirs, {})
    return {
        "action_kind": kind,
        "action_amount": amount,
        "action_all_in": amount == stack,
        "call_price": to_call / (known.pot + to_call),
        "opponent_bet": known.bet + to_call,
        "opponent_stack": stack - to_call,
        "opponent_last_action": last.get("action_kind"),
        "opponent_last_amount": last.get("action_amount"),
        "opponent_last_street": last.get("street"),
    }
