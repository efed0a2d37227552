"""A whole training run: generation after generation of self-play, fitting and a gate.

The learner goes on from its latest weights, whatever the gate says. The gate decides only what is
written to the run's model file.
"""

from __future__ import annotations

import logging
import math
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean
from typing import Any

import safetensors.torch
from torch import Tensor, from_numpy

from cardlab.core.errors import UserError
from cardlab.core.options import Value
from cardlab.extensions.contest import contest_of
from cardlab.formats.checkpoint import read_checkpoint, write_checkpoint
from cardlab.formats.files import replace_file
from cardlab.formats.model_file import Layout, ModelFile, metadata
from cardlab.formats.provenance import Provenance
from cardlab.learn import experience
from cardlab.learn.experience import Experience
from cardlab.learn.gate import GateRunner
from cardlab.learn.learner import (
    Learner,
    LearnerStats,
    best_device,
    gpu_faults_explained,
    one_thread,
)
from cardlab.learn.plan import Plan
from cardlab.learn.result import Generation, TrainResult
from cardlab.loading.bot_specs import BotSpec, names_file
from cardlab.loading.teams import teams_of
from cardlab.results.tally import RunTotals, on_clock
from cardlab.runs.kinds import LEARNER_NAME, MODEL_NAME
from cardlab.runs.runner import Runner
from cardlab.time_budget import TimeBudget
from cardlab.tuning.objective import Objective

_log = logging.getLogger("cardlab")

_PLAYER = "player."  # in a checkpoint, starts the names of the weights that play the next step


@dataclass
class TrainingStatus:
    generation: int = 1
    steps: int = 0
    """The steps of this generation that the learner has finished."""
    positions: int = 0
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    losses: list[tuple[float, float]] = field(default_factory=list)
    """The value and policy losses of each of those steps."""


class Training:
    def __init__(
        self,
        runner: Runner,
        plan: Plan,
        layout: Layout,
        folder: Path,
        command: Callable[[int], str],
    ) -> None:
        """`command` gives the command that trains so many generations."""
        self._runner, self._plan, self._folder, self._command = runner, plan, folder, command
        self._game = plan.games[0]
        self._layout, self._device = layout, best_device()
        views, actions = (sum(layout[part].values()) for part in ("view", "action"))
        self._learner = Learner(views, actions, plan.width, plan.seed, self._device)
        self._player: dict[str, Tensor] = {}
        self._status = TrainingStatus()
        if (folder / LEARNER_NAME).exists():
            self._load_checkpoint()

        stored = runner.store.read("training") or {"generations": [], "totals": {}, "seconds": [0]}
        self._history = [Generation.from_json(row) for row in stored["generations"]]
        self._totals = RunTotals(**stored["totals"])
        self._totals.errors = Counter(self._totals.errors)
        self._seconds: list[float] = stored["seconds"]  # at the start, and after each generation
        if self._status.generation < len(self._history) or (self._history and not self._player):
            raise UserError(
                f"{folder / LEARNER_NAME} is missing or out of date; choose another --out"
            )
        self._digest: str = stored.get("digest", "")  # of the promoted model
        self._check_promoted()
        spent = max(self._status.seconds, self._seconds[-1])
        runner.consider_compiling(60 * (plan.minutes or 0) - spent)
        self._time = TimeBudget(60 * (plan.minutes or math.inf), spent)

        self._baseline = _named(plan.bot, f"{plan.bot.name} without a model")
        self._opponents = {rival.spec.name: rival.spec for rival in plan.held_out}
        self._progress, runner.progress = runner.progress, lambda *_: self._report()

    def run(self) -> TrainResult:
        with one_thread():
            while self._continues():
                number = len(self._history) + 1
                if self._status.generation != number:
                    self._status = replace(self._status, generation=number, steps=0, losses=[])
                    self._player = self._learner.weights()
                self._learn(number)
                self._run_gate(number)
                self._runner.store.keep_so_far(self._result().to_dict())
        return self._result()

    def _load_checkpoint(self) -> None:
        with read_checkpoint(self._folder / LEARNER_NAME) as (arrays, header):
            tensors = {name: from_numpy(array) for name, array in arrays.items()}
            with gpu_faults_explained():
                self._learner.restore(tensors, LearnerStats(**header["course"]))
            self._status = TrainingStatus(**header["standing"])
        names = (name for name in tensors if name.startswith(_PLAYER))
        self._player = {name.removeprefix(_PLAYER): tensors[name] for name in names}

    def _save_checkpoint(self) -> None:
        tensors = self._learner.state() | {_PLAYER + k: v for k, v in self._player.items()}
        arrays = {name: tensor.numpy() for name, tensor in tensors.items()}
        header = {"course": self._learner.stats, "standing": self._status}
        write_checkpoint(self._folder / LEARNER_NAME, arrays, **header)

    def _check_promoted(self) -> None:
        if not self._promoted():
            return
        path = self._folder / MODEL_NAME
        own = {self._digest}
        if self._status.generation > len(self._history):  # it may have been cut off in promotion
            own.add(self._model(self._learner.weights(), self._status.generation).digest)
        if not (path.is_file() and ModelFile.read(path).digest in own):
            raise UserError(
                f"{path} is missing, or is not this run's generation {self._promoted()}; put that"
                " back, or choose another --out"
            )

    def _continues(self) -> bool:
        *_, before, last = [0.0, *self._seconds]
        return self._plan.continues(len(self._history), last, last - before)

    def _learn(self, number: int) -> None:
        """Fit each step while the workers play the next, with the weights from the step before."""
        status, steps = self._status, self._plan.steps(number)
        tasks = self._start_step(status.steps) if status.steps < steps else []
        while status.steps < steps:
            while wait(tasks, 0.5).not_done:
                self._report()
            played = experience.joined([task.result() for task in tasks])
            if self._learner.stats.updates:
                self._player = self._learner.weights()
            tasks = self._start_step(status.steps + 1) if status.steps + 1 < steps else []
            status.losses.append(self._learner.fit(played))
            status.steps += 1
            status.positions += int((~played.of_action).sum())
            status.cpu_seconds += played.cpu_seconds
            status.seconds = self._time.spent
            self._save_checkpoint()
            self._report()

    def _start_step(self, step: int) -> list[Future[Experience]]:
        plan, number = self._plan, self._status.generation
        model = self._model(self._player, number) if self._player else None
        return [
            self._runner.submit(
                game, experience.play, game, plan.bot, model, (plan.seed, number, step, n), count
            )
            for n, (game, count) in enumerate(plan.tasks(number))
        ]

    def _run_gate(self, number: int) -> None:
        path, model = self._folder / MODEL_NAME, self._model(self._learner.weights(), number)
        candidate, incumbent = self._with_model(model, number), self._baseline
        if self._promoted():
            incumbent = self._with_model(ModelFile.read(path), self._promoted())
        players = (candidate, incumbent, self._baseline)
        self._runner.specs = self._opponents | {spec.name: spec for spec in players}
        gate = GateRunner(self._runner, self._plan, number)
        outcome = gate.evaluate(*(spec.name for spec in players))
        # If the run is killed between these two writes, the stored games give this verdict again.
        if outcome.verdict == "promoted":
            replace_file(path, model.data)
            self._digest = model.digest
        losses = (fmean(column) for column in zip(*self._status.losses, strict=True))
        figures: dict[str, Any] = dict(zip(("value_loss", "policy_loss"), losses, strict=True))
        self._history.append(
            Generation(**vars(outcome), number=number, positions=self._status.positions, **figures)
        )
        self._totals.merge(gate.totals)
        self._seconds.append(self._time.spent)
        rows = [vars(generation) for generation in self._history]
        counts = {"totals": vars(self._totals), "seconds": self._seconds}
        self._runner.store.write(training={"generations": rows, "digest": self._digest} | counts)
        gate.clear()
        cooperative = teams_of(self._game).cooperative
        _log.info("%s", self._history[-1].line(Objective.of(self._game), cooperative))

    def _model(self, weights: dict[str, Tensor], number: int) -> ModelFile:
        origin = Provenance.of(self._game, self._command(number))
        if len(self._plan.games) > 1:
            settings = {name: value for name, value in origin.settings.items() if name != "players"}
            origin = replace(origin, settings=settings)
        about = metadata(origin, *self._metadata_bot(), self._layout, self._learner.stats.scale)
        return ModelFile.parse(f"generation {number}", safetensors.torch.save(weights, about))

    def _metadata_bot(self) -> tuple[str, dict[str, Value]]:
        """Return the bot in the model's metadata, which may name no file and no user's class."""
        bot = self._plan.bot
        shipped = bot.family in self._game.bots() and not names_file(bot.source or ".py")
        name = bot.family if shipped else "search"
        known = {option.name for option in self._game.bots()[name].kind.PARAMETERS} - {"model"}
        params = {k: v for k, v in bot.declared.items() if k in known and not names_file(str(v))}
        return name, params

    def _spec(self) -> str:
        """Return a spec of the very bot that was gated."""
        bot, (name, params) = self._plan.bot, self._metadata_bot()
        path = str(self._folder / MODEL_NAME) if self._promoted() else ""
        if path and name == bot.family and {*params, "model"} == bot.declared.keys():
            return path
        return f"{bot.name}{':' if bot.name == bot.stem else ','}model={path}"

    def _with_model(self, model: ModelFile, number: int) -> BotSpec:
        bot = self._plan.bot
        spec = replace(bot, params={**bot.params, "model": model.name}, models={"model": model})
        return _named(spec, f"generation {number}")

    def _promoted(self) -> int:
        return max((row.number for row in self._history if row.verdict == "promoted"), default=0)

    def _report(self) -> None:
        plan = self._plan
        if self._progress is None:
            return
        if self._time.limited:
            self._progress("seconds", *self._time.progress())
        else:
            total = sum(map(plan.positions, range(1, (plan.generations or 0) + 1)))
            self._progress("positions", min(self._status.positions, total), total)

    def _result(self) -> TrainResult:
        game, history, promoted = self._game, self._history, self._promoted()
        objective = Objective.of(game)
        if promoted:
            best = history[promoted - 1]
            interval = objective.in_brackets(best.strength_ci, signed=False)
            together = teams_of(game).cooperative
            table = "with copies of itself" if together else f"against {self._baseline.name}"
            summary = (
                f"generation {promoted} of {len(history)} is promoted;"
                f" {table} it scores {objective.score_text(best.strength)}"
                f" {interval}"
            )
        else:
            summary = f"no generation of {len(history)} has passed the gate; train for longer"
        bots = [self._baseline.name, *(name for name, n in self._totals.errors.items() if n)]
        bots = list(dict.fromkeys(bots))
        return TrainResult(
            game=game.name,
            settings=game.settings,
            objective=objective.name,
            zero_sum=bool(game.zero_sum),
            teams=teams_of(game).to_json(),
            seed=self._plan.seed,
            bots=bots,
            games=self._totals.games,
            decisions=self._totals.decisions,
            cpu_seconds=self._totals.cpu_seconds + self._status.cpu_seconds,
            errors=[self._totals.errors[name] for name in bots],
            forfeits=self._totals.forfeits,
            on_clock=on_clock(game, (self._baseline, *self._opponents.values())),
            by_contest=contest_of(game) is not None,
            compiled_rules=self._runner.has_compiled_rules(game),
            spec=self._spec(),
            promoted=promoted,
            command=self._command(len(history)),
            folder=str(self._folder),
            positions=history[-1].positions,
            device=self._device,
            generations=history,
            summary=summary,
        )


def _named(spec: BotSpec, name: str) -> BotSpec:
    return replace(spec, stem=name, preset=spec.params)
