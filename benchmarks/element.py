"""Whether <agui-chat> keeps up with 200 tokens a second in a thread of 1,000 messages, in Chromium."""

import json
import time
from collections.abc import AsyncIterator
from statistics import quantiles

import httpx

from benchmarks.harness import Figure, mock_model, server
from benchmarks.harness.browser import Tab, browser_tab

RATE = 200

ANSWER = """Order **{n}** has [shipped](https://shop.example/{n}).

| Item | Count |
|---|---|
| Lamp | {n} |

```python
print(total({n}))
```"""

# The mock model numbers its words. At each frame this notes the time, and the last word on the page.
WATCH = """async (tokens) => {
  const turns = document.querySelector("agui-chat").shadowRoot.querySelector(".column");
  const before = turns.querySelector(".turn.last");
  const frames = [];
  while (frames.at(-1)?.[1] !== tokens - 1) {
    await new Promise(requestAnimationFrame);
    const turn = [...turns.children].findLast((row) => row.matches(".turn"));
    const word = turn !== before && /w(\\d+)\\s*$/.exec(turn.querySelector(".prose")?.textContent.slice(-20));
    if (word) frames.push([performance.now(), Number(word[1])]);
  }
  return frames;
}"""


async def measure(quick: bool) -> AsyncIterator[Figure]:
    messages, tokens = (120, 200) if quick else (1000, 2000)
    async with mock_model() as model, server(model) as served, browser_tab() as tab:
        history = [
            {"id": f"m{n}", "role": "assistant", "content": ANSWER.format(n=n)}
            if n % 2
            else {"id": f"m{n}", "role": "user", "content": f"Where is order {n}?"}
            for n in range(messages - 1)
        ]
        async with httpx.AsyncClient(base_url=served.url, trust_env=False, timeout=300) as client:
            run = {"threadId": "long", "runId": "first", "messages": history}
            (await client.post("/agents/agent", json=run)).raise_for_status()
            size = (await client.get("/widget.js")).num_bytes_downloaded
        yield Figure("widget.js, gzipped", size / 1000, "kB", limit=100)

        start = time.perf_counter()
        await tab.page.goto(f"{served.url}/?thread=long")
        await tab.page.locator(".turn.last").wait_for()
        yield Figure(f"Opening a thread of {messages:,} messages", (time.perf_counter() - start) * 1e3, "ms")
        for figure in await stream(tab, tokens, "as opened"):
            yield figure

        earlier = tab.page.locator("button.earlier")
        while await earlier.count():
            await earlier.dispatch_event("click")
        assert await tab.page.locator("[part=user-message]").count() > messages / 2
        for figure in await stream(tab, tokens, "every message unfolded"):
            yield figure


async def stream(tab: Tab, tokens: int, case: str) -> list[Figure]:
    order = json.dumps({"tokens": tokens, "rate": RATE})
    cpu = await tab.cpu()
    frames = await tab.page.evaluate(
        f"([order, tokens]) => (document.querySelector('agui-chat').send(order), ({WATCH})(tokens))",
        [order, tokens],
    )
    cpu = await tab.cpu() - cpu
    await tab.page.locator("[part=status]", has_text="Ready").wait_for()
    # How far each frame is behind the model's schedule, counted from the frame that was least behind.
    behind = [at - word / RATE * 1000 for at, word in frames]
    lag = quantiles(behind, n=20)[-1] - min(behind)
    seconds = (frames[-1][0] - frames[0][0]) / 1000
    return [
        Figure(f"Text behind the model, 95th percentile, {case}", lag, "ms", limit=250),
        Figure(f"Frames a second, {case}", len(frames) / seconds),
        Figure(f"Main thread busy, {case}", cpu / seconds * 100, "%"),
    ]
