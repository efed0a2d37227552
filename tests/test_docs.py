"""The examples in the README and the docs are run."""

import doctest
import re
import shlex
import sys
import types
from pathlib import Path

import pytest
from harness import ROOT, needs_compiled, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def fenced(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)


@needs_compiled
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, here, monkeypatch):
    text = page.read_text()
    module = types.ModuleType("example")
    monkeypatch.setitem(sys.modules, "example", module)
    for code in fenced(text, "python") + fenced(text, "toml") + fenced(text, "csv"):
        if named := re.match(r"# (\w+\.\w+)\n", code):
            Path(named[1]).write_text(code)
    for code in fenced(text, "python"):
        if ">>>" not in code:
            exec(code, vars(module))
    examples = doctest.DocTestParser().get_doctest(
        text.replace("\n```", "\n\n```"), vars(module), page.name, str(page), 0
    )
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples).failed == 0

    for session in fenced(text, "console"):
        for command, expected in re.findall(
            r"^\$ cardlab (.*)\n((?:[^$\n].*\n|\n)*)", session, re.M
        ):
            done = run(*shlex.split(command))
            shown = [line.rstrip() for line in (done.stdout + done.stderr).splitlines()]
            assert done.returncode == (2 if expected.startswith("cardlab:") else 0), done.stderr
            for line in expected.splitlines():
                assert line in (*shown, "..."), f"cardlab {command} printed\n{done.stdout}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
