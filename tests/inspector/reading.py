"""Reads runs and recorded requests as the console does."""

import json


async def runs(api, thread="t", **params):
    """Oldest first."""
    return (await api.get(f"/threads/{thread}/runs", params=params)).raise_for_status().json()["items"][::-1]


async def steps(api, thread="t"):
    """Those of the newest run."""
    return (await runs(api, thread, limit=1))[0]["steps"]


def told(step):
    """A step in a few words."""
    answers = [f"{each['decision']} by {each.get('user')}" for each in step.get("answers", ())]
    words = [step.get(name) for name in ("type", "reason", "tool", "fate", "finish")]
    return " ".join(filter(None, [*words, *answers, step.get("live") and "live"]))


async def story(api, thread="t", **params):
    return [[told(step) for step in run["steps"]] for run in await runs(api, thread, **params)]


async def bodies(api, thread="t"):
    """The JSON text of each request that is kept."""
    ids = [step["promptId"] for run in await runs(api, thread) for step in run["steps"] if "promptId" in step]
    return [
        (await api.get(f"/threads/{thread}/prompts/{each}")).raise_for_status().json()["body"] for each in ids
    ]


async def requests(api, thread="t"):
    return [json.loads(body) for body in await bodies(api, thread)]
