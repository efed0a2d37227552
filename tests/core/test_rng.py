import copy
import pickle
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2_contingency, chisquare

from cardlab import Rng, load_bot, load_game

WORD = st.integers(0, 2**32 - 1)
repeatable = settings(derandomize=True, database=None, deadline=None, max_examples=50)


def sfc32(a, b, c, counter):
    """Doty-Humphrey's generator, with its shifts and rotation written as arithmetic."""
    while True:
        result = (a + b + counter) % 2**32
        rotated = c % 2**11 * 2**21 + c // 2**11
        a, b, c = b ^ b // 2**9, 9 * c % 2**32, (rotated + result) % 2**32
        counter += 1
        yield result


def at(*words):
    rng = Rng()
    rng.__setstate__(words)
    return rng


def words(rng, count=8):
    return [rng.word() for _ in range(count)]


def test_the_first_words_from_a_small_state_are_those_worked_out_on_paper():
    # (1, 2, 3, 4) -> (2, 27, 3 * 2**21 + 7, 5) -> (27, 9 * (3 * 2**21 + 7), ..., 6)
    assert words(at(1, 2, 3, 4), 3) == [7, 34, 27 + 9 * (3 * 2**21 + 7) + 6]


@repeatable
@given(WORD, WORD, WORD, WORD)
def test_the_stream_is_sfc32(a, b, c, counter):
    reference = sfc32(a, b, c, counter)
    assert words(at(a, b, c, counter), 40) == [next(reference) for _ in range(40)]


@repeatable
@given(st.integers())
def test_a_number_and_its_text_are_one_seed_and_the_next_number_another(seed):
    assert words(Rng(seed)) == words(Rng(str(seed))) != words(Rng(seed + 1))


@pytest.mark.parametrize("limit", [2, 7, 52])
def test_below_is_uniform(limit):
    rng = Rng(limit)
    counts = Counter(rng.below(limit) for _ in range(10_000))
    assert sorted(counts) == list(range(limit))
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_the_first_draws_of_consecutive_seeds_are_uniform():
    counts = Counter(int(10 * Rng(seed).random()) for seed in range(3000))
    assert sorted(counts) == list(range(10))
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_shuffle_gives_every_order_equally_often():
    rng, counts = Rng(1), Counter()
    for _ in range(4800):
        items = list("abcd")
        rng.shuffle(items)
        counts["".join(items)] += 1
    assert len(counts) == 24
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_the_largest_word_stays_inside_every_range():
    assert at(2**32 - 1, 0, 0, 0).below(2**31) == 2**31 - 1
    assert at(2**32 - 1, 0, 0, 0).random() < 1
    assert at(2**32 - 1, 0, 0, 0).choice("abc") == "c"


@pytest.mark.parametrize("limit", [0, -1, 2**31 + 1])
def test_below_refuses_a_limit_that_it_cannot_serve(limit):
    with pytest.raises(ValueError, match="limit"):
        Rng(0).below(limit)


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda rng: pickle.loads(pickle.dumps(rng))]
)
def test_a_duplicate_goes_on_from_the_same_point(duplicate):
    rng = Rng("x")
    words(rng)
    assert words(duplicate(rng)) == words(rng)


def test_a_bot_seeded_like_the_game_does_not_follow_the_deck():
    game = load_game("kuhn")
    counts = [[0, 0] for _ in range(3)]
    for seed in range(600):
        view = game.start(seed).view(0)
        counts[view.cards("hand")[0]][load_bot(game, "random", seed).act(view)] += 1
    assert chi2_contingency(counts).pvalue > 0.001
