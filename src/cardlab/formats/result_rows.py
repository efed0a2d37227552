"""A result's JSON as flat rows, which is what a data frame takes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from cardlab.core.errors import UserError, quote

Row = dict[str, Any]


def rows_of(result: Row, table: str) -> list[Row]:
    """Return the rows at a path such as "families.opponents", or with "" the result's own row.

    A row of a table within a table starts with the name of the row that holds it.
    """
    found: list[tuple[Row, Any]] = [({}, result)]
    for key in table.split(".") if table else ():
        inner: list[tuple[Row, Any]] = []
        for owners, record in found:
            if key not in record or not _holds_records(value := record[key]):
                known = ", ".join(dict.fromkeys(_tables_in(result))) or "none"
                raise UserError(f"this result has no table called {quote(table)}; it has {known}")
            if isinstance(value, dict):
                inner.append((owners, value))
            else:
                inner += [(owners | _label(key, row), row) for row in value or ()]
        found = inner
    last = f"{table.rpartition('.')[2]}."
    return [
        {name: label for name, label in owners.items() if not name.startswith(last)}
        | dict(_cells(record))
        for owners, record in found
    ]


def _holds_records(value: Any) -> bool:
    """An empty list, or nothing, may be a table that has no rows."""
    if isinstance(value, list):
        return not value or isinstance(value[0], dict)
    return value is None or isinstance(value, dict)


def _label(table: str, row: Row) -> Row:
    names = (name for name in ("name", "bot", *row) if isinstance(row.get(name), str))
    return {f"{table}.{name}": row[name]} if (name := next(names, None)) else {}


def _cells(record: Row, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        name = f"{prefix}{key}"
        if isinstance(value, dict):
            yield from _cells(value, f"{name}.")
        elif f"_{key}".endswith("_ci") and _is_interval(value):
            yield from zip((f"{name}_low", f"{name}_high"), value or (None, None), strict=True)
        elif not (isinstance(value, list) and _holds_records(value)):
            yield name, value


def _is_interval(value: Any) -> bool:
    is_pair = isinstance(value, list) and len(value) == 2 and not isinstance(value[0], list)
    return value is None or is_pair


def _tables_in(record: Row, prefix: str = "") -> Iterator[str]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _tables_in(value, f"{prefix}{key}.")
        elif value and _holds_records(value):
            yield f"{prefix}{key}"
            yield from _tables_in(value[0], f"{prefix}{key}.")
