"""The examples in the README and the docs are run."""

import doctest
import re
import shlex
import sys
import types
from pathlib import Path

import pytest
from harness import ROOT, call, needs_compiled

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
SOURCE = ROOT / "src" / "cardlab"


def fenced(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)


@pytest.mark.slow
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

    for language, block in re.findall(r"^```(console|diff)\n(.*?)^```", text, re.M | re.S):
        (type_commands if language == "console" else apply_diff)(block)


def type_commands(session):
    for command, expected in re.findall(r"^\$ cardlab (.*)\n((?:[^$\n].*\n|\n)*)", session, re.M):
        done = call(*shlex.split(command))
        shown = [line.rstrip() for line in (done.stdout + done.stderr).splitlines()]
        status = 2 if expected.startswith("cardlab:") else int("\nFAILED" in expected)
        assert done.returncode == status, done.stderr
        for line in expected.splitlines():
            assert line in (*shown, "..."), f"cardlab {command} printed\n{done.stdout}"


def apply_diff(diff):
    heading, *lines = diff.splitlines(keepends=True)
    path = Path(heading.split()[1])
    old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
    assert path.read_text().count(old) == 1
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], file


@pytest.mark.parametrize("name", ["tour.md", "design.md"])
def test_the_source_files_that_a_page_names_exist(name):
    paths = re.findall(r"`(\w+/[\w/]+\.py)`", (ROOT / "docs" / "development" / name).read_text())
    assert paths
    assert [
        path for path in paths if not ((SOURCE / path).exists() or (ROOT / path).exists())
    ] == []


def test_the_readme_links_to_every_page():
    linked = re.findall(r"\]\(([^)#]+)", (ROOT / "README.md").read_text())
    assert {page.relative_to(ROOT).as_posix() for page in PAGES} - {*linked} == {"README.md"}
