"""A game's declarations: its cards, zones, settings and bots. Its rules are a `State`."""

from __future__ import annotations

import importlib
import inspect
import math
import operator
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Literal

from cardlab.core.action_lookup import ActionIndex
from cardlab.core.bot import Bot, RandomBot
from cardlab.core.cards import Card, Zone
from cardlab.core.errors import RulesError, UserError, no_legal_action, quote
from cardlab.core.events import COMMON_KINDS, MOST_KINDS, Event, EventKind
from cardlab.core.features import Features
from cardlab.core.guide import Guide
from cardlab.core.layout import MOST_SEATS, Layout
from cardlab.core.named.actions import Action, Actions
from cardlab.core.named.display import Display, mistake_in
from cardlab.core.named.parts import Part, as_part
from cardlab.core.options import FrozenSettings, Option, Value, resolve, show
from cardlab.core.rng import Rng, seed_words
from cardlab.core.state import State, View
from cardlab.teams import Teams
from cardlab.user_code.code_names import names_used_by
from cardlab.user_code.source_lines import defined_at
from cardlab.user_code.user_file import reference

MOST_DEALS = 2**32
_GAMES_SAMPLED = 200
_BRANCH = r"((?:[^{}|]|{\w+})*)"
_EITHER_TEXT = re.compile(rf"{{(\w+)(?:=([^{{}}?]+))?\?{_BRANCH}(?:\|{_BRANCH})?}}")
# Found by name, as games are, since they lie in a later layer.
_COMMON_BOTS = ("cardlab.search.roster", "cardlab.solver.strategy")

# Rules that name none of these play the same whether or not the table tracks who has seen what.
_KNOWLEDGE = frozenset({"events", "has_seen", "parting_view", "seen_by", "view"})
# Compiled callers would ignore an override of these, and interpreted ones would obey it.
_KEPT_BY_THE_ENGINE = (
    *("announce", "apply", "copy", "finish", "is_over", "legal_actions", "moves", "next_round"),
    *("payoffs", "ranks", "to_move", "view"),
)
# The methods of the rules that the engine calls, and their arguments.
_CALLED_BY_THE_ENGINE = {
    **dict.fromkeys(("setup", "start_round", "actions", "is_possible"), ("self",)),
    **dict.fromkeys(("play", "refusal", "is_secret"), ("self", "action")),
    "play_together": ("self", "choices"),
    "imagine_secrets": ("self", "seat", "rng"),
    "__init__": ("self", "game"),
}


@dataclass(frozen=True)
class RosterBot:
    """A bot that a game offers by name."""

    name: str
    about: str
    kind: type[Bot]
    params: Mapping[str, Value] = field(default_factory=dict)
    slow: bool = False
    """Slow bots are left out of a ladder unless they are asked for."""
    fitted: str | os.PathLike[str] | None = None
    """A parameter file, whose values take the place of those in `params`."""
    model: str | os.PathLike[str] | None = None
    """A model file, for a bot that takes one. Any such bot may then ask for it by this name."""
    entrant: bool = True
    """If false, it plays only where it is named, not even in `--bots all`."""


@dataclass(frozen=True)
class Family:
    """Opponents of one sort, which together count for `weight` in a game's field."""

    name: str
    bots: Sequence[str]
    weight: float = 1.0
    held_out: bool = False
    """Whether it is kept from the tuner, to tell a real gain from an overfit one."""


@dataclass(frozen=True)
class Rule:
    """A paragraph of the rulebook. `{name}` in its text stands for a setting's value.

    `{name?this|that}` reads "this" if the setting is on or is not 0, and otherwise "that", which
    may be left out. `{name=value?this|that}` asks whether it has that value.
    """

    heading: str
    text: str
    ours: bool = False
    """Whether it is the implementer's choice, where the game's source is silent."""


RANDOM = RosterBot("random", "picks any legal move at random", RandomBot)


class Game:
    """Subclass it, set `name` and `state`, and define `cards` and `zones`."""

    name: ClassVar[str]
    state: ClassVar[type[State]]
    about: ClassVar[str] = ""
    rules_version: ClassVar[int] = 1
    """Raise it whenever the same seed and moves could end differently."""
    options: ClassVar[Sequence[Option]] = ()
    """The rule settings. One called `players` sets the number of seats, which is otherwise 2."""
    objective: ClassVar[Literal["wins", "payoff"]] = "wins"
    zero_sum: bool = False
    teams: Sequence[Sequence[int]] | None = None
    """The seats of each team, or `()` if none has a partner. None leaves it to be worked out."""
    roster: ClassVar[Sequence[RosterBot]] = ()
    field: ClassVar[Sequence[Family]] = ()
    guide: ClassVar[type[Guide]] = Guide
    """What `search` and `ismcts` should know of the game, beyond its rules."""
    features: ClassVar[type[Features]] = Features
    """What a network should see of a view, beyond the table."""
    trainee: ClassVar[str] = "search:breadth=1"
    """The bot for which `train` makes a model, unless it is given another."""
    fallbacks: ClassVar[Sequence[str]] = ("search", "random")
    """The bots that `fallback` tries in turn, strongest first."""
    actions: ClassVar[Any] = None
    """An `Actions`, if the game names its actions. Otherwise they are plain ints."""
    announcements: ClassVar[Any] = None
    seat_names: Sequence[str] = ()
    """Such as North and East. By default a seat is called by its number."""
    display: ClassVar[Any] = Display
    """A subclass of `Display`: what the browser's table cannot work out from the rules."""
    rulebook: ClassVar[Sequence[Rule]] = ()
    events: ClassVar[Sequence[EventKind]] = ()
    """A game that lists its own events tells them itself. Otherwise the table narrates."""
    extensions: ClassVar[Mapping[str, Any]] = {}
    """What the game offers to other parts of cardlab, by name. See `cardlab.extensions`."""
    stacks_deck: bool = False
    """Whether `top_cards` decides the deal."""
    block_deals: int = 50
    """The deals in a block: the arena's unit of work, and the span of a bot's memory."""
    move_limit: int = 100_000
    """A game still going after this many moves is taken never to end."""

    def __init__(self, /, **settings: object) -> None:
        for required in ("name", "state"):
            if not hasattr(self, required):
                raise _fault(type(self), f"must set {required}")
        for name, base in (("state", State), ("guide", Guide), ("features", Features)):
            if not (
                isinstance(getattr(self, name), type) and issubclass(getattr(self, name), base)
            ):
                wanted = f"{name} must be a subclass of cardlab.{base.__name__}"
                raise RulesError(f"{type(self).__name__}.{wanted}{defined_at(type(self))}")
        for name in _KEPT_BY_THE_ENGINE:
            if getattr(self.state, name) is not getattr(State, name):
                raise _fault(self.state, f"may not define {name}; State does", name)
        together = self.state.play_together is not State.play_together
        for name in ("start_round", "actions") if together else ("start_round", "actions", "play"):
            if getattr(self.state, name) is getattr(State, name):
                raise _fault(self.state, f"must define {name}")
        _refuse_other_arguments(self.state)
        _listed(type(self), "options", self.options, Option)
        self.settings = FrozenSettings(resolve(self.options, settings, f"{self.name} setting"))
        self.seats = int(self.settings.get("players", 2))
        if not 1 <= self.seats <= MOST_SEATS:
            raise UserError(f"a game has 1 to {MOST_SEATS} seats, not {self.seats}")
        self.validate()
        self.known_teams = _declared_teams(self)  # read it through `teams_of`
        cards = _listed(type(self), "cards", self.cards(), Card)
        zones = _listed(type(self), "zones", self.zones(), Zone)
        try:
            self.layout = Layout(cards, zones, self.seats)
        except RulesError as error:
            member = "zones" if "zone" in str(error) else "cards"
            raise RulesError(f"{error}{defined_at(type(self), member)}") from None
        if type(self).card_name is Game.card_name:  # bots call it in their inner loops
            vars(self)["card_name"] = self.layout.card_name
        self._names_actions = isinstance(self.actions, Actions)
        self.action_by_number = self.actions.by_number if self._names_actions else None
        self.action_index = ActionIndex(self.actions) if self._names_actions else None
        self.attribute_types = _attribute_types(self.state, self._names_actions)
        numbered = tuple(f"seat {seat}" for seat in range(self.seats))
        listed = self.seat_names if isinstance(self.seat_names, list | tuple) else ()
        self.seat_labels = tuple(map(str, listed[: self.seats])) or numbered
        # Plain Python rules keep attributes in a `__dict__`, and may return loosely typed values.
        self.plain_state = self.state.__dictoffset__ != 0 and "_COMPILED" not in vars(self.state)
        _refuse_bad_names(self)
        self.display_class = _display_class(self)
        self.has_secret_actions = self.state.is_secret is not State.is_secret
        self.has_refusal = self.state.refusal is not State.refusal
        self.state_is_reusable = not any(
            {"__init__", "__slots__"} & vars(base).keys()
            for base in self.state.__mro__[:-1]
            if base is not State
        )
        self.rules_read_knowledge = not self.plain_state or _may_read_knowledge(self)
        # While a run plays with compiled rules and bots, `cardlab.compiler` replaces these two.
        self.new_state: Callable[[Game], State] = self.state
        self.compiled_acts: dict[type[Bot], Callable[[Bot, View], Any]] = {}
        self.event_kinds = (*COMMON_KINDS, *self.events)
        if len(self.event_kinds) > MOST_KINDS:
            raise RulesError(f"a game has at most {MOST_KINDS - len(COMMON_KINDS)} kinds of event")

    # What a game defines

    def cards(self) -> Sequence[Card]:
        raise _fault(type(self), "must define cards")

    def zones(self) -> Sequence[Zone]:
        raise _fault(type(self), "must define zones")

    def validate(self) -> None:
        """Raise `UserError` if the settings, each in its range, do not go together."""

    def action_name(self, action: int) -> str:
        if self._names_actions and action in self.actions:
            return str(self.actions.by_number[action].text(self.seat_labels))
        return f"action {action}"

    def action_kind(self, action: int) -> str:
        """Return the heading under which `balance` counts an action."""
        if self._names_actions:
            return str(self.actions.by_number[action].kind)
        name = self.action_name(action)
        if any(name == card.name for card in self.layout.cards):
            return "play a card"
        return name if name == f"action {action}" else name.partition(" ")[0]

    def action_count(self) -> int:
        """Return a number above every action, for libraries that need one. The default guesses."""
        if self._names_actions:
            return int(self.actions.count)
        cards, largest = len(self.layout.cards), self.random_play[1]
        return cards if largest < cards else 1 << largest.bit_length()

    def payoff_range(self) -> tuple[float, float]:
        """Return the worst and best payoff. A bot that forfeits takes the worst."""
        return -math.inf, math.inf

    def top_cards(self, seed: int | str, deal: int) -> list[int]:
        """Return the cards that a game's first round starts with, the top one first."""
        return []

    def caption(self, view: View) -> str | None:
        """Return the line under the zones in `play` and `replay`. None lists the attributes."""
        return None

    # What everyone else calls

    def start(
        self,
        seed: int | str = 0,
        deal: int = 0,
        *,
        decks: Mapping[int, Sequence[int]] | None = None,
    ) -> State:
        """Deal a game. `decks` alters the deal: for a round, the cards to put on top, in order."""
        state = self._undealt(seed, deal)
        if decks:
            stacked = {number: [int(card) for card in top] for number, top in decks.items()}
            state._stacked = (state._stacked or {}) | stacked
        state._begin(state._seed_low, state._seed_high, state.deal_number)
        return state

    def deck(self, seed: int | str = 0, deal: int = 0, round: int = 0) -> list[int]:  # noqa: A002
        """Return the shuffled deck that a round starts with, top card first."""
        state = self._undealt(seed, deal)
        state.round = round
        state._shuffle_for_round()
        return state.table.cards(0)[::-1]

    def imagine(self, view: View, rng: Rng) -> State:
        """Return a full state drawn at random from those that `view` could be of."""
        return view.imagine(rng)

    def card(self, name: str) -> int:
        """Return the card called `name`."""
        try:
            return self.layout.card_numbers[name]
        except (KeyError, TypeError):
            raise ValueError(f"{self.name} has no card {name!r}") from None

    def action_label(self, action: int) -> str:
        """Return the name of any number, though `action_name` may know only the real actions."""
        try:
            return str(self.action_name(action))
        except Exception:
            return Game.action_name(self, action)

    def parse_action(self, text: str) -> int:
        """Return the named action that a text such as "play Qs" stands for."""
        if not self._names_actions:
            raise UserError(f"{self.name} has no named actions to parse")
        action: int = self.actions.parse(text, self.seat_labels)
        return action

    def announcement_number(self, value: Any) -> int:
        """Return the number of what the rules announce, if every seat will be able to read it."""
        if not hasattr(type(value), "__index__"):
            raise RulesError(
                f"announce takes an announcement that an Announcements declares, not {quote(value)}"
            )
        if isinstance(value, Action) and value._declared_in.MEMBER == "announcements":
            declared = self.announcements
            if not (isinstance(declared, Actions) and value in declared):
                wanted = f"must set announcements to the Announcements that has {value.kind}"
                raise _fault(type(self), wanted)
        return operator.index(value)

    def with_names(self, events: list[Event]) -> list[Event]:
        """Return events with the game's named actions and announcements in place of numbers."""
        for kind, declared in (("acted", self.actions), ("announced", self.announcements)):
            for at, event in enumerate(events) if isinstance(declared, Actions) else ():
                if event.kind == kind and (value := event.value) is not None and value in declared:
                    events[at] = Event(
                        kind, event.seat, None, None, None, declared.by_number[value]
                    )
        return events

    def card_name(self, card: int) -> str:
        return self.layout.card_name(card)

    def bots(self) -> dict[str, RosterBot]:
        """Return the roster by name, with the bots that every game has."""
        roster = {entry.name.lower(): entry for entry in (RANDOM, *self.roster)}
        for module in _COMMON_BOTS:
            for entry in importlib.import_module(module).ROSTER:
                roster.setdefault(entry.name, entry)
        return roster

    def rules(self) -> list[Rule]:
        """Return the rulebook, with the settings' values written in."""
        rules = (replace(r, text=write_settings(r.text, self.settings)) for r in self.rulebook)
        return [rule for rule in rules if rule.text]

    def with_settings(self, /, **settings: object) -> Game:
        """Return this game with some settings changed."""
        return type(self)(**self.settings | settings)

    def with_seats(self, seats: int) -> Game:
        """Return this game for a table of `seats`."""
        if seats == self.seats:
            return self
        if "players" not in self.settings:
            raise UserError(f"{self.name} is for {self.seats} seats, not {seats}")
        return self.with_settings(players=seats)

    def changed_settings(self) -> dict[str, Any]:
        """Return the settings that are not at their defaults."""
        defaults = {option.name: option.default for option in self.options}
        return {name: value for name, value in self.settings.items() if value != defaults[name]}

    def __repr__(self) -> str:
        changed = "".join(f", {name}={value!r}" for name, value in self.changed_settings().items())
        return f"load_game({self.name!r}{changed})"

    def __reduce__(self) -> tuple[object, ...]:
        return _rebuild, (reference(type(self)), self.settings), {"known_teams": self.known_teams}

    def __deepcopy__(self, memo: object) -> Game:
        return self

    @cached_property
    def random_play(self) -> tuple[list[float], int]:
        """The payoffs of some random games, and the largest action that was legal in them."""
        rng = Rng("forfeits")
        payoffs, largest = [], 0
        for deal in range(_GAMES_SAMPLED):
            state = self.start("forfeits", deal)
            for _ in range(self.move_limit):
                if state.is_over():
                    break
                legal = state.legal_actions()
                if not legal:
                    raise no_legal_action(state.turn)
                largest = max(largest, *legal)
                state.apply(rng.choice(legal))
            payoffs += state.payoffs()
            if not state.is_over():
                break  # the rest might each take as long
        return payoffs, largest

    def _undealt(self, seed: int | str, deal: int) -> State:
        if not 0 <= deal < MOST_DEALS:
            raise UserError(f"a deal's number is from 0 to {MOST_DEALS - 1}, not {deal}")
        state = self.new_state(self)
        state._seed_low, state._seed_high = seed_words(seed)
        state.deal_number = int(deal)
        if self.stacks_deck:
            state._stacked = {0: self.top_cards(seed, state.deal_number)}
        return state


def write_settings(text: str, settings: Mapping[str, Value]) -> str:
    """Return a text with the settings written in, as `Rule` describes."""

    def choose(found: re.Match[str]) -> str:
        name, wanted, then, otherwise = found.groups()
        if name not in settings:
            return found[0]
        holds = settings[name] if wanted is None else show(settings[name]) == wanted
        return then if holds else otherwise or ""

    chosen = _EITHER_TEXT.sub(choose, text).strip()
    return re.sub(r"{(\w+)}", lambda m: show(settings[m[1]]) if m[1] in settings else m[0], chosen)


def _fault(kind: type, what: str, method: str = "") -> RulesError:
    return RulesError(f"{kind.__name__} {what}{defined_at(kind, method)}")


def _may_read_knowledge(game: Game) -> bool:
    names = names_used_by(game.state)
    if any(callable(getattr(type(game), name, None)) for name in names - vars(Game).keys()):
        names |= names_used_by(type(game))  # the rules call a method of their game's
    return not _KNOWLEDGE.isdisjoint(names)


def _attribute_types(state: type[State], named: bool) -> dict[str, Part]:
    declared = state.TYPES.values() if isinstance(state.TYPES, dict) else ()
    if not (declared and named) and not any(isinstance(each, Part) for each in declared):
        return {}  # rules that know nothing of types may use the name for something else
    try:
        return {name: as_part(name, each) for name, each in state.TYPES.items()}
    except RulesError as error:
        raise _fault(state, f"has a mistake in TYPES: {error}") from None


def _refuse_bad_names(game: Game) -> None:
    kind = type(game)
    for member in ("actions", "announcements"):
        declared = getattr(game, member)
        if isinstance(declared, Actions) and (member != declared.MEMBER or not declared.kinds):
            raise _fault(kind, f"must set {member} to an {member.title()} that has a kind in it")
    if isinstance(game.actions, Actions):
        if not game.plain_state:
            raise _fault(game.state, "must not declare __slots__")
        for action in game.actions.kinds:
            for name, part in action.parts.items():
                if not part.fits(game.layout.cards):
                    raise _fault(kind, f"has other cards than the {name} of {action.kind}", "cards")
    if len(set(game.seat_labels)) < game.seats:
        raise _fault(kind, f"must have a name for each of its {game.seats} seats in seat_names")


def _display_class(game: Game) -> type[Display]:
    declared = game.display
    if not (isinstance(declared, type) and issubclass(declared, Display)):
        return Display  # a game that knows nothing of displays may use the name for something else
    if declared is not Display and (mistake := mistake_in(declared, game)):
        member, what = mistake
        where = defined_at(declared, member) or defined_at(declared)
        raise RulesError(f"{declared.__name__}.{member} {what}{where}")
    return declared


def _declared_teams(game: Game) -> Teams | None:
    if (given := game.teams) is None:
        return None
    try:
        teams = Teams.declared(given, game.seats)
        if teams.cooperative and game.zero_sum:
            raise ValueError("has one team of every seat, so the game cannot be zero_sum")
    except ValueError as error:
        where = defined_at(type(game), "teams") or defined_at(type(game))
        raise RulesError(f"{type(game).__name__}.teams {error}{where}") from None
    return teams


def _listed(game: type, member: str, items: object, kind: type) -> list[Any]:
    listed = list(items) if isinstance(items, Iterable) else None
    if listed is None or not all(isinstance(item, kind) for item in listed):
        where = defined_at(game, member) or defined_at(game)
        wanted = f"a list of cardlab.{kind.__name__}, not {quote(items)}"
        raise RulesError(f"{game.__name__}.{member} must give {wanted}{where}")
    return listed


def _refuse_other_arguments(state: type[State]) -> None:
    """A call with the wrong arguments fails outside the method, with no line of its author's."""
    for name, arguments in _CALLED_BY_THE_ENGINE.items():
        method = inspect.getattr_static(state, name)
        if inspect.isfunction(method):
            try:
                inspect.signature(method).bind(*arguments)
            except TypeError:
                wanted = f"must define {name} as {name}({', '.join(arguments)})"
                if name == "__init__":
                    wanted = "should set its attributes in setup(self), not in __init__"
                raise _fault(state, wanted, name) from None


def _rebuild(kind: type[Game], settings: dict[str, Any]) -> Game:
    return kind(**settings)
