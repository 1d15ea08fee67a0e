"""Collects one transaction's changes to one locked thread, and writes them together.

Every change to a thread goes through a `Journal`, so its rows and its events cannot disagree.
"""

from collections.abc import Iterable
from functools import partial
from types import TracebackType
from typing import Any, Self

from ag_ui import core as agui

from agui_server.core.base.call_records import AuditAction, AuditEntry, Call
from agui_server.core.base.copies import copier
from agui_server.core.base.events import Encoded, Logged, encode, of_activity
from agui_server.core.base.ids import now
from agui_server.core.base.limits import Limits
from agui_server.core.base.records import Node, Run, Thread, Ticket
from agui_server.core.base.state import Change
from agui_server.core.base.text import Json, dump_json
from agui_server.core.base.usage import add_usage
from agui_server.core.base.user import User
from agui_server.core.runs.history import text_digest
from agui_server.runtime.base import snapshots
from agui_server.runtime.base.hooks import ChatHooks, TaskHooks
from agui_server.runtime.base.runtime import Runtime, Served
from agui_server.store import audit, events, messages, runs, states, threads, timelines
from agui_server.store.database import Tx

TIMELINE_LENGTH = 2_000
"""Once a run's row has this many characters of marks, they are moved to a row of their own."""
_MORE = '{"type":"more"}\n'

_changed_thread, _changed_run, _changed_node = copier(Thread), copier(Run), copier(Node)


class Journal:
    """Use it in a `with` block. The thread, its live run and their new events are written when the block ends."""

    def __init__(self, rt: Runtime, tx: Tx, locked: Thread) -> None:
        self.rt = rt
        self.tx = tx
        self.chat: ChatHooks[Journal] = rt.chat_hooks
        self.tasks: TaskHooks[Journal] = rt.task_hooks()
        self.thread = self._saved_thread = locked
        self._run = self._saved_run = runs.get(tx, locked.run) if locked.run else None
        self._events: list[Logged] = []
        self.changed_args: set[str] = set()
        """The calls whose arguments have changed since their last audit entry."""
        self._nothing_held = False
        """True once the thread is known to have no held message, which saves asking the database again."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        if error is not None:
            return
        self.tasks.before_write(self)
        if changed := self.changed:
            self._write()
        self.tasks.after_write(self, changed=changed)
        if self.tx.written:
            threads.save(self.tx, self.thread, self.thread)

    def _write(self) -> None:
        if self.thread.uncounted:
            self.tx.written += self.thread.uncounted
            self.update(uncounted=0)
        self._save_run()
        if self._events:
            events.add(self.tx, self.thread.id, self._events)
            self.rt.dispatcher.publish(self.tx, self.thread.id, self._events)
        threads.save(self.tx, self._saved_thread, self.thread)

    @property
    def changed(self) -> bool:
        return self.thread is not self._saved_thread or self._run is not self._saved_run

    @property
    def served(self) -> Served | None:
        """None if the agent has since been removed."""
        return self.rt.find(self.thread.agent)

    @property
    def limits(self) -> Limits:
        return self.served.agent.limits if self.served else Limits()

    @property
    def parked(self) -> bool:
        return self._run is not None and self._run.status == "parked"

    @property
    def busy(self) -> bool:
        """Whether the thread has a live or parked run."""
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

    def add_spending(self, usage: list[Json], dollars: float, unpriced: int) -> None:
        """Add to the thread's totals."""
        thread = self.thread
        self.update(
            usage=add_usage(thread.usage, usage),
            dollars=thread.dollars + dollars,
            unpriced=thread.unpriced + unpriced,
        )

    def wake_at(self, *moments: int | None) -> None:
        """Have this process sweep the timers that were just written, once they are due."""
        for moment in moments:
            if moment is not None:
                self.tx.after_commit(partial(self.rt.deadlines.set, moment))

    def next_number(self) -> int:
        """The next value of the thread's counter, which orders its messages, runs and tasks."""
        self.update(counter=self.thread.counter + 1)
        return self.thread.counter

    def begin_run(self, run: Run, *, stored: bool) -> None:
        """Make this the live run. `stored` says that it has a row already, from its time in the queue."""
        self._saved_run = run if stored else None
        begun = {"first_seq": self.thread.seq + 1, "first_key": self.thread.counter + 1}
        self._run = _changed_run(run, {"status": "live", "request": None, **begun})
        self.update(run=run.key, status="running", epoch=self.thread.epoch + 1)

    def mark(self, *marks: Json, node: int = 0) -> None:
        """Add to the live run's timeline. The run's row is saved anyway, so this seldom costs a statement.

        `node` is the thread's counter at the time that the marks are about, if that is not now.
        """
        text, node = self.run.timeline, node or self.thread.counter
        if len(text) > TIMELINE_LENGTH:
            part = timelines.Part(self.thread.id, self.run.key, self.next_number(), text.removeprefix(_MORE))
            timelines.parts.insert(self.tx, part)
            text = _MORE
        self.update_run(timeline=text + "".join([f"{dump_json(mark | {'node': node})}\n" for mark in marks]))

    def end_run(self, *, interrupted: bool) -> None:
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
        self.tasks.run_saved(self._saved_run, self._run)
        self._saved_run = self._run

    def emit(self, *emitted: agui.BaseEvent | Encoded) -> None:
        for seq, event in enumerate(emitted, self.thread.seq + 1):
            encoded = event if isinstance(event, Encoded) else encode(event)
            self._events.append(Logged(seq, self.run.key, *encoded))
        self.update(seq=self.thread.seq + len(emitted))

    def emit_history(self, *, reorder: bool = False) -> None:
        """Emit a MESSAGES_SNAPSHOT. `reorder` is for a client that may hold messages in another order."""
        self.emit(Encoded("MESSAGES_SNAPSHOT", dump_json(self.history_pointer(reorder))))
        self.update_run(resync=False)

    def history_pointer(self, reorder: bool) -> Json:
        return snapshots.pointer(self.tx, self.thread, self.first_held(), reorder)

    def emit_state(self) -> None:
        """Emit a STATE_SNAPSHOT. A task has none, since clients watch the state in its root."""
        if self.thread.root is None:
            self.emit(snapshots.state_pointer(self.tx, self.thread))

    def store_state(self, change: Change) -> None:
        """Store the state's next version, and tell no client."""
        states.add(self.tx, self.thread, change)
        self.update(state_version=change.state.version)

    def change_state(self, change: Change) -> None:
        """Store the state's next version, with its STATE_DELTA. A task hands it on to its root."""
        if self.thread.root is None:
            self.store_state(change)
            self.emit(snapshots.state_delta(change))
        else:
            self.tasks.state_changed(change)
            self.update(state_version=change.state.version)

    def node(self, message: Json, **fields: Any) -> Node:
        """A node for this message. It is stored once it is given to `append` or `hold`."""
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

    def author(self, user: User | None) -> str | None:
        """The `author` of a message that this user sends."""
        return user.key if user and user.key != self.thread.owner else None

    def append(self, *nodes: Node) -> None:
        """Add to the end of the current branch."""
        if not nodes:
            return
        first = self.thread.counter + 1
        placed = [
            _changed_node(node, {"key": key, "parent": key - 1 if key > first else self.thread.leaf})
            for key, node in enumerate(nodes, first)
        ]
        messages.rows.insert(self.tx, *placed)
        self.tasks.messages_added(placed)
        self.update(leaf=placed[-1].key, counter=placed[-1].key, updated_at=now())

    def discard(self, message_id: str) -> None:
        """Remember the id of a streamed message that is not kept, so that no client can add it by sending it back."""
        node = Node(
            thread_id=self.thread.id, key=self.next_number(), id=message_id, role="discarded", data={}
        )
        messages.rows.insert(self.tx, node)

    def hold(self, nodes: Iterable[Node]) -> None:
        """Keep messages out of the history until the run is between two steps."""
        if numbered := [_changed_node(node, {"key": self.next_number()}) for node in nodes]:
            messages.held_rows.insert(self.tx, *numbered)
            self._nothing_held = False
            self.update(updated_at=now())

    def held(self) -> list[Node]:
        nodes = [] if self._nothing_held else messages.held(self.tx, self.thread.id)
        self._nothing_held = not nodes
        return nodes

    def first_held(self) -> str | None:
        """The id of the oldest held message."""
        first = None if self._nothing_held else messages.first_held(self.tx, self.thread.id)
        self._nothing_held = first is None
        return first

    def release_held(self, nodes: list[Node]) -> None:
        """Move all held messages, given as `nodes`, to the end of the current branch."""
        if not nodes:
            return
        messages.clear_held(self.tx, self.thread.id)
        # They counted toward the quota when they were held.
        written = self.tx.written
        self.append(*nodes)
        self.tx.written = written
        self.emit(*(of_activity(node.data) for node in nodes if node.data["role"] == "activity"))
        if any(node.wake for node in nodes):
            self.update_run(reply=True)

    def show(self, activity: Json, **fields: Any) -> None:
        """Add an activity message, or replace the one with its id."""
        if not messages.replace_shown(self.tx, self.thread.id, activity):
            self.append(self.node(activity, **fields))
        self.emit(of_activity(activity))

    def audit(
        self, action: AuditAction, call: Call | None, *, user: User | None = None, **detail: Any
    ) -> None:
        if self.thread.root is not None:
            detail["taskId"] = self.thread.id
        entry = AuditEntry(
            at=now(),
            thread_id=self.thread.root or self.thread.id,
            run_id=self._run.id if self._run else None,
            agent=self.thread.agent,
            root_agent=self.thread.root and threads.root_agent(self.tx, self.thread),
            owner=self.thread.owner,
            call_id=call.id if call else None,
            tool=call.name if call else detail.pop("tool", None),
            action=action,
            user=user.key if user else None,
            args=call.args if call else None,
            detail={key: value for key, value in detail.items() if value is not None} or None,
        )
        new_args = call is not None and self._has_new_args(action, call)
        audit.rows.insert(self.tx, audit.stored(entry, new_args=new_args))

    def _has_new_args(self, action: AuditAction, call: Call) -> bool:
        changed = call.id in self.changed_args
        self.changed_args.discard(call.id)
        if changed and call.edited:
            # The edit's own entry has them already, unless validation has changed them.
            return call.args != audit.latest_args(self.tx, call.id)
        return changed or action in ("proposed", "edited", "reported")
