"""Which bots `balance` measures with, and how many games it plays unless it is told."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from cardlab.arena.schedules import Copies
from cardlab.core.errors import UserError
from cardlab.core.game import RANDOM, Game
from cardlab.loading.bot_specs import BotLike, BotSpec, parse_spec, quick_bots
from cardlab.loading.teams import teams_of
from cardlab.runs.runner import Runner
from cardlab.studio.balance.random_games import RandomGames
from cardlab.studio.balance.skill import BalancePairs, rate
from cardlab.studio.balance.variants import Variant

USUAL_BOTS, MOST_BOTS = 4, 32

_PILOT_GAMES, _FEWEST_GAMES = 100, 100
_SIMULATIONS = 100, 30, 10
# The moves that a search may play out in a row's games of self-play. The studies of those games,
# and the games against other bots, take about three times as many again.
_SEARCH_MOVES = 1_500_000
_MOST_SEARCH_MOVES = 7_500_000  # where even the weakest search costs more; it is then compiled
_GAMES_FOR_A_SEARCH = 1000


def players(game: Game, named: Sequence[BotLike], size: RandomGames, games: int) -> list[BotSpec]:
    """Return those named, or else the quick roster and, if that is short, affordable searches.

    `games` is the usual number, and not that asked for, so that a longer run has the same bots.
    """
    if len(named) > MOST_BOTS:
        raise UserError(f"balance takes at most {MOST_BOTS} bots")
    usual = quick_bots(game)
    quick = [n for n in _SIMULATIONS if size.search_cost(n) * _GAMES_FOR_A_SEARCH <= _SEARCH_MOVES]
    if len(usual) > 1:  # with a bot of its own, a game never has its games cut for a search
        searches = [n for n in quick if size.search_cost(n) * games <= _SEARCH_MOVES]
    else:
        searches = list(dict.fromkeys([*quick[:1], _SIMULATIONS[-1]]))
    usual += [f"search:simulations={n}" for n in searches][: max(3 - len(usual), 0)]
    specs = {spec.name: spec for spec in (parse_spec(game, bot) for bot in named or usual)}
    if len(specs) == 1:
        specs.setdefault(RANDOM.name, parse_spec(game, RANDOM.name))
    if len(specs) == 1:
        raise UserError("to measure skill, name a bot other than random")
    if any(spec.is_external for spec in specs.values()):
        raise UserError("balance takes no bot that plays from another process")
    return list(specs.values())


def affordable_games(specs: Sequence[BotSpec], size: RandomGames, usual: int) -> int:
    """Return the usual number of games, or fewer if a search that `players` added is slow."""
    budgets = [int(spec.params.get("simulations", 0)) for spec in specs if spec.stem == "search"]
    if not budgets or not size.choices:
        return usual
    games = _MOST_SEARCH_MOVES / size.search_cost(max(budgets))
    return usual if games > 0.7 * usual else min(usual, max(_FEWEST_GAMES, int(round(games, -2))))


def by_strength(runner: Runner, rules: Variant, seed: str, games: int, keep_all: bool) -> list[str]:
    """Order the bots on deals of their own. Of a long roster, keep a few of the better half."""
    rules.give_to(runner)
    schedule = Copies if teams_of(rules.game).cooperative else BalancePairs
    pilot = rules.game, f"{seed}-pilot", tuple(rules.specs), min(games, _PILOT_GAMES), "pilot"
    order = [rating.bot for rating in rate(runner, schedule(*pilot))]
    if keep_all or len(order) <= USUAL_BOTS:
        return order
    last = max(len(order) // 2, USUAL_BOTS - 1)
    return [order[round(at)] for at in np.linspace(0, last, USUAL_BOTS)]
