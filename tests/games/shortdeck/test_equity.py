import itertools
import math
import statistics

import numpy as np
import pytest
from harness import call, call_json
from shortdeck_helpers import GAME, best_hand, cards

import cardlab
from cardlab.games.shortdeck.constants import mask_of

HAND, FLOP = "AsKd9h8h6c", "7hThKc"


@pytest.mark.parametrize(
    "typed",
    [
        *("AsTh", "as th", "AS,TH", "As, 10h", "A♠10♥", "A♠\ufe0f T♥\ufe0f", "[As Th]", " as10H\n"),
        *("A♤ T♡", "\ufeffAs;Th", ["As", "10h"], [35, 18], np.array([35, 18])),
    ],
)
def test_cards_may_be_typed_as_people_type_them(typed):
    assert GAME.equity(typed, board="7h8hKc9d6s").hand == "AsTh"


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({"hand": "AsAs"}, "As is in the hand twice"),
        ({"hand": "AsKd", "vs": "KdQd"}, "Kd is in the hand and the opponent's hand"),
        ({"hand": "AsKd", "board": "6c7cAs"}, "As is in the hand and the board"),
        ({"hand": "As5d"}, "there is no 5d in Short Deck"),
        ({"hand": "AsKx"}, "'kx' in the hand is not a card"),
        ({"hand": [36, 0]}, "numbered 0 to 35"),
        ({"hand": "AsKdQh"}, r"2 or 5 cards, not 3 \(AsKdQh\)"),
        ({"hand": ""}, "2 or 5 cards, not 0"),
        ({"hand": HAND, "vs": "QcQd"}, "must have 5 cards, not 2"),
        ({"hand": HAND, "board": "7h7c"}, "0, 3, 4 or 5 cards, not 2"),
        ({"hand": "As" * 5000}, "too long"),
        ({"hand": HAND, "k": 0}, "k must be a number from 1 to 100"),
        ({"hand": HAND, "k": math.nan}, "k must be"),
        ({"hand": "AsKd", "vs": "QcQd", "k": 2}, "k is for a random opponent"),
        ({"hand": HAND, "samples": 0}, "samples must be"),
        ({"hand": HAND, "best_on": "bord"}, "did you mean 'board'"),
    ],
)
def test_a_mistake_is_named(question, message):
    with pytest.raises(cardlab.UserError, match=message):
        GAME.equity(**question)


def test_the_best_of_two_is_that_of_a_plain_enumeration():
    hand, turn = cards("9h8h"), cards("7hThKc6d")
    unseen = [card for card in range(36) if card not in hand + turn]
    holes = list(itertools.combinations(unseen, 2))
    points = np.full((len(unseen), len(holes)), np.nan)
    last = np.zeros_like(points)
    for row, river in enumerate(unseen):
        mine = GAME.strength(hand, [*turn, river])
        for column, hole in enumerate(holes):
            if river not in hole:
                last[row, column] = GAME.strength(hole, [*turn, river])
                points[row, column] = (np.sign(mine - last[row, column]) + 1) / 2
    at_the_end = np.mean([np.nanmean(np.minimum.outer(row, row)) for row in points])
    assert GAME.equity(hand, board=turn, k=2).equity == pytest.approx(at_the_end)
    now, each = [best_hand(list(hole), turn) for hole in holes], np.nanmean(points, axis=0)
    pairs = itertools.product(range(len(holes)), repeat=2)
    so_far = statistics.fmean(each[max(pair, key=now.__getitem__)] for pair in pairs)
    assert GAME.equity(hand, board=turn, k=2, best_on="board").equity == pytest.approx(so_far)
    assert abs(so_far - at_the_end) > 0.01


@pytest.mark.parametrize(
    "question",
    [
        {"vs": "QcQdJsTs7d"},
        {"board": FLOP},
        {"board": FLOP + "6d", "k": 2.5},
        {"board": FLOP + "6d", "k": 2.5, "best_on": "board"},
        {"board": FLOP + "6dQs", "k": 1.5},
    ],
)
def test_samples_centre_on_the_exact_figure_and_know_their_error(question):
    exact = GAME.equity(HAND, **question)
    drawn = [GAME.equity(HAND, **question, samples=2000, seed=seed) for seed in range(200)]
    misses = [(each.equity - exact.equity) / each.error for each in drawn]
    assert (exact.exact, exact.error, drawn[0].exact) == (True, 0, False)
    assert abs(statistics.fmean(misses)) < 0.25
    assert 0.85 < statistics.stdev(misses) < 1.15


@pytest.mark.parametrize("hand", [HAND, "9h8h"])
@pytest.mark.parametrize("board", [FLOP, FLOP + "6d", FLOP + "6dJh"])
@pytest.mark.parametrize(("k", "best_on"), [(1, "runout"), (2.5, "runout"), (2.5, "board")])
def test_a_bots_estimate_centres_on_the_exact_figure(hand, board, k, best_on):
    game = GAME.with_settings(variant="holdem" if len(hand) == 4 else "plo5")
    estimate, masks = game.estimator(best_on == "board"), [mask_of(cards(t)) for t in (hand, board)]
    mean = statistics.fmean(estimate(*masks, float(k), 320, seed) for seed in range(600))
    assert mean == pytest.approx(
        game.equity(hand, board=board, k=k, best_on=best_on).equity, abs=0.008
    )


@pytest.mark.slow
def test_the_command_is_exact_when_that_is_cheap():
    words = "equity", "As", "Kd", "--vs", "Q♣ Q♦", "--board", "Ah,7c,8d,9s"
    # Of the 28 rivers, the two queens lose, and the four sixes put a straight on the board.
    assert (
        call(*words).stdout
        == "AsKd against QcQd on Ah7c8d9s: 85.71% (exact: 22 won, 4 tied, 2 lost)\n"
    )
    result = call_json("equity", HAND, "--k", 2)
    assert (result["exact"], result["samples"]) == (False, 1_000_000)
    assert (
        result["equity_ci"][0]
        < result["equity"]
        < result["equity_ci"][1]
        < result["equity"] + 0.002
    )


def views_of_a_checked_hand():
    state = GAME.start(5)
    while not state.is_over():
        if state.to_move() == 0:
            yield state.view(0)
        state.apply(1)


def test_a_views_equity_is_of_its_own_hand_and_board_from_fresh_samples():
    rng = cardlab.Rng(0)
    for view in views_of_a_checked_hand():
        drawn = [GAME.equity_in(view, rng, k=2) for _ in range(50)]
        cards = {"hand": view.cards("hand"), "board": view.cards("board")}
        closer = GAME.equity(**cards, k=2, samples=50_000).equity
        assert len(set(drawn)) > 10
        assert statistics.fmean(drawn) == pytest.approx(closer, abs=0.02)


def test_a_board_in_the_opponents_place_is_never_taken_in_silence():
    for view in views_of_a_checked_hand():
        with pytest.raises(cardlab.UserError, match=r"not the board.*equity_in\(view, self.rng\)"):
            GAME.equity(view.cards("hand"), view.cards("board"))
    with pytest.raises(cardlab.UserError, match="not a view"):
        GAME.equity(view)
    with pytest.raises(cardlab.UserError, match="takes a view and an Rng"):
        GAME.equity_in(view.cards("hand"), view.cards("board"))
    with pytest.warns(UserWarning, match="not the board"):
        typed = GAME.equity(HAND, "QcQdJcJdTs", samples=100)
    assert typed == GAME.equity(HAND, vs="QcQdJcJdTs", samples=100)
    assert GAME.equity("AsKd", "QcQd", samples=100).vs == "QcQd"


def test_without_a_seed_the_errors_of_different_questions_cancel():
    """The hands differ only in their order, so one stream would give each the same error."""
    hands = map("".join, itertools.permutations(["As", "Kd", "9h", "8h", "6c"]))
    drawn = [GAME.equity(hand, board=FLOP, samples=20).equity for hand in hands]
    assert len(set(drawn)) > 5
    assert statistics.fmean(drawn) == pytest.approx(0.5162, abs=0.03)
