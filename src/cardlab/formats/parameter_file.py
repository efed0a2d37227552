"""Parameter files: a bot, values for its parameters, and the rules that they were fitted to."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from cardlab.core.options import Option, Value, find_option
from cardlab.formats import provenance
from cardlab.formats.files import replace_file
from cardlab.formats.provenance import Provenance
from cardlab.formats.toml_file import TomlEntry, read_toml, toml_text

FORMAT = 1


@dataclass(frozen=True)
class ParameterFile:
    entries: Mapping[str, TomlEntry]
    origin: Provenance

    @classmethod
    def read(cls, path: Path) -> ParameterFile:
        entries = read_toml(path, FORMAT).record(("format", "bot", "params", *provenance.KEYS))
        if not entries["bot"].value_or(""):
            raise entries["bot"].refuse('it must name the bot that it is for, as in bot = "random"')
        return cls(entries, Provenance.read(entries))

    @property
    def bot(self) -> TomlEntry:
        return self.entries["bot"]

    def values(self, options: list[Option], what: str) -> list[tuple[Option, Value, TomlEntry]]:
        """Return each parameter that the file sets, its value, checked, and where it stands."""
        found = []
        for entry in self.entries["params"].table().values():
            given = entry.scalar()
            with entry.locating_errors():
                option = find_option(options, entry.name, what)
                found.append((option, option.parse(given), entry))
        return found


def write_parameters(path: Path, bot: str, params: Mapping[str, Value], origin: Provenance) -> None:
    contents = {"format": FORMAT, "bot": bot, "params": dict(params)} | origin.to_dict()
    replace_file(path, toml_text(contents))
