"""What a person picks to make each legal move: cards on the table, seats, and then buttons."""

from __future__ import annotations

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from cardlab.cards.card_groups import CardGroup
from cardlab.cards.deck import Deck
from cardlab.core.named.actions import Action
from cardlab.core.named.parts import AnySeat, OneOf
from cardlab.core.state import View
from cardlab.roles.game_roles import GameRoles
from cardlab.web.default_table.wording import Wording, capital, joined, literal

Path = list[str]

_MOST_MERGED = 4  # values of a part that each get a button with the kind's name on it
_MOST_MERGED_SEATS = 2  # fewer, since players' names are long
_MOST_BUTTONS = 4  # numbered actions that are offered side by side
_MOST_WAYS = 12  # to pick one group from among equal cards
_MOST_NAMED = 4  # cards on a button


class Choices:
    """The moves of one view. Cards of one zone that are picked in a row may come in any order."""

    def __init__(self, roles: GameRoles, words: Wording, view: View, careful: bool) -> None:
        """If `careful`, cards have text to read, so picking one never makes a move by itself."""
        self._roles, self._words, self._view, self._careful = roles, words, view, careful
        self.paths: dict[int, list[Path]] = {}
        self.questions: dict[str, str] = {}
        """For a button that gives a part its value, what the player is being asked."""
        self.card_verbs: list[str] = []
        """What can be done by picking a card."""
        self.other_verbs: list[str] = []
        legal = list(dict.fromkeys(view.legal_actions()))
        kinds: dict[str, list[Action]] = defaultdict(list)
        for action in legal:
            if isinstance(action, Action):
                kinds[action.kind].append(action)
        self._add_named(kinds)
        self._add_numbered([action for action in legal if not isinstance(action, Action)])
        for action in legal:
            if (zone := roles.actions.draws.get(action)) is not None:
                self.paths[action].append([roles.game.layout.names[zone]])
        self._keep_apart()

    # Named actions

    def _add_named(self, kinds: dict[str, list[Action]]) -> None:
        picked = {kind: self._parts_on_table(actions) for kind, actions in kinds.items()}
        starts = {
            action: self._starts(action, picked[kind])
            for kind, actions in kinds.items()
            for action in actions
        }
        users = Counter(
            place
            for actions in kinds.values()
            for place in {place for action in actions for way in starts[action] for place in way}
        )
        for kind, actions in kinds.items():
            shared = any(users[p] > 1 for action in actions for way in starts[action] for p in way)
            rest = [name for name in actions[0].parts if name not in picked[kind]]
            given = [*itertools.takewhile(lambda n: len(_values(actions, n)) == 1, rest)]  # noqa: B023
            asked = rest[len(given) :]
            lead = joined([literal(kind), *(self._words.part(actions[0], name) for name in given)])
            verbs = self.card_verbs if picked[kind] else self.other_verbs
            verbs.append(literal(kind) if picked[kind] else lead)
            count = len(_values(actions, asked[0])) if asked else 0
            seats = bool(asked) and isinstance(actions[0].parts[asked[0]], AnySeat)
            merged = count <= (_MOST_MERGED_SEATS if seats else _MOST_MERGED) and not given
            # With nothing else to do, a button for the kind would only be one more press.
            lead = "" if len(kinds) == 1 and asked and not (merged or given) else lead
            for action in actions:
                if not picked[kind]:
                    ends = self._buttons(action, lead, asked, merged)
                    ends += self._by_example(action)
                elif asked:
                    ends = self._buttons(action, lead if shared else "", asked, False)
                else:
                    unseen = self._words.slot_of(action)
                    plain = not (shared or self._careful or given or unseen or has_group(action))
                    ends = [[] if plain else [self._confirmation(action)]]
                self.paths[action] = [[*start, *end] for start in starts[action] for end in ends]

    def _parts_on_table(self, actions: list[Action]) -> dict[str, list[int]]:
        """Return the parts that are picked as cards, each with the zones where those lie."""
        found = {}
        layout = self._roles.game.layout
        for name, part in actions[0].parts.items():
            if hand := self._roles.actions.slots.get((actions[0].kind, name)):
                zone = layout.numbers[hand][self._view.seat]
                if all(0 <= at < self._view.table.size(zone) for at in _values(actions, name)):
                    found[name] = [zone]
            elif isinstance(part, Deck | CardGroup):
                groups = [_cards(action, name) for action in actions]
                if zones := self._zones_holding(groups):
                    found[name] = zones
        return found

    def _starts(self, action: Action, parts: dict[str, list[int]]) -> list[Path]:
        ways: list[Path] = [[]]
        for at, (name, zones) in enumerate(parts.items()):
            if isinstance(action.parts[name], Deck | CardGroup):
                own = self._ways_to_pick(_cards(action, name), zones)
            else:
                own = [[f"{self._roles.game.layout.names[zones[0]]}.{getattr(action, name)}"]]
            between = [f"!Next: the {literal(name).replace('_', ' ')}"] if at else []
            ways = [[*way, *between, *more] for way in ways for more in own][:_MOST_WAYS]
        return ways

    def _buttons(self, action: Action, lead: str, asked: list[str], merged: bool) -> list[Path]:
        """A seat is picked by a button, or by its name plate."""
        if not asked:
            return [[f"!{capital(lead)}"]]
        steps = [] if merged or not lead else [[f"!{capital(lead)}…"]]
        for name in asked:
            words = name.replace("_", " ")
            value = self._words.part(action, name) or f"not {words}"
            opens = merged and not steps
            pick = "!" + capital(joined([lead, value]) if opens else value)
            seat = isinstance(action.parts[name], AnySeat)
            steps.append([pick, f"seat[{getattr(action, name)}]"] if seat else [pick])
            if not opens:
                self.questions[pick] = "a player" if seat else f"the {words}"
        return [list(way) for way in itertools.product(*steps)]

    def _by_example(self, action: Action) -> list[Path]:
        """A suit or a rank that is said to a seat may be picked from a card that has it.

        That is one of the seat's cards if it gets clues, or else one of the speaker's own.
        """
        roles, names, view = self._roles, [*action.parts], self._view
        if len(names) != 2 or not isinstance(action.parts[names[0]], AnySeat):
            return []
        if not isinstance(action.parts[names[1]], OneOf):
            return []
        seat, told = getattr(action, names[0]), str(getattr(action, names[1])).replace("T", "10")
        layout, ways = roles.game.layout, []
        for zone, owner in enumerate(roles.zones.owner):
            if owner == seat != view.seat and layout.clued[zone]:
                ends = [f"!{capital(literal(action.kind))} {self._words.part(action, names[1])}"]
            elif owner == view.seat and roles.zones.style[zone] == "hand":
                ends = [f"!{self._label(action)}"]
            else:
                continue
            for at, card in enumerate(view.table.cards(zone)):
                if card >= 0 and told in (roles.cards.suit[card], roles.cards.rank[card]):
                    ways.append([f"{layout.names[zone]}.{at}", *ends])
        return ways

    def _confirmation(self, action: Action) -> str:
        if len(action.parts) == 1 and self._words.slot_of(action):
            return f"!{capital(literal(action.kind))} it"
        groups = [n for n, part in action.parts.items() if isinstance(part, CardGroup)]
        if len(action.parts) == len(groups) == 1:
            count = len(getattr(action, groups[0]))
            if not 0 < count <= _MOST_NAMED:
                return f"!{capital(literal(action.kind))} {count or 'no'} cards"
        return f"!{self._label(action)}"

    # Numbered actions

    def _add_numbered(self, actions: list[int]) -> None:
        roles = self._roles
        starts: dict[int, list[Path]] = {}
        for action in actions:
            verb, cards = roles.actions.split(action)
            if slot := roles.actions.slot_named(action):
                zone = roles.game.layout.numbers[slot[1]][self._view.seat]
                if self._view.table.size(zone):
                    verb, starts[action] = slot[0], [[f"{roles.game.layout.names[zone]}.0"]]
            elif cards and (zones := self._zones_holding([cards])):
                starts[action] = self._ways_to_pick(cards, zones)
            verbs = self.card_verbs if action in starts else self.other_verbs
            verb = literal(verb if action in starts else verb.partition(" ")[0])
            verbs += [verb] * (verb not in verbs)
        users = Counter(place for ways in starts.values() for way in ways for place in way)
        for action, ways in starts.items():
            plain = not self._careful and all(len(way) == users[way[0]] == 1 for way in ways)
            label = self._label(action)
            if slot := roles.actions.slot_named(action):
                label, plain = capital(f"{literal(slot[0]) or 'choose'} it"), False
            confirmation = f"!{label}" if label[0] != "{" else f"!Choose {label}"
            self.paths[action] = [way if plain else [*way, confirmation] for way in ways]
        self._add_by_words({a: _tokens(self._label(a)) for a in actions if a not in starts}, [])

    def _add_by_words(self, names: dict[int, list[str]], start: Path) -> None:
        """Give a button to each name or, if there are many, to each beginning that they share."""
        groups: dict[str, dict[int, list[str]]] = defaultdict(dict)
        for action, name in names.items():
            groups[name[0] if name and len(names) > _MOST_BUTTONS else f" {action}"][action] = name
        for group in groups.values():
            columns = zip(*group.values(), strict=False)
            common = [each[0] for each in itertools.takewhile(lambda c: len({*c}) == 1, columns)]
            label = "!" + (capital(" ".join(common).rstrip(":,")) or "Nothing more")
            if len(group) == 1:
                self.paths[next(iter(group))] = [[*start, label]]
            else:
                rest = {action: name[len(common) :] for action, name in group.items()}
                self._add_by_words(rest, [*start, f"{label}…"])

    # Both

    def _label(self, action: int) -> str:
        return capital(self._words.label(action, self._view.seat))

    def _zones_holding(self, groups: Sequence[Sequence[int]]) -> list[int]:
        """Return the seat's own zones if every group lies there, or else some zones in sight."""
        zones, table = self._roles.zones, self._view.table
        drawn = [z for z, style in enumerate(zones.style) if style in ("hand", "row")]
        own = [zone for zone in drawn if zones.owner[zone] == self._view.seat]
        hand = [zone for zone in own if zones.style[zone] == "hand"]
        for some in hand, own, [zone for zone in drawn if zones.owner[zone] is None], drawn:
            held = Counter(card for zone in some for card in table.cards(zone))
            if any(groups) and all(Counter(group) <= held for group in groups):
                return some
        return []

    def _ways_to_pick(self, cards: Sequence[int], zones: list[int]) -> list[Path]:
        table, names = self._view.table, self._roles.game.layout.names
        places = [(c, f"{names[z]}.{at}") for z in zones for at, c in enumerate(table.cards(z))]
        each = [
            itertools.combinations([place for held, place in places if held == card], count)
            for card, count in Counter(cards).items()
        ]
        ways = itertools.islice(itertools.product(*each), _MOST_WAYS)
        return [[place for some in way for place in some] for way in ways]

    def _keep_apart(self) -> None:
        """Two moves may read the same. No path may equal another move's, or be the start of one."""
        users: dict[tuple[str, ...], set[int]] = defaultdict(set)
        for action, paths in self.paths.items():
            for path in paths:
                for end in range(1, len(path) + 1):
                    users[tuple(path[:end])].add(action)
        for action, paths in self.paths.items():
            clear = [path for path in paths if len(users[tuple(path)]) == 1]
            *start, last = paths[0]
            label = last if last[0] == "!" else f"!{self._label(action)}"
            start += [] if last[0] == "!" else [last]
            self.paths[action] = clear or [[*start, f"{label} ({int(action)})"]]


def _values(actions: Sequence[Action], name: str) -> set[int]:
    return {getattr(action, name) for action in actions}


def _cards(action: Action, name: str) -> tuple[int, ...]:
    value = getattr(action, name)
    return value if isinstance(value, tuple) else (value,)


def has_group(action: int) -> bool:
    """Return whether an action is of a kind that holds several cards in one part."""
    return any(isinstance(part, CardGroup) for part in getattr(action, "parts", {}).values())


def cards_in(roles: GameRoles, action: int) -> list[int]:
    """Return the cards that an action names."""
    if not isinstance(action, Action):
        return roles.actions.split(action)[1]
    names = [name for name, part in action.parts.items() if isinstance(part, Deck | CardGroup)]
    return [card for name in names for card in _cards(action, name)]


def _tokens(label: str) -> list[str]:
    """Return the words of a label. A card or a suit is one word, though it may hold a space."""
    return re.findall(r"(?:\{[^}]*\}|\S)+", label)
