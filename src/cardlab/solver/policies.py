"""A bot's policy over a whole tree."""

from __future__ import annotations

from collections import Counter

import numpy as np

from cardlab.core.bot import Bot
from cardlab.core.errors import IllegalAction
from cardlab.core.state import View, as_action
from cardlab.extensions.move_values import policy_of
from cardlab.progress import Progress
from cardlab.solver.tree import Floats, GameTree


def policies_of(
    tree: GameTree, bot: Bot, samples: int, progress: Progress | None
) -> tuple[tuple[Floats, Floats], bool]:
    """Return each seat's chance of each sequence, and whether those are exact.

    A bot without a `policy` is asked to act `samples` times in each situation.
    """
    found = np.ones(len(tree.seats[0].actions)), np.ones(len(tree.seats[1].actions))
    exact, done = True, 0
    for seat, own in enumerate(tree.seats):
        for number in range(len(own.parents)):
            view = tree.view(seat, number)
            policy = policy_of(bot, view)
            if policy is None:
                policy = _observed(bot, view, samples)
                exact = exact and len(policy) == 1
            for sequence in own.sequences(number):
                found[seat][sequence] = policy.get(own.actions[sequence], 0.0)
            done += 1
            if progress is not None:
                progress("situations", done, sum(len(each.parents) for each in tree.seats))
    return found, exact


def _observed(bot: Bot, view: View, samples: int) -> dict[int, float]:
    counts = Counter(as_action(bot.act(view.copy())) for _ in range(samples))
    for action in counts.keys() - view.legal_actions():
        raise IllegalAction(f"it chose {view.game.action_label(action)}, which is not legal")
    return {action: count / samples for action, count in counts.items()}
