"""A game's result with most of its luck taken out, in the manner of AIVAT.

Take any fixed policy for both seats. A game's expected payoff is then its value under that policy,
plus what each real decision gained or lost beside the policy's own. Summing those in place of the
payoff leaves out the cards dealt after each decision, an all-in's run-out among them. Where a bot
tells its policy, its gain is averaged over that, which leaves out its own dice as well.
"""

from __future__ import annotations

from array import array

from cardlab.arena.loop import Sitting
from cardlab.core.bot import Bot
from cardlab.core.game import Game
from cardlab.core.luck import Valuer, policy_of
from cardlab.core.state import State
from cardlab.core.view import View


def valuer_of(game: Game) -> Valuer:
    from cardlab.solver.size import TooLarge, require_two_seats

    require_two_seats(game)
    if own := game.valuer():
        return own
    from cardlab.solver.values import tree_valuer  # brings in Numba

    try:
        return tree_valuer(game)
    except TooLarge as error:
        raise TooLarge(f"{error}; play it without --reduce-variance") from None


class Corrector:
    def __init__(self, game: Game, seed: str) -> None:
        self._game, self._seed, self._valuer = game, seed, valuer_of(game)
        self._policies: dict[int, dict[int, float]] = {}
        self._sitting: Sitting | None = None
        self.payoffs = array("d")
        """Seat 0's, a game each."""

    def watch(self, player: Bot, bot: Bot) -> Bot:
        return player if type(bot).policy is Bot.policy else _Asked(player, bot, self)

    def follow(self, sitting: Sitting) -> None:
        self._sitting = sitting

    def add(self, policy: dict[int, float]) -> None:
        assert self._sitting is not None
        self._policies[self._sitting.moves_made()] = policy

    def end_game(self, ended: State) -> None:
        state = self._game.start(self._seed, ended.deal_number)
        payoff = self._valuer.before_the_deal()
        for move, (action, _) in enumerate(ended.moves()):
            now, after = self._valuer.worth(state)
            policy = self._policies.get(move, {action: 1.0})
            gain = sum(chance * after[choice] for choice, chance in policy.items()) - now
            payoff = (now if payoff is None else payoff) + gain
            state.apply(action)
        if not state.is_over() or payoff is None:  # it was forfeited in mid-game
            now = self._valuer.worth(state).now if not state.is_over() else ended.payoffs()[0]
            payoff = (now if payoff is None else payoff) + ended.payoffs()[0] - now
        elif state.payoffs() != ended.payoffs():  # or after its end
            payoff += ended.payoffs()[0] - state.payoffs()[0]
        self.payoffs.append(payoff)
        self._policies.clear()


class _Asked(Bot):
    def __init__(self, player: Bot, bot: Bot, corrector: Corrector) -> None:
        self._player, self._bot, self._corrector = player, bot, corrector

    def act(self, view: View) -> int:
        policy, legal = policy_of(self._bot, view), view.legal_actions()
        action = self._player.act(view)
        if policy is not None and action in legal:
            self._corrector.add(policy)
        return action

    def on_end(self, view: View) -> None:
        self._player.on_end(view)
