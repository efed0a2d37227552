"""Normal: the move that leaves the best board, with no look-ahead."""

from __future__ import annotations

from typing import ClassVar, Final

from mypy_extensions import mypyc_attr

from cardlab.core.bot import Bot
from cardlab.core.options import Option
from cardlab.core.state import View
from cardlab.games.gambit.scorer import WEIGHTS, ActionScorer


@mypyc_attr(allow_interpreted_subclasses=True)
class Normal(Bot):
    PARAMETERS: ClassVar[tuple[Option, ...]] = WEIGHTS

    def __init__(self) -> None:
        self._scorer: Final = ActionScorer(self.game, self.params)

    def act(self, view: View) -> int:
        return self._scorer.best(view)
