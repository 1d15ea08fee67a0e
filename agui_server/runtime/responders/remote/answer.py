"""One assistant message of a remote's run. It gets this server's ids, since a remote's need not be unique."""

from collections.abc import Mapping

from agui_server.core.base.call_records import RemoteCall
from agui_server.core.responders import model
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.responders.emitter import Emitter
from agui_server.runtime.responders.remote import reader


class Answer:
    def __init__(self, emitter: Emitter) -> None:
        self.emitter = emitter
        self.speaking: str | None = None
        """The remote's id of the message whose text came last."""
        self.calls: dict[str, int] = {}
        """The place of each call, by the remote's id."""

    @property
    def is_empty(self) -> bool:
        return not (self.emitter.text.pieces or self.emitter.reasoning.pieces or self.emitter.calls)

    @property
    def out_of_order(self) -> bool:
        """Whether clients saw its reasoning after its text or calls. It is stored before them."""
        return bool(self.emitter.reasoning.pieces) and not self.emitter.reasoned_first

    def add(self, item: reader.Text | reader.Thought | reader.CallStart | reader.CallArgs) -> None:
        emitter = self.emitter
        match item:
            case reader.Text():
                gap = "\n\n" if self.speaking not in (None, item.message) else ""
                self.speaking = item.message
                emitter.add(model.Text(gap + item.text))
            case reader.Thought():
                emitter.add(model.Reasoning(item.text))
            case reader.CallStart():
                self.calls[item.call] = len(emitter.calls)
                emitter.add(model.CallStart(len(emitter.calls), item.name))
            case reader.CallArgs() if item.call in self.calls:
                emitter.add(model.CallArgs(self.calls[item.call], item.text))

    def add_call(self, name: str, arguments: str) -> str:
        """Show a call that the remote has not streamed, and return its id."""
        self.emitter.add(model.CallStart(index := len(self.emitter.calls), name))
        self.emitter.add(model.CallArgs(index, arguments))
        return self.emitter.calls[index].id

    def made(self, node: int = 0) -> list[RemoteCall]:
        """Its calls, with their arguments as they were streamed."""
        theirs = {index: remote_id for remote_id, index in self.calls.items()}
        return [
            RemoteCall(
                id=part.id,
                remote_id=theirs.get(at),
                name=part.name,
                arguments=part.text,
                node=node,
                position=at,
            )
            for at, part in enumerate(self.emitter.calls)
        ]

    def store(
        self, j: Journal, arguments: Mapping[str, str] | None = None, *, failed: bool = False
    ) -> list[RemoteCall]:
        """Add it to the history, and return its calls. `arguments` replaces the streamed text of some, by id."""
        emitter = self.emitter
        if emitter.reasoning.pieces:
            j.append(
                j.node({"id": emitter.reasoning.id, "role": "reasoning", "content": emitter.reasoning.text})
            )
        if emitter.text.pieces or emitter.calls:
            j.append(j.node(emitter.message(arguments or {}), failed=failed))
        return self.made(j.thread.leaf)
