"""A progress bar in a notebook's cell, for a function that is given no `progress` of its own."""

from __future__ import annotations

import functools
import html
import inspect
import sys
import time
from collections.abc import Callable
from typing import Any

from cardlab.progress import ProgressText

_SECONDS_BETWEEN_UPDATES = 0.5


def with_notebook_progress(function: Callable[..., Any]) -> Callable[..., Any]:
    if "progress" not in inspect.signature(function).parameters:
        return function

    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        # IPython is loaded wherever it runs, and only a notebook's has a kernel.
        shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
        if keywords.get("progress") is not None or not hasattr(shell, "kernel"):
            return function(*arguments, **keywords)
        bar = _NotebookBar()
        try:
            return function(*arguments, **keywords | {"progress": bar.show})
        finally:
            bar.clear()

    return call


class _NotebookBar:
    """One output that is updated in place. It needs no widgets, and quick work never shows it."""

    def __init__(self) -> None:
        self._output: Any = None
        self._text = ProgressText()
        self._updated = time.monotonic()

    def show(self, stage: str, done: int, total: int) -> None:
        text = self._text.line(stage, done, total)
        if time.monotonic() - self._updated < _SECONDS_BETWEEN_UPDATES:
            return
        self._updated = time.monotonic()
        bar = f'<progress value="{done}" max="{total}"></progress> {html.escape(text)}'
        bundle = {"text/plain": text, "text/html": f"<div>{bar}</div>"}
        if self._output is None:
            from IPython.display import display

            self._output = display(bundle, raw=True, display_id=True)
        else:
            self._output.update(bundle, raw=True)

    def clear(self) -> None:
        if self._output is not None:
            self._output.update({"text/plain": "", "text/html": ""}, raw=True)
