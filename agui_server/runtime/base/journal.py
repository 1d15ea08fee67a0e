"""One locked thread, for the length of one transaction. Every change to a thread goes through here."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from types import TracebackType
from typing import Any, Self

from ag_ui import core as agui

from agui_server.core.base import events as wire
from agui_server.core.base.copies import copier
from agui_server.core.base.events import Encoded, Logged
from agui_server.core.base.ids import now
from agui_server.core.base.limits import Limits
from agui_server.core.base.records import AuditAction, AuditEntry, Call, Node, Run, Thread, Ticket
from agui_server.core.base.text import Json, dump_json
from agui_server.core.base.user import User
from agui_server.core.runs.history import text_digest
from agui_server.runtime.base import snapshots
from agui_server.runtime.base.runtime import Runtime, Served
from agui_server.store import audit, events, messages, runs, threads
from agui_server.store.database import Tx

_changed_thread, _changed_run = copier(Thread), copier(Run)


class Journal:
    """Use it in a `with` block: the thread, its live run and their events are written when that ends."""

    def __init__(self, rt: Runtime, tx: Tx, locked: Thread, root: "Journal | None" = None) -> None:
        self.rt = rt
        self.tx = tx
        self.thread = self._saved_thread = locked
        self._run = self._saved_run = runs.get(tx, locked.run) if locked.run else None
        self._events: list[Logged] = []
        # The rest is for `task_flow`, which acts on it when the block ends.
        self.root = root
        self.state_before = locked.state
        self.added: list[Node] = []
        self.runs: list[tuple[Run | None, Run]] = []
        """Each run that was written, before and after."""
        self.delegating: list[Call] = []
        self.typed_by: User | None = None
        self.stopped_by: User | None = None
        self.later: deque[Callable[[Journal], None]] = deque()
        self.due: dict[str, None] = {}
        """The tasks whose parked runs may now be able to go on."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        if error is not None:
            return
        if self.thread.root is None and not (self.thread.tally or self.delegating):
            self._write()
            return
        # It is built on journals, and a server without tasks never loads it.
        from agui_server.runtime.tasks import scheduler

        if self.thread.root is None:
            scheduler.settle(self)
            self._write()
        elif self.changed or self.root is None:
            self._write()
            scheduler.task_changed(self)

    def _write(self) -> None:
        self._save_run()
        threads.rows.save(self.tx, self._saved_thread, self.thread)
        if self._events:
            events.add(self.tx, self.thread.id, self._events)
            self.rt.dispatcher.publish(self.tx, self.thread.id, self._events)

    def below(self, task_id: str) -> "Journal":
        """One of this root's tasks. Two journals of one thread must never be open at once."""
        thread = threads.lock(self.tx, task_id)
        assert thread is not None
        return Journal(self.rt, self.tx, thread, self)

    @property
    def changed(self) -> bool:
        return self.thread is not self._saved_thread or self._run is not self._saved_run

    @property
    def served(self) -> Served | None:
        """None if the agent has since been removed."""
        return self.rt.agents.get(self.thread.agent) or self.rt.specialists.get(self.thread.agent)

    @property
    def limits(self) -> Limits:
        return self.served.agent.limits if self.served else Limits()

    @property
    def parked(self) -> bool:
        return self._run is not None and self._run.status == "parked"

    @property
    def busy(self) -> bool:
        return self._run is not None

    @property
    def run(self) -> Run:
        assert self._run is not None
        return self._run

    @property
    def ticket(self) -> Ticket:
        return Ticket(self.thread.id, self.run.key, self.thread.epoch)

    def update(self, **changes: Any) -> None:
        self.thread = _changed_thread(self.thread, changes)

    def update_run(self, **changes: Any) -> None:
        self._run = _changed_run(self.run, changes)

    def next_number(self) -> int:
        self.update(counter=self.thread.counter + 1)
        return self.thread.counter

    def take(self, run: Run, *, stored: bool) -> None:
        """Make this the live run."""
        self._saved_run = run if stored else None
        self._run = replace(run, status="live", request=None, first_seq=self.thread.seq + 1)
        self.update(run=run.key, status="running", epoch=self.thread.epoch + 1)

    def release(self, *, interrupted: bool) -> None:
        self.update_run(status="ended", base=None)
        self._save_run()
        self._run = self._saved_run = None
        self.update(run=None, status="interrupted" if interrupted else "idle")

    def _save_run(self) -> None:
        if self._run is None:
            return
        if self._saved_run is None:
            runs.rows.insert(self.tx, self._run)
        else:
            runs.rows.save(self.tx, self._saved_run, self._run)
        self.runs.append((self._saved_run, self._run))
        self._saved_run = self._run

    def emit(self, *emitted: agui.BaseEvent | Encoded) -> None:
        for seq, event in enumerate(emitted, self.thread.seq + 1):
            encoded = event if isinstance(event, Encoded) else wire.encode(event)
            self._events.append(Logged(seq, self.run.key, *encoded))
        self.update(seq=self.thread.seq + len(emitted))

    def emit_history(self, *, reorder: bool = False) -> None:
        """A MESSAGES_SNAPSHOT. `reorder` is for a client that may hold messages in another order."""
        self.emit(Encoded("MESSAGES_SNAPSHOT", dump_json(snapshots.pointer(self.tx, self.thread, reorder))))
        self.update_run(resync=False)

    def emit_state(self) -> None:
        self.emit(agui.StateSnapshotEvent(snapshot=self.thread.state))

    def node(self, message: Json, **fields: Any) -> Node:
        """A message that has no place yet."""
        fields.setdefault("role", message["role"])
        return Node(
            thread_id=self.thread.id,
            key=0,
            id=message["id"],
            digest=text_digest(message),
            created_at=now(),
            data=message,
            **fields,
        )

    def append(self, *nodes: Node) -> None:
        """Add to the end of the current branch."""
        if not nodes:
            return
        first = self.thread.counter + 1
        placed = [
            replace(node, key=key, parent=key - 1 if key > first else self.thread.leaf)
            for key, node in enumerate(nodes, first)
        ]
        messages.rows.insert(self.tx, *placed)
        self.added += placed
        self.update(leaf=placed[-1].key, counter=placed[-1].key, updated_at=now())

    def hold(self, nodes: Iterable[Node]) -> None:
        """Put in the inbox."""
        if numbered := [replace(node, key=self.next_number()) for node in nodes]:
            messages.held_rows.insert(self.tx, *numbered)
            self.update(updated_at=now())

    def drain(self, nodes: list[Node]) -> None:
        """Move the whole inbox, given as `nodes`, to the end of the current branch."""
        if not nodes:
            return
        messages.clear_held(self.tx, self.thread.id)
        self.append(*nodes)
        self.emit(*(wire.of_activity(node.data) for node in nodes if node.data["role"] == "activity"))
        if any(node.wake for node in nodes):
            self.update_run(reply=True)

    def show(self, activity: Json, **fields: Any) -> None:
        """Add an activity message, or replace the one with its id."""
        if (key := messages.key_of(self.tx, self.thread.id, activity["id"])) is None:
            self.append(self.node(activity, **fields))
        else:
            messages.set_data(self.tx, self.thread.id, key, activity)
        self.emit(wire.of_activity(activity))

    def audit(
        self, action: AuditAction, call: Call | None, *, user: str | None = None, **detail: Any
    ) -> None:
        if self.thread.root is not None:
            detail["taskId"] = self.thread.id
        entry = AuditEntry(
            at=now(),
            thread_id=self.thread.root or self.thread.id,
            run_id=self._run.id if self._run else None,
            agent=self.thread.agent,
            owner=self.thread.owner,
            call_id=call.id if call else None,
            tool=call.name if call else None,
            action=action,
            user=user,
            args=call.args if call else None,
            detail={key: value for key, value in detail.items() if value is not None} or None,
        )
        audit.rows.insert(self.tx, entry)
