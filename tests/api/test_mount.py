from urllib.parse import urljoin

import pytest
from fastapi import FastAPI
from starlette.applications import Starlette

from agui_server import Agent, ConfigError, Server
from agui_server.testing import ScriptedModel, call
from tests.support.server import Api, running


@pytest.fixture
def server(database, pay):
    return Server(
        [Agent("agent", model=ScriptedModel(call("pay", cents=5), "Done."), tools=[pay])], database=database
    )


@pytest.mark.parametrize("framework", [Starlette, FastAPI])
async def test_server_runs_under_a_prefix(server, framework):
    host = framework(lifespan=server.lifespan)
    host.mount("/ai", server)
    async with running(host) as url, Api(f"{url}/ai") as api:
        (asked,) = (await api.say("pay")).interrupts
        assert (await api.resume(asked, approved=True)).results == ["Paid 5"]
        assert (await api.get("/openapi.json")).json()["servers"] == [{"url": "/ai"}]
        assert (await api.get("/agents", headers={"host": "evil.example"})).status_code == 403


async def test_a_final_slash_redirects_within_the_prefix_that_a_proxy_has_stripped(server):
    async with running(server) as url, Api(url) as api:
        for path in ("/console/", "/threads/a%20b/?limit=1"):
            moved = await api.get(path)
            seen = urljoin(f"https://shop.example/ai{path}", moved.headers["location"])
            assert (moved.status_code, seen) == (
                307,
                f"https://shop.example/ai{''.join(path.rsplit('/', 1))}",
            )
        assert (await api.get("/nothing/")).status_code == 404


async def test_forgotten_lifespan_is_named(server):
    host = FastAPI()
    host.mount("/ai", server)
    async with running(host) as url, Api(url) as api:
        assert "lifespan" in (await api.get("/ai/agents")).json()["error"]["message"]


async def test_second_server_on_one_sqlite_file_is_told_to_use_postgresql(tmp_path):
    first, second = (
        Server([Agent("a", model=ScriptedModel())], database=f"sqlite:///{tmp_path}/a.db") for _ in "12"
    )
    async with first.lifespan():
        with pytest.raises(ConfigError, match="PostgreSQL"):
            await second.lifespan().__aenter__()


async def test_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    (notes := tmp_path / "notes.txt").write_text("my notes " * 100)
    with pytest.raises(ConfigError, match=r"notes\.txt.*not a database"):
        await (
            Server([Agent("a", model=ScriptedModel())], database=f"sqlite:///{notes}").lifespan().__aenter__()
        )
    assert notes.read_text() == "my notes " * 100
