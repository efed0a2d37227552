"""The rules of Hanabi."""

from typing import Any

from cardlab import SEAT, Actions, Announcements, Card, Deck, State

COLOURS = ("red", "yellow", "green", "white", "blue", "purple")
COPIES = {1: 3, 2: 2, 3: 2, 4: 2, 5: 1}
DECK = Deck(
    Card(f"{colour[0].upper()}{number}", rank=number, suit=colour, copies=copies)
    for colour in COLOURS
    for number, copies in COPIES.items()
)
CARDS_OF: dict[str | int, frozenset[int]] = {
    **{colour: DECK.where(suit=colour) for colour in COLOURS},
    **{number: DECK.where(rank=number) for number in COPIES},
}

ACTIONS = Actions()
Play = ACTIONS.add("play", says="plays the card in slot {slot}", slot=range(5))
Discard = ACTIONS.add("discard", says="discards the card in slot {slot}", slot=range(5))
Hint = ACTIONS.add("hint", says="hints {clue} to {seat}", seat=SEAT, clue=list(CARDS_OF))

NEWS = Announcements()
Misplay = NEWS.add("misplay", says="{card} does not fit, and costs a life", card=DECK)

# The plays and discards with so many cards, and for each seat and card, the hints that point at it.
PLAYS = [frozenset(Play.each(range(held))) for held in range(6)]
DISCARDS = [frozenset(Discard.each(range(held))) for held in range(6)]
HINTS_AT = [[{Hint(seat, card.suit), Hint(seat, card.rank)} for card in DECK] for seat in range(5)]


class HanabiRules(State):
    def start_round(self) -> None:
        settings = self.game.settings
        self.table.deal_round(self.zone("deck"), "hand", 5 if self.seats <= 3 else 4)
        self.fireworks = dict.fromkeys(COLOURS[: settings["colours"]], 0)
        self.hints: int = settings["hints"]
        self.lives: int = settings["lives"]
        self.last_turns = self.seats  # those that are left once the deck is empty

    def actions(self) -> set[Any]:
        held = self.table.count(self.zone("hand"))
        legal = set(PLAYS[held])
        if self.hints < self.game.settings["hints"]:
            legal |= DISCARDS[held]
        for seat in range(self.seats):
            if self.hints and seat != self.turn:
                for card in self.cards("hand", seat):
                    legal |= HINTS_AT[seat][card]
        return legal

    def play(self, action: Any) -> None:
        if not self.table.count(self.zone("deck")):
            self.last_turns -= 1
        match action:
            case Hint(seat, clue):
                self.hints -= 1
                self.table.clue(self.zone("hand", seat), CARDS_OF[clue])
            case Discard(slot):
                self.hints += 1
                self.move_and_draw(slot, "discards")
            case Play(slot):
                self.build(slot)
        score = sum(self.fireworks.values())
        if not self.lives:
            self.count_event("lost the last life")
            self.finish([score if self.game.settings["keep_score"] else 0] * self.seats)
        elif not self.last_turns or score == 5 * len(self.fireworks):
            self.count_event("perfect score", score == 5 * len(self.fireworks))
            self.finish([score] * self.seats)
        else:
            self.turn = (self.turn + 1) % self.seats

    def build(self, slot: int) -> None:
        card = self.cards("hand")[slot]
        colour, number = DECK.suit[card], DECK.rank[card]
        if number == self.fireworks[colour] + 1:
            self.fireworks[colour] = number
            if number == 5:
                self.hints = min(self.hints + 1, self.game.settings["hints"])
            self.move_and_draw(slot, "played")
        else:
            self.lives -= 1
            self.announce(Misplay(card))
            self.move_and_draw(slot, "discards")

    def move_and_draw(self, slot: int, pile: str) -> None:
        deck, hand = self.zone("deck"), self.zone("hand")
        self.table.move(self.table.place(hand, slot), self.zone(pile))
        if self.table.count(deck):
            self.table.deal(deck, hand)
