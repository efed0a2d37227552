"""What each column of a file of results means, going by its title."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cardlab.core.errors import quote
from cardlab.result_files.cells import CellError, folded

MOST_PLAYERS = 100


def _by_word(words: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, listed in words.items() for word in listed.split()}


def _numbered(*series: str) -> dict[str, int]:
    return {word: at for words in series for at, word in enumerate(words.split(), 1)}


NAMED_SEATS = _numbered("white black", "home away", "sente gote", "host visitor")
"""These are seats for certain. `first` or `player1` may be no more than the order of writing."""
_ORDINALS = _numbered("first second third fourth fifth sixth seventh eighth ninth tenth")
# By themselves, these name players only in a header that has no others.
_WEAK_SEATS = _numbered(
    "a b c d e f g h",
    "one two three four five six seven eight",
    "left right",
    "red blue",
    "north east south west",
    "x o",
)
_SEATS = NAMED_SEATS | _ORDINALS | _WEAK_SEATS
_PLAYER = "player bot p agent model engine team seat side user ai entrant competitor participant"
_PLAYER_WORDS = {*_PLAYER.split(), "contestant", "strategy", "deck", "name", "id"}
_OPPONENT_WORDS = {"opponent", "opp", "rival", "versus", "vs", "against"}
_RUN_TOGETHER = re.compile(
    r"^(first|second|third|fourth|white|black|home|away|player|bot)(?=[a-z]{3})"
    r"|^(player|bot|model|team|agent|engine|score)(?=[a-c]$)"
)

# What a column can say of one player.
_OF_A_PLAYER = _by_word(
    {
        "place": "place placing placement rank position pos finish finalrank finalplace standing"
        " finishposition finishingposition finalposition",
        "score": "score points pts vp victorypoints finalscore totalscore totalpoints chips",
        "payoff": "payoff reward return utility profit winnings goals",
        "penalty": "penalty penalties penaltypoints",
        "wins": "wins win won iswinner victories",
        "result": "result",
        "outcome": "outcome",
        "seat": "color colour turnorder playorder",
    }
)
_ROLES = _OF_A_PLAYER | _by_word(
    {
        "wins": "w nwins numwins wincount gameswon",
        "losses": "losses loss lost l defeats nlosses numlosses losscount gameslost",
        "draws": "draws draw drawn ties tie tied d isdraw istie winnertie ndraws numdraws"
        " drawcount gamesdrawn",
        "winner": "winner victor wonby winnername winningplayer winningbot winningteam"
        " winningside winnerseat winningseat",
        "loser": "loser losername losingplayer losingbot losingteam",
        "result": "gameresult matchresult finalresult res ftr verdict",
        "rate": "winrate winpct winpercent winpercentage winratio",
        "count": "count counts cnt n freq frequency times occurrences repeats repetitions qty"
        " quantity multiplicity",
        "games": "games ngames numgames numberofgames nogames gamecount gamescount gamesplayed"
        " totalgames gamestotal played gp matches nmatches nummatches matchcount matchesplayed"
        " total",
        "game id": "gameid gameuuid gid battleid idgame",
        "game": "game gameno gamenum gamenumber gameindex gameidx gamenr episode",
        "match": "match matchid matchno matchnum matchnumber",
        "id": "id uuid",
        "event": "event eventid tournament tournamentid season session sessionid run runid",
        "round": "round roundid roundno roundnumber",
        "table": "table tableid tableno tablenumber board",
        "seat": "seat side seatno seatnumber seatindex venue homeaway",
        "starter": "starter firstmover startingplayer startplayer wentfirst movedfirst firsttomove"
        " firsttoact whostarted",
        "neutral": "neutral neutralsite neutralvenue",
        "size": "players nplayers numplayers playercount numberofplayers seats tablesize",
        "weight": "weight weights wt sampleweight gameweight rowweight importance multiplier",
        "valid": "valid isvalid finished completed complete counted include included",
        "void": "void voided invalid aborted abandoned cancelled canceled excluded exclude ignore"
        " deleted duplicate isduplicate unfinished",
        "status": "status state gamestatus termination",
        "handicap": "handicap",
        "partner": "partner partners teammate teammates ally opponents",
    }
)
_ID_ROLES = ("game id", "game", "match", "id")
_FIGURES = ("place", "score", "payoff", "penalty")
CONDITIONS = ("weight", "valid", "void", "status", "handicap", "partner")
"""Columns that can be passed over only while they hold their ordinary value."""
_MAY_REPEAT = (*CONDITIONS, *_ID_ROLES, "event", "round", "table", "games", "count", "rate")


@dataclass(frozen=True)
class Column:
    at: int
    title: str
    role: str = ""
    seat: int | None = None
    """The number of the player that it is about."""
    word: str = ""
    """The word of the title that gave that number."""
    vagueness: int = 0
    """Of two columns that could name one player, the less vague does."""


def _words(title: str) -> list[str]:
    spaced = folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title))
    found = re.findall(r"\d+(?:st|nd|rd|th)\b|\d+|[^\W\d_]+", spaced.replace("_", " "))
    return [part for word in found for part in _RUN_TOGETHER.sub(r"\1\2 ", word).split()]


def column_of(at: int, title: str) -> Column:
    words = _words(title)
    if "%" in title:
        words.append("pct")
    if role := _ROLES.get("".join(words)):
        return Column(at, title, role)
    rest = [word for word in words if word not in _PLAYER_WORDS]
    vagueness = ("id" in words) + 2 * (rest == words)
    seats = [word for word in rest if word in _SEATS or (word.isdecimal() and len(word) < 4)]
    about = "".join(word for word in rest if word not in seats and word not in _OPPONENT_WORDS)
    if ordinal := re.fullmatch(r"(\d{1,3})(?:st|nd|rd|th)(?:place)?", about):
        return Column(at, title, "finisher", int(ordinal[1]))
    if about == "place" and seats[:1] == words[:1] and words[0] in _ORDINALS:
        return Column(at, title, "finisher", _ORDINALS[words[0]])
    if about in ("partner", "teammate") or (len(seats) > 1 and not about and rest != words):
        return Column(at, title, "partner")
    word = seats[0] if seats else ""
    seat = (_SEATS.get(word) or int(word)) if word else None
    if not _OPPONENT_WORDS.isdisjoint(rest):
        word, seat = "opponent", (seat or 1) + 1
    if len(seats) > 1 or not words:
        return Column(at, title)
    if about:
        role = _OF_A_PLAYER.get(about, "")
        if seat is not None and about in ("winner", "losses"):
            role = "wins" if about == "winner" else about
        return Column(at, title, role, seat, word)
    if words[-1] in ("seat", "side") and len(words) > 1 + len(seats):
        return Column(at, title, "seat", seat, word)
    if word in NAMED_SEATS or word in _ORDINALS or word == "opponent":
        vagueness = int("id" in words)
    return Column(at, title, "player" if words != ["p"] else "", seat, word, vagueness)


class Header:
    """The columns of a file by their meaning. If they are not enough, `lack` says what is missing.

    In the wide form a row is a game, or a pair's games. In the long form it is a player of a game.
    """

    def __init__(self, titles: Sequence[str]) -> None:
        self.titles = [title.strip() for title in titles]
        self._all = [column_of(at, title) for at, title in enumerate(self.titles)]
        self._fault = ""
        self.players = self._find_players()
        self.in_order = False
        """Whether the players are listed as they finished."""
        if len(self.players) < 2 and (finishers := self._find_finishers()):
            self.players, self.in_order = finishers, True
        self.is_long = len(self.players) == 1 and self.players[0].seat is None
        self.roles: dict[str, list[Column]] = {}
        """The columns that are about the whole row, or about its first player alone."""
        self.figures: dict[str, list[Column]] = {}
        """Places, scores and the like, with a column for each player."""
        self._sort_columns()
        self.key = self._find_key()
        """The columns that tell one game from another."""
        self.by_pair = len(self.players) == 2 and {"wins", "losses"} <= set(self.roles)
        if not self.by_pair:  # beside one game, these are its date or its points
            games = self.roles.pop("games", [])
            if games := [c for c in games if folded(c.title) not in ("played", "total")]:
                self.roles["games"] = games
        self.lack = self._lack()
        self.known = len(
            {
                (column.role, column.seat)
                for column in self._all
                if column.role and column.vagueness < 2
            }
        )

    def one(self, role: str) -> Column | None:
        return self.roles[role][0] if role in self.roles else None

    def check(self) -> None:
        """Raise `CellError` if the header is incomplete, or can be read in two ways."""
        if self.lack or self._fault:
            raise CellError(f"there is {self.lack}" if self.lack else self._fault)

    def unused(self) -> list[str]:
        used = [*self.players, *self.key, *(c for part in self.figures.values() for c in part)]
        for role, columns in self.roles.items():
            idle = role in (*_ID_ROLES, "event", "round", "table")
            used += [] if idle or (role == "rate" and not self.by_pair) else columns
        places = {column.at for column in used}
        return [column.title for column in self._all if column.title and column.at not in places]

    def _having(self, role: str) -> list[Column]:
        return [column for column in self._all if column.role == role]

    def _refuse(self, reason: str) -> None:
        self._fault = self._fault or reason

    def _refuse_two(self, columns: Sequence[Column], meaning: str) -> None:
        both = " and ".join(quote(column.title) for column in columns[:2])
        self._refuse(f"two columns stand for {meaning}: {both}; rename or remove one")

    def _find_players(self) -> list[Column]:
        named = self._having("player")
        seated = [column for column in named if column.seat is not None]
        plain = sorted(
            (column for column in named if column.seat is None),
            key=lambda c: (folded(c.title) in ("team", "deck", "strategy"), c.vagueness),
        )
        if any(column.vagueness < 2 for column in seated) or plain:
            seated = [column for column in seated if column.vagueness < 2]
        for column in plain[1:]:
            if folded(column.title) == "team":
                self._all[column.at] = replace(column, role="partner")
        words = {column.word for column in seated}
        for column in list(seated):  # player1, player2 and first_player
            alone = column.word in ("first", "white") and not words & {"second", "black"}
            if alone and len(seated) > 2:
                self._all[column.at] = replace(column, role="starter", seat=None)
                seated.remove(column)
        if plain and seated and min(column.seat or 0 for column in seated) == 2:
            seated.append(replace(plain[0], seat=1))
        elif not seated:
            return plain[:1]
        elif extra := [c for c in plain if folded(c.title) in ("player", "bot")]:
            self._refuse(f"the column {quote(extra[0].title)} names a player who has no seat")
        players = []
        for seat in sorted({column.seat or 0 for column in seated}):
            found = [column for column in seated if column.seat == seat]
            best = [c for c in found if c.vagueness == min(c.vagueness for c in found)]
            if len(best) > 1:
                self._refuse_two(best, "one player")
            players.append(best[0])
        if len(players) > MOST_PLAYERS:
            self._refuse(f"a game may have at most {MOST_PLAYERS} players")
        return players

    def _find_finishers(self) -> list[Column]:
        if self._having("winner") and self._having("loser"):
            return [self._having("winner")[0], self._having("loser")[0]]
        found = sorted(self._having("finisher"), key=lambda column: column.seat or 0)
        return found if len(found) > 1 else []

    def _sort_columns(self) -> None:
        seats = [column.seat for column in self.players]
        taken = {column.at for column in self.players}
        if not self.in_order and (finishers := self._having("finisher")):
            self._refuse(
                f"the column {quote(finishers[0].title)} lists players again; keep one list of them"
            )
        for role in _FIGURES:
            found = self._having(role)
            if self.is_long:
                found = [column for column in found if column.seat is None]
            elif any(column.word == "opponent" for column in found):
                found = [replace(column, seat=column.seat or 1) for column in found]
            each = [[column for column in found if column.seat == seat] for seat in seats]
            if not self.in_order and each and all(each):
                self.figures[role] = [columns[0] for columns in each]
                taken |= {column.at for column in found if column.seat in seats}
                if twice := [columns for columns in each if len(columns) > 1]:
                    self._refuse_two(twice[0], f"one player's {role}")
        for column in self._all:
            if column.at not in taken and (role := self._role_in_row(column, seats)):
                self.roles.setdefault(role, []).append(column)
        for role, columns in self.roles.items():
            if len(columns) > 1 and role not in _MAY_REPEAT:
                self._refuse_two(columns, role)

    def _role_in_row(self, column: Column, seats: list[int | None]) -> str:
        role = "" if column.role in ("player", "finisher") else column.role
        if role in _FIGURES and column.seat is None:
            if (
                role == "place"
                and len(seats) > 2
                and not self.figures
                and folded(column.title).startswith(("rank", "place", "fin"))
            ):
                return "own place"
            return "lone score" if role == "score" and "score" in folded(column.title) else ""
        if not role or column.seat is None or len(seats) < 2 or self.in_order:
            return role if column.seat is None else ""
        if role in _FIGURES:
            if column.seat not in seats:
                self._refuse(
                    f"the column {quote(column.title)} is about a player who has no column"
                )
            elif len(seats) > 2:
                self._refuse(f"{quote(column.title)} needs a column like it for every player")
            return ""
        if column.seat == seats[0] and (len(seats) == 2 or role == "seat"):
            return role
        if len(seats) == 2 and column.seat == seats[1]:
            return {"wins": "losses", "losses": "wins", "seat": ""}.get(role, "second's result")
        if role != "seat":
            self._refuse(f"cannot use the column {quote(column.title)}; give a winner, or places")
        return ""

    def _find_key(self) -> list[Column]:
        role = next((role for role in _ID_ROLES if role in self.roles), "")
        within = ["event", "round", "table"]
        if self.is_long and role in ("", "id") and ("table" in self.roles or not role):
            return [column for part in within for column in self.roles.get(part, [])]
        if role not in ("game", "match"):
            return self.roles.get(role, [])[:1]
        # Games are often numbered afresh in each match, round or event.
        key = self.roles[role][:1]
        for part in ["match"] * (role == "game") + within:
            # In the long form, `game,round` has the rounds of a game, which are not games.
            inside = self.is_long and part == "round"
            key += [c for c in self.roles.get(part, []) if not inside or c.at < key[0].at]
        return key

    def _lack(self) -> str:
        verdicts = {"winner", "loser", "result", "outcome"} & set(self.roles)
        flag = self.one("wins")  # `won` is a yes or no, while `wins` needs its losses
        won = flag and not {"wins", "w", "victories"} & set(_words(flag.title))
        told_of = any((verdicts, won, self.figures, self.in_order, self.by_pair))
        if self.is_long and told_of:
            return "" if self.key else "no game id to tell which rows are one game, and no opponent"
        lacking = ["no first", "no second"][len(self.players) :]
        if len(self.players) == 1 and self.players[0].seat == 2:
            lacking = ["no first"]
        if not told_of and "lone score" not in self.roles:
            counts = [f"no {role}" for role in ("wins", "losses") if role not in self.roles]
            lacking += counts if len(counts) == 1 else ["no winner, result, places, scores or wins"]
        return " and ".join(lacking)

    def is_certain(self) -> bool:
        """Return whether this cannot be the first row of a square table, with bots for titles."""
        return not self.is_long and bool(self.by_pair or {"winner", "result"} & set(self.roles))
