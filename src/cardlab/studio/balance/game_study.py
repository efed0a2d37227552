"""Go through a finished game again, in a worker, to take the figures that need its positions."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

from cardlab.core.bot import Bot, choice_of
from cardlab.core.errors import RulesError
from cardlab.core.game import Game
from cardlab.core.rng import Rng
from cardlab.core.state import State
from cardlab.loading.bot_specs import BotSpec
from cardlab.loading.teams import objective_of, teams_of
from cardlab.studio.balance.card_uses import CardUses
from cardlab.studio.balance.choices import offers, trials
from cardlab.studio.balance.dealt_cards import DealWatcher
from cardlab.studio.balance.leads import LeadWatcher
from cardlab.studio.balance.random_games import RandomGames
from cardlab.user_code.user_file import explain

_POSITIONS = 6  # in a game, at which the choices on offer are noted. At one, they are tried.
_FEWEST_GAMES_A_LEAD = 20
_SHORT_GAME = 20  # moves


def winners(game: Game, ended: State) -> list[bool]:
    """Return whether each team came first."""
    ranks = ended.ranks()
    return [any(ranks[seat] == 1 for seat in team) for team in teams_of(game).members]


def results_of(game: Game, ended: State) -> list[float]:
    """Return what each seat plays for: its team's share of the win, or else its payoff."""
    if objective_of(game) != "wins":
        return ended.payoffs()
    won = winners(game, ended)
    return [won[team] / sum(won) for team in teams_of(game).of_seat]


class GameStudy:
    def __init__(self, game: Game, seed: str, spec: BotSpec, size: RandomGames) -> None:
        self._game, self._seed, self._spec = game, seed, spec
        self.uses = CardUses(game, size.numbered_by_card)
        # Following the lead costs about 70 random games, so long games have it done less often.
        self._games_a_lead = max(_FEWEST_GAMES_A_LEAD, round(size.moves / 3))
        self._games_a_replay = 1 if size.moves <= _SHORT_GAME else 2

    def of(
        self, deal: int, moves: Sequence[int], payoffs: list[float], slips: float
    ) -> dict[str, Any]:
        """Return a game's figures. `failed` holds any that could not be taken, with the cause."""
        found: dict[str, Any] = {}

        def attempt(what: str, study: Callable[[], dict[str, Any]]) -> None:
            try:
                found.update(study())
            except (Exception, SystemExit) as error:
                found.setdefault("failed", {})[what] = f"deal {deal}: {explain(error)}"

        sizes: list[int] = []
        attempt("cards", lambda: self._follow(deal, moves, payoffs, sizes))
        if deal % self._games_a_replay == 0:
            attempt("luck", lambda: self._replays(deal, slips))
        if "turns" in found:
            attempt("choices", lambda: self._choices(deal, moves, sizes))
            if deal % self._games_a_lead == 0 and teams_of(self._game).count > 1:
                attempt("leads", lambda: self._leads(deal, moves))
        return found

    def _follow(
        self, deal: int, moves: Sequence[int], payoffs: list[float], sizes: list[int]
    ) -> dict[str, Any]:
        """Also fill `sizes` with the number of legal actions before each move."""
        state = self._game.start(self._seed, deal)
        watcher = DealWatcher(self._game, state)
        for move in moves:
            sizes.append(len({*state.legal_actions()}))
            state.apply(move)
            watcher.after_move()
        if state.payoffs() != payoffs or not state.is_over():
            raise RulesError("the same moves gave another result; cardlab check may say why")
        turns = len(sizes), sum(sizes), len(sizes) - sizes.count(1)
        return {"turns": turns, "dealt": watcher.record()}

    def _choices(self, deal: int, moves: Sequence[int], sizes: list[int]) -> dict[str, Any]:
        rng, state = Rng((self._seed, "choices", deal)), self._game.start(self._seed, deal)
        free = [number for number, size in enumerate(sizes) if size > 1]
        rng.shuffle(free)
        noted, offered, tried = free[:_POSITIONS], [], []
        # A position stands for all of its game's. Otherwise a move that ends a game early would
        # be tried more often where the bot made it.
        for number in range(max(noted, default=-1) + 1):
            if number in noted:
                legal = list(dict.fromkeys(state.legal_actions()))
                uses, chosen = self.uses.of(state, legal), legal.index(moves[number])
                offered += offers(uses, chosen, len(free) / len(noted))
                if number == noted[0]:
                    play_on = functools.partial(self._play_on, state, moves[:number], legal)
                    tried = trials(uses, chosen, len(free), play_on, rng)
            state.apply(moves[number])
        return {"offers": offered, "trials": tried}

    def _play_on(self, state: State, past: Sequence[int], legal: list[int], index: int) -> float:
        """Return the result of one of the legal actions, for the seat that has the choice."""
        try:
            ended = self._branch(state, legal[index], None)
        except Exception:  # a bot may count on having seen the game from its start
            ended = self._branch(state, legal[index], past)
        return results_of(self._game, ended)[state.to_move()]

    def _branch(self, position: State, action: int, past: Sequence[int] | None) -> State:
        """Play an action, and let fresh bots play on, once they have been shown the `past`."""
        bots = self._fresh_bots(position.deal_number, 0)
        if past is not None:
            state = self._game.start(self._seed, position.deal_number)
            for move in (*past, action):
                bots(state.to_move()).act(state.view(state.to_move()))
                state.apply(move)
        state = position.copy()
        state.apply(action)
        return self._finish(state, bots)

    def _replays(self, deal: int, slips: float) -> dict[str, Any]:
        game, rng = self._game, Rng((self._seed, "slips", deal))
        ends = [
            self._finish(game.start(self._seed, deal), self._fresh_bots(deal, play), slips, rng)
            for play in (1, 2)
        ]
        return {"replays": [results_of(game, ended) for ended in ends]}

    def _fresh_bots(self, deal: int, stream: int) -> Callable[[int], Bot]:
        """Return the bot for a seat. Those of one deal and `stream` have the same luck."""
        make = functools.partial(self._spec.make, self._game, (self._seed, "study"))
        return functools.cache(lambda seat: make((deal, stream, seat)))

    def _finish(
        self, state: State, bots: Callable[[int], Bot], slips: float = 0, rng: Rng | None = None
    ) -> State:
        """Play to the end. The share `slips` of the moves are random."""
        for _ in range(self._game.move_limit + 1):
            if (seat := state.to_move()) < 0:
                return state
            action = choice_of(bots(seat), state.view(seat))
            state.apply(
                rng.choice(state.legal_actions()) if rng and rng.random() < slips else action
            )
        raise RulesError(f"the game has not ended after {self._game.move_limit} moves")

    def _leads(self, deal: int, moves: Sequence[int]) -> dict[str, Any]:
        game, rng = self._game, Rng((self._seed, "leads", deal))
        watcher = LeadWatcher(game, teams_of(game), len(moves), rng.below(game.seats), rng)
        state = game.start(self._seed, deal)
        for number, move in enumerate(moves):
            watcher.before_move(state, number)
            state.apply(move)
        return {"leads": watcher.record(winners(game, state))}
