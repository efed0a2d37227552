"""The numbers by which Gabo's rules and bots name cards, places, phases, actions and events."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from cardlab.core.events import FIRST_OWN_KIND, EventKind

# A card is 4 * rank + suit, with the ace as rank 0 and suits in the order c d h s.
SEVEN: Final = 6
NINE: Final = 8
JACK: Final = 10
KING: Final = 12
JOKER: Final = 52
CARDS: Final = 54

MOST_SEATS: Final = 6
MOST_HELD: Final = 12
ROW: Final = 24  # the slots of one seat, holes included

DECK: Final = 0
PILE: Final = 1
DRAWN: Final = 2
SLOTS: Final = 3  # + seat

PILE_BOTTOM: Final = CARDS
DRAWN_PLACE: Final = 2 * CARDS
FIRST_SLOT: Final = DRAWN_PLACE + 1

KEPT_TAG: Final = 1  # on a card that a seat drew from the deck and chose to keep

NOBODY: Final[i64] = -1

# Phases
TURN: Final = 0
HOLDING: Final = 1
ABILITY: Final = 2
WINDOW: Final = 3
GIVING: Final = 4

# Abilities
NO_ABILITY: Final = 0
PEEK: Final = 1
SPY: Final = 2
SWAP_CARD: Final = 3
SWAP_HAND: Final = 4

# Actions. A slot is one of the mover's own; a spot is `seat * ROW + slot`, anywhere on the table.
DRAW: Final[i64] = 0
CALL: Final = 1
DISCARD: Final[i64] = 2
PASS: Final[i64] = 3
TAKE: Final = 4  # + slot
KEEP: Final = TAKE + ROW  # + slot
GIVE: Final = KEEP + ROW  # + slot
SWAP_HANDS: Final = GIVE + ROW  # + seat
LOOK: Final = SWAP_HANDS + MOST_SEATS  # + spot
CLAIM: Final = LOOK + MOST_SEATS * ROW  # + spot
SWAP: Final = CLAIM + MOST_SEATS * ROW  # + spot * ROW + slot
END_OF_ACTIONS: Final = SWAP + MOST_SEATS * ROW * ROW

TURNED_UP: Final = FIRST_OWN_KIND
DREW: Final = TURNED_UP + 1
KEPT: Final = DREW + 1
TOOK: Final = KEPT + 1
DISCARDED: Final = TOOK + 1
LOOKED: Final = DISCARDED + 1
SWAPPED: Final = LOOKED + 1
SWAPPED_HANDS: Final = SWAPPED + 1
DECLINED: Final = SWAPPED_HANDS + 1
CALLED: Final = DECLINED + 1
MATCHED: Final = CALLED + 1
MISSED: Final = MATCHED + 1
LAPSED: Final = MISSED + 1
PENALISED: Final = LAPSED + 1
GAVE: Final = PENALISED + 1
RESHUFFLED: Final = GAVE + 1
EMPTIED_HAND: Final = RESHUFFLED + 1
REVEALED: Final = EMPTIED_HAND + 1
SCORED: Final = REVEALED + 1

EVENT_KINDS: Final = (
    EventKind("turned_up"),
    EventKind("drew"),
    EventKind("kept"),
    EventKind("took"),
    EventKind("discarded"),
    EventKind("looked"),
    EventKind("swapped"),
    EventKind("swapped_hands"),
    EventKind("declined"),
    EventKind("called"),
    EventKind("matched"),
    EventKind("missed"),
    EventKind("lapsed", has_value=True),
    EventKind("penalised"),
    EventKind("gave"),
    EventKind("reshuffled", hides=True),
    EventKind("emptied_hand"),
    EventKind("revealed"),
    EventKind("scored", has_value=True),
)


def rank_of(card: i64) -> i64:
    return card >> 2


def ability_of(card: i64) -> i64:
    rank = rank_of(card)
    if rank < SEVEN or card == JOKER:
        return NO_ABILITY
    if rank < NINE:
        return PEEK
    if rank < JACK:
        return SPY
    if rank < KING:
        return SWAP_CARD
    return SWAP_HAND if card & 3 == 0 or card & 3 == 3 else NO_ABILITY


def row_of(seat: i64) -> i64:
    """Return the place of a seat's first slot."""
    return FIRST_SLOT + seat * ROW


def owner_of(place: i64) -> i64:
    return (place - FIRST_SLOT) // ROW


def action_name(action: int) -> str:
    if not 0 <= action < END_OF_ACTIONS:
        return f"action {action}"
    if action < TAKE:
        return ("draw", "call gabo", "discard", "pass")[action]
    if action < KEEP:
        return f"take into slot {action - TAKE}"
    if action < GIVE:
        return f"keep in slot {action - KEEP}"
    if action < SWAP_HANDS:
        return f"give slot {action - GIVE}"
    if action < LOOK:
        return f"swap hands with seat {action - SWAP_HANDS}"
    if action < CLAIM:
        return f"look at {_spot_name(action - LOOK)}"
    if action < SWAP:
        return f"claim {_spot_name(action - CLAIM)}"
    spot, slot = divmod(action - SWAP, ROW)
    return f"swap slot {slot} with {_spot_name(spot)}"


def _spot_name(spot: int) -> str:
    return f"seat {spot // ROW} slot {spot % ROW}"
