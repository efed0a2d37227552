"""Fields: weighted families of opponents, each for training or held out."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cardlab.core.errors import UserError, quote, unknown
from cardlab.core.game import Family, Game
from cardlab.core.options import show
from cardlab.formats.files import expanded, is_folder
from cardlab.formats.provenance import no_stale_warnings
from cardlab.formats.toml_file import read_toml
from cardlab.loading.bot_specs import (
    BotLike,
    BotSpec,
    parse_spec,
    quick_bots,
    rebase_paths,
    split_specs,
)
from cardlab.loading.teams import teams_of

FORMAT = 1
MOST_OPPONENTS = 500

_WEIGHTS = 1e-6, 1e6
_SEARCHERS = ("search:simulations=32", "ismcts:simulations=32")


@dataclass(frozen=True)
class Opponent:
    spec: BotSpec
    family: str
    weight: float
    """Its equal share of its family's weight."""
    held_out: bool = False

    def identity(self) -> dict[str, Any]:
        own = {"family": self.family, "weight": self.weight, "held_out": self.held_out}
        return {"name": self.spec.name, **own, **self.spec.identity()}


def load_field(game: Game, path: str | os.PathLike[str] | None = None) -> list[Opponent]:
    """Return the field in a TOML file, or else the game's own."""
    if path is not None:
        return _read(game, Path(path))
    field: list[Opponent] = []
    for family in game.field or _default_families(game):
        try:
            _check_family(field, family)
            for bot in family.bots:
                _add_opponent(field, family, parse_spec(game, bot))
        except UserError as error:
            raise UserError(f"the field of {game.name}: {error}") from None
    return field


def training_opponents(
    game: Game, against: Sequence[BotLike], path: str | os.PathLike[str] | None
) -> list[Opponent]:
    """Return the opponents that a bot may be fitted to. Nothing held out is ever among them.

    `against` names bots or training families; if it is empty, they are all the training families.
    """
    if teams_of(game).count == 1:
        if against or path:
            where = "at a table of one" if game.seats == 1 else "in a cooperative game"
            raise UserError(f"there are no opponents {where}")
        return [Opponent(parse_spec(game, "random"), "", 1.0)]  # it never gets a seat
    with no_stale_warnings():
        field = load_field(game, path)
        # The game's held-out bots stay held out under a user's field, as the gate uses them.
        all_fields = field + (load_field(game) if path is not None and game.field else [])
    chosen = [o for bot in against for o in _named(game, field, bot)]
    if not against:
        chosen = [opponent for opponent in field if not opponent.held_out]
    if not chosen:
        raise UserError("the field has no training family; add one, or name bots with --against")
    if len(chosen) > MOST_OPPONENTS:
        raise UserError(f"a run takes at most {MOST_OPPONENTS} opponents")
    for opponent in chosen:
        for other in all_fields:
            if other.held_out and _same_player(other.spec, opponent.spec):
                raise UserError(
                    f"{opponent.spec.name} is in the held-out family {other.family},"
                    " kept for gate and zoo"
                )
        if opponent.family:
            parse_spec(game, opponent.spec.stem)  # to warn of the stale among those that play
    return chosen


def weights_of(opponents: Iterable[Opponent]) -> dict[str, float]:
    """Return each bot's weight, by its name. A bot may be in several families."""
    weights: dict[str, float] = {}
    for opponent in opponents:
        weights[opponent.spec.name] = weights.get(opponent.spec.name, 0.0) + opponent.weight
    return weights


def families_of(opponents: Iterable[Opponent]) -> dict[str, list[Opponent]]:
    families: dict[str, list[Opponent]] = {}
    for opponent in opponents:
        families.setdefault(opponent.family, []).append(opponent)
    return families


def _named(game: Game, field: list[Opponent], bot: BotLike) -> Iterator[Opponent]:
    word = bot.strip().lower() if isinstance(bot, str) else None
    members = [opponent for opponent in field if opponent.family.lower() == word]
    if members and word not in game.bots():
        if members[0].held_out:
            raise UserError(f"{members[0].family} is a held-out family, kept for gate and zoo")
        yield from members
        return
    if word is not None and word.isidentifier() and word not in game.bots():
        training = {opponent.family for opponent in field if not opponent.held_out}
        try:
            parse_spec(game, bot)
        except UserError:
            raise unknown("bot or training family", word, [*game.bots(), *training]) from None
    yield Opponent(parse_spec(game, bot), "", 1.0)


def _default_families(game: Game) -> list[Family]:
    families = [Family("roster", quick_bots(game))]
    if searchers := [bot for bot in _SEARCHERS if bot.partition(":")[0] in game.bots()]:
        families.append(Family("searchers", searchers, held_out=True))
    return families


def _read(game: Game, path: Path) -> list[Opponent]:
    top = read_toml(path, FORMAT).record(("format", "game", "family"))
    if top["game"].value_or(game.name).lower() != game.name.lower():
        raise top["game"].refuse(f"it is for {top['game'].value_or('')}, not {game.name}")
    if not top["family"].items():
        raise top["family"].refuse("a field needs a [[family]], with its name and bots")
    field: list[Opponent] = []
    for entry in top["family"].items():
        given = entry.record(("name", "bots", "weight", "held_out"))
        bots = [(text, at) for at in given["bots"].items() for text in split_specs(at.value_or(""))]
        family = Family(
            given["name"].value_or(""),
            [text for text, _ in bots],
            given["weight"].value_or(1.0),
            given["held_out"].value_or(False),
        )
        with given["weight"].locating_errors():
            _check_weight(family)
        with given["name" if bots else "bots"].locating_errors():
            _check_family(field, family)
        for text, place in bots:
            with place.locating_errors():
                _add_opponent(
                    field,
                    family,
                    parse_spec(game, _with_resolved_paths(game, text, expanded(path))),
                )
    return field


def _with_resolved_paths(game: Game, text: str, file: Path) -> str:
    """Resolve a spec's paths from the field file's folder. A bare word may be a folder."""
    folder = text.lower() not in game.bots() and "/" not in text and is_folder(file.parent / text)
    return rebase_paths(f"./{text}" if folder else text, file.parent)


def _check_weight(family: Family) -> None:
    if not _WEIGHTS[0] <= family.weight <= _WEIGHTS[1]:
        raise UserError(
            f"a weight must be above 0 (from a millionth to a million), not {show(family.weight)}"
        )


def _check_family(field: list[Opponent], family: Family) -> None:
    _check_weight(family)
    if not family.name:
        raise UserError("a family needs a name")
    if not family.bots:
        raise UserError(f"the family {quote(family.name)} has no bots")
    if any(opponent.family.lower() == family.name.lower() for opponent in field):
        raise UserError(f"two families are called {quote(family.name)}")


def _add_opponent(field: list[Opponent], family: Family, spec: BotSpec) -> None:
    if len(field) == MOST_OPPONENTS:
        raise UserError(f"a field has at most {MOST_OPPONENTS} bots")
    for other in field:
        if other.family == family.name and other.spec.name == spec.name:
            raise UserError(f"{spec.name} is in {family.name} twice")
        if other.held_out != family.held_out and _same_player(other.spec, spec):
            alias = "" if other.spec.name == spec.name else f", as {other.spec.name},"
            raise UserError(
                f"{spec.name} is in {family.name} and{alias} in {other.family};"
                " a bot cannot be both for training and held out"
            )
    field.append(Opponent(spec, family.name, family.weight / len(family.bots), family.held_out))


def _same_player(one: BotSpec, other: BotSpec) -> bool:
    """Another name, file or random stream does not make another opponent."""
    if one.kind is not other.kind or one.active.keys() != other.active.keys():
        return False
    return all(
        _same_player(one.inner[name], other.inner[name])
        if name in one.inner
        else value == other.active[name]
        for name, value in one.active.items()
    )
