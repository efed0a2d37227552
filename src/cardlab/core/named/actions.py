"""Named actions and announcements: kinds with typed parts, which are numbered, named and parsed.

A named action is an int, so the engine, the stored runs and the adapters treat it as any other. It
also has its parts as attributes, and its class is its kind.
"""

from __future__ import annotations

import bisect
import math
import operator
import re
import string
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, ClassVar

from cardlab.core.action_lookup import ActionMaker
from cardlab.core.errors import IllegalAction, RulesError, quote, unknown
from cardlab.core.layout import MOST_ACTIONS
from cardlab.core.named.parts import Part, as_part
from cardlab.user_code.user_file import dereference, reference

_MOST_CACHED = 200_000
_LONGEST_TEXT = 60  # words


class _Cache(dict[Any, Any]):
    """Makes what it lacks. A hit costs no call in Python."""

    def __init__(self, make: Callable[[Any], Any]) -> None:
        self._make = make

    def __missing__(self, key: Any) -> Any:
        if len(self) >= _MOST_CACHED:
            self.clear()
        self[key] = made = self._make(key)
        return made

    def __reduce__(self) -> tuple[object, ...]:
        return _Cache, (self._make,)


class _Kind(type):
    """The type of a kind. Left to Python, `action == Pass` would be false without a word."""

    def __eq__(cls, other: object) -> bool:
        if isinstance(other, Action):
            name = cls.__name__
            raise RulesError(f"{name} is a kind; test for it with isinstance(action, {name})")
        return cls is other

    __hash__ = type.__hash__
    # To call a kind is to call its maker, with no code in Python on the way.
    __call__: Any = property(operator.attrgetter("_make"))


class Action(int, metaclass=_Kind):
    """The base of every kind that `Actions.add` returns."""

    kind: ClassVar[str]
    """The name that the kind was declared with."""
    parts: ClassVar[dict[str, Part]]
    _first: ClassVar[int]
    _says: ClassVar[str]
    _declared_in: ClassVar[Actions]
    _maker: ClassVar[ActionMaker]
    each: ClassVar[Callable[..., list[Any]]]
    """Return an action of this kind for every way to take one value for each part."""

    @classmethod
    def _from_values(cls, values: tuple[Any, ...]) -> Action:
        if len(values) != len(cls.parts):
            wanted = " and ".join(cls.parts) or "no parts"
            given = f"{len(values)} value{'s' * (len(values) != 1)}"
            raise RulesError(f"{cls.kind} takes {wanted}, but was given {given}")
        number = 0
        for (name, part), value in zip(cls.parts.items(), values, strict=True):
            try:
                number = number * part.size + part.number(value)
            except (ValueError, TypeError):
                wanted = f"the {name} of {cls.kind} must be {part.allowed()}"
                raise RulesError(f"{wanted}, not {quote(value)}") from None
        action: Action = cls._declared_in.by_number[cls._first + number]
        return action

    def text(self, seats: Sequence[str] = ()) -> str:
        """Return its name, such as "hint East red"."""
        return " ".join(filter(None, [self.kind, *self._texts(seats).values()]))

    def sentence(self, seats: Sequence[str] = ()) -> str:
        """Return what a log says of it, such as "hints red to East"."""
        return " ".join(self._says.format(**self._texts(seats)).split())

    def _texts(self, seats: Sequence[str]) -> dict[str, str]:
        return {name: part.text(getattr(self, name), seats) for name, part in self.parts.items()}

    def __repr__(self) -> str:
        return self.text()

    def __bool__(self) -> bool:
        return True  # even the first, so that `best or other` does what it says

    def __reduce__(self) -> tuple[object, ...]:
        game = self._declared_in.game
        if game is None or game.__module__ == "__main__":  # its kinds are pickled whole
            return type(self), tuple(getattr(self, name) for name in self.parts)
        return _of_game, (reference(game), self._declared_in.MEMBER, int(self))

    def __deepcopy__(self, memo: object) -> Action:
        return self


def _of_game(game: object, member: str, number: int) -> Action:
    action: Action = getattr(dereference(game), member).by_number[number]
    return action


class Actions:
    """A game's kinds of action. They are numbered in the order in which they are added."""

    MEMBER: ClassVar[str] = "actions"
    FIRST: ClassVar[int] = 0

    def __init__(self) -> None:
        self.kinds: list[type[Action]] = []
        self.count = 0
        self.by_number = _Cache(self._decode)
        self.game: type | None = None

    def __set_name__(self, game: type, member: str) -> None:
        self.game = self.game or game

    def add(self, name: str, /, says: str = "", **parts: object) -> Any:
        """Declare a kind, and return its class. `says` is a log's words, with {part} for a part."""
        if not isinstance(name, str) or not name.strip() or name != " ".join(name.split()):
            raise RulesError(f"a kind's name is a word or a few, not {quote(name)}")
        if any(kind.kind.casefold() == name.casefold() for kind in self.kinds):
            raise RulesError(f"there are two kinds called {name}")
        for part in parts:
            if part in ("kind", "parts") or part.startswith("_") or hasattr(Action, part):
                raise RulesError(f"a part of {name} cannot be called {part}; choose another name")
        types = {part: as_part(part, declared) for part, declared in parts.items()}
        size = math.prod(part.size for part in types.values())
        if self.count + size > MOST_ACTIONS:
            raise RulesError(
                f"{name} can be made in {size:,} ways, and a game has room for {MOST_ACTIONS:,};"
                " let a seat choose in several smaller steps"
            )
        members = {"kind": name, "parts": types, "__match_args__": tuple(types)}
        kind: Any = _Kind(re.sub(r"\W", "", name.title()) or "Kind", (Action,), members)
        kind._first, kind._declared_in = self.FIRST + self.count, self
        kind._says = _checked(name, says, types) or self._usual_words(name, types)
        kind._maker = maker = ActionMaker(kind)
        kind._make, kind.each = maker.make, maker.each
        self.kinds.append(kind)
        self.count += size
        return kind

    def parse(self, text: str, seats: Sequence[str] = ()) -> Action:
        """Return the action that a name stands for, in any letter case."""
        words = re.sub(r"[,()]", " ", text).casefold().split()[:_LONGEST_TEXT]
        begun = [kind for kind in self.kinds if _after(kind.kind, words) is not None]
        for kind in sorted(begun, key=lambda kind: -len(kind.kind)):
            for values in _readings([*kind.parts.values()], _after(kind.kind, words) or [], seats):
                return kind._from_values(values)
        if not begun:
            names = [kind.kind for kind in self.kinds]
            raise IllegalAction(str(unknown("action", " ".join(words[:1]), names)))
        wanted = " and ".join(begun[0].parts) or "nothing more"
        raise IllegalAction(f"{quote(text)} is no action: {begun[0].kind} takes {wanted}")

    def __contains__(self, number: int) -> bool:
        return 0 <= number - self.FIRST < self.count

    def __repr__(self) -> str:
        return f"{type(self).__name__}({ {kind.kind: kind.parts for kind in self.kinds} })"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"game": None}

    def _usual_words(self, name: str, parts: Iterable[str]) -> str:
        verb, space, rest = _literal(name).partition(" ")
        if re.search(r"[^aeiou]y$", verb):
            verb = verb[:-1] + "ie"
        verb += "es" if re.search(r"(s|x|z|ch|sh|o)$", verb) else "s"
        return " ".join([verb + space + rest, *(f"{{{part}}}" for part in parts)])

    def _decode(self, number: Any) -> Action:
        if not hasattr(type(number), "__index__") or isinstance(number, bool):
            called = f"; call it, as in {number.__name__}()" if number in self.kinds else ""
            raise RulesError(f"{quote(number)} is not one of the game's {self.MEMBER}{called}")
        if (number := int(number)) not in self:
            raise RulesError(f"{number} is not one of the game's {self.MEMBER}")
        kind = self.kinds[bisect.bisect(self.kinds, number, key=lambda kind: kind._first) - 1]
        action, rest = int.__new__(kind, number), number - kind._first
        for name, part in reversed(kind.parts.items()):
            rest, own = divmod(rest, part.size)
            setattr(action, name, part.value(own))
        return action


class Announcements(Actions):
    """A game's kinds of announcement. Their numbers lie far above those announced plainly."""

    MEMBER = "announcements"
    FIRST = 1 << 30

    def _usual_words(self, name: str, parts: Iterable[str]) -> str:
        return " ".join([_literal(name), *(f"{{{part}}}" for part in parts)])


def _literal(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _checked(name: str, says: Any, parts: Iterable[str]) -> str:
    try:
        fields = [field for _, field, _, _ in string.Formatter().parse(says)]
    except (TypeError, ValueError):
        raise RulesError(f"says of {name} must be a text with {{part}} for a part") from None
    for field in fields:
        if field is not None and field not in parts:
            raise RulesError(f"says of {name} has an {unknown('part', field, parts)}")
    return str(says)


def _after(name: str, words: list[str]) -> list[str] | None:
    own = name.casefold().split()
    return words[len(own) :] if words[: len(own)] == own else None


def _readings(
    parts: list[Part], words: list[str], seats: Sequence[str]
) -> Iterator[tuple[Any, ...]]:
    """Yield each way to share out some words among the parts, in order."""
    if not parts:
        yield from [] if words else [()]
        return
    for count in range(len(words) + 1) if len(parts) > 1 else [len(words)]:
        try:
            value = parts[0].parse(" ".join(words[:count]), seats)
        except ValueError:
            continue
        yield from ((value, *rest) for rest in _readings(parts[1:], words[count:], seats))
