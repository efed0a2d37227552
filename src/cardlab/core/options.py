"""Declared options, which serve as a game's rule settings and as a bot's parameters."""

from __future__ import annotations

import math
import numbers
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, NoReturn

from cardlab.core.errors import RulesError, UserError, quote, unknown

Value = bool | int | float | str

_TRUTH = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "0"), False
)
_ROLES = {
    "bot": "a bot spec",
    "link": "a bot spec",
    "model": "a file, a bot that has one, or nothing",
}


@dataclass(frozen=True)
class Option:
    """A named value with a range. Its type is that of its default."""

    name: str
    default: Value
    low: float = -math.inf
    high: float = math.inf
    about: str = ""
    choices: tuple[str, ...] = ()
    _: KW_ONLY
    tune: bool | tuple[float, float] = True
    """Whether `tune` fits this number between `low` and `high`; or a range to fit it in."""
    off: Value | None = None
    """The value at which `ablate` takes this part of a bot to be absent. For a switch, false."""
    needs: str = ""
    """A switch among the bot's parameters, without which this one does nothing."""
    role: Literal["", "bot", "link", "model", "clock", "venue"] = ""
    """Whether the value is a bot spec, a model, or a time by the clock (which 0 turns off); or a
    setting of how matches are held, whose change leaves nothing that was fitted stale."""

    def __post_init__(self) -> None:
        for bound in (self.low, self.high):
            if isinstance(bound, str):
                raise RulesError(
                    f"the option {self.name} has {quote(bound)} in place of its lowest or highest"
                    " value; give a description as about="
                )

    def parse(self, given: object) -> Value:
        """Return `given`, which may be text, as a value of this option."""
        if type(given) is type(self.default) and given == self.default:
            return self.default  # which may lie out of range, as infinity for "no limit" does
        text = str(given).strip()
        if isinstance(self.default, bool):
            if text.lower() not in _TRUTH:
                raise UserError(f"{self.name} must be true or false, not {quote(given)}")
            return _TRUTH[text.lower()]
        if isinstance(self.default, str):
            if not self.choices:
                return text
            for choice in self.choices:
                if choice.lower() == text.lower():
                    return choice
            raise unknown(f"value of {self.name}", text, self.choices)
        return self._parse_number(given, text)

    def allowed(self) -> str:
        """Return the values that it takes, in words."""
        if isinstance(self.default, bool):
            return "true or false"
        if isinstance(self.default, str):
            return ", ".join(self.choices) or _ROLES.get(self.role, "any text")
        if self.low == self.high:
            return show(self.low)
        if math.isinf(self.high):
            return "any number" if math.isinf(self.low) else f"{show(self.low)} or more"
        if math.isinf(self.low):
            return f"{show(self.high)} or less"
        return f"{show(self.low)} to {show(self.high)}"

    def _parse_number(self, given: object, text: str) -> int | float:
        whole = isinstance(self.default, int)
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not math.isfinite(number) or (whole and not number.is_integer()):
            kind = "a whole number" if whole else "a number"
            raise UserError(f"{self.name} must be {kind} ({self.allowed()}), not {quote(given)}")
        if not self.low <= number <= self.high:
            nearest = show(self.low if number < self.low else self.high)
            raise UserError(
                f"{self.name}={show(number)} is out of range ({self.allowed()});"
                f" the nearest is {self.name}={nearest}"
            )
        if whole and text.lstrip("+-").isdecimal():
            return int(text)  # a float would round one of over 53 bits
        return int(number) if whole else number


class FrozenSettings(dict[str, Any]):
    """Values that cannot be changed. Bots share a game's settings with its rules."""

    def _refuse(self, *arguments: object, **keywords: object) -> NoReturn:
        raise TypeError("a game's settings cannot be changed; use with_settings for another game")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[object, ...]:
        return FrozenSettings, (dict(self),)


def show(value: object) -> str:
    """Return a value as a user would type it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, numbers.Real) and not isinstance(value, numbers.Integral):
        return repr(float(value)).removesuffix(".0")
    return str(value)


def normal_name(name: str) -> str:
    return name.strip().lower().replace("-", "_")


def find_option(options: Sequence[Option], name: str, what: str) -> Option:
    """Return the option called `name`, in any spelling. Of two, the later counts."""
    wanted = normal_name(name)
    for option in reversed(options):
        if normal_name(option.name) == wanted:
            return option
    raise unknown(what, name, [option.name for option in options])


def resolve(options: Sequence[Option], given: Mapping[str, object], what: str) -> dict[str, Value]:
    """Return a value for every option: the one in `given`, checked, or else its default."""
    values = {option.name: option.default for option in options}
    for name, value in given.items():
        option = find_option(options, name, what)
        values[option.name] = option.parse(value)
    return values


def parse_assignments(assignments: Iterable[str]) -> dict[str, str]:
    """Return texts such as "players=4" as a dict."""
    found: dict[str, str] = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals or not name.strip():
            raise UserError(f"expected name=value, not {quote(assignment)}")
        if found.setdefault(normal_name(name), value.strip()) != value.strip():
            raise UserError(f"{quote(name.strip())} is given twice, with different values")
    return found


def given_settings(settings: list[str] | None) -> dict[str, str]:
    """Return what was typed after each `--set`."""
    return parse_assignments(part for text in settings or () for part in text.split(",") if part)
