"""The parameters being fitted, each mapped to the range from 0 to 1."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cardlab.core.errors import UserError, quote
from cardlab.core.options import Option, Value, find_option
from cardlab.loading.bot_specs import BotSpec, split_specs
from cardlab.loading.init_arguments import refuse_undeclared

MOST_GRID_POINTS = 500


@dataclass(frozen=True)
class Axis:
    name: str
    low: float
    high: float
    whole: bool = False
    levels: tuple[Value, ...] = ()
    """For a switch or a choice, its values. The range is then that of their places."""

    def value(self, share: float) -> Value:
        if self.whole:
            place = int(min(self.low + math.floor(share * (self.high - self.low + 1)), self.high))
            return self.levels[place] if self.levels else place
        # Four digits of the range are more than games can tell apart, and keep a file readable.
        digits = 3 - math.floor(math.log10(self.high - self.low))
        number = round(self.low + share * (self.high - self.low), digits)
        return float(min(max(number, self.low), self.high))

    def nearest(self, value: Value) -> Value:
        inside = self.levels or self.low <= float(value) <= self.high
        return value if inside else self.value(self.share(value))

    def share(self, value: Value) -> float:
        number = self.levels.index(value) if self.levels else float(value)
        if self.whole:
            share = (number - self.low + 0.5) / (self.high - self.low + 1)
        else:
            share = (number - self.low) / (self.high - self.low)
        return min(max(share, 0.0), 1.0)


def axes_of(spec: BotSpec, asked: Sequence[str]) -> list[Axis]:
    """Return an axis for each of `name` or `name=low..high`; by default, for each ranged number."""
    axes: dict[str, Axis] = {}
    for text in asked:
        name, _, limits = text.partition("=")
        refuse_undeclared(spec.kind, [name])
        option = find_option(spec.kind.PARAMETERS, name, f"{spec.stem} parameter")
        axis = (
            _given_axis(option, limits)
            if limits
            else _declared_axis(option, spec.params[option.name])
        )
        if axis is None:
            how = f"--params {option.name}=LOW..HIGH or " * (not isinstance(option.default, str))
            raise UserError(f"{option.name} has no range; use {how}--sweep {option.name}=A,B")
        axes[axis.name] = axis
    for option in () if asked else spec.kind.PARAMETERS:
        axis = _declared_axis(option, spec.params[option.name])
        if axis and not axis.levels and option.tune and option.name in spec.active:
            axes[axis.name] = axis
    if not axes:
        refuse_undeclared(spec.kind)
        raise UserError(
            f"{spec.name} has no number to fit; a bot declares each in PARAMETERS with its range,"
            ' as in Option("margin", 1.0, 0, 5)'
        )
    return list(axes.values())


def grid_of(spec: BotSpec, sweeps: Sequence[str]) -> dict[str, list[Value]]:
    """Return the values of each `name=a,b,c`."""
    grid: dict[str, list[Value]] = {}
    for text in sweeps:
        name, _, listed = text.partition("=")
        refuse_undeclared(spec.kind, [name])
        option = find_option(spec.options, name, f"{spec.stem} parameter")
        texts = split_specs(listed) if option.role == "bot" else listed.split(",")
        values = list(dict.fromkeys(option.parse(value) for value in texts if value.strip()))
        if not values:
            raise UserError(f"a sweep lists values, as in {option.name}=A,B,C; not {quote(text)}")
        if grid.setdefault(option.name, values) is not values:
            raise UserError(f"{option.name} is swept twice")
    size = math.prod(len(values) for values in grid.values())
    if size > MOST_GRID_POINTS:
        raise UserError(f"the grid has {size:,} points, and the most is {MOST_GRID_POINTS}")
    return grid


def values_at(axes: Sequence[Axis], point: Sequence[float]) -> dict[str, Value]:
    return {axis.name: axis.value(share) for axis, share in zip(axes, point, strict=True)}


def point_of(axes: Sequence[Axis], values: Mapping[str, Value]) -> list[float]:
    return [axis.share(values[axis.name]) for axis in axes]


def _declared_axis(option: Option, start: Value) -> Axis | None:
    if isinstance(start, bool | str):
        levels = (False, True) if isinstance(start, bool) else option.choices
        return Axis(option.name, 0, len(levels) - 1, True, levels) if levels else None
    low, high = (option.low, option.high) if isinstance(option.tune, bool) else option.tune
    if option.low <= start <= option.high and math.isfinite(start):
        low, high = min(low, start), max(high, start)
    return _numeric_axis(option, max(low, option.low), min(high, option.high))


def _given_axis(option: Option, limits: str) -> Axis:
    ends = [option.parse(end) for end in limits.split("..")]
    axis = None
    if len(ends) == 2 and not isinstance(option.default, bool | str):
        axis = _numeric_axis(option, float(ends[0]), float(ends[1]))
    if axis is None:
        raise UserError(f"a range is {option.name}=LOW..HIGH, in numbers; not {quote(limits)}")
    return axis


def _numeric_axis(option: Option, low: float, high: float) -> Axis | None:
    if not (math.isfinite(high - low) and low < high):
        return None
    if isinstance(option.default, int):
        return Axis(option.name, math.ceil(low), math.floor(high), whole=True)
    return Axis(option.name, low, high)
