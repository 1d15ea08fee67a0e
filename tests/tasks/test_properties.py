"""Random graphs, steered at random and cut by restarts. The seed fixes the choices; timing adds its own."""

import asyncio
import json
import os
import random
from collections import Counter

import pytest

from agui_server import Limits
from agui_server.core.tasks.directives import APPLIES
from tests.support.server import until
from tests.tasks.crew import Crew, nested, plan, task

SEEDS = int(os.environ.get("AGUI_TEST_SEEDS", "8"))
VERBS = ("say", "think", "pay", "pay", "post", "slow", "slow", "ask", "fail")


def random_plan(rng, prefix="t", depth=1):
    names = [f"{prefix}{number}" for number in range(rng.randint(2, 7 if depth == 1 else 3))]
    tasks = []
    for index, name in enumerate(names):
        after = rng.sample(names[:index], rng.randint(0, min(index, 2)))
        if depth < 3 and rng.random() < 0.2:
            tasks.append(nested(name, *random_plan(rng, name, depth + 1), after=after))
        else:
            tasks.append(task(name, f"{rng.choice(VERBS)} {name}", *after))
    rng.shuffle(tasks)
    return tasks


class Operator:
    def __init__(self, crew, serve, rng):
        self.crew, self.serve, self.rng = crew, serve, rng
        self.approvals = Counter()
        self.decided = {}
        """What a directive made of a task, which only another directive may change."""
        self.reopened = set()
        """Pairs of a task that had begun, and a dependency that was then run again because its call was declined."""

    async def look(self):
        found = (await self.crew.api.get("/threads/t/tasks")).json()["items"]
        tasks = {each["id"]: each for each in found}
        for each in found:
            if each["status"] in ("running", "waiting"):
                inputs = [needed for needed in each["after"] if (each["id"], needed) not in self.reopened]
                assert {tasks[needed]["status"] for needed in inputs} <= {"succeeded"}
            if each["id"] in self.decided:
                assert (each["status"], each.get("result")) == self.decided[each["id"]]
        return found

    async def direct(self):
        tasks = await self.look()
        chosen = self.rng.choice(tasks)
        command = self.rng.choice(chosen["commands"] * 4 + list(APPLIES))
        text = self.rng.choice(tasks)["id"] if command == "add_dependency" else "By hand"
        path = f"/tasks/{chosen['id']}/directives"
        response = await self.crew.api.post(path, json={"command": command, "text": text})
        assert response.status_code in (200, 409), response.text
        if response.is_success:
            self.decided.pop(chosen["id"], None)
            if command in ("retry", "redirect") and chosen["goal"].startswith("pay"):
                found = (await self.crew.api.get("/threads/t/tasks")).json()["items"]
                begun = (each for each in found if each["status"] in ("running", "waiting", "paused"))
                self.reopened |= {(each["id"], chosen["id"]) for each in begun}
            if command in ("complete", "cancel"):
                self.decided[chosen["id"]] = (
                    ("succeeded", text) if command == "complete" else ("cancelled", None)
                )

    async def answer(self):
        api = self.crew.api
        if not (waiting := (await api.thread())["interrupts"]):
            return
        asked = self.rng.choice(waiting)
        kind = asked["metadata"]["kind"]
        payload = {"answer": "So"} if kind == "question" else {"approved": self.rng.random() < 0.75}
        if kind != "paused" and self.rng.random() < 0.5:
            response = await api.post(f"/interrupts/{asked['id']}", json=payload)
        else:
            body = {"interruptId": asked["id"], **payload}
            response = await api.post("/threads/t/resume?stream=false", json=body)
        assert response.is_success or response.status_code == 409, response.text
        if response.is_success and payload.get("approved") and kind != "paused":
            self.approvals[asked["metadata"]["args"]["what"]] += 1

    async def release(self):
        if closed := sorted(name for name in self.crew.reached if not self.crew.gates[name].is_set()):
            self.crew.gates[self.rng.choice(closed)].set()
        await asyncio.sleep(0)

    async def restart(self):
        await self.crew.serve(self.serve)

    async def finish(self):
        """Do only what the thread asks for. True once it asks for nothing."""
        await self.release()
        await self.answer()
        await self.look()
        return (await self.crew.api.thread())["status"] == "idle"


@pytest.mark.databases("sqlite", "postgres")
@pytest.mark.parametrize("seed", range(SEEDS))
async def test_no_task_starts_early_none_is_stuck_and_no_effect_repeats(serve, database_kind, seed):
    rng = random.Random(f"{database_kind}{seed}")
    tasks = random_plan(rng)
    limits = Limits(parallel_tasks=rng.choice([1, 2, 8]))
    crew = Crew(limits=limits, then=lambda request: "Done." if request.messages[1:] else plan(*tasks))
    await crew.serve(serve)
    await crew.launch()
    await until(crew.tasks)
    operator = Operator(crew, serve, rng)
    moves = [operator.direct] * 10 + [operator.answer] * 6 + [operator.release] * 4 + [operator.restart] * 2
    for move in rng.sample(moves, len(moves)):
        await move()
    await until(operator.finish)

    ended = await operator.look()
    for each in ended:
        assert each["status"] in ("succeeded", "failed", "cancelled", "blocked")
        assert (await crew.api.thread(each["id"]))["status"] == "idle"
        if each["status"] == "blocked":
            assert any(other["status"] != "succeeded" for other in ended if other["id"] in each["after"])
    assert (await crew.api.get("/interrupts")).json()["items"] == []

    briefs = {request.messages[0].text for request in crew.model.requests}
    inputs = [line for brief in briefs for line in brief.split("\n") if line.startswith("[")]
    assert {each["status"] for line in inputs for each in json.loads(line)} <= {"succeeded"}

    gated = {each["name"] for each in ended if each["goal"].startswith("pay")}
    for what, count in Counter(crew.effects).items():
        assert count <= operator.approvals[what] + (what not in gated)

    # Reading the whole log puts every event through the stream checker.
    async with crew.api.live("/threads/t/events") as now:
        await now.until("RUN_FINISHED")
    async with crew.api.live("/threads/t/events?after=0") as log:
        while log.last_id != now.last_id:
            await log.until("RUN_FINISHED")
