"""Imagined deals that follow a model's belief about the hidden cards.

In self-play the model has learnt which cards its own policy tends to hold after any run of play. So
a deal is weighted by how well that policy explains the other seats' moves, with no need to replay
them for every deal.
"""

from __future__ import annotations

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from cardlab.core.deals.sampler import DealSampler
from cardlab.core.events import NONE
from cardlab.core.layout import HIDDEN
from cardlab.core.rng import Rng
from cardlab.core.state import View
from cardlab.core.table import Table
from cardlab.nn.inference import Inference

_FEWEST_SWAPS: Final = 120
_SWAPS_A_PLACE: Final = 4


@final
class LearntBelief:
    """Serves one decision. A deal's weight is the product of the odds of each card in its place."""

    def __init__(self, inference: Inference, view: View) -> None:
        table, hidden, batch = view.table, inference.encoder.hidden, inference.decision.batch
        assert hidden is not None
        layout = table.layout
        kinds = len(layout.copies)
        batch.clear()
        inference.encoder.add_view(view, batch)
        first_of_place = vec[i64]([0] * len(layout.zone_of))
        described = vec[bool]([False] * hidden.groups)
        guesses: list[int] = []
        for zone in range(1, layout.zones):
            for place in range(layout.start[zone], layout.start[zone] + table.sizes[zone]):
                group = hidden.group_of(place) if table.card(place) == HIDDEN else NONE
                first_of_place[place] = (group + 1) * kinds
                if group != NONE and not described[group]:
                    described[group] = True
                    for card in range(kinds):
                        if table.unseen_copies[card]:
                            hidden.describe(group, card, 1.0, batch.row)
                            batch.close_row(True)
                            guesses.append(first_of_place[place] + card)
        log_odds = vec[float]([0.0] * ((hidden.groups + 1) * kinds))
        scores = inference.decision.run(True)
        for index in range(len(guesses)):
            log_odds[guesses[index]] = scores[index + 1]
        self._first_of_place: Final = first_of_place
        self._log_odds: Final = log_odds

    def resample(self, sampler: DealSampler, table: Table, rng: Rng) -> None:
        """Swap the hidden cards of a fresh deal by Metropolis's rule."""
        places, odds, firsts = sampler.places, self._log_odds, self._first_of_place
        hidden = len(places)
        held = hidden - sampler.in_deck
        for swap in range(max(_FEWEST_SWAPS, _SWAPS_A_PLACE * held) if held else 0):
            first, second = places[sampler.in_deck + swap % held], places[rng.below(hidden)]
            here, there = firsts[first], firsts[second]
            if here != there:
                one, other = table.card(first), table.card(second)
                gain = odds[here + other] + odds[there + one] - odds[here + one]
                gain -= odds[there + other]
                # Were every even swap made, a deal could reach only half of the others.
                if rng.random() < 0.9 * math.exp(min(gain, 0.0)):
                    sampler.swap(table, first, second)
