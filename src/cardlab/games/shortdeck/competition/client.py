"""Requests that end by a deadline, however slowly the other side answers."""

from __future__ import annotations

import http.client
import io
import json
import socket
import time
from typing import Any
from urllib.parse import urlsplit

from cardlab.core.errors import one_line, quote
from cardlab.extensions.contest import RequestTimeout
from cardlab.games.shortdeck.competition.request_writer import MOST_BYTES, TOKEN_HEADER


class ReplyError(Exception):
    """A server gave no reply that the rules accept."""


class _Reader(io.RawIOBase):
    """A socket's time-out is for each read, so a reply that comes in drips would never meet it."""

    def __init__(self, link: socket.socket, deadline: float) -> None:
        self._link, self._deadline = link, deadline
        self._file = link.makefile("rb", 0)  # which keeps the socket open while it is

    def makefile(self, mode: str) -> io.BufferedReader:
        return io.BufferedReader(self)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        self._link.settimeout(_left(self._deadline))
        return self._file.readinto(buffer)

    def close(self) -> None:
        self._file.close()
        super().close()


class Client:
    """Keeps one connection alive, and makes another after any failure."""

    def __init__(self, url: str, token: str) -> None:
        parts = urlsplit(url)
        kind = (
            http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
        )
        self._connection = kind(parts.hostname or "", parts.port or kind.default_port)
        self._prefix = parts.path.rstrip("/")
        self._headers = {"Content-Type": "application/json"} | (
            {TOKEN_HEADER: token} if token else {}
        )

    def request(self, path: str, body: object, seconds: float) -> dict[str, Any]:
        """Return the reply to a request. Raise `RequestTimeout` if it takes over `seconds`."""
        try:
            status, data = self._exchange(
                path, json.dumps(body).encode(), time.monotonic() + seconds
            )
        except TimeoutError:
            self.close()
            raise RequestTimeout from None
        except (OSError, ValueError, http.client.HTTPException) as error:
            self.close()
            raise ReplyError(f"the connection was lost at {path} ({one_line(error)})") from None
        if len(data) > MOST_BYTES:
            self.close()
            raise ReplyError(f"the reply to {path} is over {MOST_BYTES:,} bytes")
        text = quote(data[:200].decode(errors="replace"))
        if status != http.client.OK:
            raise ReplyError(f"the reply to {path} has status {status}: {text}")
        try:
            reply = json.loads(data)
        except (ValueError, RecursionError):
            reply = None
        if not isinstance(reply, dict):
            raise ReplyError(f"the reply to {path} is not a JSON object: {text}")
        return reply

    def reach(self, seconds: float) -> None:
        """Raise `OSError` unless something takes a connection."""
        self.close()
        self._connection.timeout = seconds
        self._connection.connect()
        self.close()

    def close(self) -> None:
        self._connection.close()

    def _exchange(self, path: str, data: bytes, deadline: float) -> tuple[int, bytes]:
        connection: Any = self._connection
        connection.timeout = _left(deadline)
        if connection.sock is not None:
            connection.sock.settimeout(connection.timeout)
        connection.response_class = lambda link, **options: http.client.HTTPResponse(
            _Reader(link, deadline),  # type: ignore[arg-type]
            **options,
        )
        connection.request("POST", self._prefix + path, data, self._headers)
        with connection.getresponse() as response:
            return response.status, response.read(MOST_BYTES + 1)


def _left(deadline: float) -> float:
    seconds = deadline - time.monotonic()
    if seconds <= 0:
        raise TimeoutError
    return seconds
