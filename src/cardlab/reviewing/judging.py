"""What a worker does for a review: judge some finished games, or value a decision again."""

from __future__ import annotations

import contextlib
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict, TypeVar

from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.core.rng import Rng
from cardlab.core.state import as_action
from cardlab.loading.bot_specs import BotSpec
from cardlab.loading.fallback import rated
from cardlab.loading.isolation import Isolation, isolated
from cardlab.reviewing.decision_kinds import DecisionKinds, kinds_of
from cardlab.reviewing.judge import Judge
from cardlab.reviewing.position import position_after
from cardlab.user_code.user_file import explain

T = TypeVar("T")

_DEALS_A_DECISION = 8


@dataclass(frozen=True)
class ReviewPlan:
    game: Game
    seed: str
    judge: BotSpec | None
    """The bot that picks the better move. With None, a search does."""
    playout: BotSpec
    """It plays on for the bot and its partners."""
    partner: BotSpec
    """The bot itself or, if that is too slow to imagine, a stand-in."""
    opponent: BotSpec
    """Likewise, for the opponents."""
    decisions_valued: int
    """The most in one game."""
    block_deals: int

    def judge_for(self, seats: Sequence[int]) -> Judge:
        future, past = (
            [own if seat in seats else self.opponent for seat in range(self.game.seats)]
            for own in (self.playout, self.partner)
        )
        return Judge(self.game, future, past)


@dataclass(frozen=True)
class PlayedGame:
    number: int
    """As `replay` counts the run's games."""
    deal: int
    seats: tuple[int, ...]
    """Those that the bot held."""
    actions: Sequence[int]
    stand_ins: frozenset[int]
    """The moves that a contest's rules made for a bot that had failed."""

    @property
    def key(self) -> str:
        return f"deal {self.deal} seat {self.seats[0]}"


class Disagreement(TypedDict):
    """A decision at which the judge would have played otherwise."""

    move: int
    seat: int
    better: int
    kind: str
    change: str
    loss: float
    real_loss: float
    """On the cards as they really lay. It serves only to check the judge."""


class JudgedGame(TypedDict):
    counts: dict[str, int]
    """The bot's decisions, by kind."""
    disagreements: list[Disagreement]
    weight: float
    """The number of decisions that each valued one stands for."""
    playouts: int
    faults: dict[str, str]
    cpu_seconds: float


JudgedDeal = list[tuple[PlayedGame, JudgedGame]]
"""A deal's games: one for each seating."""


def judge_games(plan: ReviewPlan, games: Sequence[PlayedGame]) -> list[JudgedGame]:
    kinds = kinds_of(plan.game)
    return _each(plan, games, lambda played: _judge_game(plan, kinds, played))


def value_again(
    plan: ReviewPlan, played: PlayedGame, decision: Disagreement, deals: int, stage: str
) -> list[dict[str, Any]]:
    """Return, in a list of one, a decision's `Loss` on deals that only this `stage` uses."""

    def value(_: PlayedGame) -> dict[str, Any]:
        move, start = decision["move"], plan.game.start(plan.seed, played.deal)
        position = position_after(start, played.actions[:move], decision["seat"])
        moves, seed = (played.actions[move], decision["better"]), (plan.seed, played.key, move)
        return vars(plan.judge_for(played.seats).loss(position, *moves, deals, (stage, seed)))

    return _each(plan, [played], value)


def _each(
    plan: ReviewPlan, games: Sequence[PlayedGame], work: Callable[[PlayedGame], T]
) -> list[T]:
    """Work on each game by itself, so that it does not matter which games share a worker."""

    def work_on_all(isolation: Isolation) -> list[T]:
        results = []
        for played in games:
            isolation.reset(plan.seed, played.key)
            try:
                results.append(work(played))
            except UserError:
                raise
            except (Exception, SystemExit) as error:
                where = f"seed {plan.seed}, deal {played.deal}"
                raise UserError(f"the judge failed ({where}): {explain(error)}") from error
        return results

    specs = {s.name: s for s in (plan.judge, plan.playout, plan.partner, plan.opponent) if s}
    with contextlib.redirect_stdout(sys.stderr), rated():
        return isolated(plan.game, list(specs.values()), work_on_all)


def _judge_game(plan: ReviewPlan, kinds: DecisionKinds, played: PlayedGame) -> JudgedGame:
    started, rng = time.process_time(), Rng((plan.seed, played.key))
    counts, undecided = _go_through(plan, kinds, played)
    rng.shuffle(undecided)
    chosen, judge = sorted(undecided[: plan.decisions_valued]), plan.judge_for(played.seats)
    disagreements: list[Disagreement] = []
    for move, seat, kind, advised in chosen:
        state, action = plan.game.start(plan.seed, played.deal), played.actions[move]
        position = position_after(state, played.actions[:move], seat)
        view, seed = position[-1], (plan.seed, played.key, move)
        better = judge.search(position, action, seed) if advised is None else advised
        if better != action:
            disagreements.append(
                Disagreement(
                    move=move,
                    seat=seat,
                    better=int(better),
                    kind=kind,
                    change=kinds.change(view, action, better),
                    loss=judge.loss(position, action, better, _DEALS_A_DECISION, seed).mean,
                    real_loss=judge.gap(state, view, action, better, rng),
                )
            )
    return JudgedGame(
        counts=counts,
        disagreements=disagreements,
        weight=len(undecided) / max(len(chosen), 1),
        playouts=judge.playouts.count,
        faults=judge.playouts.faults,
        cpu_seconds=time.process_time() - started,
    )


def _go_through(
    plan: ReviewPlan, kinds: DecisionKinds, played: PlayedGame
) -> tuple[dict[str, int], list[tuple[int, int, str, int | None]]]:
    """Count the bot's decisions, and list those that may have lost something.

    A bot that judges is asked at every move, as it would be in a game of its own.
    """
    state, spec = plan.game.start(plan.seed, played.deal), plan.judge
    stream = "judge", plan.seed, played.key
    advisers = {seat: spec.make(plan.game, (stream, seat)) for seat in played.seats if spec}
    counts: dict[str, int] = {}
    undecided = []
    for move, action in enumerate(played.actions):
        if (seat := state.to_move()) in played.seats:
            view = state.view(seat)
            legal = view.legal_actions()
            advised = as_action(advisers[seat].act(state.view(seat))) if spec else None
            if spec and advised is not None and advised not in legal:
                name = plan.game.action_label(advised)
                raise UserError(f"the judge {spec.name} chose {name}, which is not legal")
            if len(legal) > 1 and move not in played.stand_ins:
                kind = kinds.kind(view, action)
                counts[kind] = counts.get(kind, 0) + 1
                undecided += [(move, seat, kind, advised)] if advised != action else []
        state.apply(action)
    return counts, undecided
