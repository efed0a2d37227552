"""What the operator offers: games, lengths, table sizes and bots. A browser picks among these."""

from __future__ import annotations

import contextlib
import io
import json
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from cardlab.core.errors import UserError, quote
from cardlab.core.game import Game
from cardlab.core.layout import MOST_SEATS
from cardlab.core.options import Value, normal_name
from cardlab.core.rng import Rng
from cardlab.extensions.web_table import GameLength, WebTable
from cardlab.loading.bot_specs import parse_spec, rebase_paths
from cardlab.loading.games import game_names, load_game
from cardlab.user_code import file_reads
from cardlab.user_code.user_file import explain, fingerprint
from cardlab.web import limits
from cardlab.web.default_table import table_for
from cardlab.web.editing.saved_files import SavedFiles
from cardlab.web.limits import Refusal

_TRIAL_MOVES = 2000


@dataclass(frozen=True)
class OpponentRating:
    value: float
    """Elo or, in a game that is played for its payoff, the mean of that against the field."""
    margin: float
    """Half the width of its 95% interval."""


@dataclass(frozen=True)
class OfferedBot:
    name: str
    about: str
    spec: str
    quick: bool
    """Whether it answers at once, and needs nothing loaded."""
    rating: OpponentRating | None = None


class OfferedGame:
    """One version of a game. `source` is its name or its file."""

    def __init__(self, source: str, settings: Mapping[str, str], bots: Sequence[str] = ()) -> None:
        self.source, self._settings, self._bots = source, settings, bots
        in_file = source.strip().lower().endswith(".py")
        with file_reads.recording() as read:
            self.game = game = load_game(source, **settings)
            self.trial_fault = _trial_game(game) if in_file else None
        self.table = table = table_for(game)
        self.name = game.name
        self.code = f"{game.rules_version} {fingerprint(type(game), game.state) or ''}".strip()
        """Format 1 of the store knew the rules by this alone."""
        self.rules = f"{self.code} {_digest_of_others(read, source) if in_file else ''}".strip()
        """Under other rules than these, stored moves might not replay."""
        fixed = set(map(normal_name, settings))
        self.lengths = [each for each in table.lengths if fixed.isdisjoint(each.settings)]
        self.lengths = self.lengths or [GameLength("1 game")]
        self.usual_length = next((at for at, each in enumerate(self.lengths) if each.usual), 0)
        self.sizes = [game.seats] if "players" in fixed else _sizes(game)
        self.ladders = _ladders(table)
        with file_reads.recording() as read_by_bots:
            self.opponents = _opponents(game, _ratings(self.ladders), bots)
        self.files = SavedFiles(read | read_by_bots)
        self.champion = game.fallbacks[0]
        usual = [bot for bot in table.usual_bots or [self.champion] if bot in self.opponents]
        self.usual_bots = usual or ["search"]
        self._tables: dict[str, WebTable] = {}

    def reloaded(self) -> OfferedGame:
        """Return the game as its files now have it."""
        return OfferedGame(self.source, self._settings, self._bots)

    def table_with(self, settings: Mapping[str, Value]) -> WebTable:
        """Return the table under these settings, and the defaults of any that are not given."""
        key = json.dumps(settings, sort_keys=True)
        if key not in self._tables:
            self._tables[key] = table_for(type(self.game)(**settings))
        return self._tables[key]

    def setup(self, length: int | None, seats: int | None) -> tuple[dict[str, Value], int, int]:
        """Return the settings, the number of games and the seats, for what a browser picked."""
        length = self.usual_length if length is None else length
        if not 0 <= length < len(self.lengths):
            raise Refusal("that length is not on offer")
        if seats is not None and seats not in self.sizes:
            raise Refusal(f"{self.table.title} is not offered for {quote(seats)} seats")
        game = self.game.with_seats(seats or self.game.seats)
        chosen = self.lengths[length]
        return game.changed_settings() | dict(chosen.settings), chosen.games, game.seats

    def nearest_settings(self, wanted: Mapping[str, Value], seats: int) -> dict[str, Value]:
        """Return the settings of an earlier table if these rules take them, or else the usual."""
        try:
            return type(self.game)(**wanted).with_seats(seats).changed_settings()
        except Exception:
            return self.setup(None, seats)[0]

    def opponent(self, name: str) -> OfferedBot:
        """Return a bot by name. If a stored table's is no longer offered, the default plays."""
        return self.opponents.get(name) or self.opponents[self.usual_bots[0]]

    def describe(self) -> dict[str, Any]:
        table = self.table
        return {
            "name": self.name,
            "title": table.title,
            "about": self.game.about,
            "designed": table.folder is not None,
            "unit": table.unit,
            "lengths": [length.label for length in self.lengths],
            "length": self.usual_length,
            "sizes": self.sizes,
            "seats": self.game.seats,
            "bot": self.usual_bots[0],
            "champion": self.champion,
            "bots": [
                {"name": bot.name, "about": bot.about, "rating": bot.rating and asdict(bot.rating)}
                for bot in self.opponents.values()
            ],
            "ladders": [ladder["command"] for ladder in self.ladders],
            "elo": all(ladder["measure"] == "elo" for ladder in self.ladders),
            "house_rules": bool(self.game.changed_settings()),
            "lesson": table.lesson is not None,
        }


def offers(
    games: Sequence[str], settings: Mapping[str, str], bots: Sequence[str]
) -> dict[str, OfferedGame]:
    """Return the games by name, those with a table of their own first. By default, all."""
    if (settings or bots) and len(games) != 1:
        raise UserError("--set and --bots are for one game; name it, as in: cardlab serve GAME")
    found: dict[str, OfferedGame] = {}
    for offer in (OfferedGame(source, settings, bots) for source in games or game_names()):
        if found.setdefault(offer.name, offer) is not offer:
            raise UserError(f"two of the games are called {quote(offer.name)}")
    return dict(sorted(found.items(), key=lambda item: item[1].table.folder is None))


def _trial_game(game: Game) -> str | None:
    """Play at random, and return any fault. It also shows which files the rules read in play."""
    rng = Rng("trial")
    try:
        with limits.rules_time_limit(), contextlib.redirect_stdout(io.StringIO()):
            state = game.start()
            for _ in range(_TRIAL_MOVES):
                if not state.is_over():
                    state.apply(rng.choice(state.legal_actions()))
    except (Exception, SystemExit) as error:
        return explain(error)
    return None


def _digest_of_others(read: file_reads.ReadRecord, source: str) -> str:
    """Return a hash of what a game has read besides its own file, wherever that is kept."""
    own = str(Path(source.strip()).expanduser().resolve())
    digests = sorted(
        f"{Path(path).name} {seen.state}"
        for path, seen in read.items()
        if seen.has_contents and not (seen.written or path == own or path.endswith(os.sep))
    )
    return file_reads.digest_of("", os.fsencode(" ".join(digests))) if digests else ""


def _sizes(game: Game) -> list[int]:
    sizes = []
    for seats in range(1, MOST_SEATS + 1):
        with contextlib.suppress(UserError):
            sizes.append(game.with_seats(seats).seats)
    return sizes


def _ladders(table: WebTable) -> list[dict[str, Any]]:
    path = table.folder and table.folder / "ratings.json"
    return json.loads(path.read_bytes()) if path and path.exists() else []


def _ratings(ladders: Sequence[Mapping[str, Any]]) -> dict[str, OpponentRating]:
    """Join the ladders. A later one is moved to agree with the others on a bot that they share.

    Slow bots get short ladders of their own. Their margins take in the shared bot's, from both.
    """
    rated: dict[str, OpponentRating] = {}
    for ladder in ladders:
        own = {
            bot: OpponentRating(value, (high - low) / 2)
            for bot, (value, low, high) in ladder["ratings"].items()
        }
        link = next((bot for bot in own if bot in rated), None)
        shift = rated[link].value - own[link].value if link else 0
        for bot, rating in own.items():
            # Within one ladder the two errors pull opposite ways, so they add in full.
            margin = math.hypot(rating.margin + own[link].margin, rated[link].margin) if link else 0
            rated.setdefault(bot, OpponentRating(rating.value + shift, margin or rating.margin))
    return rated


def _opponents(
    game: Game, ratings: Mapping[str, OpponentRating], extra: Sequence[str]
) -> dict[str, OfferedBot]:
    """Return the bots by name: the rated ones from the weakest up, and then the rest."""
    bots = [
        OfferedBot(name, entry.about, name, not entry.slow and not entry.model, ratings.get(name))
        for name, entry in game.bots().items()
        if entry.entrant
    ]
    bots.sort(key=lambda bot: bot.rating.value if bot.rating else math.inf)
    found = {bot.name: bot for bot in bots}
    for text in extra:
        spec = parse_spec(game, text)
        if spec.is_external:
            raise UserError(f"{text} plays from another process, and cannot sit at the table")
        relative = rebase_paths(text, Path())  # so that it is found in a copy of the files too
        bot = OfferedBot(
            Path(spec.name).name, "brought by whoever runs this table", relative, False
        )
        if spec.name not in found:  # a browser is not shown the folders in a path
            name = f"{bot.name} {len(found)}" if bot.name in found else bot.name
            found[name] = replace(bot, name=name)
    return found
