"""Write a folder that plays a bot under the competition's limits."""

from __future__ import annotations

import ast
import contextlib
import importlib.metadata
import json
import os
import re
import shutil
import sys
import tempfile
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from cardlab.core.bot import make_bot
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.core.options import show
from cardlab.core.rng import Rng
from cardlab.extensions.contest import RequestTimeout
from cardlab.formats.files import expanded, is_folder
from cardlab.formats.toml_file import toml_text
from cardlab.games.shortdeck.competition.client import ReplyError
from cardlab.games.shortdeck.competition.entries import StartError
from cardlab.games.shortdeck.competition.installing import MARK, install
from cardlab.games.shortdeck.competition.remote import InFolder
from cardlab.games.shortdeck.competition.warm_up import warm_up
from cardlab.loading.bot_specs import BotSpec, load_bot
from cardlab.loading.isolation import bot_classes, without_side_effects
from cardlab.user_code.file_reads import ReadRecord, recording
from cardlab.user_code.importer import record_of
from cardlab.user_code.user_file import file_of

_AGENT = f'''{MARK}
"""The bot's server: `PORT=8000 python agent.py`."""

import os
import sys
import tempfile

HERE = os.path.dirname(os.path.abspath(__file__))
os.chdir(os.path.join(HERE, {{home!r}}))
sys.path.insert(0, HERE)
sys.dont_write_bytecode = True
os.environ.setdefault("NUMBA_CACHE_DIR", os.path.join(tempfile.gettempdir(), "cardlab-numba"))

from cardlab.games.shortdeck.competition.server import serve

if __name__ == "__main__":
    serve(
        os.path.join(HERE, {{spec!r}}),
        {{settings!r}},
        host=os.environ.get("HOST", {{host}}),
        port=os.environ.get("PORT", "8000"),
        participant={{participant!r}},
        name={{name!r}},
    )
'''
_REQUIRED = ("librt", "mypy-extensions", "numba", "numpy", "safetensors")
_SOURCES = shutil.ignore_patterns("__pycache__", "*.so", "*.pyd")
_HANDS_OBSERVED = 2000
_TRIAL_HANDS, _TRIAL_SECONDS = 20, 10.0


def pack(
    game: Game, spec: BotSpec, out: Path, host: str, participant: str, include: Iterable[Path] = ()
) -> Path:
    """Write the pack into a folder, which may hold other files. A refused pack writes nothing."""
    if spec.is_external:
        raise UserError(f"{spec.name} is a server already")
    with (
        contextlib.redirect_stdout(sys.stderr),
        recording() as read,
        without_side_effects(game, [spec]),
    ):
        load_bot(game, spec)
        warm_up(game, spec, _HANDS_OBSERVED)
    for kind in bot_classes([spec]):
        read |= record_of(sys.modules.get(kind.__module__))
    folder = expanded(out).resolve()
    if folder.exists() and not is_folder(folder):
        raise UserError(f"{out} is a file; --out takes a folder")
    try:
        with tempfile.TemporaryDirectory(prefix="cardlab-pack-") as scratch:
            built = Path(scratch, "new")
            _copy_engine(built / "cardlab")
            packer = _Packer(built / "bot")
            given = {"spec": f"bot/{packer.add(spec)}", "settings": game.changed_settings()}
            packer.copy_inputs(read)
            for path in include:
                packer.include(path, folder)
            given["home"] = (
                (packer.homes[0][1] if packer.homes else built).relative_to(built).as_posix()
            )
            names = {"host": json.dumps(host), "participant": participant, "name": spec.family}
            (built / "agent.py").write_text(_AGENT.format(**given, **names), "utf-8")
            (built / "requirements.txt").write_text(_requirements(packer.imported), "utf-8")
            if packer.homes:
                _try_out(game, built)
                packer.warn_of_unread_files()
                _warn_of_idle_kernels([home for home, _ in packer.homes])
            install(built, expanded(out))
    except OSError as error:
        raise UserError(f"cannot write {out}: {error.strerror}") from None
    return folder


def _try_out(game: Game, folder: Path) -> None:
    """Play a few hands against the folder, which has only the files that were found for it."""
    bot: Any = make_bot(InFolder, game, {"address": str(folder)}, Rng(0))
    bot.patience, rng = _TRIAL_SECONDS, Rng("trial")
    try:
        for deal in range(_TRIAL_HANDS):
            state = game.start("trial", deal)
            while not state.is_over():
                own = state.to_move() == 0
                state.apply(bot.act(state.view(0)) if own else rng.choice(state.legal_actions()))
            bot.on_end(state.parting_view(0))
    except (StartError, ReplyError, RequestTimeout) as error:
        raise UserError(
            f"the packed bot does not play ({str(error) or 'no answer'});"
            " if it lacks a file, add --include"
        ) from None
    finally:
        bot.disconnect(sound=False)


def _copy_engine(target: Path) -> None:
    """Copy every module but the other games', so that no import can miss, and this game's models.

    They go as source, since there may be no compiler to match.
    """
    game, games, source = Path(__file__).parents[1:4]
    for file in (*source.rglob("*.py"), *game.glob("fitted/*")):
        if games not in file.parent.parents or game in file.parents:
            copy = target / file.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    if "numba" in sys.modules:
        from cardlab.kernels import precompiled

        precompiled.write(target)


def _warn_of_idle_kernels(homes: list[Path]) -> None:
    """The types of a user's kernel's arguments are known only once something has called it."""
    dispatcher: Any = getattr(sys.modules.get("numba.core.dispatcher"), "Dispatcher", ())
    for module in list(sys.modules.values()):
        file = Path(getattr(module, "__dict__", {}).get("__file__") or "")
        for kernel in list(vars(module).values()) if file.parent in homes else ():
            if isinstance(kernel, dispatcher) and not kernel.overloads:
                warnings.warn(
                    f"the kernel {kernel.__name__} ({file.name}) was not called in the rehearsal,"
                    " so it would compile during a move;"
                    " give it a signature, or call it in __init__",
                    stacklevel=2,
                )


class _Packer:
    """Writes a parameter file for a bot and for each bot within it, beside the files they name."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._count = 0
        self.imported: set[str] = set()
        self._named: dict[Path, Path] = {}  # the files that the code names, and their places
        self.homes: list[tuple[Path, Path]] = []
        """The folder of each file of a user's code, and its copy."""
        folder.mkdir(parents=True)

    def add(self, spec: BotSpec) -> str:
        self._count += 1
        stem = f"{self._count}-{re.sub(r'[^a-z0-9]+', '-', spec.family.lower())}"
        values: dict[str, Any] = dict(spec.params)
        for name, inner in spec.inner.items():
            values[name] = self.add(inner)
        for name, model in spec.models.items():
            values[name] = f"{stem}-{name}.safetensors"
            (self._folder / values[name]).write_bytes(model.data)
        bot = spec.source or spec.family
        if file := file_of(spec.kind):
            path = expanded(file).resolve()
            self.homes.insert(0, (path.parent, self._folder / stem))
            self._copy_code(path, *self.homes[0])
            bot = f"{stem}/{path.name}:{spec.kind.__name__}"
        params = {name: show(value) for name, value in values.items()}
        (self._folder / f"{stem}.toml").write_text(
            toml_text({"format": 1, "bot": bot, "params": params}), "utf-8"
        )
        return f"{stem}.toml"

    def copy_inputs(self, read: ReadRecord) -> None:
        """Copy the files that the bot was seen to read or to look for."""
        for name, seen in read.items():
            path = Path(name)
            if not path.is_file() or (seen.written and not seen.has_contents):
                continue
            homes = [(home, copy) for home, copy in self.homes if home in path.parents]
            for home, copy in homes:
                self._copy_code(path, home, copy)
            if self.homes and not homes and seen.has_contents:
                raise UserError(f"the bot reads {path}; move that into the folder of its own file")

    def warn_of_unread_files(self) -> None:
        for path in sorted(path for path, copy in self._named.items() if not copy.exists()):
            warnings.warn(
                f"{path.name} is not packed, as the bot did not read it in trial hands;"
                f" if it may need the file, add --include {os.path.relpath(path)}",
                stacklevel=2,
            )

    def include(self, given: Path, out: Path) -> None:
        """Copy a file or folder, to lie beside the bot's code as it does now."""
        path = expanded(given).resolve()
        homes = [(home, copy) for home, copy in self.homes if home in path.parents]
        if not path.exists() or not homes or out.is_relative_to(path):
            raise UserError(
                f"--include takes what lies in the folder of your bot's file, not {given}"
            )
        target = homes[0][1] / path.relative_to(homes[0][0])
        target.parent.mkdir(parents=True, exist_ok=True)
        if is_folder(path):
            shutil.copytree(path, target, ignore=_SOURCES, dirs_exist_ok=True)
        else:
            shutil.copyfile(path, target)

    def _copy_code(self, file: Path, root: Path, target: Path) -> None:
        """Copy a file, and the modules beside it that it imports on any branch."""
        copy = target / file.relative_to(root)
        if copy.exists():
            return
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
        for node in ast.walk(ast.parse(file.read_bytes())) if file.suffix == ".py" else ():
            for found in self._files_of(node, root, target):
                self._copy_code(found, root, target)

    def _files_of(self, node: ast.AST, root: Path, target: Path) -> list[Path]:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            named = re.fullmatch(r"([\w-]{1,99}/){0,5}[\w-]{1,99}\.\w{1,20}", node.value)
            if named and (root / node.value).is_file():
                self._named[root / node.value] = target / node.value
        modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        if isinstance(node, ast.ImportFrom) and node.module and not node.level:
            modules = [node.module]
        files = []
        for top in {module.partition(".")[0] for module in modules} - {"cardlab"}:
            beside = [*root.glob(f"{top}.py"), *root.glob(f"{top}/**/*.py")]
            files += beside
            if not beside:
                self.imported.add(top)
        return files


def _requirements(imported: set[str]) -> str:
    providers = importlib.metadata.packages_distributions()
    names = {*_REQUIRED, *(name for top in imported for name in providers.get(top, ()))}
    return "".join(f"{name}=={importlib.metadata.version(name)}\n" for name in sorted(names))
