"""The entry point: the list of commands, and how mistakes and interruptions end."""

from __future__ import annotations

import os
import signal
import sys
from typing import Annotated, NoReturn

import typer

import cardlab
from cardlab.cli import (
    about,
    playing,
    rating,
    runs,
    serving,
    solving,
    studio,
    tools,
    training,
    tuning,
)
from cardlab.cli.output import hold_stale_warnings, printable, release_warnings
from cardlab.core.errors import UserError, one_line
from cardlab.core.registry import game_commands
from cardlab.core.userfile import explain

app = typer.Typer(
    help="Build, rate and play strong bots for card games with hidden hands.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (
    about.games,
    about.bots,
    about.rules,
    studio.new,
    tools.check,
    studio.champion,
    studio.balance,
    runs.match,
    runs.ladder,
    runs.tournament,
    rating.rate,
    tuning.tune,
    tuning.zoo,
    tuning.gate,
    tuning.ablate,
    training.train,
    solving.solve,
    solving.exploit,
    playing.play,
    playing.replay,
    serving.serve,
    runs.report,
    runs.export,
    tools.bench,
):
    app.command()(_command)
for _own in game_commands():
    app.command()(_own)


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    if version:
        print(
            f"cardlab {cardlab.__version__} ({'compiled' if cardlab.COMPILED else 'interpreted'})"
        )
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def main() -> NoReturn:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # its own keeps what it frees
    hold_stale_warnings()
    try:
        status = app(prog_name="cardlab", standalone_mode=False)
        release_warnings()
        sys.stdout.flush()
    except UserError as error:
        _refuse(str(error))
    except typer.TyperException as error:
        _refuse(error.format_message())
    except (KeyboardInterrupt, typer.Abort):
        status = 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 1
    except Exception as error:
        if explain(error) == one_line(error):  # it came through no user's code, so it is our fault
            raise
        _refuse(explain(error))
    sys.exit(status or 0)


def _refuse(message: str) -> NoReturn:
    print(f"cardlab: {printable(message)}", file=sys.stderr)
    sys.exit(2)
