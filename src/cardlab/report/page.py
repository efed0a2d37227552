"""Write a run's report from its description and result."""

from __future__ import annotations

import functools
import itertools
from pathlib import Path

import jinja2

from cardlab.core.options import show
from cardlab.formats.files import replace_file, replacing
from cardlab.report.kinds import layout_of
from cardlab.report.layout import Json
from cardlab.report.unfinished import unfinished_lines
from cardlab.report.wording import ON_CLOCK, forfeit_lines


def write_report(path: Path, description: Json, result: Json) -> None:
    replace_file(path, render(description, result))


def rewrite_report(path: Path, description: Json, result: Json) -> None:
    """Write a report under a passing name of its own, since the run may be writing one too."""
    with replacing(path, ".again") as file:
        file.write(render(description, result).encode(errors="replace"))


@functools.cache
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
        layout=layout_of(description["kind"], result),
        unfinished=unfinished_lines(result),
        on_clock=result.get("on_clock") and ON_CLOCK,
    )
