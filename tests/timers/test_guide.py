"""The examples in docs/guides/waiting.md."""

from types import SimpleNamespace

from agui_server import Escalate, Server
from agui_server.testing import ScriptedModel, call
from tests.support.docs import Page, run_python
from tests.support.server import until
from tests.timers.scene import fates

GUIDE = Page("docs/guides/waiting.md")
SHOP = "from agui_server import tool\n@tool\ndef refund() -> str:\n    'Refund.'\n    return 'Done'\n"


def test_the_files_settings_reach_their_agents(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    (tmp_path / "waiting_shop.py").write_text(SHOP)
    (tmp_path / "agents.toml").write_text("\n".join(GUIDE.examples("toml")).replace("shop:", "waiting_shop:"))
    server = Server.from_file(tmp_path / "agents.toml")
    agents = server.agents
    ask = agents["support"].middleware[0].ask
    assert (ask.role, ask.escalate) == (
        ("manager", "team_lead"),
        Escalate(after=6 * ask.remind, role="director"),
    )
    assert agents["travel"].middleware[0].ask.background
    (schedule,) = agents["analyst"].schedules
    assert schedule.timezone == "Europe/Berlin"
    assert server.directory.names(None, schedule.user), "A schedule fires only for a user who is listed."


async def test_the_render_tool_is_finished_by_its_farm(serve):
    addresses = []

    async def submit(scene, report_to):
        addresses.append(report_to)

    options = {
        "deps": SimpleNamespace(farm=SimpleNamespace(submit=submit)),
        "public_url": "https://a.example",
    }
    model = ScriptedModel(call("render", scene="sea"), "Done.")
    api = await serve(model, [run_python(GUIDE.example("python")).render], server=options)
    async with api.live("/threads/t/messages", {"content": "Render"}) as live:
        await until(lambda: addresses)
        await api.post(addresses[0].removeprefix("https://a.example"), json={"result": "sea.mp4"})
        assert (await live.rest()).results == ["sea.mp4"]
    await fates(api, "done")
