"""In a contest, a bot is judged by the matches that it wins, and its payoff is only support."""

from typing import ClassVar

import pytest

import cardlab
from cardlab.extensions.contest import Contest


class Bids(cardlab.State):
    """Seats name a style. Steady takes 1 from anyone, and greedy 50 from the weak alone."""

    def start_round(self):
        self.styles = []

    def actions(self):
        return [0, 1, 2, 3, 4]

    def play(self, action):
        self.styles.append(action)
        self.turn = 1
        if len(self.styles) == 2:
            first, second = self.styles
            edge = EDGES.get((first, second), 0) - EDGES.get((second, first), 0)
            edge += self.chance.below(3) - 1
            self.finish([edge, -edge])


STEADY, GREEDY, RICH, WEAK, SOUND = range(5)
EDGES = {(STEADY, WEAK): 1, (STEADY, SOUND): 1, (GREEDY, WEAK): 50, (GREEDY, SOUND): -1}
EDGES |= {(RICH, WEAK): 3, (RICH, SOUND): 3}


class Styled(cardlab.Bot):
    PARAMETERS = (cardlab.Option("style", STEADY, 0, 4),)

    def act(self, view):
        return self.params["style"]


class League(cardlab.Game):
    name, state, objective, zero_sum, block_deals = "league", Bids, "payoff", True, 20
    extensions: ClassVar = {"contest": lambda _: Contest(5, 1.0, 0.0, None, "chips a deal", 1.0)}
    roster = (cardlab.RosterBot("styled", "", Styled),)
    field = (
        cardlab.Family("met", [f"styled:style={WEAK}", f"styled:style={SOUND}"]),
        cardlab.Family("unmet", ["random"], held_out=True),
    )

    def cards(self):
        return [cardlab.Card("x")]

    def zones(self):
        return [cardlab.Zone("deck")]


def gate(new, old, **options):
    specs = (f"styled:style={style}" for style in (new, old))
    return cardlab.gate(
        League(), *specs, **{"games": 400, "tolerance": 0.9, "workers": 1} | options
    )


@pytest.mark.slow
def test_the_gate_keeps_a_change_that_wins_more_matches_and_fewer_chips():
    result = gate(STEADY, GREEDY)
    assert (result.objective, result.verdict, result.training.gain) == ("points", "keep", 0.5)
    assert result.training.payoff_gain == pytest.approx(1 - 49 / 2)
    assert gate(GREEDY, STEADY).verdict == "no gain"
    assert gate(STEADY, GREEDY, objective="payoff").verdict == "no gain"


@pytest.mark.slow
def test_where_every_match_is_won_the_chips_decide():
    more, fewer = gate(RICH, STEADY), gate(STEADY, RICH)
    assert (more.training.gain, more.verdict, fewer.verdict) == (0, "keep", "no gain")


@pytest.mark.slow
def test_hands_left_over_earn_no_points():
    assert gate(STEADY, GREEDY, games=402).training.new == 1


def test_ablation_measures_points_with_the_chips_beside_them():
    result = cardlab.ablate(League(), "styled", parts=f"style={GREEDY}", workers=1)
    assert (result.parts[0].worth, result.parts[0].payoff_worth) == (0.5, pytest.approx(-23.5))


def tune(**options):
    sweep = f"style={STEADY},{GREEDY}"
    return cardlab.tune(League(), f"styled:style={GREEDY}", sweep=sweep, workers=1, **options)


@pytest.mark.slow
def test_the_tuner_fits_for_points_unless_it_is_told_otherwise():
    by_points, by_chips = tune(candidates=2), tune(candidates=2, objective="payoff")
    assert (by_points.params["style"], by_chips.params["style"]) == (STEADY, GREEDY)
    assert "--objective points" in by_points.command


@pytest.mark.slow
def test_a_budget_too_small_for_whole_matches_goes_by_chips_even_when_extended():
    assert tune(games=2000, candidates=2, out="run").objective == "payoff"
    assert tune(games=8000, candidates=4, out="run").objective == "payoff"
    assert tune(games=8000, candidates=2).objective == "points"


def test_points_are_refused_outside_a_contest():
    with pytest.raises(cardlab.UserError, match="kuhn has none"):
        cardlab.gate("kuhn", "random", "random", objective="points")
