"""Euchre as it ships: with its champion, which a copy of the rules could not use."""

from cardlab.games.champions import learnt_champion
from cardlab.games.euchre.game import Euchre


class ShippedEuchre(Euchre):
    roster = (*Euchre.roster, learnt_champion(__file__, 4000))  # type: ignore[assignment]
