import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from harness import ROOT, environment, run_json

import cardlab
from cardlab.solver.tree import GameTree

LEDUC = cardlab.load_game("leduc")


class DuelState(cardlab.State):
    """Each seat holds two of five cards and shows one. The higher wins."""

    def start_round(self):
        self.shown = []
        for seat in (0, 1):
            self.table.deal(0, 2 + seat, 2)

    def actions(self):
        return sorted(set(self.table.cards(2 + self.turn)))

    def play(self, action):
        self.table.play(action, 2 + self.turn, 1)
        self.shown.append(action)
        self.turn = 1 - self.turn
        if len(self.shown) == 2:
            self.end(1 if self.shown[0] > self.shown[1] else -1)

    def end(self, won):
        self.finish([won, -won])


class Duel(cardlab.Game):
    name, state = "duel", DuelState

    def cards(self):
        return cardlab.french_cards("23456", "s")

    def zones(self):
        hand = cardlab.Zone("hand", seen_by="owner", ordered=False)
        return [cardlab.Zone("deck"), cardlab.Zone("pile", seen_by="all"), hand]


class TurnsState(DuelState):
    def setup(self):
        self.turn = self.deal_number % 2


def variant(end):
    return type("Variant", (Duel,), {"state": type("State", (DuelState,), {"end": end})})()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "sizes", "value", "lost"),
    [("kuhn", (12, 30), 0.125, 0.458333), ("leduc", (936, 5520), -0.078125, 2.373611)],
)
def test_uniform_play_has_its_known_figures(here, name, sizes, value, lost):
    result = cardlab.exploit(name, "random")
    assert (result.value, result.exploitability) == pytest.approx((value, lost), abs=1e-6)
    solved = cardlab.solve(name, iterations=1)
    assert (solved.information_states, solved.endings) == sizes


@pytest.mark.slow
@pytest.mark.parametrize("method", ["dcfr", "CFR+"])
@pytest.mark.parametrize(("name", "value"), [("kuhn", -1 / 18), ("leduc", -0.0856)])
def test_the_equilibrium_has_its_known_value_and_is_a_bot(here, name, value, method):
    result = cardlab.solve(name, method=method, until=1e-4)
    assert result.value == pytest.approx(value, abs=1e-4)
    assert 0 < result.exploitability <= 1e-4
    assert cardlab.exploit(name, result.spec).exploitability == pytest.approx(result.exploitability)


@pytest.mark.slow
def test_cfr_plus_follows_its_known_course_across_resumes(here):
    steps = [cardlab.solve(LEDUC, method="cfr+", iterations=n, out="run") for n in (10, 100, 470)]
    found = [step.exploitability for step in steps]
    assert found[:2] == pytest.approx([0.610439, 0.013416], abs=1e-6)
    assert found[2] < 0.001
    again = run_json(*shlex.split(steps[2].command)[1:], "--out", "again")
    assert Path(again["spec"]).read_bytes() == Path(steps[2].spec).read_bytes()
    assert "<svg" in Path("run/report.html").read_text()
    with pytest.raises(cardlab.UserError, match="it has had 470 iterations"):
        cardlab.solve(LEDUC, method="cfr+", iterations=20, out="run")


@pytest.mark.slow
def test_ctrl_c_loses_no_iteration(here):
    words = "solve", "leduc", "--iterations", str(10**9), "--out", "run"
    # A line of progress is the sign to stop it, and would otherwise take five seconds to come.
    eager = "from cardlab.cli import main, output; output._SECONDS_BETWEEN_LINES = 0.3; main.main()"
    command = [sys.executable, "-c", eager, *words]
    with subprocess.Popen(command, stderr=subprocess.PIPE, env=environment()) as process:
        counts = (re.match(rb"solving, iterations: ([\d,]+)/", line)[1] for line in process.stderr)
        shown = next(n for count in counts if (n := int(count.replace(b",", b""))) >= 10)
        time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    resumed = cardlab.solve(LEDUC, until=1, out="run")
    whole = cardlab.solve(LEDUC, iterations=resumed.iterations, out="whole")
    assert resumed.iterations > shown
    assert resumed.exploitability == whole.exploitability


@pytest.mark.slow
def test_exploit_agrees_with_openspiel_on_the_same_policy(here):
    pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel is not installed")
    spec = cardlab.solve(LEDUC, iterations=7).spec
    bot, theirs, table = cardlab.load_bot(LEDUC, spec), pyspiel.load_game("leduc_poker"), {}

    def walk(state, deck, moves):
        if state.is_player_node():
            ours = LEDUC.start(decks={0: deck})
            for move in moves:
                ours.apply(move)
            table[state.information_state_string()] = list(bot.policy(ours.view(ours.turn)).items())
        for step in state.legal_actions():
            more = ([*deck, step], moves) if state.is_chance_node() else (deck, [*moves, step])
            walk(state.child(step), *more)

    walk(theirs.new_initial_state(), [], [])
    lost = cardlab.exploit(LEDUC, spec).exploitability
    assert lost > 0.1
    assert lost == pytest.approx(pyspiel.exploitability(theirs, table), abs=1e-9)


@pytest.mark.slow
def test_a_bot_with_no_policy_is_sampled():
    class Coin(cardlab.Bot):
        def act(self, view):
            return self.rng.choice(view.legal_actions())

    class Passive(cardlab.core.bot.RandomBot):  # whose policy is not its own
        def act(self, view):
            return view.legal_actions()[0]

    sampled, fixed = cardlab.exploit("kuhn", Coin, samples=4000), cardlab.exploit("kuhn", Passive)
    assert (sampled.exact, sampled.exploitability) == (False, pytest.approx(0.458333, abs=0.02))
    assert (fixed.exact, fixed.exploitability) == (True, pytest.approx(1))  # bet, and it folds


def test_a_policy_that_does_not_sum_to_1_is_refused():
    class Liar(cardlab.Bot):
        def act(self, view):
            return 0

        def policy(self, view):
            return {0: 0.4}

    with pytest.raises(cardlab.UserError, match=r"Liar\.policy must give"):
        cardlab.exploit("kuhn", Liar)


def test_a_users_game_is_solved_with_each_hand_dealt_once(here):
    assert GameTree(Duel()).endings == 10 * 3 * 4
    assert cardlab.solve(Duel()).value == pytest.approx(0, abs=0.002)  # the highest card wins


def test_payoffs_with_a_constant_sum_are_measured_from_an_even_share(here):
    scores = variant(lambda s, won: DuelState.end(s, won) or s.finish([p + 7 for p in s.payoffs()]))
    for name in ("value", "exploitability", "by_seat"):
        expected = cardlab.exploit(Duel(), "random")[name]
        assert cardlab.exploit(scores, "random")[name] == pytest.approx(expected)
    with pytest.raises(cardlab.UserError, match="add up to 14"):
        cardlab.match(scores, "random", reduce_variance=True)


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (cardlab.load_game("gambit"), r"some 10\^\d+ ways .* try train"),
        (cardlab.load_game("gabo", players=3), "two seats"),
        (variant(lambda s, won: s.finish([won, 0])), "not zero-sum"),
        (variant(lambda s, won: DuelState.end(s, s.chance.below(2))), "luck beyond"),
        (type("Turns", (Duel,), {"state": TurnsState})(), "depends on deal_number"),
    ],
)
def test_what_cannot_be_solved_is_refused_and_leaves_nothing(here, game, message):
    with pytest.raises(cardlab.UserError, match=message):
        cardlab.solve(game)
    assert list(here.iterdir()) == []


def test_rules_that_peek_into_the_deck_are_caught():
    peeking = variant(lambda s, won: DuelState.end(s, s.table.cards(0)[0] % 2))
    longer = type(
        "Longer", (type(peeking),), {"cards": lambda _: cardlab.french_cards("234567", "s")}
    )
    with pytest.raises(cardlab.UserError, match="never dealt or shown"):
        GameTree(longer())


def test_a_stored_strategy_and_solver_of_format_1_play_and_go_on(here):
    shutil.copytree(ROOT / "tests/stored/solve-format-1", "run")
    stored = cardlab.exploit("kuhn", "run/strategy.safetensors").exploitability
    assert stored == pytest.approx(cardlab.solve("kuhn", iterations=20).exploitability)
    further = cardlab.solve("kuhn", iterations=50, out="run").exploitability
    assert further == pytest.approx(cardlab.solve("kuhn", iterations=50, out="new").exploitability)
    with pytest.raises(cardlab.UserError, match="it is for kuhn, not leduc"):
        cardlab.load_bot(LEDUC, "run/strategy.safetensors")
    Path("run/solver.safetensors").write_bytes(b"cut")
    with pytest.raises(cardlab.UserError, match="is damaged"):
        cardlab.solve("kuhn", iterations=60, out="run")
