"""The games on offer, loaded again whenever a designer edits their files."""

from __future__ import annotations

import logging
import os
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

from cardlab.core.errors import UserError, quote
from cardlab.user_code import file_reads
from cardlab.user_code.file_reads import FileState, ReadRecord
from cardlab.user_code.user_file import explain, lines_of
from cardlab.web import limits
from cardlab.web.catalog import OfferedGame
from cardlab.web.limits import Refusal
from cardlab.web.store import StoredTable

_EARLIER_KEPT = 50

_log = logging.getLogger("cardlab")


class GameVersions:
    """After an edit that cannot be played, the last version that could stays on offer."""

    def __init__(self, offers: Iterable[OfferedGame]) -> None:
        self._current = {offer.source: offer for offer in offers}
        self._earlier: deque[OfferedGame] = deque(maxlen=_EARLIER_KEPT)
        self._watched = {source: offer.files.read for source, offer in self._current.items()}
        self._faults: dict[str, str] = {}

    def __iter__(self) -> Iterator[OfferedGame]:
        return iter(self._current.values())

    def find(self, game: str) -> OfferedGame | None:
        """Return a game as it now is, even by a name that an edit has since changed."""
        sources = (offer.source for offer in (*self, *self._earlier) if offer.name == game)
        return self._current.get(next(sources, ""))

    def current(self, game: str) -> OfferedGame:
        if (offer := self.find(game)) is None:
            raise Refusal(f"this server has no game called {quote(game)}", 404)
        return offer

    def played_at(self, record: StoredTable) -> OfferedGame | None:
        """Return the version that a table was opened under, if this process has had it."""
        versions = (*self, *self._earlier)
        return next((o for o in versions if (o.name, o.rules) == (record.game, record.rules)), None)

    def is_old(self, record: StoredTable) -> bool:
        return self.current(record.game).rules != record.rules

    def fault(self, offer: OfferedGame) -> str | None:
        """Return what is wrong with the latest edit to a game, if anything is."""
        return self._faults.get(offer.source)

    def refresh(self) -> bool:
        """Load the games whose files have changed, and return whether there were any."""
        edited = [source for source, read in self._watched.items() if file_reads.outdated(read)]
        for source in edited:
            self._reload(self._current[source])
        return bool(edited)

    def _reload(self, old: OfferedGame) -> None:
        source, name = old.source, Path(old.source).name
        old.files.edited()
        before = _states(self._watched[source])
        with file_reads.recording() as read:
            try:
                with limits.rules_time_limit():
                    new = old.reloaded()
                self._check(old, new)
            except (Exception, SystemExit) as error:
                reason = str(error) if isinstance(error, UserError) else explain(error)
                self._faults[source] = _without_folders(reason, [*before, source])
                self._watched[source] = _states(read | _files_in(error)) | before
                _log.error("The last version of %s that worked stays on offer: %s", name, reason)
                return
        self._faults.pop(source, None)
        self._earlier.appendleft(old)
        self._current[source], self._watched[source] = new, new.files.read
        _log.warning("Loaded %s again. New tables use it as it now is.", name)

    def _check(self, old: OfferedGame, new: OfferedGame) -> None:
        if new.trial_fault and not old.trial_fault:
            raise UserError(f"a trial game failed: {new.trial_fault}")
        if any(other.name == new.name and other is not old for other in self):
            raise UserError(f"two of the games are called {quote(new.name)}")


def _states(read: ReadRecord) -> ReadRecord:
    """Return the same files as they are now."""
    return {path: FileState(file_reads.state_of(path)) for path in read if not read[path].written}


def _files_in(error: BaseException | None) -> ReadRecord:
    """Return the user's files that an error came through. One that fails to run is in no record."""
    files = []
    while error is not None:
        files += [file for file, _ in lines_of(error)]
        files += [error.filename] if isinstance(error, SyntaxError) and error.filename else []
        error = error.__cause__
    return {file: FileState(file_reads.PRESENT) for file in files if file_reads.is_users(file)}


def _without_folders(text: str, paths: Iterable[str]) -> str:
    """Players are shown the text, and need not learn where the operator keeps things."""
    folders = {str(Path(path).parent) + os.sep for path in paths if Path(path).parent.name}
    for folder in sorted(folders, key=len, reverse=True):
        text = text.replace(folder, "")
    return text
