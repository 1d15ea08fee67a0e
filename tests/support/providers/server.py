"""The HTTP side that every mock provider shares."""

import json
import select
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.providers.script import Cut, Hold, Raw, Refuse, Reset, Stop, Usage


class Invalid(Exception):
    """The provider would answer this request with a 400."""


def require(condition, message):
    if not condition:
        raise Invalid(message)


class MockProvider:
    """A subclass gives `model`, `path`, `check`, `error_body` and `events`."""

    path = ""

    def __init__(self, script=()):
        self._lock = threading.Lock()
        self.closed = False
        self.play(script)
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.provider = self
        self.url = f"http://127.0.0.1:{self._http.server_port}{self.path}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def play(self, script):
        """Start again with another script, and nothing recorded."""
        self._script = script if callable(script) else list(script)
        self.requests, self.headers, self.paths, self.ports, self.invalid = [], [], [], [], []

    def close(self):
        self.closed = True
        self._http.shutdown()
        self._http.server_close()

    def __enter__(self):
        return self

    def __exit__(self, kind, *_):
        self.close()
        assert kind or not self.invalid, f"The provider was sent invalid requests: {self.invalid}"

    def answer(self, body, request):
        with self._lock:
            self.requests.append(body)
            self.headers.append({name.lower(): value for name, value in request.headers.items()})
            self.paths.append(request.path)
            self.ports.append(request.client_address[1])
            try:
                self.check(body, request.path)
            except (Invalid, LookupError, TypeError, ValueError) as problem:
                self.invalid.append(repr(problem))
                return Refuse(400, str(problem))
            if not callable(self._script):
                return self._script.pop(0) if self._script else Refuse(400, "The script has no more turns.")
        return self._script(body)


class _Server(ThreadingHTTPServer):
    request_queue_size = 1024


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        provider = self.server.provider
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        turn = provider.answer(body, self)
        if isinstance(turn, Refuse):
            self._refuse(turn, provider)
            return
        steps = list(turn) if isinstance(turn, list | tuple) else [turn]
        usage = next((step for step in steps if isinstance(step, Usage)), Usage())
        reason = next((step.reason for step in steps if isinstance(step, Stop)), None)
        steps = [step for step in steps if not isinstance(step, Usage | Stop)]
        self._head(200, {"content-type": "text/event-stream", "transfer-encoding": "chunked"})
        for event in provider.events(steps, reason, usage, body):
            if isinstance(event, Cut):
                break
            if isinstance(event, Reset) or (isinstance(event, Hold) and not self._hold(event)):
                self._reset()
                return
            if not isinstance(event, Hold):
                self._write(_encode(event.data if isinstance(event, Raw) else event))
        self._write(b"")

    def _head(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def _refuse(self, refusal, provider):
        body = provider.error_body(refusal.status, refusal.message) if refusal.body is None else refusal.body
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        kind = "text/html" if isinstance(body, str) else "application/json"
        self._head(refusal.status, {"content-type": kind, "content-length": len(data), **refusal.headers})
        self.wfile.write(data)

    def _write(self, data):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def _hold(self, hold):
        hold.reached.set()
        poll = select.poll()
        poll.register(self.connection, select.POLLIN)
        with suppress(ConnectionError):
            while not poll.poll(10):
                if hold.released.is_set() or self.server.provider.closed:
                    return hold.released.is_set()
                if hold.keep_alive:
                    self._write(b": keep-alive\n\n")
        hold.hung_up.set()
        return False

    def _reset(self):
        """No last chunk follows, so the client sees a broken body after all that was sent before."""
        self.close_connection = True
        with suppress(OSError):
            self.connection.shutdown(socket.SHUT_RDWR)


def _encode(event):
    if isinstance(event, bytes):
        return event
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n".encode()
