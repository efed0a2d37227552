"""Bot specs: the text by which a user names a bot, such as `hammer:swap_delta=2`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from cardlab.core.bot import Bot, make_bot
from cardlab.core.errors import UserError, quote, unknown
from cardlab.core.game import Game
from cardlab.core.options import Option, Value, parse_assignments, resolve, show
from cardlab.core.registry import load_game
from cardlab.core.rng import Rng
from cardlab.core.userfile import explain, fingerprint, load_file, reference

_FILE_SPEC = re.compile(r"(?P<path>.+?\.py)(?::(?P<name>[^:=]*)(?=:|$))?(?::(?P<rest>.*))?", re.I)
_PARAMETER = re.compile(r":[^:/\\]*=")
_SEED = Option("seed", "", about="a random stream of its own, whatever the run's seed")


@dataclass(frozen=True)
class BotSpec:
    """A recipe for a bot."""

    name: str
    """The spec in its standard spelling. Results are reported under it."""
    family: str
    """The name without parameters. The bot's random stream depends on it."""
    kind: type[Bot]
    params: Mapping[str, Value]
    seed: str = ""
    inner: Mapping[str, BotSpec] = field(default_factory=dict)
    """The recipes that parameters name. The bot finds these in `params`, in place of the text."""

    def make(self, game: Game, stream: object) -> Bot:
        return make_bot(self.kind, game, {**self.params, **self.inner}, Rng(self.seed or stream))

    @property
    def listens(self) -> bool:
        """Whether the bot defines `on_end`."""
        return self.kind.on_end is not Bot.on_end

    @property
    def learns(self) -> bool:
        return self.listens if self.kind.LEARNS is None else self.kind.LEARNS

    def identity(self) -> dict[str, Any]:
        """Return what must be the same for two results to be of the same bot."""
        inner = {name: spec.identity() for name, spec in self.inner.items()}
        return {"params": {**self.params, **inner}, "file": fingerprint(self.kind)}

    def __reduce__(self) -> tuple[object, ...]:
        kind = reference(self.kind)
        return BotSpec, (self.name, self.family, kind, self.params, self.seed, self.inner)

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


def parse_spec(game: Game, spec: BotLike) -> BotSpec:
    """Return the recipe that `spec` names, or raise `UserError`."""
    if isinstance(spec, BotSpec):
        return spec
    if isinstance(spec, Path):
        spec = str(spec)
    if not isinstance(spec, str):
        return _configure(game, getattr(spec, "__name__", ""), _checked(spec), {}, "")
    in_file = _FILE_SPEC.fullmatch(spec.strip())
    if in_file and not _PARAMETER.search(in_file["path"]):  # not so in `search:playout=mine.py`
        kind = _bot_in_file(in_file["path"], (in_file["name"] or "").strip())
        name = f"{Path(in_file['path'])}:{kind.__name__}"
        found = _configure(game, name, kind, {}, in_file["rest"] or "")
        return replace(found, family=kind.__name__)
    name, _, assignments = spec.partition(":")
    roster = game.bots()
    entry = roster.get(name.strip().lower())
    if entry is None:
        entry = roster.get(re.sub(r"[\s_-]", "", name).lower())
    if entry is None:
        raise unknown(f"{game.name} bot", name.strip(), roster)
    return _configure(game, entry.name, entry.kind, entry.params, assignments)


def split_specs(text: str) -> list[str]:
    """Split a list of specs at its commas, but for those between one bot's parameters."""
    specs: list[str] = []
    for part in filter(None, map(str.strip, text.split(","))):
        if specs and "=" in specs[-1] and "=" in part and ":" not in part.partition("=")[0]:
            specs[-1] += f",{part}"
        else:
            specs.append(part)
    return specs


def _configure(
    game: Game, name: str, kind: type[Bot], preset: Mapping[str, Value], text: str
) -> BotSpec:
    defaults = resolve(kind.PARAMETERS, preset, f"{name} parameter")
    options = [replace(option, default=defaults[option.name]) for option in kind.PARAMETERS]
    shared_seed = all(option.name != _SEED.name for option in options)
    if shared_seed:
        options.append(_SEED)
    given = parse_assignments(filter(str.strip, text.split(",")))
    params = resolve(options, given, f"{name} parameter")
    inner = {o.name: parse_spec(game, str(params[o.name])) for o in options if o.role == "bot"}
    params |= {key: spec.name for key, spec in inner.items()}
    changed = [f"{o.name}={show(params[o.name])}" for o in options if params[o.name] != o.default]
    seed = str(params.pop(_SEED.name)) if shared_seed else ""
    full = f"{name}:{','.join(changed)}" if changed else name
    return BotSpec(full, name, kind, params, seed, inner)


def _bot_in_file(path: str, name: str) -> type[Bot]:
    module = load_file(path)
    if name and hasattr(module, name):
        return _checked(getattr(module, name))
    bots = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type)
        and issubclass(value, Bot)
        and value.__module__ == module.__name__
    }
    if not bots:
        raise UserError(f"{path} defines no subclass of cardlab.Bot")
    if name:
        raise unknown(f"class in {path}:", name, bots)
    if len(bots) > 1:
        raise UserError(f"{path} defines several bots; name one, as in {path}:{next(iter(bots))}")
    return _checked(next(iter(bots.values())))


def _checked(kind: object) -> type[Bot]:
    if isinstance(kind, Bot):
        raise UserError(f"pass the class {type(kind).__name__}: each block needs a fresh bot")
    if not isinstance(kind, type) or not issubclass(kind, Bot):
        name = getattr(kind, "__name__", None) or quote(kind)
        raise UserError(f"{name} is not a subclass of cardlab.Bot")
    if kind.act is Bot.act:
        raise UserError(f"{kind.__name__} must define act")
    declared: object = kind.PARAMETERS
    if not isinstance(declared, tuple | list) or not all(isinstance(o, Option) for o in declared):
        raise UserError(f"{kind.__name__}.PARAMETERS must be a tuple of cardlab.Option")
    return kind
