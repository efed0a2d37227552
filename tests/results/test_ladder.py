import itertools
import math

import pytest
from harness import timeless

import cardlab
from cardlab.games.kuhn import Kuhn

SHORT = cardlab.load_game("gabo", max_rounds=2)
BOTS = ["random", "beginner", "heuristic", "apex"]


@pytest.fixture(scope="module")
def ladder():
    return cardlab.ladder(SHORT, BOTS, games=60, seed=3, workers=1)


def test_every_pair_plays_the_games_asked_for(ladder):
    assert {frozenset((p.first, p.second)) for p in ladder.pairs} == set(
        map(frozenset, itertools.combinations(BOTS, 2))
    )
    assert {pair.wins + pair.losses + pair.draws for pair in ladder.pairs} == {60}
    assert ladder.games == 6 * 60


def test_a_pair_on_the_ladder_is_the_match_between_them(ladder):
    for pair in ladder.pairs:
        match = cardlab.match(SHORT, pair.first, pair.second, games=60, seed=3, workers=1)
        assert pair.wins + pair.draws / 2 == pytest.approx(60 * match.win_rate)
        assert pair.win_rate_ci == pytest.approx(match.win_rate_ci)


def test_random_is_rated_1000_and_every_rating_has_an_interval(ladder):
    assert (ladder.ratings[-1].bot, ladder.ratings[-1].elo) == ("random", 1000)
    assert [r.elo for r in ladder.ratings] == sorted((r.elo for r in ladder.ratings), reverse=True)
    for rating in ladder.ratings:
        assert -math.inf < rating.ci[0] < rating.elo < rating.ci[1] < math.inf


def test_the_order_of_the_bots_changes_nothing(ladder):
    backwards = cardlab.ladder(SHORT, BOTS[::-1], games=60, seed=3, workers=2)
    assert (backwards.ratings, backwards.pairs) == (ladder.ratings, ladder.pairs)


def test_without_random_the_mean_is_1000():
    result = cardlab.ladder(SHORT, "apex,duel,belief", games=20, workers=1)
    assert result.anchor is None
    assert sum(rating.elo for rating in result.ratings) == pytest.approx(3000)


class Bettor(cardlab.Bot):
    def act(self, view):
        return 1


class Tight(cardlab.Bot):
    def act(self, view):
        return int(view.cards("hand") != [0])


def test_a_poker_ladder_is_ordered_by_payoff_and_not_by_games_won():
    ratings = cardlab.ladder("kuhn", [Bettor, Tight], games=4000, workers=1).ratings
    assert [rating.bot for rating in ratings] == ["Tight", "Bettor"]
    assert ratings[0].mean_payoff == pytest.approx(1 / 3, abs=0.05)


def test_slow_bots_play_only_when_asked_for():
    class Rostered(Kuhn):
        roster = (
            cardlab.RosterBot("bettor", "", Bettor),
            cardlab.RosterBot("tight", "", Tight, slow=True),
        )

    assert cardlab.ladder(Rostered(), games=2, workers=1).bots == ["random", "bettor"]
    assert cardlab.ladder(Rostered(), "all", games=2, workers=1).bots == [
        "random",
        "bettor",
        "tight",
        "search",
        "ismcts",
    ]


@pytest.mark.parametrize("seats", [3, 4])
def test_a_ladder_at_a_larger_table_favours_neither_bot_of_a_pair(seats):
    # These two play alike, so any edge would come from the seating.
    twins = ["heuristic", "heuristic:p_risky=0.5"]
    (pair,) = cardlab.ladder(SHORT.with_seats(seats), twins, games=24, workers=1).pairs
    assert pair.wins == pair.losses > 0


def test_a_tournaments_standings_add_up():
    result = cardlab.tournament(SHORT, [*BOTS, "duel", "forge"], seats=4, games=80, workers=1)
    rows = result.standings
    assert sum(row.games for row in rows) == 4 * 80
    assert sum(row.wins for row in rows) == pytest.approx(80)
    assert sum(row.mean_rank * row.games for row in rows) == pytest.approx(10 * 80, rel=0.03)
    assert [row.win_rate for row in rows] == sorted((row.win_rate for row in rows), reverse=True)
    assert rows[-1].bot == "random"
    assert 0 < min(row.games for row in rows) < 80


def test_a_tournament_is_the_same_in_any_order_on_any_workers():
    one = cardlab.tournament(SHORT, BOTS, seats=3, games=30, workers=1)
    two = cardlab.tournament(SHORT, BOTS[::-1], seats=3, games=30, workers=2)
    assert timeless(one)["standings"] == timeless(two)["standings"]


def test_with_fewer_bots_than_seats_the_last_fills_the_rest():
    rows = cardlab.tournament(SHORT, "apex,random", seats=4, games=8, workers=1).standings
    assert {row.bot: row.games for row in rows} == {"apex": 8, "random": 24}
