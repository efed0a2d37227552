"""What a few random games show of a game, by which `balance` sizes its work without a clock."""

from __future__ import annotations

import contextlib
import sys
from dataclasses import dataclass

from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.core.rng import Rng
from cardlab.core.state import State
from cardlab.loading.isolation import without_side_effects
from cardlab.studio.balance.card_uses import may_be_card
from cardlab.user_code.user_file import explain

_GAMES, _MOST_MOVES = 30, 3000


@dataclass(frozen=True)
class RandomGames:
    moves: float
    """In a game."""
    choices: float
    """The moves in a game that are not forced."""
    legal: float
    """The mean number of legal actions at those."""
    numbered_by_card: bool
    """Whether each unnamed action that could be a card's number came only with that card."""

    @classmethod
    def of(cls, game: Game, seed: str) -> RandomGames:
        rng, games = Rng((seed, "size")), 0
        sizes: list[int] = []
        by_card = game.action_by_number is None
        with contextlib.redirect_stdout(sys.stderr), without_side_effects(game, []):
            try:
                while games < _GAMES and len(sizes) < _MOST_MOVES:
                    state, end = game.start(seed, games), len(sizes) + game.move_limit
                    while not state.is_over() and len(sizes) < end:
                        sizes.append(len(legal := state.legal_actions()))
                        by_card = by_card and _are_in_sight(game, state, legal)
                        state.apply(rng.choice(legal))
                    games += 1
            except Exception as error:
                where = f"a random game with seed {seed}, deal {games}"
                raise UserError(
                    f"the rules of {game.name} failed ({where}): {explain(error)}"
                ) from error
        free = [size for size in sizes if size > 1]
        return cls(len(sizes) / games, len(free) / games, sum(free) / max(len(free), 1), by_card)

    def search_cost(self, simulations: int) -> float:
        """Return about how many moves a search plays out, in a game in which it has every seat."""
        return self.choices * max(simulations, self.legal) * (self.moves / 2 + 2)


def _are_in_sight(game: Game, state: State, legal: list[int]) -> bool:
    table = state.view(state.to_move()).table
    seen = {card for zone in range(game.layout.zones) for card in table.cards(zone)}
    return all(action in seen for action in legal if may_be_card(game, action))
