"""The examples in docs/guides/attachments.md and state.md."""

import asyncio
import re
import subprocess
from dataclasses import replace

from agui_server.config import load
from agui_server.testing import call
from tests.content.files import inline, told
from tests.support.command import environment
from tests.support.needs import need
from tests.support.official import ROOT
from tests.support.pdfs import INVOICE, invoice


def examples(page, language):
    return re.findall(
        rf"```{language}\n(.*?)```", (ROOT / f"docs/guides/{page}.md").read_text("utf-8"), re.DOTALL
    )


def from_python(page, model):
    exec(*examples(page, "python"), names := {})
    return [replace(names["agent"], model=model)]


def from_toml(page, model, folder):
    (path := folder / "agents.toml").write_text(*examples(page, "toml"))
    return [replace(agent, model=model) for agent in load(path).agents]


async def test_the_commands_attach_a_file_and_add_a_document(serve, model, tmp_path):
    need("curl")
    api = await serve.agents(from_toml("attachments", model, tmp_path))
    (tmp_path / "invoice.pdf").write_bytes(invoice())
    script = "".join(examples("attachments", "sh")).replace("http://127.0.0.1:8000", serve.url)
    options = {
        "cwd": tmp_path,
        "env": environment(no_proxy="127.0.0.1"),
        "check": True,
        "capture_output": True,
    }
    await asyncio.to_thread(subprocess.run, ["sh", "-ec", script], **options)
    assert told(model.requests[0])[0]["text"] == INVOICE
    model.turns.append(call("search_documents", query="return"))
    assert "within 30 days" in (await api.say("Can I return it?")).results[0]


async def test_the_tool_adds_up_a_column(serve, model):
    model.turns.append(call("add_up", file="sales.csv", column="sum"))
    api = await serve.agents(from_python("attachments", model))
    assert (await api.say([inline(b"\xef\xbb\xbfsum\r\n1.5\r\n2\r\n", "sales.csv")])).results == ["3.5"]


async def test_the_writer_drafts_and_publishes(serve, model):
    model.turns.extend([call("update_state", patch={"title": "News"}), call("publish", text="Hello")])
    api = await serve.agents(from_python("state", model))
    await api.resume((await api.say("Write")).interrupts[0], approved=True)
    assert (await api.thread())["state"] == {"title": "News", "draft": "Hello", "published": True}


def test_the_writer_loads_from_a_file(model, tmp_path):
    (tmp_path / "page.json").write_text('\ufeff{"required": ["title"]}', "utf-8")
    (agent,) = from_toml("state", model, tmp_path)
    assert "'title' is a required property" in agent.state_rules.problem({"draft": ""})
    assert agent.predict_state[0].tool_argument == "text"
