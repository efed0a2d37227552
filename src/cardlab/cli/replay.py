"""Show a stored game: whole, or a step at a time."""

from __future__ import annotations

import contextlib
import re

from cardlab.cli.screen import LEGEND, Screen
from cardlab.core.options import show
from cardlab.exports.replay import Replay, ReplayStep
from cardlab.formats import view_text
from cardlab.loading.teams import teams_of

_KEYS = "Enter: next; b: back; a number: that move; end; seat N or all: whose view; q: quit"


def print_whole(screen: Screen, replay: Replay, seat: int | None, first: int) -> None:
    table: list[str] = []
    for step in replay.steps(seat, first):
        table = _show(screen, replay, step, table)


def step_through(screen: Screen, replay: Replay, seat: int | None, first: int) -> None:
    screen.say(_KEYS, "dim")
    place: tuple[int, int | None] | None = first, seat
    with contextlib.suppress(EOFError):
        while place is not None:
            number, seat = place
            _show(screen, replay, next(replay.steps(seat, number)), [])
            place = _next_place(screen, replay, number, seat)


def introduce(screen: Screen, replay: Replay, seat: int | None, count: int) -> None:
    stored = replay.stored
    screen.say(
        f"{replay.game.name}, game {stored.number} (--game takes 0 to {count - 1}):"
        f" {' against '.join(stored.players)}; seed {replay.seed}, deal {stored.deal}",
        "bold",
    )
    screen.say("Every card is face up." if seat is None else f"Seat {seat}'s view. {LEGEND}", "dim")


def _next_place(
    screen: Screen, replay: Replay, number: int, seat: int | None
) -> tuple[int, int | None] | None:
    """Return the move and the seat to show next, or None to stop."""
    steps = {"": 1, "n": 1, "next": 1, "b": -1, "back": -1, "end": replay.moves - number}
    while True:
        typed = screen.ask("> ").lower()
        if typed in ("q", "quit", "exit"):
            return None
        if typed in ("a", "all"):
            return number, None
        if chosen := re.fullmatch(r"s(?:eat)? *(\d{1,9})", typed):
            if int(chosen[1]) < replay.game.seats:
                return number, int(chosen[1])
            screen.say(f"The seats are 0 to {replay.game.seats - 1}.")
        elif typed in steps or re.fullmatch(r"\d{1,9}", typed):
            wanted = number + steps[typed] if typed in steps else int(typed)
            if 0 <= wanted <= replay.moves:
                return wanted, seat
            screen.say(f"The moves are 0 to {replay.moves}; q quits.")
        else:
            screen.say(_KEYS)


def _show(screen: Screen, replay: Replay, step: ReplayStep, last_table: list[str]) -> list[str]:
    """Print a step, with its table unless that is unchanged, and return the table."""
    view, stored = step.view, replay.stored
    players = stored.players
    title = "The deal"
    if step.mover is not None:
        mover = view_text.seat_names(view, players)[step.mover]
        title = f"Move {step.number} of {replay.moves}, {mover}"
    screen.say()
    screen.say(f"{title}: {step.action}" if step.action else title, "bold")
    if step.notes:
        notes = (
            f"{k} {f'{v:.4g}' if type(v) is float else show(v)}" for k, v in step.notes.items()
        )
        screen.block([f"its notes: {', '.join(notes)}"], "dim")
    events = [event for event in step.events if not (step.action and event.kind == "acted")]
    screen.block(view_text.event_lines(view, events, players), "italic")
    table = view_text.table_lines(view, players)
    if table != last_table:
        screen.block(table)
    if step.number == replay.moves:
        screen.say()
        screen.say("The game is over." if view.is_over() else "A bot forfeited here.", "bold")
        names = view_text.seat_names(view, players)
        together = teams_of(replay.game).cooperative
        screen.block(view_text.result_lines(names, stored.ranks, stored.payoffs, together))
    return table
