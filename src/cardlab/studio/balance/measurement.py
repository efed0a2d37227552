"""Play one row of `balance`, and hold the estimates that its findings are drawn from."""

from __future__ import annotations

import math

from cardlab.loading.teams import teams_of
from cardlab.runs.runner import Runner
from cardlab.stats.jackknife import JackknifeEstimate
from cardlab.studio.balance.card_uses import ANY_CARD, PLAY_A_CARD, Use
from cardlab.studio.balance.random_games import RandomGames
from cardlab.studio.balance.self_play import StudiedSelfPlay
from cardlab.studio.balance.self_play_tally import SelfPlayTally
from cardlab.studio.balance.skill import SkillTally
from cardlab.studio.balance.variants import Variant
from cardlab.tuning.objective import Objective

_GIVING_UP = ("discard", "pass")
_LEFT_OUT = {"cards": "the cards", "choices": "other choices", "leads": "the lead", "luck": "luck"}


class Measurement:
    def __init__(
        self, runner: Runner, variant: Variant, seed: str, order: list[str], games: int
    ) -> None:
        self.variant, self.name, self.player = variant, variant.name, order[0]
        self.game = game = variant.game
        self.teams, self.objective = teams_of(game), Objective.of(game)
        self.cards = [card.name for card in game.layout.cards]

        variant.give_to(runner)
        self.tally = tally = SelfPlayTally(self.teams)
        self_play = StudiedSelfPlay(
            game, seed, variant.specs[self.player], RandomGames.of(game, seed)
        )
        for observation, record in self_play.records(runner, f"{self.name}: self-play", games):
            tally.add(observation, record)
        self.skill = SkillTally(runner, self.name, game, seed, order, games)

        by_wins = self.objective.is_rate
        self.reach = 1.0 if by_wins else max(tally.range_of("score"), 2 * self.skill.swing)
        """The range of a seat's result."""
        self.deviation = float(tally.deviation("result")[0])
        self.dealt = tally.dealt.estimates(self.deviation, self.reach)
        self.uses = tally.choices.figures(float(tally.sums["with offers"][0]), self.reach)
        self.uses_of: dict[int, list[Use]] = {}
        """For each card, and for `ANY_CARD`. A card's first use counts as playing it."""
        for use in sorted(self.uses, key=self._precedence):
            self.uses_of.setdefault(use[1], []).append(use)

    def _precedence(self, use: Use) -> tuple[bool, bool, float]:
        figures = self.uses[use]
        plays = use[0].casefold() in ("play", PLAY_A_CARD)
        return not plays, gives_up(use), -figures.offered * figures.taken_rate

    def played(self) -> dict[int, JackknifeEstimate]:
        """Return the effect of playing each card, for those that are not only thrown away."""
        firsts = [uses[0] for card, uses in self.uses_of.items() if card != ANY_CARD]
        effects = ((use[1], self.uses[use].effect) for use in firsts if not gives_up(use))
        return {card: effect for card, effect in effects if effect is not None}

    def seat_edges(self) -> dict[tuple[int, ...], JackknifeEstimate]:
        """Return how far each team's result lies above the mean of all the teams'."""
        members, part = self.teams.members, "wins" if self.objective.is_rate else "payoff"
        means = {team: self.tally.mean((part, team[0])).replicates for team in members}
        level, games = sum(means.values()) / len(members), self.tally.games
        # Results that are rare would otherwise seem surest where a seat has had fewest of them.
        least = self.deviation / math.sqrt(games) if self.objective.is_rate else 0.0
        return {
            team: JackknifeEstimate(mean - level, unseen=self.reach / games, least_error=least)
            for team, mean in means.items()
            if len(members) > 1
        }

    def warnings(self) -> list[str]:
        return [
            f"with {self.name}, {count:,} game{'s are' if count > 1 else ' is'} left out of the"
            f" study of {_LEFT_OUT[what]} ({self.tally.causes[what]})"
            for what, count in self.tally.failures.items()
        ]


def gives_up(use: Use) -> bool:
    """To gain by throwing a card away, or by passing it on, does not make it a strong one."""
    return use[0].casefold().partition(" ")[0] in _GIVING_UP
