"""Hanabi as it ships: with its champion, which a copy of the rules could not use."""

from dataclasses import replace

from cardlab.core.game import RosterBot
from cardlab.games.champions import learnt_champion
from cardlab.games.hanabi.game import Hanabi


class ShippedHanabi(Hanabi):
    roster = (*Hanabi.roster, learnt_champion(__file__, 400))  # type: ignore[assignment]

    def bots(self) -> dict[str, RosterBot]:
        """The model knows two seats and five colours. At any other table it could not play."""
        bots = super().bots()
        if (self.seats, self.settings["colours"]) != (2, 5):
            bots["champion"] = replace(bots["conventional"], name="champion", entrant=False)
        return bots
