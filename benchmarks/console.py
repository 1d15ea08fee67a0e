"""Whether the console stays usable with a graph of 500 tasks, in Chromium."""

import json
import time
from collections.abc import AsyncIterator, Awaitable
from dataclasses import replace
from statistics import median

from agui_server import Agent, Server
from benchmarks.harness import Figure, mock_model, server
from benchmarks.harness.agents import UNLIMITED
from benchmarks.harness.browser import browser_tab

WIDTH = 25

# Notes the time between frames, which is how long a click would have had to wait.
WATCH_FRAMES = """() => {
  window.gaps = [];
  let last = performance.now();
  requestAnimationFrame(function tick() {
    gaps.push(performance.now() - last);
    last = performance.now();
    requestAnimationFrame(tick);
  });
}"""


def app(api_base: str) -> Server:
    limits = replace(UNLIMITED, tasks=500)
    worker = Agent("worker", model="openai/mock", api_base=api_base)
    return Server([Agent("lead", model="openai/mock", api_base=api_base, subagents=[worker], limits=limits)])


def objective(count: int) -> str:
    """Layers of tasks, each of which needs two of the layer before."""
    tasks = [
        {
            "id": f"part-{n}",
            "agent": "worker",
            "goal": f"Do part {n}.",
            "after": [
                f"part-{other}" for other in (n - WIDTH, n - WIDTH + 1 - 2 * (n % WIDTH > 0)) if n >= WIDTH
            ],
        }
        for n in range(count)
    ]
    return json.dumps({"call": "delegate", "args": {"tasks": tasks}})


async def timed(*steps: Awaitable[object]) -> float:
    start = time.perf_counter()
    for step in steps:
        await step
    return (time.perf_counter() - start) * 1000


async def measure(quick: bool) -> AsyncIterator[Figure]:
    count = 50 if quick else 500
    async with mock_model() as model, server(model, f"{__name__}:app") as served, browser_tab() as tab:
        page = tab.page
        await page.goto(f"{served.url}/console")
        await page.locator("textarea").fill(objective(count))
        await page.evaluate(WATCH_FRAMES)
        done, cpu = page.locator(".tally button", has_text=f"{count} done"), await tab.cpu()
        await page.keyboard.press("Enter")
        await done.wait_for()
        cpu = await tab.cpu() - cpu
        gaps = sorted(await page.evaluate("gaps.splice(0)"))
        yield Figure(f"Browser CPU a task, watching {count} live", cpu / count * 1000, "ms")
        yield Figure(
            "Time between frames meanwhile, 95th percentile", gaps[len(gaps) * 95 // 100], "ms", limit=100
        )

        yield Figure(
            f"Opening the graph of {count}", await timed(page.reload(), done.wait_for()), "ms", limit=3000
        )
        inspections = []
        for n in range(0, count, count // 5):
            node = page.locator(".node").nth(n + 1)
            shown = page.locator("agui-inspector", has_text=f"Do part {n}.")
            inspections.append(await timed(node.dispatch_event("click"), shown.wait_for()))
        yield Figure("From a click to a task's inspector, median", median(inspections), "ms", limit=300)

        await page.get_by_label("Fit the graph").click()
        await page.evaluate(WATCH_FRAMES)
        await page.mouse.move(400, 400)
        await page.mouse.down()
        await page.mouse.move(700, 600, steps=60)
        await page.mouse.up()
        yield Figure(
            "Time between frames while panning, median", median(await page.evaluate("gaps")), "ms", limit=50
        )
