"""Gallery Gambit's rules in words, and its settings."""

from __future__ import annotations

from functools import partial

from cardlab.core.game import Rule
from cardlab.core.options import Option
from cardlab.games.gambit.constants import MOST_IN_HAND, MOST_IN_MARKET, OPEN_CARDS

OPTIONS = (
    Option("players", 2, 2, 4, "seats at the table"),
    Option("jokers", 2, 0, OPEN_CARDS, "jokers in the deck"),
    Option("hand", 3, 0, MOST_IN_HAND, "hidden cards dealt to each seat"),
    Option("market", 4, 1, MOST_IN_MARKET, "face-up cards in the Market"),
    Option("gambits", 1, 0, 100, "the Gambits that a seat may make in a round"),
    Option(
        "round_ends_on",
        "all",
        about="which of a seat's Exhibits must be full to end a round",
        choices=("all", "any"),
    ),
)

_ours = partial(Rule, ours=True)

RULEBOOK = (
    _ours(
        "Origin",
        "This is our version of a commercial game, not the publisher's. Its published description"
        " gives only part of the rules, and the rest are our choices.",
    ),
    Rule("Cards", "Cards are removed from the deck according to the number of players."),
    _ours(
        "Cards",
        "Two to four can play; here, {players}. Four use all 52 cards, three drop the twos and"
        " threes, and two drop the twos to fives.{jokers? Jokers are added: {jokers}.}",
    ),
    Rule(
        "Exhibits",
        "You have three Exhibits: A holds 2 cards, B 3 and C 4. A game is three rounds.",
    ),
    _ours(
        "Deal",
        "Each round is shuffled afresh. You get a hidden hand of {hand}, and a Market of"
        " {market} is laid face up. Exhibits lie face up too. The player who starts moves on by"
        " one each round, and each game.",
    ),
    Rule("Turn", "A turn is exactly one of three things: Draft & Play, Draw & Play, or a Gambit."),
    _ours(
        "Turn",
        "Draft & Play: take a Market card, then play one card from your hand, the new one"
        " included, to an Exhibit of yours with room. The Market is refilled from the deck.",
    ),
    _ours(
        "Turn", "Draw & Play: draw the deck's top card, see it, and play a card in the same way."
    ),
    Rule("Turn", "Nothing else may be done between the draw and the play."),
    _ours(
        "Turn",
        "Gambit, at most {gambits} a round: a card in one of your Exhibits and a Market card change"
        " places. Either may be a joker. No Exhibit grows, so you may end a card short. There is no"
        " pass.",
    ),
    Rule(
        "Refusals",
        "A refused move names its reason, checked in this order: not your turn; a draw must be"
        " completed; card not in the Market; card not yours; no such Exhibit; Exhibit full.",
    ),
    _ours(
        "Refusals",
        "For a Gambit: not your turn; a draw must be completed; no Gambit left; card not in the"
        " Market; no such Exhibit; card not in that Exhibit.",
    ),
    _ours(
        "Round end",
        "The round ends when a player has filled {round_ends_on=all?all three Exhibits|any one"
        " Exhibit}. Play goes on until everyone has had as many turns. Hands are discarded"
        " unscored.",
    ),
    Rule(
        "Joker exchange",
        "Any joker in the Market is set aside. Cards are revealed, skipping jokers, until 8 are"
        " open, the Market included, or the deck is empty. From the starting player on, and A"
        " before B before C, each joker in an Exhibit must be exchanged for an open card of its"
        " owner's choice. A taken card is not replaced.",
    ),
    _ours("Joker exchange", "If no Exhibit holds a joker, nothing is revealed."),
    Rule(
        "Sets",
        "A set is two or more cards, and no joker. The same rank scores 2 points a card, a run in"
        " one suit 2, a run 1 and the same suit 1.",
    ),
    _ours("Sets", "An ace is high, or low directly below a two. Runs do not wrap."),
    Rule("Scoring", "Each Exhibit scores the set in it that is worth the most points."),
    Rule(
        "Battles",
        "For each of A, B and C, the player with the best battle set gains 2, 3 or 4 points. Your"
        " battle set is the one with the most cards, then the best type, and is often not the"
        " scoring set: the 10, 9 and 7 of hearts score 4 as a run of two in one suit, and fight as"
        " three of one suit. The same rank beats a run.",
    ),
    _ours(
        "Battles",
        "Types rank: same rank, run in one suit, run, same suit. Then the higher top card decides"
        " (an ace is 14, but A-2-3 has top card 3); of your equal sets the highest fights. If the"
        " best players still tie, or none has a set, nobody gains.",
    ),
    _ours(
        "End",
        "The most points after three rounds wins; then the most battles won; else the place is"
        " shared.",
    ),
    _ours("Knowledge", "Everyone may remember a card that you take from the Market."),
)
