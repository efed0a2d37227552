import time

import pytest
from harness import timeless
from shortdeck_helpers import GAME

import cardlab

SHORT = GAME.with_settings(hands=20)


class Faulty(cardlab.Bot):
    PARAMETERS = (cardlab.Option("faults", 0),)

    def __init__(self):
        self.left = self.params["faults"]

    def act(self, view):
        self.left -= 1
        return "call" if self.left >= 0 else 1


class Slow(cardlab.Bot):
    def act(self, view):
        time.sleep(0.02)
        return 1


def faulty(faults):
    return cardlab.loading.bot_specs.parse_spec(SHORT, Faulty).changed(SHORT, {"faults": faults})


def match(*bots, game=SHORT, **options):
    return cardlab.match(game, *bots, workers=1, **options)


@pytest.mark.parametrize(("faults", "errors", "forfeited"), [(4, 8, 0), (5, 5, 1), (99, 5, 1)])
def test_the_fifth_error_in_a_half_forfeits_the_match(faults, errors, forfeited):
    result = match(faulty(faults), "always-fold")
    assert (result.errors, result.contest.forfeited) == ([errors, 0], [forfeited, 0])
    assert (result.verdict == "weaker") == bool(forfeited)


@pytest.mark.parametrize("broken", ["crasher", "staller", "illegal"])
def test_a_failed_decision_is_a_check_if_free_and_else_a_fold(broken):
    failed, folded = (match(bot, "generated").contest for bot in (broken, "always-fold"))
    assert failed.first_matches[0].halves == folded.first_matches[0].halves
    assert (failed.forfeited, folded.forfeited) == ([1, 0], [0, 0])


def test_hands_left_over_get_no_verdict_and_a_few_matches_go_by_their_deals():
    result = match("salz", "always-fold", games=82)
    assert (result.games, result.contest.matches, result.contest.wins) == (82, 2, 2)
    assert (result.verdict, result.contest.mean) == ("stronger", pytest.approx(result.mean_payoff))


def test_if_both_forfeit_neither_scores():
    ladder = cardlab.ladder(SHORT, "crasher,illegal", games=40, workers=1)
    assert [rating.points for rating in ladder.ratings] == [0, 0]


def test_a_bot_is_fresh_in_each_half_and_hears_every_hand_of_it():
    lives = []

    class Diarist(cardlab.Bot):
        def __init__(self):
            self.heard = []
            lives.append(self.heard)

        def act(self, view):
            return 1

        def on_end(self, view):
            self.heard.append(view.hand_index)

    match(Diarist, "random", games=80)
    assert [life for life in lives if life] == [list(range(20))] * 4


def test_a_seed_of_its_own_starts_a_bots_stream_again_in_each_half():
    draws = []

    class Dicer(cardlab.Bot):
        def __init__(self):
            draws.append(self.rng.word())

        def act(self, view):
            return 1

    seeded = cardlab.loading.bot_specs.parse_spec(SHORT, Dicer).changed(SHORT, {"seed": 1})
    match(seeded, "random", games=80)
    assert draws == [cardlab.Rng(1).word()] * 6  # two are made before the four halves
    draws.clear()
    match(Dicer, "random", games=80)
    assert len(set(draws)) == 5


@pytest.mark.slow
def test_an_empty_bank_is_no_error_and_only_the_clock_has_one():
    game = SHORT.with_settings(time_bank=0.05, hands=4)
    timed, free = (
        match(Slow, "always-pot", game=game.with_settings(clock=True)),
        match(Slow, "always-pot", game=game),
    )
    assert (timed.errors, timed.contest.bank_left[0], timed.on_clock) == ([0, 0], 0, True)
    assert (free.contest.bank_left, free.on_clock, free.mean_payoff) == (None, False, 0)
    assert timed.decisions < free.decisions


@pytest.mark.parametrize(("bank", "errors", "left"), [(8, 5, 3.005), (2.5, 4, 0), (0.5, 0, 0)])
def test_a_time_out_costs_a_second_less_the_grace_until_the_bank_ends(bank, errors, left):
    result = match("staller", "station", game=SHORT.with_settings(clock=True, time_bank=bank))
    assert (result.errors[0], result.contest.bank_left[0]) == (errors, pytest.approx(left))


def test_winnings_add_up_to_the_mean_payoff_in_every_split():
    result = match("chart", "bluffer", games=400)
    for by in ("street", "position", "ending"):
        shares = [share for share in result.winnings if share.by == by]
        assert sum(share.games for share in shares) == 400
        assert sum(share.payoff for share in shares) == pytest.approx(result.mean_payoff)
    folder = {s.name: (s.games, s.payoff) for s in match("always-fold", "always-pot").winnings}
    assert (folder["button"], folder["big blind"]) == ((20, -0.5), (20, -1))
    assert folder["preflop"] == folder["preflop, it folded"] == (40, -1.5)


def test_the_zoo_scores_match_points_by_family(here):
    (here / "f.toml").write_text(
        '[[family]]\nname = "a"\nweight = 3\nbots = ["crasher", "station"]\n'
        '[[family]]\nname = "b"\nbots = ["plain-equity"]'
    )
    game = GAME.with_settings(hands=200)
    result = cardlab.zoo(game, "always-pot", field="f.toml", games=800, workers=1)
    assert [met.contest.points for f in result.families for met in f.opponents] == [1, 0.5, 0]
    assert [family.score for family in result.families] == [0.75, 0]
    assert result.score_ci[0] < result.score == 0.5625 < result.score_ci[1]


def test_a_match_is_the_same_on_any_number_of_workers():
    alone, shared = (cardlab.match(SHORT, "chart", "illegal", games=200, workers=n) for n in (1, 2))
    assert timeless(alone) == timeless(shared)
