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
        "Everyone picks three cards, one at a time, and passes them face down. They go to the left"
        " in the first deal, to the right in the second and across in the third. Nobody passes in"
        " the fourth, and then the cycle repeats. The setting passing can fix one direction.",
    ),
    Rule(
        "Tricks",
        "Whoever holds the two of clubs leads it. You must follow suit if you can. The highest card"
        " of the suit led takes the trick, and its player leads to the next.",
    ),
    Rule(
        "The first trick",
        "You may not play a heart or the queen of spades to the first trick, unless you hold"
        " nothing else or the setting safe_first_trick is off.",
    ),
    Rule(
        "Breaking hearts",
        "You may not lead a heart until hearts are broken, unless you hold nothing else or the"
        " setting break_hearts is off. Playing a heart breaks them. So does playing the queen of"
        " spades, unless the setting queen_breaks is off.",
    ),
    Rule(
        "Shooting the moon",
        "If you take all the hearts and the queen of spades, you score 0 and everyone else 26.",
    ),
    Rule(
        "The jack of diamonds",
        "If the setting jack_bonus is on, whoever takes this card scores 10 less. You do not need"
        " it to shoot the moon.",
    ),
    Rule(
        "The end",
        "The game ends after a deal in which someone's score is {target} or more, so a target of 0"
        " means one deal. The lowest score wins, and your payoff is minus your score.",
    ),
)
