"""Gallery Gambit in brief, and its guided round."""

from cardlab.core.state import View
from cardlab.extensions.web_table import Lesson
from cardlab.games.gambit import actions as a
from cardlab.games.gambit import constants as c
from cardlab.games.gambit.results import score_round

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

# By the number of cards in the learner's Exhibits, which grows by one with each turn.
_TIPS = {
    4: "Now you choose. Each Exhibit fights a battle with its opposite number, for 2, 3 or 4 more"
    " points. A star marks who leads.",
    5: "The set with more cards wins a battle. If they are level, one rank beats a run in one suit,"
    " then a mixed run, then one suit.",
    6: "A joker is in no set, but holds a place: at the round's end you exchange it for your pick"
    " of eight cards.",
    7: "The round ends when someone's Exhibits are full. Cards left in your hand score nothing.",
    8: "Sets and battles add up, and the most points after three rounds wins.",
    9: "Your Exhibits are full.",
}


def _advice(view: View) -> str:
    mine = view.to_move() == view.seat
    if view.phase == c.EXCHANGING:
        tip = "The round is over, but first each joker is exchanged for one of the open cards."
    else:
        tip = _TIPS[sum(len(view.cards(name)) for name in c.EXHIBIT_NAMES)]
    return f"{tip} {_best_play(view)}" if mine else tip


def _best_play(view: View) -> str:
    """Name the card in sight that would add the most to the learner's points as they stand."""
    exhibits = [[view.cards(name, seat) for name in c.EXHIBIT_NAMES] for seat in range(view.seats)]

    def points_with(card: int, exhibit: int) -> int:
        own = [[*cards, card] if at == exhibit else cards for at, cards in enumerate(exhibits[0])]
        return score_round(view.game, [own, *exhibits[1:]]).points[0]

    placed = a.market_card_of if view.phase == c.EXCHANGING else a.card_of
    moves = [move for move in view.legal_actions() if move != a.DRAW]
    card, exhibit = max(
        sorted({(placed(move), a.exhibit_of(move)) for move in moves}),
        key=lambda play: points_with(*play),
    )
    gain = points_with(card, exhibit) - score_round(view.game, exhibits).points[0]
    if gain <= 0:
        return "No card in sight would add points at once."
    return f"{{{view.game.card_name(card)}}} in {c.EXHIBIT_NAMES[exhibit]} would add {gain}."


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
        (
            "draw",
            "{9d} would make a run with your {8d}, and {Jc} a pair with your {Jh}. But you may also"
            " draw a card unseen. Try that now.",
        ),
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
    advice=_advice,
    ending="That ends the lesson. The most points after three rounds wins, and the next two are all"
    " yours.",
)
