"""Bots that use global chance, or keep data outside `self`, still give one result for one seed."""

import random
from pathlib import Path

import numpy as np
import pytest
from harness import timeless

import cardlab

BOT = """import collections, functools, itertools, random
import cardlab
{top}
class Mine(cardlab.Bot):
    {member}
    def __init__(self):
        {start}
    def act(self, view):
        {act}
"""
NUMPY = "import numpy as np\n"
BY_CHANCE = {
    "random": {"act": "return random.choice(view.legal_actions())"},
    "imported name": {"top": "from random import choice", "act": "return choice([0, 1])"},
    "seeded once": {"top": "random.seed(1)", "act": "return random.randrange(2)"},
    "seeded anew": {"start": "random.seed()", "act": "return random.randrange(2)"},
    "late helper": {"act": "import dice; return dice.roll()"},
    "inner bot": {
        "start": "self.b = None",
        "act": "self.b = self.b or cardlab.load_bot(self.game, 'dice.py'); return self.b.act(0)",
    },
    "cached table": {
        "top": "@functools.cache\ndef picks(): return random.choices([0, 1], k=99)",
        "act": "return picks()[random.randrange(99)]",
    },
    "own Random": {"start": "self.dice = random.Random()", "act": "return self.dice.randrange(2)"},
    "shared Random": {"top": "DICE = random.Random(4)", "act": "return DICE.randrange(2)"},
    "numpy": {"top": NUMPY, "act": "return np.random.randint(2)"},
    "late numpy": {"act": "import numpy; return numpy.random.randint(2)"},
    "generator": {
        "top": NUMPY + "DICE = np.random.default_rng()",
        "act": "return DICE.integers(2)",
    },
    "own generator": {
        "top": NUMPY,
        "start": "self.dice = np.random.default_rng()",
        "act": "return self.dice.integers(2)",
    },
    "drawn at import": {
        "top": "PICKS = [random.randrange(2) for _ in range(99)]",
        "act": "return PICKS[self.rng.below(99)]",
    },
    "cached": {
        "top": "@functools.cache\ndef pick(card): return random.randrange(2)",
        "act": "return pick(view.cards('hand')[0])",
    },
    "order of a set": {
        "act": "return list({f'{n}' for n in range(99)}).index(str(self.rng.below(99))) % 2"
    },
}
# Each counts its moves somewhere that outlives it. A seating has 1,000 at most, so it never bets.
BY_MEMORY = {
    "class list": {"member": "seen = []", "act": "self.seen.append(0); n = len(self.seen)"},
    "class number": {"member": "n = 0", "act": "Mine.n += 1; n = Mine.n"},
    "new attribute": {"act": "Mine.n = n = getattr(Mine, 'n', 0) + 1"},
    "global": {"top": "n = 0", "act": "global n; n += 1"},
    "nested": {
        "top": "D = {'a': [collections.Counter()]}",
        "act": "c = D['a'][0]; c[0] += 1; n = c[0]",
    },
    "default": {"top": "def count(s=[]): s += [0]; return len(s)", "act": "n = count()"},
    "closure": {
        "top": "def f(k=0):\n def g():\n  nonlocal k; k += 1; return k\n return g\nC = f()",
        "act": "n = C()",
    },
    "object": {
        "top": "class Box:\n __slots__ = ('n',)\nB = Box(); B.n = 0",
        "act": "B.n += 1; n = B.n",
    },
    "iterator": {"top": "C = itertools.count()", "act": "n = next(C)"},
    "large array": {"top": NUMPY + "A = np.zeros(10**5)", "act": "A[7] += 1; n = A[7]"},
    "large table": {"top": "T = dict.fromkeys(range(9999), 0)", "act": "T[7] += 1; n = T[7]"},
    "game": {"act": "self.game.n = n = getattr(self.game, 'n', 0) + 1"},
    "game, from the start": {
        "start": "Mine.made = 1; vars(self.game).setdefault('n', [0])",
        "act": "self.game.n[0] += 1; n = self.game.n[0]",
    },
    "new keys": {
        "top": "T = dict.fromkeys(range(9999))",
        "act": "T[len(T)] = 0; n = len(T) - 9999",
    },
    "helper": {"top": "import helper", "act": "helper.n += 1; n = helper.n"},
    "late helper": {"act": "import helper; helper.n += 1; n = helper.n"},
}


def write_bot(name="mine.py", **parts):
    Path(name).write_text(BOT.format(**{"top": "", "member": "", "start": "pass"} | parts))


def match(workers=1, seed=0, games=4000, **more):
    write_bot("meek.py", act="return 0")
    result = cardlab.match(
        "kuhn", "mine.py", "meek.py", games=games, workers=workers, seed=seed, **more
    )
    assert result.errors == [0, 0], result.forfeits
    return timeless(result)


@pytest.mark.slow
@pytest.mark.parametrize("name", BY_CHANCE)
def test_a_bot_that_uses_global_randomness_gives_one_result_for_one_seed(here, name):
    write_bot(**BY_CHANCE[name])
    write_bot("dice.py", top="def roll(): return random.randrange(2)", act="return roll()")
    first = match()
    assert 0.1 < first["mean_payoff"] < 0.9, "it should bet some of the time"
    assert match() == first == match(workers=2)


@pytest.mark.slow
def test_a_bot_that_draws_in_compiled_code_gives_one_result_for_one_seed(here):
    top = NUMPY + "import numba\nroll = numba.njit(lambda: np.random.randint(2))"
    write_bot(top=top, act="return roll()")
    assert match() == match()


@pytest.mark.parametrize("name", BY_MEMORY)
def test_a_bot_remembers_nothing_of_an_earlier_seating(here, name):
    parts = BY_MEMORY[name]
    Path("helper.py").write_text("n = 0")
    write_bot(**parts | {"act": parts["act"] + "; return int(n > 1000)"})
    assert match()["mean_payoff"] == match()["mean_payoff"] == 0
    write_bot(**parts | {"act": parts["act"] + "; return int(n > 100)"})
    assert 0.5 < match()["mean_payoff"] < 1, "within a seating, it should still remember"


@pytest.mark.slow
def test_a_bot_cannot_recall_its_opponents_card_from_the_other_play_of_a_deal(here):
    # It notes its card in each game of a seating, and would bet if it knew the other to be lower.
    peek = "mine = view.cards('hand')[0]; return int(self.cards.setdefault(self.n, mine) < mine)"
    write_bot(
        member="cards = {}\n    def on_end(self, view): self.n += 1", start="self.n = 0", act=peek
    )
    assert match()["mean_payoff"] == match(move_time=60)["mean_payoff"] == 0


def test_each_seating_draws_other_numbers_from_a_shared_generator(here):
    write_bot(
        top="DICE = random.Random(4)", start="self.n = DICE.randrange(2)", act="return self.n"
    )
    assert 0.2 < match(games=20_000)["mean_payoff"] < 0.8


def test_what_the_first_bot_loads_for_the_rest_is_loaded_once(here):
    load = "def load(): print(file=open('loads', 'a')); return [1]"
    start = "Mine.model = Mine.model or load()"
    write_bot(top=load, member="model = None", start=start, act="return self.model[0]")
    assert match(games=4000)["mean_payoff"] == 1
    assert Path("loads").read_text().count("\n") <= 2  # one is to see that it can be made


def test_a_cache_with_no_randomness_in_it_is_kept(here):
    top = "@functools.cache\ndef load(): print(file=open('loads', 'a')); return 2"
    write_bot(top=top, act="return random.randrange(load())")
    match()
    assert Path("loads").read_text() == "\n"


def test_a_model_that_a_cached_function_loads_with_a_library_is_kept(here):
    top = "@functools.cache\ndef load(): print(file=open('loads', 'a')); return bool(safetensors)"
    write_bot(top="import safetensors\n" + top, act="return int(load())")
    assert match()["mean_payoff"] == 1
    assert Path("loads").read_text() == "\n\n"  # the second is with a fixed seed


def test_a_bot_may_ask_a_large_defaultdict_for_keys_that_it_lacks(here):
    top = "Q = collections.defaultdict(int, dict.fromkeys(range(10**5), 1))"
    write_bot(top=top, act="return Q[self.rng.below(10**5 + 20)]")
    assert 0.99 < match(games=20_000)["mean_payoff"] < 1


def test_a_bot_may_keep_a_databases_cursor_in_its_module(here):
    top = "import sqlite3\nCURSOR = sqlite3.connect(':memory:').cursor()"
    write_bot(top=top, act="return CURSOR.execute('SELECT 1').fetchone()[0]")
    assert match(games=20)["mean_payoff"] == 1


def test_a_bot_that_draws_only_from_its_own_stream_pays_for_no_seeding(here, monkeypatch):
    monkeypatch.setattr("cardlab.loading.isolation.seed_words", None)
    write_bot(top="del random", act="return int(self.rng.random() < 2)")
    assert match(games=20)["mean_payoff"] == 1


def test_the_callers_own_random_numbers_are_left_as_they_were(here):
    write_bot(top=NUMPY, act="return random.randrange(2) & np.random.randint(2)")
    draws = []
    for play in (lambda: None, match):
        random.seed(3)
        np.random.seed(3)
        play()
        draws.append((random.random(), np.random.random()))
    assert draws[0] == draws[1]
    assert random.Random().random() != random.Random().random()
