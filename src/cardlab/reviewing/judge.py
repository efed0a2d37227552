"""The judge, which says what a move lost beside a better one.

It works from a `Position`, which holds only a seat's views, so hindsight cannot count. Both moves
are played out on the same imagined deals, and the loss is the mean difference.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from cardlab.core.bot import choice_of
from cardlab.core.game import Game
from cardlab.core.rng import Rng
from cardlab.core.state import State, View, as_action
from cardlab.extensions.move_values import policy_of
from cardlab.loading.bot_specs import BotSpec
from cardlab.reviewing.beliefs import Belief
from cardlab.reviewing.playouts import Playouts
from cardlab.reviewing.position import Position

_MOST_RIVALS = 12
_ROUNDS = 4, 4, 8, 16
"""The deals that a search adds in each round, after which the worse half of the moves go."""
_CAUTION = 1.0
"""The standard errors by which the search's move must lead the one that was played."""
_SURE = 2.5
"""The standard errors at which it needs no more deals."""
_DOUBLINGS, _MOST_MOVES = (16, 16, 32, 64, 128), 2500


@dataclass(frozen=True)
class Loss:
    """What one move loses beside another, over some imagined deals."""

    mean: float
    variance: float
    deals: float
    """The number of independent deals that the mean is worth."""

    @classmethod
    def of(cls, gaps: Sequence[tuple[float, int]]) -> Loss:
        """`gaps` has each deal's difference, and the times that the deal was drawn."""
        total = sum(times for _, times in gaps)
        mean = sum(gap * times for gap, times in gaps) / total
        deals = total**2 / sum(times**2 for _, times in gaps)
        spread = sum(times * (gap - mean) ** 2 for gap, times in gaps) / total
        return cls(mean, spread * deals / (deals - 1) if len(gaps) > 1 else math.inf, deals)

    @property
    def error(self) -> float:
        return math.sqrt(self.variance / self.deals)

    def exceeds(self, errors: float) -> bool:
        """Return whether it is above 0 by more than so many standard errors."""
        return self.mean > max(errors * self.error, 1e-9)


class Judge:
    def __init__(self, game: Game, future: Sequence[BotSpec], past: Sequence[BotSpec]) -> None:
        """Give for each seat the bot that plays on, and the bot that is taken to have played."""
        self._game, self._past = game, past
        self._guide = game.guide(game)
        self.playouts = Playouts(game, future, self._guide)

    def loss(self, position: Position, played: int, better: int, deals: int, seed: object) -> Loss:
        """Return what `played` loses beside `better`. Each seed has deals of its own."""
        view, rng = position[-1], Rng(("loss", seed))
        drawn = self._belief(position, rng).deals(deals)
        return Loss.of([(self.gap(state, view, played, better, rng), n) for state, n in drawn])

    def clear_loss(self, position: Position, played: int, better: int, seed: object) -> float:
        """Return what `played` loses beside `better` if it clearly loses anything, or else 0.

        The deals are doubled until that is settled, or until enough work has been done.
        """
        view, rng = position[-1], Rng(("clear loss", seed))
        belief, most = self._belief(position, rng), self.playouts.moves + _MOST_MOVES
        gaps: list[tuple[float, int]] = []
        for deals in _DOUBLINGS:
            gaps += [
                (self.gap(state, view, played, better, rng), n) for state, n in belief.deals(deals)
            ]
            loss = Loss.of(gaps)
            if loss.exceeds(_SURE) or loss.mean + loss.error <= 0 or self.playouts.moves > most:
                break
        return loss.mean if loss.exceeds(2) else 0.0

    def gap(self, state: State, view: View, played: int, better: int, rng: Rng) -> float:
        """Return what `played` loses beside `better` on one deal."""
        luck, value = rng.word(), self.playouts.value
        return value(state, better, view, luck) - value(state, played, view, luck)

    def search(self, position: Position, played: int, seed: object) -> int:
        """Return the best move by successive halving, or `played` if none seems better.

        The winner's lead is partly luck, so value it with `loss`, which draws other deals.
        """
        view, rng = position[-1], Rng(("search", seed))
        rivals = [*dict.fromkeys(map(as_action, self._guide.shortlist(view)))]
        rivals = [action for action in rivals if action != played]
        rng.shuffle(rivals)
        gaps: dict[int, list[tuple[float, int]]] = {action: [] for action in rivals[:_MOST_RIVALS]}
        belief = self._belief(position, rng)
        for number, deals in enumerate(_ROUNDS):
            for state, times in belief.deals(deals) if gaps else ():
                luck = rng.word()
                own = self.playouts.value(state, played, view, luck)
                for action, seen in gaps.items():
                    seen.append((self.playouts.value(state, action, view, luck) - own, times))
            leads = {action: Loss.of(seen).mean for action, seen in gaps.items()}
            ranked = sorted(leads, key=leads.__getitem__, reverse=True)[: (len(leads) + 1) // 2]
            gaps = {action: gaps[action] for action in ranked if not number or leads[action] > 0}
            if number and len(gaps) == 1 and Loss.of(gaps[ranked[0]]).exceeds(_SURE):
                break
        best = next(iter(gaps), played)
        return best if gaps and Loss.of(gaps[best]).exceeds(_CAUTION) else played

    def _belief(self, position: Position, rng: Rng) -> Belief:
        bots = {}

        def chance(view: View, action: int) -> float:
            if view.seat not in bots:
                bots[view.seat] = self._past[view.seat].make(self._game, rng.word())
            try:
                bot = bots[view.seat]
                policy = policy_of(bot, view)
                return policy.get(action, 0.0) if policy else choice_of(bot, view) == action
            except (Exception, SystemExit):
                return 1.0  # a bot that cannot say what it would do tells nothing

        return Belief(position, self._guide, chance, rng)
