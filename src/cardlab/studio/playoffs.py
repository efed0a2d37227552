"""Choose among candidates by ladders, and read one pair's result off a ladder."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from cardlab.core.game import Game
from cardlab.loading.teams import teams_of, teams_sum_to_zero
from cardlab.results.match import VERBS
from cardlab.stats.intervals import verdict_of
from cardlab.studio.champion_context import Candidate, ChampionContext, Json
from cardlab.tuning.objective import Objective

# Shares of the time that is left when each step begins.
_SCREENING, _HEAT, _DUEL = 0.05, 0.35, 0.3
_COOPERATIVE_VERBS = VERBS | {"stronger": "scores more than", "weaker": "scores less than"}


@dataclass(frozen=True)
class HeadToHead:
    """How one bot did against another."""

    objective: Objective
    games: int
    score: float
    low: float
    high: float
    is_lead: bool
    cooperative: bool = False
    """If so, `score` is the gap between the two bots' scores, each with copies of itself."""

    @classmethod
    def of(cls, game: Game, ladder: Json, bot: str, rival: str) -> HeadToHead:
        pair = next(p for p in ladder["pairs"] if {p["first"], p["second"]} == {bot, rival})
        # A ladder that was stored by an older release has no leads.
        key = "payoff_lead" if game.objective == "payoff" and "payoff_lead" in pair else "win_rate"
        key = "payoff_gap" if "payoff_gap" in pair else key
        score, (low, high) = pair[key], pair[f"{key}_ci"]
        low, high = -math.inf if low is None else low, math.inf if high is None else high
        is_lead = key == "payoff_lead"
        if is_lead and teams_sum_to_zero(game) and teams_of(game).count % 2 == 0:
            # Half the lead is then the payoff.
            score, low, high, is_lead = score / 2, low / 2, high / 2, False
        if pair["first"] != bot:
            whole = float(key == "win_rate")
            score, low, high = whole - score, whole - high, whole - low
        objective = Objective("wins" if key == "win_rate" else "payoff")
        games = pair.get("games") or pair["wins"] + pair["losses"] + pair["draws"]
        return cls(objective, games, score, low, high, is_lead, key == "payoff_gap")

    @property
    def level(self) -> float:
        return 0.5 if self.objective.name == "wins" else 0.0

    @property
    def verdict(self) -> str:
        return verdict_of((self.low, self.high), self.level)

    def words(self, rival: str) -> str:
        objective = self.objective
        over = "of" if objective.name == "wins" else "a game over"
        figure = f"{objective.score_text(self.score)} {over} {self.games:,} games"
        interval = objective.in_brackets((self.low, self.high), signed=False)
        if self.cooperative:
            compared = f"{_COOPERATIVE_VERBS[self.verdict]} {rival}, each with copies of itself"
            return f"{compared}: a gap of {figure} {interval}"
        return f"{VERBS[self.verdict]} {rival}: {'a lead of ' * self.is_lead}{figure} {interval}"


def rank_quick_bots(context: ChampionContext, quick: list[Candidate]) -> list[Candidate]:
    """Return the quick bots, best first."""
    if len(quick) == 1:
        return quick
    ranked = _in_order(quick, context.rate("screen", quick, _SCREENING))
    context.end_step("screen", f"{ranked[0].name} is the best of {len(ranked)} quick bots")
    return ranked


def affordable_bots(
    context: ChampionContext, slow: list[Candidate], others: list[Candidate]
) -> list[Candidate]:
    """Return the slow bots, less the slowest if even the smallest heat would overrun the time."""

    def decide() -> list[str]:
        kept = sorted(slow, key=lambda bot: bot.seconds)
        while (
            kept
            and context.shortest_ladder([bot.seconds for bot in kept + others])
            > context.log.budget.left
        ):
            kept.pop()
        return [bot.name for bot in kept]

    names = context.log.once("slow bots", decide)
    return [bot for bot in slow if bot.name in names]


def play_off(
    context: ChampionContext, candidates: list[Candidate], equilibrium: Candidate | None
) -> tuple[Candidate, list[Json]]:
    """Return the winner and the heats. All play the first, and the leaders a second.

    An equilibrium wins little from weak bots, so it plays only the winner of those heats. It is the
    champion unless it clearly loses.
    """
    heats: list[Json] = []

    def heat(field: list[Candidate], share: float) -> None:
        heats.append(context.rate(f"heat-{len(heats) + 1}", field, share))

    winner = candidates[0]
    if len(candidates) > 1:
        heat(candidates, _HEAT)
        leaders = _in_order(candidates, heats[0])[: 3 if len(candidates) > 4 else 2]
        heat(leaders, _HEAT)
        winner = max(leaders, key=lambda bot: _lead(context.game, heats, bot, leaders))
    if equilibrium is not None:
        heat([winner, equilibrium], _DUEL)
        duel = HeadToHead.of(context.game, heats[-1], winner.name, equilibrium.name)
        winner = winner if duel.verdict == "stronger" else equilibrium
    if heats:
        context.end_step(
            "heats", f"{winner.name} wins, after {sum(h['games'] for h in heats):,} games"
        )
    return winner, heats


def _lead(game: Game, heats: list[Json], bot: Candidate, leaders: Sequence[Candidate]) -> float:
    """Return what a bot took from the other leaders, in all the heats together."""
    others = [rival.name for rival in leaders if rival is not bot]
    meetings = (HeadToHead.of(game, heat, bot.name, rival) for heat in heats for rival in others)
    return sum(meeting.games * (meeting.score - meeting.level) for meeting in meetings)


def _in_order(candidates: list[Candidate], ladder: Json) -> list[Candidate]:
    by_name = {candidate.name: candidate for candidate in candidates}
    return [by_name[row["bot"]] for row in ladder["ratings"]]
