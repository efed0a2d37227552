"""Play one of our games and OpenSpiel's side by side, with the same deals and moves.

A test subclasses `Lockstep` to translate between the two, and calls `play_games`. Our game shuffles
and our bots choose, and OpenSpiel is told what happened. CARDLAB_GAMES sets the number of games.
"""

import itertools
import os
from collections import Counter

import pytest

import cardlab


def game_count(default):
    return int(os.environ.get("CARDLAB_GAMES", default))


class Lockstep:
    """One game. `ours` and `theirs` are the two states, and `deck` is ours, top card first."""

    def __init__(self, game, their_game, seed, deal):
        self.game, self.deck = game, game.deck(seed, deal)
        self.ours, self.theirs = game.start(seed, deal), their_game.new_initial_state()
        self.outcomes = iter(self.chance_outcomes())

    # What a test defines

    def chance_outcomes(self):
        """Yield the outcome of each of OpenSpiel's chance nodes, as it comes to them."""
        raise NotImplementedError

    def steps(self, action):
        """Return the list of OpenSpiel's actions that one of ours, not yet played, stands for."""
        raise NotImplementedError

    def occurred(self):
        """Return the names of the rare things that happened in the finished game."""
        return []

    def their_payoffs(self):
        return self.theirs.returns()

    def next_steps(self, legal, taken):
        """Return what OpenSpiel should allow after the steps `taken`, given our legal actions."""
        at = len(taken)
        return {steps[at] for steps in map(self.steps, legal) if steps[at:] and steps[:at] == taken}

    def catch_up(self):
        """Play OpenSpiel's chance nodes. Extend it to play any move that our rules do not have."""
        while self.theirs.is_chance_node():
            self.theirs.apply_action_with_legality_check(next(self.outcomes))

    # The comparison

    def play(self, bots):
        self.catch_up()
        while not self.ours.is_over():
            seat = self.ours.to_move()
            legal = self.ours.legal_actions()  # a compiled bot returns a plain number
            self.apply(legal[legal.index(bots[seat].act(self.ours.view(seat)))])
        assert self.theirs.is_terminal(), f"only our game is over\n{self.theirs}"
        ours, theirs = self.ours.payoffs(), list(self.their_payoffs())
        assert ours == theirs, f"our payoffs are {ours}, and theirs {theirs}\n{self.theirs}"
        for seat, bot in enumerate(bots):
            bot.on_end(self.ours.view(seat))

    def apply(self, action):
        seat, legal, steps = self.ours.to_move(), self.ours.legal_actions(), self.steps(action)
        for at, step in enumerate(steps):
            assert self.theirs.current_player() == seat, f"our seat {seat} moves\n{self.theirs}"
            ours, theirs = self.next_steps(legal, steps[:at]), set(self.theirs.legal_actions())
            assert ours == theirs, (
                f"of {legal}, only we allow {ours - theirs}, and only they {theirs - ours}"
                f"\n{self.theirs}"
            )
            self.theirs.apply_action(step)
        self.ours.apply(action)
        self.catch_up()


def play_games(lockstep, game, their_name, their_settings, tables, games, seed="lockstep"):
    """Compare so many games, and return how often each rare thing occurred.

    `tables` are lists with a bot's name for each seat, and take the deals in turn.
    """
    pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel is not installed")
    their_game = pyspiel.load_game(their_name, their_settings)
    seated = [
        [cardlab.load_bot(game, name, seed=seat) for seat, name in enumerate(table)]
        for table in tables
    ]
    counts = Counter()
    for deal, bots in zip(range(games), itertools.cycle(seated)):
        both = lockstep(game, their_game, seed, deal)
        both.play(bots)
        counts.update(both.occurred())
    print(f"{game!r} agrees with OpenSpiel in {games:,} games: {dict(counts)}")
    return counts
