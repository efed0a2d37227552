"""Short Deck's settings, and its rules in words."""

from cardlab.core.game import Rule
from cardlab.core.options import Option

OPTIONS = (
    Option("variant", "plo5", about="five-card Omaha, or hold'em", choices=("plo5", "holdem")),
    Option("straight_beats_trips", False, about="the casinos' order, not the competition's"),
    Option("stack", 80, 3, 1_000_000, "each seat's chips at the start of every hand"),
    Option("raise_cap", 4, 1, 100, "the most raises on a street, an opening bet included"),
    Option(
        "deals",
        "fast",
        about="judge deals the competition's very cards for a seed, at a third of the speed",
        choices=("fast", "judge"),
        role="venue",
    ),
    Option("hands", 1000, 1, 1_000_000, "the hands in each half of a match", role="venue"),
    Option("clock", False, about="whether the time bank runs; --clock sets it", role="venue"),
    Option("time_bank", 8.0, 0.001, 86_400, "each bot's seconds for a half", role="venue"),
)

SHAPING = ("variant", "stack", "raise_cap")
"""The settings that make another tree, for which a strategy is of no use."""

RULEBOOK = (
    Rule(
        "Cards",
        "There are 36 cards, six to ace. {variant=plo5?This is five-card Omaha: you hold five, and"
        " play exactly two of them with three of the board's five.|This is hold'em: you hold two,"
        " and play any five of those and the board's five.}",
    ),
    Rule(
        "Cards",
        "From the top: straight flush, four of a kind, flush, full house,"
        " {straight_beats_trips?straight, three of a kind|three of a kind, straight}, two pair,"
        " pair, high card. A 6 7 8 9 is the lowest straight.",
    ),
    Rule(
        "Betting",
        "Both players start every hand with {stack} chips. The button, which alternates, posts a"
        " blind of 1 and the other player one of 2. The button acts first before the flop and last"
        " after it. If the button only calls the blind, the other player may still raise.",
    ),
    Rule(
        "Betting",
        "You may fold if you owe something, check or call, or raise by half or all of the pot as it"
        " would be after a call. A raise is at least 2 and at least the last raise in that round of"
        " betting, unless that is more than the pot or your stack. A round of betting has at most"
        " {raise_cap} raises.",
    ),
    Rule(
        "Betting",
        "Once an all-in is called, the rest of the board is dealt. Equal hands split the pot.",
    ),
    Rule(
        "A match",
        "Two halves of {hands} hands use the same deals, with the seats swapped and fresh bots. A"
        " deal scores a bot's two results, in big blinds. If the mean less 1.96 standard errors is"
        " above 0 it wins 1 point; if the mean plus that is below 0 it loses; otherwise each bot"
        " gets half a point.",
    ),
    Rule(
        "A match",
        "A missing, illegal or late action is an error, and is played as a check or else a fold."
        " Five errors in a half, or a failure to begin one, forfeit the match. If both bots"
        " forfeit, neither scores.",
    ),
    Rule(
        "A match",
        "A bot that has forfeited is asked nothing more, and checks or folds to the end of the"
        " match. Those chips count in a mean payoff.",
        ours=True,
    ),
    Rule(
        "The clock",
        "With the clock on (here {clock}), a bot has {time_bank} s a half. Each request costs its"
        " time less 1 ms, and is late after 1 s. Once the bank is empty the bot checks or folds,"
        " which is no error.",
    ),
)
