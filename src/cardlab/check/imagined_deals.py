"""Checks that imagined deals are whole, keep what the seat knows, vary, and are uniform."""

from __future__ import annotations

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc

from cardlab.check.trace import CheckFailed, first_difference, state_data
from cardlab.core.layout import HIDDEN, NOTES
from cardlab.core.rng import Rng
from cardlab.core.state import View

_DEALS = 3
_SAMPLES = 800
# A check makes some thousands of tests, and a sound game must all but never fail one.
_SIGNIFICANCE = 1e-9


def check_imagined_deals(view: View, rng: Rng) -> None:
    game = view.known.game
    layout = game.layout
    expected = view.to_dict()
    for _ in range(_DEALS):
        seed = rng.word()
        sampled = game.imagine(view, Rng(seed))
        cards = [
            card for z in range(layout.zones) for card in sampled.table.cards(z) if card >= HIDDEN
        ]
        if sorted(cards) != list(layout.pack):
            raise CheckFailed("imagine", "an imagined deal does not use each card exactly once")
        if not sampled.is_possible():
            raise CheckFailed(
                "imagine", f"seat {view.seat} imagines a deal that is_possible refuses"
            )
        found = sampled.view(view.seat).to_dict()
        if found != expected:
            where = first_difference(expected, found)
            raise CheckFailed(
                "imagine", f"an imagined deal changes what seat {view.seat} knows: {where}"
            )
        if state_data(sampled) != state_data(game.imagine(view, Rng(seed))):
            raise CheckFailed("imagine", "the same view and stream imagine two different deals")
        if not sampled.is_over():
            sampled.apply(rng.choice(sampled.legal_actions()))


def check_uniformity(view: View, rng: Rng) -> None:
    """Hidden places that the seat cannot tell apart must get each card equally often."""
    places = _hidden_places(view)
    counts = _sample(view, places, rng)
    layout = view.table.layout
    groups: dict[int, list[int]] = defaultdict(list)
    for row, (zone, index, _) in enumerate(places):
        if not view.table.notes:
            groups[0].append(row)
        elif index is not None:
            groups[view.table.cells[layout.start[zone] + index] & NOTES].append(row)
    for rows in groups.values():
        observed = counts[rows][:, counts[rows].sum(axis=0) > 0]
        if min(observed.shape) < 2:
            continue
        if (observed % _SAMPLES == 0).all():
            raise CheckFailed("imagine", f"seat {view.seat} imagines the same deal every time")
        expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
        common = expected.min(axis=0) >= 5
        chi_square = ((observed - expected) ** 2 / expected)[:, common].sum(axis=1)
        degrees = int(common.sum())
        if degrees and min(
            chdtrc(degrees, chi_square.max()), chdtrc(degrees * len(rows), chi_square.sum())
        ) < _SIGNIFICANCE:  # fmt: skip
            name = layout.names[places[rows[int(chi_square.argmax())]][0]]
            raise CheckFailed(
                "imagine", f"seat {view.seat} imagines some cards too often in {name}"
            )


def _hidden_places(view: View) -> list[tuple[int, int | None, list[int]]]:
    """Return hidden places as (zone, index, []), and unordered zones as (zone, None, known)."""
    layout = view.table.layout
    places: list[tuple[int, int | None, list[int]]] = []
    for zone in range(layout.zones):
        cards = view.table.cards(zone)
        if layout.ordered[zone]:
            places += [(zone, index, []) for index, card in enumerate(cards) if card == HIDDEN]
        elif HIDDEN in cards:
            places.append((zone, None, [card for card in cards if card >= 0]))
    return places


def _sample(
    view: View, places: list[tuple[int, int | None, list[int]]], rng: Rng
) -> NDArray[np.int64]:
    """Return how often each place is given each card."""
    game = view.known.game
    counts = [[0] * len(game.layout.cards) for _ in places]
    for _ in range(_SAMPLES):
        table = game.imagine(view, rng).table
        zones = [table.cards(zone) for zone in range(game.layout.zones)]
        for row, (zone, index, known) in zip(counts, places, strict=True):
            for card in zones[zone] if index is None else (zones[zone][index],):
                row[card] += 1
            for card in known:
                row[card] -= 1
    return np.array(counts, dtype=np.int64).reshape(len(places), len(game.layout.cards))
