"""How the result of `solve` is shown."""

from __future__ import annotations

from cardlab.report import charts
from cardlab.report.layout import Json, ResultLayout, Section, TextTable


def solve(result: Json) -> ResultLayout:
    rows = [
        ["Information states", f"{result['information_states']:,}"],
        ["Endings", f"{result['endings']:,}"],
    ]
    value = [["Value for seat 0", f"{result['value']:+z.6f}"]] if result["exact"] else []
    return _layout(result, [*value, *_effort(result), *rows], result["summary"])


def solve_so_far(result: Json) -> ResultLayout:
    return _layout(result, _effort(result), "")


def _effort(result: Json) -> list[list[str]]:
    return [
        ["Iterations", f"{result['iterations']:,}"],
        ["CPU seconds", f"{result['cpu_seconds']:,.3f}"],
    ]


def _layout(result: Json, rows: list[list[str]], summary: str) -> ResultLayout:
    measure = "Exploitability" if result["exact"] else "Mean regret"
    rows = [[measure, f"{result['exploitability']:.6f}"], *rows]
    note = "Mean regret is a loose upper bound on exploitability within the abstraction."
    if result["exact"]:
        note = "Exploitability is what a best response wins in a game, as the mean over the seats."
    table = TextTable(f"{result['game']}, by {result['method']}", ["", "Figure"], rows, note, 0)
    chart = charts.log_line(result["history"], "Iterations", measure)
    return ResultLayout(
        [table],
        [Section("convergence", "Convergence", [chart], table)],
        summary,
        product="Strategy",
        product_on_page="strategy",
        subtitle=result["method"],
    )
