"""A reverse proxy on loopback, which can be set to make the mistakes that real ones make."""

import selectors
import socket
import socketserver
import threading
from contextlib import suppress

from wordrace.local.ports import LOOPBACK


class ReverseProxy(socketserver.ThreadingTCPServer):
    """Passes each request to the gateway that is mounted at the start of its path.

    `sockets` says what becomes of a handshake: "pass", "strip" its Upgrade header, "hang",
    "close", or a status to answer with. `strays` holds each path that was under no mount.
    """

    daemon_threads = True
    request_queue_size = 256

    def __init__(self):
        super().__init__((LOOPBACK, 0), _Exchange)
        self.port = self.server_address[1]
        self.url = f"http://{LOOPBACK}:{self.port}"
        self.strips_prefix = self.rewrites_host = False
        self.sockets = "pass"
        self.mounts, self.strays, self.paths = {}, [], []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def mount(self, stack, prefix=""):
        self.mounts[prefix] = stack.gateways[0].port
        return self.url + prefix

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Exchange(socketserver.StreamRequestHandler):
    """One request for each connection, so that only its head has to be read."""

    rbufsize = 0

    def handle(self):
        with suppress(OSError):
            if first := self.rfile.readline().decode().split():
                lines = iter(lambda: self.rfile.readline().decode().strip(), "")
                pairs = (line.partition(":") for line in lines)
                self._route(*first[:2], {name.lower(): value.strip() for name, _, value in pairs})

    def _route(self, method, target, headers):
        proxy, path = self.server, target.partition("?")[0]
        proxy.paths.append(path)
        under = [each for each in proxy.mounts if f"{path}/".startswith(f"{each}/")]
        treatment = proxy.sockets if "upgrade" in headers else "strip"
        if not under:
            proxy.strays.append(path)
            self._answer(404)
        elif isinstance(treatment, int):
            self._answer(treatment)
        elif treatment == "hang":
            self.rfile.read()
        elif treatment != "close":
            prefix = max(under, key=len)
            if treatment == "strip":
                headers.pop("upgrade", None)
                headers["connection"] = "close"
            if proxy.strips_prefix:
                target = "/" + target.removeprefix(prefix).removeprefix("/")
            if proxy.rewrites_host:
                headers["host"] = f"{LOOPBACK}:{proxy.mounts[prefix]}"
            head = [f"{method} {target} HTTP/1.1", *map(": ".join, headers.items()), "", ""]
            self._forward(proxy.mounts[prefix], "\r\n".join(head).encode())

    def _forward(self, port, head):
        try:
            gateway = socket.create_connection((LOOPBACK, port))
        except ConnectionRefusedError:
            self._answer(502)
            return
        with gateway, selectors.DefaultSelector() as ends:
            gateway.sendall(head)
            ends.register(gateway, selectors.EVENT_READ, self.request)
            ends.register(self.request, selectors.EVENT_READ, gateway)
            while data := (end := ends.select()[0][0]).fileobj.recv(65536):
                end.data.sendall(data)

    def _answer(self, status):
        head = f"HTTP/1.1 {status} Proxy\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
        self.wfile.write(head.encode())
