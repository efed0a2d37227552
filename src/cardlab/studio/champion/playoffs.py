"""Rank candidates by ladders, and read one pair's result off a ladder."""

from __future__ import annotations

import math
from dataclasses import dataclass

from cardlab.core.game import Game
from cardlab.loading.teams import teams_of, teams_sum_to_zero
from cardlab.results.match import VERBS
from cardlab.stats.intervals import verdict_of
from cardlab.studio.champion.context import Candidate, ChampionContext, Json
from cardlab.tuning.objective import Objective

_SCREENING = 0.015  # of the time left
_CLEAR_ERRORS = 4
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

    @property
    def edge(self) -> float:
        return self.score - self.level

    @property
    def error(self) -> float:
        """About one standard error."""
        return (self.high - self.low) / 4

    def games_to_show(self) -> float:
        """Return the games in which another ladder should clearly show such an edge."""
        return self.games * (_CLEAR_ERRORS * self.error / self.edge) ** 2

    def figures(self) -> Json:
        interval = [end if math.isfinite(end) else None for end in (self.low, self.high)]
        return {"games": self.games, "score": self.score, "score_ci": interval}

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
    """Return the quick bots, best first. Later rounds keep the order, which tuning rests on."""
    if len(quick) == 1:
        return quick
    ladder = context.log.once_ever("order", lambda: context.rate("screen", quick, _SCREENING))
    ranked = in_order(quick, ladder)
    context.end_step("screen", f"{ranked[0].name} is the best of {len(ranked)} quick bots")
    return ranked


def in_order(candidates: list[Candidate], ladder: Json) -> list[Candidate]:
    by_name = {candidate.name: candidate for candidate in candidates}
    return [by_name[row["bot"]] for row in ladder["ratings"] if row["bot"] in by_name]
