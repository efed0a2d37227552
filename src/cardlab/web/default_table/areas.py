"""How a view's zones are laid out: each one's style, the order of its cards, and their clues."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from cardlab.core.events import Event
from cardlab.core.layout import EMPTY, HIDDEN
from cardlab.core.state import View
from cardlab.roles.game_roles import GameRoles
from cardlab.web.default_table.tricks import Trick, tricks_in

Arranger = Callable[[list[int]], Iterable[Iterable[int]] | None]

_PLACEHOLDERS = ("hand", "trick", "pile", "runs", "tops")  # styles that are drawn even when empty


def areas(
    roles: GameRoles,
    held: Sequence[list[int]],
    events: Sequence[Event],
    turn: int,
    arrange: Arranger,
) -> list[dict[str, Any]]:
    """`held` has each zone's cards. An area's `groups` are lists of places, such as "hand[0].2"."""
    zones, layout = roles.zones, roles.game.layout
    found: dict[tuple[str, int | None], dict[str, Any]] = {}
    for zone, cards in enumerate(held):
        style, name = zones.style[zone], layout.names[zone]
        if style == "hidden" or not (cards or style in _PLACEHOLDERS):
            continue
        key = "" if zones.name[zone] in zones.slots else name, zones.owner[zone]
        area = found.setdefault(key, {"zone": name, "owner": key[1]})
        area |= {"title": zones.title[zone], "style": style}
        if zone == 0 and zones.deck_is_idle:
            area["idle"] = True
        elif style in ("trick", "plays"):
            area |= _plays(roles, zone, cards, tricks_in(zones, zone, events, turn))
        elif style in ("runs", "tops"):
            area["suits"] = _by_suit(roles, cards)
        elif style in ("hand", "row"):
            own = arrange if style == "hand" and not layout.ordered[zone] else lambda _: None
            groups = [range(len(cards))] if layout.ordered[zone] else _sorted(roles, cards, own)
            places = [[f"{name}.{at}" for at in group] for group in groups if group]
            area["fixed"] = layout.ordered[zone]
            if key[0]:
                area["groups"] = places
            else:
                area.setdefault("groups", [[]])[0] += itertools.chain(*places)
    return list(found.values())


def _sorted(roles: GameRoles, cards: list[int], arrange: Arranger) -> list[Sequence[int]]:
    """Return the positions of some cards in groups, with the unseen ones last."""
    known = [at for at, card in enumerate(cards) if card >= 0]
    known.sort(key=lambda at: roles.cards.order(cards[at], roles.sorts_by_rank))
    groups: list[Sequence[int]] = []
    for group in (arrange([cards[at] for at in known]) if known else None) or ():
        taken = []
        for card in group:
            if (at := next((at for at in known if cards[at] == card), None)) is not None:
                known.remove(at)
                taken.append(at)
        groups.append(taken)
    return [*groups, known, [at for at, card in enumerate(cards) if card == HIDDEN]]


def _plays(roles: GameRoles, zone: int, cards: list[int], tricks: list[Trick]) -> dict[str, Any]:
    def described(trick: Trick) -> dict[str, Any]:
        plays = [[seat, roles.game.card_name(card)] for seat, card in trick.plays]
        return {"plays": plays, "winner": trick.winner}

    cards = roles.zones.in_play(zone, cards) if roles.zones.style[zone] == "trick" else cards
    # Cards that were dealt there were played by nobody.
    seats = [seat for seat, _ in tricks[-1].plays]
    seats = ([None] * len(cards) + seats)[len(seats) :]
    now = described(Trick(list(zip(seats, cards, strict=True))))
    if roles.zones.style[zone] == "plays":
        return {"plays": now["plays"][-roles.game.seats :]}
    return {"plays": now["plays"], "last": described(tricks[-2]) if len(tricks) > 1 else None}


def _by_suit(roles: GameRoles, cards: list[int]) -> list[dict[str, Any]]:
    """For each suit, the position of its card of each rank, or None."""
    known = roles.cards
    at = {(known.suit[card], known.rank[card]): at for at, card in enumerate(cards) if card >= 0}
    return [
        {
            "suit": suit,
            "colour": known.colour[suit],
            "places": [at.get((suit, rank)) for rank in known.ranks],
        }
        for suit in known.suits
    ]


def arrivals(roles: GameRoles, view: View, events: Sequence[Event]) -> list[str]:
    """Return the places in a seat's sorted hand of the cards that have come since it last moved."""
    zones, layout = roles.zones, roles.game.layout
    since = itertools.takewhile(
        lambda event: event.kind != "acted" or event.seat != view.seat, reversed(events)
    )
    places = []
    for event in since:
        if event.kind == "moved" and zones.owner_at(event.target or 0) == view.seat:
            zone = layout.zone_of[event.target or 0]
            if not layout.ordered[zone] and event.card in (held := view.table.cards(zone)):
                places.append(f"{layout.names[zone]}.{held.index(event.card or 0)}")
    return places


def clues(roles: GameRoles, view: View, events: Sequence[Event]) -> dict[str, dict[str, Any]]:
    """Return, by place, the suits and the ranks that a card can still have, where some are out."""
    zones, layout, cards = roles.zones, roles.game.layout, roles.cards
    last_move = itertools.takewhile(lambda event: event.kind != "acted", reversed(events))
    fresh = {event.source for event in last_move if event.kind == "clued"}
    found = {}
    for zone, (name, owner) in enumerate(zip(zones.name, zones.owner, strict=True)):
        ruled_out = name in zones.blind and owner == view.seat
        if not (layout.clued[zone] or ruled_out):
            continue
        for at, card in enumerate(view.table.cards(zone)):
            if card == EMPTY:
                continue
            allowed = (view.clued_as if layout.clued[zone] else view.could_be)(name, at, owner or 0)
            suits = [suit for suit in cards.suits if any(cards.suit[c] == suit for c in allowed)]
            ranks = [rank for rank in cards.ranks if any(cards.rank[c] == rank for c in allowed)]
            clue: dict[str, Any] = {}
            if suits != cards.suits:
                clue["suits"] = [[suit, cards.colour[suit]] for suit in suits]
            if ranks != cards.ranks:
                clue["ranks"] = ranks
            if not clue and layout.clued[zone] and len(allowed) < len(cards.cards):
                clue["cards"] = len(allowed)
            if clue:
                clue["fresh"] = layout.start[zone] + at in fresh
                found[f"{layout.names[zone]}.{at}"] = clue
    return found


def replayed(roles: GameRoles, before: View, events: Sequence[Event]) -> list[list[int]]:
    """Return each zone's cards after some events, for a round whose cards have been gathered."""
    layout = roles.game.layout
    held = [before.table.cards(zone) for zone in range(layout.zones)]
    shown: list[list[int]] = [[] for _ in held]
    for event in events:
        if event.source is None:
            continue
        zone = layout.zone_of[event.source]
        cards, at = held[zone], event.source - layout.start[zone]
        card = HIDDEN if event.card is None else event.card
        if not layout.ordered[zone] and event.kind in ("moved", "shown"):
            known = cards.count(card) > shown[zone].count(card) * (event.kind == "shown")
            at = cards.index(card if known else HIDDEN) if known or HIDDEN in cards else len(cards)
        if event.kind == "zones_exchanged" and event.target is not None:
            other = layout.zone_of[event.target]
            held[zone], held[other] = held[other], cards
        elif event.kind == "shuffled" and not roles.zones.is_public(zone):
            held[zone] = [HIDDEN] * len(cards)
        elif event.kind == "shown" and at < len(cards) and card >= 0:
            cards[at] = card
            shown[zone].append(card)
        elif event.kind == "moved" and event.target is not None:
            cards[at : at + 1] = [EMPTY] if layout.holes[zone] else []
            target = layout.zone_of[event.target]
            to = (
                event.target - layout.start[target] if layout.ordered[target] else len(held[target])
            )
            held[target][to : to + layout.holes[target]] = [card]
    return held
