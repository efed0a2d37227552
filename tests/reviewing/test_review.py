"""`review`, from its games to its report."""

import json
import shlex
from pathlib import Path

import pytest
from harness import ROOT, needs_compiled, run, timeless

import cardlab
from cardlab.api.unfinished import result_so_far
from cardlab.reviewing.findings import LossTally

FOLD, CALL = 0, 1
TRICKS = ROOT / "tests" / "sample_games" / "numbered_tricks.py"
MARKUP = "</svg><img src=x onerror=alert(1)>$\\frac$"


class Caller(cardlab.Bot):
    def act(self, view):
        return CALL


class Folder(cardlab.Bot):
    def act(self, view):
        return min(view.legal_actions())


class Trickster(cardlab.Bot):
    """Leads high, and wins a trick as cheaply as it can. Its `flaw` is never to trump."""

    PARAMETERS = (cardlab.Option("flaw", False),)

    def act(self, view):
        legal, lead = view.legal_actions(), view.lead
        if lead is None:
            return max(legal)
        if legal[0] % 4 == lead % 4:
            return min([card for card in legal if card > lead] or legal)
        return min([c for c in legal if (c % 4 == view.trump) != self.params["flaw"]] or legal)


class Careless(cardlab.Bot):
    """Short Deck's `bedrock`. Its `flaw` is to fold to any bet on the flop in the big blind."""

    PARAMETERS = (cardlab.Option("flaw", False),)

    def __init__(self):
        self.sound = cardlab.load_bot(self.game, "bedrock", self.rng.word())

    def act(self, view):
        in_big_blind = view.seat != view.hand_index % 2
        if self.params["flaw"] and view.street == 1 and view.to_call and in_big_blind:
            return FOLD
        return self.sound.act(view)


def spec(kind, flaw):
    return f"{__file__}:{kind.__name__}:flaw={flaw}"


def figures(result):
    described = timeless(result) | {"folder": None}
    return described | {"costliest": [each | {"replay": None} for each in described["costliest"]]}


@pytest.mark.slow
@needs_compiled
def test_a_weakness_in_a_trick_taking_game_comes_first_and_mending_it_helps(here):
    """The game has no champion, so the judge is a search."""
    flawed, mended = spec(Trickster, True), spec(Trickster, False)
    result = cardlab.review(TRICKS, flawed, games=200, workers=1)
    worst = result.decisions[0]
    assert (worst.kind, worst.clear, result.judge) == ("playing off suit", True, "search")
    assert result.judge_is_stronger
    assert [row.loss for row in result.decisions] == sorted(
        (row.loss for row in result.decisions), reverse=True
    )
    assert cardlab.match(TRICKS, mended, flawed, games=1000, workers=1).verdict == "stronger"


@pytest.mark.slow
@needs_compiled
def test_a_weakness_in_poker_comes_first_and_mending_it_helps(here):
    flawed, mended = spec(Careless, True), spec(Careless, False)
    result = cardlab.review("shortdeck", flawed, judge="bedrock", games=900, workers=1)
    assert result.decisions[0].kind.startswith("flop, big blind, facing a")
    assert result.decisions[0].advice.endswith("instead of FOLD")
    assert result.groups[0].kind in ("flop", "big blind")
    assert min(each.loss for each in result.costliest) > 0
    assert cardlab.match("shortdeck", mended, flawed, games=6000, workers=1).mean_payoff_ci[0] > 0


@pytest.mark.slow
def test_the_losses_add_up_to_the_judges_lead_in_real_matches(here):
    how = {"games": 20_000, "workers": 1}
    strong, weak = (
        cardlab.match("leduc", b, "random", **how).mean_payoff for b in (Caller, Folder)
    )
    result = cardlab.review("leduc", Folder, judge=Caller, against="random", games=500, workers=1)
    for low, high in result.judge_lead_ci, result.real_lead_ci:
        assert 0 < low < strong - weak < high
    assert sum(row.loss for row in result.decisions) == pytest.approx(result.judge_lead)
    assert result.warnings == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("judge", "words"), [(Folder, "the judge is weaker"), (Caller, "not clearly stronger")]
)
def test_a_judge_that_is_no_stronger_is_warned_of(here, judge, words):
    result = cardlab.review("leduc", Caller, judge=judge, against="random", games=300, workers=1)
    assert not result.judge_is_stronger
    assert words in result.warnings[0]
    assert words in Path(result.folder, "report.html").read_text()


@pytest.mark.slow
def test_a_judge_that_misreads_the_hidden_cards_is_found_out_on_the_real_ones(here):
    class Suspicious(cardlab.Guide):
        def weight(self, state, view):
            has_king = state.cards("hand", 1 - view.seat) == [self.game.card("K")]
            return 0.0 if has_king and view.bet else 1.0

    class Misguided(type(cardlab.load_game("kuhn"))):
        guide = Suspicious

    class Honest(cardlab.Bot):
        def act(self, view):
            return int(view.cards("hand") == [self.game.card("K")])

    result = cardlab.review(Misguided(), Honest, games=400, workers=1)
    assert result.judge_lead_ci[0] > 0
    assert not result.judge_is_stronger
    assert "worse on the real cards" in result.warnings[0]


@pytest.mark.parametrize(("deals", "clear"), [(1, False), (30, True)])
def test_sampled_losses_are_scaled_up_and_one_deal_makes_none_clear(deals, clear):
    """One decision of three was valued in each game, and it lost 2."""
    valued = {"kind": "lead", "change": "a lower card", "loss": 2.0, "real_loss": 0.0}
    judged = {"counts": {"lead": 3}, "weight": 3.0, "disagreements": [valued]}
    (row,) = LossTally([[(None, judged)] * 2] * deals).kinds()
    assert (row.count, row.loss, row.clear) == (6 * deals, 6.0, clear)


@pytest.mark.slow
@needs_compiled
def test_a_team_is_reviewed_whole_by_a_champion_that_has_beaten_it(here):
    result = cardlab.review("euchre", "random", games=4, workers=1)
    assert (result.judge, result.bots) == ("steady", ["random", "steady"])
    assert sum(row.count for row in result.decisions) > 5 * result.games  # more than one seat has
    with pytest.raises(cardlab.UserError, match="no opponents"):
        cardlab.review("hanabi", "random", against="conventional")


@pytest.mark.slow
def test_a_stopped_review_reports_so_far_and_resumes_to_the_same_result(here):
    how = {"judge": "search", "against": "random", "games": 120, "workers": 1}
    whole = cardlab.review("leduc", Folder, **how, out="whole")
    seen = []

    def stop(stage, done, total):
        if stage == "games" and done > 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cardlab.review("leduc", Folder, **how, out="parts", progress=stop)
    assert 0 < result_so_far(Path("parts"))["games"] < 120
    resumed = cardlab.review(
        "leduc", Folder, **how, out="parts", progress=lambda *at: seen.append(at)
    )
    assert figures(resumed) == figures(whole)
    assert ("games", 120, 120) in seen


@pytest.mark.slow
def test_a_timed_review_prints_commands_that_repeat_it_and_replay_its_decisions(here):
    timed = cardlab.review("leduc", "random", minutes=0.01, workers=1).to_dict()
    again = run(*shlex.split(timed["command"])[1:], "--workers", 2, "--json")
    assert figures(json.loads(again.stdout)) == figures(timed)
    worst = timed["costliest"][0]
    shown = json.loads(run(*shlex.split(worst["replay"])[1:], "--json").stdout)
    position, move = shown["steps"][:2]
    assert (shown["deal"], position["move"]) == (worst["deal"], worst["move"])
    assert (move["seat"], move["action"]) == (worst["seat"], worst["played"])
    (card,) = position["zones"][f"hand[{worst['seat']}]"]
    assert any("(the bot)" in line and card in line for line in worst["position"])


@pytest.mark.slow
def test_names_from_a_users_files_stay_text_in_the_report(here):
    class Named(type(cardlab.load_game("kuhn"))):
        seat_names = (MARKUP, "B")

        def action_name(self, action):
            return MARKUP.replace(" ", "/") + str(action)

    result = cardlab.review(Named(), f"random:seed={MARKUP.replace('=', '')}", games=60, workers=1)
    assert result.costliest
    for page in Path(result.folder, "report.html").read_text(), result._repr_html_():
        assert "<img" not in page
        assert "&lt;img" in page[page.index("<svg") : page.index("</svg>")]


@pytest.mark.slow
def test_a_bot_that_needs_the_start_of_its_game_is_still_reviewed(here):
    class Remembers(cardlab.Bot):
        LEARNS = True

        def act(self, view):
            if view.cards("board") == []:
                self.hand = view.cards("hand")
            return self.hand and min(view.legal_actions())

    result = cardlab.review("leduc", Remembers, against="random", games=40, workers=1)
    assert result.errors == [0, 0]
    assert "Remembers failed in imagined games" in result.warnings[-1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"games": 10, "minutes": 1}, "not both"),
        ({"games": 10**7}, "games must be from 1 to 200,000"),
        ({"minutes": 0}, "minutes must be a number, above 0"),
        ({"judge": "champion"}, "leduc has no champion"),
    ],
)
def test_mistakes_are_refused_before_any_play(here, options, message):
    with pytest.raises(cardlab.UserError, match=message):
        cardlab.review("leduc", "random", **options)
    assert not Path("runs").exists()
