"""Gin Rummy's rules, in a player's words."""

from cardlab import Rule

RULEBOOK = (
    Rule(
        "Aim",
        "Arrange your hand in melds. A meld is a set of three or four cards of one rank, or a run"
        " of three or more cards of one suit. Aces are low. The cards that are in no meld are your"
        " deadwood: an ace counts 1, a picture card 10, and any other card its number.",
    ),
    Rule(
        "Deal",
        "Each of two players gets ten cards. The next card is turned up to start the discard pile,"
        " whose top card is called the upcard. The rest are the stock.",
    ),
    Rule(
        "The first upcard",
        "The first player may take the upcard or pass, and after a pass so may the other. If both"
        " pass, the first player draws from the stock.",
    ),
    Rule(
        "Your turn",
        "Draw from the stock or take the upcard, and then discard. You may not discard an upcard"
        " in the turn in which you took it.",
    ),
    Rule(
        "Knocking",
        "You may knock as you discard, if that leaves you {oklahoma?no more deadwood than the value"
        " of the first upcard. If that is an ace, you must have none|{knock_limit} points of"
        " deadwood or fewer}. This ends the deal. To knock with no deadwood is to go gin.",
    ),
    Rule(
        "Laying off",
        "Both players show their melds. Unless the knocker went gin, the other player may then"
        " get rid of deadwood by adding it to the knocker's melds.",
    ),
    Rule(
        "Melding is done for you",
        "The knocker's cards are melded to leave the least deadwood and, among equal ways, the"
        " fewest cards that could be laid off. The other player's cards are then melded and laid"
        " off to leave the least deadwood.",
        ours=True,
    ),
    Rule(
        "Score",
        "A knocker who has less deadwood scores the difference. One who went gin scores the other's"
        " deadwood and {gin_bonus} more. Otherwise the knocker is undercut, even in a tie, and the"
        " other player scores the difference and {undercut_bonus} more.",
    ),
    Rule(
        "The end of the stock",
        "The last two cards of the stock are never drawn. When only they are left, the next player"
        " may take the upcard in order to knock. If that player passes, nobody scores.",
    ),
    Rule(
        "Stalemate",
        "A deal also ends with no score when the upcard is taken for the 50th time, not counting"
        " the first upcard.",
        ours=True,
    ),
    Rule(
        "The end",
        "{target?The players take turns to go first until one has {target} points, or for 100 deals"
        " at most.|The game is one deal.} Your result is your points less your opponent's, with no"
        " bonus for the game or for each deal won.",
        ours=True,
    ),
)
