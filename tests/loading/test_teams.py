"""A game's teams are declared, or worked out from its results."""

import pickle

import pytest
from team_games import ONE_AGAINST_TWO, PAIRS, THREE_PAIRS, game_of, lottery, together

import cardlab
from cardlab.check.suite import check_game
from cardlab.loading.shipped_games import shipped_names
from cardlab.loading.teams import teams_of

GAME = """\
import cardlab

class Rules(cardlab.State):
    def start_round(self): pass
    def actions(self): return [0]
    def play(self, action): self.finish([self.chance.below(9), 5, 5, 5])

class Four(cardlab.Game):
    name, state = "four", Rules
    options = (cardlab.Option("players", 4, 2, 4),)
    def cards(self): return [cardlab.Card("x")]
    def zones(self): return [cardlab.Zone("deck")]
    {}
"""


@pytest.mark.parametrize(
    ("declaration", "cause"),
    [
        ("teams = 2", "must list the seats of each team"),
        ("teams = (0, 1, 0, 1)", "must list the seats of each team"),
        ("teams = ('NS', 'EW')", "must list the seats of each team"),
        ("teams = zip((0, 1), (2, 3))", "must list the seats of each team"),
        ("def teams(self): return ((0, 2), (1, 3))", "must list the seats of each team"),
        ("teams = ((1, 3), (2, 4))", "names seat 4, but the seats are 0 to 3"),
        ("teams = ((0, 2), (1, 2, 3))", "names seat 2 twice"),
        ("teams = ((0, 2),)", "leaves out seat 1"),
        ("teams = ((0, 1, 2, 3), ())", "has a team with no seats"),
        ("teams = property(lambda self: [range(self.seats - 1)])", "leaves out seat 3"),
        ("teams, zero_sum = [range(4)], True", "cannot be zero_sum"),
    ],
)
def test_a_wrong_declaration_is_refused_with_its_line(write, declaration, cause):
    with pytest.raises(cardlab.UserError, match=rf"Four\.teams .*{cause}.*\(four.py, line 13\)"):
        cardlab.load_game(write("four.py", GAME.format(declaration)))


def test_teams_may_follow_the_settings(write):
    declaration = "@property\n    def teams(self): return [[3, 1], [2, 0]] * (self.seats == 4)"
    game = cardlab.load_game(write("four.py", GAME.format(declaration)))
    assert teams_of(game).members == PAIRS
    assert not teams_of(game.with_seats(3)).has_partners


def test_declared_partners_with_different_payoffs_fail_the_check_and_stop_a_run(write):
    game = write("four.py", GAME.format("teams = ((0, 2), (1, 3))"))
    (failure,) = check_game(game, games=5).failures
    assert "seats [0, 2] are declared a team (four.py, line 13)" in failure.message
    with pytest.raises(cardlab.UserError, match=r"seats \[0, 2\] .* payoffs differ"):
        cardlab.match(game, "random", games=10, workers=1)
    assert not check_game(lottery(PAIRS), games=5).failures


@pytest.mark.parametrize("teams", [PAIRS, ONE_AGAINST_TWO, THREE_PAIRS, ((0,), (1,), (2,))])
def test_teams_are_worked_out_from_equal_payoffs(teams):
    assert teams_of(lottery(teams, declare=False)).members == teams


def test_a_cooperative_game_is_recognised():
    assert teams_of(together(3, declare=False)).cooperative


def _rare_winner(picks, chance):
    winner = chance.below(400)
    return [(3 if seat == winner else -1) * (winner < 4) for seat in range(4)]


def _often_level(picks, chance):
    score = chance.below(10)
    return [score, score + (chance.below(30) == 0)]


def _two_never_win(picks, chance):
    return chance.choice([[1, -1, -1, -1], [-1, 1, -1, -1], [0, 0, 0, 0]])


@pytest.mark.parametrize(
    ("score", "seats"),
    [(lambda *_: [0, 0], 2), (_rare_winner, 4), (_often_level, 2), (_two_never_win, 4)],
)
def test_seats_that_are_only_often_level_are_not_partners(score, seats):
    assert not teams_of(game_of(score, seats)).has_partners


@pytest.mark.parametrize("cooperative", [True, False])
def test_a_game_in_which_random_play_never_scores_is_seen_for_what_it_is(cooperative):
    def score(picks, chance):
        points = [1 + chance.below(3) for _ in range(2)]
        return [0, 0] if picks.count(0) else points[:1] * 2 if cooperative else points

    assert teams_of(game_of(score, 2, turns=15, roster=())).cooperative == cooperative


def test_the_rosters_bots_show_teams_that_no_aimless_play_does():
    class Counting(cardlab.Bot):
        def act(self, view):
            return len(view.known.picks) % 3

    def score(picks, chance):
        return [chance.below(5) if picks == [0, 1, 2] * 4 else 0] * 2

    roster = (cardlab.RosterBot("counting", "", Counting),)
    assert teams_of(game_of(score, 2, turns=6, roster=roster)).cooperative


def test_rules_that_fail_or_print_do_not_disturb_the_inference(capsys):
    def score(picks, chance):
        print("the end")
        return [1 / chance.below(4)] * 2

    assert teams_of(game_of(score, 2)).cooperative
    assert not capsys.readouterr().out


def test_teams_are_worked_out_late_and_only_once(write):
    game = cardlab.load_game(write("four.py", GAME.format("")))
    assert game.known_teams is None
    found = teams_of(game)
    assert pickle.loads(pickle.dumps(game)).known_teams == found


@pytest.mark.parametrize("name", shipped_names())
def test_no_shipped_game_is_played_to_find_its_teams(name, monkeypatch):
    monkeypatch.setattr("cardlab.loading.teams._infer", pytest.fail)
    game = cardlab.load_game(name)
    assert len(teams_of(game).of_seat) == game.seats
