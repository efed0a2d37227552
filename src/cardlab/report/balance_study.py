"""How `balance` shows its findings, its cards, its luck and the shape of a game."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from cardlab.report import charts
from cardlab.report.effect_chart import card_effects
from cardlab.report.histogram import MOST_SERIES, histogram
from cardlab.report.layout import Json, Section, TextTable
from cardlab.report.wording import rate_cells, span
from cardlab.stats.interval_text import Ends
from cardlab.tuning.objective import Objective

FINDINGS_LISTED = 6
_CARDS_AT_EACH_END, _MOST_CARDS_LISTED = 3, 12
_MOST_ROWS_DRAWN, _MOST_CARDS_DRAWN = 6, 60
_MOST_EVENTS = 40
_NEVER = "never worth it"
SAME = "never differed"


def findings(result: Json, most: int | None = None) -> TextTable:
    found, count = result["findings"], result["comparisons"]
    cells = [[str(at), each["text"]] for at, each in enumerate(found[:most], 1)]
    note = (
        f"These intervals are widened to allow for {count:,} comparison{'s' * (count != 1)}, so a"
        " fair game gets a finding in at most one run in 20."
    )
    if len(cells) < len(found):
        note += f" The report has {len(found) - len(cells)} more."
    if not found:
        cells = [["", "None. No seat, card, action or change of rule stands out from chance."]]
        note += " More games can find smaller effects."
    return TextTable("Findings", ["#", "Finding"], cells, note, left=(1,))


def card_sections(result: Json, goal: Objective) -> list[Section]:
    sections, rows = [], result["rows"]
    for number, row in enumerate(rows):
        if cards := _measured(row):
            half = _MOST_CARDS_DRAWN // 2
            drawn = cards if len(cards) <= _MOST_CARDS_DRAWN else cards[:half] + cards[-half:]
            chart = [card_effects(drawn, goal)] if number < _MOST_ROWS_DRAWN else []
            table = _cards(result, goal, row, cards)
            sections.append(Section(f"cards-{number + 1}", table.title, chart, table))
    return sections


def brief_card_tables(result: Json, goal: Objective) -> list[TextTable]:
    """Of a large deck, the terminal shows the ends, and the cards that are varied or flagged."""
    tables = []
    for row in result["rows"][:_MOST_ROWS_DRAWN]:
        cards, ends = _measured(row), _CARDS_AT_EACH_END
        varied = {name.rpartition(".")[0] for name in row["settings"]}
        notable = [card for card in cards if card["card"] in varied]
        notable += [card for card in cards if card["never_worth_it"]][-ends:]
        notable += cards if len(cards) <= _MOST_CARDS_LISTED else cards[:ends] + cards[-ends:]
        if cards:
            tables.append(_cards(result, goal, row, [card for card in cards if card in notable]))
    return tables


def _measured(row: Json) -> list[Json]:
    return [card for card in row["cards"] if card["dealt_effect"] is not None or card["uses"]]


def _cards(result: Json, goal: Objective, row: Json, cards: Sequence[Json]) -> TextTable:
    cells = []
    for card in cards:
        first = [card["card"], *effect_cells(goal, card, "dealt_effect")]
        for use in card["uses"] or [None]:
            cells.append([*first, *(_use_cells(goal, use) if use else [""] * 6)])
            first = [""] * len(first)
    note = (
        f"Strongest first, {_units(goal)}. Dealt is against getting another card, and Effect is"
        " against another move from the same position. Taken is how often"
        f" {result['bots'][0]} chose the move when it could."
    )
    if len(cards) < len(_measured(row)):
        note += f" The report has all {len(_measured(row))} cards."
    title = "Cards" if len(result["rows"]) == 1 else f"Cards, with {row['name']}"
    columns = ["Card", "Dealt", "95%", "Move", "Taken", "95%", "Effect", "95%", ""]
    width = len(columns) if any(card["uses"] for card in cards) else 3
    return TextTable(title, columns[:width], [line[:width] for line in cells], note, 0)


def _use_cells(goal: Objective, use: Json) -> list[str]:
    kind, flag = use["kind"].removesuffix(" a card"), _NEVER * use["never_worth_it"]
    ends = use["taken_rate_ci"]
    return [
        kind,
        f"{use['taken_rate']:.0%}",
        span(ends, "{:.0f}" if ends[1] - ends[0] > 0.02 else "{:.1f}", 100),
        *effect_cells(goal, use, "effect"),
        flag,
    ]


def _units(goal: Objective) -> str:
    return "in points of win rate" if goal.is_rate else "in payoff a game"


def effect_cells(goal: Objective, part: Json, key: str) -> tuple[str, str]:
    if part[key] is None:
        return "", ""
    return goal.figure(part[key]), fine_span(goal, part[f"{key}_ci"])


def fine_span(goal: Objective, interval: Ends, signed: bool = True) -> str:
    """Never write an interval as two equal ends, which would claim an exact figure."""
    text = goal.span(interval, signed)
    low, _, high = text.partition(" to ")
    if low != high:
        return text
    if interval[0] == interval[1]:
        return SAME
    return span(interval, "{:+z.2g}" if float(low) == 0 else "{:+z.6g}", goal.scale)


def choices(result: Json, goal: Objective) -> TextTable:
    rows = result["rows"]
    kinds = dict.fromkeys(use["kind"] for row in rows for use in row["choices"])
    cells = [
        [kind, row["name"], f"{use['offered']:,.2f}", *_use_cells(goal, use)[1:]]
        for kind in kinds
        for row in rows
        for use in row["choices"]
        if use["kind"] == kind
    ]
    columns = ["Action", "Rules", "Offers a game", "Taken", "95%", "Effect", "95%", ""]
    note = (
        "Where a seat could also take another kind of action. The effect is against doing so from"
        f" the same position, {_units(goal)}."
    )
    return TextTable("Choices between actions", columns, cells, note, 0)


def luck(result: Json) -> Section:
    rows, cells = result["rows"], []
    for row in rows:
        first = [row["name"], "", ""]
        if row["luck_share"] is not None:
            first[1:] = rate_cells(row["luck_share"], row["luck_share_ci"])
        for each in row["games_to_show"]:
            fewest, most = each["games_ci"]
            games = "not ahead" if each["games"] is None else f"{each['games']:,}"
            ends = "" if fewest is None else f"{fewest:,.0f} or more"
            ends = ends if most is None else span(each["games_ci"], "{:,.0f}")
            cells.append([*first, each["against"], games, ends])
            first = [""] * len(first)
    note = (
        "Luck is the share of the result's variance that the deal explains, when"
        f" {result['bots'][0]} has every seat and makes a few moves at random. Games is how many it"
        " needs to be ahead of another bot 19 times in 20."
    )
    columns = ["Rules", "Luck", "95%", "Against", "Games", "95%"]
    table = TextTable("Luck and skill", columns, cells, note, 0)
    points = [
        charts.point(Objective("wins"), row["name"], row, "luck_share")
        for row in rows
        if row["luck_share"] is not None
    ]
    drawn = [charts.error_bars(points, "What the deal explains (%)")] if len(points) > 1 else []
    return Section("luck", table.title, drawn, table)


def shape(result: Json) -> Section:
    rows = result["rows"]
    figures: dict[str, Callable[[Json], list[str]]] = {
        "Score": lambda row: _spread_cells(row["score_spread"]),
        "Moves a game": lambda row: _spread_cells(row["length_spread"]),
        "Legal moves a turn": lambda row: _cells(row, "legal_moves", "{:.2f}"),
        "Turns with a choice (%)": lambda row: _cells(row, "choice_rate", "{:.1f}", 100),
        "Winner settled after (%)": lambda row: _cells(row, "settled_at", "{:.0f}", 100),
        "Changes of lead a game": lambda row: _cells(row, "lead_changes", "{:.2f}"),
    }
    cells = [
        [name * (row is rows[0]), row["name"], *found]
        for name, figure in figures.items()
        for row in rows
        if (found := figure(row))
    ]
    note = "For scores and moves, the figure is the median, and the range holds nine games in ten."
    if rows[0]["settled_at"] is not None:
        note += " The winner is settled once it takes the lead for good, as a share of the moves."
    table = TextTable("The shape of a game", ["Figure", "Rules", "", "Range"], cells, note, 0)
    spreads = {
        across: [(r["name"], r[key]["bin_edges"], r[key]["bin_shares"]) for r in rows[:MOST_SERIES]]
        for key, across in (("score_spread", "Score"), ("length_spread", "Moves a game"))
        if any(row[key]["deviation"] for row in rows)
    }
    drawn = [histogram(series, across, 9.8 / len(spreads)) for across, series in spreads.items()]
    return Section("shape", table.title, drawn, table)


def _spread_cells(spread: Json) -> list[str]:
    low, _, median, _, high = (f"{value:z,.6g}" for value in spread["percentiles"])
    return [median, f"{low} to {high}" if spread["deviation"] else SAME]


def _cells(row: Json, key: str, form: str, scale: float = 1) -> list[str]:
    if row[key] is None:
        return []
    low, high = interval = row[f"{key}_ci"]
    ends = SAME if low == high else f"95%: {span(interval, form, scale)}"
    return [form.format(scale * row[key]), ends]


def events(result: Json) -> TextTable:
    rows, cells = result["rows"], []
    names = list(dict.fromkeys(each["event"] for row in rows for each in row["events"]))
    for name in names[:_MOST_EVENTS]:
        for row in rows:
            found = ["0", "never", "", ""]
            for each in (each for each in row["events"] if each["event"] == name):
                found = [f"{each['per_game']:,.3f}", span(each["per_game_ci"], "{:,.3f}")]
                found += rate_cells(each["game_rate"], each["game_rate_ci"])
            cells.append([name * (row is rows[0]), row["name"], *found])
    columns = ["Event", "Rules", "A game", "95%", "Games with one", "95%"]
    note = "What the rules count with count_event."
    if len(names) > _MOST_EVENTS:
        note += f" The JSON has all {len(names):,}."
    return TextTable("Events", columns, cells, note, 0)
