"""Gabo's rules in words, and its settings."""

from __future__ import annotations

from functools import partial

from cardlab.core.game import Rule
from cardlab.core.options import Option
from cardlab.games.gabo.constants import MOST_HELD, MOST_SEATS

OPTIONS = (
    Option("players", 2, 1, MOST_SEATS, "seats at the table"),
    Option("hand", 4, 1, MOST_HELD, "cards dealt to each seat"),
    Option("peeks", 2, 0, MOST_HELD, "how many of them a seat sees at the deal"),
    Option("red_king", 0, -25, 50, "the value of a red king"),
    Option("joker", 0, -25, 50, "the value of a joker"),
    Option("seeded_discard", True, about="one card starts the discard pile"),
    Option("permanent_holes", True, about="a matched slot stays a hole"),
    Option("empty_hand_wins", True, about="a seat with no cards wins the round at once"),
    Option("call_threshold", 5, -50, 1000, "the highest total with which a call can succeed"),
    Option("target", 100, 1, 1_000_000, "the score that ends the game"),
    Option("max_rounds", 30, 1, 10_000, "the most rounds in a game"),
    Option("max_turns", 50, 1, 10_000, "turns a seat after which a round with no call ends"),
)

_ours = partial(Rule, ours=True)

RULEBOOK = (
    Rule("Cards", "The pack has 54 cards, with two jokers. One to six can play; here, {players}."),
    _ours(
        "Cards",
        "An ace is worth 1, a pip card its number, a jack 11, a queen 12, a black king 13, a red"
        " king {red_king} and a joker {joker}. The four kings are one rank, the jokers another.",
    ),
    _ours(
        "Deal",
        "You get {hand} cards face down in a row, and see {peeks?the first {peeks}|none} of them."
        " The player who starts moves on by one each round, and each game.",
    ),
    Rule(
        "Deal",
        "{seeded_discard?One card is turned up|No card is turned up} to start the discard pile.",
    ),
    _ours(
        "Turn",
        "Draw: see the deck's top card, then either keep it in place of one of your cards, which"
        " you discard, or discard it and, if you like, use its ability.",
    ),
    _ours("Turn", "Or take: put the top discard in place of one of your cards, which you discard."),
    _ours(
        "Turn",
        "Or call Gabo, if nobody has yet. Everyone else then has one more turn. You make no more"
        " claims, and nobody may match or swap your cards, or give you one. A call opens no match"
        " window.",
    ),
    _ours(
        "Abilities",
        "A 7 or 8 shows you a card of your own, a 9 or 10 one of an opponent's. A jack or queen"
        " swaps a card of yours with an opponent's, and a black king your whole hand, both unseen.",
    ),
    Rule(
        "Match window",
        "After a turn's discard and ability, each player secretly passes, or claims that one card,"
        " their own or another's, has the rank of the top discard.",
    ),
    Rule(
        "Match window",
        "Claims are taken fastest first, by lot among those within 80 ms of the fastest left. A bot"
        " takes 0.5 to 0.8 s over a card that it has seen, and 1.0 to 1.4 s over a guess.",
    ),
    _ours("Match window", "A person's reaction time is measured."),
    _ours(
        "Match window",
        "A wrong claim shows the card to everyone and costs an unseen penalty card. A right one"
        " discards the card and closes the window; slower claims lapse, in secret and for free.",
    ),
    Rule(
        "Match window",
        "{permanent_holes?The matched card's place stays a hole. }If you matched an opponent's"
        " card, you may give that opponent one of yours, face up.",
    ),
    _ours("Match window", "{permanent_holes?|A gift or a penalty fills the first hole in a row.}"),
    Rule(
        "Empty hand",
        "{empty_hand_wins?A player left with no cards, after any gift, wins the round at once.}",
    ),
    _ours(
        "Empty hand",
        "{empty_hand_wins?That voids a call, and the caller scores their total.|A player with no"
        " cards totals 0, and may still draw and discard, or call.}",
    ),
    _ours(
        "Scoring",
        "All cards are shown. A call succeeds if the caller's total is at most {call_threshold},"
        " and lower than every other, so a tie fails. If you neither won nor called, you score"
        " your total.",
    ),
    Rule(
        "Scoring",
        "A successful caller{empty_hand_wins?, or a player who ran out of cards,} scores -10. A"
        " failed caller scores their total plus 15.",
    ),
    _ours(
        "End",
        "The game ends with the round in which a score reaches {target}, or with round"
        " {max_rounds}. The lowest score wins, and equal scores share a place.",
    ),
    Rule("Knowledge", "Everyone sees every discarded, matched or given card."),
    _ours(
        "Knowledge",
        "You can follow a card through every swap and gift, and you see which places the others"
        " look at, swap or replace. A reshuffle hides the cards' order, not which they are.",
    ),
    _ours(
        "Limits",
        "An empty deck is rebuilt from all the discards but the top one. If there is still no card,"
        " a penalty is skipped, and a turn that would start so ends the round instead. So do"
        " {max_turns} turns each without a call. Everyone then scores their total.",
    ),
    _ours(
        "Limits",
        "A player with 12 cards may not claim. A row has 24 places; once they are used up, new"
        " cards fill its holes.",
    ),
    _ours(
        "Limits",
        "{players=1?A lone player has nobody to spy on or swap with, or to beat with a call.}",
    ),
)
