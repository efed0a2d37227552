"""A game's teams: those that it declares, or else those that its results show.

Seats are taken for partners if they get the same result in every one of some trial games, and that
result varies. Where the trials prove too little, each seat plays for itself.
"""

from __future__ import annotations

import contextlib
import io
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Literal

from cardlab.core.game import RANDOM, Game
from cardlab.core.rng import Rng
from cardlab.core.state import State
from cardlab.loading.bot_specs import BotSpec, parse_spec, quick_bots
from cardlab.loading.isolation import without_side_effects
from cardlab.teams import Teams

Policy = Callable[[State], int]

_FEWEST_GAMES, _MOST_GAMES, _MOST_MOVES = 200, 1000, 60_000
_BOT_GAMES, _BOT_MOVES = 60, 3000
_FEWEST_UNUSUAL = 12  # games in which a team's payoff is not its most common one
_MOST_HABIT_MOVES = 1000  # then a seat plays at random, as a habit may never end a game


def teams_of(game: Game) -> Teams:
    """Return a game's teams. They are worked out once, and travel with the game to its workers."""
    if game.known_teams is None:
        game.known_teams = Teams.without_partners(game.seats)  # as a bot in the trials may ask
        if game.seats > (2 if game.zero_sum else 1):
            with contextlib.redirect_stdout(io.StringIO()):
                game.known_teams = _infer(game)
    return game.known_teams


def objective_of(game: Game) -> Literal["wins", "payoff"]:
    """Return what bots are compared by. A cooperative game has nobody to win against."""
    return "payoff" if teams_of(game).cooperative else game.objective


def teams_sum_to_zero(game: Game) -> bool:
    """Return whether the game is zero-sum with each team's payoff counted once, not once a seat."""
    return bool(game.zero_sum) and teams_of(game).same_size


def with_teams(game: Game, members: Sequence[Sequence[int]] | None) -> Game:
    """Return a game with the teams that a stored run had."""
    stored = game.with_settings()
    stored.known_teams = Teams.declared(members or (), game.seats)
    return stored


def _infer(game: Game) -> Teams:
    trials, rng = _Trials(game), Rng("teams")
    with without_side_effects(game, []):
        while trials.games < _MOST_GAMES and trials.moves < _MOST_MOVES and trials.has_level_seats:
            if trials.games >= _FEWEST_GAMES and trials.teams().members == trials.level_seats:
                break
            habits = [_habit(rng) for _ in range(game.seats)]
            trials.play(habits if trials.games % 2 else habits[:1] * game.seats, _MOST_MOVES)
    if trials.has_level_seats:
        _play_roster(game, trials, rng)
    return trials.teams()


def _play_roster(game: Game, trials: _Trials, rng: Rng) -> None:
    """Let the game's quick bots play, as they may reach results that aimless play never does."""

    def policy(spec: BotSpec, seat: int) -> Policy:
        bot = spec.make(game, ("teams", trials.games, seat))
        return lambda state: bot.act(state.view(seat))

    specs = []
    for name in quick_bots(game):
        with contextlib.suppress(Exception):
            specs += [] if name == RANDOM.name else [parse_spec(game, name)]
    most_moves = trials.moves + _BOT_MOVES
    with without_side_effects(game, specs):
        for number in range(_BOT_GAMES if specs else 0):
            seated = [rng.choice(specs) for _ in range(game.seats)]
            seated = seated if number % 2 else seated[:1] * game.seats
            with contextlib.suppress(Exception, SystemExit):
                trials.play([policy(spec, seat) for seat, spec in enumerate(seated)], most_moves)
            if trials.moves >= most_moves or not trials.has_level_seats:
                break


def _habit(rng: Rng) -> Policy:
    """Return a way to play that keeps to a fixed order of preference, but for some random moves.

    Such a seat may never make the move that loses at once, and so reaches other results than
    random play does.
    """
    preference: dict[int, float] = {}
    random_share = (1.0, 0.2, 0.1, 0.03)[rng.below(4)]
    moves = 0

    def choose(state: State) -> int:
        nonlocal moves
        legal, moves = state.legal_actions(), moves + 1
        if moves > _MOST_HABIT_MOVES or rng.random() < random_share:
            return rng.choice(legal)
        preference.update({action: rng.random() for action in legal if action not in preference})
        return max(legal, key=preference.__getitem__)

    return choose


class _Trials:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._payoffs: list[list[float]] = []
        self.games = self.moves = 0
        self.level_seats: tuple[tuple[int, ...], ...] = (tuple(range(game.seats)),)
        """The groups of seats that have had the same result in every game."""

    @property
    def has_level_seats(self) -> bool:
        return len(self.level_seats) < self._game.seats

    def play(self, policies: Sequence[Policy], most_moves: int) -> None:
        """Play a game. One that fails counts for nothing: `check`, or the run, reports faults."""
        self.games += 1
        with contextlib.suppress(Exception, SystemExit):
            state = self._game.start("teams", self.games)
            while not state.is_over():
                if self.moves >= most_moves:
                    return
                self.moves += 1
                state.apply(policies[state.to_move()](state))
            self._add(state)

    def _add(self, ended: State) -> None:
        self._payoffs.append(ended.payoffs())
        # Where wins count, seats that a tie-break tells apart are rivals.
        results = ended.ranks() if self._game.objective == "wins" else ended.payoffs()
        self.level_seats = Teams.of(
            [seat for seat in group if results[seat] == result]
            for group in self.level_seats
            for result in {results[seat] for seat in group}
        ).members

    def teams(self) -> Teams:
        """Return the teams that the games so far show."""
        teams: list[Sequence[int]] = []
        for group in self.level_seats:
            teams += [group] if self._is_team(group) else [[seat] for seat in group]
        return Teams.of(teams)

    def _is_team(self, group: Sequence[int]) -> bool:
        """Seats are also level if they always draw, or always lose to the same other seats."""
        own = Counter(payoffs[group[0]] for payoffs in self._payoffs)
        if own.total() - max(own.values(), default=0) < _FEWEST_UNUSUAL:
            return False
        if len(group) == self._game.seats:
            return True
        return any(payoffs[group[0]] == max(payoffs) > min(payoffs) for payoffs in self._payoffs)
