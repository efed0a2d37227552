"""The entry point: the list of commands, and how mistakes and interruptions end."""

from __future__ import annotations

import contextlib
import gc
import itertools
import os
import signal
import sys
from collections.abc import Callable, Sequence
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

import cardlab
from cardlab.bench.build import build_name
from cardlab.cli import check_and_bench, compiling, listing, new_game, playing, rate, runs, serving
from cardlab.cli.api_options import with_api_options
from cardlab.cli.output import hold_stale_warnings, release_warnings, spell_out_symbols
from cardlab.core.errors import UserError, one_line, printable
from cardlab.loading.shipped_games import game_commands
from cardlab.user_code.user_file import explain
from cardlab.workers import exits, stalls

# Imports make many objects and little garbage, and at the usual 700 spend long looking for it.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000

COMMANDS: dict[str, Sequence[Callable[..., None]]] = {
    "See what there is": (listing.games, listing.rules, listing.bots),
    "Design a game": (
        new_game.new,
        check_and_bench.check,
        compiling.compile,
        runs.champion,
        runs.balance,
    ),
    "Write a bot: measure it": (runs.match, runs.ladder, runs.tournament, runs.zoo, runs.exploit),
    "Write a bot: improve it": (
        runs.review,
        runs.tune,
        runs.gate,
        runs.ablate,
        runs.train,
        runs.solve,
    ),
    "Play": (playing.play, serving.serve),
    "Study results": (runs.report, playing.replay, runs.export, rate.rate, check_and_bench.bench),
}


class _ByTask(TyperGroup):
    """Lists the commands under their headings."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        commands: list[Any] = list(self.commands.values())
        width = max(map(len, self.commands))
        for heading, group in itertools.groupby(commands, lambda command: command.rich_help_panel):
            with formatter.section(heading):
                formatter.write_dl([(c.name.ljust(width), c.short_help) for c in group])


def app_for(words: Sequence[str]) -> typer.Typer:
    """Return the command line. To start sooner, only the command in `words` gets its options."""
    app = typer.Typer(
        help="Build, rate and play strong bots for card games with hidden hands.",
        epilog="To see a command's options, run: cardlab COMMAND --help",
        cls=_ByTask,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(invoke_without_command=True)(_root)
    asked = next((word for word in words if not word.startswith("-")), None)
    common = any(command.__name__ == asked for group in COMMANDS.values() for command in group)
    for heading, group in (COMMANDS if common else COMMANDS | game_commands()).items():
        for command in group:
            name = command.__name__
            function = with_api_options(command) if name == asked else lambda: None
            if name == asked or not common:
                app.command(name, short_help=command.__doc__, rich_help_panel=heading)(function)
    return app


def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    if version:
        build = f"compiled, {build_name()} build" if cardlab.COMPILED else "interpreted"
        print(f"cardlab {cardlab.__version__} ({build})")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def main() -> NoReturn:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    spell_out_symbols()
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # its own keeps what it frees
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    hold_stale_warnings()
    try:
        with (
            exits.before_exit(exits.fail),
            contextlib.closing(stalls.StallWatch(stalls.announce)) as watch,
            watch.watching(),
        ):
            status = app_for(sys.argv[1:])(prog_name="cardlab", standalone_mode=False)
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
    except (Exception, SystemExit) as error:
        if explain(error) == one_line(error):  # it came through no user's code, so it is our fault
            raise
        _refuse(explain(error))
    gc.freeze()  # or leaving would go through every object of NumPy and SciPy
    sys.exit(status or 0)


def _refuse(message: str) -> NoReturn:
    print(f"cardlab: {printable(message)}", file=sys.stderr)
    sys.exit(2)
