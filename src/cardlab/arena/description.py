"""What a run is, in full, and whether one run may continue another."""

from __future__ import annotations

import json
import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from cardlab.core.game import Game
from cardlab.core.options import show
from cardlab.core.specs import BotSpec
from cardlab.core.userfile import file_of, fingerprint

Description = dict[str, Any]


def describe(
    kind: str,
    game: Game,
    seed: str,
    bots: Sequence[BotSpec],
    counts: Mapping[str, int],
    options: Mapping[str, object],
) -> Description:
    """`counts` may grow when a run is extended. Nothing else may change, but for added bots."""
    description = {
        "kind": kind,
        "game": game.name,
        "game_file": fingerprint(type(game), game.state),
        "rules_version": game.rules_version,
        "block_deals": game.block_deals,
        "settings": game.settings,
        "seed": seed,
        "bots": [{"name": bot.name, **bot.identity()} for bot in bots],
        "counts": dict(counts),
        "options": dict(options),
        "command": _command(kind, game, seed, bots, {**counts, **options}),
        "rules": [vars(rule) for rule in game.rules()],
    }
    stored: Description = json.loads(json.dumps(description))
    return stored


def objection(old: Description, new: Description) -> str | None:
    """Return how `old` differs, if `new` neither repeats nor extends it."""
    if (old["kind"], old["game"]) != (new["kind"], new["game"]):
        return f"it is a {old['kind']} of {old['game']}"
    if old["game_file"] != new["game_file"]:
        return "the game's code has changed since"
    for group in (None, "settings", "options"):
        before, after = (old, new) if group is None else (old[group], new[group])
        for name in ("rules_version", "block_deals", "seed") if group is None else before:
            if name in after and before[name] != after[name]:
                return f"it has {name}={_shown(before[name])}, not {_shown(after[name])}"
    if old["kind"] == "match" and _names(old) != _names(new):
        return f"its bots are {', '.join(_names(old))}"
    for bot in old["bots"]:
        if bot["name"] not in _names(new):
            return f"it includes {bot['name']}"
        if bot not in new["bots"]:
            return f"{bot['name']} has changed since"
    for name, count in old["counts"].items():
        if new["counts"].get(name, 0) < count:
            return f"it has --{name} {count}, which may grow but not shrink"
    return None


def _shown(value: object) -> str:
    return "none" if value is None else show(value)


def _names(description: Description) -> list[str]:
    return [bot["name"] for bot in description["bots"]]


def _command(
    kind: str, game: Game, seed: str, bots: Sequence[BotSpec], flags: Mapping[str, object]
) -> str:
    words = ["cardlab", kind, file_of(type(game)) or game.name]
    names = [bot.name for bot in bots]
    words += names if kind == "match" else ["--bots", ",".join(names)]
    for name, value in game.changed_settings().items():
        words += ["--set", f"{name}={show(value)}"]
    for name, value in flags.items():
        if value is True:
            words.append(f"--{name}")
        elif value is not None and value is not False:
            words += [f"--{name}", show(value)]
    return shlex.join([*words, "--seed", seed])
