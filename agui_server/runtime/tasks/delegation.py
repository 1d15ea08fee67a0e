"""Turns a `delegate` call's plan into tasks, and their results into the call's result."""

from collections import defaultdict
from dataclasses import replace

from agui_server.core.agent import DELEGATE
from agui_server.core.base.call_records import Call
from agui_server.core.base.ids import TASK, new_id, now
from agui_server.core.base.records import Tally, Thread
from agui_server.core.base.text import Json, as_title
from agui_server.core.calls.results import Result
from agui_server.core.tasks import plans
from agui_server.core.tasks.task import Task, spent_limit
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.calls import ledger
from agui_server.runtime.tasks import events, graph
from agui_server.store import calls, tasks, threads


def begin(root: Journal, j: Journal, call: Call) -> None:
    """Make the tasks of a plan, or fail its call if the plan is wrong. `j` is the supervisor, which may be the root."""
    plan: list[Json] = call.args["tasks"]
    above = tasks.find(j.tx, j.thread.id) if j is not root else None
    outside = {name for item in plan for name in plans.needs(item)} - {item["id"] for item in plan}
    earlier = {name: task for name in outside if (task := tasks.named(j.tx, j.thread.id, name))}
    tally, limits = root.thread.tally or Tally(), root.limits
    problem = (
        plans.over_limit(len(plan), made=tally.tasks, depth=above.depth + 1 if above else 1, limits=limits)
        or (root.busy and spent_limit(tally, root.run, limits) and "the budget for tasks is used up.")
        or plans.fault(plan, j.rt.served(j.thread.agent).agent.specialists, earlier)
    )
    if problem:
        ledger.close(j, call, Result("failed", f"Not run: {problem}"))
        return
    root.update(tally=replace(tally, tasks=tally.tasks + len(plan)))
    made = _tasks(root, call, above, earlier)
    threads.rows.insert(j.tx, *(_thread(root.thread, call, task) for task in made))
    tasks.rows.insert(j.tx, *made)
    if graph.ensure_live_run(root):
        events.planned(root, made)


def end(j: Journal) -> None:
    """End a supervisor's `delegate` calls, now that all its tasks have ended.

    If a task of an earlier plan has a new outcome, that is reported with the first call's result.
    """
    waiting = [call for call in calls.unfinished(j.tx, j.thread.id) if call.state == "supervising"]
    news: dict[str, list[Task]] = {call.id: [] for call in waiting}
    for task in tasks.tell(j.tx, j.thread.id):
        news.get(task.call_id, news[waiting[0].id]).append(task)
    for call in waiting:
        told = news[call.id]
        had = {
            each for call_id in {task.call_id for task in told} for each in tasks.plan_effects(j.tx, call_id)
        }
        effects = {
            task.id: _effects(j, task) for task in told if task.status != "succeeded" or task.uncertain
        }
        result = Result("cancelled" if j.run.stop else "succeeded", plans.report(told, effects))
        ledger.close(
            j,
            call,
            replace(result, effect="maybe" if "maybe" in had else "done" if "done" in had else "none"),
        )


def _effects(j: Journal, task: Task) -> list[Call]:
    own = [call for call in calls.with_effect(j.tx, task.id) if call.name != DELEGATE]
    return own + [call for child in tasks.of_supervisor(j.tx, task.id) for call in _effects(j, child)]


def _tasks(root: Journal, call: Call, above: Task | None, earlier: dict[str, Task]) -> list[Task]:
    plan, moment = call.args["tasks"], now()
    ids = {name: task.id for name, task in earlier.items()} | {item["id"]: new_id(TASK) for item in plan}
    dependants = defaultdict(list)
    for item in plan:
        for name in plans.needs(item):
            dependants[name].append(ids[item["id"]])
    for name, task in earlier.items():
        tasks.rows.save(root.tx, task, replace(task, dependants=(*task.dependants, *dependants[name])))
    return [
        Task(
            id=ids[item["id"]],
            root=root.thread.id,
            supervisor=call.thread_id,
            call_id=call.id,
            position=position,
            number=root.next_number(),
            depth=above.depth + 1 if above else 1,
            name=item["id"],
            agent=item["agent"],
            goal=item["goal"],
            created_at=moment,
            updated_at=moment,
            after=tuple(ids[name] for name in plans.needs(item)),
            dependants=tuple(dependants[item["id"]]),
            unmet=sum(name not in earlier or not earlier[name].delivered for name in plans.needs(item)),
            guarded=bool(above and above.guarded),
        )
        for position, item in enumerate(plan)
    ]


def _thread(root: Thread, call: Call, task: Task) -> Thread:
    return Thread(
        id=task.id,
        root=root.id,
        agent=task.agent,
        owner=root.owner,
        actor=call.requester,
        title=as_title(task.goal),
        created_at=task.created_at,
        updated_at=task.created_at,
    )
