"""All the default features together."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from cardlab.core.events import NONE
from cardlab.core.features import FeatureRow, Features
from cardlab.core.layout import Layout
from cardlab.core.state import View
from cardlab.nn.defaults.action_features import ActionFeatures
from cardlab.nn.defaults.action_parts import PartsReader
from cardlab.nn.defaults.attribute_features import AttributeFeatures
from cardlab.nn.defaults.card_traits import CardTraits
from cardlab.nn.defaults.hidden_card_features import HiddenCardFeatures
from cardlab.nn.defaults.history_features import HistoryFeatures
from cardlab.nn.defaults.meld_features import MeldFeatures, hand_for_melds
from cardlab.nn.defaults.place_features import PlaceFeatures
from cardlab.nn.defaults.suit_features import SuitFeatures
from cardlab.nn.defaults.table_features import TableFeatures
from cardlab.nn.defaults.zone_counts import ZoneCounts


@final
class DefaultFeatures:
    """A view's actions and hidden cards may be described only after the view itself."""

    def __init__(self, owner: Features) -> None:
        layout: Layout = owner.game.layout
        traits = CardTraits(layout)
        counts = ZoneCounts(layout, traits)
        parts, places = PartsReader(owner.game, traits), PlaceFeatures(counts)
        zones, suits = TableFeatures(owner, counts, places), SuitFeatures(owner, counts)
        self._counts: Final = counts
        self._zones: Final = zones
        self._suits: Final = suits
        self._attributes: Final = AttributeFeatures(owner, counts)
        self._history: Final = HistoryFeatures(owner, counts, parts)
        self._actions: Final = ActionFeatures(owner, counts, parts, places, zones, suits)
        self._parts: Final = parts
        self._melds: Final = (
            None
            if hand_for_melds(counts) == NONE
            else MeldFeatures(owner, counts, self._history.ranks_let_go)
        )
        self.hidden: Final = HiddenCardFeatures(counts)

    def describe(self, view: View, row: FeatureRow) -> None:
        self._counts.read(view)
        self._actions.guesses.has_read = False
        self._zones.describe(view.table, row)
        self._attributes.describe(view, row)
        self._suits.describe(view.table, self._attributes.suits, row)
        self._history.describe(view.table, row)
        if self._melds is not None:
            self._melds.describe(view.table, row)

    def describe_action(self, view: View, action: i64, row: FeatureRow) -> None:
        self._actions.describe(view.table, action, row)
        melds = self._melds
        if melds is not None and melds.applies:
            cards = self._parts.of_action(action).cards
            if len(cards) == 1:
                melds.describe_card(cards[0], row)
