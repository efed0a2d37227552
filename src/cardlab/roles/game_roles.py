"""All the roles of one game."""

from __future__ import annotations

from cardlab.core.game import Game
from cardlab.core.named.actions import Action, Actions
from cardlab.core.named.parts import OneOf
from cardlab.loading.teams import teams_of
from cardlab.roles.actions import ActionRoles
from cardlab.roles.attributes import AttributeRoles
from cardlab.roles.cards import CardRoles
from cardlab.roles.trials import TrialMove, trial_moves
from cardlab.roles.zones import ZoneRoles
from cardlab.teams import Teams


class GameRoles:
    def __init__(self, game: Game, trials: list[TrialMove] | None = None) -> None:
        trials = trial_moves(game) if trials is None else trials
        self.game, self.display = game, game.display_class(game)
        self.teams = _teams(game, trials)
        self.cards = CardRoles(game.layout.cards)
        self.zones = ZoneRoles(game.layout, self.cards, trials, self.display.zones)
        self.actions = ActionRoles(game, self.zones, trials)
        self.attributes = AttributeRoles(game, self.cards, self.zones, self.teams, trials)
        self.lowest_wins = self.display.lowest_wins or self.attributes.lowest_wins
        self.sorts_by_rank = self._ranks_matter()
        self.announces_numbers = any(
            event.kind == "announced" and not isinstance(event.value, Action)
            for move in trials
            for event in move.events
        )

    def _ranks_matter(self) -> bool:
        """Return whether moves and announcements speak of ranks, and never of suits."""
        declared = (self.game.actions, self.game.announcements)
        named = [
            {str(value).replace("T", "10") for value in part.values}
            for each in declared
            if isinstance(each, Actions)
            for kind in each.kinds
            for part in kind.parts.values()
            if isinstance(part, OneOf)
        ]
        suits = "trick" in self.zones.style or any(each & {*self.cards.suits} for each in named)
        return not suits and {*self.cards.ranks} in named


def _teams(game: Game, trials: list[TrialMove]) -> Teams:
    """Seats that never once differ are one team, though random play may never score for it."""
    ends = [move.after.payoffs() for move in trials if move.after.is_over()]
    level = len(ends) >= 20 and all(len({*payoffs}) == 1 for payoffs in ends)
    if game.teams is None and level and game.seats > 1 and not game.zero_sum:
        return Teams.of([range(game.seats)])
    return teams_of(game)
