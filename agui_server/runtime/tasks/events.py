"""Tells a root thread's clients about its tasks. Every function takes the root, with a live run."""

from collections.abc import Iterator
from dataclasses import replace

from ag_ui import core as agui

from agui_server.core.base.records import Node
from agui_server.core.base.text import Json, shorten
from agui_server.core.tasks.task import SHOWN_LENGTH, Task, Tasks, activity_id, entry
from agui_server.runtime.base.journal import Journal
from agui_server.store import tasks


def planned(root: Journal, plan: list[Task]) -> None:
    first = plan[0]
    graph = Tasks(tool_call_id=first.call_id, tasks=[entry(task) for task in plan])
    message = graph.as_message(activity_id(first.call_id))
    # The content is read from the tasks whenever the message is shown, so a change never rewrites it.
    root.append(root.node(message | {"content": {"toolCallId": first.call_id}}, role="tasks"))
    root.emit(*_restate(message))


def changed(root: Journal, before: Task, task: Task) -> None:
    if entry(task) != entry(before):
        shown = entry(tasks.get(root.tx, task.id))
        patch = [{"op": "replace", "path": f"/tasks/{task.position}", "value": shown.data()}]
        delta = {
            "message_id": activity_id(task.call_id),
            "activity_type": Tasks.activity_type,
            "patch": patch,
        }
        root.emit(agui.ActivityDeltaEvent.model_validate(delta))


def announce(root: Journal, task_id: str) -> Task:
    """Send SUBAGENT_STARTED for this task, once in each run.

    It is sent only when the task has something to show. Otherwise every run would begin by listing all tasks.
    """
    task = tasks.without_goal(root.tx, task_id)
    if task.announced == root.run.key or not task.invoked:
        return task
    parent = announce(root, task.parent) if task.parent else None
    root.emit(
        agui.SubagentStartedEvent(
            subagent_run_id=task.invocation,
            name=task.agent,
            description=shorten(tasks.get(root.tx, task_id).goal, SHOWN_LENGTH),
            parent_subagent_run_id=parent.invocation if parent and parent.invoked else None,
            parent_tool_call_id=task.call_id,
            metadata={"taskId": task.id},
        )
    )
    tasks.rows.save(root.tx, task, task := replace(task, announced=root.run.key))
    return task


def ended(root: Journal, task: Task) -> None:
    if task.status == "succeeded":
        root.emit(agui.SubagentFinishedEvent(subagent_run_id=task.invocation, result=task.output))
    else:
        code = f"task_{task.status}"
        root.emit(
            agui.SubagentErrorEvent(subagent_run_id=task.invocation, message=task.error or "", code=code)
        )


def suspend_all(root: Journal) -> None:
    """Send SUBAGENT_FINISHED, as suspended, for each task that is still open when the run ends."""
    if root.thread.tally is None:
        return
    for task in reversed(tasks.announced(root.tx, root.thread.id, root.run.key)):
        asked = [interrupt["id"] for interrupt in task.interrupts]
        outcome = agui.SubagentFinishedSuspendedOutcome(interrupt_ids=asked or None)
        root.emit(agui.SubagentFinishedEvent(subagent_run_id=task.invocation, outcome=outcome))


def mirror(root: Journal, task_id: str, nodes: list[Node]) -> None:
    """Copy a specialist's messages into the root. They are copied whole, so a crash leaves none half open there."""
    said = [node.data for node in nodes if node.role in ("assistant", "tool") or _is_notice(node)]
    if not said:
        return
    owner = {"subagentRunId": announce(root, task_id).invocation}
    root.append(*(root.node(message | owner, role="subagent") for message in said))
    for message in said:
        root.emit(*_restate(message | owner))


def _is_notice(node: Node) -> bool:
    return node.data.get("activityType") == "notification"


def _restate(message: Json) -> Iterator[agui.BaseEvent]:
    """The events from which a client builds this message."""
    own = {"message_id": message["id"], "subagent_run_id": message.get("subagentRunId")}
    content, metadata = message.get("content", ""), message.get("metadata")
    if message["role"] == "activity":
        yield agui.ActivitySnapshotEvent(**own, activity_type=message["activityType"], content=content)
    elif message["role"] == "tool":
        call_id = message["toolCallId"]
        yield agui.ToolCallResultEvent(
            **own, tool_call_id=call_id, content=content, role="tool", metadata=metadata
        )
    elif content:
        yield agui.TextMessageStartEvent(**own, role="assistant")
        yield agui.TextMessageContentEvent(**own, delta=content)
        yield agui.TextMessageEndEvent(**own, metadata=metadata)
    for call in message.get("toolCalls", ()):
        ids, function = (
            {"tool_call_id": call["id"], "subagent_run_id": own["subagent_run_id"]},
            call["function"],
        )
        yield agui.ToolCallStartEvent(**ids, tool_call_name=function["name"], parent_message_id=message["id"])
        if function["arguments"]:
            yield agui.ToolCallArgsEvent(**ids, delta=function["arguments"])
        yield agui.ToolCallEndEvent(**ids, metadata=call.get("metadata"))
