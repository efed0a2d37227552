"""Hanabi's rules, in a player's words."""

from cardlab import Rule

RULEBOOK = (
    Rule(
        "Aim",
        "The players are one team. They build a firework in each of {colours} colours, by playing"
        " that colour's cards in order from 1 to 5.",
    ),
    Rule(
        "Deal",
        "Each colour has three 1s, two each of 2, 3 and 4, and one 5. Two or three players get five"
        " cards each, and four or five players get four. You see every hand but your own. The team"
        " starts with {hints} hint tokens and {lives} lives.",
    ),
    Rule(
        "Your turn",
        "Give a hint, discard a card or play a card. After you discard or play, you draw a card if"
        " the deck has one.",
    ),
    Rule(
        "Slots",
        "You name a card in your hand by its slot. Slot 0 holds your oldest card, and a card that"
        " you draw goes in the last slot.",
        ours=True,
    ),
    Rule(
        "Hints",
        "Spend a token, and name a colour or a number to another player. All of that player's cards"
        " of that colour or number are pointed out. There must be at least one.",
    ),
    Rule(
        "Discards",
        "A discard wins back a token. You may not discard while the team has all {hints} tokens.",
    ),
    Rule(
        "Plays",
        "If the card is the next of its colour, it joins the firework, and a 5 also wins back a"
        " spent token. Any other card is discarded, and the team loses a life.",
    ),
    Rule(
        "The end",
        "When the last card is drawn, everyone has one more turn, including the player who drew it."
        " The game ends at once if every firework is complete, or if the last life is lost.",
    ),
    Rule(
        "Score",
        "The team scores a point for each card in its fireworks{keep_score?, even if it has lost"
        " its last life|. If it has lost its last life it scores 0}.",
    ),
)
