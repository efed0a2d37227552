from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from shortdeck_helpers import CALL, GAME, HOLDEM, ORDER, best_hand, played

import cardlab
from cardlab.games.shortdeck.constants import mask_of
from cardlab.games.shortdeck.odds import kernels
from cardlab.games.shortdeck.odds.tables import tables
from cardlab.games.shortdeck.ranking import ranking

RARE = {"straight flush": 10_560, "four of a kind": 44_640, "flush": 175_560, "full house": 633_024}
COMMON = {"two pair": 3_157_056, "one pair": 2_316_600, "high card": 233_100}


def count_categories(board_size, casino):
    """Count each set of cards once, as its two highest-numbered on a board of the rest."""
    table, counts = tables(2, casino), np.zeros(1405, np.int64)
    pairs = kernels.every(2, 0)
    lowest = (pairs & -pairs) & kernels.MASK
    for board in kernels.every(board_size, 0).tolist():
        if len(hands := pairs[lowest > board & kernels.MASK]):
            np.add.at(counts, kernels.strengths(table, hands, board, board_size), 1)
    found = Counter()
    for name, count in zip(ranking(casino).categories, counts.tolist(), strict=True):
        found[name] += count
    return +found, np.count_nonzero(counts)


def test_five_cards_have_their_known_counts():
    counts = 122_400, 193_536, 36_288, 6_120, 16_128, 1_728, 480, 288, 24
    assert count_categories(3, False) == (dict(zip(ORDER, counts, strict=True)), 1404)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("casino", "straights", "trips"), [(False, 1_139_580, 637_560), (True, 1_169_940, 607_200)]
)
def test_seven_cards_have_their_known_counts(casino, straights, trips):
    middle = {"straight": straights, "three of a kind": trips}
    assert count_categories(5, casino)[0] == RARE | middle | COMMON


# Drawing from a part of the deck makes flushes and full houses common.
DECKS = [range(36), [c for c in range(36) if c % 4 < 2], range(16, 36), [*range(16), 32, 33]]


@pytest.mark.slow
@settings(max_examples=300)
@given(st.sampled_from(DECKS).flatmap(st.permutations), st.sampled_from([2, 5]), st.integers(3, 5))
def test_both_evaluators_agree_with_a_plain_one(deck, held, shown):
    first, second, board = deck[:held], deck[5 : 5 + held], deck[10 : 10 + shown]
    ours = [GAME.strength(hole, board) for hole in (first, second)]
    plain = [best_hand(hole, board) for hole in (first, second)]
    assert (ours[0] > ours[1], ours[0] == ours[1]) == (plain[0] > plain[1], plain[0] == plain[1])
    assert GAME.category(first, board) == ORDER[plain[0][0]]
    *hands, shared = (kernels.word_of(mask_of(each))[0] for each in (first, second, board))
    assert kernels.strengths(tables(held, False), np.array(hands), shared, shown).tolist() == ours


@pytest.mark.slow
def test_holdem_showdowns_agree_with_pokerkit_under_its_order_of_hands():
    pokerkit = pytest.importorskip("pokerkit", reason="PokerKit is not installed")
    casino, differences = cardlab.load_game(HOLDEM, straight_beats_trips=True), 0
    for deal in range(600):
        state = played(casino.start(1, deal), *[CALL] * 8)
        board, *holes = ("".join(map(GAME.card_name, state.table.cards(z))) for z in (1, 2, 3))
        first, second = (pokerkit.ShortDeckHoldemHand.from_game(hole, board) for hole in holes)
        assert state.payoffs()[0] == 2 * ((first > second) - (first < second))
        differences += played(HOLDEM.start(1, deal), *[CALL] * 8).payoffs() != state.payoffs()
    assert differences > 0
