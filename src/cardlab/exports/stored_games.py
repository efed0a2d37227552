"""The games of a stored run, move by move: from its decision logs, or by playing them again."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from cardlab.arena.blocks import Block, BlockOptions, BlockResult, play_blocks
from cardlab.arena.decision_log import Decision
from cardlab.arena.schedules import Copies, RandomTables, RoundRobin, Schedule
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.formats.provenance import no_stale_warnings
from cardlab.loading.bot_specs import BotSpec, parse_spec
from cardlab.results.tally import GameArrays
from cardlab.runs.description import Description, unchanged
from cardlab.runs.store import RunStore
from cardlab.runs.stored_rules import game_of, tournament_game
from cardlab.workers.executors import executor

_UNRECORDED = "the run was not recorded"


@dataclass(frozen=True)
class StoredGame:
    number: int
    seating: int
    deal: int
    players: list[str]
    decisions: list[Decision]
    payoffs: list[float]
    ranks: list[float]


@dataclass(frozen=True)
class StoredBlock:
    """A block, with all that another process needs to replay it."""

    game: Game
    seed: str
    block: Block
    played: BlockResult
    specs: Mapping[str, BotSpec]
    first_game: int
    move_time: float | None = None

    def games(self) -> Iterator[StoredGame]:
        block, results = self.block, GameArrays(self.block, self.played)
        payoffs, ranks = results.payoffs.tolist(), results.ranks.tolist()
        for at, decisions in enumerate(json.loads(self.played.log or self._record_again())):
            seating, deal = divmod(at, block.deals)
            players = [block.lineup[position] for position in block.seatings[seating]]
            outcome = payoffs[seating][deal], ranks[seating][deal]
            number, deal = self.first_game + at, block.first_deal + deal
            yield StoredGame(number, seating, deal, players, decisions, *outcome)

    def game_numbered(self, number: int) -> StoredGame:
        return next(finished for finished in self.games() if finished.number == number)

    def _record_again(self) -> bytes:
        options = BlockOptions(record=True, move_time=self.move_time)
        (again,) = play_blocks(self.game, self.seed, self.specs, [self.block], options)
        if (again.payoffs, again.decisions) != (self.played.payoffs, self.played.decisions):
            names = " and ".join(self.block.lineup)
            raise UserError(f"{_UNRECORDED}, and {names} do not play the same games again")
        return again.log


class StoredGames:
    def __init__(
        self, store: RunStore, game: Game | None = None, specs: Mapping[str, BotSpec] | None = None
    ) -> None:
        """Without `game` and `specs`, they are found from the run's description."""
        self._store, self._specs = store, dict(specs or {})
        self._run: Description = store.read("description")
        if self._run["kind"] == "champion":
            raise UserError("champion keeps its games in folders of their own, such as final")
        if self._run["kind"] in ("tune", "train", "solve", "balance"):
            raise UserError(f"{self._run['kind']} keeps no games; use a match of its bot")
        # Bots that have changed are detected when they play again, if they need to.
        self.game = game or game_of(store, "so its moves cannot be replayed")
        self._result: dict[str, Any] | None = store.read("result")
        self.move_time: float | None = self._run["options"].get("move-time")
        self.count = sum(block.games for _, block in self._blocks())

    def __iter__(self) -> Iterator[StoredBlock]:
        first = 0
        for game, block in self._blocks():
            yield self._stored_block(game, block, first)
            first += block.games

    def find(self, number: int) -> tuple[StoredBlock, StoredGame]:
        """Return one game, and the block that it is in."""
        first = 0
        for game, block in self._blocks():
            if first <= number < first + block.games:
                stored = self._stored_block(game, block, first)
                # A timed bot may hang, or end its process, once more.
                timed = bool(self.move_time and not stored.played.log)
                with executor(1, own_process=timed) as pool:
                    return stored, pool.submit(stored.game_numbered, number).result()
            first += block.games
        if not self.count:
            raise UserError("the run has no finished games")
        raise UserError(f"the run's games are numbered from 0 to {self.count - 1}, not {number}")

    def _stored_block(self, game: Game, block: Block, first: int) -> StoredBlock:
        played = self._store.get(block, with_log=True)
        specs = {} if played.log else {name: self._spec(name) for name in block.lineup}
        return StoredBlock(game, self._run["seed"], block, played, specs, first, self.move_time)

    def _blocks(self) -> Iterator[tuple[Game, Block]]:
        """Leave out what is in the store but not in the result."""
        run, games = self._run, 0
        names = tuple(bot["name"] for bot in run["bots"])
        drawn = RandomTables(tournament_game(self.game, run), run["seed"], names, 1)
        schedules = {"pairs": RoundRobin(self.game, "", names, 1), "tables": drawn}
        schedules["copies"] = Copies(self.game, "", names, 1)
        for block in self._store.blocks():
            schedule = schedules.get(block.stage) or Schedule(self.game, "", block.lineup, 1)
            if schedule is drawn and block.lineup not in drawn.lineups(block.number):
                continue  # it was drawn before a bot was added
            if run["options"].get("sprt") and self._result and games >= self._result["games"]:
                return
            block = replace(block, seatings=schedule.seatings())
            games += block.games
            yield schedule.game, block

    def _spec(self, name: str) -> BotSpec:
        if name not in self._specs:
            try:
                with no_stale_warnings():
                    spec = parse_spec(self.game, name)
            except UserError as error:
                raise UserError(f"{_UNRECORDED}, so its bots must play again: {error}") from None
            for old in (*self._run["bots"], *self._run.get("opponents", ())):
                was = {key: old[key] for key in ("params", "file")}
                if old["name"] == name and not unchanged(was, spec.identity()):
                    raise UserError(f"{_UNRECORDED}, and {name} has changed since")
            self._specs[name] = spec
        if self._specs[name].is_external:
            raise UserError(
                f"{_UNRECORDED}, and {name} is a server, which may not play the same again"
            )
        return self._specs[name]
