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
from cardlab.formats.model_file import ModelFile, metadata
from cardlab.formats.provenance import Provenance
from cardlab.learn import experience
from cardlab.learn.devices import best_device, gpu_faults_explained, one_thread
from cardlab.learn.experience import Experience
from cardlab.learn.gate import GateRunner
from cardlab.learn.learner import Learner, LearnerStats
from cardlab.learn.net import usual_widths
from cardlab.learn.plan import Plan
from cardlab.learn.result import Generation, TrainResult
from cardlab.loading.bot_specs import BotSpec, names_file
from cardlab.loading.teams import teams_of
from cardlab.nn.encoder import Encoder
from cardlab.nn.network import layer_shapes, widths_of
from cardlab.results.tally import RunTotals, on_clock
from cardlab.runs.kinds import LEARNER_NAME, MODEL_NAME
from cardlab.runs.runner import Runner
from cardlab.time_budget import TimeBudget
from cardlab.tuning.objective import Objective

_log = logging.getLogger("cardlab")

_CHECKPOINT_FORMAT = 2
_SECONDS_BETWEEN_CHECKPOINTS = 5.0
_LONGEST_MIXED = 6  # choices of a seat: in a game so short, an opponent can learn every habit
_PLAYER = "player."  # in a checkpoint, starts the names of the weights that play the next step


@dataclass
class TrainingStatus:
    generation: int = 1
    steps: int = 0
    """The steps of this generation that the learner has finished."""
    positions: int = 0
    """Those of the whole run."""
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    losses: list[tuple[float, float]] = field(default_factory=list)
    """The value and policy losses of each of those steps."""
    asked: int = 0
    """The positions that those steps were to play."""
    games: int = 0
    """The games in them."""
    playing: LearnerStats | None = None
    """The learner's figures, as they were with the weights that play the next step."""


class Training:
    def __init__(
        self,
        runner: Runner,
        plan: Plan,
        encoder: Encoder,
        folder: Path,
        command: Callable[[int], str],
    ) -> None:
        """`command` gives the command that trains so many generations."""
        self._runner, self._plan, self._folder, self._command = runner, plan, folder, command
        self._game = plan.games[0]
        self._encoder, self._device = encoder, best_device()
        self._player: dict[str, Tensor] = {}
        self._status = TrainingStatus()
        if (folder / LEARNER_NAME).exists():
            self._load_checkpoint()
        else:
            self._learner = self._new_learner(usual_widths(plan.width))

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
                number, old = len(self._history) + 1, self._status
                if old.generation != number or old.playing is None:
                    self._status = TrainingStatus(
                        number, 0, old.positions, old.seconds, old.cpu_seconds
                    )
                    self._take_latest_weights()
                self._learn(number)
                self._run_gate(number)
                self._runner.store.keep_so_far(self._result().to_dict())
        return self._result()

    def _new_learner(self, widths: tuple[int, ...]) -> Learner:
        encoder = self._encoder
        shapes = layer_shapes(encoder.view_size, encoder.action_size, widths, encoder.hidden_size)
        return Learner(shapes, self._plan.seed, self._device)

    def _take_latest_weights(self) -> None:
        self._player = self._learner.latest_weights()
        self._status.playing = replace(self._learner.stats)

    def _load_checkpoint(self) -> None:
        with read_checkpoint(self._folder / LEARNER_NAME, _CHECKPOINT_FORMAT) as (arrays, header):
            tensors = {name: from_numpy(array) for name, array in arrays.items()}
            status = self._status = TrainingStatus(**header["standing"])
            with gpu_faults_explained():
                self._learner = self._new_learner(widths_of(tensors, "last."))
                self._learner.restore(tensors, LearnerStats(**header["course"]))
            if header["format"] == 1:
                self._learner.migrate_from_format_1(status.positions)
            else:
                status.playing = LearnerStats(**header["standing"]["playing"])
        names = (name for name in tensors if name.startswith(_PLAYER))
        self._player = {name.removeprefix(_PLAYER): tensors[name] for name in names}

    def _save_checkpoint(self) -> None:
        tensors = self._learner.state() | {_PLAYER + k: v for k, v in self._player.items()}
        arrays = {name: tensor.numpy() for name, tensor in tensors.items()}
        header = {"course": self._learner.stats, "standing": self._status}
        write_checkpoint(self._folder / LEARNER_NAME, _CHECKPOINT_FORMAT, arrays, **header)

    def _check_promoted(self) -> None:
        if not self._promoted():
            return
        path = self._folder / MODEL_NAME
        own = {self._digest}
        if self._status.generation > len(self._history):  # it may have been cut off in promotion
            own.add(self._average_model(self._status.generation).digest)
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
        status = self._status
        size, tasks = self._start_step(status.steps, status.asked)
        while tasks:
            asked, playing = status.asked + size, tasks
            self._take_latest_weights()
            size, tasks = self._start_step(status.steps + 1, asked)
            while wait(playing, 0.5).not_done:
                self._report()
            played = experience.joined([task.result() for task in playing])
            status.losses.append(self._learner.fit(played))
            status.steps, status.asked = status.steps + 1, asked
            status.positions = self._learner.stats.positions
            status.games += played.games
            status.cpu_seconds += played.cpu_seconds
            status.seconds = self._time.spent
            if self._time.save_is_due(_SECONDS_BETWEEN_CHECKPOINTS) or not tasks:
                self._save_checkpoint()
            self._report()

    def _start_step(self, step: int, asked: int) -> tuple[int, list[Future[Experience]]]:
        """Return the positions and the tasks of a generation's next step, if it has one."""
        plan, number, stats = self._plan, self._status.generation, self._status.playing
        assert stats is not None
        left, schedule = plan.positions(number) - asked, stats.schedule
        if left <= 0:
            return 0, []
        size = left // max(round(left / schedule.step), 1)
        model = self._model(self._player, number, stats, stats.temperature)
        return size, [
            self._runner.submit(
                game,
                experience.play,
                *(game, plan.bot, model, schedule, (plan.seed, number, step, n), count),
            )
            for n, (game, count) in enumerate(plan.tasks(size, step))
        ]

    def _run_gate(self, number: int) -> None:
        path, model = self._folder / MODEL_NAME, self._average_model(number)
        candidate, incumbent = self._with_model(model, number), self._baseline
        if self._promoted():
            incumbent = self._with_model(ModelFile.read(path), self._promoted())
        players = (candidate, incumbent, self._baseline)
        self._runner.specs = self._opponents | {spec.name: spec for spec in players}
        games = self._plan.gate_games(self._status.games, first=not self._promoted())
        gate = GateRunner(self._runner, self._plan, number, games)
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

    def _average_model(self, number: int) -> ModelFile:
        stats = self._learner.stats
        mixes = teams_of(self._game).count == 2 and stats.length < _LONGEST_MIXED
        return self._model(self._learner.weights(), number, stats, stats.temperature * mixes)

    def _model(
        self, weights: dict[str, Tensor], number: int, stats: LearnerStats, temperature: float
    ) -> ModelFile:
        origin = Provenance.of(self._game, self._command(number))
        if len(self._plan.games) > 1:
            settings = {name: value for name, value in origin.settings.items() if name != "players"}
            origin = replace(origin, settings=settings)
        about = metadata(
            origin, *self._metadata_bot(), self._encoder.layout, stats.scale, temperature
        )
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
