"""Runs seat and score by team."""

import json
import shutil
from contextlib import closing

import pytest
from harness import ROOT, call
from team_games import ONE_AGAINST_TWO, PAIRS, THREE_PAIRS, Crash, game_of, lottery, together

import cardlab
from cardlab.arena.schedules import Schedule
from cardlab.exports.stored_games import StoredGames
from cardlab.learn.gate import GateRunner
from cardlab.learn.plan import Plan
from cardlab.loading.bot_specs import parse_spec
from cardlab.report.kinds import LAYOUTS
from cardlab.runs.runner import Runner
from cardlab.runs.store import open_run, read_run, stored_run
from cardlab.studio.champion.playoffs import HeadToHead
from cardlab.tuning.field import Opponent

QUICK = {"games": 400, "workers": 1}


def covers(interval, value):
    return interval[0] <= value <= interval[1]


def shown(kind, result):
    """Return all the text that the terminal prints."""
    layout = LAYOUTS[kind](result.to_dict())
    return str([layout.tables, layout.summary, layout.lines])


@pytest.mark.parametrize("bots", [("high", "low"), ("high", "low", "high", "low")])
def test_a_pairs_win_counts_whole_and_its_lead_is_over_its_opponents(bots):
    result = cardlab.match(lottery(PAIRS, declare=False), *bots, **QUICK)
    assert covers(result.win_rate_ci, 0.75)
    assert covers(result.elo_ci, 191)
    assert result.payoff_lead == pytest.approx(2 * result.mean_payoff)
    assert result.win_rate_by_seat[:2] == result.win_rate_by_seat[2:]
    assert result.summary.startswith("a team of high beats a team of low: ")
    assert result.teams == [[0, 2], [1, 3]]


@pytest.mark.parametrize("teams", [PAIRS, ONE_AGAINST_TWO, THREE_PAIRS])
def test_level_play_is_one_over_the_number_of_teams(teams):
    result = cardlab.match(lottery(teams), "high", games=60, workers=1)
    assert result.win_rate == pytest.approx(1 / len(teams))
    assert (result.verdict, result.payoff_lead, round(result.elo)) == ("unclear", 0, 0)


def test_bots_that_are_named_as_partners_stay_partners_in_every_seat():
    schedule = Schedule(lottery(PAIRS), "", tuple("abcd"), 1)
    tables = {"".join("abcd"[at] for at in seating) for seating in schedule.seatings()}
    assert tables == {"abcd", "badc", "cdab", "dcba"}
    schedule = Schedule(lottery(ONE_AGAINST_TWO), "", tuple("abc"), 1)
    tables = {"".join("abc"[at] for at in seating) for seating in schedule.seatings()}
    assert tables == {"abc", "acb", "baa", "caa"}


def test_teams_of_unequal_size_change_sides():
    for bots in (("high", "low"), ("high", "low", "high")):
        result = cardlab.match(lottery(ONE_AGAINST_TWO), *bots, **QUICK)
        # The mixed pair wins 75% whenever `high` plays alone or doubled, and otherwise 50%.
        assert covers(result.win_rate_ci, 0.75 if len(bots) == 2 else (3 * 0.75 + 0.5) / 4)


def test_a_number_of_bots_that_fits_neither_the_teams_nor_the_seats_is_refused():
    with pytest.raises(cardlab.UserError, match="each of its 2 teams, or for each of its 4 seats"):
        cardlab.match(lottery(PAIRS), "high", "low", "high")


def test_a_forfeit_loses_for_the_whole_team():
    result = cardlab.match(lottery(PAIRS), "high", "low", Crash, "low", games=40, workers=1)
    assert (result.win_rate, result.mean_payoff, result.payoff_lead) == (0, -1, -2)
    assert result.errors == [0, 0, 40, 0]
    against = cardlab.match(lottery(PAIRS), "low", Crash, "low", "high", games=40, workers=1)
    assert (against.win_rate, against.mean_payoff) == (1, 1)


@pytest.mark.parametrize("game", [lottery(ONE_AGAINST_TWO), together(3)], ids=["unequal", "one"])
def test_crashing_never_pays(game):
    ladder = cardlab.ladder(game, ["low", "high", Crash], games=60, workers=1)
    assert ladder.ratings[-1].bot == "Crash"
    assert ladder.ratings[-1].mean_payoff == (-1 if game.zero_sum else 0)


def test_the_partner_of_a_bot_that_forfeits_is_told_that_it_lost(capsys):
    class Listening(cardlab.Bot):
        def act(self, view):
            return 0

        def on_end(self, view):
            print(f"told {view.payoffs()[view.seat]}")

    cardlab.match(lottery(PAIRS), Listening, "low", Crash, "low", games=4, workers=1)
    assert capsys.readouterr().err.splitlines() == ["told -1.0"] * 4


def test_a_ladder_and_its_tournament_rate_teams():
    ladder = cardlab.ladder(lottery(PAIRS), "low,high", tournament=400, **QUICK)
    (pair,), (first, second) = ladder.pairs, ladder.tournament.standings
    assert (pair.first, pair.draws, first.bot) == ("high", 0, "high")
    assert covers(pair.win_rate_ci, 0.75)
    assert covers(first.win_rate_ci, 0.75)
    assert first.win_rate + second.win_rate == pytest.approx(1)
    assert first.mean_rank == pytest.approx(2 - first.win_rate)


def test_the_sequential_test_takes_level_play_from_the_teams():
    game = lottery(PAIRS)
    assert cardlab.match(game, "high", "low", sprt=True, elo1=100, workers=1).sprt.verdict == "H1"
    assert cardlab.match(game, "low", "low", sprt=True, elo1=100, workers=1).sprt.verdict == "H0"


def test_a_cooperative_match_gives_the_teams_score_and_no_winner():
    result = cardlab.match(together(declare=False), "high", "low", **QUICK)
    assert covers(result.mean_payoff_ci, 1.5)
    assert (result.win_rate, result.verdict, result.elo, result.payoff_lead) == (None,) * 4
    assert result.summary.startswith("high and low together: +1.")
    assert "Win" not in shown("match", result)
    with pytest.raises(cardlab.UserError, match="cooperative"):
        cardlab.match(together(), "high", "low", sprt=True)


@pytest.mark.parametrize("seats", [2, 3])
def test_a_cooperative_ladder_rates_copies_and_shows_each_pair(seats):
    result = cardlab.ladder(together(seats), games=300, workers=1)
    scores = {rating.bot: rating for rating in result.ratings}
    assert list(scores) == ["high", "random", "low"]
    assert covers(scores["high"].mean_payoff_ci, 2.5)
    assert scores["high"].mean_payoff - scores["low"].mean_payoff == pytest.approx(2)
    pair = next(pair for pair in result.pairs if (pair.first, pair.second) == ("high", "low"))
    assert covers(pair.mean_payoff_ci, 1.5)
    assert pair.payoff_gap == pytest.approx(2)
    assert "Each pair together" in (text := shown("ladder", result))
    assert not any(word in text for word in ("Elo", "beats", "Win"))


def test_a_few_cooperative_games_that_score_alike_leave_doubt():
    game = game_of(lambda picks, _: [int(sum(picks) > 1)] * 2, 2, teams=[(0, 1)])
    first, _ = cardlab.ladder(game, "high,high:pick=1", games=10, workers=1).ratings
    assert first.mean_payoff_ci[0] < first.mean_payoff == 1
    assert first.payoff_gap_ci[0] < 0 < first.payoff_gap_ci[1]
    low, high = cardlab.gate(game, "high", "high:pick=1", games=10, workers=1).training.gain_ci
    assert low < 0 < high


def test_a_bot_is_not_rated_up_for_suiting_other_partners():
    def score(picks, chance):
        return [{(0, 0): 1, (2, 2): 0}.get(tuple(picks), 9 * (2 in picks))] * 2

    game = game_of(score, 2, teams=[(0, 1)])
    result = cardlab.ladder(game, "low,high,high:pick=1", games=20, workers=1)
    assert result.ratings[0].bot == "low"


def test_a_cooperative_tournament_orders_by_score():
    result = cardlab.tournament(together(3), games=300, workers=1)
    assert [row.bot for row in result.standings] == ["high", "random", "low"]
    assert covers(result.standings[0].mean_payoff_ci, 2.5)
    assert "Win" not in shown("tournament", result)


@pytest.mark.parametrize("searcher", ["search", "ismcts"])
def test_search_pursues_the_teams_result(searcher):
    bot = f"{searcher}:simulations=30"
    game = game_of(lambda picks, _: [int(min(picks) == 2) + picks[0]] * 2, 2)
    assert cardlab.match(game, bot, games=10, workers=1).mean_payoff == 3


def test_search_takes_a_draw_between_unequal_teams_for_half_a_win():
    def score(picks, chance):
        won = 1 if chance.below(100) < 40 else -1
        return [0, 0, 0] if picks[0] == 2 else [2 * won, -won, -won]

    game = game_of(score, 3, teams=ONE_AGAINST_TWO)
    assert cardlab.load_bot(game, "search:simulations=1500").act(game.start().view(0)) == 2


@pytest.mark.slow
def test_tuning_and_its_gates_use_copies_in_a_cooperative_game(here):
    game = together()
    tuned = cardlab.tune(game, "low", sweep="pick=0,1,2", games=300, workers=1)
    assert (tuned.params["pick"], tuned.check.gain, tuned.opponents) == (2, 2, [])
    gate = cardlab.gate(game, "high", "low", games=40, workers=1)
    assert (gate.verdict, gate.training.gain, gate.held_out) == ("keep", 2, None)
    assert "Held out" not in shown("gate", gate)
    assert cardlab.gate(game, "low", "high", games=40, workers=1).verdict == "no gain"
    assert cardlab.ablate(game, "high", parts="pick=1", games=40, workers=1).parts[0].worth == 1
    for refused in (
        lambda: cardlab.zoo(game, "high"),
        lambda: cardlab.tune(game, "low", against="high"),
        lambda: cardlab.tune(game, "low", objective="wins"),
    ):
        with pytest.raises(cardlab.UserError, match="cooperative"):
            refused()


@pytest.mark.slow
def test_tuning_and_the_zoo_score_a_whole_team(here):
    game = lottery(PAIRS, field=[cardlab.Family("weak", ["low"])])
    tuned = cardlab.tune(game, "low", sweep="pick=0,2", games=2000, workers=1)
    assert tuned.params["pick"] == 2
    assert covers(tuned.check.new_ci, 0.75)
    assert covers(cardlab.zoo(game, "high", **QUICK).score_ci, 0.75)


@pytest.mark.slow
def test_balance_counts_by_team(here):
    (row,) = cardlab.balance(lottery(PAIRS), bots="high,low", **QUICK).rows
    assert sum(row.win_rate_by_seat) == pytest.approx(2)
    assert (row.draw_rate, row.shared_win_rate) == (0, 0)
    assert covers(row.skill_ci, 0.75)
    result = cardlab.balance(together(), "idle=false,true", bots="low,high", **QUICK)
    assert [(row.skill, row.draw_rate) for row in result.rows] == [(2, 0), (2, 0)]
    assert covers(result.rows[0].mean_payoff_by_seat_ci[0], 2.5)
    assert not any(word in shown("balance", result) for word in ("Draws", "wins", "Win"))


@pytest.fixture
def released(here):
    """A game of two pairs, and a ladder and a match of it that were stored before teams."""
    shutil.copytree(ROOT / "tests/stored/teams-format-3", here, dirs_exist_ok=True)


def stored_games(folder):
    with stored_run(folder) as store:
        return [game for block in StoredGames(store) for game in block.games()]


@pytest.mark.slow
@pytest.mark.usefixtures("released")
def test_a_run_from_before_teams_opens_and_replays_but_is_never_extended(here):
    before = read_run(here / "match")
    assert json.loads(call("report", "match", "--json").stdout)["win_rate"] == before[1]["win_rate"]
    assert call("report", "ladder").returncode == 0
    assert {game.players.count("high") for game in stored_games(here / "match")} == {1}
    assert len(stored_games(here / "ladder")) == 40  # with its tournament
    with pytest.raises(cardlab.UserError, match="with partners as rivals"):
        cardlab.match("pairs.py", "high", "random", games=80, out="match", workers=1)
    with pytest.raises(cardlab.UserError, match="with partners as rivals"):
        cardlab.ladder("pairs.py", games=80, tournament=40, out="ladder", workers=1)
    assert read_run(here / "match") == before


@pytest.mark.slow
@pytest.mark.usefixtures("released")
def test_a_run_of_teams_extends_and_replays_with_its_seatings(here):
    cardlab.ladder("pairs.py", games=20, out="new", workers=1)
    extended = cardlab.ladder("pairs.py", games=40, tournament=20, out="new", workers=1)
    assert extended.pairs == cardlab.ladder("pairs.py", games=40, workers=2).pairs
    games = stored_games(here / "new")
    assert len(games) == 60
    assert all(game.players[:2] == game.players[2:] for game in games)


@pytest.mark.slow
@pytest.mark.parametrize("game", [lottery(PAIRS), together()], ids=["pairs", "cooperative"])
def test_a_generation_is_promoted_for_its_teams_result(game):
    specs = {name: parse_spec(game, name) for name in ("high", "low", "random")}
    plan = Plan([game], None, [Opponent(specs["random"], "held", 1.0)], "0", 8, 1, 200, 1, None)

    def verdict(candidate, incumbent):
        with open_run(None, {"kind": "train"}) as store, closing(Runner(store, specs, 1)) as runner:
            return (
                GateRunner(runner, plan, 1, 200).evaluate(candidate, incumbent, incumbent).verdict
            )

    assert verdict("high", "random") == "promoted"
    assert verdict("random", "high") == verdict("high", "high") == "no gain"


@pytest.mark.slow
def test_a_cooperative_champion_is_compared_by_its_score_with_copies():
    ladder = cardlab.ladder(together(), "low,high", games=100, workers=1).to_dict()
    words = HeadToHead.of(together(), ladder, "low", "high").words("high")
    assert words.startswith("scores less than high, each with copies of itself: a gap of -2.000")
