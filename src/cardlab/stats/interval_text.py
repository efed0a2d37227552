"""How a 95% interval is written, in a table's cell or in a sentence."""

import math
from collections.abc import Sequence
from typing import Final

Ends = Sequence[float | None]
"""An interval. An end that is not known is infinite, or None once it has been through JSON."""

SIGNED: Final = "{:+z.3f}"


def span(interval: Ends, form: str = SIGNED, scale: float = 1) -> str:
    """Return "+0.120 to +0.340", with each end multiplied by `scale` and written by `form`."""
    if _is_unknown(interval):
        return "too few games"
    return " to ".join(
        "?" if end is None or math.isinf(end) else form.format(scale * end) for end in interval
    )


def in_brackets(interval: Ends, form: str = SIGNED, scale: float = 1, note: str = "") -> str:
    """Return "(95%: +0.120 to +0.340)", which follows a figure in a sentence."""
    text = f"95%: {span(interval, form, scale)}"
    if _is_unknown(interval):
        text = "too few games for an interval"
    return f"({text}, {note})" if note else f"({text})"


def _is_unknown(interval: Ends) -> bool:
    return all(end is None or math.isinf(end) for end in interval)
