"""A real server, and players who talk to it as the page does."""

import contextlib
import json
import re
import sqlite3
import subprocess

import httpx
from harness import COMMAND, environment
from websockets.sync.client import connect

TIMEOUT = 120


class Server:
    """`cardlab serve` on a free port. It may be killed, and started again on the same one."""

    def __init__(self, folder, *words, source=None):
        self.folder, self.port = folder, 0
        self._words, self._source = ["--pace", "0", *map(str, words)], source
        self._log = folder.with_suffix(".log")

    def __enter__(self):
        command = [*COMMAND, "serve", "--out", self.folder, "--port", str(self.port), *self._words]
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                command,
                stdout=subprocess.PIPE,
                stderr=log,
                env=environment(self._source) | {"TMPDIR": str(self.folder.parent)},  # for a kill
                text=True,
            )
        self.announcement = self.process.stdout.readline()
        found = re.search(r"http://127\.0\.0\.1:(\d+)(?= \()", self.announcement)
        assert found, self.log
        self.address, self.port = found[0], int(found[1])
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    @property
    def log(self):
        return self._log.read_text()

    def query(self, sql, *values):
        db = sqlite3.connect(self.folder / "table.sqlite", timeout=TIMEOUT)
        with contextlib.closing(db), db:
            return db.execute(sql, values).fetchall()

    def stored(self, table):
        """Return a table's record, and the action and reaction of each of its moves."""
        [(record,)] = self.query("SELECT record FROM tables WHERE id = ?", table)
        sql = "SELECT action, reaction_ms FROM moves WHERE id = ? ORDER BY step"
        return json.loads(record), self.query(sql, table)


class Player:
    def __init__(self, server, name="Ann", token=None):
        self.server, self.name = server, name
        cookies = token and {"cardlab_player": token}
        self.http = httpx.Client(
            base_url=server.address,
            cookies=cookies,
            timeout=TIMEOUT,
            trust_env=False,
            verify=False,
        )
        self.token = self.http.get("/api/menu").cookies["cardlab_player"]

    def get(self, path, **params):
        return self.http.get(f"/api/{path}", params=params).json()

    def order(self, game, mode="solo", **terms):
        order = {"game": game, "mode": mode, "name": self.name} | terms
        return self.http.post("/api/tables", content=json.dumps(order))

    def open(self, game, mode="solo", **terms):
        answer = self.order(game, mode, **terms).json()
        assert "id" in answer, answer
        return self.visit(answer["id"])

    def tables(self):
        """Return the tables on the home page, by id."""
        return {table["id"]: table for table in self.get("menu")["tables"]}

    def remove(self, table):
        return self.http.delete(f"/api/tables/{table}")

    def rematch(self, table):
        return self.http.post(f"/api/tables/{table}/rematch").json()

    def visit(self, table, **options):
        return Seat(self, table, **options)


class Seat:
    """A connection to a table. `frame` is its latest picture, and `traffic` all it was sent."""

    def __init__(self, player, table, **options):
        self.player, self.table = player, table
        self.traffic, self.frame = [], None
        self._open = contextlib.ExitStack()
        self.socket = self._open.enter_context(
            connect(
                f"ws://127.0.0.1:{player.server.port}/api/tables/{table}/socket",
                additional_headers={"Cookie": f"cardlab_player={player.token}"},
                proxy=None,
                open_timeout=TIMEOUT,
                max_queue=None,
                **options,
            )
        )
        self.greeting = self.receive()

    def close(self):
        self._open.close()

    def receive(self, timeout=TIMEOUT):
        self.traffic.append(self.socket.recv(timeout))
        message = json.loads(self.traffic[-1])
        if message["type"] == "table":
            self.frame = message
        return message

    def drain(self):
        """Read what has come, waiting only a moment for it."""
        with contextlib.suppress(TimeoutError):
            while True:
                self.receive(0.002)

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind} | fields))

    def next(self, kind):
        while (message := self.receive())["type"] != kind:
            assert message["type"] == "table", message
        return message

    def refusal(self, kind, **fields):
        self.send(kind, **fields)
        return self.next("refused")["reason"]

    def until(self, wanted):
        while not wanted(self.frame):
            self.next("table")
        return self.frame

    def wait(self):
        """Wait to be asked for a move, or for the end. Breaks are cut short."""
        while self.until(wants_something)["seat"] in self.frame["unready"]:
            self.ready()
        return self.frame

    def ready(self):
        self.send("ready")
        step = self.frame["step"]
        self.until(lambda frame: frame["seat"] not in frame["unready"] or frame["step"] > step)

    def move(self, action, **more):
        """Make a move, and wait until it is acknowledged or, in a race, comes too late."""
        step = self.frame["step"]
        self.send("move", step=step, action=action, **more)
        while self.frame["step"] == step and not answered(self.frame):
            message = self.receive()
            assert message["type"] == "table" or "moved on" in message["reason"], message

    def play(self, choose, moves=10_000):
        """Play to the end, or so many moves. `choose` picks one of a list of actions."""
        for _ in range(moves):
            if "result" in self.wait():
                break
            self.move(choose(actions(self.frame)))
        return self.frame


def room_for_two(server, game, **terms):
    """Return Ann's and Bo's seats at a game that has just started."""
    ann = Player(server).open(game, "room", **terms)
    bo = Player(server, "Bo").visit(ann.table)
    bo.send("sit", name="Bo")
    ann.until(lambda frame: frame["people"][1])
    ann.send("start")
    for seat in ann, bo:
        seat.until(lambda frame: frame["started"])
    return ann, bo


def actions(frame):
    return sorted({move[0] for move in frame["moves"]})


def names(frame):
    return [person and person["name"] for person in frame["people"]]


def answered(frame):
    return frame.get("window", {}).get("answered") or frame.get("sealed")


def wants_something(frame):
    return frame["started"] and (
        frame["moves"] or frame["seat"] in frame["unready"] or "result" in frame
    )
