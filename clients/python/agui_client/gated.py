"""`@client.gated`: a function that runs only once a person has approved its arguments."""

import inspect
import logging
from collections.abc import Awaitable, Callable, Collection
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass
from functools import partial, wraps
from hashlib import sha256
from math import inf
from typing import Any, TypeVar, cast
from uuid import uuid4

import anyio
from anyio.from_thread import start_blocking_portal
from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from agui_client.arguments import Arguments, hint_of
from agui_client.calls import Call, Calls
from agui_client.errors import ClientError, Refused
from agui_client.shapes import Json

F = TypeVar("F", bound=Callable[..., Any])
log = logging.getLogger("agui_client")

WITHDRAW_SECONDS = 5
CLAIMED_POLL_SECONDS = 1
"""How often to look at a call that another invocation is running."""


class NoResult(ClientError):
    """A gated function has no result. `code` is the status of its `call`, such as "declined"."""

    def __init__(self, call: Call) -> None:
        waits = f"{call.tool} has no result yet: its call is {call.status}. Call it again to go on waiting."
        super().__init__(call.status, call.error or (f"{waits} {call.url}" if call.url else waits))
        self.call = call

    def __reduce__(self) -> tuple[Any, ...]:
        return NoResult, (self.call,)


def log_link(call: Call) -> None:
    log.warning("%s waits for a person: %s", call.tool, call.url)


@dataclass(frozen=True, kw_only=True)
class Gate:
    """The settings of one `@client.gated`. Calling it wraps a function."""

    connect: Callable[[], AbstractAsyncContextManager[Calls]]
    agent: str
    name: str | None
    reason: str | Callable[[Json], str] | None
    key: Callable[[Json], object] | None
    skip: Collection[str]
    wait: float | None
    timeout: float | None
    otherwise: Callable[[NoResult], Any] | None
    on_ask: Callable[[Call], object]

    def __call__(self, function: F) -> F:
        if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
            raise TypeError("A generator cannot be gated, because its work comes after it has returned.")
        if not (self.name or hasattr(function, "__name__")):
            raise TypeError(
                f"This {type(function).__name__} has no name. If it is a framework's tool, put @client.gated "
                "below the framework's decorator. Otherwise give it a `name`."
            )
        if unknown := set(self.skip) - inspect.signature(function).parameters.keys():
            raise TypeError(f"`skip` names {min(unknown)!r}, which is no argument of {function.__name__}.")

        @wraps(function)
        async def run_async(*args: Any, **kwargs: Any) -> Any:
            attempt = _Attempt(self, function, Arguments(function, self.skip, args, kwargs))
            if (approved := await attempt.claim()) is None:
                return attempt.outcome()
            return await attempt.finish(lambda: function(*approved.args, **approved.kwargs))

        @wraps(function)
        def run(*args: Any, **kwargs: Any) -> Any:
            attempt = _Attempt(self, function, Arguments(function, self.skip, args, kwargs))
            # The requests go through a loop in another thread, since this one may be running a loop already.
            with start_blocking_portal() as portal:
                if (approved := portal.call(attempt.claim)) is None:
                    return attempt.outcome()
                try:
                    value = function(*approved.args, **approved.kwargs)
                except BaseException as error:
                    portal.call(partial(attempt.report, error=error))
                    raise
                if inspect.isawaitable(value):
                    # A plain wrapper around an async function has done nothing yet.
                    return attempt.finish(lambda: value)
                portal.call(attempt.report, value)
                return value

        return cast(F, run_async if inspect.iscoroutinefunction(function) else run)


class _Attempt:
    """One invocation of a gated function."""

    _call: Call

    def __init__(self, gate: Gate, function: Callable[..., Any], arguments: Arguments) -> None:
        self._gate, self._function, self._arguments = gate, function, arguments
        self._tool = gate.name or function.__name__
        self._reason = gate.reason(arguments.given) if callable(gate.reason) else gate.reason
        named = gate.key and repr((gate.agent, self._tool, str(gate.key(arguments.given))))
        self._key = sha256(named.encode()).hexdigest() if named else uuid4().hex
        # Equal arguments say little if a skipped one may stand for another user, or `self` for another account.
        self._joins = not (named or arguments.skipped)

    async def claim(self) -> inspect.BoundArguments | None:
        """Wait for approval, and give the arguments to run with. None if this invocation is not to run."""
        gate = self._gate
        async with gate.connect() as calls:
            self._call = await calls.propose(
                gate.agent,
                self._tool,
                self._arguments.shown,
                key=self._key,
                reason=self._reason,
                join=self._joins,
            )
            claimed = False
            try:
                claimed = await self._wait_and_claim(calls)
            finally:
                if not (claimed or self._call.ended or self._joins or gate.key):
                    # No later invocation can find this call, so nobody should be asked about it.
                    with anyio.move_on_after(WITHDRAW_SECONDS, shield=True), suppress(ClientError):
                        self._call = await calls.cancel(self._call.id)
            if not claimed:
                return None
            try:
                return self._arguments.approved(self._call.args)
            except Exception as error:
                problem = f"Not run: the edited arguments do not suit {self._tool}: {error}"
                self._call = await calls.fail(self._call.id, problem, uncertain=False)
                return None

    async def _wait_and_claim(self, calls: Calls) -> bool:
        deadline, told = anyio.current_time() + (inf if self._gate.wait is None else self._gate.wait), None
        while not (call := self._call).ended:
            if call.status == "ready":
                try:
                    self._call = await calls.claim(call.id, seconds=self._gate.timeout)
                    return True
                except Refused as error:
                    if error.code != "not_ready":
                        raise
            if call.interrupt_id not in (None, told):
                told = call.interrupt_id
                self._gate.on_ask(call)
            if (left := deadline - anyio.current_time()) <= 0:
                break
            if call.deadline:
                await anyio.sleep(min(left, CLAIMED_POLL_SECONDS))
            self._call = await calls.get(call.id, wait=min(left, calls.longest_wait))
        return False

    def outcome(self) -> Any:
        """The result that another invocation reported, or else why there is none."""
        if self._call.status == "succeeded":
            with suppress(Exception):
                return TypeAdapter(hint_of(self._function, "return")).validate_python(self._call.result)
            return self._call.result
        if self._gate.otherwise is None:
            raise NoResult(self._call)
        return self._gate.otherwise(NoResult(self._call))

    async def finish(self, work: Callable[[], Awaitable[Any]]) -> Any:
        try:
            value = await work()
        except BaseException as error:
            await self.report(error=error)
            raise
        await self.report(value)
        return value

    async def report(self, value: Any = None, error: BaseException | None = None) -> None:
        """Never raises. The function has run, and an error here would make a framework try it again."""
        try:
            with anyio.CancelScope(shield=True):
                async with self._gate.connect() as calls:
                    if error is None:
                        await calls.succeed(self._call.id, _as_json(value))
                    else:
                        # An error's text may quote a key, so the server gets only its kind.
                        await calls.fail(self._call.id, f"the function raised {type(error).__name__}")
        except Exception as problem:
            log.error("%s has run, but its outcome could not be reported: %s", self._tool, problem)


def _as_json(value: Any) -> Any:
    try:
        return to_jsonable_python(value, fallback=repr, inf_nan_mode="strings", bytes_mode="base64")
    except ValueError:
        return repr(value)
