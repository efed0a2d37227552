"""What a hand's sets and runs leave over, and which draws would help, while there is a deck."""

from __future__ import annotations

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core.events import NONE
from cardlab.core.features import FeatureRow, Features
from cardlab.core.table import Table
from cardlab.nn.defaults.card_relations import ranks_around
from cardlab.nn.defaults.meld_hand import MeldHand, neighbours
from cardlab.nn.defaults.zone_counts import ZoneCounts

_FEWEST_HELD: Final = 3
_MOST_HELD: Final = 15
_MOST_RANKS: Final = 30
_MOST_SUITS: Final = 8
_SCALE: Final = 16
_PROSPECTS: Final = 3 * _SCALE + 3
_COMPANY: Final = 16 + 4


def hand_for_melds(counts: ZoneCounts) -> i64:
    """Return the first hand that its owner sees, if the cards can make sets or runs."""
    traits = counts.traits
    if 3 <= traits.ranks <= _MOST_RANKS and 2 <= traits.suits <= _MOST_SUITS:
        for zone in counts.hands:
            if counts.layout.audience[zone] & 1:
                return zone
    return NONE


@final
class MeldFeatures:
    def __init__(self, owner: Features, counts: ZoneCounts, let_go: vec[i64]) -> None:
        self._counts: Final = counts
        self._zone: Final = hand_for_melds(counts)
        self._hand: Final = MeldHand(counts.traits)
        self._let_go: Final = let_go
        self._theirs: Final = vec[i64]([0] * counts.traits.suits)
        self._unseen: Final = vec[i64]([0] * counts.traits.suits)
        self.applies = False
        self._leftover = 0.0
        self._after_discard = 0.0
        piles = len(counts.shared)
        self._held: Final = owner.declare("default melds", (1 + piles) * (_PROSPECTS + 2 * _SCALE))
        self._without: Final = owner.declare_action(
            "default melds without it", _PROSPECTS + 2 * _SCALE
        )
        self._company: Final = owner.declare_action("default its use to others", 3 * _COMPANY)

    def describe(self, table: Table, row: FeatureRow) -> None:
        counts, hand = self._counts, self._hand
        held = counts.visible[self._zone]
        self.applies = table.counts[0] > 0 and _FEWEST_HELD <= held <= _MOST_HELD
        if not self.applies:
            return
        self._read(table)
        first = self._held
        self._leftover = self._add_prospects(first, row)
        self._after_discard = hand.leftover_after_discard()
        _mark(first + _PROSPECTS, self._after_discard, row)
        for pile in counts.shared:
            first += _PROSPECTS + 2 * _SCALE
            has_top = counts.layout.ordered[pile] and table.counts[pile] > 0
            card = table.card(table.top(pile)) if has_top else NONE
            if card >= 0 and not hand.has(card):
                hand.toggle(card)
                self._add_prospects(first, row)
                after = hand.leftover_after_discard()
                _mark(first + _PROSPECTS, after, row)
                _mark(first + _PROSPECTS + _SCALE, 2.0 * (self._leftover - after), row)
                hand.toggle(card)

    def describe_card(self, card: i64, row: FeatureRow) -> None:
        """Describe the hand without one of its cards, and that card's use to the other seats."""
        hand, first = self._hand, self._without
        if not hand.has(card):
            return
        counts = self._counts
        is_only = counts.copies[self._zone * counts.traits.kinds + card] == 1
        if is_only:
            hand.toggle(card)
        left = self._add_prospects(first, row)
        if is_only:
            hand.toggle(card)
        _mark(first + _PROSPECTS, 2.0 * (left + hand.cost(card) - self._leftover), row)
        _mark(first + _PROSPECTS + _SCALE, 2.0 * (left - self._after_discard), row)
        self._add_company(card, self._theirs, self._company, row)
        self._add_company(card, self._let_go, self._company + _COMPANY, row)
        self._add_company(card, self._unseen, self._company + 2 * _COMPANY, row)

    def _read(self, table: Table) -> None:
        counts = self._counts
        traits, layout = counts.traits, counts.layout
        for suit in range(traits.suits):
            self._hand.ranks[suit] = counts.ranks_held[self._zone * traits.suits + suit]
            self._theirs[suit] = self._unseen[suit] = 0
        for card in range(traits.kinds):
            if table.unseen_copies[card]:
                self._unseen[traits.suit[card]] |= 1 << traits.rank[card]
        for after in range(1, layout.seats):
            real = counts.on_table(self._zone + after)
            for place in range(layout.start[real], layout.start[real] + table.sizes[real]):
                card = table.card(place)
                if card >= 0:
                    self._theirs[traits.suit[card]] |= 1 << traits.rank[card]

    def _add_prospects(self, first: i64, row: FeatureRow) -> float:
        """Add the leftover, the unseen cards that would lessen it, and by how much. Return it."""
        hand, ranks = self._hand, self._counts.traits.ranks
        leftover, pairs = hand.leftover(), hand.ranks_held_times(2)
        helpful, saved = 0.0, 0.0
        for suit in range(len(self._unseen)):
            own = hand.ranks[suit]
            wanted = self._unseen[suit] & ~own & (pairs | neighbours(own))
            for rank in range(ranks if wanted else 0):
                if wanted >> rank & 1:
                    hand.ranks[suit] = own | 1 << rank
                    gain = leftover - hand.leftover()
                    if gain >= 0.0:
                        helpful, saved = helpful + 1.0, saved + gain
            hand.ranks[suit] = own
        _mark(first, leftover, row)
        row.spread(first + _SCALE, _SCALE, helpful)
        _mark(first + 2 * _SCALE, 0.5 * saved, row)
        row.add(first + 3 * _SCALE, 0.5 * leftover)
        row.add(first + 3 * _SCALE + 1, 0.2 * helpful)
        row.add(first + 3 * _SCALE + 2, min(0.2 * saved, 4.0))
        return leftover

    def _add_company(self, card: i64, cards: vec[i64], first: i64, row: FeatureRow) -> None:
        """Add which of a card's four neighbours are among some cards, and how many of its rank."""
        traits = self._counts.traits
        rank = traits.rank[card]
        if near := ranks_around(cards[traits.suit[card]], rank):
            row.add(first + near)
        mates: i64 = 0
        for suit in range(traits.suits):
            mates += cards[suit] >> rank & 1
        if mates:
            row.add(first + 16 + min(mates, 3))


def _mark(first: i64, amount: float, row: FeatureRow) -> None:
    row.spread(first, _SCALE, 5.0 * math.sqrt(max(amount, 0.0)))
