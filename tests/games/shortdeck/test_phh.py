"""Split pots in PHH, where the nearest variant would not split them."""

import io
import warnings

import pytest
from shortdeck_helpers import CALL, GAME, HOLDEM, POT, dealt

import cardlab
from cardlab.games.shortdeck import phh


def replayed(state, action):
    pokerkit = pytest.importorskip("pokerkit", reason="PokerKit is not installed")
    while not state.is_over():
        state.apply(action if action in state.legal_actions() else CALL)
    (hand,) = pokerkit.HandHistory.load_all(io.BytesIO(phh.section(state, "ab", 1).encode()))
    with warnings.catch_warnings(action="error"):
        *_, last = hand
    return last.status, last.stacks


@pytest.mark.parametrize("action", [CALL, POT], ids=["checked down", "all in"])
@pytest.mark.parametrize(
    ("game", "cards"),
    [
        (GAME, ("9sJcJsAcAs", "6h7cQcKsAd", "Kh9h6c8s7s")),
        (HOLDEM, ("QsTh", "Qc8s", "9dJcQdQhKh")),
        (HOLDEM.with_settings(straight_beats_trips=True), ("8s8d", "AdKd", "Ac9s8h7h6d")),
    ],
    ids=["lowest straight", "trips above a straight", "casino order"],
)
def test_a_pot_that_only_these_rules_split_is_split_in_the_replay(game, cards, action):
    assert replayed(dealt(*cards, game), action) == (False, [80, 80])


@pytest.mark.parametrize("game", [GAME, HOLDEM], ids=["plo5", "holdem"])
def test_random_split_pots_replay(game):
    rng, splits = cardlab.Rng(1), 0
    for deal in range(600):
        state = game.start("splits", deal)
        while not state.is_over():
            state.apply(rng.choice([action for action in state.legal_actions() if action]))
        if not any(state.payoffs()):
            splits += 1
            assert replayed(state, CALL) == (False, [80, 80]), deal
    assert splits > 15
