"""The bot server. It needs the standard library alone, so that a packed bot starts quickly."""

from __future__ import annotations

import contextlib
import gc
import hmac
import json
import os
import socket
import socketserver
import sys
import threading
from collections.abc import Callable, Iterator
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any

from cardlab.core.errors import UserError, quote
from cardlab.formats.model_file import each_read_once
from cardlab.games.shortdeck.competition.agent import Agent, BotError, Json
from cardlab.games.shortdeck.competition.request_writer import MOST_BYTES, TOKEN_HEADER
from cardlab.loading.bot_specs import parse_spec
from cardlab.loading.games import load_game

LOOPBACK = "127.0.0.1"

_USUAL_PORT = 8000
_BODY_SECONDS = 5.0  # of silence within a request; between requests there is no limit
_MOST_DRAINED = 64 * MOST_BYTES


class _Refused(Exception):  # noqa: N818
    def __init__(self, status: HTTPStatus, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class Server(socketserver.ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True

    def __init__(self, address: tuple[str, int], agent: Agent, names: Json, token: str) -> None:
        self.routes: dict[str, Callable[[Json], Json]] = {
            "/new-half": agent.new_half,
            "/act": agent.act,
            "/hand-end": agent.hand_end,
        }
        self.names, self.token = names, token.encode()
        self.turn = threading.Lock()
        self.address_family = socket.AF_INET6 if ":" in address[0] else socket.AF_INET
        super().__init__(address, _Handler)

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # the judge may close a connection at any time
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = default_request_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        if self.path == "/":
            self._reply(HTTPStatus.OK, self.server.names)
        else:
            known = self.path in self.server.routes
            self.send_error(HTTPStatus.METHOD_NOT_ALLOWED if known else HTTPStatus.NOT_FOUND)

    def do_POST(self) -> None:
        try:
            self._reply(HTTPStatus.OK, self._answer(self._body()))
        except _Refused as refusal:
            self._reply(refusal.status, {"error": str(refusal)})
        except UserError as error:
            self._reply(HTTPStatus.BAD_REQUEST, {"error": str(error)})
        except BotError as error:
            print(f"the bot failed: {error}", file=sys.stderr)
            self._reply(HTTPStatus.INTERNAL_SERVER_ERROR, {"error": str(error)})

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        # The base class blames itself, with a 5xx, for a method or version that it does not know.
        status = {501: HTTPStatus.METHOD_NOT_ALLOWED, 505: HTTPStatus.BAD_REQUEST}.get(code)
        self.close_connection = True
        self._reply(status or HTTPStatus(code), {"error": message or HTTPStatus(code).phrase})

    def log_message(self, format: str, *args: Any) -> None:  # noqa: A002
        """Say nothing: a line for each request would be charged to the bank."""

    def _answer(self, data: bytes) -> Json:
        server = self.server
        given = self.headers.get(TOKEN_HEADER, "").encode("latin-1", "replace")
        if server.token and not hmac.compare_digest(given, server.token):
            raise _Refused(HTTPStatus.UNAUTHORIZED, f"{TOKEN_HEADER} is missing or wrong")
        if self.path not in server.routes:
            raise _Refused(HTTPStatus.NOT_FOUND, f"there is nothing at {quote(self.path)}")
        try:
            body = json.loads(data)
        except (ValueError, RecursionError):
            raise UserError("the body is not JSON") from None
        if not isinstance(body, dict):
            raise UserError("the body must be a JSON object")
        with server.turn:
            return server.routes[self.path](body)

    def _body(self) -> bytes:
        """Read the request's body. If that cannot be done, the connection is of no more use."""
        keep, self.close_connection = not self.close_connection, True
        length = self.headers.get("Content-Length", "").strip()
        if not (length.isascii() and length.isdecimal() and len(length) < 20):
            raise _Refused(HTTPStatus.LENGTH_REQUIRED, "Content-Length must give the body's size")
        if int(length) > MOST_BYTES:
            raise _Refused(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"over {MOST_BYTES:,} bytes")
        self.connection.settimeout(_BODY_SECONDS)
        try:
            data = self.rfile.read(int(length))
        except TimeoutError:
            raise _Refused(HTTPStatus.REQUEST_TIMEOUT, "the body stopped short") from None
        self.connection.settimeout(None)
        self.close_connection = not keep
        return data

    def _reply(self, status: HTTPStatus, body: Json) -> None:
        data = json.dumps(body).encode()
        head = (
            f"HTTP/1.1 {status.value} {status.phrase}\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(data)}\r\n" + "Connection: close\r\n" * self.close_connection
        )
        self.wfile.write(f"{head}\r\n".encode() + data)
        if self.close_connection and status != HTTPStatus.OK:
            self._drain()

    def _drain(self) -> None:
        """Closing with bytes unread would reset the connection, and lose the reply with it."""
        with contextlib.suppress(OSError):
            self.connection.shutdown(socket.SHUT_WR)
            self.connection.settimeout(1)
            for _ in range(_MOST_DRAINED >> 16):
                if not self.connection.recv(1 << 16):
                    break


@contextlib.contextmanager
def _few_collections() -> Iterator[None]:
    """Starting makes many objects that last. No collection need look at them, now or later."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
        gc.freeze()
    finally:
        gc.set_threshold(*usual)


@each_read_once()
def serve(
    bot: str,
    settings: dict[str, Any],
    host: str = LOOPBACK,
    port: int | str | None = None,
    participant: str = "cardlab",
    name: str | None = None,
) -> None:
    """Answer the judge until interrupted. The port is `port`, or else that in PORT, or 8000."""
    chosen = str(os.environ.get("PORT", "") if port is None else port).strip() or str(_USUAL_PORT)
    if not (chosen.isascii() and chosen.isdecimal() and len(chosen) < 6 and int(chosen) < 2**16):
        raise UserError(f"a port is a number from 0 to 65535, not {quote(chosen)}")
    with _few_collections():
        game = load_game("shortdeck", **settings)
        spec = parse_spec(game, bot)
        if spec.is_external:
            raise UserError(f"{spec.name} is a server already")
        agent = Agent(game, spec)
    names = {"participant": participant, "agent_name": name or spec.name}
    try:
        server = Server((host, int(chosen)), agent, names, os.environ.get("AGENT_TOKEN", ""))
    except (OSError, TypeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise UserError(f"cannot listen on {host} port {chosen}: {reason}") from None
    with server, contextlib.suppress(KeyboardInterrupt):
        where = f"[{host}]" if ":" in host else host
        print(f"{spec.name} is at http://{where}:{server.server_address[1]}", flush=True)
        server.serve_forever()
