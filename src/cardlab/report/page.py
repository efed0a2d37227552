"""Write a run's report from its description and result."""

from __future__ import annotations

import itertools
from pathlib import Path

import jinja2

from cardlab.core.options import show
from cardlab.formats.files import replace_file
from cardlab.report.kinds import LAYOUTS
from cardlab.report.layout import Json
from cardlab.report.wording import ON_CLOCK, forfeit_lines


def write_report(path: Path, description: Json, result: Json) -> None:
    replace_file(path, render(description, result))


def template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("cardlab.report", "assets"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["thousands"] = "{:,}".format
    return environment.get_template(name)


def render(description: Json, result: Json) -> str:
    return template("report.html.j2").render(
        run=description,
        result=result,
        settings={name: show(value) for name, value in description["settings"].items()},
        rules=[
            (heading, list(rules))
            for heading, rules in itertools.groupby(description["rules"], lambda r: r["heading"])
        ],
        errors=forfeit_lines(result),
        layout=LAYOUTS[description["kind"]](result),
        on_clock=result.get("on_clock") and ON_CLOCK,
    )
