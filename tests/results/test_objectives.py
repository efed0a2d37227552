"""Rankings and verdicts follow a game's objective, and a forfeit never pays."""

import pytest
from harness import timeless

import cardlab
from cardlab.studio.champion.playoffs import HeadToHead


def game_of(score, *, moves=1, choices=2, **declared):
    """Return a game in which each seat makes some moves, and `score` gives the payoffs."""

    class Rules(cardlab.State):
        def start_round(self):
            self.made = []

        def actions(self):
            return list(range(choices))

        def play(self, action):
            self.made.append(action)
            self.turn = len(self.made) % self.seats
            if len(self.made) == moves * self.seats:
                own = [self.made[seat :: self.seats] for seat in range(self.seats)]
                self.finish(score(own, self.chance))

    class Toy(cardlab.Game):
        name, state = "toy", Rules
        options = (cardlab.Option("players", 2, 1, 6),)
        objective = declared.get("objective", "payoff")
        zero_sum = declared.get("zero_sum", False)

        def cards(self):
            return [cardlab.Card("x")]

        def zones(self):
            return [cardlab.Zone("deck")]

    return Toy(players=declared.get("players", 2))


class Low(cardlab.Bot):
    def act(self, view):
        return 0


class High(cardlab.Bot):
    def act(self, view):
        return view.legal_actions()[-1]


class Crash(cardlab.Bot):
    def act(self, view):
        raise RuntimeError


def first_or_last(moves, chance):
    """High takes first place 45% of the time, and otherwise last. Low is always in between."""
    return [chance.random() + (10 * (chance.random() < 0.45) if m[0] else 5) for m in moves]


@pytest.mark.parametrize("seats", [3, 4, 5])
def test_a_ladder_counts_wins_and_not_places(seats):
    game = game_of(first_or_last, objective="wins", players=seats)
    result = cardlab.ladder(game, [Low, High], games=1500, workers=1)
    share = sum(1 - 0.55**held for held in (seats // 2, seats - seats // 2)) / 2
    (pair,) = result.pairs
    assert pair.first == result.ratings[0].bot == "High"
    assert pair.win_rate == pytest.approx(share, abs=0.04)
    assert result.ratings[0].lead_ci[0] > 0


def spite(moves, chance):
    """High gives up 1 to take 3 from every other seat."""
    highs = sum(m[0] for m in moves)
    return [10 - m[0] - 3 * (highs - m[0]) for m in moves]


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_the_lead_is_given_where_payoffs_do_not_sum_to_nothing(seats):
    game = game_of(spite, players=seats)
    match = cardlab.match(game, High, Low, seats=seats, games=240, workers=1)
    assert (match.mean_payoff, match.payoff_lead, match.verdict) == (9, 2, "stronger")
    assert 0 < match.payoff_lead_ci[0] < 2 < match.payoff_lead_ci[1]
    assert "a lead of +2.000 a game" in match.summary
    ladder = cardlab.ladder(game, [Low, High], games=240, workers=1)
    (pair,) = ladder.pairs
    assert (pair.first, pair.payoff_lead) == ("High", pytest.approx(2))
    assert pair.mean_payoff - pair.second_payoff == pytest.approx(2)
    assert ladder.ratings[0].payoff_gap == pytest.approx(2)
    words = HeadToHead.of(game, ladder.to_dict(), "Low", "High").words("High")
    assert words.startswith("loses to High: a lead of -2.000")


def test_a_champion_is_chosen_by_payoff_though_it_wins_fewer_games():
    def long_shot(moves, chance):
        return [20 * (chance.random() < 0.2) if m[0] else 1 for m in moves]

    game = game_of(long_shot, players=3)
    ladder = cardlab.ladder(game, [Low, High], games=600, workers=1)
    assert ladder.pairs[0].win_rate_ci[1] < 0.5
    assert HeadToHead.of(game, ladder.to_dict(), "High", "Low").verdict == "stronger"


def test_a_lone_seat_has_no_lead():
    result = cardlab.match(game_of(spite, players=1), High, games=4, workers=1)
    assert (result.payoff_lead, result.payoff_lead_ci) == (None, None)


def test_a_few_deals_that_agree_are_no_verdict():
    result = cardlab.match("kuhn", "random", "random:seed=1", games=4, seed=139, workers=1)
    assert (result.mean_payoff, result.verdict) == (1.5, "unclear")
    assert result.mean_payoff_ci[0] < 0


def test_a_forfeit_costs_what_only_a_stubborn_bot_would_lose():
    def pit(moves, chance):
        return [-100 if all(own) else 1 for own in moves]

    game = game_of(pit, moves=30)
    crash, dig = (cardlab.match(game, bot, Low, games=20, workers=1) for bot in (Crash, High))
    assert (dig.mean_payoff, dig.payoff_lead) == (-100, -101)
    assert (crash.mean_payoff, crash.payoff_lead) == (-100, -101)


def test_a_forfeit_has_the_worst_lead_that_a_game_can_give():
    def gift(moves, chance):
        return [50 * other[0] for other in reversed(moves)]

    result = cardlab.match(game_of(gift), Crash, Low, games=20, workers=1)
    assert (result.mean_payoff, result.payoff_lead) == (0, -50)


CODE = [3, 1, 4, 1, 5, 2, 6, 5, 3, 5]


def locked(moves, chance):
    """No search finds the one line of play that loses 1,000."""
    loss = 1000 * ((moves[0] == CODE) - (moves[1] == CODE))
    return [-loss, loss]


class Flaky(cardlab.Bot):
    """Crashes in its first game of a block, and plays the losing line in its 40th."""

    def __init__(self):
        self.games = 0

    def act(self, view):
        move = len(view.made) // 2
        self.games += move == 0
        if self.games == 1:
            raise RuntimeError
        return CODE[move] if self.games == 40 else 0


def flaky_match(games, **options):
    game = game_of(locked, moves=10, choices=9, zero_sum=True)
    return cardlab.match(game, Flaky, Low, games=games, workers=1, **options)


def test_a_forfeit_costs_the_worst_payoff_of_the_run_whenever_that_comes():
    short, long = flaky_match(40), flaky_match(800)
    assert (short.errors, short.mean_payoff) == ([2, 0], 0)
    assert (long.errors, long.mean_payoff) == ([16, 0], -1000 * 2 / 50)


@pytest.mark.slow
def test_the_cost_of_a_forfeit_is_the_same_in_an_extended_run(here):
    game = game_of(locked, moves=10, choices=9, zero_sum=True)
    cardlab.match(game, Flaky, Low, games=40, workers=1, out="run")
    extended = cardlab.match(game, Flaky, Low, games=800, workers=1, out="run")
    assert timeless(extended) == timeless(flaky_match(800))


def test_a_sequential_test_charges_earlier_forfeits_for_a_later_loss():
    result = flaky_match(2000, sprt=True)
    assert result.sprt.verdict == "H0"
    assert result.mean_payoff == flaky_match(result.games).mean_payoff
    assert result.mean_payoff * result.games < -1000 * result.errors[0]


@pytest.mark.parametrize("zero_sum", [False, True])
@pytest.mark.parametrize("seats", [3, 4])
def test_a_bots_other_seats_gain_nothing_from_its_forfeit(seats, zero_sum):
    def one_pays(moves, chance):
        loser = chance.below(seats)
        return [1 - seats * (seat == loser) for seat in range(seats)]

    game = game_of(one_pays, objective="wins", players=seats, zero_sum=zero_sum)
    _, crash = cardlab.ladder(game, [Crash, Low], games=24, workers=1).ratings
    assert (crash.bot, crash.win_rate, crash.mean_payoff) == ("Crash", 0, 1 - seats)


def test_no_search_for_the_worst_payoff_is_made_without_a_forfeit(monkeypatch):
    monkeypatch.setattr("cardlab.results.forfeit_scoring.search_worst_payoff", pytest.fail)
    assert cardlab.match(game_of(spite), High, Low, games=20, sprt=True, workers=1).errors == [0, 0]
