"""Run the web table until it is interrupted."""

from __future__ import annotations

import contextlib
import gc
import os
import socket
from collections.abc import Callable, Sequence
from pathlib import Path

import uvicorn

from cardlab.core.errors import UserError
from cardlab.web import limits, store
from cardlab.web.app import make_app
from cardlab.web.catalog import OfferedGame
from cardlab.web.lobby.addresses import Addresses
from cardlab.web.table_registry import TableRegistry


def serve(
    offers: dict[str, OfferedGame],
    folder: Path,
    host: str,
    port: int,
    origins: Sequence[str],
    timing: limits.Timing,
    announce: Callable[[Sequence[str]], None],
) -> None:
    """`announce` is given lines that say where the table is, once browsers can connect."""
    with _listener(host, port) as listener, contextlib.ExitStack() as stack:
        addresses = Addresses.of(host, listener.getsockname()[1], origins)
        kept = stack.enter_context(store.opened(folder))
        config = uvicorn.Config(
            make_app(TableRegistry(offers, kept, timing), addresses),
            ws="websockets-sansio",
            ws_max_size=limits.FRAME_BYTES,
            ws_per_message_deflate=False,  # it would take more memory than all else at a table
            ws_ping_interval=limits.PING_SECONDS[0],
            ws_ping_timeout=limits.PING_SECONDS[1],
            log_level="warning",
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        _allow_connections()
        gc.freeze()  # or each full collection would stop every table to walk the imports
        announce(addresses.lines())
        uvicorn.Server(config).run([listener])


def _allow_connections() -> None:
    """A process may often open only 1,024 files, until it asks for more."""
    try:
        import resource
    except ImportError:  # Windows has no such limit to raise
        return
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * limits.CONNECTIONS
    if 0 <= allowed < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (most if 0 <= most < wanted else wanted, most))


def _listener(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=limits.CONNECTIONS)
    except (OSError, TypeError) as error:
        number = getattr(error, "errno", None) or 0
        reason = os.strerror(number) if number > 0 else "there is no such host"
        raise UserError(f"cannot listen on {host}, port {port}: {reason}") from None
    # asyncio sets this only on sockets that it has made. Without it a frame can wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener
