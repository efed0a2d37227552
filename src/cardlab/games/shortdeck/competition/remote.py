"""Someone else's bot server as a bot: this end is the judge's."""

from __future__ import annotations

import os
from typing import Any

from cardlab.core.errors import UserError, quote
from cardlab.core.options import Option
from cardlab.core.state import View
from cardlab.extensions.contest import ExternalBot
from cardlab.games.shortdeck.competition import entries, request_writer
from cardlab.games.shortdeck.competition.client import Client, ReplyError
from cardlab.games.shortdeck.constants import ACTION_NAMES

_MOST_COMPLAINTS = 100
_CONNECT_SECONDS = 5.0


class Remote(ExternalBot):
    """A subclass says where the server is. Outside the arena, the first move begins a half."""

    PARAMETERS = (
        Option("address", "", about="a URL, or a folder with an agent.py"),
        Option("digest", "", about="a hash of the folder's files"),
    )

    def __init__(self) -> None:
        self.client: Client | None = None
        self._results: list[dict[str, Any]] = []
        self._complaints: list[str] = []

    def open_half(self, deals: int) -> None:
        self._post("/new-half", {"config": request_writer.config(self.game, deals)})

    def act(self, view: View) -> int:
        if self.client is None:
            self.connect()
            self.open_half(self.game.block_deals)
        results, self._results = self._results, []
        reply = self._post(
            "/act", {"observation": request_writer.observation(view), "hand_results": results}
        )
        action = reply.get("action")
        if isinstance(action, str) and action in ACTION_NAMES:
            return ACTION_NAMES.index(action)
        if type(action) is int and 0 <= action < len(ACTION_NAMES):
            return action
        raise ReplyError(f"{quote(action)} is no action" if "action" in reply else "no action")

    def on_end(self, view: View) -> None:
        self._results.append(request_writer.result(view))

    def close_half(self) -> None:
        results, self._results = self._results, []
        if results:
            self._post("/hand-end", {"results": results})

    def complaints(self) -> list[str]:
        found, self._complaints = self._complaints, []
        return found

    def disconnect(self, sound: bool) -> None:
        if self.client is not None:
            self.client.close()

    def _post(self, path: str, body: object) -> dict[str, Any]:
        assert self.client is not None
        reply = self.client.request(path, body, self.patience)
        errors = reply.get("hand_end_errors")
        if isinstance(errors, list):
            self._complaints += map(quote, errors[:_MOST_COMPLAINTS])
        return reply


class AtUrl(Remote):
    def connect(self) -> None:
        self.client = Client(self.params["address"], os.environ.get("AGENT_TOKEN", ""))

    def look_for(self) -> None:
        try:
            Client(self.params["address"], "").reach(_CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            raise UserError(f"nothing answers at {self.params['address']}: {reason}") from None

    @classmethod
    def exclusive(cls) -> bool:
        return True


class InFolder(Remote):
    _entry: entries.EntryServer | None = None

    def connect(self) -> None:
        self._entry = entries.acquire(self.params["address"])
        self.client = Client(self._entry.url, self._entry.token)

    def look_for(self) -> None:
        try:
            entries.release(entries.acquire(self.params["address"]), sound=True)
        except (entries.StartError, OSError) as error:
            hint = "; a .venv in its folder is used if there is one" * ("No module" in str(error))
            raise UserError(f"cannot start {self.params['address']}: {error}{hint}") from None

    def disconnect(self, sound: bool) -> None:
        super().disconnect(sound)
        if self._entry is not None:
            entries.release(self._entry, sound)
            self._entry = None

    @classmethod
    def release(cls) -> None:
        entries.stop_all()
