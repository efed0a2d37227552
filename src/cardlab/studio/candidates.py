"""The ways to make a candidate: solving, tuning, self-play and search. Each says if it suits."""

from __future__ import annotations

import importlib.util
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cardlab.api.solving import solve
from cardlab.api.training import train
from cardlab.api.tuning import tune
from cardlab.core.errors import UserError
from cardlab.core.game import RANDOM, Game
from cardlab.core.options import Value
from cardlab.loading.bot_specs import parse_spec
from cardlab.loading.teams import teams_of
from cardlab.results.tally import JsonRecord
from cardlab.runs.kinds import MODEL_NAME
from cardlab.solver.size import MOST_POSITIONS, refuse_if_large, require_two_seats
from cardlab.studio.champion_context import Candidate, ChampionContext, Json
from cardlab.studio.timing import Cost

# Shares of the time that is left when each step begins.
_SOLVING, _TUNING, _TRAINING = 0.4, 0.15, 0.3
_POSITIONS_A_SECOND = 5000  # that a tree is listed at, with rules in plain Python
_SOLVED = 0.001
_FEWEST_TUNING_GAMES = 3000
# What the first generations of self-play need, PyTorch's start included.
_LEAST_TRAINING_SECONDS, _GATE_GAMES = 45, 1500
_TRIAL_SIMULATIONS, _FEWEST_SIMULATIONS, _MOST_SIMULATIONS = 48, 16, 100_000
# A search may think for as long as leaves time to rate it over this many games, up to a limit.
_GAMES_TO_RATE, _FEWEST_GAMES_TO_RATE, _LONGEST_MOVE = 4000, 200, 1.0


@dataclass(frozen=True)
class SearchCandidate:
    """A searching bot, all but for its number of simulations."""

    name: str
    about: str
    bot: str
    params: dict[str, Value]


def solve_candidate(context: ChampionContext, typical: Cost) -> tuple[Candidate | None, bool]:
    """Return an equilibrium if the game is small, and whether no bot can hope to beat it."""
    game, minutes = context.game, context.minutes("solve", _SOLVING)

    def attempt() -> JsonRecord:
        require_two_seats(game)
        if teams_of(game).cooperative:
            raise UserError("an equilibrium of a cooperative game may score badly")
        refuse_if_large(game, min(round(30 * minutes * _POSITIONS_A_SECOND), MOST_POSITIONS))
        arguments = context.run_arguments("solve")
        return solve(game, method="dcfr", until=_SOLVED, minutes=minutes / 2, **arguments)

    if not (result := _try_step(context, "solve", attempt)):
        return None, False
    # The solver plays for the payoff, and a game may count wins instead.
    unbeatable = result["exploitability"] <= _SOLVED and game.objective == "payoff"
    return context.timed(
        "equilibrium", result["spec"], "the solver's strategy", typical
    ), unbeatable


def tune_candidate(
    context: ChampionContext, best: Candidate, rivals: Sequence[Candidate]
) -> Candidate | None:
    """Fit the best quick bot's numbers: to the game's field or, without one, to `rivals`."""
    game, minutes = context.game, context.minutes("tune", _TUNING)

    def attempt() -> JsonRecord:
        if not context.read(best.spec).kind.PARAMETERS:
            raise UserError(f"{best.name} has no number to fit")
        if 60 * minutes * context.workers < _FEWEST_TUNING_GAMES * game.seats * best.seconds:
            raise UserError(f"{best.name} plays too few games in the time")
        against = (
            None if game.field or teams_of(game).cooperative else [rival.spec for rival in rivals]
        )
        arguments = context.run_arguments("tune") | dict(context.where)
        return tune(game, best.spec, against=against, minutes=minutes, **arguments)

    if not (result := _try_step(context, "tune", attempt)):
        return None
    return Candidate("tuned", result["spec"], f"{best.name}, with its numbers fitted", best.seconds)


def train_candidate(
    context: ChampionContext, playout: Candidate, typical: Cost
) -> SearchCandidate | None:
    """Train a model, and return the search that it guides if it passed the gate."""
    game, minutes = context.game, context.minutes("train", _TRAINING)
    params: dict[str, Value] = {"playout": playout.spec} if game.trainee == Game.trainee else {}

    def attempt() -> JsonRecord:
        if importlib.util.find_spec("torch") is None:
            raise UserError("it needs PyTorch, the train extra: pip install '.[train]' in a clone")
        trainee = parse_spec(game, game.trainee, bare=True).changed(game, params)
        seconds = context.log.once(
            "cost of training", lambda: context.cost(trainee, typical).seconds
        )
        needed = _LEAST_TRAINING_SECONDS + _GATE_GAMES * game.seats * seconds / context.workers
        if 60 * minutes < needed:
            budget = math.ceil(needed / _TRAINING / 60)
            raise UserError(f"it would need a budget of {budget:,} minutes or more")
        arguments = context.run_arguments("train") | dict(context.where)
        return train(
            game, context.write("trainee", game.trainee, params), minutes=minutes, **arguments
        )

    if not (result := _try_step(context, "train", attempt)) or not result["promoted"]:
        return None
    params |= {"model": str(context.folder / "train" / MODEL_NAME), "deals": 0}
    return SearchCandidate(
        "learnt", "search guided by a model from self-play", game.trainee, params
    )


def _try_step(
    context: ChampionContext, name: str, attempt: Callable[[], JsonRecord]
) -> Json | None:
    """Return a method's result. If it refuses the game or the time, the others go on without it."""

    def outcome() -> Json | str:
        try:
            return attempt().to_dict()
        except UserError as error:
            return str(error).partition("; ")[0]  # the rest is a hint for another command

    result = context.log.once(name, outcome)
    context.end_step(
        name, f"left out, as {result}" if isinstance(result, str) else result["summary"]
    )
    return None if isinstance(result, str) else result


def searchers(playout: Candidate) -> list[SearchCandidate]:
    """Return both searches with the best quick bot's playouts, and one with random ones."""
    found = [
        SearchCandidate(
            bot, f"{bot} with playouts by {playout.name}", bot, {"playout": playout.spec}
        )
        for bot in ("search", "ismcts")
    ]
    if playout.spec != RANDOM.name:
        found.append(SearchCandidate("ismcts-random", "ismcts with random playouts", "ismcts", {}))
    return found


def size_searches(
    context: ChampionContext,
    found: Sequence[SearchCandidate],
    typical: Cost,
    ms: float | None,
    *,
    needed: bool,
) -> list[Candidate]:
    """Give each search the simulations that fit the same time. Leave out any that cannot.

    If one is `needed`, as nothing else is better than random play, the quickest stays in any case.
    """
    game, choices = context.game, max(typical.choices, 1.0)

    def decide() -> list[Json]:
        in_all = context.log.budget.left * context.workers / game.seats
        each = min(in_all / _GAMES_TO_RATE, _LONGEST_MOVE * choices)
        each = each if ms is None else ms / 1000 * choices
        fits = [
            (searcher, *_simulations_for(context, searcher, each, typical)) for searcher in found
        ]
        kept = [fit for fit in fits if ms is not None or fit[2] <= in_all / _FEWEST_GAMES_TO_RATE]
        if needed and not kept:
            kept = [min(fits, key=lambda fit: fit[2])]
            _refuse_if_too_slow(context, kept[0][2])
        rows = []
        for searcher, simulations, seconds in kept:
            params = searcher.params | {"simulations": simulations}
            spec = context.write(searcher.name, searcher.bot, params)
            about = f"{searcher.about}; {simulations:,} simulations a move"
            rows.append(vars(Candidate(searcher.name, spec, about, seconds)))
        return rows

    candidates = [Candidate(**row) for row in context.log.once("search", decide)]
    if candidates:
        move_ms = 1000 * max(candidate.seconds for candidate in candidates) / choices
        names = ", ".join(candidate.name for candidate in candidates)
        context.end_step("search", f"{names}, at up to {float(f'{move_ms:.2g}'):g} ms a move")
    else:
        context.end_step("search", "left out, as it plays too few games in the time to be rated")
    return candidates


def _refuse_if_too_slow(context: ChampionContext, seconds: float) -> None:
    if context.shortest_ladder([seconds, 0.0]) > context.log.budget.seconds:
        minutes = math.ceil(
            _FEWEST_GAMES_TO_RATE * context.game.seats * seconds / context.workers / 60
        )
        raise UserError(
            f"that is too little time to rate any search in {context.game.name}; give it --minutes"
            f" {minutes} or more, or a quick bot of your own in --bots"
        )


def _simulations_for(
    context: ChampionContext, searcher: SearchCandidate, seconds: float, typical: Cost
) -> tuple[int, float]:
    """Return the simulations at which a seat's game costs about `seconds`, and that cost."""
    spec = context.read(searcher.bot).changed(context.game, searcher.params)
    simulations, cost = _TRIAL_SIMULATIONS, 0.0
    for _ in range(2):  # a search has a fixed cost too, which the second look allows for
        tried = simulations
        cost = context.cost(spec.changed(context.game, {"simulations": tried}), typical).seconds
        simulations = int(float(f"{tried * seconds / cost:.2g}"))
        simulations = min(max(simulations, _FEWEST_SIMULATIONS), _MOST_SIMULATIONS)
        cost *= simulations / tried
        if simulations < tried:
            break
    return simulations, cost
