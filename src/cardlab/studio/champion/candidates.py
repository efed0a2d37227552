"""Candidates from solving and from tuning. Each method says if it does not suit the game."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from cardlab.api.solving import solve
from cardlab.api.tuning import tune
from cardlab.core.errors import UserError
from cardlab.loading.teams import teams_of
from cardlab.results.tally import JsonRecord
from cardlab.solver.size import MOST_POSITIONS, refuse_if_large, require_two_seats
from cardlab.studio.champion.context import Candidate, ChampionContext, Json
from cardlab.studio.champion.timing import Cost

_SOLVING = 0.4  # of the budget
_POSITIONS_A_SECOND = 5000  # that a tree is listed at, with rules in plain Python
_SOLVED = 0.001
_FEWEST_TUNING_GAMES = 3000


def solve_candidate(context: ChampionContext, typical: Cost) -> tuple[Candidate | None, bool]:
    """Return an equilibrium if the game is small, and whether no bot can hope to beat it."""
    game, minutes = context.game, _in_minutes(_SOLVING * context.log.budget.seconds)

    def method() -> JsonRecord:
        require_two_seats(game)
        if teams_of(game).cooperative:
            raise UserError("an equilibrium of a cooperative game may score badly")
        refuse_if_large(game, min(round(30 * minutes * _POSITIONS_A_SECOND), MOST_POSITIONS))
        arguments = context.run_arguments("solve")
        return solve(game, method="dcfr", until=_SOLVED, minutes=minutes / 2, **arguments)

    if not (result := _try_step(context, "solve", method)):
        return None, False
    # The solver plays for the payoff, and a game may count wins instead.
    unbeatable = result["exploitability"] <= _SOLVED and game.objective == "payoff"
    about = "the solver's strategy"
    return context.timed("equilibrium", result["spec"], about, typical), unbeatable


def tune_candidate(
    context: ChampionContext, best: Candidate, rivals: Sequence[Candidate], share: float
) -> Candidate | None:
    """Fit the best quick bot's numbers: to the game's field or, without one, to `rivals`.

    With no `share` of the time left, self-play has left the bot behind.
    """
    game, log = context.game, context.log
    minutes = log.settled("minutes to tune", _in_minutes(share * log.budget.left))
    specs = [result["spec"] for result in log.of_earlier_rounds("tune") if isinstance(result, dict)]
    earlier = specs[-1] if specs else ""

    def method() -> JsonRecord:
        if not context.read(best.spec).kind.PARAMETERS:
            raise UserError(f"{best.name} has no number to fit")
        if not share:
            raise UserError(f"self-play has already left {best.name} behind")
        if 60 * minutes * context.workers < _FEWEST_TUNING_GAMES * game.seats * best.seconds:
            raise UserError(f"{best.name} plays too few games in the time")
        against = (
            None if game.field or teams_of(game).cooperative else [rival.spec for rival in rivals]
        )
        arguments = context.run_arguments(f"tune{log.suffix}") | dict(context.where)
        start = earlier or best.spec
        return tune(game, start, against=against, minutes=minutes, **arguments)

    result = _try_step(context, "tune", method)
    spec = result["spec"] if result else earlier
    about = f"{best.name}, with its numbers fitted"
    return Candidate("tuned", spec, about, best.seconds) if spec else None


def _try_step(context: ChampionContext, name: str, method: Callable[[], JsonRecord]) -> Json | None:
    result = context.attempt(name, method)
    context.end_step(
        name, f"left out, as {result}" if isinstance(result, str) else result["summary"]
    )
    return None if isinstance(result, str) else result


def _in_minutes(seconds: float) -> float:
    return max(round(seconds / 60, 2), 0.01)
