"""A whole game as text, so that any change in a game's behaviour shows as a diff."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from cardlab.core.game import Game
from cardlab.core.options import show
from cardlab.formats.view_text import EventReader, event_text
from cardlab.loading.bot_specs import load_bot


def playthrough(game: Game, bots: Sequence[str], seed: int | str = 0) -> str:
    """Return each move of deal 0, with what every seat then sees and has been told."""
    settings = " ".join(f"{name}={show(value)}" for name, value in game.settings.items())
    lines = [f"{game.name}, rules version {game.rules_version} {settings}".rstrip()]
    lines.append(f"seed {seed}, bots {' '.join(bots)}")
    players = [load_bot(game, bot, seat) for seat, bot in enumerate(bots)]
    state = game.start(seed)
    readers = [EventReader(state, seat) for seat in range(game.seats)]
    lines += _what_seats_know(game, readers)
    while not state.is_over():
        seat = state.to_move()
        action = players[seat].act(state.view(seat))
        choices = len(state.legal_actions())
        lines.append(f"seat {seat}: {game.action_name(action)} (of {choices})")
        state.apply(action)
        lines += _what_seats_know(game, readers)
    lines.append(f"payoffs {state.payoffs()}, ranks {state.ranks()}")
    return "\n".join(lines) + "\n"


def _what_seats_know(game: Game, readers: list[EventReader]) -> Iterator[str]:
    for seat, reader in enumerate(readers):
        view, new_events = reader.look()
        if new_events:
            yield f"  {seat} hears {'; '.join(event_text(game, event) for event in new_events)}"
            zones = (
                f"{name} {_cards_text(game, view.table.cards(zone))}"
                for zone, name in enumerate(game.layout.names)
                if view.table.size(zone)
            )
            yield f"  {seat} sees {' | '.join(zones)}"


def _cards_text(game: Game, cards: list[int]) -> str:
    shown = 8
    names = " ".join(game.card_name(card) for card in cards[-shown:])
    if len(cards) <= shown:
        return names
    return f"({len(cards)}) .. {' '.join(names.split()[-2:])}"
