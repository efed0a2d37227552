"""The command `rate`, as a function."""

from __future__ import annotations

import contextlib
import csv as csv_format
import functools
import io
import itertools
import logging
import math
import os
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from cardlab.api.option_help import explained
from cardlab.api.run import File, Folder, whole
from cardlab.core.errors import UserError
from cardlab.core.game import RANDOM
from cardlab.formats.files import expanded, is_folder, replace_file
from cardlab.result_files.cells import folded
from cardlab.result_files.reader import read_results
from cardlab.result_files.win_counts import Results
from cardlab.results.tally import JsonRecord
from cardlab.runs.store import REPORT_NAME, STORE_NAME
from cardlab.stats.comparisons import Array, Integers
from cardlab.stats.intervals import Interval, Moments, rate_interval
from cardlab.stats.ratings import Ratings, fit_games, groups

_log = logging.getLogger("cardlab")


@dataclass(frozen=True)
class FileRating(JsonRecord):
    bot: str
    group: int
    """Which of `groups` it is in, from 1."""
    elo: float
    ci: Interval
    lead: float | None
    """Elo above the next bot of its group."""
    lead_ci: Interval | None
    games: int
    win_rate: float | None
    win_rate_ci: Interval


@dataclass(frozen=True)
class FilePair(JsonRecord):
    """The figures are those of `first`, the higher rated."""

    first: str
    second: str
    wins: int
    losses: int
    draws: int

    def to_dict(self) -> dict[str, Any]:
        """There may be a million, for which `asdict` is too slow."""
        return {
            "first": self.first,
            "second": self.second,
            "wins": self.wins,
            "losses": self.losses,
            "draws": self.draws,
        }


@dataclass(frozen=True)
class SeatEdge(JsonRecord):
    """The Elo that the first seat is worth in a group, which its ratings leave out."""

    group: int
    seat: str
    """What the file calls that seat."""
    elo: float
    ci: Interval


@dataclass(frozen=True)
class RateResult(JsonRecord):
    MAIN_TABLE = "ratings"

    games: int
    anchor: str | None
    """The bot that is rated 1000. In any other group, the mean is."""
    groups: list[list[str]]
    """The bots that games link, the largest group first."""
    group_games: list[int]
    most_players: int
    """In any one game."""
    ratings: list[FileRating]
    seat_edges: list[SeatEdge]
    pairs: list[FilePair]

    def to_dict(self) -> dict[str, Any]:
        rest = JsonRecord.to_dict(replace(self, pairs=[]))
        return rest | {"pairs": [pair.to_dict() for pair in self.pairs]}


@explained(
    file="A CSV, TSV or JSON Lines file with a row for each game, player or pair, or a square"
    " table of results.",
    games="For a square table, the number of games that each pair played.",
    out="Write a report in this folder.",
    csv="Write the ratings to this CSV file.",
)
def rate(
    file: str | os.PathLike[str], *, games: int | None = None, out: Folder = None, csv: File = None
) -> RateResult:
    """Rate the bots in a file of results. `games` is each pair's, for a square table.

    `out` is a folder for a report, and `csv` a file for the ratings.
    """
    path = expanded(file)
    count = None if games is None else whole("games", games)
    page = None if out is None else _page_in(expanded(out))
    sheet = None if csv is None else _apart_from(path, expanded(csv))
    results = read_results(path, count)
    rated = _rated(results)
    if results.seat_is_certain and not rated.seat_edges:
        results.notes.append(
            "the bots never change seats, so the ratings include any edge that a seat gives"
        )
    described = replace(rated, pairs=[]).to_dict()
    if sheet is not None:
        _write(sheet, _as_csv(described["ratings"]))
    if page is not None:
        from cardlab.report.rated import render  # brings in Matplotlib

        flags = [] if count is None else ["--games", str(count)]
        command = shlex.join(["cardlab", "rate", os.fspath(file), *flags])
        among = functools.partial(_pairs_among, results)
        _write(page, render(path.name, command, described, among, results.notes))
    for note in results.notes:
        _log.warning("note: %s", note)
    return rated


def _rated(results: Results) -> RateResult:
    names = results.names
    anchor = next((name for name in names if folded(name) == RANDOM.name), None)
    linked = sorted(groups(results.won + results.drawn), key=len, reverse=True)
    scores = _scores(results)
    ladders, games, edges = [], [], []
    for group, bots in enumerate(linked, 1):
        numbers = np.full(len(names), -1, np.int16)
        numbers[bots] = range(len(bots))
        pairs = results.pairs.among(numbers)
        finishes = [part.among(numbers) for part in results.finishes]
        members = [names[bot] for bot in bots]
        origin = members.index(anchor) if anchor in members else None
        fit = fit_games(len(bots), pairs, finishes, origin)
        ladders.append(_ladder(fit, group, members, [scores[bot] for bot in bots]))
        counts = pairs.wins, pairs.losses, pairs.draws, *(part.counts for part in finishes)
        games.append(int(sum(part.sum() for part in counts)))
        if fit.seat_edge:
            edges.append(SeatEdge(group, results.seat, *fit.seat_edge))
    ranked = [[rating.bot for rating in ladder] for ladder in ladders]
    ratings = list(itertools.chain(*ladders))
    most = max((part.bots.shape[1] for part in results.finishes), default=2)
    met = list(_pairs(results, [rating.bot for rating in ratings]))
    return RateResult(sum(games), anchor, ranked, games, most, ratings, edges, met)


def _ladder(fit: Ratings, group: int, names: list[str], scores: list[Moments]) -> list[FileRating]:
    order = sorted(range(len(names)), key=lambda at: -round(fit.elo[at], 6))
    ratings = []
    for at, below in itertools.zip_longest(order, order[1:]):
        score = scores[at]
        lead, lead_ci = (None, None) if below is None else fit.gap(at, below)
        ratings.append(
            FileRating(
                bot=names[at],
                group=group,
                elo=fit.elo[at],
                ci=fit.field_interval(at) if score.count else (-math.inf, math.inf),
                lead=lead,
                lead_ci=lead_ci,
                games=score.count,
                win_rate=score.mean if score.count else None,
                win_rate_ci=rate_interval(score),
            )
        )
    return ratings


def _scores(results: Results) -> list[Moments]:
    """Return each bot's share of the win in its games. Those who tie for first place share it."""
    sums = np.zeros((3, len(results.names)))

    def add(bots: Integers, games: Array, share: float | Array) -> None:
        for power, total in enumerate(sums):
            total += np.bincount(bots, games * share**power, len(total))

    pairs = results.pairs
    for counts, share in ((pairs.wins, 1.0), (pairs.losses, 0.0), (pairs.draws, 0.5)):
        add(pairs.first, counts, share)
        add(pairs.second, counts, 1 - share)
    for part in results.finishes:
        winners = (part.places == 0).sum(axis=1)
        for bots, places in zip(part.bots.T, part.places.T, strict=True):
            add(bots, part.counts, (places == 0) / winners)
    scores = []
    for games, total, squares in sums.T.tolist():
        mean = total / max(games, 1)
        variance = max(squares - total * mean, 0) / max(games - 1, 1)
        scores.append(Moments.of(int(games), mean, variance))
    return scores


def _score(wins: int, losses: int, draws: int) -> Moments:
    games = wins + losses + draws
    mean = (wins + draws / 2) / max(games, 1)
    squares = wins * (1 - mean) ** 2 + losses * mean**2 + draws * (0.5 - mean) ** 2
    return Moments.of(games, mean, squares / max(games - 1, 1))


def _pairs(results: Results, names: list[str]) -> Iterator[FilePair]:
    """Yield the pairs among some bots that met, in their order."""
    numbers = {name: bot for bot, name in enumerate(results.names)}
    bots = np.array([numbers[name] for name in names])
    for at, bot in enumerate(bots):
        below = bots[at + 1 :]
        counts = np.array(
            [results.won[bot, below], results.won[below, bot], results.drawn[bot, below]]
        )
        met = counts.any(axis=0)
        for other, wins, losses, draws in zip(
            below[met].tolist(), *counts[:, met].tolist(), strict=True
        ):
            yield FilePair(names[at], results.names[other], wins, losses, draws)


def _pairs_among(results: Results, names: list[str]) -> list[dict[str, Any]]:
    scored = [(p, _score(p.wins, p.losses, p.draws)) for p in _pairs(results, names)]
    return [p.to_dict() | {"win_rate": s.mean, "win_rate_ci": rate_interval(s)} for p, s in scored]


def _as_csv(ratings: list[dict[str, Any]]) -> str:
    text = io.StringIO()
    # In quotes, a name stays one cell where a spreadsheet splits at semicolons too.
    writer = csv_format.writer(text, quoting=csv_format.QUOTE_NONNUMERIC)
    writer.writerow(["group", "bot", "elo", "ci_low", "ci_high", "games"])
    for row in ratings:
        name = "".join(filter(str.isprintable, row["bot"])).strip()
        formula = folded(name).startswith(("=", "+", "-", "@"))
        figures = [round(elo, 1) if row["games"] else None for elo in (row["elo"], *row["ci"])]
        writer.writerow([row["group"], f"'{name}" if formula else name, *figures, row["games"]])
    # Without the mark, Excel reads anything beyond ASCII in the local code page.
    return text.getvalue() if text.getvalue().isascii() else "\ufeff" + text.getvalue()


def _page_in(folder: Path) -> Path:
    from cardlab.report.rated import MARK

    page = folder / REPORT_NAME
    if os.path.exists(folder) and not is_folder(folder):  # noqa: PTH110
        raise UserError(f"{folder} is a file; --out takes a folder")
    if os.path.exists(folder / STORE_NAME):  # noqa: PTH110
        raise UserError(f"{folder} holds a run; choose another --out")
    with contextlib.suppress(OSError), page.open("rb") as file:
        if MARK.encode() not in file.read(200):
            raise UserError(f"{folder} holds another {REPORT_NAME}; choose another --out")
    return page


def _apart_from(source: Path, target: Path) -> Path:
    if is_folder(target):
        raise UserError(f"{target} is a folder; --csv takes a file")
    if target.name == STORE_NAME:
        raise UserError(f"{STORE_NAME} is the name of a run's store; choose another --csv")
    with contextlib.suppress(OSError):
        if target.samefile(source):
            raise UserError(f"{target} is the file of results; choose another --csv")
    return target


def _write(path: Path, text: str) -> None:
    with contextlib.suppress(OSError):  # writing the file will say why
        path.parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, text)
