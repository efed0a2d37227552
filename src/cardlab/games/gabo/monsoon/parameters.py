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
        low, high = _LIMITS.get(name, (-1000, 1000))
        options.append(Option(name, float(default), low, high, about, tune=tune, needs=needs))
    return options


def _part(switch: str, about: str, *rows: _Row) -> list[Option]:
    return [Option(switch, True, about=f"whether it {about}"), *_numbers(*rows, needs=switch)]


MONSOON_PARAMETERS = (
    *_numbers(
        ("rival_stake", 2, (1.2, 2.8), "the weight of the rivals' hands, against 1 for its own"),
        ("own_card_cost", 7.5, (2, 13), "the cost of holding a card, beyond its points"),
        ("rival_card_cost", 6.5, (2, 11), "the same in a rival's hand"),
        ("own_low_cost", 1.8, (-0.5, 4), "the added cost of each of a card's first two points"),
        ("rival_low_cost", 1, (-1, 3), "the same in a rival's hand"),
        ("high_from", 5, (2, 8), "the points above which a card is high"),
        ("own_high_discount", 0.5, (0, 1.1), "the share of high points that it expects to shed"),
        ("rival_high_discount", 0.2, (-0.4, 0.8), "the same in a rival's hand"),
        ("own_empty_prize", 17, (0, 36), "the worth of emptying its hand"),
        ("rival_empty_prize", 10, (0, 30), "the same for a rival"),
        ("least_take", 2, (-2, 8), "the gain below which it does not weigh taking the discard"),
        ("take_margin", 0, (-4, 4), "by how much taking the discard must beat a draw"),
    ),
    *_part("window", "counts the matches that a move would open"),
    *_part(
        "knowledge",
        "values a seat's knowing its own cards",
        ("own_blind_cost", 20, (12, 30), "the cost of holding a card that it has not seen"),
        ("rival_blind_cost", 5.5, (0, 11), "the same in a rival's hand"),
        ("blind_margin", 4, (0, 9), "the points that such a card adds to the way to a call"),
        ("peek_value", 9, (0, 20), "the worth of a look at its own card"),
    ),
    *_part(
        "secrecy",
        "values knowing a rival's cards, and hiding its own",
        ("own_exposed_cost", 17, (9, 27), "the cost of holding a card that a rival has seen"),
        ("rival_exposed_cost", 8, (2, 14), "the same in a rival's hand"),
        ("own_exposed_blind", 9, (2, 17), "that cost if it has not seen the card itself"),
        ("rival_exposed_blind", 11, (4, 19), "the same in a rival's hand"),
        ("own_exposed_low", -1.2, (-3.5, 1), "added to it for each point short of a high card"),
        ("rival_exposed_low", -0.8, (-2.5, 1), "the same in a rival's hand"),
        ("own_exposed_outs", 90, (0, 250), "added to it, times the chance of drawing that rank"),
        ("rival_exposed_outs", 0, (-80, 80), "the same in a rival's hand"),
        ("spy_value", 9, (0, 20), "the worth of a look at a rival's card"),
        ("spy_known", 10, (-5, 25), "its preference for looking at a card that the rival knows"),
    ),
    *_part(
        "hopes",
        "prefers cards of which many are left to match",
        (
            "own_match_hope",
            4.5,
            (1, 8),
            "the draws in which it hopes to match a card that it knows",
        ),
        ("rival_match_hope", 0, (-4, 4), "the same in a rival's hand"),
    ),
    *_part(
        "prospects",
        "values being near to a call",
        ("own_call_prize", 13, (0, 28), "the worth of a hand that is ready to call, and far ahead"),
        ("rival_call_prize", 3, (-8, 14), "the same for a rival"),
        (
            "own_call_relief",
            0.7,
            (0.2, 1.2),
            "the share of such a hand's costs that no longer count",
        ),
        ("rival_call_relief", 0, (-0.5, 0.5), "the same for a rival"),
        ("own_call_fade", 1.5, (0.2, 3), "how fast both fade with each point above the threshold"),
        ("rival_call_fade", 0.4, (0, 1.5), "the same for a rival"),
        ("own_lead_needed", 11, (4, 18), "the lead in points at which a hand earns half of them"),
        ("rival_lead_needed", 5, (-3, 13), "the same for a rival"),
        ("own_lead_slope", 0.1, (0, 0.25), "the share that each further point of lead earns"),
        ("rival_lead_slope", 0.2, (0, 0.4), "the same for a rival"),
    ),
    *_part(
        "card_swaps",
        "swaps cards with a jack or queen",
        ("swap_margin", -4, (-13, 5), "the least gain for which it does"),
    ),
    *_part(
        "hand_swaps",
        "swaps hands with a black king",
        ("hands_margin", -3, (-20, 14), "the least gain for which it does"),
    ),
    *_part(
        "inference",
        "infers hidden cards from public play",
        ("firmness", 0.3, (0, 1), "how fast a card's chance falls above its ceiling"),
        ("doubt", 0.1, (0.001, 0.3), "the share of that chance that is left, however far above"),
        ("missed_match", 0.04, (0.001, 0.1), "the chance that a seat lets a known match go by"),
        ("discarded_slack", 4, (-1, 9), "a seat's known cards are this near a draw it let go"),
        ("ability_slack", -1, (-7, 5), "added if that card had an ability"),
        ("replaced_slack", 0.5, (-4, 6), "its known cards are this near one that it replaced"),
        ("blind_slack", -1, (-6, 4), "added to both while it has a card that it has not seen"),
        ("kept_slack", -2.5, (-7, 3), "a kept card is this near the known one that it replaced"),
        ("kept_ceiling", 4.5, (0, 9), "the ceiling of a kept card that replaced an unseen one"),
        ("match_slack", 3, (-2, 10), "added to a kept card's ceiling if a match followed"),
    ),
    *_part(
        "weighs_call",
        "weighs the risk of a call, or just its expected total",
        ("last_draw", 1.5, (0.7, 2.3), "how many draws a rival's last turn is as good as"),
        (
            "call_risk",
            0.6,
            (0.2, 1),
            "the risk that it accepts, before the terms below",
        ),
        (
            "risk_at_threshold",
            -0.7,
            (-1.2, -0.2),
            "added as its total nears the threshold",
        ),
        ("risk_when_chased", -0.15, (-0.6, 0.3), "added as the leading rival nears a call"),
        (
            "risk_per_card",
            0.15,
            (0, 0.3),
            "added for each card it has over that rival",
        ),
        ("risk_per_blind", -0.6, (-1.1, -0.1), "added for each of its cards that it has not seen"),
        ("risk_per_point", 0.07, (0.01, 0.13), "added for each point of that rival's above 6"),
    ),
)
