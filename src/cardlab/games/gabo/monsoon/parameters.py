"""Monsoon's parameters, part by part. The defaults are where `tune` starts."""

from __future__ import annotations

from cardlab.core.options import Option

# A name, its default, the range to tune it in or False, and what it means.
_Row = tuple[str, float, tuple[float, float] | bool, str]

_LIMITS = {
    "call_fade": (0, 100),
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
        ("rival_stake", 2.3, (1.7, 2.9), "the weight of the rivals' hands, against 1 for its own"),
        ("own_card_cost", 4.5, (1, 8), "the cost of holding a card, beyond its points"),
        ("rival_card_cost", 8.5, (5, 12), "the same in a rival's hand"),
        ("own_low_cost", 4.5, (3, 6), "the added cost of each of a card's first two points"),
        ("rival_low_cost", -0.3, (-1.8, 1.2), "the same in a rival's hand"),
        ("high_from", 3.2, (1.5, 5), "the points above which a card is high"),
        ("own_high_discount", 0.15, (-0.2, 0.5), "the share of high points it expects to shed"),
        ("rival_high_discount", 0, (-0.4, 0.4), "the same in a rival's hand"),
        ("own_empty_prize", 30, (15, 45), "the worth of emptying its hand"),
        ("rival_empty_prize", 12, (0, 24), "the same for a rival"),
        ("take_margin", 4, (0, 8), "by how much taking the discard must beat a draw"),
        ("least_take", 8, False, "to save time, it draws at once if a take gains less than this"),
    ),
    *_part("window", "counts the matches that a move would open"),
    *_part(
        "knowledge",
        "values a seat's knowing its own cards",
        ("own_blind_cost", 22, (16, 28), "the cost of holding a card that it has not seen"),
        ("rival_blind_cost", 8.5, (4, 13), "the same in a rival's hand"),
        ("blind_margin", 5, (1, 9), "the points that such a card adds to the way to a call"),
        ("peek_value", 20, (12, 28), "the worth of a look at its own card"),
    ),
    *_part(
        "secrecy",
        "values knowing a rival's cards, and hiding its own",
        ("own_exposed_cost", 17.5, (12, 23), "the cost of holding a card that a rival has seen"),
        ("rival_exposed_cost", 10.5, (6, 15), "the same in a rival's hand"),
        ("own_exposed_blind", 13, (8, 18), "that cost if it has not seen the card itself"),
        ("rival_exposed_blind", 10, (5, 15), "the same in a rival's hand"),
        ("own_exposed_low", -2.8, (-4.5, -1), "added to it for each point short of a high card"),
        ("rival_exposed_low", -1.6, (-3, 0), "the same in a rival's hand"),
        ("spy_value", 7, (0, 14), "the worth of a look at a rival's card"),
        ("spy_known", 9, (-3, 21), "its preference for looking at a card that the rival knows"),
    ),
    *_part(
        "hopes",
        "prefers cards of which many are left to match",
        ("own_match_hope", 3.7, (1.5, 6), "the draws in which it hopes to match a known card"),
        ("rival_match_hope", 0, (-3, 3), "the same in a rival's hand"),
    ),
    *_part(
        "prospects",
        "values being near to a call",
        ("call_prize", 17, (7, 27), "the worth of a hand that is ready to call, and far ahead"),
        ("call_relief", 0.65, (0.35, 0.95), "the share of such a hand's costs that it ignores"),
        ("call_fade", 3, (1.5, 4.5), "how fast both fade with each point above the threshold"),
        ("lead_needed", 9.5, (5, 14), "the lead in points at which a hand earns half of them"),
        ("lead_slope", 0.13, (0.04, 0.22), "the share that each further point of lead earns"),
    ),
    *_part(
        "card_swaps",
        "swaps cards with a jack or queen",
        ("swap_margin", 0, (-7, 7), "the least gain for which it does"),
    ),
    *_part(
        "hand_swaps",
        "swaps hands with a black king",
        ("hands_margin", 6, (-6, 18), "the least gain for which it does"),
    ),
    # These model the opponent. Tuned against one family of bots, they learn that family's habits
    # and misread any other player, so the tuner leaves them alone.
    *_part(
        "inference",
        "infers hidden cards from public play",
        ("firmness", 0.6, False, "how fast a card's chance falls above its ceiling"),
        ("doubt", 0.09, False, "the share of that chance that is left, however far above"),
        ("missed_match", 0.02, False, "the chance that a seat lets a known match go by"),
        ("discarded_slack", 1.5, False, "the ceiling of known cards, over a draw let go"),
        ("ability_slack", 3, False, "added if that card had an ability"),
        ("replaced_slack", 1.5, False, "the same, over a known card replaced"),
        ("blind_slack", -3.5, False, "added to both while it has a card that it has not seen"),
        ("kept_slack", -1, False, "a kept card's ceiling, over the known one it replaced"),
        ("kept_ceiling", 5.5, False, "the ceiling of a kept card that replaced an unseen one"),
        ("match_slack", 5.5, False, "added to a kept card's ceiling if a match followed"),
    ),
    *_part(
        "weighs_call",
        "weighs the risk of a call, or just its expected total",
        ("last_draw", 1.4, (0.9, 1.9), "how many draws a rival's last turn is as good as"),
        ("call_risk", 0.9, (0.65, 1.15), "the risk that it accepts, before the terms below"),
        ("risk_at_threshold", -1.25, (-1.55, -0.95), "added as its total nears the threshold"),
        ("risk_when_chased", -0.35, (-0.65, -0.05), "added as the leading rival nears a call"),
        ("risk_per_card", 0.2, (0.1, 0.3), "added for each card it has over that rival"),
        ("risk_per_blind", -1.15, (-1.6, -0.7), "added for each of its cards that it has not seen"),
        ("risk_per_point", 0.11, (0.07, 0.15), "added for each point of that rival's above 6"),
    ),
)
