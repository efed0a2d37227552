"""The loop skips the work that nobody asks for. That must change no game."""

from pathlib import Path

import pytest

import cardlab
from cardlab import Bot, Rng
from cardlab.arena.game_loop import GameLoop
from cardlab.studio.new_game import TEMPLATE

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.py"))
RULES = TEMPLATE.read_text()
FIRST = 11  # none of the deals from here on is audited


def looped(game, bots, deals=6):
    loop = GameLoop(game, "loop", bots, [])
    loop.play(FIRST, deals)
    return loop


def random_bots(game):
    return [cardlab.load_bot(game, "random", seat) for seat in range(game.seats)]


def by_hand(game, deals=6):
    bots, payoffs = random_bots(game), []
    for deal in range(FIRST, FIRST + deals):
        state = game.start("loop", deal)
        while not state.is_over():
            state.apply(bots[state.turn].act(state.view(state.turn)))
        payoffs += state.payoffs()
    return payoffs


def changed(write, old, new):
    assert RULES.count(old) == 1
    return cardlab.load_game(write("mine.py", RULES.replace(old, new)))


@pytest.mark.parametrize(
    "name", ["hearts", "gin", "hanabi", "euchre", *EXAMPLES], ids=lambda name: Path(name).stem
)
def test_games_that_nobody_watches_end_as_watched_ones_do(name):
    game = cardlab.load_game(name)
    assert not game.rules_read_knowledge
    assert list(looped(game, random_bots(game)).payoffs) == by_hand(game)


@pytest.mark.parametrize(
    "knowledge",
    [
        "len(self.view(0).events())",
        "sum(self.table.seen_by(self.table.place(z, 0)) for z in range(1, 5))",
        "heard(self)",
    ],
)
def test_rules_that_ask_who_knows_what_are_told_the_truth(write, knowledge):
    text = RULES.replace("    def play(self, action):", "    def step(self, action):").replace(
        "    def actions(self):",
        "    def play(self, action):\n"
        "        self.step(action)\n"
        "        if self.table.count(self.zone('hand', 1)) == 2:\n"
        f"            self.finish([{knowledge}] * self.seats)\n"
        "    def actions(self):",
    )
    text += "\ndef heard(state):\n    return len(state.view(1).events())\n"
    game = cardlab.load_game(write("mine.py", text))
    assert list(looped(game, random_bots(game)).payoffs) == by_hand(game) != [0] * 6 * game.seats


def test_a_state_that_is_used_again_keeps_nothing_of_its_last_game(write):
    setup = (
        "    def setup(self):\n"
        "        assert not vars(self) and not any(self.table.sizes)\n"
        "        self.luck = self.chance.below(1000)\n"
        "        assert self.luck == cardlab.Rng().below(1000)\n\n"
    )
    text = "import cardlab\n" + RULES.replace(
        "    def actions(self):", setup + "    def actions(self):"
    )
    game = cardlab.load_game(write("mine.py", text))
    assert list(looped(game, random_bots(game)).payoffs) == by_hand(game)


class Counting(Bot):
    def act(self, view):
        return Rng(0).choice(view.legal_actions() + view.legal_actions())


def test_actions_are_listed_once_a_move(write):
    game = changed(
        write, "        return Play.each", "        CALLS.append(1)\n        return Play.each"
    )
    calls = game.state.actions.__globals__["CALLS"] = []
    assert looped(game, [Counting()] * game.seats).decisions == len(calls)


class AltersItsList(Bot):
    def act(self, view):
        legal = view.legal_actions()
        legal.append(next(card for card in range(99) if card not in view.cards("hand")))
        return legal[-1]


class AltersItsTable(Bot):
    """Takes a card from the trick, and so is offered moves that it does not have."""

    def act(self, view):
        table = view.table
        if view.cards("trick"):
            self.taken = view.cards("trick")[0]
            table.move(table.top(table.zone("trick")), table.zone("hand", view.seat))
            return self.taken
        return view.legal_actions()[0]


@pytest.mark.parametrize("kind", [AltersItsList, AltersItsTable])
def test_a_bot_cannot_make_a_move_legal(kind):
    game = cardlab.load_game(TEMPLATE)
    assert looped(game, [kind(), *random_bots(game)[1:]]).errors[0] > 0
