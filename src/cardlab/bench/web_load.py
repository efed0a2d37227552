"""The load benchmark: a real server, and a scripted person at each of many tables, on loopback."""

from __future__ import annotations

import asyncio
import contextlib
import json
import math
import random
import re
import secrets
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import psutil
from websockets.asyncio.client import ClientConnection, connect

from cardlab.core.errors import UserError
from cardlab.web import limits
from cardlab.web.auth import COOKIE
from cardlab.web.catalog import offers

_TIMEOUT = 120.0


@dataclass
class _LoadStats:
    measuring: bool = False
    waits: list[float] = field(default_factory=list)
    """The seconds from each person's move to its acknowledgement."""
    replies: list[float] = field(default_factory=list)
    """The seconds from then until a bot had moved, when one was next."""
    moves: int = 0
    """By people and bots together."""
    refusals: list[str] = field(default_factory=list)
    live: set[int] = field(default_factory=set)


class _Person:
    """Plays at random, after a pause, and asks for a rematch when the game ends."""

    def __init__(self, number: int, address: str, pause: float, stats: _LoadStats) -> None:
        self._number, self._address, self._pause, self._stats = number, address, pause, stats
        self._random = random.Random(number)
        self._cookie = {"Cookie": f"{COOKIE}={secrets.token_urlsafe(32)}"}
        self.warm = asyncio.Event()
        """Set once a bot has answered, and so has loaded."""

    def open(self, game: str, bot: str) -> str:
        order = json.dumps({"game": game, "mode": "solo", "name": "Load", "bot": bot}).encode()
        request = urllib.request.Request(f"http://{self._address}/api/tables", order, self._cookie)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(request, timeout=_TIMEOUT) as response:
            return str(json.load(response)["id"])

    async def play(self, table: str) -> None:
        while True:
            address = f"ws://{self._address}/api/tables/{table}/socket"
            async with connect(
                address, additional_headers=self._cookie, proxy=None, open_timeout=_TIMEOUT
            ) as socket:
                table = await self._play_one(socket)

    async def _play_one(self, socket: ClientConnection) -> str:
        frame = json.loads(await socket.recv())
        own = 0
        while not frame["sequel"]:
            due = time.monotonic() + self._pause * self._random.uniform(0.5, 1.5)
            with contextlib.suppress(TimeoutError):
                while True:
                    async with asyncio.timeout_at(
                        due if _next_message(frame, self._random) else None
                    ):
                        frame = self._receive(frame, await socket.recv())
            if frame["step"] > own:
                self.warm.set()
            message = _next_message(frame, self._random)
            step, sent = frame["step"], time.monotonic()
            await socket.send(json.dumps(message))
            frame = self._receive(frame, await socket.recv())
            if message and message["type"] == "move":
                while frame["step"] == step and frame["moves"]:
                    frame = self._receive(frame, await socket.recv())
                own += 1
                if self._stats.measuring:
                    self._stats.waits.append(time.monotonic() - sent)
                    self._stats.live.add(self._number)
                    if not _next_message(frame, self._random) and "window" not in frame:
                        sent = time.monotonic()
                        frame = self._receive(frame, await socket.recv())
                        self._stats.replies.append(time.monotonic() - sent)
        return str(frame["sequel"])

    def _receive(self, frame: dict[str, Any], text: str | bytes) -> dict[str, Any]:
        message: dict[str, Any] = json.loads(text)
        if message["type"] != "table":
            self._stats.refusals.append(message["reason"])
            return frame
        if self._stats.measuring:
            self._stats.moves += message["step"] - frame["step"]
        return message


def _next_message(frame: dict[str, Any], rng: random.Random) -> dict[str, Any] | None:
    if frame["moves"]:
        action = frame["moves"][0][0] if "window" in frame else rng.choice(frame["moves"])[0]
        return {"type": "move", "step": frame["step"], "action": action}
    if frame["unready"]:
        return {"type": "ready"}
    return {"type": "again"} if "result" in frame else None


def measure(
    tables: int = 200, seconds: float = 30.0, pause: float = 1.0, games: Sequence[str] = ()
) -> dict[str, Any]:
    """Return how a server holds up, with each person moving about once in `pause` seconds.

    The tables are shared among `games`: by default, those with a table of their own. Each is
    against the game's default bot, which here moves without pausing.
    """
    if not 1 <= tables <= limits.REQUEST_RATE[1]:
        raise UserError(f"the benchmark takes 1 to {limits.REQUEST_RATE[1]} tables")
    offered = [offer for offer in offers(games, {}, ()).values() if games or offer.table.folder]
    with _server([offer.source for offer in offered]) as (address, pid):
        pairings = [(offer.name, offer.usual_bots[0]) for offer in offered]
        result = asyncio.run(_run(address, psutil.Process(pid), pairings, tables, seconds, pause))
    return {"tables": tables, "seconds": seconds, "opponents": dict(pairings)} | result


async def _run(
    address: str,
    server: Any,
    pairings: Sequence[tuple[str, str]],
    tables: int,
    seconds: float,
    pause: float,
) -> dict[str, Any]:
    stats = _LoadStats()
    people = [_Person(number, address, pause, stats) for number in range(tables)]
    ids = [person.open(*pairings[at % len(pairings)]) for at, person in enumerate(people)]
    async with asyncio.TaskGroup() as group:
        playing = [group.create_task(p.play(table)) for p, table in zip(people, ids, strict=True)]
        async with asyncio.timeout(_TIMEOUT):
            for person in people:
                await person.warm.wait()
        processes = [server, *server.children(recursive=True)]
        before, memory = _cpu_seconds(processes), 0
        stats.measuring, end = True, time.monotonic() + seconds
        while time.monotonic() < end or not stats.replies:
            await asyncio.sleep(min(seconds, 1))
            memory = max(memory, sum(process.memory_info().rss for process in processes))
        spent = [late - early for early, late in zip(before, _cpu_seconds(processes), strict=True)]
        stats.measuring = False
        for task in playing:
            task.cancel()
    waits = stats.waits
    return {
        "live_tables": len(stats.live),
        "acknowledged": len(waits),
        "moves": stats.moves,
        "refusals": len(stats.refusals),
        "median_ms": _quantile_ms(waits, 0.5),
        "p99_ms": _quantile_ms(waits, 0.99),
        "max_ms": _quantile_ms(waits, 1),
        "bot_reply_p99_ms": _quantile_ms(stats.replies, 0.99),
        "within_100_ms": sum(wait <= 0.1 for wait in waits) / len(waits),
        "memory_mb": memory / 1e6,
        "server_cpu_ms_a_move": 1000 * spent[0] / stats.moves,
        "bots_cpu_ms_a_move": 1000 * sum(spent[1:]) / stats.moves,
    }


def _quantile_ms(seconds: Sequence[float], share: float) -> float:
    return 1000 * sorted(seconds)[math.ceil(share * len(seconds)) - 1]


def _cpu_seconds(processes: Sequence[Any]) -> list[float]:
    return [sum(process.cpu_times()[:2]) for process in processes]


@contextlib.contextmanager
def _server(games: Sequence[str]) -> Iterator[tuple[str, int]]:
    with tempfile.TemporaryDirectory() as folder:
        words = ["serve", *games, "--port", "0", "--pace", "0", "--out", folder]
        command = [sys.executable, "-m", "cardlab", *words]
        with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
            try:
                found = re.search(
                    r"http://(\S+)", process.stdout.readline() if process.stdout else ""
                )
                if found is None:
                    raise UserError("the table's server did not start")
                yield found[1], process.pid
            finally:
                process.terminate()
