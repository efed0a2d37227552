"""The real judge's output, reproduced."""

import random

import pytest
from shortdeck_helpers import ACTIONS, CALL, GAME, judged, mock_entry, played

import cardlab

JUDGE = cardlab.load_game("shortdeck", deals="judge")


class JudgesRandom(cardlab.Bot):
    def __init__(self):
        self.stream = random.Random(0)

    def act(self, view):
        return self.stream.choice(view.legal_actions())


BOTS = {"calling_station": "station", "random": JudgesRandom}


@pytest.mark.slow
def test_every_hand():
    for hand in judged("hands.jsonl.gz"):
        state = JUDGE.start(hand["seed"], hand["deal"])
        assert [state.view(seat).cards("hand") for seat in (0, 1)] == hand["holes"]
        assert state.to_move() == hand["button"]
        for step in hand["steps"]:
            seen = JUDGE.observation(state.view(step["seat"]))
            seen |= {"legal": seen["legal_actions"], "seat": state.to_move()}
            assert step | seen == seen | step
            assert seen["board"] == hand["board"][: len(seen["board"])]
            state.apply(ACTIONS.index(step["action"]))
        assert (state.payoffs(), state.showdown) == (hand["net"], hand["showdown"])


@pytest.mark.slow
def test_every_showdown():
    for shown in judged("showdowns.jsonl.gz"):
        (first, second), board = shown["holes"], shown["board"]
        state = played(GAME.start(decks={0: first + second + board}), *[CALL] * 8)
        assert state.payoffs()[0] == {0: 2, 1: -2, None: 0}[shown["winner"]]
        assert [GAME.category(hole, board) for hole in (first, second)] == shown["categories"]


def test_every_equity():
    known = judged("equities.json")
    for case in known["hand_vs_hand"] + known["hand_vs_random"]:
        found = GAME.equity(*case.get("holes") or [case["hole"]], board=case["board"]).to_dict()
        for key in ("wins", "ties", "losses", "equity"):
            assert (found["exact"], found[key]) == (True, case[key])


@pytest.mark.slow
def test_every_match():
    for known in (match for group in judged("matches.json").values() for match in group):
        bots = (BOTS.get(known[key], known[key]) for key in ("agent1", "agent2"))
        game = JUDGE.with_settings(hands=known["deals"])
        result = cardlab.match(game, *bots, seed=known["seed"], workers=1)
        (match,) = result.contest.first_matches
        assert match.halves == [known["half1_chips"], known["half2_chips"]]
        assert [match.mean, match.deviation, *match.ci] == pytest.approx(
            [known["mean_bb_per_deal"], known["std_bb"], *known["ci"]], abs=1e-9
        )
        assert match.verdict == {"CHOP": "chop", "AGENT1_WIN": "win"}[known["verdict"]]


def test_our_judge_sends_the_same_bodies():
    expected, moves = judged("wire.jsonl.gz"), judged("wire-moves.json")
    sent = []

    def scripted(seen):
        hand = moves["actions"][seen["hand_index"]]
        return hand[len(seen["action_history"])]

    def answer(path, body, _):
        sent.append({"path": path, "body": body})
        return {"action": scripted(body["observation"])} if path == "/act" else {"ok": True}

    class Script(cardlab.Bot):
        def act(self, view):
            return ACTIONS.index(scripted(JUDGE.observation(view)))

    with mock_entry(answer) as url:
        result = cardlab.match(JUDGE, url, Script, games=80, seed=moves["seed"])
    assert result.errors == [0, 0]
    assert sent[: len(expected)] == expected
    assert sent[len(expected)] == expected[0]
