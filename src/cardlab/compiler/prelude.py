"""The start of every generated module. Its text is copied, and it is never imported."""

import operator
import sys
from typing import Any, Final, cast, final  # noqa: F401

from librt.vecs import vec
from mypy_extensions import i64

import cardlab.core.attributes
from cardlab.cards.queries import DeckQueries  # noqa: F401
from cardlab.core.action_lookup import ActionMaker  # noqa: F401
from cardlab.core.attributes import copied
from cardlab.core.bot import Bot  # noqa: F401
from cardlab.core.errors import RulesError
from cardlab.core.rng import Rng  # noqa: F401
from cardlab.core.state import State, View  # noqa: F401
from cardlab.core.table import Table  # noqa: F401

cl_constants: Final[list[Any]] = []
"""The globals, settings and the like that the code names. They are filled in before each use."""
cl_unset: Final[Any] = vars(cardlab.core.attributes)["UNSET"]
cl_loops: Final = vec[i64]([0])


def cl_any(value: Any) -> Any:
    return value


def cl_set(value: Any) -> Any:
    if value is cl_unset:
        raise AttributeError
    return value


def cl_index(value: Any) -> int:
    number: int = value if isinstance(value, int) else operator.index(value)
    return number


def cl_poll() -> bool:
    """Call the interpreter now and then, so that Ctrl-C and other threads get their turn."""
    cl_loops[0] += 1
    if cl_loops[0] & 0xFFFF == 0:
        if cl_loops[0] > 50_000_000:  # in one move; interpreted, the run can say where it is stuck
            cl_constants[0] = None  # so the work is done again, even if the error is caught
            raise TimeoutError
        cl_constants[0]()
    return True


def cl_lines_are_counted() -> bool:
    """Return whether a deal is being repaired, by how many lines `is_possible` runs."""
    tracer = sys.gettrace()
    return tracer is not None and getattr(tracer, "__module__", "") == "cardlab.core.deals.repair"


def cl_sum(items: list[Any], builtin: Any) -> Any:
    total = 0
    for item in items:
        if type(item) is not int and type(item) is not bool:
            return builtin(items)
        total += item
    return total


def cl_extreme(items: Any, key: Any, most: bool, builtin: Any) -> Any:
    """Return what `max` or `min` would."""
    if type(items) is not list or not items:
        return builtin(items, key=key)
    best: Any = cl_unset
    best_key: Any = None
    for item in items:
        own = item if key is None else key(item)
        if best is cl_unset or (own > best_key if most else own < best_key):
            best, best_key = item, own
    return best


def cl_extreme_of_two(first: Any, second: Any, most: bool) -> Any:
    return second if (second > first if most else second < first) else first


def cl_copied(value: Any, old: Any, target: State, source: State, into_view: bool) -> Any:
    if value is cl_unset or type(value) is int:
        return value
    return copied(value, old, target, source, into_view)


def cl_zone(zones: Any, seat: i64, by_default: bool) -> i64:
    """`zones` is 16 times the number of the first zone of some name, plus how many there are."""
    packed: i64 = zones
    if by_default and packed & 15 == 1:
        return packed >> 4
    if seat < 0 or seat >= packed & 15:
        raise RulesError("there is no such zone")
    return (packed >> 4) + seat


def cl_part(owner: Any, part: str, met: Any) -> Any:
    """Return an attribute that is most likely a part of an action. `met` has pairs, by number."""
    pairs: list[Any] = met
    if not isinstance(cl_any(owner), int):
        return getattr(owner, part)
    slot: i64 = 2 * (cast(int, owner) & 255)
    if pairs[slot] is not owner:
        return cl_meet(owner, part, pairs, slot)
    return pairs[slot + 1]


def cl_meet(owner: Any, part: str, pairs: list[Any], slot: i64) -> Any:
    found = getattr(owner, part)
    if hasattr(owner, "_maker"):
        pairs[slot], pairs[slot + 1] = owner, found
    return found
