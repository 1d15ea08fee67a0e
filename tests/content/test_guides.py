"""The examples in docs/guides/attachments.md and state.md."""

from dataclasses import replace

from agui_server.config import load
from agui_server.testing import call
from tests.content.files import inline, told
from tests.support.docs import Page, run_python, run_shell
from tests.support.needs import need
from tests.support.pdfs import INVOICE, invoice

ATTACHMENTS, STATE = Page("docs/guides/attachments.md"), Page("docs/guides/state.md")


def from_python(page, model):
    return [replace(run_python(page.example("python")).agent, model=model)]


def from_toml(page, model, folder):
    (path := folder / "agents.toml").write_text(page.example("toml"))
    return [replace(agent, model=model) for agent in load(path).agents]


async def test_the_commands_attach_a_file_and_add_a_document(serve, model, tmp_path):
    need("curl")
    api = await serve.agents(from_toml(ATTACHMENTS, model, tmp_path))
    (tmp_path / "invoice.pdf").write_bytes(invoice())
    await run_shell(*ATTACHMENTS.examples("sh", url=serve.url), cwd=tmp_path)
    assert told(model.requests[0])[0]["text"] == INVOICE
    model.turns.append(call("search_documents", query="return"))
    assert "within 30 days" in (await api.say("Can I return it?")).results[0]


async def test_the_tool_adds_up_a_column(serve, model):
    model.turns.append(call("add_up", file="sales.csv", column="sum"))
    api = await serve.agents(from_python(ATTACHMENTS, model))
    assert (await api.say([inline(b"\xef\xbb\xbfsum\r\n1.5\r\n2\r\n", "sales.csv")])).results == ["3.5"]


async def test_the_writer_drafts_and_publishes(serve, model):
    model.turns.extend([call("update_state", patch={"title": "News"}), call("publish", text="Hello")])
    api = await serve.agents(from_python(STATE, model))
    await api.resume((await api.say("Write")).interrupts[0], approved=True)
    assert (await api.thread())["state"] == {"title": "News", "draft": "Hello", "published": True}


def test_the_writer_loads_from_a_file(model, tmp_path):
    (tmp_path / "page.json").write_text('\ufeff{"required": ["title"]}', "utf-8")
    (agent,) = from_toml(STATE, model, tmp_path)
    assert "'title' is a required property" in agent.state_rules.problem({"draft": ""})
    assert agent.predict_state[0].tool_argument == "text"
