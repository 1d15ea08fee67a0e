"""The examples in docs/reference/client.md and websocket.md, as programs."""

import asyncio
import re
import sys
from pathlib import Path

import pytest

from agui_client import Client
from agui_server import tool
from agui_server.testing import ScriptedModel, call

REFERENCE = Path(__file__).parents[2] / "docs/reference"


async def run_example(page, url, typed=b""):
    (source,) = re.findall(r"```python\n(.*?)```", (REFERENCE / page).read_text(encoding="utf-8"), re.S)
    source, pipe = source.replace("://127.0.0.1:8000", url.removeprefix("http")), asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(sys.executable, "-c", source, stdin=pipe, stdout=pipe)
    output, _ = await process.communicate(typed)
    assert process.returncode == 0
    return output.decode()


@pytest.mark.parametrize(("typed", "heard"), [(b"y\n", "Paid"), (b"n\n", "Not now")])
async def test_the_client_example(serve, typed, heard):
    @tool(approval=True)
    def pay() -> str:
        """Pay."""
        return "Paid"

    await serve(ScriptedModel(call("pay"), lambda request: request.messages[-1].text), [pay])
    assert heard in await run_example("client.md", serve.url, typed)


async def test_the_websocket_example(serve):
    await serve(ScriptedModel("Hello to you."))
    assert await run_example("websocket.md", serve.url) == "Hello to you."


def test_every_method_of_the_client_is_listed():
    page = (REFERENCE / "client.md").read_text(encoding="utf-8")
    public = {name for name in vars(Client) if not name.startswith("_")} - {"aclose"}
    assert {name for name in public if f"{name}(" not in page} == set()
