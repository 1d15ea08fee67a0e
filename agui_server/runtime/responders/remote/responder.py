"""A remote AG-UI agent as an agent's responder."""

from dataclasses import replace

from agui_server.core.agent import Agent
from agui_server.core.base.errors import Conflict
from agui_server.core.base.request import RunRequest
from agui_server.core.base.user import User
from agui_server.core.runs import decide
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.responders.pacer import Pacer
from agui_server.runtime.responders.remote import outcomes
from agui_server.runtime.responders.remote.connection import Connection
from agui_server.runtime.responders.remote.dialects import DIALECTS
from agui_server.runtime.responders.remote.outset import NOT_AGAIN
from agui_server.runtime.responders.remote.turn import RemoteTurn
from agui_server.runtime.responders.responder import NextTurn, Responder
from agui_server.runtime.runs.follow import Frames
from agui_server.store import remote_threads


class RemoteResponder(Responder):
    """Make it on the server's event loop, and close it afterwards."""

    def __init__(self, agent: Agent, pacer: Pacer) -> None:
        assert agent.remote is not None
        self._dialect = DIALECTS[agent.remote.dialect]
        self._connection = Connection(agent.remote, agent.limits.stall_seconds)
        self._pacer = pacer

    async def aclose(self) -> None:
        await self._connection.aclose()

    def prepare(self, j: Journal) -> NextTurn:
        """A prepared turn may never be taken, so the turn itself records that it has started."""
        return NextTurn(lambda lease: RemoteTurn(self._connection, self._dialect(), self._pacer, lease))

    def after_crash(self, j: Journal) -> decide.Fail | None:
        row = remote_threads.get(j.tx, j.thread.id)
        if row is None or row.run != j.run.key or row.leaf is not None:
            return None
        for each in row.waiting:
            outcomes.cut_off(j, each, j.served.tools if j.served else ())
        remote_threads.put(j.tx, replace(row, waiting=()))
        outcomes.note_cut(j, "server_stopped")
        return decide.Fail(
            "remote_turn_unknown",
            f"The server stopped during the remote agent's turn. {NOT_AGAIN}",
            final=True,
        )

    async def suggest(self, rt: Runtime, user: User, request: RunRequest, tool: str | None) -> Frames:
        raise Conflict(
            "A remote agent gives no suggestions, because it could run its tools with no thread to record that.",
            code="no_suggestions",
        )
