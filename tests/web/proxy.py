"""A reverse proxy on loopback. It puts a server under a path, and can swallow a socket's bytes."""

import contextlib
import socket
import socketserver
import threading

PATH = "/cards"


class Proxy(socketserver.ThreadingTCPServer):
    """Set `upstream` to the server's port before the first request."""

    daemon_threads = True
    request_queue_size = 100

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.origin = f"http://localhost:{self.server_address[1]}"
        self.address, self.upstream = self.origin + PATH, None
        self.sockets = []
        """An event for each WebSocket so far. Once it is set, the bytes go nowhere."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Relay(socketserver.StreamRequestHandler):
    def handle(self):
        request = self.rfile.readline().decode()
        if not request:  # a browser opens connections that it may never use
            return
        method, target, version = request.split()
        if not target.startswith(f"{PATH}/"):
            self.wfile.write(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n")
            return
        lines = [line.decode().strip() for line in iter(self.rfile.readline, b"\r\n")]
        upgrades = "upgrade: websocket" in map(str.lower, lines)
        head = [
            f"{method} {target.removeprefix(PATH)} {version}",
            *(line for line in lines if not line.lower().startswith("connection:")),
            f"Connection: {'upgrade' if upgrades else 'close'}",
            "X-Forwarded-For: 127.0.0.1",
            "X-Forwarded-Proto: http",
        ]
        swallowing = threading.Event()
        if upgrades:
            self.server.sockets.append(swallowing)
        with socket.create_connection(("127.0.0.1", self.server.upstream)) as upstream:
            upstream.sendall("\r\n".join([*head, "", ""]).encode())
            outward = self.rfile.read1, upstream, swallowing
            threading.Thread(target=_copy, args=outward, daemon=True).start()
            _copy(upstream.recv, self.request, swallowing)


def _copy(read, target, swallowing):
    with contextlib.suppress(OSError, ValueError):
        while data := read(65_536):
            if not swallowing.is_set():
                target.sendall(data)
        if not swallowing.is_set():
            target.shutdown(socket.SHUT_WR)
