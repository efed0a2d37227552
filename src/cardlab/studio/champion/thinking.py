"""Searches: their trials against the best quick candidate, and their size for a time a move."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from cardlab.core.game import RANDOM, Game
from cardlab.core.options import Value
from cardlab.search.roster import GUIDED
from cardlab.studio.champion.context import Candidate, ChampionContext, Json
from cardlab.studio.champion.learning import Learning
from cardlab.studio.champion.playoffs import HeadToHead

_FEWEST_SIMULATIONS, _TRIAL_SIMULATIONS, _MOST_SIMULATIONS = 16, 48, 100_000
# For each of two trials: its share of the time left, and the games that a search should play.
_TRIALS = (0.22, 400), (0.4, 160)
_SHORTEST_TRIAL = 0.5  # seconds of play
_GLANCE, _LOOK = 0.0004, 0.003  # shares of the budget, for timing a search


@dataclass
class SearchRecipe:
    """A searching bot, all but for its number of simulations."""

    name: str
    about: str
    bot: str
    params: dict[str, Value]
    base: Candidate | None
    """What plays if the search finds no clear gain."""
    seconds_a_simulation: float = 0.0
    """As last timed. It falls as a search grows, because more moves are dropped early."""
    choices: float = 1.0
    """Those of one seat in a game, against the rivals that it was last timed with."""
    trials: list[HeadToHead] = field(default_factory=list)

    def seconds_a_game(self, simulations: int) -> float:
        return simulations * self.seconds_a_simulation * self.choices


def searchers(game: Game, playout: Candidate, learning: Learning) -> list[SearchRecipe]:
    """Return the search that a model guides, and those with a quick bot's or random playouts."""
    found = []
    if learning.policy is not None:
        params: dict[str, Value] = {**GUIDED, "model": learning.model, "deals": 0}
        about = "search guided by a model from self-play"
        found.append(SearchRecipe("learnt", about, game.trainee, params, learning.policy))
    for bot in ("ismcts",) if learning.leads else ("ismcts", "search"):
        about = f"{bot} with playouts by {playout.name}"
        found.append(SearchRecipe(bot, about, bot, {"playout": playout.spec}, playout))
    if playout.spec != RANDOM.name and not learning.leads:
        found.append(
            SearchRecipe("ismcts-random", "ismcts with random playouts", "ismcts", {}, None)
        )
    return found


class SearchTrials:
    """Each search plays the `leader`, thinking little. The best two then think for longer."""

    def __init__(self, context: ChampionContext, leader: Candidate, ms: float) -> None:
        self._context, self._leader, self._seconds = context, leader, ms / 1000
        self.rows: list[Json] = []
        self.latest: dict[str, Candidate] = {}

    def best_of(self, found: Sequence[SearchRecipe]) -> SearchRecipe | None:
        """Return the search to prefer to the leader, if there is one."""
        context, leader = self._context, self._leader
        for searcher in found:
            self._time(searcher, _TRIAL_SIMULATIONS, [leader], _GLANCE)
        field = [searcher for searcher in found if self._fits(searcher)]
        if not field:
            context.warnings.append(self._too_large(found))
        for share, games in _TRIALS:
            weights = [1 + 1.5 * (searcher.name == "learnt") for searcher in field]
            each = share / max(sum(weights), 1)
            if (
                context.log.settled(f"trials of {games}", context.seconds_for(each))
                < _SHORTEST_TRIAL
            ):
                continue
            left = 1.0
            for searcher, weight in zip(field, weights, strict=True):
                self._try(searcher, each * weight / left, games)
                left -= each * weight
            field = sorted(field, key=lambda s: (s.name != "learnt", -self.merit(s)))[:2]
        best = max(field, key=self.merit, default=None)
        return best if best and (leader.spec == RANDOM.name or self.merit(best) >= 0) else None

    def merit(self, searcher: SearchRecipe) -> float:
        """Return a search's edge over the leader.

        One that is built on the leader departs from it only for a clear gain, and will think for
        longer than here. So it has the benefit of the doubt, and any other must prove itself.
        """
        is_safe = searcher.base is self._leader
        if not searcher.trials or math.isinf(searcher.trials[-1].error):
            return 0.0 if is_safe else -math.inf
        latest = searcher.trials[-1]
        return latest.edge + latest.error * (1.5 if is_safe else -1)

    def full_size(self, searcher: SearchRecipe) -> int:
        """Return the simulations that take the time a move that was asked for."""
        self._time(searcher, self._simulations(searcher, self._seconds), [self._leader], _LOOK)
        return self._simulations(searcher, self._seconds)

    def size_in_final(
        self, searcher: SearchRecipe, games: int, share: float, rivals: Sequence[Candidate]
    ) -> int:
        """No later step can make up for this one, so time the search at about the size it needs."""
        settled = self._context.log.settled
        guess = settled("guess for the final", self._size_to_play(searcher, games, share, rivals))
        self._time(searcher, guess, rivals, _LOOK)
        return settled("size in the final", self._size_to_play(searcher, games, share, rivals))

    def _size_to_play(
        self, searcher: SearchRecipe, games: int, share: float, rivals: Sequence[Candidate]
    ) -> int:
        """Return the most simulations with which it can play each rival so often."""
        cost = self._context.affordable_cost(games, share, rivals)
        return self._simulations(searcher, min(cost / searcher.choices, self._seconds))

    def ms(self, searcher: SearchRecipe, simulations: int) -> float:
        return float(f"{1000 * simulations * searcher.seconds_a_simulation:.2g}")

    def sized(self, searcher: SearchRecipe, simulations: int, file: str) -> Candidate:
        spec = self._context.write(
            file, searcher.bot, searcher.params | {"simulations": simulations}
        )
        about = f"{searcher.about}; {simulations:,} simulations a move"
        return Candidate(searcher.name, spec, about, searcher.seconds_a_game(simulations))

    def _try(self, searcher: SearchRecipe, share: float, games: int) -> None:
        context, leader, name = self._context, self._leader, f"{searcher.name} in {games} games"
        size = context.log.settled(name, self._size_to_play(searcher, games, share, [leader]))
        candidate = self.sized(searcher, size, f"{searcher.name}-{size}{context.log.suffix}")
        heat = context.heat([candidate, leader], share)
        searcher.trials.append(HeadToHead.of(context.game, heat, searcher.name, leader.name))
        self.latest[searcher.name] = candidate
        row = {"bot": searcher.name, "rival": leader.name, "simulations": size}
        self.rows.append(row | {"ms": self.ms(searcher, size)} | searcher.trials[-1].figures())

    def _time(
        self, searcher: SearchRecipe, simulations: int, rivals: Sequence[Candidate], share: float
    ) -> None:
        context = self._context

        def measure() -> tuple[float, float]:
            params = searcher.params | {"simulations": simulations}
            spec = context.read(searcher.bot, bare=True).changed(context.game, params)
            return context.choice_cost(spec, self._leader, rivals, share)

        name = f"{searcher.name} at {simulations} against {rivals[0].name}"
        seconds, searcher.choices = context.log.once(name, measure)
        searcher.seconds_a_simulation = seconds / simulations

    def _simulations(self, searcher: SearchRecipe, seconds: float) -> int:
        wanted = int(float(f"{seconds / searcher.seconds_a_simulation:.2g}"))
        return min(max(wanted, _FEWEST_SIMULATIONS), _MOST_SIMULATIONS)

    def _least_ladder(self, searcher: SearchRecipe) -> float:
        cost = searcher.seconds_a_game(_FEWEST_SIMULATIONS)
        return self._context.shortest_ladder([cost, self._leader.seconds])

    def _fits(self, searcher: SearchRecipe) -> bool:
        """The smallest ladder must fit thrice: for two trials, and for the final."""
        log = self._context.log
        needed = 3 * self._least_ladder(searcher)
        return log.settled(f"{searcher.name} fits", needed < max(log.budget.left, 1))

    def _too_large(self, found: Sequence[SearchRecipe]) -> str:
        minutes = math.ceil(20 * min(map(self._least_ladder, found)) / 60)
        return (
            f"{self._context.game.name} is too large to try any search in this time, so the"
            f" champion does not search; give it --minutes {minutes:,} or more"
        )
