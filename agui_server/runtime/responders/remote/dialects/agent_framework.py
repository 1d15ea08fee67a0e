"""Microsoft Agent Framework. Its interrupts are standard, but it keeps them in memory and doubles each with a call."""

from collections.abc import Iterable, Sequence

from agui_server.core.base.text import Json
from agui_server.runtime.responders.remote.dialects.base import Decision, Ending
from agui_server.runtime.responders.remote.dialects.standard import Standard
from agui_server.runtime.responders.remote.errors import Forgotten, RemoteError


class AgentFramework(Standard):
    bookkeeping = ("confirm_changes",)

    def standardised(self, event: Json) -> Iterable[Json]:
        return (event,)

    def resume(self, decisions: Sequence[Decision]) -> list[Json] | None:
        # Given a yes and a no together, it runs neither, and asks about the declined call for ever.
        return super().resume(decisions) if len({each.approved for each in decisions}) == 1 else None

    def ending(self, result: Json, following: object) -> Ending:
        text = str(result.get("content"))
        if text.startswith("Error: Argument parsing failed."):
            return "refused"
        return "failed" if text.startswith("Error: ") else super().ending(result, following)

    def error(self, event: Json) -> RemoteError:
        if event.get("code") == "APPROVAL_RESUME_NOT_FOUND":
            return Forgotten(untouched=True)
        return super().error(event)
