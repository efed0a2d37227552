from pathlib import Path

import pytest
from harness import run_json

import cardlab

GAME = '''from cardlab import *

class Rules(State):
    """Each seat stands or concedes. Seat 0 adds a bonus, and more wins."""

    def start_round(self):
        for seat in range(self.seats):
            self.table.deal(0, self.table.zone("hand", seat))

    def actions(self):
        return [0, 1]

    def play(self, action):
        self.conceded = [*getattr(self, "conceded", []), action and self.game.settings["skill"]]
        self.turn += 1
        if self.turn == self.seats:
            self.turn = 0
            for seat in range(self.seats):
                self.table.show_zone(self.table.zone("hand", seat))
            worth = [self.table.cards(1 + seat)[0] - 9 * self.conceded[seat] for seat in (0, 1)]
            self.finish([worth[0] + self.game.settings["bonus"], worth[1]])

class Stander(Bot):
    def act(self, view):
        return 0

class Mine(Game):
    name = "mine"
    state = Rules
    options = (Option("bonus", 0, 0, 3), Option("skill", False))
    roster = (RosterBot("<script>", "", Stander),)

    def cards(self):
        return french_cards("JQK", "s")

    def zones(self):
        return [Zone("deck"), Zone("hand", "owner")]

    def action_name(self, action):
        return ["stand firm", "concede"][action]
'''


@pytest.fixture
def game(here):
    Path("mine.py").write_text(GAME)
    return "mine.py"


def holds(interval, value):
    return interval[0] <= value <= interval[1]


@pytest.mark.slow
def test_seats_and_draws_have_their_known_chances(game):
    """Of the six deals, seat 0 leads by -2, -1, -1, 1, 1 and 2 before its bonus."""
    result = cardlab.balance(game, "bonus=0,1,3", bots="<script>", games=3000, workers=1)
    assert [row.settings for row in result.rows] == [{"bonus": bonus} for bonus in (0, 1, 3)]
    for row, wins, draws in zip(result.rows, (1 / 2, 2 / 3, 1), (0, 1 / 3, 0), strict=True):
        assert holds(row.win_rate_by_seat_ci[0], wins)
        assert holds(row.win_rate_by_seat_ci[1], 1 - wins)
        assert holds(row.draw_rate_ci, draws)
        assert 0 < row.draw_rate_ci[1] - row.draw_rate_ci[0] < 0.04
        assert (row.moves, row.rounds, row.skill) == (2, 1, 0.5)
    page = Path(result.folder, "report.html").read_text()
    assert page.count("<svg") >= 6
    assert page.count("<script>") == 1 < page.count("&lt;script&gt;")


@pytest.mark.slow
def test_a_rule_that_rewards_skill_widens_the_gap(game, measure):
    """Random concedes half its games, and wins half the rest."""
    result = measure(cardlab.load_game(game, skill=True), {"skill": [False, True]}, bots="<script>")
    before, after = result.rows
    assert result.bots == ["<script>", "random"]
    assert (before.skill_change, before.skill) == (None, 0.5)
    assert holds(after.skill_ci, 0.75)
    assert holds(after.skill_change_ci, 0.25)
    assert "skill=true widens the gap" in result.summary
    assert [(use.kind, use.per_game, use.share) for use in after.actions] == [("stand", 2, 1)]


@pytest.mark.slow
def test_an_action_that_some_parts_lack_is_counted_over_all_the_games(game, measure):
    Path("rare.py").write_text(
        "import cardlab\nclass Rare(cardlab.Bot):\n"
        "    def act(self, view):\n        return int(self.rng.below(400) == 0)\n"
    )
    skilled = cardlab.load_game(game, skill=True)
    (row,) = measure(skilled, bots="rare.py", games=6000).rows
    stand, concede = row.actions
    assert stand.per_game + concede.per_game == pytest.approx(2)
    assert holds(concede.per_game_ci, 2 / 400)


@pytest.mark.slow
def test_workers_and_growth_change_nothing(game):
    words = "balance", game, "--vary", "bonus=0,1", "--vary", "SKILL=no,yes", "--bots", "<script>"
    run_json(*words, "--games", 30, "--workers", 1, "--out", "grown")
    grown = run_json(*words, "--games", 110, "--workers", 1, "--out", "grown")
    assert len(grown["rows"]) == 4
    assert grown["rows"] == run_json(*words, "--games", 110, "--workers", 2)["rows"]


@pytest.mark.slow
def test_tables_of_different_sizes_meet_the_same_deals(measure):
    short = cardlab.load_game("gabo", max_rounds=1)
    two, three = measure(short, "players=2,3", bots="apex,belief", games=60).rows
    assert (len(two.win_rate_by_seat), len(three.win_rate_by_seat)) == (2, 3)
    assert three.skill_change == pytest.approx(three.skill - two.skill)
    assert {"draw", "call"} <= {use.kind for use in three.actions}


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        (["bonsu=1,2"], "did you mean 'bonus'"),
        (["bonus=1,9"], "the nearest is bonus=3"),
        (["bonus"], r"bonus=A,B,\.\.\.; it may be 0 to 3"),
        (["bonus=1", "Bonus=2"], "varied twice"),
    ],
)
def test_mistakes_are_refused_before_play(game, vary, message):
    with pytest.raises(cardlab.UserError, match=message):
        cardlab.balance(game, vary)
    assert not Path("runs").exists()


def test_a_value_under_which_the_game_never_ends_is_refused_before_play(game):
    text = GAME.replace("self.turn += 1", 'self.turn += not self.game.settings["bonus"]')
    Path(game).write_text(text.replace('name = "mine"', 'name, move_limit = "mine", 50'))
    with pytest.raises(cardlab.UserError, match=r"with bonus=1: .* still going after 50 moves"):
        cardlab.balance(game, "bonus=0,1", workers=1)
    assert not Path("runs").exists()
