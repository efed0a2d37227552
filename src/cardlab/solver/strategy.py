"""Strategy files, and the bot that plays one that lists every situation."""

from __future__ import annotations

import functools
import shlex
from collections.abc import Iterable, Mapping

from cardlab.core.bot import Bot
from cardlab.core.errors import UserError
from cardlab.core.game import Game, RosterBot
from cardlab.core.options import Option, show
from cardlab.core.rng import Rng
from cardlab.core.state import View
from cardlab.formats.model_file import ModelFile
from cardlab.formats.provenance import game_word, setting_words

STRATEGY = Option("model", "", about="a strategy file from `solve`", role="model")


def strategy_for(game: Game, file: ModelFile | str, bot: str, shaping: Iterable[str]) -> ModelFile:
    """Return the file if `bot` can play it, under rules whose tree the `shaping` settings set."""
    command = shlex.join(["cardlab", "solve", game_word(game), *setting_words(game)])
    if not isinstance(file, ModelFile):
        raise UserError(f"this bot needs model=FILE, a strategy from: {command}")
    if file.kind != "strategy" or file.bot != bot:
        raise file.refuse(f"it is for {file.bot}, not {bot}")
    was = {"rules_version": file.origin.rules_version, **file.origin.settings}
    now = {"rules_version": game.rules_version, **{name: game.settings[name] for name in shaping}}
    for name, value in now.items():
        if was.get(name, value) != value:
            difference = f"{name}={show(was[name])}, not {show(value)}"
            raise file.refuse(f"it is for another tree ({difference}); to make one: {command}")
    return file


def sample_action(policy: Mapping[int, float], rng: Rng) -> int:
    draw = rng.random()
    for action, chance in policy.items():
        draw -= chance
        if draw < 0:
            return action
    return max(policy, key=policy.__getitem__)


class StrategyBot(Bot):
    PARAMETERS = (STRATEGY,)

    def __init__(self) -> None:
        shaping = [option.name for option in self.game.options if option.role != "venue"]
        self._file = strategy_for(self.game, self.params["model"], "strategy", shaping)
        self._policies = _policies(self._file)

    def act(self, view: View) -> int:
        return sample_action(self.policy(view), self.rng)

    def policy(self, view: View) -> dict[int, float]:
        if view.key_hash() not in self._policies:
            raise self._file.refuse("it is for another tree, which lacks this situation")
        return dict(self._policies[view.key_hash()])


@functools.lru_cache(maxsize=4)
def _policies(file: ModelFile) -> dict[int, dict[int, float]]:
    with file.tensors() as tensors:
        pairs = zip(tensors["actions"].tolist(), tensors["chances"].tolist(), strict=True)
        counts = zip(tensors["keys"].tolist(), tensors["counts"].tolist(), strict=True)
        if tensors["counts"].min(initial=1) < 1 or tensors["counts"].sum() != len(
            tensors["actions"]
        ):
            raise ValueError("its arrays do not match")
        policies = {key: dict(next(pairs) for _ in range(count)) for key, count in counts}
        if not all(abs(sum(policy.values()) - 1) < 1e-6 for policy in policies.values()):
            raise ValueError("its chances do not sum to 1")
        return policies


ROSTER = (
    RosterBot(
        "strategy",
        "plays a strategy file that cardlab solve has written",
        StrategyBot,
        slow=True,
        entrant=False,
    ),
)
