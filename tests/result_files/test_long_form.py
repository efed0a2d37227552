"""Files with a row for each player of each game."""

import random
from pathlib import Path

import pytest
from result_records import records

import cardlab


@pytest.mark.parametrize(
    "text",
    [
        "game,player,rank\n1,x,1\n2,x,2\n1,y,2\n2,z,1\n1,z,2",
        "match_id,bot,score,date\na,x,9,May\na,y,3,May\na,z,3,May\nb,x,0,June\nb,z,1,June",
        "game_id,name,result\n1,x,win\n1,y,loss\n1,z,L\n2,x,0\n2,z,1",
        "game,player,winner\n1,x,x\n1,y,x\n1,z,x\n2,x,z\n2,z,z",
        "game,player,winner,score\n1,x,yes,1\n1,y,,5\n1,z,no,7\n2,x,no,3\n2,z,yes,2",
        "round,table,player,place\n1,1,x,1\n1,1,y,2\n1,1,z,2\n2,1,x,2\n2,1,z,1",
        '{"game": 1, "bot": "x", "won": true}\n{"game": 1, "won": false, "bot": "y", "note": []}\n'
        '{"game": 1, "bot": "z", "won": false}\n{"game": 2, "bot": "z", "won": true}\n'
        '{"game": 2, "bot": "x", "won": false}',
    ],
)
def test_rows_are_gathered_into_games(read, text):
    assert records(read(text)) == {("x", "y"): (1, 0, 0), ("x", "z"): (1, 1, 0)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("game,player,rank\n1,x,1\n1,y,2\n2,x,1", "line 4: game '2' has only one player"),
        ("game,player,rank\n1,x,1\n1,y,2\n1,x,1", "line 4: game '1' has a second row for 'x'"),
        ("game,player,rank\n1,x,1\n,y,2", "line 3: game is empty"),
        ("game,player,rank\n1,x,1\n1,y,DNF", "line 3: rank must be a number"),
        ("game,round,player,score\n1,1,x,1\n1,1,y,2\n1,2,x,1\n1,2,y,0", "line 4: .* second row"),
        ("game,player,result\n1,x,win\n1,y,win", "line 2: game '1' has no clear winner"),
        ("game,player,result\n1,x,win\n1,y,draw", "line 2: game '1' has no clear winner"),
        ("game,player,winner\n1,x,x\n1,y,z\n1,z,x", "line 2: .* different winners"),
        ("game,player,rank,won\n1,x,1,0\n1,y,2,1", "line 2: 'rank' and 'won' give different"),
        ("game,player,rank,players\n1,x,1,3\n1,y,2,3", "line 2: .* as many rows as players says"),
        ("game,player,rank,count\n1,x,1,3\n1,y,2,3", "line 2: .* its count is not 1"),
        ("game,player,team,rank\n1,x,red,1\n1,y,red,1", "line 2: team is 'red', and teams"),
        ("game,player,seat,rank\n1,x,0,1\n1,y,0,2", "line 2: .* two players in the first seat"),
        ("rank,bot,score\n1,x,9\n2,y,5", "line 1: the header has no game id"),
        ("game,seat,rank,score\n1,1,1,9\n1,2,2,5\n2,1,2,1\n2,2,1,9", "line 1: the header has no"),
        ("bot,wins,losses\nx,9,5\ny,5,9", "line 1: the header has no second"),
        (
            '{"game": 1, "bot": "x", "rank": 1}\n{"game": 1, "bot": "y", "score": 2}',
            "line 2: 'rank'",
        ),
    ],
)
def test_a_game_that_does_not_add_up_is_refused_by_line(read, text, message):
    with pytest.raises(cardlab.UserError, match=message):
        read(text)


def test_the_long_form_in_any_order_is_rated_as_the_wide_form_is(here):
    rng, wide, long = random.Random(1), [], []
    for game in range(300):
        bots = rng.sample("vwxyz", 3)
        places = [rng.randint(1, 3) for _ in bots]
        wide.append(",".join([*bots, *map(str, places)]))
        long += [f"{game},{seat},{bots[seat]},{places[seat]}" for seat in range(3)]
    rng.shuffle(long)
    Path("wide.csv").write_text("\n".join(["p1,p2,p3,place1,place2,place3", *wide]))
    Path("long.csv").write_text("\n".join(["game,seat,bot,place", *long]))
    one, other = cardlab.rate("wide.csv"), cardlab.rate("long.csv")
    assert (one.games, one.pairs) == (300, other.pairs)
    for ours, theirs in zip(
        one.ratings + one.seat_edges, other.ratings + other.seat_edges, strict=True
    ):
        assert ours.ci == pytest.approx(theirs.ci)
    assert len(one.seat_edges) == 1
