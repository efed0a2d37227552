"""The classics' champions, and the bridges over which they play OpenSpiel's bots."""

import pytest
from harness import needs_compiled

import cardlab
from cardlab.bench import strength

pytestmark = [pytest.mark.slow, needs_compiled]


@pytest.mark.parametrize(
    ("game", "rival", "games"),
    [("hearts", "cautious", 200), ("gin", "melder", 1200), ("euchre", "steady", 3000)],
)
def test_a_champions_model_alone_beats_the_rule_based_bot(game, rival, games):
    result = cardlab.match(game, "champion:breadth=1", rival, games=games, workers=1)
    assert result.verdict == "stronger"


def test_hanabis_champion_scores_well_and_has_a_stand_in_at_other_tables():
    result = cardlab.match("hanabi", "champion:breadth=1", games=200, workers=1)
    assert result.mean_payoff > 22.5
    assert cardlab.match("hanabi", "champion", seats=3, games=6, workers=1).errors == [0]


@pytest.mark.parametrize("game", ["hearts", "gin", "hanabi", "euchre"])
def test_a_champions_search_plays_whole_games(game):
    result = cardlab.match(game, "champion:simulations=20", games=2, workers=1)
    assert not any(result.errors)


@pytest.mark.parametrize(("name", "least_loss"), [("hearts", 2), ("gin", 30)])
def test_open_spiels_bot_beats_random_play_at_our_table(name, least_loss):
    pytest.importorskip("pyspiel", reason="OpenSpiel is not installed")
    game = cardlab.load_game(name)
    rival, bot, leads = game.extensions["rival"](game, 1), cardlab.load_bot(game, "random"), []
    for deal in range(60):
        state, seat = game.start("bridge", deal), deal % game.seats
        assert rival.play(state, seat, bot)
        assert state.is_over()
        leads.append(state.payoffs()[seat] - sum(state.payoffs()) / game.seats)
    assert sum(leads) / len(leads) < -least_loss / 2


def test_a_lead_is_not_counted_twice():
    assert strength.lead_of(cardlab.load_game("gin"), [-12, 12], 1) == 12
    assert strength.lead_of(cardlab.load_game("hearts"), [-2, -13, -5, -6], 0) == 6


def test_the_benchmark_reports_a_lead_with_its_interval(monkeypatch):
    pytest.importorskip("pyspiel", reason="OpenSpiel is not installed")
    monkeypatch.setattr(strength, "_TASKS", 3)
    monkeypatch.setattr(strength, "core_count", lambda: 1)
    figures = strength.bench_strength(cardlab.load_game("gin"), 0.01, None)
    assert figures["games"] + figures["void games"] >= 3
    assert figures["95% from"] <= figures["lead"] <= figures["95% to"]
    with pytest.raises(cardlab.UserError, match="leduc has no other library's bot"):
        strength.bench_strength(cardlab.load_game("leduc"), 0.01, None)
