"""The HTTP side that every mock provider shares."""

import json
import select
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.providers.cache import PromptCache, tokens
from tests.support.providers.script import Cut, Hold, Phase, Ping, Raw, Refuse, Reset, Stop, Usage

COMMENT = b": keep-alive\n\n"


class Invalid(Exception):
    """The provider would answer this request with a 400, and no client should have sent it."""


class Unsupported(Invalid):
    """A 400 that depends on the model or the account, so a client may have to learn of it by trying."""


def require(condition, message):
    if not condition:
        raise Invalid(message)


def supported(condition, message):
    if not condition:
        raise Unsupported(message)


class MockProvider:
    """A subclass gives `model`, `path`, `check`, `prompt`, `error_body` and `events`.

    With `lifelike`, usage is counted from the request and the prompt cache, and the text of reasoning is sent only
    if the request asks for it. `behind` is the model that answers under a deployment's or a gateway's name.
    With `key`, a request that does not carry it in the provider's own header is refused.
    """

    path = ""
    ping = COMMENT
    has_phases = False
    least_cached = 1024
    """The provider caches no prefix of fewer tokens."""

    def __init__(self, script=(), *, lifelike=False, behind=None, key=None):
        self._lock = threading.Lock()
        self.closed, self.lifelike, self.behind, self.key = False, lifelike, behind, key
        self.cache = PromptCache(self.least_cached)
        self.issued = {}
        """Each signature that it has sent, in order, with what it signed. `play` keeps them."""
        self.play(script)
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.provider = self
        self.url = f"http://127.0.0.1:{self._http.server_port}{self.path}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def play(self, script):
        """Start again with another script, and nothing recorded."""
        self._script = script if callable(script) else list(script)
        self.requests, self.headers, self.paths, self.ports = [], [], [], []
        self.invalid, self.unsupported, self.usages = [], [], []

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
            if self.key and not self.carries_key(self.headers[-1]):
                return self.wrong_key
            try:
                self.check({**body, "model": self.behind} if self.behind else body, request.path)
            except Unsupported as problem:
                self.unsupported.append(str(problem))
                return Refuse(400, str(problem))
            except (Invalid, LookupError, TypeError, ValueError) as problem:
                self.invalid.append(repr(problem))
                return Refuse(400, str(problem))
            if not callable(self._script):
                return self._script.pop(0) if self._script else Refuse(400, "The script has no more turns.")
        return self._script(body)

    def stream(self, turn, body):
        """A turn's events as bytes, among the `Hold`, `Cut` and `Reset` steps that the connection acts on."""
        steps = list(turn) if isinstance(turn, list | tuple) else [turn]
        usage = next((step for step in steps if isinstance(step, Usage)), None)
        self.usages.append(usage := usage or (self.count(body) if self.lifelike else Usage()))
        reason = next((step.reason for step in steps if isinstance(step, Stop)), None)
        unsent = Usage | Stop if self.has_phases else Usage | Stop | Phase
        for event in self.events([s for s in steps if not isinstance(s, unsent)], reason, usage, body):
            if isinstance(event, Hold | Cut | Reset):
                yield event
            else:
                event = self.ping if isinstance(event, Ping) else event
                yield _encode(event.data if isinstance(event, Raw) else event)

    def count(self, body):
        """The usage of a provider that caches every prompt unasked."""
        prompt = self.prompt(body)
        cached = self.cache.read(prompt)
        self.cache.write(prompt)
        return Usage(tokens(prompt), cached=cached)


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
        self._head(200, {"content-type": "text/event-stream", "transfer-encoding": "chunked"})
        for event in provider.stream(turn, body):
            if isinstance(event, Cut):
                break
            if isinstance(event, Reset) or (isinstance(event, Hold) and not self._hold(event)):
                self._reset()
                return
            if not isinstance(event, Hold):
                self._write(event)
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
                    self._write(COMMENT)
                if hold.pings:
                    self._write(_encode(self.server.provider.ping))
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
