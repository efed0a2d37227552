import pytest
from harness import needs_compiled, planted, run_json
from scipy.stats import norm, spearmanr

import cardlab

# The order of the table in "Building strong AIs for Gabo", by total wins.
PUBLISHED_ORDER = [
    *("apex", "edge", "spire", "hammer", "forge", "echo", "duel"),
    *("belief+", "belief", "heuristic", "peekhoarder", "beginner"),
]


def unfair_seats(result):
    """Return the seats whose win rate is off level by more than luck gives once in 10,000."""
    rates = result["win_rate_by_seat"]
    level, games_a_seat = 1 / len(rates), result["games"] / len(rates)
    margin = norm.isf(0.5e-4 / len(rates)) * (level * (1 - level) / games_a_seat) ** 0.5
    return [seat for seat, rate in enumerate(rates) if abs(rate - level) > margin]


@pytest.mark.slow
@needs_compiled
@pytest.mark.parametrize(("seats", "games"), [(2, 20_000), (4, 12_000)])
def test_no_seat_is_favoured(seats, games):
    game = cardlab.load_game("gabo", players=seats, max_rounds=2 * seats)
    assert unfair_seats(cardlab.match(game, "apex", games=games).to_dict()) == []


def test_a_lowest_seat_tie_break_in_the_match_window_is_caught(tmp_path):
    source = planted(tmp_path, "games/gabo/rules.py", *LOWEST_SEAT_FIRST)
    result = run_json("match", "gabo", "apex", "--games", 600, source=source)
    assert unfair_seats(result) == [0, 1]
    assert result["win_rate_by_seat"][0] > 0.5


LOWEST_SEAT_FIRST = (
    "claim_order.next_claim(times, self.chance) if len(claims) > 1 else 0",
    "claims.index(min(c for c, t in zip(claims, times) if t - min(times) <= claim_order.TIE_MS))",
)


@pytest.mark.slow
@needs_compiled
def test_the_published_bots_come_out_in_the_published_order():
    ladder = cardlab.ladder("gabo", PUBLISHED_ORDER, games=300)
    assert sum(ladder.errors) == 0
    ratings = {rating.bot: rating for rating in ladder.ratings}
    assert spearmanr(range(12), [-ratings[bot].elo for bot in PUBLISHED_ORDER]).statistic >= 0.9
    for better, worse in (("apex", "hammer"), ("forge", "duel")):
        assert ratings[better].ci[0] > ratings[worse].ci[1]


@pytest.mark.slow
@needs_compiled
@pytest.mark.parametrize(
    ("new", "old"), [("cyclone", "apex"), ("cyclone", "vortex"), ("tempest", "hammer")]
)
def test_the_bots_tuned_here_beat_the_published_ones(new, old):
    assert cardlab.match("gabo", new, old, seed="test").verdict == "stronger"
