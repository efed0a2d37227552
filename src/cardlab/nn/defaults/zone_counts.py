"""The cards that a seat can see in each zone, counted once for all of a view's features."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from cardlab.core.layout import CODE, FIRST_CODE, Layout
from cardlab.core.state import View
from cardlab.nn.defaults.card_traits import CardTraits


@final
class ZoneCounts:
    """Zones are numbered here as seat 0 has them, with seats counted from the viewer's.

    So what is learnt in one seat serves all. One more zone, `elsewhere`, holds the cards that are
    unseen, and those known to be in another seat's hand.
    """

    def __init__(self, layout: Layout, traits: CardTraits) -> None:
        self.layout: Final = layout
        self.traits: Final = traits
        self.elsewhere: Final[i64] = layout.zones
        zones = layout.zones + 1
        self.owner: Final = vec[i64]([-1] * zones)
        for copies in layout.numbers.values():
            for owner in range(len(copies) if len(copies) > 1 else 0):
                self.owner[copies[owner]] = owner
        self.public: Final = vec[bool]([seats == layout.everyone for seats in layout.audience])
        own, shared = vec[i64](), vec[i64]()
        for zone in range(1, layout.zones):
            if self.owner[zone] == 0:
                own = append(own, zone)
            elif self.owner[zone] < 0 and self.public[zone]:
                shared = append(shared, zone)
        self.own: Final = own
        self.hands: Final = vec[i64]([zone for zone in own if not self.public[zone]])
        self.shared: Final = shared

        self.seat: i64 = 0
        self.visible: Final = vec[i64]([0] * zones)
        self.copies: Final = vec[i64]([0] * (zones * traits.kinds))
        self.of_rank: Final = vec[i64]([0] * (zones * traits.ranks))
        self.of_trait: Final = vec[i64]([0] * (zones * traits.traits))
        self.ranks_held: Final = vec[i64]([0] * (zones * traits.suits))  # a bit for each rank

    def on_table(self, zone: i64) -> i64:
        """Return the table's own number for a zone."""
        owner = self.owner[zone]
        return zone if owner < 0 else zone - owner + self.around(owner + self.seat)

    def from_table(self, zone: i64) -> i64:
        owner = self.owner[zone]
        return zone if owner < 0 else zone - owner + self.after_viewer(owner)

    def after_viewer(self, seat: i64) -> i64:
        return self.around(seat - self.seat + self.layout.seats)

    def around(self, seat: i64) -> i64:
        return seat if seat < self.layout.seats else seat - self.layout.seats

    def is_related(self, zone: i64) -> bool:
        """Return whether a zone is the viewer's or nobody's. Only those are counted in detail."""
        return self.owner[zone] <= 0

    def read(self, view: View) -> None:
        table, layout = view.table, self.layout
        cells, unseen = table.cells, table.unseen_copies
        self.seat = view.seat
        self._clear(self.elsewhere)
        for card in range(self.traits.kinds):
            if unseen[card]:
                self._count(self.elsewhere, card, unseen[card])
        for zone in range(1, layout.zones):
            related = self.is_related(zone)
            if not (related or layout.owned[zone]):
                continue
            self._clear(zone)
            real = self.on_table(zone)
            for place in range(layout.start[real], layout.start[real] + table.sizes[real]):
                card = (cells[place] & CODE) - FIRST_CODE
                if card >= 0:
                    self._count(zone if related else self.elsewhere, card, 1)

    def _clear(self, zone: i64) -> None:
        if self.visible[zone]:
            traits = self.traits
            self.visible[zone] = 0
            _zero(self.copies, zone, traits.kinds)
            _zero(self.of_rank, zone, traits.ranks)
            _zero(self.of_trait, zone, traits.traits)
            _zero(self.ranks_held, zone, traits.suits)

    def _count(self, zone: i64, card: i64, copies: i64) -> None:
        traits = self.traits
        self.visible[zone] += copies
        self.copies[zone * traits.kinds + card] += copies
        self.of_rank[zone * traits.ranks + traits.rank[card]] += copies
        self.ranks_held[zone * traits.suits + traits.suit[card]] |= 1 << traits.bit[card]
        for grouping in range(traits.groupings):
            trait = traits.trait[grouping * traits.kinds + card]
            self.of_trait[zone * traits.traits + trait] += copies


def _zero(counts: vec[i64], zone: i64, each: i64) -> None:
    for at in range(zone * each, (zone + 1) * each):
        counts[at] = 0
