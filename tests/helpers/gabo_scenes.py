"""Games of Gabo from a stacked deck, played by the names of the actions."""

from __future__ import annotations

import functools
from typing import Any

import cardlab
from cardlab.games.gabo.constants import END_OF_ACTIONS


@functools.cache
def action_numbers() -> dict[str, int]:
    game = cardlab.load_game("gabo")
    return {game.action_name(action): action for action in range(END_OF_ACTIONS)}


def card_names(game: cardlab.Game, cards: list[int]) -> list[str]:
    """Return the names of cards, with "-" for a hole and "?" for a hidden card."""
    marks = {cardlab.EMPTY: "-", cardlab.HIDDEN: "?"}
    return [marks.get(card) or game.card_name(card) for card in cards]


def zone(state: cardlab.State, name: str, seat: int = 0) -> list[str]:
    """Return what a zone truly holds, bottom first."""
    return card_names(state.game, state.table.cards(state.table.zone(name, seat)))


class Scene:
    """One round, unless `max_rounds` says otherwise. Seat 0 starts, and `deck` is top first."""

    def __init__(
        self, *hands: str, pile: str = "6s", deck: str = "", seed: int = 0, **settings: Any
    ) -> None:
        size = len(hands[0].split())
        usual = {"players": len(hands), "hand": size, "peeks": min(size, 2), "max_rounds": 1}
        self.game = cardlab.load_game("gabo", **usual | settings)
        self.top = [self.game.card(name) for name in " ".join((*hands, pile, deck)).split()]
        self.restart(seed)

    def restart(self, seed: int) -> Scene:
        self.state = self.game.start(seed, decks={0: self.top})
        return self

    def play(self, *names: str, ms: int | None = None) -> Scene:
        for name in names:
            self.state.apply(action_numbers()[name], reaction_ms=ms)
        return self

    def pass_on(self) -> Scene:
        """Decline every ability, claim and gift until the next turn starts."""
        while "pass" in self.legal():
            self.play("pass")
        return self

    def idle(self, turns: int = 1) -> Scene:
        """Play turns in which the drawn card is discarded and nobody does anything else."""
        for _ in range(turns):
            self.play("draw", "discard").pass_on()
        return self

    def legal(self) -> set[str]:
        return {self.game.action_name(action) for action in self.state.legal_actions()}

    def hand(self, seat: int) -> str:
        return " ".join(zone(self.state, "slots", seat))

    def sees(self, viewer: int, owner: int) -> str:
        return " ".join(card_names(self.game, self.state.view(viewer).cards("slots", owner)))

    def top_discard(self) -> str:
        return zone(self.state, "pile")[-1]

    def scores(self) -> list[int]:
        return list(self.state.view(0).scores)

    def heard(self, viewer: int, *kinds: str) -> list[tuple[str, int | None, str | None]]:
        """Return the kind, seat and card of each event of these kinds that a seat was told."""
        return [
            (e.kind, e.seat, None if e.card is None else card_names(self.game, [e.card])[0])
            for e in self.state.view(viewer).events()
            if e.kind in kinds
        ]

    def choice(self, bot: str | cardlab.Bot) -> str:
        """Return what a bot would do in the seat to move."""
        if isinstance(bot, str):
            bot = cardlab.load_bot(self.game, bot)
        return self.game.action_name(bot.act(self.state.view(self.state.to_move())))
