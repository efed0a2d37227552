"""One browser's connection to a table."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import AsyncIterator
from typing import Any

from fastapi import WebSocket, WebSocketDisconnect
from pydantic_core import to_json

from cardlab.web import limits

_FINAL = 4000
"""The closing code after which a browser does not reconnect."""
_TRY_AGAIN = 1013


class Connection:
    """Frames wait in a queue, so that a slow browser holds up nobody else."""

    def __init__(self, socket: WebSocket) -> None:
        self.player = ""
        self._socket = socket
        self._unsent: asyncio.Queue[str | int] = asyncio.Queue()
        self._rate_limit = limits.RateLimit(*limits.MESSAGE_RATE)
        self._closing = False

    def send(self, frame: dict[str, Any]) -> None:
        if self._unsent.qsize() >= limits.UNSENT_FRAMES:
            self._end(_TRY_AGAIN)
        elif not self._closing:
            self._unsent.put_nowait(to_json(frame, inf_nan_mode="null").decode())

    def refuse(self, refusal: limits.Refusal) -> None:
        self.send({"type": "refused", "reason": str(refusal)})

    def close(self, reason: str, **details: Any) -> None:
        self.send({"type": "closed", "reason": reason} | details)
        self._end(_FINAL)

    async def messages(self) -> AsyncIterator[str | bytes]:
        while not self._closing:
            event = await self._socket.receive()
            if event["type"] != "websocket.receive":
                self._end(_TRY_AGAIN)
            elif self._rate_limit.spend():
                yield event.get("text") or event.get("bytes") or ""
            else:
                self.close(f"too many messages: at most {limits.MESSAGE_RATE[0]:g} a second")

    async def send_queued(self) -> None:
        """Send the frames, until the connection is closed at either end."""
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):
            while isinstance(item := await self._unsent.get(), str):
                await self._socket.send_text(item)
            await self._socket.close(item)

    def _end(self, code: int) -> None:
        if not self._closing:
            self._closing = True
            self._unsent.put_nowait(code)
