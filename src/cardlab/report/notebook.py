"""A result as the HTML of a notebook's cell: the same sections as on its page."""

from __future__ import annotations

from collections.abc import Callable

from cardlab.check.line_coverage import line_ranges
from cardlab.check.suite import CHECKS
from cardlab.core.options import show
from cardlab.formats.displayable import Displayable
from cardlab.formats.result_rows import rows_of
from cardlab.report import rated
from cardlab.report.kinds import LAYOUTS
from cardlab.report.layout import Json, ResultLayout, Section, TextTable
from cardlab.report.page import template
from cardlab.report.wording import forfeit_lines


def html_of(result: Displayable) -> str:
    """A class called `MatchResult` gets the layout of "match". Any other lists its figures."""
    kind, described = type(result).__name__.removesuffix("Result").lower(), result.to_dict()
    layout = (_NOT_RUNS | LAYOUTS).get(kind, _figures)(described)
    errors = forfeit_lines(described) if kind in LAYOUTS else []
    return template("notebook.html.j2").render(result=described, layout=layout, errors=errors)


def _figures(result: Json) -> ResultLayout:
    rows = [
        [name, f"{value:z,.6g}" if isinstance(value, float) else show(value)]
        for name, value in rows_of(result, "")[0].items()
        if value not in (None, "") and name != "summary"
    ]
    table = TextTable("", ["Name", "Value"], rows, "", 0, left=(1,))
    return ResultLayout([table], [Section("figures", "", table=table)], result.get("summary", ""))


def _check(result: Json) -> ResultLayout:
    failed = {
        failure["check"]: f"FAILED on deal {failure['deal']}: {failure['message']}"
        for failure in result["failures"]
    }
    passed = {name: f"ok, {count:,} times" for name, count in result["tested"].items() if count}
    rows = [[claim, (passed | failed).get(name, "untested")] for name, claim in CHECKS.items()]
    unrun = result["unrun"] and f"Lines that no test reached: {line_ranges(result['unrun'])}."
    table = TextTable("", ["Check", "Outcome"], rows, unrun or "", 0, left=(1,))
    verb, games = "passes" if result["ok"] else "fails", result["games"]
    summary = f"{result['game']} {verb}, over {games:,} game{'s' * (games != 1)}."
    return ResultLayout([table], [Section("checks", "", table=table)], summary)


_NOT_RUNS: dict[str, Callable[[Json], ResultLayout]] = {"check": _check, "rate": rated.rate}
