"""The examples in docs/reference/client.md, http.md and websocket.md, as programs."""

import sys

import pytest

from agui_client import Client
from agui_server.testing import ScriptedModel, call
from tests.support.docs import Page, run_program, run_shell
from tests.support.needs import need

CLIENT, WEBSOCKET = Page("docs/reference/client.md"), Page("docs/reference/websocket.md")


async def run_example(page, url, typed=""):
    return await run_program(sys.executable, "-c", page.example("python", url=url), typed=typed)


@pytest.mark.parametrize(("typed", "heard"), [("y\n", "Paid"), ("n\n", "Not now")])
async def test_the_client_example(serve, typed, heard, pay):
    await serve(ScriptedModel(call("pay", cents=5), lambda request: request.messages[-1].text), [pay])
    assert heard in await run_example(CLIENT, serve.url, typed)


async def test_the_websocket_example(serve):
    await serve(ScriptedModel("Hello to you."))
    assert await run_example(WEBSOCKET, serve.url) == "Hello to you."


async def test_the_http_example(serve):
    need("curl")
    await serve(ScriptedModel("Hello to you."))
    assert "RUN_FINISHED" in await run_shell(Page("docs/reference/http.md").examples("sh", url=serve.url)[0])


def test_every_method_of_the_client_is_listed():
    public = {name for name in vars(Client) if not name.startswith("_")} - {"aclose"}
    assert {name for name in public if f"{name}(" not in CLIENT.text} == set()
