"""What was released stays: no line of `stored/surface.txt` may go, and nothing joins unnoticed."""

import inspect
import os
from pathlib import Path

import typer

import cardlab
import cardlab.interop
from cardlab.cli.main import COMMANDS, app_for
from cardlab.core.shipped import game_commands

KEPT = Path(__file__).parent / "stored" / "surface.txt"


def names():
    for module in (cardlab, cardlab.interop):
        for name in module.__all__:
            yield (full := f"{module.__name__}.{name}")
            found = getattr(module, name)
            if inspect.isfunction(found) or hasattr(found, "__dataclass_fields__"):
                for place, given in enumerate(inspect.signature(found).parameters.values()):
                    where = "" if given.kind is given.KEYWORD_ONLY else f" at {place}"
                    yield f"{full}({given.name}{where})"


def flags():
    for name in (command.__name__ for command in (*COMMANDS, *game_commands())):
        command = typer.main.get_command(app_for([name])).commands[name]
        yield f"cardlab {name}"
        for parameter in command.params:
            yield from (f"cardlab {name} {flag}" for flag in parameter.opts if flag[0] == "-")


def test_the_public_names_and_flags_are_those_that_are_kept():
    found, kept = {*names(), *flags()}, set(KEPT.read_text().splitlines())
    assert kept - found == set(), "programs written against a release would break"
    if os.environ.get("CARDLAB_REWRITE"):
        KEPT.write_text("".join(f"{line}\n" for line in sorted(found)))
    else:
        assert found - kept == set(), "if these are for good, run again with CARDLAB_REWRITE=1"


def test_every_public_name_is_in_the_manual():
    manual = (Path(__file__).parents[1] / "docs" / "python.md").read_text()
    missing = [n for n in cardlab.__all__ if f"`{n}`" not in manual and f"`{n}(" not in manual]
    assert missing == []
