"""Bot specs: the text by which a user names a bot, such as `hammer:swap_delta=2`."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, cast

from cardlab.core.bot import Bot, make_bot
from cardlab.core.errors import UserError, unknown
from cardlab.core.game import Game, RosterBot
from cardlab.core.options import Option, Value, parse_assignments, resolve, show
from cardlab.core.rng import Rng
from cardlab.extensions.contest import ExternalBot, contest_of
from cardlab.formats.files import expanded, is_folder
from cardlab.formats.model_file import ModelError, ModelFile
from cardlab.formats.parameter_file import ParameterFile
from cardlab.loading.bot_file import bot_in_file, checked_bot, locate
from cardlab.loading.games import load_game
from cardlab.loading.init_arguments import declared_arguments, refuse_undeclared
from cardlab.user_code.user_file import explain, fingerprint, reference, users_classes

_CLASS_SPEC = re.compile(r"(?P<path>.+?\.py)(?::(?P<name>[^:=]*)(?=:|$))?(?::(?P<rest>.*))?", re.I)
_VALUES_SPEC = re.compile(r"(?P<path>.+?\.toml)(?::(?P<rest>.*))?", re.I)
_MODEL_SPEC = re.compile(r"(?P<path>.+?\.safetensors)(?::(?P<rest>.*))?", re.I)
_PARAMETER = re.compile(r":[^:/\\]*=")
_PATH_VALUE = re.compile(r"(?<==)[^,=:]+?\.(?:py|toml|safetensors)(?=[:,]|$)", re.I)
_SPACING = re.compile(r"[\s_-]")
_SEED = Option("seed", "", about="a random stream of its own, whatever the run's seed")
_MOST_DEPTH = 8


@dataclass(frozen=True)
class BotSpec:
    """A recipe for a bot."""

    stem: str
    """What the spec's parameters are added to: a roster name, a class or a file."""
    family: str
    """The roster name or class behind it. The bot's random stream depends on it."""
    kind: type[Bot]
    preset: Mapping[str, Value]
    """The values that `stem` alone stands for."""
    params: Mapping[str, Value]
    source: str | None
    """A spec of `kind` that needs no parameter file, if there is one."""
    unfitted: Mapping[str, Value] = field(default_factory=dict)
    """For each value that a parameter file changed, what it was before."""
    inner: Mapping[str, BotSpec] = field(default_factory=dict)
    """The recipes that parameters name. The bot finds these in `params`, in place of the text."""
    models: Mapping[str, ModelFile] = field(default_factory=dict)
    """The models that parameters name, likewise. They travel with the recipe."""

    @property
    def name(self) -> str:
        """The spec in its standard spelling. Results are reported under it."""
        changed = [f"{key}={show(v)}" for key, v in self.params.items() if v != self.preset[key]]
        return f"{self.stem}:{','.join(changed)}" if changed else self.stem

    @property
    def options(self) -> list[Option]:
        """The bot's parameters, with its preset values as their defaults."""
        return [replace(option, default=self.preset[option.name]) for option in _options(self.kind)]

    @property
    def declared(self) -> dict[str, Value]:
        """The values of the parameters that the bot itself declares."""
        return {option.name: self.params[option.name] for option in self.kind.PARAMETERS}

    @property
    def active(self) -> dict[str, Value]:
        """Those of them that have an effect: the others need a switch that is off."""
        used = [o.name for o in self.kind.PARAMETERS if self.params.get(o.needs, True)]
        return {name: self.params[name] for name in used}

    @property
    def listens(self) -> bool:
        """Whether the bot defines `on_end`."""
        return self.kind.on_end is not Bot.on_end

    @property
    def is_external(self) -> bool:
        """Whether the bot plays from another process."""
        return issubclass(self.kind, ExternalBot)

    @cached_property
    def has_users_code(self) -> bool:
        """Whether it may run code that is not cardlab's. A chain reads its lower links late."""
        named = (re.search(r"\.(py|toml)\b", str(value), re.I) for value in self.params.values())
        inner = (spec.has_users_code for spec in self.inner.values())
        return bool(users_classes(self.kind)) or any(inner) or any(named)

    @property
    def learns(self) -> bool:
        links = (self.inner.get(o.name) for o in self.kind.PARAMETERS if o.role == "link")
        own = self.listens if self.kind.LEARNS is None else self.kind.LEARNS
        return own or any(link.learns for link in links if link)

    @property
    def on_clock(self) -> bool:
        """Whether its moves depend on the time that it takes, so that its games do not repeat."""
        own = any(o.role == "clock" and self.params[o.name] for o in self.kind.PARAMETERS)
        return own or any(spec.on_clock for spec in self.inner.values())

    def make(self, game: Game, stream: object, instance: tuple[int, ...] = ()) -> Bot:
        """Return a fresh bot. `instance` tells apart the bots of one run, whatever their seed."""
        declared = self.declared
        own = None if _SEED.name in declared else self.params[_SEED.name]
        seed = own or stream
        # A contest's bot is told nothing of the half, so a stream of its own must begin again.
        if instance and not (own and contest_of(game)):
            seed = (*seed, *instance) if isinstance(seed, tuple) else (seed, *instance)
        params = {**declared, **self.inner, **self.models}
        if not self._passed_to_init:
            return make_bot(self.kind, game, params, Rng(seed))
        bot: Any = self.kind.__new__(self.kind)
        bot.game, bot.params, bot.rng = game, params, Rng(seed)
        bot.__init__(**{name: params[key] for name, key in self._passed_to_init.items()})
        return cast(Bot, bot)

    @cached_property
    def _passed_to_init(self) -> dict[str, str]:
        return declared_arguments(self.kind)

    def changed(self, game: Game, given: Mapping[str, object], depth: int = 0) -> BotSpec:
        """Return this recipe with some parameters set anew, or raise `UserError`."""
        if given:
            refuse_undeclared(self.kind, given.keys() - {_SEED.name})
        options = [replace(option, default=self.params[option.name]) for option in self.options]
        params = resolve(options, given, f"{self.stem} parameter")
        inner = dict(self.inner)
        for name, role in ((option.name, option.role) for option in options):
            if name in inner and params[name] == self.params[name]:
                continue
            if role == "bot":
                inner[name] = _parse(game, str(params[name]), depth + 1)
                params[name] = inner[name].name
            elif role == "link":
                inner.pop(name, None)
                if params[name] and (link := parse_link(game, str(params[name]), depth + 1)):
                    inner[name] = link
        models = {
            name: self.models[name]
            if name in self.models and params[name] == self.params[name]
            else _model(game, str(params[name]))
            for name in (option.name for option in options if option.role == "model")
            if params[name]
        }
        return replace(self, params=params, inner=inner, models=models)

    def identity(self) -> dict[str, Any]:
        """Return what must be the same for two results to be of the same bot."""
        inner = {name: spec.identity() for name, spec in self.inner.items()}
        models = {name: model.digest for name, model in self.models.items()}
        return {"params": {**self.declared, **inner, **models}, "file": fingerprint(self.kind)}

    def __reduce__(self) -> tuple[object, ...]:
        values = vars(self) | {"kind": reference(self.kind)}
        return BotSpec, tuple(values[part.name] for part in fields(self))

    def __copy__(self) -> BotSpec:
        return self


BotLike = str | Path | type[Bot] | BotSpec


def load_bot(game: Game | str, spec: BotLike, seed: int | str = 0) -> Bot:
    """Return a fresh bot for `game`. `seed` starts its random stream."""
    game = load_game(game)
    parsed = parse_spec(game, spec)
    try:
        return parsed.make(game, seed)
    except UserError:
        raise
    except (Exception, SystemExit) as error:
        raise UserError(f"cannot make {parsed.name}: {explain(error)}") from error


def parse_spec(game: Game, spec: BotLike, bare: bool = False) -> BotSpec:
    """Return the recipe that `spec` names, or raise `UserError`. If `bare`, it gets no model."""
    if isinstance(spec, BotSpec):
        return spec.changed(game, {"model": ""}) if bare and spec.models else spec
    if isinstance(spec, str | Path):
        return _parse(game, str(spec), 0, bare=bare)
    kind = checked_bot(spec)
    return _new_spec(kind.__name__, kind.__name__, kind, {}, locate(kind)).changed(game, {})


def parse_link(game: Game, text: str, depth: int = 0) -> BotSpec | None:
    """Return a link of a chain, or None if a file has failed. Any other mistake is raised."""
    try:
        return _parse(game, text, depth)
    except UserError as error:
        if isinstance(error, ModelError) or names_file(text):
            return None
        raise


def quick_bots(game: Game) -> list[str]:
    """Return the names of the roster's bots that play where none are named."""
    return [entry.name for entry in game.bots().values() if entry.entrant and not entry.slow]


def split_specs(text: str) -> list[str]:
    """Split a list of specs at its commas, but for those between one bot's parameters."""
    specs: list[str] = []
    for part in filter(None, map(str.strip, text.split(","))):
        if specs and _PARAMETER.search(specs[-1]) and re.match(r"[^:/\\]*=", part):
            specs[-1] += f",{part}"
        else:
            specs.append(part)
    return specs


def rebase_paths(spec: str, written_in: Path, used_in: Path = Path()) -> str:
    """Return a spec whose paths, its parameters' too, start from another folder."""
    if "/" in spec and not spec.startswith("~") and is_folder(written_in / spec.strip()):
        moved = _moved(spec.strip(), written_in, used_in)
        return moved if "/" in moved else f"./{moved}"
    found = _match_file_spec(spec.strip())
    rest = spec.strip()[found.end("path") :] if found else spec
    rest = _PATH_VALUE.sub(lambda value: _moved(value[0].strip(), written_in, used_in), rest)
    return _moved(found["path"], written_in, used_in) + rest if found else rest


def _moved(written: str, written_in: Path, used_in: Path) -> str:
    path = os.path.realpath(written_in / expanded(written))
    # A file that is copied out of its run's folder still means the path as it was typed.
    typed = re.sub(r"^(\.\./)+", "", written)
    if typed != written and not Path(path).exists() and Path(typed).exists():
        path = os.path.realpath(typed)
    with contextlib.suppress(ValueError):  # on another drive
        path = os.path.relpath(path, os.path.realpath(used_in))
    return Path(path).as_posix()


def _match_file_spec(text: str) -> re.Match[str] | None:
    for pattern in (_CLASS_SPEC, _VALUES_SPEC, _MODEL_SPEC):
        found = pattern.fullmatch(text)
        if found and not _PARAMETER.search(found["path"]):  # not so in `search:playout=mine.py`
            return found
    return None


def _parse(game: Game, text: str, depth: int, quiet: bool = False, bare: bool = False) -> BotSpec:
    if depth > _MOST_DEPTH:
        raise UserError(f"bots name other bots more than {_MOST_DEPTH} deep, or in a circle")
    external = game.extensions.get("external_bot")
    if external and _on_roster(game, text) is None and (served := external(text.strip())):
        if depth:
            raise UserError(f"{text.strip()} plays from outside, and cannot be part of another bot")
        kind, params = served
        return _new_spec(params["address"], params["address"], kind, params, None)
    found = _match_file_spec(text.strip())
    if found is None:
        name, _, rest = text.partition(":")
        spec = _from_roster(game, _roster_entry(game, name), depth, quiet)
    elif found.re is _CLASS_SPEC:
        kind = bot_in_file(found["path"], (found["name"] or "").strip())
        stem, rest = f"{Path(found['path'])}:{kind.__name__}", found["rest"]
        spec = _new_spec(stem, kind.__name__, kind, {}, stem)
    elif found.re is _MODEL_SPEC:
        spec, rest = _from_model(game, Path(found["path"])), found["rest"]
    else:
        spec, rest = _from_file(game, Path(found["path"]), depth, quiet), found["rest"]
    given = parse_assignments(filter(str.strip, (rest or "").split(",")))
    if bare:
        given |= {option.name: "" for option in spec.options if option.role == "model"}
    return spec.changed(game, given, depth)


def _on_roster(game: Game, name: str) -> RosterBot | None:
    roster = game.bots()
    if exact := roster.get(name.strip().lower()):
        return exact
    unspaced = {_SPACING.sub("", known): entry for known, entry in roster.items()}
    return unspaced.get(_SPACING.sub("", name).lower())


def _roster_entry(game: Game, name: str) -> RosterBot:
    entry = _on_roster(game, name)
    if entry is None:
        raise unknown(f"{game.name} bot", name.strip(), game.bots())
    return entry


def _from_roster(game: Game, entry: RosterBot, depth: int, quiet: bool) -> BotSpec:
    preset = dict(entry.params) | ({"model": entry.name} if entry.model else {})
    spec = _new_spec(entry.name, entry.name, entry.kind, preset, entry.name)
    if entry.fitted is None:
        return spec
    return _fitted(game, spec, ParameterFile.read(Path(entry.fitted)), depth, quiet)


def names_file(spec: str) -> bool:
    """Return whether a spec, or any within it, is a path."""
    return re.search(r"\.(py|toml|safetensors)", spec, re.I) is not None


def _model(game: Game, text: str) -> ModelFile:
    entry = game.bots().get(text.lower())
    file = ModelFile.read(Path(entry.model if entry and entry.model else text))
    if not file.origin.is_for(game):
        raise file.refuse(f"it is for {file.origin.other_game(game)}")
    file.origin.warn_if_stale(game, text)
    return file


def _from_model(game: Game, path: Path) -> BotSpec:
    file = _model(game, str(path))
    # A model is data: opening a stranger's must never run a file of code.
    if any(names_file(str(value)) for value in file.params.values()):
        raise file.refuse("its bot's parameters name a file")
    try:
        base = _from_roster(game, _roster_entry(game, file.bot), 1, quiet=True)
        params = resolve(base.options, {**file.params, "model": str(path)}, f"{file.bot} parameter")
    except UserError as error:
        raise file.refuse(str(error)) from None
    models = {"model": file}
    return replace(base, stem=str(path), preset=params, params=params, inner={}, models=models)


def _from_file(game: Game, path: Path, depth: int, quiet: bool) -> BotSpec:
    file = ParameterFile.read(path)
    try:
        with file.bot.locating_errors():
            text = rebase_paths(file.bot.value_or(""), expanded(path).parent)
            # A file that says what it was fitted to answers for the bot that it started from.
            base = _parse(game, text, depth + 1, quiet or bool(file.origin.rules_version))
    except UserError:
        if file.origin.is_for(game):
            raise
        reason = f"it is for {file.origin.other_game(game)}"
        raise file.entries["game"].refuse(reason) from None
    return _fitted(game, replace(base, stem=str(path)), file, depth, quiet)


def _fitted(game: Game, base: BotSpec, file: ParameterFile, depth: int, quiet: bool) -> BotSpec:
    values = {}
    refuse_undeclared(base.kind, file.entries["params"].table().keys() - {_SEED.name})
    inner, models = dict(base.inner), dict(base.models)
    for option, value, entry in file.values(base.options, f"{base.family} parameter"):
        values[option.name] = value
        if option.role == "bot":
            with entry.locating_errors():
                text = rebase_paths(str(value), expanded(entry.path).parent)
                inner[option.name] = _parse(game, text, depth + 1)
            values[option.name] = inner[option.name].name
        elif option.role == "link":
            values[option.name] = rebase_paths(str(value), expanded(entry.path).parent)
            inner.pop(option.name, None)
        elif option.role == "model":
            values[option.name] = text = rebase_paths(str(value), expanded(entry.path).parent)
            models.pop(option.name, None)
            with entry.locating_errors():
                models |= {option.name: _model(game, text)} if text else {}
    if not quiet:
        file.origin.warn_if_stale(game, base.stem)
    before = {name: base.params[name] for name in values if values[name] != base.params[name]}
    params = {**base.params, **values}
    return replace(base, preset=params, params=params, unfitted=before, inner=inner, models=models)


def _new_spec(
    stem: str, family: str, kind: type[Bot], preset: Mapping[str, Value], source: str | None
) -> BotSpec:
    values = resolve(_options(kind), preset, f"{stem} parameter")
    return BotSpec(stem, family, kind, values, values, source)


def _options(kind: type[Bot]) -> list[Option]:
    own = list(kind.PARAMETERS)
    return own if any(option.name == _SEED.name for option in own) else [*own, _SEED]
