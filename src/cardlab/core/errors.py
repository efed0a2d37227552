"""The errors that cardlab raises, and the wording that they share."""

from __future__ import annotations

import difflib
from collections.abc import Iterable

_LONGEST_QUOTE = 80
_MOST_CHOICES_LISTED = 24


class UserError(Exception):
    """A mistake in what was asked for. The message is one line that names the cause."""


class IllegalAction(ValueError):  # noqa: N818
    """`State.apply` refused an action. The message says why, and the state is unchanged."""


class RulesError(Exception):
    """A game's rules asked for something impossible, such as a card from an empty deck."""


class Unplayable(RulesError):  # noqa: N818
    """A game cannot go on, end or be imagined. A bot that finds this out is not to blame."""


def no_legal_action(seat: int) -> Unplayable:
    return Unplayable(f"seat {seat} has no legal action, and the game is not over")


def quote(value: object) -> str:
    """Return `value` as it should appear in a one-line message."""
    text = repr(value)
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."


def one_line(error: BaseException) -> str:
    """Return an exception's type and message on one line."""
    message = " ".join(str(error).split())[:300]
    return f"{type(error).__name__}: {message}" if message else type(error).__name__


def unknown(what: str, name: str, choices: Iterable[str]) -> UserError:
    """Return the error for a name that is not among `choices`, with the nearest that is."""
    known = list(choices)
    message = f"unknown {what} {quote(name)}"
    if not known:
        return UserError(f"{message}; there are none")
    spelling = {choice.lower(): choice for choice in known}
    nearest = difflib.get_close_matches(name.lower()[:_LONGEST_QUOTE], spelling, n=1, cutoff=0.5)
    if nearest:
        return UserError(f"{message}; did you mean {spelling[nearest[0]]!r}?")
    more = ", ..." if len(known) > _MOST_CHOICES_LISTED else ""
    return UserError(f"{message}; choose from {', '.join(known[:_MOST_CHOICES_LISTED])}{more}")


def printable(text: str) -> str:
    """Return users' text on one line, with nothing in it that a terminal would obey."""
    return "".join(char if char.isprintable() else " " for char in text)
