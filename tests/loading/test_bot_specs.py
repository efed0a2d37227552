import copy
import pickle
import random
import subprocess
import sys

import pytest
from toy_games import Auction

from cardlab import Bot, Option, RosterBot, UserError, load_bot, load_game
from cardlab.core.bot import RandomBot
from cardlab.games.gabo.belief import BeliefBot
from cardlab.loading.bot_specs import parse_spec, split_specs

SOURCE = """import cardlab

class Mine(cardlab.Bot):
    PARAMETERS = (cardlab.Option("bid", 1, 0, 2),)

    def act(self, view):
        return self.params["bid"]
"""


class Steady(Bot):
    PARAMETERS = (Option("bid", 0, 0, 2), Option("nerve", 0.5), Option("playout", ""))

    def act(self, view):
        return self.params["bid"]


class Wilful(Bot):
    def __init__(self):
        self.name = "wilful"
        self.rng = random.Random(self.game.seats)
        self.strategy = self.guess

    def guess(self, view):
        return self.rng.choice(view.legal_actions())

    def act(self, view):
        return self.strategy(view)


class Counting(RandomBot):
    def __init__(self):
        self.turns = []

    def act(self, view):
        self.turns.append(view.seat)
        return super().act(view)


class Caller(BeliefBot):
    def __init__(self):
        super().__init__()
        self.asked = 0

    def wants_to_call(self, view, state):
        self.asked += 1
        return True


class Stocked(Auction):
    roster = (
        RosterBot("steady", "", Steady),
        RosterBot("TopBid+", "", Steady, {"bid": 2}),
        RosterBot("misspelt", "", Steady, {"bids": 2}),
    )


GAME = Stocked()
VIEW = GAME.start().view(0)
duplicates = pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))], ids=["deep", "pickle"]
)


def choices(bot):
    return [bot.act(VIEW) for _ in range(30)]


@pytest.mark.parametrize(
    ("spec", "name", "bid"),
    [
        (" STEADY ", "steady", 0),
        ("top_bid+", "TopBid+", 2),
        ("topbid+:bid=2", "TopBid+", 2),
        ("topbid+:bid=0", "TopBid+:bid=0", 0),
        ("steady:Nerve=1.0, bid=1,", "steady:bid=1,nerve=1", 1),
        ("steady:playout=mine.py", "steady:playout=mine.py", 0),
        ("steady:playout=bots/mine.py:Mine,bid=1", "steady:bid=1,playout=bots/mine.py:Mine", 1),
    ],
)
def test_a_spec_has_one_standard_spelling_which_names_the_same_bot(spec, name, bid):
    assert parse_spec(GAME, spec).name == name
    assert load_bot(GAME, spec).act(VIEW) == load_bot(GAME, name).act(VIEW) == bid


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("stedy", "unknown auction bot 'stedy'; did you mean 'steady'"),
        ("", "choose from random, steady"),
        ("steady:nerv=1", "did you mean 'nerve'"),
        ("steady:bid=3", "the nearest is bid=2"),
        ("steady:bid", "name=value"),
        ("misspelt", "did you mean 'bid'"),
        ("absent.py:Mine", "cannot read 'absent.py'"),
        (Steady(), "pass the class Steady"),
        (dict, "dict is not a subclass"),
        (Bot, "must define act"),
        (type("Lone", (Steady,), {"PARAMETERS": Option("a", 1)}), "must be a tuple"),
    ],
)
def test_a_bad_spec_is_refused_with_its_cause(spec, message):
    with pytest.raises(UserError, match=message):
        load_bot(GAME, spec)


def test_a_list_splits_between_bots_and_not_between_parameters():
    assert split_specs("a, b:x=1,y=2,c:z=3,,d.py:D") == ["a", "b:x=1,y=2", "c:z=3", "d.py:D"]


def test_a_bots_stream_follows_the_seed_unless_its_spec_has_one():
    assert choices(load_bot(GAME, "random", 1)) == choices(load_bot(GAME, "random", "1"))
    assert choices(load_bot(GAME, "random", 1)) != choices(load_bot(GAME, "random", 2))
    assert choices(load_bot(GAME, "random:seed=0", 1)) == choices(load_bot(GAME, "random:seed=0"))


def test_a_bot_learns_if_it_has_on_end_unless_it_says_otherwise():
    listener = type("Listener", (Steady,), {"on_end": lambda self, view: None})
    logger = type("Logger", (listener,), {"LEARNS": False})
    assert [parse_spec(GAME, b).learns for b in (Steady, listener, logger)] == [False, True, False]


def test_a_bot_may_have_its_own_init_name_and_rng():
    bot, reference = load_bot(GAME, Wilful), random.Random(3)
    assert bot.name == "wilful"
    assert choices(bot) == [reference.choice([0, 1, 2]) for _ in range(30)]


@duplicates
@pytest.mark.parametrize("spec", ["random", Wilful, Counting])
def test_a_duplicate_bot_plays_on_as_the_original_does(duplicate, spec):
    bot = load_bot(GAME, spec, 5)
    choices(bot)
    twin = duplicate(bot)
    assert choices(twin) == choices(bot)
    assert len(getattr(twin, "turns", [])) == (60 if spec is Counting else 0)


@duplicates
def test_a_subclass_of_a_shipped_bot_overrides_it_and_keeps_its_attributes(duplicate):
    game = load_game("gabo")
    state, bot = game.start(), load_bot(game, Caller)
    while not bot.asked:
        state.apply(bot.act(state.view(state.to_move())))
    twin = duplicate(bot)
    assert (type(twin), twin.asked, twin.swap_delta) == (Caller, 1, bot.params["swap_delta"])


@pytest.mark.parametrize(
    ("path", "suffix", "bid"),
    [
        ("mine.py", "", 1),
        ("mine.py", ":Mine", 1),
        ("mine.py", ":bid=2", 2),
        ("my bots.py/k=1/MINE.PY", ":Mine:bid=0", 0),
    ],
)
def test_a_file_spec_may_name_a_class_and_parameters(write, path, suffix, bid):
    assert load_bot(GAME, write(path, SOURCE) + suffix).act(VIEW) == bid


def test_a_byte_order_mark_and_line_endings_do_not_make_another_bot(write):
    texts = [SOURCE, "\ufeff" + SOURCE.replace("\n", "\r\n"), SOURCE + "x = 1\n"]
    unix, windows, edited = (parse_spec(GAME, write("mine.py", t)).identity() for t in texts)
    assert unix == windows != edited


@pytest.mark.parametrize(
    ("text", "suffix", "message"),
    [
        (SOURCE.replace("view):", "view)"), "", r"SyntaxError: .*\(mine.py, line 6\)"),
        (SOURCE + "import json\njson.loads('')", "", r"JSONDecodeError: .*\(mine.py, line 9\)"),
        (SOURCE + "cardlab.Rng(0).below(0)", "", r"ValueError: .*\(mine.py, line 8\)"),
        (SOURCE + "raise SystemExit(3)", "", r"SystemExit: 3 \(mine.py, line 8\)"),
        (SOURCE + "    def __init__(self): 1 / 0", "", r"cannot make .*\(mine.py, line 8\)"),
        (SOURCE.encode("utf-16"), "", "cannot load mine.py"),
        (SOURCE, ":mine", "did you mean 'Mine'"),
        (SOURCE, ":cardlab", "not a subclass"),
        (SOURCE + "class Other(Mine): pass", "", "several bots; name one, as in mine.py:Mine"),
        ("from cardlab import Bot", "", "defines no subclass"),
    ],
    ids=range(10),
)
def test_a_faulty_file_is_refused_in_one_line_every_time(write, text, suffix, message):
    for _ in range(2):
        with pytest.raises(UserError, match=message) as caught:
            load_bot(GAME, write("mine.py", text) + suffix)
        assert "\n" not in str(caught.value)


def test_a_file_whose_loading_was_interrupted_is_run_again(write):
    write("mine.py", "import os\nif os.path.exists('stop'): raise KeyboardInterrupt\n" + SOURCE)
    write("stop", "")
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            load_bot(GAME, "mine.py")


def test_a_file_may_import_a_module_beside_it(write):
    write("bots/neighbour_of_mine.py", SOURCE)
    write("bots/mine.py", "import neighbour_of_mine as n\nclass Heir(n.Mine): pass")
    assert load_bot(GAME, "bots/mine.py:bid=2").act(VIEW) == 2


def test_a_bot_and_a_spec_from_a_file_can_be_copied(write):
    spec = parse_spec(GAME, write("mine.py", SOURCE) + ":bid=2")
    assert copy.copy(copy.copy(spec).make(GAME, 0)).act(VIEW) == 2


def test_a_bot_and_a_spec_from_a_file_reach_another_process_unless_it_changed(write):
    game = load_game("kuhn")
    spec = parse_spec(game, write("mine.py", SOURCE) + ":bid=2")
    sent = pickle.dumps((spec, spec.make(game, 0)))
    script = (
        f"import pickle, sys; sys.path[:] = {sys.path!r}\n"
        "spec, bot = pickle.load(sys.stdin.buffer)\n"
        "print(spec.make(None, 0).act(None), bot.act(None))"
    )

    def receive():
        return subprocess.run([sys.executable, "-c", script], input=sent, capture_output=True)

    assert receive().stdout.split() == [b"2", b"2"]
    write("mine.py", SOURCE + "x = 1\n")
    assert b"mine.py changed while it was in use" in receive().stderr
