"""Who may talk to the server: its own pages, and players who hold a token."""

from __future__ import annotations

import hashlib
import ipaddress
import re
import secrets
from collections.abc import Sequence
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cardlab.core.errors import UserError, quote
from cardlab.web.limits import Refusal

COOKIE = "cardlab_player"
_TOKEN = re.compile(r"[\w-]{43}", re.ASCII)
_COOKIE_SECONDS = 400 * 86_400  # the longest that browsers allow
_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; base-uri 'none'; frame-ancestors 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"private, no-cache"),
]


def player_of(connection: HTTPConnection) -> str:
    """Return who is asking. Only a hash of a token is ever stored."""
    token = connection.cookies.get(COOKIE, "")
    if not _TOKEN.fullmatch(token):
        raise Refusal("your seat is held by a cookie; allow it, and reload the page", 401)
    return hashlib.sha256(token.encode()).hexdigest()


def set_player_cookie(connection: HTTPConnection, response: Response) -> None:
    """Give a browser a token, or renew the one that it has."""
    token = connection.cookies.get(COOKIE, "")
    response.set_cookie(
        COOKIE,
        token if _TOKEN.fullmatch(token) else secrets.token_urlsafe(32),
        _COOKIE_SECONDS,
        secure=connection.url.scheme == "https",
        httponly=True,
        samesite="strict",
    )


def normal_origin(text: str) -> str:
    """Return an address that the operator gave as a browser would send it."""
    try:
        parts = urlsplit(text.strip().lower())
        usual = {"http": 80, "https": 443}.get(parts.scheme)
        if usual and parts.hostname:
            place = parts.netloc.removesuffix(f":{usual}") if parts.port else parts.netloc
            return f"{parts.scheme}://{place}"
    except ValueError:
        pass
    raise UserError(f"--origin takes an address such as https://cards.example, not {quote(text)}")


class OriginCheck:
    """Refuses other sites' pages, and names that a stranger may have pointed at this machine."""

    def __init__(self, app: ASGIApp, origins: Sequence[str]) -> None:
        self._app, self._origins = app, origins
        self._names = {"localhost", *(urlsplit(origin).hostname for origin in origins)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        reason = None if scope["type"] == "lifespan" else self._refusal(Headers(scope=scope))
        if reason is None:
            await self._app(scope, receive, send_with_headers if scope["type"] == "http" else send)
        elif scope["type"] == "http":
            await JSONResponse({"reason": reason}, 403)(scope, receive, send_with_headers)
        else:
            await send({"type": "websocket.close"})

    def _refusal(self, headers: Headers) -> str | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if name not in self._names:
                ipaddress.ip_address(name)
        except ValueError:
            return "this server does not answer to that name; start it with --origin"
        if origin in (None, f"http://{host}", f"https://{host}", *self._origins):
            return None
        return "requests from other sites are refused"
