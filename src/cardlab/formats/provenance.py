"""What a fitted file says of its origin, and the warning when it meets other rules."""

from __future__ import annotations

import shlex
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cardlab.core.game import Game
from cardlab.core.options import Value, show
from cardlab.formats.toml_file import TomlEntry
from cardlab.user_code.user_file import file_of, fingerprint, users_classes

KEYS = ("game", "rules_version", "game_file", "command", "settings")


class StaleWarning(UserWarning):
    """Something fitted under one set of rules is being used under another."""


def no_stale_warnings() -> warnings.catch_warnings[None]:
    """Return a context in which nothing is said of stale files."""
    return warnings.catch_warnings(action="ignore", category=StaleWarning)


@dataclass(frozen=True)
class Provenance:
    """The rules that something was fitted to, and how. A file written by hand may omit any."""

    game: str
    rules_version: int
    game_file: str
    command: str
    settings: Mapping[str, Value]

    @classmethod
    def of(cls, game: Game, command: str) -> Provenance:
        code = fingerprint(type(game), game.state) or ""
        return cls(game.name, game.rules_version, code, command, dict(game.settings))

    @classmethod
    def read(cls, entries: Mapping[str, TomlEntry]) -> Provenance:
        return cls(
            entries["game"].value_or(""),
            entries["rules_version"].value_or(0),
            entries["game_file"].value_or(""),
            entries["command"].value_or(""),
            {name: entry.scalar() for name, entry in entries["settings"].table().items()},
        )

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value}

    def is_for(self, game: Game) -> bool:
        """A user's game may share a shipped game's name. With all its settings, it is a variant."""
        if self.game.lower() != game.name.lower():
            return not self.game
        was, now = ({name.lower() for name in names} for names in (self.settings, game.settings))
        if not users_classes(type(game), game.state):
            return not self.game_file or was >= now
        return bool(self.game_file) or not self.command or now >= was

    def other_game(self, game: Game) -> str:
        """Return words for the game that it is for, where that is not `game`."""
        if self.game.lower() == game.name.lower():
            return f"another game called {self.game}"
        return f"{self.game}, not {game.name}"

    def warn_if_stale(self, game: Game, name: str) -> None:
        """Warn if `game` has other rules. `name` is the spec by which the file was asked for."""
        if difference := self._difference(game):
            message = f"{name} was fitted {difference}; to refit it: {self._refit(game, name)}"
            warnings.warn(message, StaleWarning, stacklevel=2)

    def _difference(self, game: Game) -> str | None:
        if not self.is_for(game):
            return f"to {self.other_game(game)}"
        if self.rules_version not in (0, game.rules_version):
            return f"to rules version {self.rules_version}, not {game.rules_version}"
        now = {name.lower(): show(value) for name, value in game.settings.items()}
        venue = {option.name.lower() for option in game.options if option.role == "venue"}
        changed = [
            f"{name}={show(value)} (now {now.get(name, 'unknown')})"
            for name, value in self.settings.items()
            if show(value).lower() != now.get(name, "").lower() and name not in venue
        ]
        if changed:
            return f"with {', '.join(changed)}"
        if self.game_file not in ("", Provenance.of(game, "").game_file):
            return "before the game's code last changed"
        return None

    def _refit(self, game: Game, name: str) -> str:
        """Return the command that made the file, for today's rules."""
        try:
            words = shlex.split(self.command)
        except ValueError:
            words = []
        if len(words) < 3 or words[0] != "cardlab" or not self.is_for(game):
            words = ["cardlab", "tune", "", name]
        rest = words[3:]
        while "--set" in rest:
            del rest[rest.index("--set") : rest.index("--set") + 2]
        return shlex.join([*words[:2], game_word(game), *rest, *setting_words(game)])


def game_word(game: Game) -> str:
    """Return what names `game` on a command line."""
    return file_of(type(game)) or game.name


def setting_words(game: Game) -> list[str]:
    changed = game.changed_settings().items()
    return [word for name, value in changed for word in ("--set", f"{name}={show(value)}")]
