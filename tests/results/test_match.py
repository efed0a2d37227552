import pytest
from harness import timeless

import cardlab

PASS, BET = 0, 1


class Bettor(cardlab.Bot):
    def act(self, view):
        return BET


class Folder(cardlab.Bot):
    def act(self, view):
        return PASS


class Twin(Bettor):
    pass


def test_a_bot_that_always_bets_takes_the_ante_from_one_that_always_folds():
    result = cardlab.match("kuhn", Bettor, Folder, games=100, workers=1)
    assert (result.games, result.win_rate, result.mean_payoff) == (100, 1, 1)
    assert result.decisions == 50 * 2 + 50 * 3
    assert 0.9 < result.win_rate_ci[0] < 1
    assert result.verdict == "stronger"


def test_the_luck_of_the_cards_cancels_between_seats():
    result = cardlab.match("kuhn", Bettor, Twin, games=1000, workers=1)
    assert (result.win_rate, result.mean_payoff) == (0.5, 0)
    assert result.win_rate_by_seat[0] != 0.5
    assert sum(result.win_rate_by_seat) == 1
    assert result.verdict == "unclear"


@pytest.mark.parametrize(("seats", "asked", "played"), [(2, 1, 2), (2, 41, 42), (3, 10, 12)])
def test_games_are_rounded_up_to_whole_deals(seats, asked, played):
    game = cardlab.load_game("gabo", players=seats)
    assert cardlab.match(game, "random", games=asked, workers=1).games == played


def test_the_arena_plays_the_games_that_a_plain_loop_does():
    game = cardlab.load_game("gabo", players=3, max_rounds=4)
    payoffs, rounds = [], 0
    for deal in range(4):
        for seat in range(3):
            bots = [cardlab.load_bot(game, "apex" if s == seat else "duel") for s in range(3)]
            state = game.start(seed="loop", deal=deal)
            while not state.is_over():
                state.apply(bots[state.to_move()].act(state.view(state.to_move())))
            payoffs.append(state.payoffs()[seat])
            rounds += state.round + 1
    result = cardlab.match(game, "apex", "duel", games=12, seed="loop", workers=1)
    assert result.mean_payoff == pytest.approx(sum(payoffs) / 12)
    assert result.mean_payoff_per_round == pytest.approx(sum(payoffs) / rounds)


def test_a_bots_random_stream_does_not_depend_on_its_place_in_the_list():
    game = cardlab.load_game("gabo", max_rounds=2)
    there = cardlab.match(game, "beginner", "beginner:miss=0.4", games=60, workers=1)
    back = cardlab.match(game, "beginner:miss=0.4", "beginner", games=60, workers=1)
    assert there.mean_payoff == pytest.approx(-back.mean_payoff)
    assert there.mean_payoff != 0
    assert there.decisions == back.decisions


def test_two_copies_of_a_bot_have_streams_of_their_own():
    assert cardlab.match("leduc", "random", "random", games=200, workers=1).mean_payoff != 0


def test_the_seed_decides_the_result():
    def play(seed):
        return timeless(cardlab.match("leduc", "random", games=200, seed=seed, workers=1))

    assert play(1) == play("1")
    assert play(1)["mean_payoff"] != play(2)["mean_payoff"]


def test_no_bot_meets_a_deal_twice():
    met = []

    class Diarist(cardlab.Bot):
        def __init__(self):
            self.hands = []
            met.append(self.hands)

        def act(self, view):
            return view.legal_actions()[-1]

        def on_end(self, view):
            self.hands.append(view.seat)

    cardlab.match("gabo", Diarist, "random", games=50, workers=1)
    assert [hands for hands in met if hands] == [
        *([[0] * 10, [1] * 10] * 2),
        [0] * 5,
        [1] * 5,
    ]


def test_a_bot_that_learns_is_measured_by_the_block():
    class Learner(Bettor):
        def on_end(self, view):
            pass

    by_deal = cardlab.match("kuhn", Bettor, "random", games=1000, workers=1)
    by_block = cardlab.match("kuhn", Learner, "random", games=1000, workers=1)
    assert by_block.mean_payoff == by_deal.mean_payoff
    assert by_deal.mean_payoff_ci[1] - by_deal.mean_payoff_ci[0] < 0.3
    assert by_block.mean_payoff_ci == (-2, 2)


@pytest.mark.slow
def test_payoff_intervals_cover_a_known_value_about_95_times_in_100():
    # As seat 0, the bettor wins the ante when random folds, half the time. As seat 1 it does so
    # when random checks and then folds, a quarter of the time. Showdowns are level.
    intervals = [
        cardlab.match("kuhn", Bettor, "random", games=120, seed=seed, workers=1).mean_payoff_ci
        for seed in range(400)
    ]
    assert 0.92 <= sum(low <= 0.375 <= high for low, high in intervals) / 400 <= 0.98


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bots", "verdict"), [(("apex", "belief"), "H1"), (("belief", "apex"), "H0")]
)
def test_a_sequential_test_stops_at_the_same_game_on_any_number_of_workers(bots, verdict):
    game = cardlab.load_game("gabo", max_rounds=5)
    alone, shared = (cardlab.match(game, *bots, sprt=True, elo1=40, workers=n) for n in (1, 2))
    assert alone.sprt.verdict == verdict
    assert alone.games < 1000
    assert timeless(alone) == timeless(shared)


def test_a_sequential_test_that_runs_out_of_games_is_undecided():
    assert cardlab.match("leduc", "random", games=40, sprt=True, workers=1).sprt.verdict is None


def test_a_sequential_test_follows_the_games_objective():
    result = cardlab.match("kuhn", Bettor, "random", sprt=True, workers=1)
    assert (result.sprt.model, result.sprt.verdict) == ("normalized", "H1")


def test_a_lone_seat_is_reported_by_its_payoff():
    result = cardlab.match(cardlab.load_game("gabo", players=1), "duel", games=4, workers=1)
    assert (result.elo, result.verdict) == (None, None)
    assert str(result).startswith("duel, alone: ")


def test_the_function_seats_bots_as_the_command_does():
    assert cardlab.match("gabo", "random", seats=4, games=4).settings["players"] == 4
    assert cardlab.match("gabo", *["random"] * 3, games=3).settings["players"] == 3


def test_one_deal_gives_no_interval_for_the_lead_and_says_why():
    summary = cardlab.match("hearts", "cautious", "random", games=4, workers=1).summary
    assert summary.startswith("cautious cannot be told from 3 copies of random: a lead of")
    assert "(too few games for an interval)" in summary
