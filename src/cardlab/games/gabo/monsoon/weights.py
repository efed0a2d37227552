"""Monsoon's parameters, typed so that compiled code reads them quickly."""

from __future__ import annotations

from typing import Any, Final, final


@final
class HandWeights:
    """What makes a card a burden in one kind of hand: `whose` is "own" or "rival"."""

    def __init__(self, params: dict[str, Any], whose: str) -> None:
        knowledge, secrecy = float(params["knowledge"]), float(params["secrecy"])
        self.card_cost: Final[float] = params[whose + "_card_cost"]
        self.low_cost: Final[float] = params[whose + "_low_cost"]
        self.high_discount: Final[float] = params[whose + "_high_discount"]
        self.empty_prize: Final[float] = params[whose + "_empty_prize"]
        self.match_hope: Final[float] = params[whose + "_match_hope"] * float(params["hopes"])
        self.blind_cost: Final[float] = params[whose + "_blind_cost"] * knowledge
        self.exposed_cost: Final[float] = params[whose + "_exposed_cost"] * secrecy
        self.exposed_blind: Final[float] = params[whose + "_exposed_blind"] * secrecy
        self.exposed_low: Final[float] = params[whose + "_exposed_low"] * secrecy


@final
class Weights:
    """The weights of a part that is switched off are 0 here."""

    def __init__(self, params: dict[str, Any]) -> None:
        knowledge, secrecy = float(params["knowledge"]), float(params["secrecy"])
        self.own: Final = HandWeights(params, "own")
        self.rival: Final = HandWeights(params, "rival")
        self.rival_stake: Final[float] = params["rival_stake"]
        self.high_from: Final[float] = params["high_from"]
        self.blind_margin: Final[float] = params["blind_margin"] * knowledge
        self.peek_value: Final[float] = params["peek_value"] * knowledge
        self.spy_value: Final[float] = params["spy_value"] * secrecy
        self.spy_known: Final[float] = params["spy_known"] * secrecy

        self.call_prize: Final[float] = params["call_prize"] * float(params["prospects"])
        self.call_relief: Final[float] = params["call_relief"] * float(params["prospects"])
        self.call_fade: Final[float] = params["call_fade"]
        self.lead_needed: Final[float] = params["lead_needed"]
        self.lead_slope: Final[float] = params["lead_slope"]

        self.window: Final[bool] = params["window"]
        self.least_take: Final[float] = params["least_take"]
        self.take_margin: Final[float] = params["take_margin"]
        self.card_swaps: Final[bool] = params["card_swaps"]
        self.swap_margin: Final[float] = params["swap_margin"]
        self.hand_swaps: Final[bool] = params["hand_swaps"]
        self.hands_margin: Final[float] = params["hands_margin"]

        self.inference: Final[bool] = params["inference"]
        self.firmness: Final[float] = params["firmness"]
        self.doubt: Final[float] = params["doubt"]
        self.missed_match: Final[float] = params["missed_match"]
        self.discarded_slack: Final[float] = params["discarded_slack"]
        self.ability_slack: Final[float] = params["ability_slack"]
        self.replaced_slack: Final[float] = params["replaced_slack"]
        self.blind_slack: Final[float] = params["blind_slack"]
        self.kept_slack: Final[float] = params["kept_slack"]
        self.kept_ceiling: Final[float] = params["kept_ceiling"]
        self.match_slack: Final[float] = params["match_slack"]

        self.weighs_call: Final[bool] = params["weighs_call"]
        self.last_draw: Final[float] = params["last_draw"]
        self.call_risk: Final[float] = params["call_risk"]
        self.risk_at_threshold: Final[float] = params["risk_at_threshold"]
        self.risk_when_chased: Final[float] = params["risk_when_chased"]
        self.risk_per_card: Final[float] = params["risk_per_card"]
        self.risk_per_blind: Final[float] = params["risk_per_blind"]
        self.risk_per_point: Final[float] = params["risk_per_point"]
