"""Describe a costly decision for a person: the position, the two moves, and how to replay it."""

from __future__ import annotations

import shlex
from pathlib import Path

from cardlab.formats.view_text import event_lines, table_lines
from cardlab.reviewing.decision_kinds import kinds_of
from cardlab.reviewing.findings import CostlyDecision
from cardlab.reviewing.judging import ReviewPlan
from cardlab.reviewing.position import position_after
from cardlab.reviewing.scheduler import Costly
from cardlab.stats.intervals import critical_value

_EVENTS = 4
_SEEN_ON_THE_TABLE = "round_started", "moved", "shown", "clued"


def describe_decision(plan: ReviewPlan, costly: Costly, folder: Path) -> CostlyDecision:
    played, decision, loss = costly
    game, move, seat = plan.game, decision["move"], decision["seat"]
    view = position_after(game.start(plan.seed, played.deal), played.actions[:move], seat)[-1]
    players = ["partner" if at in played.seats else "opponent" for at in range(game.seats)]
    players[seat] = "the bot"
    events = [event for event in view.events() if event.kind not in _SEEN_ON_THE_TABLE]
    told = [line for event in events[-_EVENTS:] for line in event_lines(view, [event], players)]
    margin = critical_value(max(loss.deals - 1, 1)) * loss.error
    label = kinds_of(game).label
    place = {"--game": played.number, "--seat": seat, "--move": move}
    flags = [str(word) for flag in place.items() for word in flag]
    return CostlyDecision(
        deal=played.deal,
        move=move,
        seat=seat,
        kind=decision["kind"],
        played=label(view, played.actions[move]),
        better=label(view, decision["better"]),
        loss=loss.mean,
        loss_ci=(loss.mean - margin, loss.mean + margin),
        position=[*told, *table_lines(view, players)],
        replay=shlex.join(["cardlab", "replay", str(folder), *flags]),
    )
