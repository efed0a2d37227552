"""The match window: what Monsoon stands to gain or lose when a rank is on top of the pile."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from cardlab.games.gabo import constants as c
from cardlab.games.gabo.monsoon.cards import EVERYONE, BelievedCard
from cardlab.games.gabo.monsoon.hand import Hand
from cardlab.games.gabo.monsoon.position import Position

NEVER: Final = -1e9


@final
class MatchWindow:
    """Each valuation leaves the action that earns it in `choice`."""

    def __init__(self, position: Position) -> None:
        self.position: Final = position
        self.choice: i64 = c.PASS
        self._gift: Final = BelievedCard(position.pack)

    def value(self, rank: i64) -> float:
        """Value the best claim on a card that Monsoon has seen, or a pass. It never guesses."""
        position = self.position
        contested = False
        theirs = 0.0
        mine = NEVER
        choice: i64 = c.PASS
        for hand in position.hands:
            if hand.ranks[rank] == 0 or hand.seat == position.caller:
                continue
            for index in range(hand.count):
                card = hand.cards[index]
                if card.rank != rank:
                    continue
                gain = self.claiming(hand, card)
                if gain > mine:
                    mine = gain
                    choice = c.CLAIM + card.place - c.FIRST_SLOT
                if card.seen_by & position.claimants:
                    gain = self._losing_race(hand, card)
                    theirs = min(theirs, gain) if contested else gain
                    contested = True
        # Two seats that have both seen a card are equally quick.
        claiming = 0.5 * (mine + theirs) if contested else mine
        self.choice = choice if claiming > theirs else c.PASS
        return max(claiming, theirs)

    def giving(self, receiver: Hand, matched: BelievedCard | None) -> float:
        """Value the best gift, or none. `matched` is the claimed card, if it has yet to leave."""
        own = self.position.own
        best = 0.0 if matched is None else receiver.gain_without(matched)
        self.choice = c.PASS
        for index in range(own.count):
            card = own.cards[index]
            gift = self.as_gift(card)
            gain = own.gain_without(card)
            if matched is None:
                gain += receiver.gain_with(gift)
            else:
                gain += receiver.gain_replacing(matched, gift)
            if gain > best:
                best = gain
                self.choice = c.GIVE + card.place - c.row_of(own.seat)
        return best

    def claiming(self, hand: Hand, card: BelievedCard) -> float:
        return hand.gain_without(card) if hand is self.position.own else self.giving(hand, card)

    def _losing_race(self, hand: Hand, card: BelievedCard) -> float:
        """Return the gain if a rival that has seen `card` matches it, and gives its dearest."""
        position = self.position
        if hand is not position.own and card.is_seen_by(hand.seat):
            return hand.gain_without(card)
        for rival in position.hands:
            if (card.seen_by & position.claimants) >> rival.seat & 1 and rival.count:
                highest_card = rival.cards[rival.highest_card()]
                gain = hand.gain_replacing(card, self.as_gift(highest_card))
                return gain + rival.gain_without(highest_card)
        return hand.gain_without(card)

    def as_gift(self, card: BelievedCard) -> BelievedCard:
        gift = self._gift
        gift.seen_by = EVERYONE
        gift.rank = card.rank
        gift.points = card.points
        gift.excess = card.excess
        return gift
