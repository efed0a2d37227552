"""The unit of work: a run of deals, played once for each seating by fresh bots."""

from __future__ import annotations

import contextlib
import functools
import math
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from cardlab.arena.decision_log import DecisionLog
from cardlab.arena.move_timer import MoveTimer, explained
from cardlab.arena.seats import GameObserver, Seat, play_seating
from cardlab.arena.variance_reduction import VarianceReducer
from cardlab.compiler.activation import run_compiled
from cardlab.core.bot import Bot
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.extensions.contest import ExternalBot, contest_of
from cardlab.loading.bot_specs import BotSpec
from cardlab.loading.fallback import rated
from cardlab.loading.isolation import Isolation, isolated

Seating = tuple[int, ...]
"""For each seat, the position in the lineup of the bot that sits there."""


# A run makes millions of blocks and results, and a frozen one takes five times as long to make.
@dataclass(slots=True, unsafe_hash=True)
class Block:
    stage: str
    lineup: tuple[str, ...]
    number: int
    seatings: tuple[Seating, ...]
    first_deal: int
    deals: int
    count: int = 1
    """Above 1, this is a span: `count` consecutive blocks of one size, with `deals` in all."""

    @property
    def games(self) -> int:
        return self.deals * len(self.seatings)

    @property
    def numbers(self) -> range:
        return range(self.number, self.number + self.count)

    def within(self, numbers: range) -> Block:
        """Return those of its blocks that have these numbers. There must be some."""
        start, size = max(numbers.start, self.number), self.deals // self.count
        count = min(numbers.stop, self.number + self.count) - start
        first_deal = self.first_deal + (start - self.number) * size
        return Block(self.stage, self.lineup, start, self.seatings, first_deal, count * size, count)

    def single_blocks(self) -> list[Block]:
        return [self.within(range(number, number + 1)) for number in self.numbers]


@dataclass(frozen=True)
class BlockOptions:
    """What is to be kept of each block, beyond its results, and how long a move may take."""

    record: bool = False
    corrected: bool = False
    """Whether to keep each payoff with its variance reduced."""
    move_time: float | None = None
    disqualified: frozenset[str] = frozenset()
    """The timed bots that forfeit every game without being called."""
    compiled: frozenset[str] = frozenset()
    """The digests of the compiled rules and bots that have passed their tests."""

    def times_any(self, lineup: Iterable[BotSpec]) -> bool:
        """Return whether any of these bots is timed. Such a block must be a task of its own."""
        return self.move_time is not None and any(spec.has_users_code for spec in lineup)


DEFAULT_OPTIONS = BlockOptions()


@dataclass(slots=True)
class BlockResult:
    """A block's results. The arrays run by seating, then deal, then (but for `rounds`) seat."""

    payoffs: bytes  # float64
    ranks: bytes  # uint8
    rounds: bytes  # int32
    decisions: int
    cpu_seconds: float
    errors: list[int]
    """For each position in the lineup, the games that it forfeited; in a contest, its errors."""
    forfeits: list[dict[str, Any]]
    """The first few of those, in detail."""
    conduct: dict[str, Any] = field(default_factory=dict)
    """In a contest, by position: who `forfeited` the match and, on the clock, the `bank_left`."""
    classes: bytes = b""  # uint8, if the game has breakdowns
    corrected: bytes = b""  # float64: seat 0's payoff less its luck, if that is asked for
    log: bytes = b""  # the `DecisionLog`, if the run is recorded
    parts: bytes = b""  # int64: in a span, each block's decisions


def play_blocks(
    game: Game,
    seed: str,
    specs: Mapping[str, BotSpec],
    blocks: Sequence[Block],
    options: BlockOptions = DEFAULT_OPTIONS,
) -> list[BlockResult]:
    """Play blocks of one lineup."""
    lineup = [specs[name] for name in blocks[0].lineup]

    def play(isolation: Isolation) -> list[BlockResult]:
        return [_play(game, seed, lineup, block, options, isolation) for block in blocks]

    def timed_make(spec: BotSpec, make: Callable[[], Bot]) -> Bot:
        timer = MoveTimer(game, options.move_time or 0, options.disqualified)
        return timer.make(lineup.index(spec), spec, make)

    # Standard output belongs to the results, so what bots print goes to standard error.
    with contextlib.redirect_stdout(sys.stderr), rated():
        if options.times_any(lineup):  # a timer cannot stop compiled code
            return isolated(game, lineup, play, timed_make)
        work = functools.partial(isolated, game, lineup, play)
        if not options.compiled or any(spec.is_external for spec in lineup):
            return work()
        return run_compiled(game, lineup, options.compiled, work, _have_no_errors)


def _have_no_errors(results: list[BlockResult]) -> bool:
    return not any(any(result.errors) for result in results)


def _play(
    game: Game,
    seed: str,
    lineup: list[BotSpec],
    block: Block,
    options: BlockOptions,
    isolation: Isolation,
) -> BlockResult:
    log = DecisionLog() if options.record else None
    reducer = VarianceReducer(game, seed) if options.corrected else None
    observers: list[GameObserver] = [observer for observer in (log, reducer) if observer]
    timer = None
    if options.move_time and options.times_any(lineup):
        timer = MoveTimer(game, options.move_time, options.disqualified)
    started = time.process_time()
    for spec in lineup:
        if issubclass(spec.kind, ExternalBot) and spec.kind.exclusive() and lineup.count(spec) > 1:
            raise UserError(f"{spec.name} is one server, and cannot play against itself")
    errors, forfeited, banks = [0] * len(lineup), [False] * len(lineup), [math.inf] * len(lineup)
    loops, forfeits = [], []
    for seating in block.seatings:
        isolation.reset(seed, block.number, seating)
        seats = []
        for number, at in enumerate(seating):
            spec, stream = lineup[at], (seed, *_stream_key(lineup, at))
            make = functools.partial(spec.make, game, stream, (block.number, number))
            make = functools.partial(timer.make, at, spec, make) if timer else make
            seats.append(Seat(game, spec, make, forfeited[at]))
        loop = play_seating(game, seed, seats, block.first_deal, block.deals, observers, timer)
        loops.append(loop)
        faults = list(loop.faults)
        for number, (position, seat) in enumerate(zip(seating, seats, strict=True)):
            errors[position] += loop.errors[number]
            if seat.referee is not None:
                errors[position] += seat.referee.errors
                forfeited[position] = seat.referee.forfeited
                faults += [(number, *fault) for fault in seat.referee.faults]
            if seat.clock is not None:
                banks[position] = min(banks[position], seat.clock.bank)
        table = [block.lineup[position] for position in seating]
        forfeits += [
            {"bot": table[seat], "seed": seed, "deal": deal, "seat": seat, "move": move}
            | {"table": table, "error": explained(error)}
            for seat, deal, move, error in faults
        ]
    conduct = {}
    if contest := contest_of(game):
        conduct = {"forfeited": forfeited, "bank_left": banks if contest.bank else None}
    return BlockResult(
        payoffs=b"".join(bytes(loop.payoffs) for loop in loops),
        ranks=b"".join(bytes(loop.ranks) for loop in loops),
        rounds=b"".join(bytes(loop.rounds) for loop in loops),
        decisions=sum(loop.decisions for loop in loops),
        cpu_seconds=time.process_time() - started,
        errors=errors,
        forfeits=forfeits,
        conduct=conduct,
        classes=b"".join(bytes(loop.classes) for loop in loops),
        corrected=reducer.payoffs.tobytes() if reducer else b"",
        log=log.to_bytes() if log else b"",
    )


def _stream_key(lineup: list[BotSpec], position: int) -> tuple[str, int]:
    """Key a bot's random stream by its family and its order in that, not by its position."""
    own = lineup[position]
    family = sorted((spec.name, at) for at, spec in enumerate(lineup) if spec.family == own.family)
    return own.family, family.index((own.name, position))
