"""The daily challenge: one deal and one opponent for everyone, each day by UTC.

Each version of a game's rules has a challenge of its own, since their scores cannot be compared.
"""

from __future__ import annotations

import hmac
import math
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

from cardlab.core.options import Value
from cardlab.extensions.web_table import signed
from cardlab.web import limits
from cardlab.web.catalog import OfferedGame
from cardlab.web.limits import Refusal
from cardlab.web.store import Challenge, DailyResult, TableStore

# What a payoff may be, given a player's own score on the table and the other teams' scores.
_MEANINGS: tuple[tuple[str, Callable[[float, Sequence[float]], float]], ...] = (
    ("score", lambda own, _: own),
    ("penalty", lambda own, _: -own),
    ("lead", lambda own, rivals: own - max(rivals, default=math.nan)),
    ("lead", lambda own, rivals: min(rivals, default=math.nan) - own),
    ("lead", lambda own, rivals: own - _mean(rivals)),
    ("lead", lambda own, rivals: _mean(rivals) - own),
)


class DailyTerms(NamedTuple):
    bot: str
    seed: str
    settings: dict[str, Value]
    games: int
    seats: int


def today() -> str:
    return datetime.now(UTC).date().isoformat()


def challenge(offer: OfferedGame, day: str) -> Challenge:
    return Challenge.of(day, offer.name, offer.rules, offer.setup(None, None)[0])


def seed(secret: bytes, of: Challenge) -> str:
    """Return a challenge's seed, which only a holder of the server's secret can work out."""
    return hmac.digest(secret, " ".join(of).encode(), "sha256").hex()


def terms(store: TableStore, offer: OfferedGame, day: str) -> DailyTerms:
    """Once someone has begun a challenge its terms stand, even if cardlab is upgraded."""
    wanted = challenge(offer, day)
    if first := store.daily_table(wanted):
        return DailyTerms(first.bot, first.seed, first.settings, first.games, len(first.people))
    bot = offer.usual_bots[date.fromisoformat(day).toordinal() % len(offer.usual_bots)]
    return DailyTerms(bot, seed(store.secret, wanted), *offer.setup(None, None))


def standings(
    store: TableStore, offer: OfferedGame, day: str | None, player: str
) -> dict[str, Any]:
    """Return a day's leaders and a player's own try, and then the same under any other rules."""
    try:
        day = date.fromisoformat(day or today()).isoformat()
    except ValueError:
        raise Refusal("a day is written as 2030-12-31") from None
    current, played = challenge(offer, day), store.daily_challenges(day, offer.name)
    shown = current if day == today() or current in played or not played else played[0]
    bot = terms(store, offer, day).bot
    board = leaderboard(store.daily_results(shown), player)
    return board | {
        "day": day,
        "today": today(),
        "bot": bot,
        "table": store.daily_try(shown, player),
        "old_rules": shown != current and bool(shown.rules),
        "share": board["own"] and _share(offer, day, bot, board),
        "earlier": [leaderboard(store.daily_results(c), player) for c in played if c != shown],
    }


def leaderboard(results: Sequence[DailyResult], player: str) -> dict[str, Any]:
    """Return the leaders, and the `meaning` of their payoffs, worked out from their scores."""
    rows: list[dict[str, Any]] = [
        {"place": each.place, "name": each.name, "score": each.score, "marks": each.marks}
        | {"you": each.player == player, "scores": each.result and _team_scores(each.result)}
        for each in results
    ]
    known = [row for row in rows if row["scores"]]
    fitting = (
        meaning
        for meaning, payoff in _MEANINGS
        if known
        and all(
            math.isclose(payoff(row["scores"][0], row["scores"][1:]), row["score"], abs_tol=1e-6)
            for row in known
        )
    )
    return {
        "players": len(rows),
        "leaders": rows[: limits.LEADERS],
        "own": next((row for row in rows if row["you"]), None),
        "meaning": next(fitting, "payoff"),
    }


def _team_scores(result: dict[str, Any]) -> list[float]:
    """Return each team's last score on the table, the player's own first."""
    scores = result["scores"]
    return [scores[team[0]] for team in result["teams"]] if result["teams"] else list(scores)


def _mean(values: Sequence[float]) -> float:
    return sum(values) / len(values) if values else math.nan


def _share(offer: OfferedGame, day: str, bot: str, board: dict[str, Any]) -> str:
    own, unit, rival = board["own"], offer.table.unit, bot.title()
    score, scores = own["score"], own["scores"] or []
    size = f"{round(abs(score), 2):g} {unit}"
    versus = "with" if len(scores) == 1 else "against"
    words = {
        "score": f"{signed(score)} {unit} {versus} {rival}",
        "penalty": f"{round(-score, 2):zg} penalty {unit} {versus} {rival}",
        "payoff": f"a payoff of {signed(score)} {versus} {rival}",
        "lead": f"{size} {'ahead of' if score > 0 else 'behind'} {rival}"
        if score
        else f"level with {rival}",
    }[board["meaning"]]
    if board["meaning"] == "lead" and scores:
        words += f" ({scores[0]:g} to {', '.join(f'{other:g}' for other in scores[1:])})"
    return f"{offer.table.title} daily, {day}: {words} {own['marks']}"
