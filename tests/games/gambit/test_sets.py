from collections import Counter
from itertools import combinations

import gambit_reference as reference
import pytest
from harness import needs_compiled
from hypothesis import given, settings
from hypothesis import strategies as st

import cardlab
from cardlab.games.gambit import sets
from cardlab.games.gambit.results import score_exhibit

GAMES = {seats: cardlab.load_game("gambit", players=seats, jokers=4) for seats in (2, 3, 4)}
FULL = GAMES[4]

# Over every hand of 52 cards, by two independent implementations. Battle sets are counted by size,
# as same suit, run, run in one suit and same rank.
POINTS = {
    2: {0: 780, 2: 416, 4: 130},
    3: {0: 3744, 2: 11268, 3: 1056, 4: 5932, 6: 100},
    4: {0: 4368, 2: 102456, 3: 31608, 4: 127476, 6: 4760, 8: 57},
}
BATTLE_SETS = {
    2: {0: (780,), 2: (260, 156, 52, 78)},
    3: {0: (3744,), 2: (5616, 5652, 1428, 3744), 3: (1096, 720, 48, 52)},
    4: {
        0: (4368,),
        2: (32760, 69696, 16800, 71856),
        3: (38952, 26544, 1608, 2496),
        4: (2816, 2772, 44, 13),
    },
}


def look_up(game, cards):
    """Return points, and the battle set as (size, type, top card), from the table."""
    table, row = game.typed_settings.sets, sets.EMPTY_ROW
    for card in cards[:-1]:
        row = table.grown(row, card)
    info = table.plus(row, cards[-1])
    strength = sets.strength_of(info)
    return sets.points_of(info), (
        sets.size_of(strength),
        sets.type_of(strength),
        sets.top_of(strength),
    )


def cards_of(text):
    return [FULL.card(name) for name in text.split()]


@pytest.mark.parametrize("size", [2, 3, pytest.param(4, marks=needs_compiled)])
def test_every_hand_is_counted_as_it_is_known_to_be(size):
    found = [look_up(FULL, hand) for hand in combinations(range(52), size)]
    assert Counter(points for points, _ in found) == POINTS[size]
    assert Counter(fights[:2] for _, fights in found) == {
        (cards, kind): count
        for cards, counts in BATTLE_SETS[size].items()
        for kind, count in enumerate(counts)
    }


@pytest.mark.parametrize(
    ("cards", "points", "size", "kind", "top"),
    [
        ("Th 9h 7h", 4, 3, "same suit", 10),
        ("Ah Kd Qc", 3, 3, "run", 14),
        ("Ah 2d 3c", 3, 3, "run", 3),
        ("Ah 2h 3h 4h", 8, 4, "run in one suit", 4),
        ("Kc Ah 2d", 2, 2, "run", 14),
        ("Ah 2h 9h", 4, 3, "same suit", 14),
        ("7c 7d Kc Kd", 4, 2, "same rank", 13),
        ("8c 8d 9d", 4, 2, "same rank", 8),
        ("8c Jo Jo 8d", 4, 2, "same rank", 8),
    ],
)
def test_an_exhibit_scores_and_fights_as_the_rules_say(cards, points, size, kind, top):
    assert look_up(FULL, cards_of(cards)) == (points, (size, reference.TYPES.index(kind), top))


@pytest.mark.parametrize("cards", ["Ah", "Jo Jo", "Ah Jo", "Ah 3d", "7c Jo 9d"])
def test_a_joker_or_a_lone_card_makes_no_set(cards):
    assert look_up(FULL, cards_of(cards)) == (0, reference.NO_SET)


@st.composite
def exhibits(draw):
    """Cards of a few ranks that lie close together, so that sets are common."""
    game = GAMES[draw(st.sampled_from([2, 3, 4]))]
    joker = game.card("Jo")
    start = 4 * draw(st.integers(0, joker // 4 - 1))
    pool = [(start + step) % joker for step in range(20)] + [joker] * 3
    places = draw(st.permutations(range(len(pool))))[: draw(st.integers(1, 4))]
    return game, [pool[place] for place in places]


@pytest.mark.slow
@settings(max_examples=600)
@given(exhibits())
def test_the_table_agrees_with_brute_force_in_any_order_of_cards(exhibit):
    game, cards = exhibit
    assert look_up(game, cards) == reference.judge(map(game.card_name, cards))


@pytest.mark.slow
@settings(max_examples=200)
@given(exhibits())
def test_the_sets_shown_to_people_are_the_ones_that_count(exhibit):
    game, cards = exhibit
    points, fights = reference.judge(map(game.card_name, cards))
    result = score_exhibit(game, cards)
    assert result.points == points
    if not points:
        assert (result.scoring_set, result.battle_set) == (None, None)
        return
    assert (len(result.battle_set.cards), result.battle_set.kind) == (
        fights[0],
        reference.TYPES[fights[1]],
    )
    assert reference.judge(map(game.card_name, result.battle_set.cards))[1] == fights
    assert reference.judge(map(game.card_name, result.scoring_set.cards))[0] == points
