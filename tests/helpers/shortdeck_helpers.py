"""What Short Deck's tests share: a slow, plain evaluator, and servers to stand in for entries."""

import contextlib
import gzip
import itertools
import json
import subprocess
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from harness import COMMAND, NO_DATA, ROOT, environment

import cardlab

ACTIONS = ("FOLD", "CHECK_CALL", "RAISE_HALF", "RAISE_POT")
FOLD, CALL, HALF, POT = range(4)
GAME = cardlab.load_game("shortdeck")
HOLDEM = cardlab.load_game("shortdeck", variant="holdem")
ORDER = [
    *("high card", "one pair", "two pair", "straight", "three of a kind"),
    *("full house", "flush", "four of a kind", "straight flush"),
]


def judged(name):
    """Return a file of the real judge's output."""
    path = ROOT.parent / "shared/data/shortdeck" / name
    if not path.exists():
        pytest.skip(NO_DATA)
    if path.suffix == ".json":
        return json.loads(path.read_text())
    with gzip.open(path) as file:
        return [json.loads(line) for line in file]


def cards(text):
    return [GAME.card(text[at : at + 2]) for at in range(0, len(text), 2)]


def dealt(first, second, board, game=GAME):
    return game.start(decks={0: cards(first + second + board)})


def played(state, *actions):
    for action in actions:
        state.apply(action)
    return state


def five_cards(five):
    counts = Counter(card // 4 for card in five)
    ranks = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
    if ranks == [8, 3, 2, 1, 0]:
        ranks = [3, 2, 1, 0, -1]
    flush, straight = len({card % 4 for card in five}) == 1, ranks[0] - ranks[-1] == 4
    name = {
        (4, 1): "four of a kind",
        (3, 2): "full house",
        (3, 1, 1): "three of a kind",
        (2, 2, 1): "two pair",
        (2, 1, 1, 1): "one pair",
    }.get(tuple(sorted(counts.values(), reverse=True)))
    name = name or [["high card", "straight"], ["flush", "straight flush"]][flush][straight]
    return ORDER.index(name), ranks


def best_hand(hole, board):
    if len(hole) == 2:
        return max(map(five_cards, itertools.combinations(hole + board, 5)))
    choices = itertools.product(itertools.combinations(hole, 2), itertools.combinations(board, 3))
    return max(five_cards(two + three) for two, three in choices)


@contextlib.contextmanager
def mock_entry(answer):
    """Serve `answer(path, body, handler)` on loopback. It returns a reply, or writes its own."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            with contextlib.suppress(OSError):
                reply = answer(self.path, body, self)
                if reply is None:
                    self.close_connection = True
                    return
                status, data = reply if isinstance(reply, tuple) else (200, json.dumps(reply))
                head = f"HTTP/1.1 {status} X\r\nContent-Length: {len(data)}\r\n\r\n"
                self.wfile.write((head + data).encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


@contextlib.contextmanager
def agent(*words, **variables):
    """Run `cardlab agent`, and yield its URL."""
    command = [*COMMAND, "agent", *words, "--port", "0"]
    env = environment() | variables
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.terminate()
