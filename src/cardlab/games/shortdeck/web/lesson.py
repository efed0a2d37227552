"""Short Deck in brief, and its guided hand."""

from cardlab.extensions.web_table import Lesson

BASICS = (
    "It is poker for two, with the sixes to the aces. Every hand starts with fresh stacks, and the"
    " most chips won over all the hands wins.",
    "{variant=plo5?You hold five cards, and must use exactly two of them with three of the board's"
    " five.|You hold two cards, and use any five of those and the board's five.}",
    "Before the deal the button pays a blind of 1 chip, and the other player one of 2.",
    "There is a round of betting before the board, and after its third, fourth and fifth cards.",
    "You may fold, check or call, or raise by half the pot or all of it.",
    "With so few cards the order changes: a flush beats a full house{straight_beats_trips?|,"
    " and three of a kind beats a straight}. A 6 7 8 9 is a straight.",
)

LESSON = Lesson(
    deck="Ah Kh Qs Js 7c  9c 9d Td 8s 6c  Th 9h 6d 6s 7h",
    bot="chart",
    script=(
        (
            "RAISE_HALF",
            "Each hand starts with two forced bets, the blinds: 1 from you, as the button, and 2"
            " from {@1}. High cards that share suits are a good start, so raise.",
        ),
        ("CHECK_CALL", "{@1} must now fold, call or raise again."),
        ("RAISE_HALF", "The flop: three cards that you both share."),
        (
            "CHECK_CALL",
            "You use exactly two of your cards, with three of the board's. With {Ah} and {Kh}, one"
            " more heart makes the best flush. Call.",
        ),
        ("CHECK_CALL", "The turn brings a fourth card."),
        (
            "CHECK_CALL",
            "From the top, hands rank: straight flush, four of a kind, flush, full house, three of"
            " a kind, straight, two pair, pair, high card. You have no flush yet, so check.",
        ),
        ("RAISE_HALF", "The river is a heart!"),
        (
            "RAISE_POT",
            "With a pair on the board {@1} may have a full house, but in Short Deck your flush"
            " beats it. Raise the pot.",
        ),
        ("CHECK_CALL", "If {@1} calls, you both show your cards."),
    ),
    ending="That ends the lesson. Whoever has won more chips after ten hands wins, and the other"
    " nine are all yours.",
)
