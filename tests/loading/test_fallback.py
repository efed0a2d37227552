from pathlib import Path

import pytest
from harness import needs_compiled, run_json

import cardlab
from cardlab.loading.bot_specs import parse_spec
from cardlab.loading.fallback import FallbackError
from cardlab.loading.games import game_names

GAMBIT = cardlab.load_game("gambit")
BOTS = """
import cardlab

class Shaky(cardlab.Bot):
    moves = 0
    def act(self, view):
        self.moves += 1
        if self.moves == 2:
            view.table.reveal()
            view.known.turn = 1 - view.seat
            raise MemoryError("no room")
        return 12345 if self.moves == 3 else view.legal_actions()[-1]

class Holder(cardlab.Bot):
    def __init__(self):
        self.inner = cardlab.load_bot(self.game, "fallback:first=bots.py:Shaky,then=normal")
    def act(self, view):
        return self.inner.act(view)
"""


@pytest.fixture
def bots(here):
    Path("bots.py").write_text(BOTS)


def play_out(game, bot):
    state = game.start()
    while not state.is_over():
        state.apply(bot.act(state.view(state.to_move())))
    return state


@needs_compiled
@pytest.mark.parametrize("damage", ["no such file", "cut short", "NaN"])
def test_a_live_game_goes_on_with_the_next_bot_when_a_model_is_broken(here, caplog, damage):
    data = Path(GAMBIT.bots()["brutal"].model).read_bytes()
    if damage != "no such file":
        Path("m.safetensors").write_bytes(data[:-4] + (b"\0\0\xc0\x7f" if damage == "NaN" else b""))
    bot = cardlab.load_bot(GAMBIT, "fallback:first=m.safetensors,then=hard|normal|greedy")
    assert play_out(GAMBIT, bot).is_over()
    (logged,) = caplog.messages
    assert logged.startswith("m.safetensors falls to hard: cannot use the model m.safetensors")
    assert damage in logged


def test_a_bot_that_fails_a_move_is_replaced_for_that_move_alone(bots, caplog):
    bot = cardlab.load_bot(GAMBIT, "fallback:first=bots.py:Shaky,then=normal")
    view = GAMBIT.start().view(0)
    own, normal = view.legal_actions()[-1], cardlab.load_bot(GAMBIT, "normal").act(view)
    assert own != normal
    assert [bot.act(view) for _ in range(4)] == [own, normal, normal, own]
    assert caplog.messages == list(bot.falls)
    assert caplog.messages == [
        "bots.py:Shaky falls to normal: MemoryError: no room (bots.py, line 11)",
        "bots.py:Shaky falls to normal: it chose action 12345, which is not legal",
    ]


def test_a_chain_starts_from_the_named_bot_and_follows_the_games_own():
    for game, first, below in (
        (GAMBIT, "Hard:deals=2", ["normal", "greedy"]),
        (GAMBIT, "curator:model=lost", ["brutal", "hard", "normal", "greedy"]),
        (GAMBIT, "lost.safetensors", ["hard", "normal", "greedy"]),
        ("gabo", "search:playout=apex", ["monsoon", "heuristic"]),
        ("leduc", "search:model=lost", ["search", "random"]),
    ):
        assert cardlab.load_bot(game, f"fallback:first={first}").chain[1:] == below


@pytest.mark.parametrize("links", ["first=nromal", "first=hard,then=greedy|nromal"])
def test_a_typing_error_in_any_link_is_refused_at_once(links):
    with pytest.raises(cardlab.UserError, match="did you mean 'normal'"):
        cardlab.load_bot(GAMBIT, f"fallback:{links}")


def test_a_run_knows_what_the_first_bot_is(here):
    Path("sub").mkdir()
    Path("sub/chain.toml").write_text('bot = "fallback"\n[params]\nfirst = "p.toml"')
    Path("sub/p.toml").write_text('bot = "hard:ms=0.01"')
    assert cardlab.match(GAMBIT, "sub/chain.toml", "greedy", games=2, workers=1, out="run").on_clock
    Path("sub/p.toml").write_text('bot = "normal"')
    with pytest.raises(cardlab.UserError, match="has changed since"):
        cardlab.match(GAMBIT, "sub/chain.toml", "greedy", games=4, workers=1, out="run")
    Path("bots.py").write_text(BOTS + "    def on_end(self, view): pass")
    assert parse_spec(GAMBIT, "fallback:first=bots.py:Holder").learns
    assert not parse_spec(GAMBIT, "fallback:first=bots.py:Shaky").learns


@pytest.mark.parametrize("name", game_names())
def test_every_bot_in_a_games_chain_can_be_made_and_move(name):
    game = cardlab.load_game(name)
    view = game.start().view(game.start().to_move())
    for spec in game.fallbacks:
        assert cardlab.load_bot(game, spec).act(view) in view.legal_actions()


def test_a_chain_with_no_bot_left_says_so(bots):
    with pytest.raises(cardlab.UserError, match="no bot of the chain can be made"):
        cardlab.load_bot(GAMBIT, "fallback:first=a.safetensors,then=b.toml")
    bot = cardlab.load_bot(GAMBIT, "fallback:first=bots.py:Shaky,then=b.toml")
    with pytest.raises(FallbackError, match="every bot of the chain has failed"):
        play_out(GAMBIT, bot)


@pytest.mark.parametrize("spec", ["fallback:first=bots.py:Shaky,then=normal", "bots.py:Holder"])
def test_in_a_rated_run_a_fall_is_an_error(bots, spec):
    result = cardlab.match(GAMBIT, spec, "greedy", games=2, workers=1)
    assert (result.errors, result.win_rate) == ([2, 0], 0)
    assert "bots.py:Shaky fell: MemoryError" in result.forfeits[0]["error"]


@pytest.mark.slow
def test_a_rated_run_counts_falls_on_workers_too(bots):
    words = "match gambit fallback:first=bots.py:Shaky,then=normal greedy --workers 2"
    assert run_json(*words.split(), "--games", 60)["errors"] == [12, 0]  # two for each fresh bot


def test_a_rated_run_refuses_a_chain_whose_first_bot_cannot_be_made():
    with pytest.raises(cardlab.UserError, match="no such file; and no bot may fall in a rated run"):
        cardlab.match(GAMBIT, "fallback:first=lost.safetensors", "greedy")


def test_a_chain_that_never_falls_plays_as_its_first_bot():
    chained = cardlab.match(GAMBIT, "fallback:first=normal", "greedy", games=10, workers=1)
    alone = cardlab.match(GAMBIT, "normal", "greedy", games=10, workers=1)
    assert (chained.errors, chained.mean_payoff) == ([0, 0], alone.mean_payoff)
