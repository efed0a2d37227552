"""Finished hands in the Poker Hand History format.

PHH has no variant with this game's five cards, or with its order of hands. So a hand is written as
the nearest variant, in such a way that a replay under that variant's rules moves the same chips:
the loser of a showdown mucks, and in Omaha each seat is dealt four of its cards, the two that play
first. The field `_hole_cards` has all of them.

A split pot needs two hands that tie under that variant's rules too. If the cards that play do not,
each seat shows others that do. Failing that, the hand is written as hold'em in which neither seat
shows a card, so that both play the board.
"""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Sequence
from typing import Any

from cardlab.formats.toml_file import toml_text
from cardlab.games.shortdeck.competition.request_writer import betting
from cardlab.games.shortdeck.constants import BIG_BLIND, BOARD, HAND, SMALL_BLIND, mask_of
from cardlab.games.shortdeck.showdown import evaluator
from cardlab.games.shortdeck.typed_cards import card_text

_STREETS = (slice(0, 3), slice(3, 4), slice(4, 5))


def section(state: Any, players: Sequence[str], number: int) -> str:
    """Return a hand as one of the many in a `.phhs` file."""
    stack = state.rules.stack
    seats = [1 - state.button(), state.button()]  # PHH lists the button last
    holes = [state.table.cards(HAND + seat) for seat in seats]
    dealt, shown = _dealt_and_shown(state, holes)
    fields = {
        "variant": "PO" if len(dealt[0]) == 4 else "NS",
        "antes": [0, 0],
        "blinds_or_straddles": [SMALL_BLIND, BIG_BLIND],
        "min_bet": BIG_BLIND,
        "starting_stacks": [stack, stack],
        "actions": _actions(state, seats, dealt, shown),
        "hand": number,
        "players": [players[seat] for seat in seats],
        "finishing_stacks": [stack + round(state.payoffs()[seat]) for seat in seats],
        "_game": f"shortdeck {state.game.settings['variant']}",
        "_deal": state.deal_number,
        "_hole_cards": [card_text(hole) for hole in holes],
    }
    return f"[{number}]\n{toml_text(fields)}\n"


def _actions(state: Any, seats: list[int], dealt: list[list[int]], shown: int) -> list[str]:
    board = state.table.cards(BOARD)
    actions = [f"d dh p{at} {card_text(cards)}" for at, cards in enumerate(dealt, 1)]
    streets = [f"d db {card_text(board[cards])}" for cards in _STREETS if board[cards]]
    reached = 0
    for street, event, _ in betting(state.view(0)):
        actions += streets[reached:street]
        reached = street
        move = {"fold": "f", "check_call": "cc"}.get(event.kind, f"cbr {event.value}")
        actions.append(f"p{seats.index(event.seat or 0) + 1} {move}")
    actions += streets[reached:]
    if state.showdown:
        for at, seat in sorted(enumerate(seats), key=lambda pair: -state.payoffs()[pair[1]]):
            cards = card_text(dealt[at][:shown]) + "??" * (len(dealt[at]) - shown)
            actions.append(f"p{at + 1} sm" + f" {cards}" * (state.payoffs()[seat] >= 0))
    return actions


def _dealt_and_shown(state: Any, holes: list[list[int]]) -> tuple[list[list[int]], int]:
    """Return the cards that PHH deals each seat, and how many of the first of them are shown."""
    if not state.showdown:
        return [hole[::-1][:4] for hole in holes], 0
    board, strength = state.table.cards(BOARD), state.rules.evaluator.strength
    choices = [
        sorted(
            map(list, itertools.combinations(hole[::-1], 2)),
            key=lambda pair: -strength(mask_of(pair), mask_of(board)),
        )
        for hole in holes
    ]
    worth = _omaha_worth if state.rules.hole_cards == 5 else _holdem_worth
    for pairs in itertools.product(*choices):
        if any(state.payoffs()) or worth(pairs[0], board) == worth(pairs[1], board):
            rests = [
                [card for card in hole[::-1] if card not in pair]
                for pair, hole in zip(pairs, holes, strict=True)
            ]
            return [(pair + rest)[:4] for pair, rest in zip(pairs, rests, strict=True)], 2
    return [pairs[0] for pairs in choices], 0


def _holdem_worth(pair: list[int], board: list[int]) -> object:
    """PokerKit's short deck puts a straight above three of a kind."""
    return evaluator(False, True).strength(mask_of(pair), mask_of(board))


def _omaha_worth(pair: list[int], board: list[int]) -> object:
    return max(_full_deck_worth([*pair, *three]) for three in itertools.combinations(board, 3))


def _full_deck_worth(five: list[int]) -> tuple[list[int], list[int]]:
    """Order hands as with 52 cards: a full house beats a flush, and A 6 7 8 9 is no straight."""
    counts = Counter(card // 4 for card in five)
    ranks = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
    straight = len(ranks) == 5 and ranks[0] - ranks[4] == 4
    flush = len({card % 4 for card in five}) == 1
    # Lists of counts sort in the order of hands. These three fall in their places among them.
    special = {(True, True): [5], (False, True): [3, 1, 3], (True, False): [3, 1, 2]}
    return special.get((straight, flush), [counts[rank] for rank in ranks]), ranks
