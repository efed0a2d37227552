"""A square table may hold percentages or numbers of wins."""

import pytest
from result_records import records

import cardlab


@pytest.mark.parametrize(
    ("text", "games", "expected"),
    [
        ("bot,x,y\nx,0,18\ny,2,0", 20, (18, 2, 0)),
        ("bot,x,y\nx,,17.5\ny,2.5,", 20, (17, 2, 1)),
        ("bot,x,y\nx,,450\ny,250,", 800, (450, 250, 100)),
        ("bot,x,y,games\nx,,90,20\ny,10,,20", 20, (18, 2, 0)),
        ("wins,x,y\nx,,15\ny,,", 20, (15, 5, 0)),
        ("%,x,y\nx,,15\ny,,", 20, (3, 17, 0)),
        ("bot,x,y\nx,,15%\ny,5%,", 20, (3, 1, 16)),
    ],
)
def test_figures_are_read_as_what_they_must_be(read, text, games, expected):
    assert records(read(text, games)) == {("x", "y"): expected}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("bot,x,y\nx,,15\ny,,", "line 1: the figures could be percentages or numbers of wins"),
        ("bot,x,y\nx,,15\ny,3,", "line 1: the figures could be percentages or numbers of wins"),
        ("wins,x,y\nx,,15\ny,6,", "line 3: 'y' won 6 against 'x'.* over 20 in all"),
        ("bot,x,y,games\nx,,90,50\ny,10,,50", "line 2: games is 50, which does not fit --games 20"),
    ],
)
def test_figures_that_read_two_ways_or_do_not_add_up_are_refused(read, text, message):
    with pytest.raises(cardlab.UserError, match=message):
        read(text, 20)


def test_bots_whose_names_look_like_seats_still_make_a_square_table(read):
    assert records(read(",bot1,bot2,score\nbot1,,60,3\nbot2,40,,1", 10)) == {
        ("bot1", "bot2"): (6, 4, 0)
    }
