"""Decisions as Parquet, a row each."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from cardlab.exports.stored_games import StoredBlock
from cardlab.formats.view_text import main_fields

_BEFORE = ("game", "block", "seating", "deal", "round", "move", "seat", "bot", "opponent")
_ACTION = ("action", "action_id", "seconds", "stand_in")
_OUTCOME = ("payoff", "rank")
_OWN = frozenset((*_BEFORE, *_ACTION, *_OUTCOME))
_ROWS_PER_GROUP = 50_000


class _Columns:
    """Columns that rows may leave out, and that may first appear at any row."""

    def __init__(self) -> None:
        self.values: dict[str, list[Any]] = {}
        self._rows = 0

    def add(self, row: Mapping[str, Any]) -> None:
        values = self.values
        for name, value in row.items():
            if name not in values:
                values[name] = [None] * self._rows
            values[name].append(value)
        self._rows += 1
        if len(row) < len(values):
            for name in values.keys() - row.keys():
                values[name].append(None)


def table_of(stored: StoredBlock) -> bytes:
    """Return a block's rows as an Arrow stream."""
    game, own, seen, noted = stored.game, [], _Columns(), _Columns()
    action_fields = game.extensions.get("action_fields", lambda *_: {})
    for finished in stored.games():
        state, players = game.start(stored.seed, finished.deal), finished.players
        where = finished.number, stored.block.number, finished.seating, finished.deal
        seats = [
            (seat, name, ", ".join(players[:seat] + players[seat + 1 :]))
            for seat, name in enumerate(players)
        ]
        earlier: list[dict[str, Any]] = []
        for move, (action, *asked) in enumerate(finished.decisions):
            seat = state.to_move()
            seconds, given, notes = asked or (None, False, {})
            made = game.action_name(action), action, seconds, not given
            outcome = finished.payoffs[seat], int(finished.ranks[seat])
            own.append((*where, state.round, move, *seats[seat], *made, *outcome))
            view = state.view(seat)
            fields = main_fields(view) | action_fields(view, action, earlier)
            seen.add(fields)
            earlier.append(fields | {"seat": seat})
            noted.add(notes)
            state.apply(action)
    names = (*_BEFORE, *_ACTION, *_OUTCOME)
    columns = dict(zip(names, zip(*own, strict=True) if own else [()] * len(names), strict=True))
    columns |= {f"view_{n}" if n in _OWN else n: tuple(v) for n, v in seen.values.items()}
    columns |= {f"note_{n}" if n in columns else n: tuple(v) for n, v in noted.values.items()}
    table = pa.table({_text(name): _array(values) for name, values in columns.items()})
    sink, options = pa.BufferOutputStream(), pa.ipc.IpcWriteOptions(compression="zstd")
    with pa.ipc.new_stream(sink, table.schema, options=options) as writer:
        writer.write_table(table)
    return bytes(sink.getvalue())


def write_tables(streams: Iterable[bytes], file: BinaryIO, beside: Path) -> int:
    """Return the rows written. Only the last block settles the columns, so all wait on disk."""
    types: dict[str, Any] = {}
    sizes = []
    with tempfile.TemporaryFile(dir=beside) as waiting:
        for stream in streams:
            for field in pa.ipc.open_stream(stream).schema:
                types[field.name] = _common_type(types.get(field.name, pa.null()), field.type)
            sizes.append(waiting.write(stream))
        order = sorted(types, key=lambda name: name in _OUTCOME)
        schema = pa.schema([(name, types[name]) for name in order], {"cardlab_format": "1"})
        waiting.seek(0)
        rows, group = 0, []
        with pq.ParquetWriter(file, schema, compression="zstd") as writer:
            for left, size in zip(range(len(sizes), 0, -1), sizes, strict=True):
                group.append(_cast_to(pa.ipc.open_stream(waiting.read(size)).read_all(), schema))
                if left == 1 or sum(map(len, group)) >= _ROWS_PER_GROUP:
                    writer.write_table(pa.concat_tables(group))
                    rows, group = rows + sum(map(len, group)), []
    return rows


def _array(values: tuple[Any, ...]) -> Any:
    """Return numbers, truths or texts as they are, and anything else as JSON text."""
    kinds = set(map(type, values)) - {type(None)}
    if kinds <= {int, float} or kinds in ({bool}, {str}):
        try:
            return pa.array(values)
        except (pa.ArrowException, OverflowError, UnicodeError):
            pass
    texts = (v if v is None or isinstance(v, str) else json.dumps(v, default=str) for v in values)
    return pa.array([text and _text(text) for text in texts], pa.string())


def _text(text: str) -> str:
    return text.encode(errors="replace").decode()


def _common_type(one: Any, other: Any) -> Any:
    known = {kind for kind in (one, other) if kind != pa.null()}
    if len(known) < 2:
        return known.pop() if known else pa.null()
    return pa.float64() if known == {pa.int64(), pa.float64()} else pa.string()


def _cast_to(table: Any, schema: Any) -> Any:
    columns = [
        table[field.name].cast(field.type, safe=False)
        if field.name in table.column_names
        else pa.nulls(len(table), field.type)
        for field in schema
    ]
    return pa.table(columns, schema=schema)
