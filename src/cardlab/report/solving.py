"""A solver's result as a table, and its convergence as a chart."""

from __future__ import annotations

from cardlab.report.tables import Json, TextTable


def solve_tables(result: Json) -> list[TextTable]:
    rows = [
        [measure_of(result), f"{result['exploitability']:.6f}"],
        ["Iterations", f"{result['iterations']:,}"],
        ["CPU seconds", f"{result['cpu_seconds']:,.3f}"],
        ["Information states", f"{result['information_states']:,}"],
        ["Endings", f"{result['endings']:,}"],
    ]
    note = "Mean regret is a loose upper bound on exploitability within the abstraction."
    if result["exact"]:
        rows.insert(1, ["Value for seat 0", f"{result['value']:+z.6f}"])
        note = "Exploitability is what a best response wins in a game, as the mean over the seats."
    return [TextTable(f"{result['game']}, by {result['method']}", ["", "Figure"], rows, note, 0)]


def measure_of(result: Json) -> str:
    return "Exploitability" if result["exact"] else "Mean regret"
