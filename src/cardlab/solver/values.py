"""What each move of a small game is worth at equilibrium, for taking the luck out of a result."""

from __future__ import annotations

from cardlab.core.game import Game
from cardlab.extensions.move_values import FinishedGame
from cardlab.solver.exact import ExactSolver
from cardlab.solver.size import TooLarge
from cardlab.solver.tree import GameTree, Node, position_of

_ITERATIONS = 200  # any policy leaves the estimate unbiased, and a good one makes it steady

_known: dict[object, TreeValuer] = {}


def tree_valuer(game: Game) -> TreeValuer:
    key = type(game), tuple(game.settings.items())
    if key not in _known:
        _known.clear()
        _known[key] = TreeValuer(game)
    return _known[key]


class TreeValuer:
    def __init__(self, game: Game) -> None:
        solver = ExactSolver(GameTree(game), discounted=True)
        if solver.tree.total:
            raise TooLarge(f"the payoffs of {game.name} add up to {solver.tree.total:g}, not 0")
        solver.advance(0, _ITERATIONS)
        self._tree, self._policies = solver.tree, [own.tolist() for own in solver.policies()]
        self._value(self._tree.root)
        for first, *others in self._tree.positions.values():
            if any(abs(other.payoff - first.payoff) > 1e-9 for other in others):
                raise TooLarge(f"{game.name} puts cards back in the deck where no seat sees them")

    def gain(self, game: FinishedGame) -> float:
        total = 0.0
        for state, policy in game.decisions():
            node = self._tree.positions[position_of(state)][0]
            actions = self._tree.seats[node.seat].actions
            after = {actions[int(sequence)]: child.payoff for sequence, child in node.children}
            total += sum(chance * after[action] for action, chance in policy.items()) - node.payoff
        return total

    def _value(self, node: Node) -> float:
        for step, child in node.children:
            chance = step if node.seat < 0 else self._policies[node.seat][int(step)]
            node.payoff += chance * self._value(child)
        return node.payoff
