"""The rules of Euchre, in a player's words."""

from cardlab import Rule

RULEBOOK = (
    Rule(
        "Aim",
        "North and South play against East and West. The side that chooses trumps, called the"
        " makers, must take at least three of the five tricks.",
    ),
    Rule(
        "Deal",
        "The pack has 24 cards, from the nines to the aces. Each player gets five, and the next"
        " card, the upcard, is turned up. West deals first, and the deal passes to the left.",
    ),
    Rule(
        "Trumps",
        "The highest trump is the jack of trumps, called the right bower. Next is the other jack of"
        " that colour, the left bower, which counts as a trump and not as a card of its own suit."
        " Then come the ace, king, queen, ten and nine. In the other suits, aces are high.",
    ),
    Rule(
        "Ordering up",
        "From the dealer's left, each player passes or orders up the upcard, which makes its suit"
        " trumps. The dealer then discards a card face down, and takes the upcard.",
    ),
    Rule(
        "Calling",
        "If all four pass, the upcard is turned down, and each in turn passes or calls another suit"
        " as trumps. {stick_the_dealer?The dealer may not pass a second time.|If the dealer passes"
        " too, nobody scores for that deal.}",
    ),
    Rule(
        "Going alone",
        "Before the first trick, the player who chose trumps may go alone, and their partner then"
        " sits out.{lone_defender? Either defender may then do the same.}",
    ),
    Rule(
        "Tricks",
        "The first player to the dealer's left who is not sitting out leads. You must follow suit"
        " if you can. The highest trump takes the trick or, if there is none, the highest card of"
        " the suit led. Its player leads to the next.",
    ),
    Rule(
        "Score",
        "The makers score 1 for three or four tricks. They score 2 for all five, or 4 if the maker"
        " went alone. If they take fewer than three they are euchred, and the defenders score 2"
        "{lone_defender?, or 4 if one of them defended alone}.",
    ),
    Rule(
        "The end",
        "{target?The game ends after a deal in which a side's score is {target} or more.|The game"
        " is one deal.} Your payoff is your side's score less the other side's.",
    ),
    Rule("Endless games", "If players keep passing, the game ends after 100 deals.", ours=True),
)
