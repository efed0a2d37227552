"""The rules of Hearts, in a player's words."""

from cardlab import Rule

RULEBOOK = (
    Rule(
        "Aim",
        "Score as few points as you can. Each heart that you take in a trick counts 1, and the"
        " queen of spades counts 13.",
    ),
    Rule("Deal", "Four players get 13 cards each. Aces are high, and there are no trumps."),
    Rule(
        "Passing",
        "{passing=none?No cards are passed.|Everyone picks three cards, and passes them face down.}"
        "{passing=rotating? They go to the left in the first deal, to the right in the second and"
        " across in the third. Nobody passes in the fourth, and then the cycle repeats.}"
        "{passing=left? They go to the left.}{passing=right? They go to the right.}"
        "{passing=across? They go across the table.}",
    ),
    Rule(
        "Tricks",
        "Whoever holds the two of clubs leads it. You must follow suit if you can. The highest card"
        " of the suit led takes the trick, and its player leads to the next.",
    ),
    Rule(
        "The first trick",
        "{safe_first_trick?You may not play a heart or the queen of spades to the first trick,"
        " unless you hold nothing else.}",
    ),
    Rule(
        "Breaking hearts",
        "{break_hearts?You may not lead a heart until hearts are broken, unless you hold nothing"
        " else.|You may lead a heart even before hearts are broken.} Playing a heart"
        "{queen_breaks? or the queen of spades} breaks them.",
    ),
    Rule(
        "Shooting the moon",
        "If you take all the hearts and the queen of spades, you shoot the moon: you score 0, and"
        " everyone else 26.",
    ),
    Rule(
        "The jack of diamonds",
        "{jack_bonus?Whoever takes this card scores 10 less. You do not need it to shoot the"
        " moon.}",
    ),
    Rule(
        "The end",
        "{target?The game ends after a deal in which someone's score is {target} or more.|The game"
        " is one deal.} The lowest score wins, and your payoff is minus your score.",
    ),
)
