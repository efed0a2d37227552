"""The routes."""

from __future__ import annotations

import asyncio
import contextlib
import sqlite3
from collections.abc import AsyncIterator, Sequence
from pathlib import Path

from fastapi import FastAPI, Request, WebSocket
from fastapi.responses import FileResponse, JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from cardlab.web import daily, limits
from cardlab.web.auth import OriginCheck, greet, player_of
from cardlab.web.connection import Connection
from cardlab.web.limits import RateLimit, Refusal
from cardlab.web.messages import MESSAGE, ORDER, parse
from cardlab.web.table_registry import LiveTable, TableRegistry

STATIC = Path(__file__).parent / "static"
_GAME_FILES = ("table.js", "table.css")
_ADDRESSES_KEPT = 10_000


def make_app(hall: TableRegistry, origins: Sequence[str] = ()) -> FastAPI:
    @contextlib.asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        keeping = asyncio.create_task(hall.keep())
        yield
        keeping.cancel()
        await asyncio.wait([keeping])

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.add_middleware(OriginCheck, origins=origins)
    games = [offer.describe() for offer in hall.offers.values()]
    allowances: dict[str, RateLimit] = {}
    lines: set[Connection] = set()

    def ration(request: Request) -> None:
        if len(allowances) > _ADDRESSES_KEPT:
            del allowances[next(iter(allowances))]
        address = request.client.host if request.client else ""
        if not allowances.setdefault(address, RateLimit(*limits.REQUEST_RATE)).spend():
            raise Refusal("too many requests from your address; wait a moment", 429)

    @app.exception_handler(Refusal)
    async def refuse(_: Request, refusal: Refusal) -> Response:
        return JSONResponse({"reason": str(refusal)}, refusal.status)

    @app.exception_handler(sqlite3.Error)
    async def fail(request: Request, error: sqlite3.Error) -> Response:
        return await refuse(request, limits.failure("the store", error))

    @app.get("/health")
    async def health() -> Response:
        return JSONResponse({"ok": True})

    @app.get("/api/menu")
    async def menu(request: Request) -> Response:
        tables = []
        with contextlib.suppress(Refusal):
            tables = hall.tables_of(player_of(request))
        response = JSONResponse({"games": games, "tables": tables})
        greet(request, response)
        return response

    @app.get("/api/daily")
    async def standings(request: Request, game: str = "", day: str | None = None) -> Response:
        return JSONResponse(daily.standings(hall.store, hall.offer(game), day, player_of(request)))

    @app.post("/api/tables")
    async def open_table(request: Request) -> Response:
        ration(request)
        player, body = player_of(request), b""
        with contextlib.suppress(ClientDisconnect):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limits.MESSAGE_BYTES:
                    break
        return JSONResponse({"id": hall.open(parse(ORDER, body), player)})

    @app.get("/api/tables/{table}/replay")
    async def replay(request: Request, table: str) -> Response:
        ration(request)
        return JSONResponse(await hall.replay(table, player_of(request)))

    @app.websocket("/api/tables/{table}/socket")
    async def attend(socket: WebSocket, table: str) -> None:
        await socket.accept()
        line = Connection(socket)
        delivering = asyncio.create_task(line.deliver())
        lines.add(line)
        try:
            if len(lines) > limits.CONNECTIONS:
                raise Refusal("this server is full; try again later")
            line.player = player_of(socket)
            await _converse(hall, hall.wake(table), line)
        except Refusal as refusal:
            line.close(str(refusal))
        except Exception as error:
            line.close(str(limits.failure(f"table {table}", error)))
        finally:
            lines.remove(line)
        await delivering

    @app.get("/games/{game}/{name}")
    async def game_file(game: str, name: str) -> Response:
        folder = hall.offer(game).table.folder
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


async def _converse(hall: TableRegistry, awake: LiveTable, line: Connection) -> None:
    room = awake.room
    try:
        room.enter(line)
        async for text in line.messages():
            try:
                hall.hear(awake, line, parse(MESSAGE, text))
            except Refusal as refusal:
                line.refuse(refusal)
            except sqlite3.Error as error:
                line.refuse(room.failure(error))
    finally:
        room.leave(line)
