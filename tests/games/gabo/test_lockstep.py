"""The engine and a plain model of the rules play the same moves, and must agree after each."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable
from typing import Any

import pytest
from gabo_reference import Card, Reference
from gabo_scenes import action_numbers, card_names, zone

import cardlab


class Lockstep:
    def __init__(self, game: cardlab.Game, seed: int) -> None:
        self.game = game
        self.rng = random.Random(seed)
        self.state = game.start(seed, deal=seed)
        self.model = Reference(
            game.settings,
            seed,
            lambda number: card_names(game, game.deck(seed, seed, number)),
            self._reshuffled,
        )
        quick = [name for name, entry in game.bots().items() if not entry.slow]
        self.bots = [
            cardlab.load_bot(game, self.rng.choice(quick), seed=seat) for seat in range(game.seats)
        ]

    def run(self, policy: Callable[[Lockstep], str]) -> int:
        """Play the game out, and return how many moves it took."""
        moves = 0
        while not self.state.is_over():
            self._compare_tables()
            if self.rng.random() < 0.1:
                self._compare_view(self.rng.randrange(self.game.seats))
            if self.rng.random() < 0.01:
                self._compare_refusals()
            name = policy(self)
            # No two seats share a remainder, so no two claims are within 80 ms.
            reaction_ms = 100 * self.model.to_move + 600 * self.rng.randrange(10)
            self.state.apply(action_numbers()[name], reaction_ms=reaction_ms)
            self.model.play(name, reaction_ms)
            moves += 1
        self._compare_tables()
        assert self.state.payoffs() == pytest.approx(self.model.payoffs())
        assert self.state.ranks() == self.model.ranks()
        worst, best = self.game.payoff_range()
        assert worst <= min(self.state.payoffs()) <= max(self.state.payoffs()) <= best
        assert moves <= self.game.move_limit
        return moves

    def _reshuffled(self) -> list[str]:
        """Return the engine's rebuilt deck, as it was before this move drew from it."""
        state = self.state
        view = state.view(0)
        same_round = state.round == self.model.round
        events = view.events() if same_round else view.closing_events()
        last = max(at for at, event in enumerate(events) if event.kind == "reshuffled")
        revealed = {e.source: e.card for e in events if e.kind == "revealed"}
        places = [e.target for e in events[last:] if e.kind == "penalised"]
        if not same_round:
            return card_names(self.game, [revealed[place] for place in places])
        penalties = card_names(self.game, [state.table.card(place) for place in places])
        return penalties + zone(state, "drawn") + zone(state, "deck")[::-1]

    def _zones(self) -> list[tuple[str, int, list[Any]]]:
        model = self.model
        rows = [("slots", seat, row) for seat, row in enumerate(model.rows)]
        return [
            ("deck", 0, model.deck[::-1]),
            ("pile", 0, model.pile),
            ("drawn", 0, model.drawn),
            *rows,
        ]

    def _compare_tables(self) -> None:
        state, model, table = self.state, self.model, self.state.table
        assert (state.to_move(), state.round) == (model.to_move, model.round)
        assert list(state.scores) == model.scores
        assert sorted(state.legal_actions()) == sorted(map(action_numbers().get, model.choices))
        for name, seat, cards in self._zones():
            assert zone(state, name, seat) == [card.name if card else "-" for card in cards]
        for seat in model.seats:
            for slot, card in model.held(seat).items():
                seen_by = table.seen_by(table.place(table.zone("slots", seat), slot))
                assert seen_by == sum(1 << viewer for viewer in card.seen)

    def _compare_view(self, viewer: int) -> None:
        def masked(card: Card | None) -> str:
            return "-" if card is None else card.name if viewer in card.seen else "?"

        view = self.state.view(viewer)
        imagined = self.game.imagine(view, cardlab.Rng(self.rng.random()))
        true: Counter[tuple[int, str]] = Counter()
        drawn: Counter[tuple[int, str]] = Counter()
        for name, seat, cards in self._zones():
            assert card_names(self.game, view.cards(name, seat)) == [masked(c) for c in cards]
            for card, guess in zip(cards, zone(imagined, name, seat), strict=True):
                if card:
                    true[card.shuffle, card.name] += 1
                    drawn[card.shuffle, guess] += 1
        # The cards of each reshuffle lie only in places that were filled from it.
        assert drawn == true
        assert imagined.view(viewer).key() == view.key()
        named = [event.card for event in view.events() if event.card is not None]
        assert set(card_names(self.game, named)) <= self.model.ever_seen[viewer] | {"?"}

    def _compare_refusals(self) -> None:
        numbers = action_numbers()
        allowed = {name for name, action in numbers.items() if self.state._why_not(action) is None}
        assert allowed == set(self.model.choices)


def anything(play: Lockstep) -> str:
    return play.rng.choice(list(play.model.choices))


def roster(play: Lockstep) -> str:
    seat = play.state.to_move()
    return play.game.action_name(play.bots[seat].act(play.state.view(seat)))


def cheat(*, call: float, match: float, guess: float) -> Callable[[Lockstep], str]:
    """Return a policy that sees every card, and calls, matches and guesses at these rates."""

    def policy(play: Lockstep) -> str:
        model, rng = play.model, play.rng
        if "call gabo" in model.choices and rng.random() < call:
            return "call gabo"
        if "draw" in model.choices and rng.random() < 0.7:
            return "draw"
        if "discard" in model.choices and rng.random() < 0.5:
            return "discard"
        claims = {name: spot for name, spot in model.choices.items() if name.startswith("claim")}
        if not claims:
            return rng.choice([name for name in model.choices if name != "call gabo"])
        rank = model.pile[-1].rank
        right = [name for name, (s, slot) in claims.items() if model.rows[s][slot].rank == rank]
        if right and rng.random() < match:
            return rng.choice(right)
        return rng.choice(list(claims)) if rng.random() < guess else "pass"

    return policy


SHARP = cheat(call=0.15, match=0.9, guess=0.03)
PATIENT = cheat(call=0.0, match=0.02, guess=0.02)
RECKLESS = cheat(call=0.0, match=0.0, guess=0.9)
CHURNING = cheat(call=0.0, match=1.0, guess=0.6)


def reached(policy: Callable[[Lockstep], str], moves: int, **settings: Any) -> set[str]:
    """Play whole games until `moves` are made, and return the branches of the rules they took."""
    game = cardlab.load_game("gabo", **settings)
    branches: Counter[str] = Counter()
    seed = 0
    while moves > 0:
        play = Lockstep(game, seed)
        moves -= play.run(policy)
        branches += play.model.reached
        seed += 1
    return set(branches)


@pytest.mark.parametrize("players", range(1, 7))
def test_random_play_follows_the_rules(players: int) -> None:
    assert {"failed call", "target"} <= reached(anything, 1000, players=players)


@pytest.mark.parametrize("players", range(1, 7))
def test_roster_play_follows_the_rules(players: int) -> None:
    assert {"look", "last round"} <= reached(roster, 1500, players=players, max_rounds=2)


@pytest.mark.parametrize(
    ("policy", "settings", "branches"),
    [
        (SHARP, {"hand": 2}, {"empty hand", "good call", "gift", "lapsed claim"}),
        (SHARP, {"players": 4, "hand": 1, "peeks": 1}, {"empty hand", "void call"}),
        (SHARP, {"players": 6, "target": 300}, {"look", "swap", "swap hands"}),
        (SHARP, {"players": 3, "hand": 2, "empty_hand_wins": False}, {"turn with no cards"}),
        (SHARP, {"players": 1, "hand": 1, "peeks": 0}, {"empty hand", "good call"}),
        (PATIENT, {"players": 3, "max_turns": 2, "seeded_discard": False}, {"turn limit"}),
        (PATIENT, {"players": 3, "max_rounds": 2}, {"second reshuffle", "turn limit"}),
        (RECKLESS, {"players": 2, "max_turns": 20}, {"12 cards", "reshuffle"}),
        (RECKLESS, {"players": 5}, {"12 cards", "no card to draw", "skipped penalty"}),
        (RECKLESS, {"players": 6, "hand": 8, "target": 500}, {"no card to draw", "reshuffle"}),
        (CHURNING, {"players": 2, "hand": 8, "max_rounds": 2}, {"full row"}),
        (CHURNING, {"players": 3, "permanent_holes": False, "max_turns": 15}, {"filled hole"}),
    ],
)
def test_rare_branches_follow_the_rules(
    policy: Callable[[Lockstep], str], settings: dict[str, Any], branches: set[str]
) -> None:
    assert branches <= reached(policy, 1500, **settings)


@pytest.mark.parametrize("seed", range(24))
def test_any_mix_of_settings_follows_the_rules(seed: int) -> None:
    rng = random.Random(seed)
    hand = rng.randint(1, 8)
    settings = {
        "players": seed % 6 + 1,
        "hand": hand,
        "peeks": rng.randint(0, hand),
        "red_king": rng.choice([-25, -1, 0, 13]),
        "joker": rng.choice([-5, 0, 50]),
        "call_threshold": rng.choice([-3, 5, 40]),
        "target": rng.choice([1, 60, 300]),
        "max_rounds": rng.randint(1, 4),
        "max_turns": rng.choice([1, 4, 15]),
    }
    for switch in ("seeded_discard", "permanent_holes", "empty_hand_wins"):
        settings[switch] = rng.random() < 0.5
    assert reached(rng.choice([anything, roster, SHARP, CHURNING]), 500, **settings)
