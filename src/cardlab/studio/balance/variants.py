"""What `--vary` asks for: the game, and its bots, under each choice of values."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.core.options import Value, find_option, normal_name, show
from cardlab.loading.bot_specs import BotSpec
from cardlab.loading.games import load_game
from cardlab.runs.runner import Runner
from cardlab.studio.balance.edited_games import SheetCell, edited_game, find_cell

MOST_ROWS = 64


@dataclass(frozen=True)
class Variant:
    name: str
    values: dict[str, Value]
    game: Game
    specs: dict[str, BotSpec]

    def give_to(self, runner: Runner) -> None:
        """Have a runner play these bots, which are copies if the cards have been edited."""
        runner.specs = self.specs
        if runner.compiler is not None:
            runner.compiler = replace(runner.compiler, game=self.game)


class Grid:
    def __init__(
        self, game: Game, vary: str | Iterable[str] | Mapping[str, Iterable[object]]
    ) -> None:
        self._game = game
        self._cells: dict[str, SheetCell] = {}
        self.values: dict[str, list[Value]] = {}
        """By the name of a setting, or of a cell, such as "Dragon.cost"."""
        if isinstance(vary, Mapping):
            for name, values in vary.items():
                self._add(name, list(values))
        else:
            for text in [vary] if isinstance(vary, str) else vary:
                name, _, listed = text.partition("=")
                self._add(name, [*filter(str.strip, listed.split(","))])
        if (rows := math.prod(map(len, self.values.values()))) > MOST_ROWS:
            raise UserError(f"that is {rows:,} choices of settings, and a run takes {MOST_ROWS}")
        self.varied_cards = list(dict.fromkeys(cell.card for cell in self._cells.values()))

    def _add(self, name: str, given: list[object]) -> None:
        game = self._game
        parsed: list[Value]
        if "." in name and normal_name(name) not in map(normal_name, game.settings):
            cell = find_cell(game, name)
            name, hint = f"{cell.card}.{cell.column}", ""
            self._cells[name] = cell
            parsed = [cell.sheet.parse(cell.column, value) for value in given]
        else:
            option = find_option(game.options, name, f"{game.name} setting")
            name, hint = option.name, f"; it may be {option.allowed()}"
            parsed = [*map(option.parse, given)]
        if name in self.values:
            raise UserError(f"{name} is varied twice")
        if not parsed:
            raise UserError(f"--vary takes {name}=A,B,...{hint}")
        self.values[name] = list(dict.fromkeys(parsed))

    def variants(self, specs: Sequence[BotSpec]) -> list[Variant]:
        found = []
        for chosen in itertools.product(*self.values.values()):
            values = dict(zip(self.values, chosen, strict=True))
            name = " ".join(f"{key}={show(value)}" for key, value in values.items())
            settings = {key: value for key, value in values.items() if key not in self._cells}
            game, bots = load_game(self._game, **settings), specs
            if self._cells:
                edits = {cell: show(values[key]) for key, cell in self._cells.items()}
                try:
                    game, bots = edited_game(game, specs, edits)
                except UserError as error:
                    raise UserError(f"with {name}, {error}") from error
            found.append(Variant(name or game.name, values, game, {bot.name: bot for bot in bots}))
        return found
