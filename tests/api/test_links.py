"""Signed links, by which a page loads files without a sign-in."""

import pytest
from starlette.applications import Starlette
from starlette.routing import Mount

from agui_server import Agent, Server, User, tool
from agui_server.core.base.ids import now
from agui_server.core.content.attachments import file_parts
from agui_server.runtime.content.attachments import links
from agui_server.testing import ScriptedModel, call
from tests.support.pdfs import png
from tests.support.pictures import encoded
from tests.support.server import Api, Tab, running

PHOTO, CHART = png(2), png(3)
ATTACHED = {"type": "image", "source": {"type": "data", "value": encoded(PHOTO), "mimeType": "image/png"}}


@tool(read_only=True)
def draw() -> list:
    """Draw."""
    return ["Here", CHART]


@pytest.fixture
async def ana(serve):
    model = ScriptedModel(call("draw"), then="Done.")
    await serve(model, [draw], server={"auth": lambda sent: (who := sent.headers.get("who")) and User(who)})
    return serve.client(headers={"who": "ana"})


def addresses(messages):
    return [part["source"]["value"] for part in file_parts(messages)]


async def upload(api):
    return (await api.post("/attachments?links=true", files={"file": ("a.png", PHOTO)})).json()["part"]


@pytest.mark.parametrize("path", ["/copilotkit/agent/agent/run", "/agents/agent?links=true"])
async def test_a_page_loads_attached_and_returned_files_and_can_send_their_links_back(serve, ana, path):
    tab = Tab(ana)
    tab.path = path
    run = await tab.say([ATTACHED])
    shown = addresses([*run.events[0]["input"]["messages"], *run.events])
    assert [(await serve.client().get(link)).content for link in shown] == [PHOTO, CHART]

    reloaded = Tab(ana)
    reloaded.path = "/copilotkit/agent/agent/connect"
    await reloaded.run()
    async with ana.live("/threads/t/events?links=true") as feed:
        await feed.until("RUN_FINISHED")
    assert addresses(reloaded.messages) == addresses(Tab(ana).apply(feed.events).messages) == shown

    reloaded.path, reloaded.messages[0]["content"][1:] = path, [{"type": "text", "text": "An edit"}]
    await reloaded.run()
    (stored,) = addresses(await ana.messages())
    assert (stored.startswith("/attachments/"), (await ana.get(stored)).content) == (True, PHOTO)


async def test_a_link_opens_one_file_for_a_day_at_most_and_ends_with_the_file(serve, ana, monkeypatch):
    part, stranger, began = await upload(ana), serve.client(), now()
    link = part["source"]["value"]
    await ana.say([part])
    chart = addresses(await ana.messages())[1]
    signature = link.split("/")[-3]
    for wrong in (f"/links/{signature}{chart}", link.replace(signature, "é")):
        assert (await stranger.get(wrong)).json()["error"]["code"] == "unknown_link"
    for hours, status in ((12, 200), (25, 404), (0, 200)):
        monkeypatch.setattr(links, "now", lambda hours=hours: began + hours * 3_600_000)
        assert (await stranger.get(link)).status_code == status
    await ana.delete("/threads/t")
    assert (await stranger.get(link)).status_code == 404


async def test_deleting_a_thread_ends_its_links_to_a_file_that_is_kept_elsewhere(serve, ana):
    part, stranger = await upload(ana), serve.client()
    await ana.say([part])
    await upload(ana)
    await ana.delete("/threads/t")
    assert (await stranger.get(part["source"]["value"])).status_code == 404
    assert (await stranger.get((await upload(ana))["source"]["value"])).content == PHOTO


async def test_naming_someone_elses_file_gives_no_link_to_it(serve, ana):
    hers = await upload(ana)
    source = {"type": "url", "value": "https://example.com/a.png"}
    tab = Tab(serve.client(headers={"who": "ben"}))
    tab.path = "/copilotkit/agent/agent/run"
    run = await tab.say([hers, hers | {"source": source}])
    assert addresses(run.events[0]["input"]["messages"]) == ["about:blank", source["value"]]


async def test_an_address_that_comes_back_as_data_still_names_its_file(ana):
    path = f"/attachments/{(await upload(ana))['metadata']['attachmentId']}"
    await Tab(ana).say(
        [{"type": "image", "source": {"type": "data", "value": path, "mimeType": "image/png"}}]
    )
    assert addresses(await ana.messages())[0] == path


async def test_a_mounted_server_links_to_its_own_prefix(database):
    server = Server([Agent("agent", model=ScriptedModel())], database=database)
    host = Starlette(routes=[Mount("/ai", server)], lifespan=server.lifespan)
    async with running(host) as url, Api(f"{url}/ai") as api:
        link = (await upload(api))["source"]["value"]
        assert (link.startswith(f"{url}/ai/links/"), (await api.get(link)).content) == (True, PHOTO)


async def test_links_begin_with_the_public_address(serve):
    api = await serve(ScriptedModel(), server={"public_url": "https://shop.example/ai"})
    assert (await upload(api))["source"]["value"].startswith("https://shop.example/ai/links/")
