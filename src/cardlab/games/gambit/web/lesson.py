"""Gallery Gambit in brief, and its guided round."""

from cardlab.extensions.web_table import Lesson

BASICS = (
    "Fill your three Exhibits, of 2, 3 and 4 cards, with sets. The most points in three rounds"
    " wins.",
    "Cards of one rank, or a run in one suit, score 2 each. A mixed run, or cards of one suit,"
    " score 1 each. Each Exhibit scores its best set.",
    "On your turn take a Market card or draw one unseen, and then play any card from your hand.",
    "{gambits?You may make a Gambit instead, at most {gambits} a round: swap a card in your"
    " Exhibits with the Market's.}",
    "Each Exhibit then fights its opposite numbers. The largest set wins 2, 3 or 4 points more.",
    "{jokers?A joker is in no set, but at the round's end you exchange it for your pick of eight"
    " cards.}",
)

LESSON = Lesson(
    deck="Qh Jh 8c  7d 7s Tc  Kh 8d 6s Ac  9s 6d 9d Jc Th 9c 8s Qd",
    bot="greedy",
    script=(
        (
            "draft Kh, play Kh to C",
            "You hold {Qh} and {Jh}, and {Kh} would make a run in one suit: 2 points a card. Pick"
            " it in the Market, and then Exhibit C.",
        ),
        ("draft 6s, play 7d to A", "Now {@1} takes a card and plays one."),
        (
            "draft 8d, play Qh to C",
            "You need not play the card that you take. Take {8d} to pair your {8c} later, then pick"
            " {Qh} in your hand, and play it to C.",
        ),
        ("draft 6d, play 7s to A", "Everyone sees a card that goes from the Market to a hand."),
        ("draw", "Nothing in the Market helps your sets. Draw from the deck instead."),
        ("play Jh to C", "{Th} will finish the run. Play {Jh} to C for now."),
        ("draw", "{@1's} pair of sevens scores 4, and leads the battle for Exhibit A."),
        ("play 6s to B", "{@1's} pair of sevens scores 4, and leads the battle for Exhibit A."),
        ("draft Ac, play Ac to A", "Now to learn the Gambit. Take {Ac}, and play it to A."),
        ("draft 9s, play 6d to B", "See what has turned up in the Market."),
        (
            "gambit Ac in A for 8s",
            "An eight would suit your pair better than that ace. Once a round you may swap: press"
            " Gambit, and pick {Ac} and then {8s}.",
        ),
    ),
    closing="Play on: an eight to A would beat those sevens, and {Th} finishes C. A star marks who"
    " leads each battle, and the round ends when someone's Exhibits are full.",
)
