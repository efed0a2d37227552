"""A user's game with other values in its spreadsheet.

A game reads its cards as it is imported, and in any way that it likes. So the files that it and its
bots have read are copied, the copy of the sheet is edited, and the copy of the game is loaded. To
the workers, that is a user's game like any other.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from cardlab.cards.spreadsheet import CardSheet
from cardlab.compiler import cache
from cardlab.core.errors import UserError, unknown
from cardlab.core.game import RANDOM, Game
from cardlab.loading.bot_specs import BotSpec, parse_spec
from cardlab.loading.isolation import bot_classes, game_classes, without_side_effects
from cardlab.user_code import importer
from cardlab.user_code.user_file import explain, file_of, load_file

_SUFFIXES = ".csv", ".tsv", ".txt"
_MOST_MOVES = 200


class SheetCell(NamedTuple):
    sheet: CardSheet
    card: str
    column: str


def find_cell(game: Game, name: str) -> SheetCell:
    """Return the cell that a text such as "Dragon.cost" names."""
    card, _, column = name.rpartition(".")
    sheets, problems = [], []
    for path in _files_read(game_classes(game)):
        try:
            sheets += [CardSheet(path)] if path.suffix.lower() in _SUFFIXES else []
        except UserError as error:
            problems.append(str(error))
    if not sheets:
        reason = next(iter(problems), f"{game.name} reads no spreadsheet of cards")
        raise UserError(f"cannot vary {name.strip()}: {reason}")
    if file_of(type(game)) is None:
        raise UserError(f"to vary {name.strip()}, load the game from a file of its own")
    holding = [(sheet, own) for sheet in sheets if (own := sheet.card_called(card))]
    if not holding:
        raise unknown("card", card.strip(), [each for sheet in sheets for each in sheet.cards])
    cells, errors = [], []
    for sheet, own in holding:
        try:
            cells.append(SheetCell(sheet, own, sheet.column_called(column)))
        except UserError as error:
            errors.append(error)
    if len(cells) > 1:
        files = " and ".join(cell.sheet.path.name for cell in cells)
        raise UserError(f"cannot vary {name.strip()}: it is in both {files}")
    if not cells:
        raise errors[0]
    return cells[0]


def edited_game(
    game: Game, specs: Sequence[BotSpec], edits: Mapping[SheetCell, str]
) -> tuple[Game, list[BotSpec]]:
    """Return a game, and bots for it, that have read new texts in some cells."""
    sheets = {cell.sheet.path: cell.sheet for cell in edits}
    _play_once(game, specs)
    readers = [kind for kind in bot_classes(specs) if sheets.keys() & _files_read([kind])]
    paths = _files_read([*game_classes(game), *readers])
    contents = {path: path.read_bytes() for path in paths}
    for path, sheet in sheets.items():
        own = {cell[1:]: text for cell, text in edits.items() if cell.sheet.path == path}
        contents[path] = sheet.edited(own)
    copies = _write(contents)

    def copied(kind: type) -> Any:
        source = Path(vars(sys.modules[kind.__module__]).get("__file__", ""))
        twin = getattr(load_file(copies[source]), kind.__name__, None) if source in copies else None
        if twin is None:
            raise UserError(
                f"{kind.__name__} must be defined at the top level of a file of its own"
            )
        if original := sheets.keys() & _files_read([twin]):
            name = min(original).name
            raise UserError(
                f"{source.name} would still read the unchanged {name}; open it with read_deck, or"
                f' as Path(__file__).parent / "{name}"'
            )
        return twin

    def for_copy(spec: BotSpec) -> BotSpec:
        inner = {name: for_copy(each) for name, each in spec.inner.items()}
        reads = any(kind in readers for kind in spec.kind.__mro__)
        return replace(spec, kind=copied(spec.kind) if reads else spec.kind, inner=inner)

    kind = copied(type(game))
    try:
        variant = kind(**game.settings)
    except Exception as error:
        raise UserError(explain(error)) from error
    bots = [*map(for_copy, specs)]
    _play_once(variant, bots)
    for reader in (type(game), *readers):  # again, for what they read only in play
        copied(reader)
    return variant, bots


def _play_once(game: Game, specs: Sequence[BotSpec]) -> None:
    """Let the rules and the users' bots read any file that they put off reading until play."""
    for spec in [parse_spec(game, RANDOM.name), *(s for s in specs if s.has_users_code)]:
        with (
            contextlib.redirect_stdout(sys.stderr),
            without_side_effects(game, [spec]),
            contextlib.suppress(Exception),  # the run itself reports a fault
        ):
            state, bots = game.start(), [spec.make(game, seat) for seat in range(game.seats)]
            for _ in range(_MOST_MOVES):
                if (seat := state.to_move()) >= 0:
                    state.apply(bots[seat].act(state.view(seat)))


def _files_read(kinds: Sequence[type]) -> list[Path]:
    records = (importer.record_of(sys.modules.get(kind.__module__)) for kind in kinds)
    read = {path for record in records for path, seen in record.items() if seen.has_contents}
    return sorted(path for path in map(Path, read) if path.is_file())


def _write(contents: Mapping[Path, bytes]) -> dict[Path, Path]:
    """Write files in a folder that is named for what they hold, so that a run can be resumed."""
    top = os.path.commonpath([path.parent for path in contents])
    names = {path: path.relative_to(top) for path in contents}
    listed = [(str(names[path]), hashlib.sha256(data).digest()) for path, data in contents.items()]
    try:
        folder = cache.folder().with_name("variants").resolve()
        folder /= hashlib.sha256(repr(listed).encode()).hexdigest()[:20]
        copies = {path: folder / name for path, name in names.items()}
        for path, copy in copies.items():
            if not copy.is_file() or copy.read_bytes() != contents[path]:
                copy.parent.mkdir(parents=True, exist_ok=True)
                with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                    Path(scratch, "copy").write_bytes(contents[path])
                    Path(scratch, "copy").replace(copy)  # in one step, as another run may read it
    except (OSError, RuntimeError) as error:
        raise UserError(
            f"cannot keep a copy of the game ({error}); set CARDLAB_CACHE to a folder for it"
        ) from None
    return copies
