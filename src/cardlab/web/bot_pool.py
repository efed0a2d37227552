"""Bots as the server sees them: in other processes, on a time limit, and sure to answer."""

from __future__ import annotations

import asyncio
import logging
import tempfile
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from cardlab.core.state import View
from cardlab.core.state_pickling import snapshot
from cardlab.user_code.user_file import explain
from cardlab.web import bot_worker
from cardlab.web.bot_worker import BotRecipe
from cardlab.web.editing.saved_files import SavedFiles
from cardlab.workers.executors import core_count
from cardlab.workers.jobs import Job, read_reply
from cardlab.workers.process_pool import ProcessPool

_LOADING_SECONDS = 120.0
_MOST_SLOW_PROCESSES = 4

_log = logging.getLogger("cardlab")


class BotProcessError(Exception):
    """A process gave no answer."""


class BotProcess:
    """One process, since a bot's memory lives in one. Only a kill ends compiled code on time."""

    def __init__(self, niceness: int, saved_files: tuple[str, ...] = ()) -> None:
        self._setup = Job.of(bot_worker.set_up, niceness, saved_files)
        self._pool, self._thread = self._new_pool(), ThreadPoolExecutor(1)
        self._lock = asyncio.Lock()
        self._chains: dict[BotRecipe, list[str]] = {}

    @property
    def busy(self) -> bool:
        return self._lock.locked()

    async def chain(self, recipe: BotRecipe) -> list[str]:
        """Return a bot's fallback chain, which starts with the bot."""
        async with self._lock:
            return await self._loaded(recipe)

    async def ask(
        self, task: Callable[..., Any], recipe: BotRecipe, view: View, limit: float
    ) -> Any:
        async with self._lock:
            await self._loaded(recipe)
            return await self._run(Job.of(task, recipe, snapshot(view.known)), limit)

    def stop(self) -> None:
        """End the process. The next call starts another."""
        self._pool.close()
        self._pool = self._new_pool()
        self._chains.clear()

    def _new_pool(self) -> ProcessPool:
        return ProcessPool(self._setup, on_stall=lambda _: None)  # a slow bot meets its time limit

    async def _loaded(self, recipe: BotRecipe) -> list[str]:
        kind = replace(recipe, seed="", table="")
        if kind not in self._chains:
            self._chains[kind] = await self._run(Job.of(bot_worker.load, kind), _LOADING_SECONDS)
        return self._chains[kind]

    async def _run(self, job: Job, seconds: float) -> Any:
        try:
            async with asyncio.timeout(seconds):
                reply = await asyncio.wrap_future(self._thread.submit(self._pool.run, job))
            return read_reply(reply).result()
        except TimeoutError:
            self.stop()
            raise BotProcessError(f"it took over {seconds:g} s") from None
        except Exception as error:
            raise BotProcessError(explain(error)) from None


class _ProcessGroup:
    """Quick bots have a process to themselves, so that none waits behind a search."""

    def __init__(self, files: SavedFiles | None) -> None:
        self._folder = files and tempfile.TemporaryDirectory(prefix="cardlab-rules-")
        saved = files.unpack(Path(self._folder.name).resolve()) if files and self._folder else ()
        slow = min(max(core_count() - 1, 1), _MOST_SLOW_PROCESSES)
        self.processes = [BotProcess(0, saved), *(BotProcess(5, saved) for _ in range(slow))]

    def pick(self, table: str, quick: bool) -> BotProcess:
        return self.processes[0 if quick else 1 + hash(table) % (len(self.processes) - 1)]

    def stop(self) -> None:
        for process in self.processes:
            process.stop()
        if self._folder:
            self._folder.cleanup()


class BotPool:
    """A process holds one version of a game. After an edit, the old one runs from a copy."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._groups: dict[SavedFiles | int, _ProcessGroup] = {}
        self._edits = 0

    def bot(self, recipe: BotRecipe, quick: bool, files: SavedFiles) -> RemoteBot:
        def process() -> BotProcess:
            saved = files if files.edited() else None
            if (key := saved or self._edits) not in self._groups:
                self._groups[key] = _ProcessGroup(saved)
            return self._groups[key].pick(recipe.table, quick)

        return RemoteBot(process, recipe, self._seconds)

    def renew(self) -> None:
        """After an edit, use fresh processes, which have nothing of the old files in memory."""
        self._edits += 1

    def stop_unused(self, in_use: Collection[SavedFiles]) -> None:
        for key, group in list(self._groups.items()):
            wanted = key == self._edits or key in in_use
            if not wanted and not any(process.busy for process in group.processes):
                self._groups.pop(key).stop()

    def stop(self) -> None:
        for group in self._groups.values():
            group.stop()


class RemoteBot:
    """One bot. Its chain catches errors in the process; this catches what ends the process."""

    def __init__(
        self, process: Callable[[], BotProcess], recipe: BotRecipe, seconds: float
    ) -> None:
        self._process, self._recipe, self._seconds = process, recipe, seconds
        self._first = recipe.spec
        self._chain: list[str] | None = None
        self._ended: list[View] = []
        self.fell_to: str | None = None
        """The weaker bot that made the latest move in this one's place, if one did."""

    def queue_on_end(self, view: View) -> None:
        """Keep a game's last view, for `on_end` to get before the bot next acts."""
        self._ended.append(view)

    async def ask(self, task: Callable[..., Any], view: View, moves: int = 1) -> Any:
        """Run another job of `bot_worker`, in the time of so many moves. It never falls back."""
        return await self._process().ask(task, self._recipe, view, moves * self._seconds)

    async def act(self, view: View) -> int | None:
        """Return a legal action, or None if the whole chain has failed. Falling back is final."""
        while self._chain != []:
            process, recipe = self._process(), self._recipe
            try:
                self._chain = self._chain or await process.chain(recipe)
                while self._ended:
                    await process.ask(bot_worker.on_end, recipe, self._ended.pop(0), self._seconds)
                action, link = await process.ask(bot_worker.act, recipe, view, self._seconds)
            except BotProcessError as error:
                if self._process() is not process:  # an edit came in between, and is to blame
                    continue
                self._chain = below = (self._chain or [])[1:]
                _log.warning("%s falls to %s: %s", recipe.spec, [*below, "nothing"][0], error)
                if below:
                    self._recipe = replace(recipe, spec=below[0])
                continue
            itself = recipe.spec == self._first and link == self._chain[0]
            self.fell_to = None if itself else link
            return int(action)
        return None
