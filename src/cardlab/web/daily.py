"""The daily challenge: one deal and one opponent for everyone, each day by UTC."""

from __future__ import annotations

import hmac
from datetime import UTC, date, datetime
from typing import Any

from cardlab.extensions.web_table import signed
from cardlab.web import limits
from cardlab.web.catalog import OfferedGame
from cardlab.web.limits import Refusal
from cardlab.web.store import TableStore


def today() -> str:
    return datetime.now(UTC).date().isoformat()


def seed(secret: bytes, game: str, day: str) -> str:
    """Return a day's seed, which only a holder of the server's secret can work out."""
    return hmac.digest(secret, f"{game} {day}".encode(), "sha256").hex()


def opponent(offer: OfferedGame, day: str) -> str:
    return offer.usual_bots[date.fromisoformat(day).toordinal() % len(offer.usual_bots)]


def standings(
    store: TableStore, offer: OfferedGame, day: str | None, player: str
) -> dict[str, Any]:
    """Return a day's leaders, and a player's own try."""
    try:
        day = date.fromisoformat(day or today()).isoformat()
    except ValueError:
        raise Refusal("a day is written as 2030-12-31") from None
    rows: list[dict[str, Any]] = [
        {"place": place, "name": name, "score": score, "marks": marks, "you": who == player}
        for place, who, name, score, marks in store.daily_results(day, offer.name)
    ]
    own = next((row for row in rows if row["you"]), None)
    bot, table = opponent(offer, day), offer.table
    share = own and (
        f"{table.title} daily, {day}: {signed(own['score'])} {table.unit} against {bot.title()}"
        f" {own['marks']}"
    )
    return {
        "day": day,
        "today": today(),
        "bot": bot,
        "players": len(rows),
        "leaders": rows[: limits.LEADERS],
        "own": own,
        "table": store.daily_try(day, offer.name, player),
        "share": share,
    }
