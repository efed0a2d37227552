"""Games of a model against itself, recorded as a row for each view with a choice and each action.

A stretch of play runs to where the game's guide stops, or to the game's end.
"""

from __future__ import annotations

from typing import Any, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from cardlab.core.events import NONE, Log
from cardlab.core.layout import HIDDEN
from cardlab.core.rng import Rng
from cardlab.core.state import View
from cardlab.nn.defaults.hidden_card_features import HiddenCardFeatures
from cardlab.nn.encoder import Batch
from cardlab.nn.inference import Inference, draw, total_odds
from cardlab.search.checked_guide import CheckedGuide
from cardlab.search.playout import Playout
from cardlab.search.playout_bots import PlayoutBots

GUESSES: Final = 2  # about hidden cards, for each view
_LONGEST_GAME: Final = 20_000  # moves


@final
class SelfPlay:
    """`params` are those of a searching bot with a model."""

    def __init__(self, game: Any, guide: Any, params: dict[str, Any], seed: object) -> None:
        inference = Inference(game, params["model"])
        players, rng = PlayoutBots(game, params["playout"], inference), Rng(seed)
        root = game.start().view(0)
        self._rng: Final = rng
        self._inference: Final = inference
        self._playout: Final = Playout(root, CheckedGuide(guide, params), players, rng, False)
        self._longest: Final[i64] = min(game.move_limit - 1, _LONGEST_GAME)
        self._latest: Final = vec[i64]([NONE for _ in range(game.seats)])  # position, by seat
        self._hidden_places: Final = Log()
        self._hidden_cards: Final = Log()
        self._true_copies: Final = vec[i64]([0] * len(game.layout.cards))

        # The caller may empty these two between calls of `play`.
        self.batch: Final = Batch()
        self.guesses: Final = Batch()
        """Each row is two hidden cards in their true places, less the two the other way round."""
        # For each position.
        self.chosen: Final = Log()
        """The position of the action among the view's."""
        self.later: Final = Log()
        """The seat's next position or, if its stretch ended first, minus the moves until then."""
        self.chances = vec[float]()
        self.values = vec[float]()
        self.results = vec[float]()
        """How the stretch ended for the seat, given at its last position."""
        self.games: i64 = 0

    def play(self, positions: i64) -> None:
        """Play whole stretches until so many positions have been recorded in all."""
        playout = self._playout
        while self.chosen.size < positions and self.games < positions:
            if self.games == 0 or playout.moves_played() >= self._longest or not playout.resume():
                playout.start_game(self.games)
                self.games += 1
            while not playout.ended and playout.moves_played() < self._longest:
                view = playout.listed_view()
                playout.play_chosen(view, self._decide(view))
            for seat in range(len(self._latest)):
                last, self._latest[seat] = self._latest[seat], NONE
                if last != NONE:
                    self.later.items[last] = -playout.moves_played()
                    self.results[last] = (
                        playout.values[seat] if playout.ended else self.values[last]
                    )

    def _decide(self, view: View) -> i64:
        inference = self._inference
        actions = inference.encoder.actions(view)
        if len(actions) == 1:
            return actions[0]
        scores = inference.evaluate(view, actions)
        temperature = inference.temperature(view)
        chosen = draw(scores, temperature, self._rng)
        self.batch.extend(inference.decision.batch)
        chance = 1.0 / total_odds(scores, scores[chosen + 1], temperature)
        self._record(view, chosen, chance, scores[0])
        return actions[chosen]

    def _record(self, view: View, chosen: i64, chance: float, value: float) -> None:
        position = self.chosen.size
        if self._latest[view.seat] != NONE:
            self.later.items[self._latest[view.seat]] = position
        self._latest[view.seat] = position
        self.chosen.add(chosen)
        self.later.add(NONE)
        self.chances = append(self.chances, chance)
        self.values = append(self.values, value)
        self.results = append(self.results, 0.0)
        hidden = self._inference.encoder.hidden
        if hidden is not None:
            in_deck = self._find_hidden_cards(view)
            for _ in range(GUESSES):
                self._add_guess(hidden, in_deck)
                self.guesses.close_row(True)

    def _find_hidden_cards(self, view: View) -> i64:
        """List the view's hidden places with their true cards. Return how many are in the deck."""
        table, places, cards = view.table, self._hidden_places, self._hidden_cards
        layout, copies = table.layout, self._true_copies
        places.size = cards.size = 0
        in_deck: i64 = 0
        for zone in range(layout.zones):
            start, ordered = layout.start[zone], layout.ordered[zone]
            end, before = start + table.sizes[zone], places.size
            for place in range(start, end if layout.audience[zone] >> view.seat & 1 == 0 else 0):
                if table.card(place) == HIDDEN:
                    places.add(place)
                    if ordered:
                        cards.add(self._playout.true_card(place))
            if not ordered and places.size > before:  # the view has its cards in another order
                for place in range(start, end):
                    if table.card(place) >= 0:
                        copies[table.card(place)] += 1
                for place in range(start, end):
                    card = self._playout.true_card(place)
                    if copies[card]:
                        copies[card] -= 1
                    else:
                        cards.add(card)
            if zone == 0:
                in_deck = places.size
        return in_deck

    def _add_guess(self, hidden: HiddenCardFeatures, in_deck: i64) -> None:
        places, cards, row = self._hidden_places, self._hidden_cards, self.guesses.row
        if places.size == in_deck:
            return
        first = in_deck + self._rng.below(places.size - in_deck)
        second = self._rng.below(places.size)
        here, there = hidden.group_of(places.items[first]), hidden.group_of(places.items[second])
        if here != there and cards.items[first] != cards.items[second]:
            hidden.describe(here, cards.items[first], 1.0, row)
            hidden.describe(there, cards.items[second], 1.0, row)
            hidden.describe(here, cards.items[second], -1.0, row)
            hidden.describe(there, cards.items[first], -1.0, row)
