"""Catch the calls of `game.equity` whose author meant something else."""

from __future__ import annotations

import functools
import warnings
from collections.abc import Callable, Iterable
from typing import Any, TypeVar, cast

from cardlab.core.errors import UserError
from cardlab.core.state import View
from cardlab.games.shortdeck.constants import CARDS
from cardlab.games.shortdeck.typed_cards import read_cards

F = TypeVar("F", bound=Callable[..., Any])

_FOR_BOTS = "a bot should call game.equity_in(view, self.rng)"
_SECOND = "equity's second argument is the opponent's hand, not the board; write vs= or board="


def refusing_a_board_in_second_place(equity: F) -> F:
    """Five cards may be a river or an Omaha hand, and only how they were passed can tell which."""

    @functools.wraps(equity)
    def checked(game: Any, *given: Any, **named: Any) -> Any:
        if given and isinstance(given[0], View):
            raise UserError(f"equity takes cards, not a view; {_FOR_BOTS}")
        if len(given) != 2 or "board" in named or not isinstance(given[1], Iterable):
            return equity(game, *given, **named)
        second = read_cards(given[1], "opponent's hand", range(CARDS + 1))
        if len(second) == 5 and isinstance(given[1], str):
            warnings.warn(_SECOND, stacklevel=2)  # two typed hands are usually meant to meet
        elif len(second) in (0, 3, 4, 5):
            raise UserError(f"{_SECOND}; {_FOR_BOTS}")
        return equity(game, given[0], second, **named)

    return cast(F, checked)
