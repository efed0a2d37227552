"""Drive Debian's Firefox and WebKit, which Playwright cannot: it needs builds of its own.

Firefox speaks WebDriver BiDi by itself, and so needs no geckodriver, which Debian does not have.
WebKit's driver speaks the classic protocol. Both take the same lists of input actions.
"""

import contextlib
import itertools
import json
import re
import shutil
import socket
import subprocess
import time

import httpx
import psutil
from web.clients import TIMEOUT
from websockets.sync.client import connect


def eventually(attempt, complaint="the browser never got there"):
    """Return the first result of `attempt` that is true."""
    deadline = time.monotonic() + TIMEOUT
    while not (result := attempt()):
        assert time.monotonic() < deadline, complaint
        time.sleep(0.05)
    return result


@contextlib.contextmanager
def _running(names, package, *words, log):
    program = next(filter(None, map(shutil.which, names)), None)
    assert program, f"there is no {names[0]} on PATH; Debian's package is {package}"
    with log.open("w") as output:
        process = psutil.Popen([program, *map(str, words)], stdout=output, stderr=subprocess.STDOUT)
    try:
        yield
    finally:
        for each in [*process.children(recursive=True), process]:
            with contextlib.suppress(psutil.NoSuchProcess):
                each.kill()
        process.wait()


class Firefox:
    @classmethod
    @contextlib.contextmanager
    def started(cls, folder):
        log = folder / "firefox.log"
        words = "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", 0
        with _running(["firefox-esr", "firefox"], "firefox-esr", *words, log=log):
            address = eventually(lambda: re.search(r"ws://127\.0\.0\.1:\d+", log.read_text()))[0]
            with connect(f"{address}/session", proxy=None, open_timeout=TIMEOUT) as link:
                yield cls(link)

    def __init__(self, link):
        self._link, self._ids = link, itertools.count()
        self.version = self._ask("session.new", capabilities={})["capabilities"]["browserVersion"]
        self._tab = self._ask("browsingContext.create", type="tab")["context"]

    def _ask(self, method, **params):
        number = next(self._ids)
        self._link.send(json.dumps({"id": number, "method": method, "params": params}))
        while (answer := json.loads(self._link.recv(TIMEOUT))).get("id") != number:
            pass
        assert answer["type"] == "success", answer
        return answer["result"]

    def go(self, address):
        self._ask("browsingContext.navigate", context=self._tab, url=address, wait="complete")

    def evaluate(self, expression):
        answer = self._ask(
            "script.evaluate",
            expression=f"JSON.stringify(({expression}) ?? null)",
            target={"context": self._tab},
            awaitPromise=False,
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def act(self, source):
        self._ask("input.performActions", context=self._tab, actions=[source])

    def resize(self, width, height):
        size = {"width": width, "height": height}
        self._ask("browsingContext.setViewport", context=self._tab, viewport=size)

    def screenshot(self):
        return self._ask("browsingContext.captureScreenshot", context=self._tab)["data"]


class WebKit:
    """It has no headless mode, and needs a display such as Xvfb's."""

    @classmethod
    @contextlib.contextmanager
    def started(cls, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        log = folder / "webkit.log"
        with (
            _running(["WebKitWebDriver"], "webkit2gtk-driver", f"--port={port}", log=log),
            httpx.Client(
                base_url=f"http://127.0.0.1:{port}", timeout=TIMEOUT, trust_env=False
            ) as http,
        ):

            def listening():
                with contextlib.suppress(httpx.ConnectError):
                    return http.get("status")

            eventually(listening)
            yield cls(http)

    def __init__(self, http):
        self._http, self._session = http, "session"
        opened = self._ask("", capabilities={})
        self._session = f"session/{opened['sessionId']}"
        self.version = opened["capabilities"]["browserVersion"]

    def _ask(self, path, **body):
        method, address = "POST" if body else "GET", self._session + path
        answer = self._http.request(method, address, json=body or None)
        assert answer.is_success, answer.text
        return answer.json()["value"]

    def go(self, address):
        self._ask("/url", url=address)

    def evaluate(self, expression):
        return self._ask("/execute/sync", script=f"return ({expression})", args=[])

    def act(self, source):
        self._ask("/actions", actions=[source])

    def resize(self, width, height):
        """Only the window can be sized, and its toolbar takes some of it."""
        window, (wide, high) = self._ask("/window/rect"), self.evaluate("[innerWidth, innerHeight]")
        wider, higher = window["width"] - wide, window["height"] - high
        self._ask("/window/rect", width=width + wider, height=height + higher)

    def screenshot(self):
        return self._ask("/screenshot")
