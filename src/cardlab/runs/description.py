"""What a run is, in full, and whether one run may continue another."""

from __future__ import annotations

import itertools
import json
import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from cardlab.core.game import Game
from cardlab.core.options import show
from cardlab.formats.provenance import game_word, setting_words
from cardlab.loading.bot_specs import BotSpec
from cardlab.loading.teams import teams_of
from cardlab.runs.kinds import kind_of
from cardlab.user_code.user_file import fingerprint

Description = dict[str, Any]


def describe(
    kind: str,
    game: Game,
    seed: str,
    bots: Sequence[BotSpec],
    counts: Mapping[str, float],
    options: Mapping[str, object],
    opponents: Sequence[object] = (),
    variants: Mapping[str, Game] | None = None,
) -> Description:
    """`counts` may grow when a run is extended. Nothing else may change, but for added bots.

    `variants` are the game under any other settings that the run plays, by name.
    """
    description: Description = {
        "kind": kind,
        "game": game.name,
        "game_file": fingerprint(type(game), game.state),
        "rules_version": game.rules_version,
        "block_deals": game.block_deals,
        "settings": game.settings,
        "seed": seed,
        "bots": [{"name": bot.name, **bot.identity()} for bot in bots],
        "opponents": opponents,
        "counts": dict(counts),
        "options": dict(options),
        "command": command_line(
            kind, game, seed, [bot.name for bot in bots], {**counts, **options}
        ),
        "rules": [vars(rule) for rule in game.rules()],
    }
    played = {} if kind == "solve" else {"game": game, **(variants or {})}  # it seats no bots
    if teams := {name: seats for name, own in played.items() if (seats := teams_of(own).to_json())}:
        description["teams"] = teams
    stored: Description = json.loads(json.dumps(description))
    return stored


def mismatch_reason(old: Description, new: Description) -> str | None:
    """Return how `old` differs, if `new` neither repeats nor extends it."""
    if (old["kind"], old["game"]) != (new["kind"], new["game"]):
        return f"it is a {old['kind']} of {old['game']}"
    if bool(old["game_file"]) != bool(new["game_file"]):  # only one of the two is a user's
        return f"it is a {old['kind']} of another game called {old['game']}"
    if old["game_file"] != new["game_file"]:
        return "the game's code has changed since"
    if old.get("features") != new.get("features"):
        return "the game's features have changed since"
    teams = dict(new.get("teams", {}))
    if "tournament" not in old["counts"]:  # which may be added to a ladder
        teams.pop("tournament", None)
    if old.get("teams", {}) != teams and old["settings"] == new["settings"]:
        then = "with other teams" if "teams" in old else "with partners as rivals"
        return f"it was seated and scored {then}"
    for group in (None, "settings", "options"):
        before, after = (old, new) if group is None else (old[group], new[group])
        if group == "options":  # a switch that a run has no record of was off
            before = {name: False for name, now in after.items() if now is True} | before
            before, after = {"move-time": None} | before, {"move-time": None} | after
        for name in ("rules_version", "block_deals", "seed") if group is None else before:
            if name in after and before[name] != after[name]:
                return f"it has {name}={_shown(before[name])}, not {_shown(after[name])}"
    kind = kind_of(old["kind"])
    if not kind.any_bots and bot_names(old) != bot_names(new):
        return f"its bots are {', '.join(bot_names(old))}"
    for bot in old["bots"]:
        if bot["name"] not in bot_names(new):
            return f"it includes {bot['name']}"
        was = {key: bot[key] for key in ("params", "file")}
        if not unchanged(was, new["bots"][bot_names(new).index(bot["name"])]):
            return f"{bot['name']} has changed since"
    for was, now in itertools.zip_longest(old["opponents"], new["opponents"]):
        if not unchanged(was, now):
            same = was and now and was["name"] == now["name"]
            return "its opponents have changed since" + (f": see {was['name']}" if same else "")
    for name, count in old["counts"].items():
        if new["counts"].get(name, count if kind.any_budget else 0) < count:
            return f"it has --{name} {show(count)}, which may grow but not shrink"
    return None


def unchanged(old: object, new: object) -> bool:
    """A parameter that a later cardlab adds does not make another bot."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(name in new and unchanged(value, new[name]) for name, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(unchanged, old, new))
    return old == new


def _shown(value: object) -> str:
    if isinstance(value, list):
        return " ".join(value) or "none"
    return "none" if value is None else show(value)


def bot_names(description: Description) -> list[str]:
    return [bot["name"] for bot in description["bots"]]


def command_line(
    kind: str, game: Game, seed: str, bots: Sequence[str], flags: Mapping[str, object]
) -> str:
    """Return a run's command. A flag whose value is a list is given once for each item."""
    words = ["cardlab", kind, game_word(game)]
    words += ["--bots", ",".join(bots)] if kind_of(kind).any_bots else bots
    words += setting_words(game)
    for name, value in flags.items():
        if value is True:
            words.append(f"--{name}")
        elif value is not None and value is not False:
            for item in value if isinstance(value, list) else [value]:
                words += [f"--{name}", show(item)]
    return shlex.join([*words, "--seed", seed])
