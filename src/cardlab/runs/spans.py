"""Join the results of consecutive blocks into one span, and cut them apart again.

Every block passes through one process, which takes as long over ten deals as over a thousand. So
quick blocks are sent, stored and tallied in spans. No result depends on where those begin and end.
"""

from __future__ import annotations

import itertools
import struct
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from cardlab.arena.blocks import Block, BlockResult

PART_BYTES = 8

PlayedBlock = tuple[Block, BlockResult]


def pack_spans(results: Iterable[PlayedBlock]) -> Iterator[PlayedBlock]:
    """Join consecutive blocks of one lineup, but for those that could not be cut apart again."""
    for can_join, run in itertools.groupby(results, lambda result: _can_join(result[1])):
        alike = list(run)
        yield from [joined(alike)] if can_join else alike


def _can_join(played: BlockResult) -> bool:
    extras = played.forfeits, played.conduct, played.corrected, played.log
    return not any((*played.errors, *extras))


def joined(results: Sequence[PlayedBlock]) -> PlayedBlock:
    """Return blocks of one size as one, with the lineup of the first."""
    if len(results) == 1:
        return results[0]
    blocks, parts = zip(*results, strict=True)
    seatings = len(blocks[0].seatings)

    def by_seating(arrays: list[bytes]) -> bytes:
        sized = [(array, len(array) // seatings) for array in arrays]
        return b"".join(
            [array[at * size : (at + 1) * size] for at in range(seatings) for array, size in sized]
        )

    deals, count = sum([block.deals for block in blocks]), sum([block.count for block in blocks])
    return replace(blocks[0], deals=deals, count=count), BlockResult(
        payoffs=by_seating([part.payoffs for part in parts]),
        ranks=by_seating([part.ranks for part in parts]),
        rounds=by_seating([part.rounds for part in parts]),
        decisions=sum([part.decisions for part in parts]),
        cpu_seconds=sum([part.cpu_seconds for part in parts]),
        errors=[*map(sum, zip(*[part.errors for part in parts], strict=True))],
        forfeits=[forfeit for part in parts for forfeit in part.forfeits],
        classes=by_seating([part.classes for part in parts]),
        parts=b"".join([part.parts or struct.pack("<q", part.decisions) for part in parts]),
    )


def cut(span: Block, played: BlockResult, wanted: Block) -> PlayedBlock:
    """Return as much of a packed span as lies within `wanted`. Its blocks share its CPU time."""
    block = span.within(wanted.numbers)
    if block.count == span.count:
        return span, played
    start, count, seatings = block.number - span.number, block.count, len(span.seatings)

    def own(array: bytes) -> bytes:
        size = len(array) // (seatings * span.count)
        firsts = [at * span.count + start for at in range(seatings)]
        return b"".join([array[first * size : (first + count) * size] for first in firsts])

    parts = played.parts[start * PART_BYTES : (start + count) * PART_BYTES]
    return block, replace(
        played,
        payoffs=own(played.payoffs),
        ranks=own(played.ranks),
        rounds=own(played.rounds),
        decisions=sum(struct.unpack(f"<{count}q", parts)),
        cpu_seconds=played.cpu_seconds * count / span.count,
        classes=own(played.classes),
        parts=parts if count > 1 else b"",
    )
