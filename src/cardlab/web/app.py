"""The routes."""

from __future__ import annotations

import asyncio
import contextlib
import sqlite3
from collections.abc import AsyncIterator
from pathlib import Path

from fastapi import FastAPI, Request, WebSocket
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from cardlab.web import limits
from cardlab.web.auth import OriginCheck, player_of, set_player_cookie
from cardlab.web.connection import Connection
from cardlab.web.limits import RateLimit, Refusal
from cardlab.web.lobby import daily
from cardlab.web.lobby.addresses import Addresses
from cardlab.web.messages import MESSAGE, NEW_TABLE, parse
from cardlab.web.rules_text import rules_text
from cardlab.web.table_registry import LiveTable, RulesChanged, TableRegistry

STATIC = Path(__file__).parent / "static"
_GAME_FILES = ("table.js", "table.css")
_ADDRESSES_KEPT = 10_000


def make_app(registry: TableRegistry, addresses: Addresses) -> FastAPI:
    @contextlib.asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        maintenance = asyncio.create_task(registry.maintain())
        yield
        maintenance.cancel()
        await asyncio.wait([maintenance])

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.add_middleware(OriginCheck, origins=[addresses.own, *addresses.origins])
    rate_limits: dict[str, RateLimit] = {}
    connections: set[Connection] = set()

    def limit_rate(request: Request) -> None:
        if len(rate_limits) > _ADDRESSES_KEPT:
            del rate_limits[next(iter(rate_limits))]
        address = request.client.host if request.client else ""
        if not rate_limits.setdefault(address, RateLimit(*limits.REQUEST_RATE)).spend():
            raise Refusal("too many requests from your address; wait a moment", 429)

    @app.exception_handler(Refusal)
    async def refuse(_: Request, refusal: Refusal) -> Response:
        return JSONResponse({"reason": str(refusal)}, refusal.status)

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return await refuse(request, Refusal(f"malformed {first['loc'][-1]}: {first['msg']}"))

    @app.exception_handler(sqlite3.Error)
    async def fail(request: Request, error: sqlite3.Error) -> Response:
        return await refuse(request, limits.failure("the store", error))

    @app.get("/health")
    async def health() -> Response:
        return JSONResponse({"ok": True})

    @app.get("/api/menu")
    async def menu(request: Request) -> Response:
        registry.take_edits()
        tables, versions = [], registry.versions
        with contextlib.suppress(Refusal):
            tables = await registry.lists.of(player_of(request))
        games = [offer.describe() | {"broken_edit": versions.fault(offer)} for offer in versions]
        places = {"shared": next(iter(addresses.shared), None), "origins": addresses.origins}
        response = JSONResponse({"games": games, "tables": tables, "addresses": places})
        set_player_cookie(request, response)
        return response

    @app.get("/api/daily")
    async def standings(request: Request, game: str = "", day: str | None = None) -> Response:
        return JSONResponse(
            daily.standings(registry.store, registry.offer(game), day, player_of(request))
        )

    @app.get("/api/rules")
    async def rules(
        game: str = "", table: str = "", length: int | None = None, seats: int | None = None
    ) -> Response:
        if table:  # which keeps its rules, though the game may since have been edited
            room = registry.load(table).room
            return JSONResponse(rules_text(room.table, room.record.games))
        offer = registry.offer(game)
        settings, games, _ = offer.setup(length, seats)
        return JSONResponse(rules_text(offer.table_with(settings), games))

    @app.post("/api/tables")
    async def open_table(request: Request) -> Response:
        limit_rate(request)
        player, body = player_of(request), b""
        with contextlib.suppress(ClientDisconnect):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limits.MESSAGE_BYTES:
                    break
        return JSONResponse({"id": registry.open(parse(NEW_TABLE, body), player)})

    @app.post("/api/tables/{table}/rematch")
    async def rematch(request: Request, table: str) -> Response:
        limit_rate(request)
        return JSONResponse({"id": registry.rematch(table, player_of(request))})

    @app.delete("/api/tables/{table}")
    async def remove(request: Request, table: str) -> Response:
        registry.remove(table, player_of(request))
        return JSONResponse({"id": table})

    @app.get("/api/tables/{table}/replay")
    async def replay(request: Request, table: str) -> Response:
        limit_rate(request)
        return JSONResponse(await registry.replay(table, player_of(request)))

    @app.websocket("/api/tables/{table}/socket")
    async def table_socket(socket: WebSocket, table: str) -> None:
        await socket.accept()
        connection = Connection(socket)
        sending = asyncio.create_task(connection.send_queued())
        connections.add(connection)
        try:
            if len(connections) > limits.CONNECTIONS:
                raise Refusal("this server is full; try again later")
            connection.player = player_of(socket)
            await _handle_messages(registry, registry.load(table), connection)
        except RulesChanged as refusal:
            connection.close(str(refusal), table=registry.lists.entry(table, connection.player))
        except Refusal as refusal:
            connection.close(str(refusal))
        except Exception as error:
            connection.close(str(limits.failure(f"table {table}", error)))
        finally:
            connections.remove(connection)
        await sending

    @app.get("/games/{game}/{name}")
    async def game_file(game: str, name: str) -> Response:
        folder = registry.offer(game).table.folder
        if folder is None or name not in _GAME_FILES:
            raise Refusal("there is no such file", 404)
        return FileResponse(folder / name)

    app.mount("/", _Pages(directory=STATIC, html=True))
    return app


class _Pages(StaticFiles):
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":  # which `StaticFiles` would meet with a traceback
            await send({"type": "websocket.close"})
        else:
            await super().__call__(scope, receive, send)


async def _handle_messages(
    registry: TableRegistry, live: LiveTable, connection: Connection
) -> None:
    room = live.room
    try:
        room.enter(connection)
        async for text in connection.messages():
            try:
                registry.handle(live, connection, parse(MESSAGE, text))
            except Refusal as refusal:
                connection.refuse(refusal)
            except sqlite3.Error as error:
                connection.refuse(room.failure(error))
    finally:
        room.leave(connection)
