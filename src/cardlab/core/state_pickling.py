"""A state as plain data, for `pickle` and `copy`, which cannot see inside compiled classes."""

from __future__ import annotations

import copy
from typing import Any

from cardlab.core.attributes import own_fields
from cardlab.core.card_constraints import Constraint
from cardlab.core.masking import recount

_SCALARS = (
    "turn",
    "round",
    "_over",
    "_viewer",
    "_seed_low",
    "_seed_high",
    "deal_number",
    "_stacked",
    "_choosers",
    "_choices",
    "_event_counts",
)


def _arrays(state: Any) -> list[Any]:
    table = state.table
    return [table.cells, table.sizes, table.counts, state._final_payoffs, state._final_ranks]


def snapshot(state: Any) -> dict[str, Any]:
    table = state.table
    constraints = table.constraints
    attributes = {name: getattr(state, name) for name in _SCALARS} | own_fields(state, False)
    if state._viewer < 0:
        attributes |= own_fields(state, True)
    return {
        "attributes": copy.deepcopy(attributes),
        "arrays": [list(array) for array in _arrays(state)],
        "streams": (table.rng.__getstate__(), state.chance.__getstate__()),
        "logs": (table.events.log.to_list(), state._history.to_list()),
        "round_start": table.events.round_start,
        "notes": _unpacked(table.notes),
        "constraints": constraints
        and (list(constraints.words), [_unpacked(notes) for notes in constraints.notes]),
        "public clues": (
            table.allowed,
            constraints and (constraints.allowed, dict(constraints._allowed_by_card)),
        ),
        "choices shown": state._choices_shown or not state._choosers,
    }


def restore_state(game: Any, data: dict[str, Any]) -> Any:
    state = game.new_state(game)
    table = state.table
    for name, value in data["attributes"].items():
        setattr(state, name, value)
    for array, values in zip(_arrays(state), data["arrays"], strict=True):
        for index, value in enumerate(values):
            array[index] = value
    for stream, words in zip((table.rng, state.chance), data["streams"], strict=True):
        stream.__setstate__(words)
    for log, items in zip((table.events.log, state._history), data["logs"], strict=True):
        for item in items:
            log.add(item)
    table.events.round_start = data["round_start"]
    table.notes = _packed(data["notes"])
    if data["constraints"]:
        constraints = table.own_constraints()
        for index, word in enumerate(data["constraints"][0]):
            constraints.words[index] = word
        constraints.notes = [_packed(notes) for notes in data["constraints"][1]]
        constraints.allowed, constraints._allowed_by_card = data["public clues"][1]
    table.allowed, state._choices_shown = data["public clues"][0], data["choices shown"]
    if state._viewer >= 0:
        recount(table)
    return state


def _unpacked(notes: tuple[Constraint, ...]) -> list[tuple[bytes, bool]]:
    return [(note.cards, note.barred) for note in notes]


def _packed(notes: list[tuple[bytes, bool]]) -> tuple[Constraint, ...]:
    return tuple(Constraint(*note) for note in notes)
