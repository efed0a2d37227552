import io
import itertools
import shutil
import warnings
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from harness import ROOT, run, timeless
from shortdeck_helpers import GAME, HOLDEM

import cardlab

pytestmark = pytest.mark.usefixtures("unrendered_charts")

SHORT = GAME.with_settings(hands=50)
NOTER = """import random, cardlab
class Noter(cardlab.Bot):
    def act(self, view):
        self.seen = view.cards("hand")[0]
        return view.legal_actions()[-1]
    def notes(self):
        if self.seen == 2:
            raise ValueError("oops")
        return {"seat": "mine", "odd": [1.5, "text"][self.seen], "half": [1, 0.5][self.seen]}
class Dicer(cardlab.Bot):
    def act(self, view):
        return random.SystemRandom().choice(view.legal_actions())
"""


def rows(path="run/decisions.parquet"):
    return pq.read_table(path).to_pylist()


def untimed(table):
    return [row | {"seconds": None} for row in table]


def test_every_decision_is_a_row_with_its_view_notes_and_outcome(here):
    result = cardlab.match(SHORT, "salz", "chart", games=200, workers=1, out="run", record=True)
    assert timeless(result) == timeless(cardlab.match(SHORT, "salz", "chart", games=200, workers=1))
    table = rows()
    assert len(table) == result.decisions
    first = {row["game"]: row for row in reversed(table)}
    won = [row["payoff"] * (1 if row["bot"] == "salz" else -1) for row in first.values()]
    assert sum(won) / 200 == pytest.approx(result.mean_payoff)
    for row in table:
        if row["move"] == 0:
            state = SHORT.start(0, row["deal"])
        seen = SHORT.observation(state.view(row["seat"]))
        assert [row[key] for key in ("street", "pot", "to_call")] == [
            seen[k] for k in ("street", "pot", "to_call")
        ]
        assert row["hole_cards"] == "".join(map(GAME.card_name, seen["hole_cards"]))
        assert (row["seconds"] > 0, row["stand_in"]) == (True, False)
        assert (row["k"] is None, row["samples"] is None) == (row["bot"] == "chart",) * 2
        state.apply(row["action_id"])


def test_a_recorded_run_stays_so_when_it_is_extended(here):
    cardlab.match("kuhn", "random", games=10, workers=1, out="run", record=True)
    assert cardlab.match("kuhn", "random", games=30, workers=1, out="run").decisions == len(rows())
    assert cardlab.export("run", out="new/").file == "new/decisions.parquet"


@pytest.mark.slow
def test_a_stand_ins_moves_are_marked(here):
    cardlab.match(SHORT, "crasher", "station", games=20, workers=1, out="run", record=True)
    own = [row for row in rows() if row["bot"] == "crasher"]
    assert {row["stand_in"] for row in own} == {True}
    assert sum(row["seconds"] is not None for row in own) == 5


@pytest.mark.slow
def test_a_run_that_was_not_recorded_is_played_again(here):
    game = cardlab.load_game("gabo", max_rounds=1)
    options = {"games": 4, "tournament": 6, "tournament_seats": 3, "workers": 1}
    result = cardlab.ladder(game, "random,duel,apex", out="run", record=True, **options)
    cardlab.ladder(game, "random,duel,apex", out="plain", **options)
    assert run("export", "plain", "--out", "mine.parquet").stdout.startswith("Wrote ")
    assert untimed(rows("mine.parquet")) == untimed(rows())
    assert len(rows()) == result.decisions + result.tournament.decisions
    assert set(rows()[0]["slots[1]"].split()) == {"??"}


def test_a_run_of_an_older_format_exports_without_being_changed(here):
    shutil.copytree(ROOT / "tests/stored/run-format-3", "run")
    before = Path("run/run.sqlite").read_bytes()
    assert cardlab.export("run", workers=1).games == 250
    assert Path("run/run.sqlite").read_bytes() == before


@pytest.mark.slow
def test_any_notes_fit_and_a_fault_in_them_changes_no_result(here):
    Path("noter.py").write_text(NOTER)
    result = cardlab.match("kuhn", "noter.py:Noter", "random", games=3000, out="run", record=True)
    own = [row for row in rows() if row["bot"] != "random"]
    assert result.errors == [0, 0]
    assert {(row["note_seat"], row["odd"], row["half"]) for row in own} == {
        ("mine", "1.5", 1),
        ("mine", "text", 0.5),
        (None, None, None),
    }
    assert any("oops" in (row["notes_error"] or "") for row in own)


def test_games_that_cannot_be_played_again_are_refused_and_leave_no_file(here):
    Path("noter.py").write_text(NOTER)
    cardlab.match("kuhn", "noter.py:Dicer", "random", games=200, workers=1, out="run")
    with pytest.raises(cardlab.UserError, match="do not play the same games again"):
        cardlab.export("run")
    with pytest.raises(cardlab.UserError, match="unknown format for kuhn 'phh'"):
        cardlab.export("run", format="phh")
    Path("noter.py").write_text(NOTER + "# edited\n")
    with pytest.raises(cardlab.UserError, match="has changed since"):
        cardlab.export("run")
    assert sorted(path.name for path in Path("run").iterdir()) == ["report.html", "run.sqlite"]


@pytest.mark.slow
def test_a_sequential_test_exports_the_games_that_it_counted(here):
    result = cardlab.match(SHORT, "always-pot", "always-fold", sprt=True, workers=2, out="run")
    assert cardlab.export("run", workers=1).games == result.games


@pytest.mark.slow
@pytest.mark.parametrize("game", [GAME, HOLDEM], ids=["plo5", "holdem"])
def test_pokerkit_replays_every_hand_to_the_same_stacks(here, game):
    pokerkit = pytest.importorskip("pokerkit", reason="PokerKit is not installed")
    game = game.with_settings(hands=150)
    result = cardlab.match(game, 'random:seed="\\', "bluffer", workers=1, out="run")
    written = cardlab.export("run", format="PHH", workers=1)
    hands = list(pokerkit.HandHistory.load_all(io.BytesIO(Path(written.file).read_bytes())))
    won = 0
    for hand in hands:
        with warnings.catch_warnings(action="error"):
            *_, last = hand
        assert (last.status, last.stacks) == (False, hand.finishing_stacks), hand.actions
        won += hand.finishing_stacks[hand.players.index(result.bots[0])] - 80
    assert (len(hands), won / 300) == (300, pytest.approx(result.mean_payoff))


def test_a_poker_decision_has_its_kind_amount_price_stacks_and_the_opponents_last_action(here):
    cardlab.match(SHORT, "random", "always-pot", games=100, workers=1, out="run", record=True)
    kinds = set()
    for _, hand in itertools.groupby(rows(), lambda row: row["game"]):
        hand = list(hand)
        button, last, street = hand[0]["seat"], {}, "PREFLOP"
        stacks, bets = {button: 79, 1 - button: 78}, {button: 1, 1 - button: 2}
        for row in hand:
            own, other, amount = row["seat"], 1 - row["seat"], row["action_amount"]
            if row["street"] != street:
                street, bets = row["street"], {0: 0, 1: 0}
            owed, pot = bets[other] - bets[own], 160 - sum(stacks.values())
            assert (row["my_stack"], row["opponent_stack"]) == (stacks[own], stacks[other])
            assert (row["opponent_bet"], row["call_price"]) == (bets[other], owed / (pot + owed))
            before = [row[f"opponent_last_{part}"] for part in ("action", "amount", "street")]
            assert before == last.get(other, [None] * 3)
            raised = "raise" if bets[other] else "bet"
            kind = ["fold", "call" if owed else "check", raised, raised][row["action_id"]]
            assert (row["action_kind"], row["action_all_in"]) == (kind, amount == stacks[own])
            stacks[own], bets[own] = stacks[own] - amount, bets[own] + amount
            last[own] = [kind, amount, street]
            kinds.add((kind, row["action_all_in"]))
        assert abs(row["payoff"]) in (0, 80 - max(stacks.values()))
    assert len(kinds) == 8
