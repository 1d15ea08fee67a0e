"""The examples in docs/guides/tools.md and toolsets.md."""

import sqlite3
from dataclasses import replace
from pathlib import Path

import pytest

from agui_server import ConfigError, Server
from agui_server.config import load
from tests.support.docs import Page, run_python
from tests.support.needs import need

GUIDE, TOOLSETS = Page("docs/guides/tools.md"), Page("docs/guides/toolsets.md")
BANK = Path(__file__).with_name("bank_mcp.py")


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_DATABASE", f"sqlite:///{tmp_path}/shop.db")
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    (tmp_path / "site").mkdir()
    (tmp_path / "bank_mcp.py").write_text(f"import sys; sys.argv.append('bank')\n{BANK.read_text()}")
    db = sqlite3.connect(tmp_path / "shop.db")
    db.executescript("CREATE TABLE orders AS SELECT 4711 AS id")
    db.close()
    return tmp_path


def agent_of(project, text):
    (project / "agents.toml").write_text(text)
    return load(project / "agents.toml").agents[0]


async def test_the_first_tool_asks_only_for_a_large_refund(start):
    shop = run_python(GUIDE.example("python", "ToolError"))
    chat = await start(agent=shop.agent)
    assert "no such order" in await chat.result("refund", order_id="B1", cents=5)
    assert await chat.approved("refund", order_id="A100", cents=74_900) == "Refunded 74900 cents."


async def test_a_tool_returns_a_file(start):
    chat = await start(run_python(GUIDE.example("python", "Media(")).export_sales)
    caption, file = await chat.result("export_sales", month="May")
    assert caption["text"] == "One row was exported."
    assert (await chat.http.get(file["source"]["value"])).text == "month,total\nMay,1200\n"


async def test_a_private_database(start, project):
    chat = await start(agent=agent_of(project, GUIDE.example("toml", "private =")))
    assert await chat.result("query_database", sql="SELECT * FROM orders") == "[private result: succeeded]"
    assert "4711" in chat.model.requests[-1].messages[-1].text


async def test_a_database_from_the_environment(start, project):
    chat = await start(
        agent=agent_of(project, TOOLSETS.example("toml", "url_env") + 'tools = ["query_database"]')
    )
    assert "4711" in await chat.result("query_database", sql="SELECT * FROM orders")


async def test_a_workspace_with_commands(start, project):
    need("git")
    chat = await start(agent=agent_of(project, TOOLSETS.example("toml", "git status")))
    assert (await chat.approved("run_command", argv=["pytest", "--version"])).startswith("Exit status 0")


async def test_an_mcp_server_beside_the_file(start, project):
    agent = agent_of(
        project, TOOLSETS.example("toml", "mcp.bank") + '[agents.support.approvals]\n"bank_*" = true'
    )
    # The second one's address is made up.
    chat = await start(agent=replace(agent, tools=agent.tools[:1]))
    assert await chat.approved("bank_get_statement", size=2) == "xx"


async def test_toolsets_in_python(project, monkeypatch):
    monkeypatch.chdir(project)
    agent = run_python(TOOLSETS.example("python", "Workspace(")).agent
    async with Server([agent]).open_tools() as opened:
        assert opened["assistant"].keys() > {"edit_file", "run_command", "bank_pay"}
        assert opened["assistant"]["query_shop"].private


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('tools = ["query_database"]', "needs a database"),
        ("query_database = {}", "either `url` or `url_env`"),
        ('query_database.url = "postgresql://a:classified@localhost/b"', "secrets never stand in the file"),
        ('workspace = { root = "site", command = ["ls"] }', "Did you mean 'commands'"),
        ("mcp.bank = {}", "agents.a.mcp: MCP server 'bank': give either"),
    ],
)
def test_a_fault_in_a_table_is_named(project, line, cause):
    with pytest.raises(ConfigError, match=cause):
        agent_of(project, f'[agents.a]\nmodel = "openai/x"\n{line}')
