"""The looks that a person may have missed, kept so that the page can show them again."""

from __future__ import annotations

from cardlab.core.layout import HIDDEN
from cardlab.core.state import View
from cardlab.extensions.web_table import Narration, WebTable


class RecentLooks:
    """One seat's. Only a move that the person makes shows that they were there to look."""

    def __init__(self) -> None:
        self.faces: dict[str, str] = {}
        """By place, the cards that the seat was shown since the person last moved in turn."""
        self.deal_is_new = True
        """Whether the person has yet to move in this round."""

    def moved(self, table: WebTable, view: View) -> None:
        """Note that the person moved from this view. A race may be answered in mid-look."""
        self.deal_is_new = False
        if not table.race_actions(view):
            self.faces.clear()

    def add(self, table: WebTable, told: Narration) -> None:
        ends = {place for flight in told.flights for place in flight[:2]}
        carried = {to: self.faces[start] for start, to, _ in told.flights if start in self.faces}
        self.faces = {at: face for at, face in self.faces.items() if at not in ends} | carried
        self.faces |= {at: face for at, face in told.looks if face and face != table.face(HIDDEN)}
        if told.summary:
            self.faces, self.deal_is_new = {}, True
