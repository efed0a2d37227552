"""Files of results, as people save and type them."""

import csv
import io
import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from result_records import records

import cardlab
from cardlab.result_files import names
from cardlab.result_files.rows import RowReader

CLEAN = "first,second,wins,losses,draws\nApex,Zoë,1200,700,100\nZoë,Duel,1000,1000,0\n"
RECORDS = {("Apex", "Zoë"): (1200, 700, 100), ("Duel", "Zoë"): (1000, 1000, 0)}
SQUARE = "bot,Apex,Zoë,Duel\nApex,,60,\nZoë,35,,50\nDuel,,50,\n"


def reversed_columns(text):
    return "".join(",".join(line.split(",")[::-1]) + "\n" for line in text.splitlines())


def as_markdown(text):
    header, *rows = (f"| {line.replace(',', ' | ')} |" for line in text.splitlines())
    return "\n".join([header, "|---|:--:|---|", *rows])


SAVED = {
    "as it is": lambda text: text,
    "with a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "with tabs": lambda text: text.replace(",", "\t"),
    "on Windows": lambda text: text.replace("\n", "\r\n"),
    "on an old Mac": lambda text: text.replace("\n", "\r"),
    "with semicolons": lambda text: "sep=;\n" + text.replace(",", ";"),
    "with spaces": lambda text: text.replace(",", " , "),
    "with an empty last column": lambda text: text.replace("\n", ",\n"),
    "with empty rows": lambda text: text.replace("\n", "\n\n ,,\n"),
    "under a title": lambda text: 'Our "league", autumn\n\n' + text,
    "above a comment": lambda text: f"{text}# more to come\n",
    "with a header in capitals": lambda text: text[:12].upper() + text[12:],
    "with a loose accent": lambda text: text.replace("ë", "e\u0308", 1),
    "with one more column": lambda text: text.replace("\n", ",remark\n"),
    "from right to left": reversed_columns,
    "as Markdown": as_markdown,
}


@pytest.mark.parametrize("saved", SAVED)
def test_a_file_reads_the_same_however_it_is_saved(read, saved):
    assert records(read(SAVED[saved](CLEAN))) == RECORDS
    assert records(read(SAVED[saved](SQUARE), 2000)) == RECORDS


@pytest.mark.parametrize("typed", ['"1,200"', "1\u00a0200", "1200.0", "1.2E+03", "\uff11200"])
def test_a_count_may_be_typed_in_any_way_that_has_one_meaning(read, typed):
    assert records(read(CLEAN.replace("1200", typed))) == RECORDS


@pytest.mark.parametrize(
    "text",
    [
        "Apex,Zoë,Duel\nApex,-,60,-\nZoë,35,-,50\nDuel,-,50,-\n",
        ";Duel;Zoë;Apex\nApex;;60,0 %;50\nZoë;50%;50;35,0 %\nDuel;50;;\n",
        ",Apex,Zoë,Duel\nApex,0.5,0.6,0\nZoë,0.35,0.5,0.5\nDuel,0,0.5,0.5\n",
        '{"bot": "Apex", "Zoë": 60}\n{"bot": "Zoë", "Apex": 35, "Duel": 50}\n{"bot": "Duel"}\n',
    ],
    ids=["no corner", "half filled, with signs", "fractions", "JSON Lines"],
)
def test_a_square_table_takes_many_shapes(read, text):
    assert records(read(text, 2000)) == RECORDS


def test_two_rounded_percentages_are_averaged(read):
    assert records(read(",a,b\na,,58\nb,43,\n", 800)) == {("a", "b"): (460, 340, 0)}


@pytest.mark.parametrize(
    ("column", "won", "lost", "drawn"),
    [
        ("winner", "A", "b", "Draw"),
        ("winner", "first", "second", "tie"),
        ("winner", "1-0", "0-1", "1/2-1/2"),
        ("result", "1 \u2013 0", "0:1", "½-½"),
        ("result", "1", "0", "0.5"),
        ("result", "win", "L", "="),
    ],
)
def test_a_games_verdict_may_be_a_name_a_side_or_a_score(read, column, won, lost, drawn):
    rows = "".join(f"a,b,{verdict}\n" for verdict in [won] * 3 + [lost] * 2 + [drawn])
    assert records(read(f"White,Black,{column}\n{rows}")) == {("a", "b"): (3, 2, 1)}


def test_json_lines_may_mix_their_keys(read):
    lines = [
        {"first": "a", "second": 7, "wins": 3, "losses": "1"},
        {"Losses": 2.0, "Wins": 0, "Second": "a", "First": 7, "draws": None},
        {"first": "a", "second": "7", "winner": "draw", "moves": [1, {}]},
    ]
    text = "// exported\n[\n" + ",\n\n".join(map(json.dumps, lines)) + "\n]\n"
    assert records(read(text)) == {("7", "a"): (1, 5, 1)}


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("A title\n" + CLEAN + "Total,,2200,1700,100\n", "skipped lines 1, 5,"),
        (CLEAN + "\ufefffirst,second,wins,losses,draws\n", "skipped line 4,"),
        (CLEAN.replace("\n", "\n,,games,games,games\n", 1), "skipped line 2,"),
        (CLEAN + "ZOË,Duel,0,0,0\n", "took as one bot: 'Zoë' and 'ZOË'"),
        (CLEAN.replace("\n", ",drws\n"), "made no use of 'drws'"),
    ],
)
def test_whatever_is_passed_over_or_merged_is_owned_up_to(read, text, note):
    results = read(text)
    assert records(results) == RECORDS
    assert [found for found in results.notes if note in found] == results.notes != []


def test_a_table_that_lists_every_pair_from_both_sides_counts_its_games_once(read):
    rows = "a,b,6,4\nb,a,4,6\na,c,7,3\nc,a,3,7\nb,c,5,5\nc,b,5,5\n"
    expected = {("a", "b"): (6, 4, 0), ("a", "c"): (7, 3, 0), ("b", "c"): (5, 5, 0)}
    assert records(read("bot,opponent,wins,losses\n" + rows)) == expected
    assert records(read("white,black,wins,losses\n" + rows))["a", "b"] == (12, 8, 0)


def test_a_table_that_lists_one_pair_twice_is_remarked_on(read):
    assert "both sides" in read("first,second,wins,losses\na,b,6,4\nb,a,4,6\n").notes[0]
    assert read("first,second,wins,losses\na,b,6,4\nb,a,5,5\n").notes == []


WIDE = "id,p1,p2,p3,score1,score2,score3,winner\n1,a,b,c,3,2,1,a\n2,c,a,,0,4,,a\n"
BY_PLAYER = "game,seat,bot,place,result\n1,0,a,1,win\n1,1,b,2,loss\n2,0,b,1,draw\n2,1,a,1,draw\n"
GAMES = "first,second,winner\na,b,a\n\n"
OBJECT = '{"first": "a", "second": "b", "winner": "a"}\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "a,b,-1,2\n", "line 4: wins must be a whole number"),
        (CLEAN + "a,b,1,NaN\n", "line 4: losses must be a whole number"),
        (CLEAN + "a,b,1,1,2.5\n", "line 4: draws must be a whole number"),
        (CLEAN + "a,b,1e30,1\n", "line 4: wins must be a whole number from 0 to 1,000,000,000"),
        (CLEAN + "a,b,1\n", "line 4: losses must be .* not empty"),
        (CLEAN + "a,b,1,1,\t\na,b,\t,1\n", "line 5: wins must be .* not empty"),
        ("a," * 5001, "line 1: a row may have at most 5,000 cells"),
        (CLEAN + "a,b,1.200,1\n", "line 4: wins is 1.200, which reads two ways"),
        (CLEAN + "a,b,1,200,3,0\n", "line 4: the row has more cells"),
        (CLEAN + "Total,,1,1,1\n", "line 4: second is empty"),
        (CLEAN + "a,A,1,1\n", "line 4: 'a' plays itself"),
        (CLEAN + '"a,b,1,1\nc,d,1,1\n', "line 4: a quote"),
        (CLEAN + '"a,b,1,1\nc",d,1,1\n', "line 4: .* runs over several lines"),
        (CLEAN + "a" * 301 + ",b,1,1\n", "line 4: a name may have at most 300"),
        (CLEAN + "," * 1_000_001, "line 4: a line may have at most"),
        (CLEAN.encode("cp1252"), "is not UTF-8 text; save it as UTF-8"),
        (CLEAN.encode("utf-16"), "is not UTF-8 text; save it as UTF-8"),
        ("a,b,1,1,0\n" + CLEAN, "line 1: this result stands above the header"),
        (CLEAN.replace("draws", "won"), "line 1: two columns stand for wins"),
        (CLEAN.replace("losses", "loses"), "line 1: the header has no losses"),
        ("a,b,6,4\nb,c,5,5\n", "line 1: 'a,b,6,4' is no header"),
        ('first,second,winner,note\na,b,a,"two\nlines"\na,b,c\n', "line 4: winner is 'c'"),
        (GAMES + "a,b,\n", "line 4: winner is empty"),
        (GAMES + "a,b,1\n", "line 4: winner is '1'"),
        (GAMES + "a,b,3-1\n", "line 4: winner is '3-1'"),
        ("first,second,result\n2,1,1\n", "line 2: result is '1', which is also a bot's name"),
        (OBJECT + '{"first": "a"\n', "line 2: cannot read"),
        (OBJECT + "[" * 100_000, "line 2: cannot read"),
        (OBJECT + OBJECT.strip() + OBJECT, "line 2: cannot read"),
        (OBJECT + '{"first": "a", "winner": "a"}\n', "line 2: there is no second"),
        (OBJECT + OBJECT.replace('"b"', "[]"), "line 2: second must be text or a number"),
        (OBJECT + OBJECT.replace('"a"}', "true}"), "line 2: winner must be text or a number"),
        (SQUARE, "add --games N"),
        (b"PK\3\4\24\0\0\0", "is not UTF-8 text"),
        ("\n\n", "is empty"),
        ("first,second,wins,losses\na,b,0,0\n", "holds no games"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_bad_row_is_refused_with_its_line(read, text, message):
    with pytest.raises(cardlab.UserError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SQUARE.replace("35", "135"), "line 3: the figure against 'Apex' must be a percentage"),
        (SQUARE.replace("35", "45"), "line 3: 'Zoë' won 45% against 'Apex', and on line 2"),
        (SQUARE + "Mean,35,55,50\n", "line 5: 'Mean' has a row, and no column"),
        (SQUARE + "apex,,60,\n", "line 5: 'apex' has a row on line 2 already"),
        (CLEAN, "--games is for a table of percentages"),
    ],
)
def test_a_bad_square_table_is_refused_with_its_line(read, text, message):
    with pytest.raises(cardlab.UserError, match=message):
        read(text, 100)


LONG = {
    "first,second,wins,losses\n": "a,b,2,1\nb,a,0,1\n",
    "first,second,winner\n": "a,b,a\nb,a,a\nb,a,b\na,b,draw\nb,a,0-1\n",
    "": OBJECT * 3 + OBJECT.replace('"a"}', '"b"}'),
}


@pytest.mark.parametrize("header", LONG)
def test_a_long_file_is_read_in_batches_to_the_same_counts(read, header, monkeypatch):
    batches, add = [], RowReader.add
    monkeypatch.setattr(RowReader, "add", lambda *given: batches.append(add(*given)))
    drawn = 9000 if "draw" in LONG[header] else 0
    assert records(read(header + LONG[header] * 9000)) == {("a", "b"): (27_000, 9000, drawn)}
    assert len(batches) < 200


@pytest.mark.parametrize(
    ("header", "bad"),
    [
        *(
            (next(iter(LONG)), row)
            for row in ("a,a,1,1", "a,b,,1", "a,b,-1,1", "a,b,1,1,1", "a,b,1")
        ),
        (next(iter(LONG)), "a,b,9999999999,1"),
        *(("first,second,winner\n", row) for row in ("a,b,c", "a,b,", "a,a,a", "a,b,1")),
        ("", OBJECT.replace('"a"}', "[]}").strip()),
        ("", OBJECT.replace("winner", "remark").strip()),
    ],
)
def test_a_bad_row_deep_in_a_long_file_is_not_lost_in_its_batch(read, header, bad):
    before = header + ("c,b,c\n" if "winner" in header else "") + LONG[header] * 2000
    with pytest.raises(cardlab.UserError, match=f"line {len(before.splitlines()) + 1}:"):
        read(f"{before}{bad}\n{LONG[header]}")


def test_one_bot_too_many_is_refused_where_it_appears(read):
    most = names.MOST_BOTS
    rows = "".join(f"{bot},0,1-0\n" for bot in range(1, most + 1))
    with pytest.raises(cardlab.UserError, match=f"line {most + 1}: .* limit of {most:,}"):
        read("first,second,result\n" + rows)


NAMES = ["a b", 'say "hi"', "x,y", "p;q", "#1", "=1+1", "名", "u|v"]
PLAYED = st.tuples(st.permutations(NAMES), st.sampled_from([0, 1, 2]))


@pytest.mark.slow
@settings(max_examples=40)
@given(st.lists(PLAYED, min_size=1, max_size=12), st.sampled_from(",;\t"))
def test_every_form_counts_each_game_once(read, played, separator):
    games = [(*names[:2], outcome) for names, outcome in played]
    tally = Counter(
        (a, b, outcome) if a < b else (b, a, (1, 0, 2)[outcome]) for a, b, outcome in games
    )
    expected = {(a, b): tuple(tally[a, b, outcome] for outcome in range(3)) for a, b, _ in tally}
    forms = {
        ("winner",): [((a, b, "draw")[outcome],) for a, b, outcome in games],
        ("result",): [(("1-0", "0-1", "1/2-1/2")[outcome],) for *_, outcome in games],
        ("wins", "losses", "draws"): [[int(o == at) for at in range(3)] for *_, o in games],
    }
    for columns, cells in forms.items():
        header = ["first", "second", *columns]
        rows = [[a, b, *rest] for (a, b, _), rest in zip(games, cells, strict=True)]
        table = io.StringIO()
        csv.writer(table, delimiter=separator).writerows([header, *rows])
        objects = [json.dumps(dict(zip(header, row, strict=True))) for row in rows]
        assert records(read(table.getvalue())) == records(read("\n".join(objects))) == expected


@pytest.mark.slow
@settings(max_examples=200)
@given(
    st.sampled_from([CLEAN, SQUARE, GAMES, OBJECT * 2, WIDE, BY_PLAYER]),
    st.integers(0, 90),
    st.integers(0, 9),
    st.text(',;\t|"\n\r {}[]:#-.0a\0\ufeff²', max_size=4),
)
def test_a_damaged_file_is_read_or_refused_and_never_crashes(read, text, at, lost, damage):
    try:
        results = read(text[:at] + damage + text[at + lost :], 10 if text == SQUARE else None)
    except cardlab.UserError as error:
        message = str(error)
    else:
        message = None
        assert records(results)
    assert message is None or ("results.txt" in message and "\n" not in message)
