"""How Gabo's moves are picked, and how its match window runs against the clock."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cardlab.core.rng import Rng
from cardlab.core.state import State, View
from cardlab.extensions.web_table import Answers, ClaimRules, GameLength, WebTable
from cardlab.games.gabo import claim_order
from cardlab.games.gabo import constants as c
from cardlab.games.gabo.web import narration
from cardlab.games.gabo.web.lesson import BASICS, LESSON
from cardlab.games.gabo.web.narration import PILE, slot_words

_PHASES = "turn", "holding", "ability", "window", "giving"
_ABILITIES = None, "peek", "spy", "swap", "hands"
_PASSES = {c.ABILITY: "Skip it", c.WINDOW: "Pass", c.GIVING: "Give nothing"}


class GaboTable(WebTable):
    title = "Gabo"
    folder = Path(__file__).parent
    lengths = (
        GameLength("1 round", settings={"max_rounds": 1}),
        GameLength("3 rounds", settings={"max_rounds": 3}, usual=True),
        GameLength("10 rounds", settings={"max_rounds": 10}),
        GameLength("Full"),
    )
    usual_bots = ("belief", "duel", "forge", "hammer", "apex", "cyclone", "monsoon")
    basics = BASICS
    lesson = LESSON
    studies = True
    race_ms = 2500
    tell = narration.tell

    def zones(self, view: View) -> dict[str, Any]:
        zones = super().zones(view)
        return zones | {PILE: zones[PILE][-2:]}

    def facts(self, view: View) -> dict[str, Any]:
        known: Any = view.known
        uses = known.phase == c.ABILITY
        return {
            "phase": _PHASES[known.phase],
            "player": known.player,
            "caller": None if known.caller == c.NOBODY else known.caller,
            "receiver": known.receiver,
            "ability": _ABILITIES[c.ability_of(known.top_discard())] if uses else None,
            "drawn": self._drawn(view),
            "rounds": self.game.settings["max_rounds"],
            "target": self.game.settings["target"],
            "threshold": self.game.settings["call_threshold"],
        }

    def _drawn(self, view: View) -> dict[str, Any] | None:
        card = view.table.card(c.DRAWN_PLACE)
        if card < 0:
            return None
        return {"value": self.layout.cards[card].value, "ability": _ABILITIES[c.ability_of(card)]}

    def scores(self, view: View, banked: Sequence[float]) -> Sequence[float]:
        return list(view.scores)

    def paths(self, view: View, action: int) -> list[list[str]]:
        places = [self.spot(place) for place in _places(view.seat, action)]
        if action == c.DRAW:
            return [["deck"], ["!Draw"]]
        if action == c.CALL:
            return [["!Call Gabo", "!Yes, call Gabo"]]
        if action == c.DISCARD:
            return [[PILE], ["!Discard"]]
        if not places:  # a pass, or a swap of hands
            return super().paths(view, action)
        if action < c.KEEP:
            return [[PILE, *places]]
        return [places, places[::-1]] if len(places) == 2 else [places]

    def label(self, view: View, action: int) -> str:
        slots = [slot_words(place) for place in _places(view.seat, action)]
        if action == c.PASS:
            return _PASSES[view.phase]
        if action < c.TAKE:
            return ("Draw", "Call Gabo", "Discard")[action]
        if action < c.KEEP:
            return f"Take the discard for {slots[0]}"
        if action < c.GIVE:
            return f"Keep it as {slots[0]}"
        if action < c.SWAP_HANDS:
            return f"Give {slots[0]}"
        if action < c.LOOK:
            return f"Swap hands with {{@{action - c.SWAP_HANDS}}}"
        if action < c.SWAP:
            return f"{'Look at' if action < c.CLAIM else 'Claim'} {slots[0]}"
        return f"Swap {slots[0]} for {slots[1]}"

    def race_actions(self, view: View) -> list[int]:
        return view.legal_actions() if view.phase == c.WINDOW else []

    def race(self, state: State, answers: Answers) -> ClaimRules:
        """Draw the bots' reactions as the rules will, so that the window shuts as one strikes."""
        table, chance = state.table, Rng()
        chance.copy_from(state.chance)
        rank = c.rank_of(table.card(table.top(c.PILE)))
        times: dict[int, float] = {}
        right = []
        for seat in ((state.turn + later) % state.seats for later in range(state.seats)):
            action, ms = answers.get(seat, (c.PASS, None))
            for place in _places(seat, action):
                seen = table.has_seen(seat, place)
                times[seat] = claim_order.bot_reaction_ms(seen, chance) if ms is None else ms
                if c.rank_of(table.card(place)) == rank:
                    right.append(seat)
        settled = min((times[seat] + claim_order.TIE_MS for seat in right), default=None)
        lines = {}
        for seat in times:
            # A claim that lapses is secret, so the only other time told is one that beat it.
            rival = min((times[other] for other in right), default=times[seat])
            beaten = (
                f"; the match took {rival / 1000:.2f} s"
                if rival < times[seat] - claim_order.TIE_MS
                else ""
            )
            lines[seat] = f"Your reaction: {times[seat] / 1000:.2f} s{beaten}."
        return ClaimRules(settled, lines)


def _places(seat: int, action: int) -> list[int]:
    """Return the slots that an action names, the mover's own first."""
    if action < c.TAKE or c.SWAP_HANDS <= action < c.LOOK:
        return []
    if action < c.SWAP_HANDS:
        return [c.row_of(seat) + (action - c.TAKE) % c.ROW]
    if action < c.SWAP:
        return [c.FIRST_SLOT + action - (c.LOOK if action < c.CLAIM else c.CLAIM)]
    spot, slot = divmod(action - c.SWAP, c.ROW)
    return [c.row_of(seat) + slot, c.FIRST_SLOT + spot]
