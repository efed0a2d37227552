"""The unit of work: a run of deals, played once for each seating by fresh bots."""

from __future__ import annotations

import contextlib
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cardlab.arena.loop import Broken, Guest, Sitting
from cardlab.core.bot import Bot
from cardlab.core.errors import UserError
from cardlab.core.fallback import rated
from cardlab.core.game import Game
from cardlab.core.specs import BotSpec
from cardlab.core.userfile import explain

Seating = tuple[int, ...]
"""For each seat, the position in the lineup of the bot that sits there."""


@dataclass(frozen=True)
class Block:
    stage: str
    lineup: tuple[str, ...]
    number: int
    seatings: tuple[Seating, ...]
    first_deal: int
    deals: int

    @property
    def games(self) -> int:
        return self.deals * len(self.seatings)


@dataclass(frozen=True)
class Played:
    """A block's results. The arrays run by seating, then deal, then (but for `rounds`) seat."""

    payoffs: bytes  # float64
    ranks: bytes  # uint8
    rounds: bytes  # int32
    decisions: int
    cpu_seconds: float
    errors: list[int]
    """For each position in the lineup, the games that it forfeited."""
    forfeits: list[dict[str, Any]]
    """The first few of those, in detail."""


def play_blocks(
    game: Game, seed: str, specs: Mapping[str, BotSpec], blocks: Sequence[Block]
) -> list[tuple[Played, float]]:
    """Return each block's results, and the seconds that it took by the clock."""
    results = []
    # Standard output belongs to the results, so what bots print goes to standard error.
    with contextlib.redirect_stdout(sys.stderr), rated():
        for block in blocks:
            started = time.perf_counter()
            played = _play(game, seed, [specs[name] for name in block.lineup], block)
            results.append((played, time.perf_counter() - started))
    return results


def _play(game: Game, seed: str, lineup: list[BotSpec], block: Block) -> Played:
    started = time.process_time()
    sittings = [_sit(game, seed, lineup, block, seating) for seating in block.seatings]
    errors = [0] * len(lineup)
    forfeits = []
    for seating, sitting in zip(block.seatings, sittings, strict=True):
        for position, count in zip(seating, sitting.errors, strict=True):
            errors[position] += count
        for seat, deal, move, error in sitting.faults:
            forfeits.append(
                {
                    "bot": block.lineup[seating[seat]],
                    "seed": seed,
                    "deal": deal,
                    "seat": seat,
                    "move": move,
                    "table": [block.lineup[position] for position in seating],
                    "error": explain(error),
                }
            )
    return Played(
        payoffs=b"".join(bytes(sitting.payoffs) for sitting in sittings),
        ranks=b"".join(bytes(sitting.ranks) for sitting in sittings),
        rounds=b"".join(bytes(sitting.rounds) for sitting in sittings),
        decisions=sum(sitting.decisions for sitting in sittings),
        cpu_seconds=time.process_time() - started,
        errors=errors,
        forfeits=forfeits,
    )


def _sit(game: Game, seed: str, lineup: list[BotSpec], block: Block, seating: Seating) -> Sitting:
    bots = [
        _fresh_bot(game, lineup[position], (seed, *_stream(lineup, position)), (block.number, seat))
        for seat, position in enumerate(seating)
    ]
    listeners = [seat for seat, position in enumerate(seating) if lineup[position].listens]
    sitting = None
    try:
        sitting = Sitting(game, seed, bots, listeners)
        sitting.play(block.first_deal, block.deals)
    except Exception as error:
        deal = block.first_deal if sitting is None else sitting.deal
        where = f"seed {seed}, deal {deal}"
        raise UserError(f"the rules of {game.name} failed ({where}): {explain(error)}") from error
    return sitting


def _stream(lineup: list[BotSpec], position: int) -> tuple[str, int]:
    """Name a bot's stream by its family and which of that family it is, not by its position."""
    own = lineup[position]
    family = sorted((spec.name, at) for at, spec in enumerate(lineup) if spec.family == own.family)
    return own.family, family.index((own.name, position))


def _fresh_bot(game: Game, spec: BotSpec, stream: object, sitting: tuple[int, int]) -> Bot:
    try:
        bot = spec.make(game, stream, sitting)
    except (Exception, SystemExit) as error:
        return Broken(error)
    return bot if spec.kind.__module__.startswith("cardlab.") else Guest(bot)
