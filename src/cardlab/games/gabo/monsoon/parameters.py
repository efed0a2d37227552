"""Monsoon's parameters, part by part. The defaults are where `tune` starts."""

from __future__ import annotations

from cardlab.core.options import Option

# A name, its default, the range to tune it in, and what it means.
_Row = tuple[str, float, tuple[float, float], str]

_LIMITS = {
    "own_call_fade": (0, 100),
    "rival_call_fade": (0, 100),
    "firmness": (0, 100),
    "doubt": (0.001, 1),
    "missed_match": (0.001, 1),
    "last_draw": (0, 100),
}


def _numbers(*rows: _Row, needs: str = "") -> list[Option]:
    options = []
    for name, default, tune, about in rows:
        low, high = _LIMITS.get(name, (-100, 100))
        options.append(Option(name, float(default), low, high, about, tune=tune, needs=needs))
    return options


def _part(switch: str, about: str, *rows: _Row) -> list[Option]:
    return [Option(switch, True, about=f"whether it {about}"), *_numbers(*rows, needs=switch)]


MONSOON_PARAMETERS = (
    *_numbers(
        ("rival_stake", 1.8, (1, 2.6), "the weight of the rivals' hands, against 1 for its own"),
        ("own_card_cost", 7.5, (2, 13), "the cost of holding a card, beyond its points"),
        ("rival_card_cost", 7, (2, 12), "the same in a rival's hand"),
        ("own_low_cost", 1, (-1, 3), "the added cost of each of a card's first two points"),
        ("rival_low_cost", 0, (-1.5, 1.5), "the same in a rival's hand"),
        ("high_from", 3, (1, 6), "the points above which a card is high"),
        ("own_high_discount", 0.9, (0.4, 1.3), "the share of high points that it expects to shed"),
        ("rival_high_discount", 0, (-0.6, 0.6), "the same in a rival's hand"),
        ("own_empty_prize", 8, (0, 30), "the worth of emptying its hand"),
        ("rival_empty_prize", 14, (0, 36), "the same for a rival"),
        ("least_take", 4, (0, 8), "the gain below which it does not weigh taking the discard"),
        ("take_margin", 0.5, (-3, 4), "by how much taking the discard must beat a draw"),
    ),
    *_part("window", "counts the matches that a move would open"),
    *_part(
        "knowledge",
        "values a seat's knowing its own cards",
        ("own_blind_cost", 14, (7, 21), "the cost of holding a card that it has not seen"),
        ("rival_blind_cost", 5, (0, 10), "the same in a rival's hand"),
        ("blind_margin", 2.5, (0, 8), "the points that such a card adds to the way to a call"),
        ("peek_value", 6, (0, 14), "the worth of a look at its own card"),
    ),
    *_part(
        "secrecy",
        "values knowing a rival's cards, and hiding its own",
        ("own_exposed_cost", 10, (3, 17), "the cost of holding a card that a rival has seen"),
        ("rival_exposed_cost", 4, (-1, 9), "the same in a rival's hand"),
        ("own_exposed_blind", 6, (0, 12), "that cost if it has not seen the card itself"),
        ("rival_exposed_blind", 6, (0, 12), "the same in a rival's hand"),
        ("own_exposed_low", -0.9, (-3, 1), "added to it for each point short of a high card"),
        ("rival_exposed_low", 0.5, (-1, 2), "the same in a rival's hand"),
        ("own_exposed_outs", 0, (-50, 90), "added to it, times the chance of drawing that rank"),
        ("rival_exposed_outs", 0, (-40, 70), "the same in a rival's hand"),
        ("spy_value", 4.5, (0, 12), "the worth of a look at a rival's card"),
        ("spy_known", 8, (-10, 15), "its preference for looking at a card that the rival knows"),
    ),
    *_part(
        "hopes",
        "prefers cards of which many are left to match",
        ("own_match_hope", 3, (0, 6), "the draws in which it hopes to match a card that it knows"),
        ("rival_match_hope", 0.5, (-2, 4), "the same in a rival's hand"),
    ),
    *_part(
        "pairs",
        "values holding two cards of a rank",
        ("own_pair_bonus", 0, (-6, 8), "the worth of a pair"),
        ("rival_pair_bonus", 3, (-4, 10), "the same in a rival's hand"),
    ),
    *_part(
        "prospects",
        "values being near to a call",
        ("own_call_prize", 7, (-4, 20), "the worth of a hand that is ready to call, and far ahead"),
        ("rival_call_prize", 0, (-8, 14), "the same for a rival"),
        ("own_call_relief", 0.4, (0, 1), "the share of such a hand's costs that no longer count"),
        ("rival_call_relief", 0.1, (-0.4, 0.8), "the same for a rival"),
        ("own_call_fade", 1, (0.1, 2), "how fast both fade with each point above the threshold"),
        ("rival_call_fade", 0.7, (0.1, 2), "the same for a rival"),
        ("own_lead_needed", 6, (0, 14), "the lead in points at which a hand earns half of them"),
        ("rival_lead_needed", 2, (-5, 12), "the same for a rival"),
        ("own_lead_slope", 0.15, (0, 0.4), "the share that each further point of lead earns"),
        ("rival_lead_slope", 0.1, (0, 0.4), "the same for a rival"),
    ),
    *_part(
        "card_swaps",
        "swaps cards with a jack or queen",
        ("swap_margin", -3, (-10, 3), "the least gain for which it does"),
    ),
    *_part(
        "hand_swaps",
        "swaps hands with a black king",
        ("hands_margin", 3, (-12, 16), "the least gain for which it does"),
    ),
    *_part(
        "inference",
        "infers hidden cards from public play",
        ("firmness", 1, (0.05, 3), "how fast a card's chance falls above its ceiling"),
        ("doubt", 0.03, (0.001, 0.2), "the share of that chance that is left, however far above"),
        ("missed_match", 0.02, (0.001, 0.1), "the chance that a seat lets a known match go by"),
        ("discarded_slack", 1.5, (-2, 8), "a seat's known cards are this near a draw it let go"),
        ("ability_slack", 2, (-3, 9), "added if that card had an ability"),
        ("replaced_slack", 4, (-1, 11), "its known cards are this near one that it replaced"),
        ("blind_slack", 2, (-3, 9), "added to both while it has a card that it has not seen"),
        ("kept_slack", 2, (-4, 7), "a kept card is this near the known one that it replaced"),
        ("kept_ceiling", 7, (2, 13), "the ceiling of a kept card that replaced an unseen one"),
        ("match_slack", 2, (-2, 10), "added to a kept card's ceiling if a match followed"),
    ),
    *_part(
        "weighs_call",
        "weighs the risk of a call, or just its expected total",
        ("last_draw", 1.3, (0.5, 2.3), "how many draws a rival's last turn is as good as"),
        (
            "call_risk",
            0.5,
            (0.1, 0.9),
            "the risk that it accepts, before the terms below",
        ),
        (
            "risk_at_threshold",
            -0.3,
            (-0.8, 0.2),
            "added as its total nears the threshold",
        ),
        ("risk_when_chased", -0.2, (-0.6, 0.3), "added as the leading rival nears a call"),
        (
            "risk_per_card",
            0.1,
            (-0.1, 0.25),
            "added for each card it has over that rival",
        ),
        ("risk_per_blind", -0.4, (-0.7, 0.1), "added for each of its cards that it has not seen"),
        ("risk_per_point", 0.03, (-0.03, 0.08), "added for each point of that rival's above 6"),
    ),
)
