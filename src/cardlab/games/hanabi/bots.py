"""A rule-based Hanabi player, whose hints mean more than they say.

Every hint is about one card, its focus. That is the oldest card that no hint had touched, which is
called the chop, if the hint touches it. Otherwise it is the newest card that the hint touches,
counting only those that are touched for the first time if there are any.

A hint means that its focus can be played now. A number hint about the chop may instead mean that
the card is the last of its kind, and must be kept. A seat with nothing to do discards its chop.
"""

import math
from typing import Any

from cardlab import Bot, Option, View
from cardlab.games.hanabi.rules import CARDS_OF, DECK, Discard, Hint, Play

Cards = frozenset[int]
Meanings = list[Cards | None]
"""For each slot of a hand, what the latest hint about it meant. None if no hint has touched it."""


class CommonKnowledge:
    """What every seat can work out from the moves so far."""

    def __init__(self, view: View) -> None:
        self.deck = range(5 * len(view.fireworks))
        self.left = [DECK.copies[card] for card in self.deck]
        self.playable = DECK.where(rank=1).intersection(self.deck)
        self.needed = frozenset(self.deck)
        self.last_copies = DECK.where(rank=5) & self.needed
        self.meanings: list[Meanings] = [[None] * 5 for _ in range(view.seats)]
        events: list[Any] = view.events()
        for at, event in enumerate(events):
            if event.kind != "acted":
                continue
            if isinstance(action := event.value, Hint):
                first = view.table.place(view.table.zone("hand", action.seat), 0)
                touched = []
                for told in events[at + 1 : at + 6]:
                    if told.kind != "clued":
                        break
                    touched.append(told.source - first)
                self.meanings[action.seat] = self.after_hint(action, touched)
            else:
                card = next(told.card for told in events[at : at + 3] if told.kind == "moved")
                self.remove(card, played=isinstance(action, Play) and card in self.playable)
                del self.meanings[event.seat][action.slot]
                self.meanings[event.seat].append(None)
        self.unplaced = frozenset(card for card in self.deck if self.left[card])

    def remove(self, card: int, played: bool) -> None:
        """Take account of a card that has joined a firework, or has been discarded."""
        self.left[card] -= 1
        higher = range(card + 1, card + 6 - DECK.rank[card])
        if played:
            self.playable = (self.playable - {card}).union(higher[:1])
            self.needed -= {card}
        elif card in self.needed and not self.left[card]:
            self.needed -= {card, *higher}
        elif self.left[card] == 1:
            self.last_copies |= {card}
        self.last_copies &= self.needed

    def after_hint(self, hint: Any, touched: list[int]) -> Meanings:
        """Return what is meant of a hand, once a hint has touched these slots."""
        meanings = list(self.meanings[hint.seat])
        new = [slot for slot in touched if meanings[slot] is None]
        on_chop = bool(new) and new[0] == meanings.index(None)
        for slot in new:
            meanings[slot] = DECK.all
        saved = self.last_copies if on_chop and isinstance(hint.clue, int) else frozenset()
        meanings[new[0] if on_chop else (new or touched)[-1]] = self.playable | saved
        return meanings

    def beliefs(self, possible: list[Cards], meanings: Meanings) -> list[Cards]:
        """Narrow what each card can be by what was meant, unless that cannot be true."""
        possible = [cards & self.unplaced for cards in possible]
        return [
            cards & (meant or cards) or cards
            for cards, meant in zip(possible, meanings, strict=False)
        ]

    def risk(self, cards: Cards) -> float:
        """Return roughly what it costs to discard a card that is one of these."""
        return (len(cards & self.needed) + 4 * len(cards & self.last_copies)) / len(cards)

    def next_discard(self, beliefs: list[Cards], meanings: Meanings) -> int:
        """Return the slot of a card that is known to be useless, the chop, or the least risk."""
        slots = range(len(beliefs))
        useless = [slot for slot in slots if not beliefs[slot] & self.needed]
        untouched = [slot for slot in slots if meanings[slot] is None]
        return (useless or untouched or sorted(slots, key=lambda slot: self.risk(beliefs[slot])))[0]


class Conventional(Bot):
    """Gives its best hint if that is worth more than playing or discarding."""

    PARAMETERS = (
        Option("information", 0.1, 0, 1, "the worth of halving what a partner's card can be"),
        Option("save_last", 3.0, 0, 8, "the cost if a partner discards the last of a needed card"),
        Option("save_playable", 0.5, 0, 4, "the cost if a partner discards a playable card"),
        Option("save_needed", 0.2, 0, 2, "the cost if a partner discards any other needed card"),
        Option("play_worth", 2.0, 0, 8, "what a hint must be worth to come before its own play"),
        Option("token_worth", 0.8, 0, 4, "what a hint must be worth to come before a discard"),
        Option("plenty", 0.05, 0, 0.5, "how far each token in hand lowers token_worth"),
        Option("stall", 4, 0, 10, "with so few cards in the deck, it hints to put off the end"),
    )

    def act(self, view: View) -> Any:
        common, legal = CommonKnowledge(view), view.legal_actions()
        meanings, slots = common.meanings[view.seat], range(len(view.cards("hand")))
        mine = common.beliefs([view.could_be("hand", slot) for slot in slots], meanings)
        worth, hint = max(self.hints(view, common), default=(-math.inf, 0))
        deck = len(view.cards("deck"))
        if not deck and view.last_turns == 1:  # nobody is left to act on a hint
            worth = min(worth, 0)

        def chance(slot: int) -> float:
            copies = {card: int(view.unseen(card)) for card in mine[slot]}
            return sum(copies[card] for card in mine[slot] & common.playable) / sum(copies.values())

        best = max(slots, key=lambda slot: (chance(slot), -min(DECK.rank[c] for c in mine[slot])))
        if chance(best) == 1 and (worth < self.params["play_worth"] or not deck):
            return Play(best)
        if not deck and view.lives > 1 and chance(best) and worth < 1:  # a guess now costs nothing
            return Play(best)
        discard = common.next_discard(mine, meanings)
        needed = self.params["token_worth"] - self.params["plenty"] * view.hints
        if deck <= self.params["stall"] and view.hints > 1:
            needed = 0
        return hint if worth >= needed or Discard(discard) not in legal else Discard(discard)

    def hints(self, view: View, common: CommonKnowledge) -> list[tuple[float, int]]:
        """Return each legal hint with its worth, in cards that it gets played."""
        found = []
        hints: list[Any] = [move for move in view.legal_actions() if isinstance(move, Hint)]
        hands = {}
        for seat in sorted({hint.seat for hint in hints}):
            hand = view.cards("hand", seat)
            hands[seat] = hand, [view.clued_as("hand", slot, seat) for slot in range(len(hand))]
        coming = {
            card
            for seat, (hand, clued) in hands.items()
            for card, belief in zip(hand, common.beliefs(clued, common.meanings[seat]), strict=True)
            if belief <= common.playable
        }
        for seat, (hand, clued) in hands.items():
            is_next = seat == (view.seat + 1) % view.seats
            before = self.worth(common, hand, clued, common.meanings[seat], coming, is_next)
            for hint in (hint for hint in hints if hint.seat == seat):
                named = CARDS_OF[hint.clue]
                touched = [slot for slot, card in enumerate(hand) if card in named]
                narrowed = [
                    cards & named if card in named else cards - named
                    for card, cards in zip(hand, clued, strict=True)
                ]
                after = self.worth(
                    common, hand, narrowed, common.after_hint(hint, touched), coming, is_next
                )
                found.append((after - before, hint))
        return found

    def worth(
        self,
        common: CommonKnowledge,
        hand: list[int],
        clued: list[Cards],
        meanings: Meanings,
        coming: set[int],
        is_next: bool,
    ) -> float:
        """Return how well a partner will do with a hand, knowing this much.

        `coming` are the cards that some seat already knows that it can play.
        """
        beliefs, worth, plays = common.beliefs(clued, meanings), 0.0, set()
        for card, belief, meant in zip(hand, beliefs, meanings, strict=False):
            if card not in belief:
                worth -= 10  # it has been misled
            elif belief <= common.playable:
                worth -= 2 * (card in plays and len(belief) > 1)  # it may play both copies
                plays.add(card)
            if card in common.needed:
                worth -= self.params["information"] * math.log2(len(belief))
            elif meant and belief & common.needed:
                worth -= 0.3  # it will keep a useless card
        if is_next and not plays:
            lost = hand[common.next_discard(beliefs, meanings)]
            if lost in common.last_copies:
                worth -= self.params["save_last"]
            elif lost in common.needed and hand.count(lost) == 1:
                worth -= self.params["save_playable" if lost in common.playable else "save_needed"]
        return worth + len(plays - coming)
