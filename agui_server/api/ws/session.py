"""One socket: its sign-in, its requests in order, and the streams that they open."""

import asyncio
import logging
from collections.abc import Coroutine
from contextlib import ExitStack, aclosing, suppress
from functools import partial

from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from agui_server.api import bodies, tenancy
from agui_server.api.gateway import Gateway
from agui_server.api.responses import Accepted, unexpected_error
from agui_server.api.routes import runs, threads
from agui_server.api.stream_limits import wait_for_sign_out
from agui_server.api.ws import frames
from agui_server.api.ws.connection import Connection, Envelope
from agui_server.core.base import tenants
from agui_server.core.base.errors import AguiError, BadRequest, Forbidden, Unauthorized, suggest
from agui_server.core.base.user import User
from agui_server.core.base.wire import Wire
from agui_server.runtime.base import quotas
from agui_server.runtime.runs import admit, follow

log = logging.getLogger(__name__)

SIGN_IN_SECONDS = 10
SIGN_IN_BYTES = 32_768
_POLICY = 1008


def route(gateway: Gateway) -> WebSocketRoute:
    async def serve(socket: WebSocket) -> None:
        await socket.accept()
        with suppress(WebSocketDisconnect):
            await Session(gateway, socket).run()

    return WebSocketRoute("/ws", serve)


class Session:
    def __init__(self, gateway: Gateway, socket: WebSocket) -> None:
        self._gateway = gateway
        self._socket = socket
        self._connection = Connection(socket)
        self._token: str | None = None
        self._user: User | None = None
        self._watch: asyncio.Task[None] | None = None
        self._held = ExitStack()
        self._tasks: set[asyncio.Task[None]] = set()
        self._subscriptions: dict[str, asyncio.Task[None]] = {}

    async def run(self) -> None:
        with self._held:
            try:
                if await self._sign_in():
                    while True:
                        await self._next_request()
            finally:
                for task in self._tasks:
                    task.cancel()
                await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _sign_in(self) -> bool:
        """Identify the user from the handshake, or else from a `sign_in` frame. False if neither does so in time."""
        try:
            with suppress(Unauthorized):
                await self._identify(None)
            async with asyncio.timeout(SIGN_IN_SECONDS):
                while self._user is None:
                    await self._next_request()
        except TimeoutError:
            await self._connection.close(_POLICY, "unauthorized")
        except AguiError as error:
            await self._connection.send_error(None, error)
            await self._connection.close(_POLICY, error.code)
        return self._user is not None

    async def _identify(self, token: str | None) -> User:
        """Check the credentials. This is done for every frame, so that an expired token is refused at once."""
        user = await self._gateway.identify(self._socket, token)
        if self._user is None:
            self._held.enter_context(self._gateway.streams.slot(user))
        elif self._user != user:
            raise Forbidden(
                "This socket has another user, or other roles. Open a new one.",
                code="other_user",
            )
        if self._gateway.auth is not None and (self._watch is None or token != self._token):
            if self._watch is not None:
                self._watch.cancel()
            self._watch = self._spawn(self._close_once_signed_out(user, token))
        self._user, self._token = user, token
        return user

    async def _close_once_signed_out(self, user: User, token: str | None) -> None:
        try:
            await wait_for_sign_out(self._gateway, self._socket, user, token)
        except Exception:
            log.exception("A WebSocket's sign-in could not be checked.")
        for task in self._tasks - {self._watch}:
            task.cancel()
        with suppress(WebSocketDisconnect):
            await self._connection.close(_POLICY, "unauthorized")

    def _spawn(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _next_request(self) -> None:
        request_id = None
        try:
            envelope = await self._connection.receive(
                SIGN_IN_BYTES if self._user is None else bodies.BODY_BYTES
            )
            request_id = envelope.request_id
            await self._handle(_read(envelope))
        except AguiError as error:
            await self._connection.send_error(request_id, error)
        except WebSocketDisconnect:
            raise
        except Exception:
            await self._connection.send_error(request_id, _unexpected())

    async def _handle(self, frame: frames.ClientFrame) -> None:
        if isinstance(frame, frames.SignIn):
            return await self._reply(frame, frames.SignedIn(user=(await self._identify(frame.token)).id))
        if self._user is None:
            raise Unauthorized('Sign in first, with the frame {"type": "sign_in", "token": "…"}.')
        rt, user = self._gateway.rt, await self._identify(self._token)
        if user.guest and isinstance(frame, frames.CreateThread | frames.Cancel | frames.WithdrawGrant):
            await quotas.charge_guest_write(rt, user)
        tenancy.use_key(user.within, frame)
        reply = partial(self._reply, frame)
        match frame:
            case frames.CreateThread():
                await reply(await threads.create_thread(rt, user, frame))
            case frames.ListThreads():
                await reply(await threads.list_threads(rt, user, frame))
            case frames.GetThread():
                await reply(await threads.get_thread(rt, user, frame.thread_id))
            case frames.History():
                await reply(await threads.list_messages(rt, user, frame.thread_id, frame))
            case frames.ListEffects():
                await reply(await threads.list_effects(rt, user, frame.thread_id, frame))
            case frames.WithdrawGrant():
                await threads.withdraw_grant(rt, user, frame.thread_id, frame.tool)
                await reply(await threads.get_thread(rt, user, frame.thread_id))
            case frames.Cancel():
                await reply(await runs.cancel(rt, user, frame.thread_id))
            case frames.Send() | frames.Answer() | frames.Retry():
                await self._start_run(user, frame)
            case frames.Subscribe():
                await self._subscribe(user, frame)
            case frames.Unsubscribe():
                self._unsubscribe(frame.thread_id)
                await reply(frames.Subscription(subscribed=False))
        return None

    async def _reply(self, frame: frames.Tagged, result: Wire) -> None:
        await self._connection.send("result", frame.request_id, result=result.data())

    async def _start_run(self, user: User, frame: frames.Send | frames.Answer | frames.Retry) -> None:
        streams = frame.thread_id not in self._subscriptions if frame.stream is None else frame.stream
        with ExitStack() as slot:
            if streams:
                slot.enter_context(self._gateway.streams.slot(user, answers=isinstance(frame, frames.Answer)))
            admitted = await admit.submit(self._gateway.rt, user, frame.request(frame.thread_id))
            await self._reply(frame, Accepted(thread_id=frame.thread_id, run_id=frame.run_id))
            if streams:
                self._open(frame, follow.run_frames(self._gateway.rt, admitted), slot.pop_all())

    async def _subscribe(self, user: User, frame: frames.Subscribe) -> None:
        with ExitStack() as slot:
            slot.enter_context(self._gateway.streams.slot(user))
            feed = await follow.feed(self._gateway.rt, user, frame.thread_id, frame.after)
            self._unsubscribe(frame.thread_id)
            await self._reply(frame, frames.Subscription(subscribed=True))
            self._subscriptions[frame.thread_id] = self._open(frame, feed, slot.pop_all())

    def _unsubscribe(self, thread_id: str) -> None:
        if subscription := self._subscriptions.pop(thread_id, None):
            subscription.cancel()

    def _open(self, frame: frames.AboutThread, events: follow.Frames, slot: ExitStack) -> asyncio.Task[None]:
        stream = self._spawn(self._forward(frame.request_id, frame.thread_id, events))
        # A callback frees the slot, because a `finally` would not run in a task that is cancelled before it starts.
        stream.add_done_callback(lambda _: slot.close())
        return stream

    async def _forward(
        self, request_id: frames.RequestId | None, thread_id: str, events: follow.Frames
    ) -> None:
        with suppress(WebSocketDisconnect):
            try:
                async with aclosing(events):
                    async for batch in events:
                        await self._connection.send_events(request_id, thread_id, batch)
            except WebSocketDisconnect:
                raise
            except Exception as error:
                await self._connection.send_error(
                    request_id, error if isinstance(error, AguiError) else _unexpected()
                )
            if self._subscriptions.get(thread_id) is asyncio.current_task():
                del self._subscriptions[thread_id]
            await self._connection.send("end", request_id, threadId=tenants.bare(thread_id))


def _read(envelope: Envelope) -> frames.ClientFrame:
    kind = str(envelope.type or "")[:80]
    if kind not in frames.BY_TYPE:
        raise BadRequest(
            f"There is no frame type {kind!r}. {suggest(kind, frames.BY_TYPE)}", code="unknown_type"
        )
    return bodies.validate(dict(envelope), frames.BY_TYPE[kind])


def _unexpected() -> AguiError:
    log.exception("A request on a WebSocket failed.")
    return unexpected_error()
