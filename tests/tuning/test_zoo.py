import pytest
from aim import HELD_OUT, TRAINING, Aim, action, true_win_rate
from harness import call_json, timeless

import cardlab


@pytest.mark.slow
def test_the_score_is_the_weighted_win_rate():
    result = call_json("zoo", "aim.py", "wall:power=12", "--workers", 1)
    rocks, shears = (true_win_rate(action(12), family) for family in (TRAINING, HELD_OUT))
    assert result["score_ci"][0] < 0.75 * rocks + 0.25 * shears < result["score_ci"][1]
    first, second = result["families"]
    assert (first["name"], first["weight"], first["held_out"]) == ("rocks", 0.75, False)
    assert result["score"] == pytest.approx(0.75 * first["score"] + 0.25 * second["score"])
    assert [row["verdict"] for row in first["opponents"]] == ["stronger", "weaker"]
    assert result["games"] == 3 * 2000


@pytest.mark.slow
def test_the_scores_interval_covers_the_truth_about_95_times_in_100():
    truth = 0.75 * true_win_rate(action(12), TRAINING) + 0.25 * true_win_rate(action(12), HELD_OUT)
    runs = (cardlab.zoo(Aim(), "wall:power=12", games=100, seed=n, workers=1) for n in range(200))
    assert 183 <= sum(run.score_ci[0] < truth < run.score_ci[1] for run in runs) <= 198


def test_where_payoff_is_the_objective_an_opponent_is_worth_its_verdict():
    class ForPoints(Aim):
        objective = "payoff"

    result = cardlab.zoo(ForPoints(), "wall", games=20, workers=1)
    # Level with itself, behind the higher wall, and ahead of scissors.
    assert result.score == 0.375 * 0.5 + 0.375 * 0 + 0.25 * 1
    assert result.score_ci == (0.25, 0.625)


def test_each_opponent_has_deals_of_its_own():
    seen = []

    class Peeker(cardlab.Bot):
        def act(self, view):
            seen.append((view.seat, view.cards("hand")[0]))
            return 0

    cardlab.zoo(Aim(), Peeker, games=20, workers=1)
    assert len({tuple(seen[at : at + 20]) for at in (0, 20, 40)}) == 3


def test_more_games_extend_a_run():
    cardlab.zoo("aim.py", "archer", games=130, workers=1, out="run")
    extended = cardlab.zoo("aim.py", "archer", games=300, workers=1, out="run")
    assert timeless(extended) == timeless(cardlab.zoo("aim.py", "archer", games=300, workers=1))


def test_at_a_larger_table_each_opponent_fills_the_other_seats():
    game = cardlab.load_game("gabo", max_rounds=1, players=3)
    with pytest.warns(cardlab.StaleWarning):
        result = cardlab.zoo(game, "apex", games=30, workers=1)
    itself = result.families[0].opponents[0]
    assert (itself.bot, itself.win_rate) == ("apex", pytest.approx(1 / 3))


def test_a_game_that_declares_no_field_trains_on_its_roster_and_holds_out_searchers():
    result = cardlab.zoo("kuhn", "random", games=10, workers=1)
    assert [(family.name, family.held_out) for family in result.families] == [
        ("roster", False),
        ("searchers", True),
    ]
