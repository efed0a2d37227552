"""A column that changes what a row means is used or refused."""

import json

import pytest
from result_records import records

import cardlab

# In each of these, x beats y twice, loses once and draws once.
SAME_GAMES = [
    "first,second,winner,count\nx,y,x,2\nx,y,y,1\ny,x,draw,1\ny,x,y,0\nTotal,,,4",
    "first,second,result,Freq,weight\nx,y,1,2,1\nx,y,0,1,1.0\nx,y,0.5,1,1",
    "first,second,games,wins,losses,draws,win_rate\nx,y,4,2,1,1,62.5%",
    "bot_a,bot_b,wins_a,wins_b,ties,winner\nx,y,2,1,1,x",
    "player,opponent,W,D,L\nx,y,2,1,1",
    "model_a,model_b,winner,question_id\nx,y,model_a,1\ny,x,model_b,1\nx,y,model_b,1\n"
    "x,y,tie (bothbad),1",
    "id,model_a,model_b,winner_model_a,winner_model_b,winner_tie\n1,x,y,1,0,0\n2,y,x,0,1,0\n"
    "3,x,y,0,1,0\n4,x,y,0,0,1",
    "HomeTeam,AwayTeam,FTR\nx,y,H\ny,x,A\nx,y,A\nx,y,D",
    "home_team,away_team,home_score,away_score\nx,y,2,0\ny,x,9,10\nx,y,0,1\nx,y,0,0",
    "home,away,score\nx,y,2-0\ny,x,1:3\nx,y,0-1\nx,y,1-1",
    "p1,p2,p1_penalty,p2_penalty\nx,y,0,5\ny,x,9,3\nx,y,4,1\nx,y,2,2",
    "p1,p2,score1,score2,winner\nx,y,0,5,x\ny,x,9,3,x\nx,y,4,4,y\nx,y,2,2,",
    "player1,player2,winner\nx,y,1\ny,x,2\nx,y,Player 2\nx,y,tie",
    "player_0,player_1,winner\nx,y,0\ny,x,1\nx,y,1\nx,y,tie",
    "winner,loser,draw\nx,y,no\nx,y,\ny,x,false\ny,x,TRUE",
    "white,black,result,winner\nx,y,1-0,x\ny,x,0-1,black\nx,y,0-1,y\nx,y,1/2-1/2,",
    "first,second,winner,result,played\nx,y,x,resigned,May\ny,x,x,1-3,May\nx,y,y,,May\nx,y,tie,,May",
    "white_id,black_id,winner,outcome\nx,y,white,mate\ny,x,black,time\nx,y,black,mate\nx,y,draw,",
    "bot,opponent,score,opponent_score\nx,y,5,1\ny,x,1,5\nx,y,-1,0\nx,y,3,3",
    "game,first,second,winner\nconnect4,x,y,x\nconnect4,x,y,x\nconnect4,x,y,y\nconnect4,x,y,draw",
    "round,game,first,second,winner\n1,1,x,y,x\n1,2,x,y,x\n2,1,x,y,y\n2,2,x,y,draw",
    "game_id,first,second,winner\n7,x,y,x\n,x,y,x\n,x,y,y\n8,x,y,draw",
]


@pytest.mark.parametrize("text", SAME_GAMES, ids=lambda text: text.split("\n")[0])
def test_the_usual_columns_are_understood(read, text):
    assert records(read(text)) == {("x", "y"): (2, 1, 1)}


def test_harmless_columns_pass(read):
    titles = "date,notes,seed,move_count,white_elo,black_elo,round,event,status,time_control,name"
    results = read(
        f"white,black,result,{titles}\n" + "x,y,1-0,2024-01-02,,7,40,1500,9,1,a,ok,60,z\n" * 2
    )
    assert records(results) == {("x", "y"): (2, 0, 0)}
    assert "made no use of 'date', 'notes'" in results.notes[0]


def with_column(title, good, bad):
    return f"first,second,winner,{title}\nx,y,x,{good}\nx,y,x,{bad}\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (with_column("game_id", 7, 7), "line 3: game_id '7' is on line 2 already"),
        (with_column("Game", "g7", " g7"), "line 3: Game 'g7' is on line 2 already"),
        (with_column("count", 7, ""), "line 3: count must be a whole number"),
        (with_column("count,games", "2,2", "2,3"), "line 3: .* different numbers of games"),
        (with_column("n", 1, 2) + "x,y,x,3", "line 2: n runs 1, 2, 3"),
        (with_column("weight", 1, 0.5), "line 3: weight is '0.5'"),
        (with_column("sample_weight", 1, 10), "line 3: sample_weight is '10'"),
        (with_column("result", "1-0", "0-1"), "line 3: 'winner' and 'result' give different"),
        (with_column("result", "1-0", "1/2-1/2"), "line 3: 'winner' and 'result' give different"),
        (with_column("outcome", "mate", "loss"), "line 3: 'winner' and 'outcome' give different"),
        (with_column("loser", "y", "x"), "line 3: 'winner' and 'loser' give different"),
        (with_column("rank1,rank2", "1,2", "2,1"), "line 3: 'rank1' and 'winner' give different"),
        (with_column("score1,score2", "5,2", "2,5"), "line 3: .* the lowest score wins here"),
        (with_column("payoff1,payoff2", "1,-1", "-1,1"), "line 3: .* give different results"),
        (with_column("draw", "no", "yes"), "line 3: draw is 1, which does not fit"),
        (with_column("wins", 1, 6), "line 3: wins is 6, which does not fit"),
        (with_column("status", "done", "Aborted"), "line 3: status is 'Aborted'"),
        (with_column("valid", "true", "false"), "line 3: valid is 'false'"),
        (with_column("handicap", 0, 2), "line 3: handicap is '2'"),
        (with_column("first_partner", "", "z"), "line 3: first_partner is 'z', and teams"),
        (with_column("players", 2, 4), "line 3: players is 4, but the row names 2"),
        (with_column("third", "z", "x"), "line 3: 'x' plays itself"),
        (with_column("score3", 1, 1), "line 1: the column 'score3' is about a player who has no"),
        (with_column("player", "x", "y"), "line 1: the column 'player' names a player"),
        (with_column("player1,player2", "a,b", "a,b"), "line 1: two columns stand for one player"),
        ("first,second,games,wins,losses\nx,y,100,6,2", "line 2: games is 100, but .* 8 results"),
        ("first,second,wins,losses,win %\nx,y,6,2,25", "line 2: win % is '25'"),
        ("first,second,wins,losses,winner\nx,y,6,2,y", "line 2: winner is 'y', which does not"),
        ("first,second,score1,score2,games\nx,y,6.5,3.5,10", "line 2: games is 10; if each"),
        ("first,second,winner,n_games\nx,y,x,100", "line 2: n_games is 100; if each"),
        ("first,second,result\nx,y,60-40", "line 2: result is '60-40'"),
        ("winner,loser,outcome\nx,y,mate\nx,y,draw", "line 3: .* give different results"),
        ("bot,opponent,color,result\nx,y,white,win\ny,x,black,loss", "line 2: .* both sides"),
        ("first,second,score1,score2\nx,y,6,", "line 2: score2 is empty"),
        ("p1,p2,p3,result\nx,y,z,1-0", "line 2: result is '1-0'; write 'x', 'y', 'z' or draw"),
        ("p1,p2,p3,winner\nx,y,,p3", "line 2: winner is 'p3'"),
        ("p1,p2,p3,wins,losses\nx,y,z,6,4", "line 1: "),
        ("p1,p2,p3,rank1,rank2,winner\nx,y,z,1,2,x", "line 1: 'rank1' needs a column like it"),
        ("p1,p2,p3,rank1,rank2,rank3\nx,y,,1,2,3", "line 2: rank3 has a figure, but p3 names no"),
    ],
)
def test_a_column_that_cannot_be_used_or_that_disagrees_is_refused_by_line(read, text, message):
    with pytest.raises(cardlab.UserError, match=message):
        read(text)


@pytest.mark.slow
def test_a_repeated_id_is_found_however_far_apart(read):
    rows = "".join(f"game-{number},x,y,x\n" for number in [*range(90_000), 81_234])
    with pytest.raises(cardlab.UserError, match="line 90002: id 'game-81234' is on line 81236"):
        read("id,first,second,winner\n" + rows)


@pytest.mark.parametrize(
    "text",
    [
        "player1,player2,player3,place1,place2,place3\ny,x,z,2nd,1st,3rd\nz,y,,1,2,",
        "Player A,Player B,Player C,Score A,Score B,Score C\ny,x,z,5,9,-1\nz,y,-,3,0,",
        "1st,2nd,3rd\nx,y,z\nz,y,",
        json.dumps({"players": ["y", "x", "z"], "scores": [5, 9, 1]}) + '\n{"ranking": ["z", "y"]}',
    ],
)
def test_games_of_different_sizes_are_read_from_places_or_scores(read, text):
    assert records(read(text)) == {
        ("x", "y"): (1, 0, 0),
        ("x", "z"): (1, 0, 0),
        ("y", "z"): (1, 1, 0),
    }


def test_a_winner_says_nothing_of_the_order_of_the_others(read):
    expected = {("x", "y"): (0, 1, 0), ("y", "z"): (1, 0, 0)}
    assert records(read("first,second,third,winner\nx,y,z,y")) == expected


@pytest.mark.parametrize(
    "text",
    [
        "black,white,result\ny,x,1-0",
        "home,away,neutral,winner\nx,y,no,x\ny,x,TRUE,y",
        "player,opponent,color,result\ny,x,black,loss",
        "player1,player2,first_player,winner\ny,x,x,x",
    ],
)
def test_the_bot_in_the_first_seat_is_found(read, text):
    pairs = read(text).pairs
    assert (pairs.first[pairs.seated].tolist(), pairs.wins[pairs.seated].tolist()) == ([0], [1])
