"""The steps of `champion`, in order: make candidates, choose among them, and rate the winner."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from cardlab.core.game import RANDOM
from cardlab.loading.bot_specs import BotSpec
from cardlab.studio.champion.candidates import solve_candidate, tune_candidate
from cardlab.studio.champion.context import Candidate, ChampionContext, Json
from cardlab.studio.champion.learning import Learning, StagedTraining
from cardlab.studio.champion.playoffs import HeadToHead, in_order, rank_quick_bots
from cardlab.studio.champion.thinking import SearchRecipe, SearchTrials, searchers
from cardlab.studio.champion.timing import Cost

# Shares of the time that is left when each step begins.
_TUNING, _MOST_TUNING, _HEAT, _SLOW_BOT, _DUEL, _FINAL = 0.2, 0.4, 0.06, 0.15, 0.3, 0.97
_FINAL_GAMES, _MOST_FINAL_GAMES = 300, 5000  # for which a search will think less
_QUICK_GAME_SECONDS = 0.2  # in which a quick bot is sure to end a game
_MADE_HERE = (
    *("champion", "earlier policy", "equilibrium", "ismcts", "ismcts-random", "learnt", "policy"),
    *("search", "tuned"),
)


@dataclass
class Choice:
    winner: Candidate
    spec: str
    candidates: list[Candidate]
    final: Json
    rival: Candidate
    """The best bot that the final could compare it with."""
    is_given: bool
    """Whether the winner is one of the bots that were there from the start."""
    learning: Learning = field(default_factory=Learning)
    thinking: list[Json] = field(default_factory=list)
    ms: float | None = None
    rated_ms: float | None = None


class Chooser:
    def __init__(self, context: ChampionContext, own: list[BotSpec], ms: float) -> None:
        self._context, self._own, self._ms = context, own, ms
        log = context.log
        self._pace = Cost(**log.once("pace", lambda: vars(context.cost(context.read(RANDOM.name)))))
        self._typical = self._pace

    def choose(self) -> Choice:
        context = self._context
        equilibrium, unbeatable = solve_candidate(context, self._pace)
        quick = rank_quick_bots(context, self._known_bots(slow=False))
        self._typical = self._pace_of(quick[0])
        if equilibrium and unbeatable:
            return self._rate(equilibrium, [quick[0], equilibrium], quick)

        learning = StagedTraining(context, quick[0], self._typical).run(self._pace)
        share = _TUNING if learning.policy and not learning.has_stalled else _MOST_TUNING
        tuned = tune_candidate(context, quick[0], quick[:2], 0.0 if learning.leads else share)
        candidates = [quick[0], *filter(None, [tuned, learning.policy])]
        leader = self._leader(candidates, learning)
        self._typical = self._pace_of(leader)

        trials = SearchTrials(context, leader, self._ms)
        slow = self._try_slow_bots(leader)
        searcher = trials.best_of(searchers(context.game, tuned or quick[0], learning))
        candidates += [*(bot for bot, _ in slow), *trials.latest.values()]
        winner, merit = leader, max(trials.merit(searcher), 0.0) if searcher else 0.0
        for bot, duel in slow:
            if duel.edge > merit:
                winner, merit, searcher = bot, duel.edge, None
        context.end_step("search", self._search_words(searcher, trials, winner))
        if equilibrium is not None:
            candidates.append(equilibrium)
            challenger = trials.latest.get(searcher.name, leader) if searcher else winner
            if not self._beats(challenger, equilibrium):
                winner, searcher = equilibrium, None
        search = (searcher, trials, _final_games(learning)) if searcher else None
        choice = self._rate(winner, candidates, quick, search)
        return replace(choice, learning=learning, thinking=trials.rows)

    def _pace_of(self, bot: Candidate) -> Cost:
        """Good play may make a game many times as long as random play does."""
        context = self._context

        def measure() -> Json:
            return vars(context.cost(context.read(bot.spec), self._typical, _QUICK_GAME_SECONDS))

        return Cost(**context.log.once(f"pace of {bot.name}", measure))

    def _known_bots(self, *, slow: bool) -> list[Candidate]:
        """Return the quick bots, the user's among them, or the slow ones that the game brings."""
        context = self._context
        known = {entry.name: entry.slow for entry in context.game.roster if entry.entrant}
        own = (spec.name for spec in self._own)
        known |= {name: known.get(name, False) for name in (RANDOM.name, *own)}
        names = {spec: f"roster's {spec}" if spec in _MADE_HERE else spec for spec in known}
        return [
            context.timed(name, spec, name, self._typical)
            for spec, name in names.items()
            if known[spec] == slow
        ]

    def _leader(self, candidates: list[Candidate], learning: Learning) -> Candidate:
        """Return the best of the candidates that do not search."""
        if learning.policy and learning.leads and len(candidates) == 2:
            return learning.policy
        if len(candidates) == 1:
            return candidates[0]
        return in_order(candidates, self._context.heat(candidates, _HEAT))[0]

    def _try_slow_bots(self, leader: Candidate) -> list[tuple[Candidate, HeadToHead]]:
        """Play each against the leader, unless even the smallest heat would overrun the time."""
        context, duels, left_out = self._context, [], []
        for bot in reversed(self._known_bots(slow=True)):  # a roster lists its strongest last
            least = context.shortest_ladder([bot.seconds, leader.seconds])
            if context.log.settled(f"{bot.name} fits", least < context.seconds_for(_SLOW_BOT)):
                heat = context.heat([bot, leader], _SLOW_BOT)
                duels.append((bot, HeadToHead.of(context.game, heat, bot.name, leader.name)))
            else:
                left_out.append(bot.name)
        if left_out:
            names = ", ".join(left_out)
            context.warnings.append(f"the time was too short to try {names}, which may be stronger")
        return duels

    def _beats(self, bot: Candidate, equilibrium: Candidate) -> bool:
        """An equilibrium wins little from weak bots, so it must clearly lose to be passed over."""
        heat = self._context.heat([bot, equilibrium], _DUEL)
        duel = HeadToHead.of(self._context.game, heat, bot.name, equilibrium.name)
        return duel.verdict == "stronger"

    def _search_words(
        self, searcher: SearchRecipe | None, trials: SearchTrials, winner: Candidate
    ) -> str:
        if searcher is None:
            return f"no search was found to improve on {winner.name}"
        if not searcher.trials:
            return f"there was no time for trials, so {searcher.name} is taken on trust"
        row = [row for row in trials.rows if row["bot"] == searcher.name][-1]
        return (
            f"at {row['ms']:g} ms a move, {searcher.name} {searcher.trials[-1].words(row['rival'])}"
        )

    def _rate(
        self,
        winner: Candidate,
        candidates: list[Candidate],
        quick: list[Candidate],
        search: tuple[SearchRecipe, SearchTrials, int] | None = None,
    ) -> Choice:
        """Write the champion's file, and play the final. A search may have to think less in it."""
        context = self._context
        named = {spec.name for spec in self._own} | {RANDOM.name}
        others = [bot for bot in quick if search or bot is not winner] or quick
        rivals = [bot for bot in others if bot is others[0] or bot.spec in named]
        ms = rated_ms = None
        if search is None:
            spec = context.write("champion", winner.spec, {})
            rated = Candidate("champion", spec, "", winner.seconds)
        else:
            searcher, trials, games = search
            full = trials.full_size(searcher)
            winner = trials.sized(searcher, full, "champion")
            spec, ms = winner.spec, trials.ms(searcher, full)
            size = min(trials.size_in_final(searcher, games, _FINAL, rivals), full)
            rated_ms = min(trials.ms(searcher, size), ms) if size < full else ms
            shorter = f"{spec}:simulations={size}" if size < full else spec
            rated = Candidate("champion", shorter, "", searcher.seconds_a_game(size))
            candidates = [*(bot for bot in candidates if bot.name != winner.name), winner]
        final = context.rate("final", [rated, *rivals], _FINAL)
        context.end_step("final", f"{final['games']:,} games on fresh deals")
        is_given = any(winner is bot for bot in quick)
        return Choice(
            winner, spec, candidates, final, rivals[0], is_given, ms=ms, rated_ms=rated_ms
        )


def _final_games(learning: Learning) -> int:
    """In a game of much luck, a small edge needs more games to be shown."""
    duel = learning.against_best
    needed = duel.games_to_show() if duel is not None and learning.leads else 0
    return round(min(max(needed, _FINAL_GAMES), _MOST_FINAL_GAMES))
