"""Direct calls: one action through the gate, with no model and no thread."""

from datetime import datetime
from typing import Any, Literal
from uuid import uuid4

from agui_client.shapes import Json, Shape
from agui_client.transport import Transport, path

POLL_SECONDS = 25
"""The longest wait of one request. Proxies often cut a connection that is silent for 30 seconds."""


class Call(Shape):
    id: str
    agent: str
    tool: str
    args: Json
    """The arguments that run, with any edit."""
    status: Literal[
        "proposed",
        "awaiting",
        "ready",
        "started",
        "unknown",
        "succeeded",
        "failed",
        "declined",
        "expired",
        "cancelled",
        "denied",
    ]
    reason: str | None = None
    result: Any = None
    files: list[Json] | None = None
    error: str | None = None
    uncertain: bool
    """It may or may not have taken effect."""
    edited: bool
    interrupt_id: str | None = None
    url: str | None = None
    """Where a person can approve it."""
    deadline: datetime | None = None

    @property
    def ended(self) -> bool:
        return self.status not in ("proposed", "awaiting", "ready", "started", "unknown")


class Calls:
    """Each request here is safe to send twice, so it is sent again while the server is away or busy."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    async def propose(
        self, agent: str, tool: str, args: Json, *, key: str, reason: str | None = None, join: bool = False
    ) -> Call:
        """Propose a call. `key` names the action, such as "refund-order-7", and always gives the same call."""
        body = {"tool": tool, "args": args, "reason": reason, "join": join}
        return await self._post(path("agents", agent, "calls"), body, key)

    async def get(self, call_id: str, *, wait: float | None = None) -> Call:
        """Read a call. With `wait`, hold on for up to that many seconds while people or the server have to act."""
        found = await self._transport.request_patiently("GET", path("calls", call_id), None, {"wait": wait})
        return Call.model_validate(found)

    async def wait(self, call_id: str) -> Call:
        """The call, once it has ended or is its caller's to run. This can take days: use `asyncio.timeout`."""
        while True:
            call = await self.get(call_id, wait=self.longest_wait)
            if call.ended or call.deadline:
                return call

    @property
    def longest_wait(self) -> float:
        return min(POLL_SECONDS, (self._transport.http.timeout.read or 2 * POLL_SECONDS) / 2)

    async def cancel(self, call_id: str) -> Call:
        """Withdraw a call that has not started."""
        return await self._post(path("calls", call_id, "cancel"), None)

    async def claim(self, call_id: str, *, seconds: float | None = None) -> Call:
        """Take a ready call. Run it once, with this answer's `args`, and report within `seconds`."""
        return await self._post(path("calls", call_id, "claim"), {"seconds": seconds}, uuid4().hex)

    async def succeed(self, call_id: str, result: Any = None) -> Call:
        """Report a claimed call's result."""
        return await self._post(path("calls", call_id, "result"), {"result": result})

    async def fail(self, call_id: str, error: str, *, uncertain: bool = True) -> Call:
        """Report a claimed call's failure. `uncertain=False` is your word that nothing was changed."""
        return await self._post(path("calls", call_id, "result"), {"error": error, "uncertain": uncertain})

    async def _post(self, where: str, body: Json | None, key: str | None = None) -> Call:
        headers = None if key is None else {"Idempotency-Key": key}
        return Call.model_validate(await self._transport.request_patiently("POST", where, body, {}, headers))
