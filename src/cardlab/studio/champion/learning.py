"""The candidate from self-play. It trains in stages, each of which is measured against the last."""

from __future__ import annotations

import functools
import importlib.util
import math
from dataclasses import dataclass, field
from pathlib import Path

from cardlab.api.training import train
from cardlab.core.options import Value
from cardlab.formats.files import replace_file
from cardlab.results.tally import JsonRecord
from cardlab.runs.kinds import MODEL_NAME
from cardlab.studio.champion.context import Candidate, ChampionContext, Json
from cardlab.studio.champion.playoffs import HeadToHead
from cardlab.studio.champion.timing import Cost

NEEDS_PYTORCH = "it needs PyTorch, the train extra: pip install '.[train]' in a clone"

_RESERVED = 0.2  # of a round's time, for the steps after training
_RESERVED_SECONDS = 8.0  # besides, for their ladders to start and report
_MEASURING = 0.01  # of a round's time, for each stage's ladder
_LEAST_SECONDS = 8.0
_SHORTEST_EARLY_STAGE = 30.0
_SECONDS_A_POSITION = 5e-5  # of features, the network and fitting, beside the rules' own
_FEWEST_POSITIONS = 40_000
_SECONDS_A_GENERATION = 35


@dataclass
class Learning:
    """What self-play has come to."""

    policy: Candidate | None = None
    model: str = ""
    against_best: HeadToHead | None = None
    gain: HeadToHead | None = None
    """That of the latest stage over the one before."""
    stages: list[Json] = field(default_factory=list)
    generations: list[Json] = field(default_factory=list)
    baseline: str = ""
    """What the generations' strength was measured against."""

    @property
    def leads(self) -> bool:
        return self.against_best is not None and self.against_best.verdict == "stronger"

    @property
    def has_stalled(self) -> bool:
        """Whether it is clearly behind the best quick bot, and no longer clearly gaining."""
        if self.against_best is None:
            return len(self.stages) > 1
        trails = self.against_best.verdict == "weaker"
        return trails and self.gain is not None and self.gain.verdict != "stronger"


class StagedTraining:
    def __init__(self, context: ChampionContext, best: Candidate, typical: Cost) -> None:
        self._context, self._best, self._typical = context, best, typical
        self._learning = Learning()
        self._minutes = 0.0  # that `train` has been given in all
        for stages in context.log.of_earlier_rounds("stages"):
            self._learning.stages = stages
            self._minutes = max((stage["minutes"] for stage in stages), default=0.0)

    def run(self, pace: Cost) -> Learning:
        """`pace` is that of random play."""
        context, log, learning = self._context, self._context.log, self._learning
        spare = _RESERVED * log.seconds + _RESERVED_SECONDS
        seconds = log.settled("seconds to train", log.budget.left - spare)
        rate = min(context.workers, 4) / (pace.seconds / max(pace.choices, 1) + _SECONDS_A_POSITION)
        outcome = self._obstacle(seconds, rate)
        if outcome:
            self._measure()
        positions = log.once_ever(
            "positions", lambda: max(int(float(f"{rate * _SECONDS_A_GENERATION:.1g}")), 5000)
        )
        whole = 60 * self._minutes + seconds
        early = [
            t for t in (whole / 4, whole / 2) if t > 60 * self._minutes + _SHORTEST_EARLY_STAGE
        ]
        for number in range(0 if outcome else len(early) + 1):
            last = 60 * self._minutes + log.budget.left - spare
            end = log.settled(f"end of stage {number}", [*early, last][number])
            self._minutes = round(max(end / 60, self._minutes + 0.01), 2)
            result = context.attempt(f"train {number}", functools.partial(self._train, positions))
            if isinstance(result, str):
                outcome = result
                break
            self._add_stage(result)
            self._measure()
            if learning.has_stalled:
                break
        log.settled("stages", learning.stages)
        context.end_step("train", self._words(outcome))
        return learning

    def _obstacle(self, seconds: float, rate: float) -> str:
        if importlib.util.find_spec("torch") is None:
            self._context.warnings.append(
                "self-play was left out, though it usually makes the strongest bot by far;"
                f" {NEEDS_PYTORCH}"
            )
            return NEEDS_PYTORCH
        needed = max(_LEAST_SECONDS, _FEWEST_POSITIONS / rate)
        if seconds >= needed:
            return ""
        log = self._context.log
        minutes = (log.budget.seconds + (needed - seconds) / (1 - _RESERVED)) / 60
        return f"it would need a budget of {math.ceil(1.2 * minutes):,} min or more"

    def _train(self, positions: int) -> JsonRecord:
        context = self._context
        trainee = context.read(context.game.trainee, bare=True).changed(
            context.game, {"breadth": 1}
        )
        arguments = context.run_arguments("train") | dict(context.where)
        return train(context.game, trainee, minutes=self._minutes, positions=positions, **arguments)

    def _add_stage(self, result: Json) -> None:
        """Keep a copy of the stage's model, which later training would replace."""
        context, learning = self._context, self._learning
        learning.generations, learning.baseline = result["generations"], result["bots"][0]
        name = f"generation-{result['promoted']}.safetensors" if result["promoted"] else ""
        if name and not (context.folder / name).exists():
            replace_file(context.folder / name, Path(result["folder"], MODEL_NAME).read_bytes())
        stage = {"minutes": self._minutes, "positions": result["positions"], "model": name}
        learning.stages = [*learning.stages, stage]

    def _measure(self) -> None:
        """Play the latest model against the best quick bot, and against the model before it."""
        context, learning, best = self._context, self._learning, self._best
        models = [*dict.fromkeys(stage["model"] for stage in learning.stages if stage["model"])]
        if not models:
            return
        learning.model = str(context.folder / models[-1])
        policy, *earlier = map(self._policy, ("policy", "earlier policy"), models[:-3:-1])
        share = _MEASURING * context.log.seconds / max(context.log.budget.left, 1)
        bots = [policy, *earlier, best]
        ladder = context.rate(f"stage-{len(learning.stages)}", bots, min(share + 0.01, 0.2))
        learning.policy = policy
        learning.against_best = HeadToHead.of(context.game, ladder, policy.name, best.name)
        for rival in earlier:
            learning.gain = HeadToHead.of(context.game, ladder, policy.name, rival.name)
        figures = {"against_best": learning.against_best, "gain": learning.gain}
        learning.stages[-1] |= {key: own and own.figures() for key, own in figures.items()}

    def _policy(self, name: str, model: str) -> Candidate:
        context = self._context
        params: dict[str, Value] = {
            "model": str(context.folder / model),
            "breadth": 1,
            "mix": False,
        }
        spec = context.write(Path(model).stem, context.game.trainee, params)
        return context.timed(name, spec, "a model from self-play, with no search", self._typical)

    def _words(self, obstacle: str) -> str:
        learning = self._learning
        if obstacle:
            return f"{'stopped' if learning.stages else 'left out'}, as {obstacle}"
        done = f"after {learning.stages[-1]['positions']:,} positions,"
        if learning.against_best is None:
            return f"{done} no model has beaten {learning.baseline}"
        stalled = "; it had stopped gaining, so other methods get the time" * learning.has_stalled
        return f"{done} the model {learning.against_best.words(self._best.name)}{stalled}"
