"""Checks that imagined deals are whole, keep what the seat knows, vary, and are uniform."""

from __future__ import annotations

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc

from cardlab.check.trace import Fault, difference, whole
from cardlab.core.layout import HIDDEN, NOTES
from cardlab.core.rng import Rng
from cardlab.core.state import View

_WORLDS = 3
_SAMPLES = 800
# A check makes some thousands of tests, and a sound game must all but never fail one.
_SIGNIFICANCE = 1e-9


def check_worlds(view: View, rng: Rng) -> None:
    game = view.known.game
    layout = game.layout
    expected = view.to_dict()
    for _ in range(_WORLDS):
        seed = rng.word()
        world = game.imagine(view, Rng(seed))
        cards = [
            card for z in range(layout.zones) for card in world.table.cards(z) if card >= HIDDEN
        ]
        if sorted(cards) != list(layout.pack):
            raise Fault("imagine", "an imagined deal does not use each card exactly once")
        if not world.is_possible():
            raise Fault("imagine", f"seat {view.seat} imagines a deal that is_possible refuses")
        found = world.view(view.seat).to_dict()
        if found != expected:
            where = difference(expected, found)
            raise Fault("imagine", f"an imagined deal changes what seat {view.seat} knows: {where}")
        if whole(world) != whole(game.imagine(view, Rng(seed))):
            raise Fault("imagine", "the same view and stream imagine two different deals")
        if not world.is_over():
            world.apply(rng.choice(world.legal_actions()))


def check_uniformity(view: View, rng: Rng) -> None:
    """Hidden places that the seat cannot tell apart must get each card equally often."""
    spots = _hidden_spots(view)
    counts = _sample(view, spots, rng)
    layout = view.table.layout
    groups: dict[int, list[int]] = defaultdict(list)
    for row, (zone, index, _) in enumerate(spots):
        if not view.table.notes:
            groups[0].append(row)
        elif index is not None:
            groups[view.table.cells[layout.start[zone] + index] & NOTES].append(row)
    for rows in groups.values():
        observed = counts[rows][:, counts[rows].sum(axis=0) > 0]
        if min(observed.shape) < 2:
            continue
        if (observed % _SAMPLES == 0).all():
            raise Fault("imagine", f"seat {view.seat} imagines the same deal every time")
        expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
        common = expected.min(axis=0) >= 5
        misfit = ((observed - expected) ** 2 / expected)[:, common].sum(axis=1)
        freedom = int(common.sum())
        if freedom and min(
            chdtrc(freedom, misfit.max()), chdtrc(freedom * len(rows), misfit.sum())
        ) < _SIGNIFICANCE:  # fmt: skip
            name = layout.names[spots[rows[int(misfit.argmax())]][0]]
            raise Fault("imagine", f"seat {view.seat} imagines some cards too often in {name}")


def _hidden_spots(view: View) -> list[tuple[int, int | None, list[int]]]:
    """Return hidden places as (zone, index, []), and unordered zones as (zone, None, known)."""
    layout = view.table.layout
    spots: list[tuple[int, int | None, list[int]]] = []
    for zone in range(layout.zones):
        cards = view.table.cards(zone)
        if layout.ordered[zone]:
            spots += [(zone, index, []) for index, card in enumerate(cards) if card == HIDDEN]
        elif HIDDEN in cards:
            spots.append((zone, None, [card for card in cards if card >= 0]))
    return spots


def _sample(
    view: View, spots: list[tuple[int, int | None, list[int]]], rng: Rng
) -> NDArray[np.int64]:
    """Return how often each spot is given each card."""
    game = view.known.game
    counts = [[0] * len(game.layout.cards) for _ in spots]
    for _ in range(_SAMPLES):
        table = game.imagine(view, rng).table
        zones = [table.cards(zone) for zone in range(game.layout.zones)]
        for row, (zone, index, known) in zip(counts, spots, strict=True):
            for card in zones[zone] if index is None else (zones[zone][index],):
                row[card] += 1
            for card in known:
                row[card] -= 1
    return np.array(counts, dtype=np.int64).reshape(len(spots), len(game.layout.cards))
