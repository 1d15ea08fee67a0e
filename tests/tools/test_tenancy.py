"""The built-in toolsets keep each tenant to its own folder or database."""

import sqlite3
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agui_server import ConfigError, Deny, McpServer, SqlDatabase, ToolError, User, Workspace
from agui_server.testing import ScriptedModel, call
from agui_server.tools.tenancy import filled
from tests.access.office import Office
from tests.support.databases import sql

names = st.text("aB_./%-é ", max_size=4) | st.sampled_from(["_default", "x" * 41, "x" * 42])


@pytest.fixture
def use(ctx):
    async def use(tools, name, tenant, **args):
        (found,) = [each for each in tools if each.name == name]
        return await found.run(found.validate(args), replace(ctx, user=User("ana", tenant=tenant)))

    return use


@given(names, names)
@pytest.mark.slow
def test_each_tenant_gets_one_harmless_name_of_its_own(one, other):
    name = filled("{tenant}", one)
    assert (name == filled("{tenant}", other)) == (one == other)
    assert name[0] not in ".-"
    assert not set(name) & set("/% é")


def test_no_file_system_takes_two_tenants_names_for_one():
    def on_disk(tenant):
        """macOS ignores case and normalisation. Windows ignores case and a last dot, and has devices."""
        name = normalize("NFD", filled("{tenant}", tenant)).casefold().rstrip(".")
        return "a device" if name.partition(".")[0] in ("nul", "con", "com1") else name

    alike = ["acme", "Acme", "ACME", "acme.", "acme..", "caf\u00e9", "cafe\u0301", "nul", "nul.a", "com1"]
    assert len({"a device", *map(on_disk, alike)}) == 1 + len(alike)
    assert all(filled("{tenant}", name) == name for name in ("acme", "7", "shop.example", "null", "a_b-"))


async def test_each_tenant_has_its_own_folder(serve, tmp_path):
    async def use(tenant, name, **args):
        office.model.turns.append(call(name, **args))
        return await office.at(tenant).ana.say("Go on")

    (root := tmp_path / "work").mkdir()
    office = await Office(serve).open(model=ScriptedModel(then="Done."), tools=[Workspace(root / "{tenant}")])
    for tenant in ("acme", None):
        (asked,) = (await use(tenant, "write_file", path="plan.txt", content=f"of {tenant}")).interrupts
        await office.at(tenant).ana.resume(asked, approved=True)
    assert {str(each.relative_to(root)): each.read_text() for each in root.rglob("*.txt")} == {
        "acme/plan.txt": "of acme",
        "_default/plan.txt": "of None",
    }
    assert "of acme" in (await use("acme", "read_file", path="plan.txt")).results[0]
    for path in ("plan.txt", "../acme/plan.txt"):
        assert "of acme" not in (await use("globex", "read_file", path=path)).results[0]


async def test_commands_in_tenants_folders_need_a_sandbox_and_start_in_their_own(use, tmp_path):
    with pytest.raises(ConfigError, match="sandbox"):
        await Workspace(tmp_path / "{tenant}", commands=["pwd"]).open([]).__aenter__()
    workspace = Workspace(tmp_path / "{tenant}", commands=["printenv"], sandbox=["env", "BOX={root}"])
    async with workspace.open([]) as tools:
        assert f"{tmp_path.resolve()}/acme" in await use(
            tools, "run_command", "acme", argv=["printenv", "BOX"]
        )


@pytest.mark.parametrize("kind", ["workspace", "sql", pytest.param("mcp", marks=pytest.mark.slow)])
async def test_one_folder_database_or_server_serves_other_tenants_only_if_it_is_shared(
    use, ctx, tmp_path, caplog, kind
):
    sqlite3.connect(tmp_path / "shop.db").close()
    bank = [sys.executable, str(Path(__file__).with_name("bank_mcp.py")), "bank"]
    toolset = {
        "workspace": Workspace(tmp_path),
        "sql": SqlDatabase(f"sqlite:///{tmp_path}/shop.db"),
        "mcp": McpServer("bank", command=bank),
    }[kind]
    outsider = replace(ctx, user=User("ana", tenant="acme"))
    async with toolset.open([]) as tools:
        for each in tools:
            with pytest.raises(ToolError, match="not set up"):
                await each.run({}, outsider)
            assert each.review is None or isinstance(await each.review({}, outsider), Deny)
    assert "`shared = true`" in caplog.text
    if kind != "mcp":
        async with replace(toolset, shared=True).open([]) as tools:
            assert await use(tools, "list_files" if kind == "workspace" else "query_database", "acme")


async def test_each_tenant_has_its_own_sqlite_file(use, tmp_path):
    for name in ("acme", "globex", "agui"):
        with closing(sqlite3.connect(tmp_path / f"{name}.db")) as db:
            db.executescript(f"CREATE TABLE orders (item); INSERT INTO orders VALUES ('of {name}')")
    async with SqlDatabase(f"sqlite:///{tmp_path}/{{tenant}}.db").open([tmp_path / "agui.db"]) as tools:
        for name in ("acme", "globex"):
            found = await use(tools, "query_database", name, sql="SELECT * FROM orders")
            assert found["rows"] == [[f"of {name}"]]
        for name in ("initech", "agui", "./acme", None):
            with pytest.raises(ToolError, match="not set up"):
                await use(tools, "query_database", name, sql="SELECT * FROM orders")


async def test_each_tenant_has_its_own_postgresql_role(use, new_postgres_database):
    url = new_postgres_database("template0")
    for statement in (
        "CREATE TABLE orders AS SELECT * FROM (VALUES ('acme', 1), ('globex', 2)) AS given(tenant, number)",
        "ALTER TABLE orders ENABLE ROW LEVEL SECURITY",
        "CREATE POLICY own ON orders USING ('reader_' || tenant = session_user)",
        *(f"CREATE ROLE reader_{name} LOGIN" for name in ("acme", "globex")),
        "GRANT SELECT ON orders TO reader_acme, reader_globex",
    ):
        await sql(url, statement)
    async with SqlDatabase(url.replace("//postgres@", "//reader_{tenant}@")).open([]) as tools:
        for name, number in (("acme", 1), ("globex", 2)):
            assert (await use(tools, "query_database", name, sql="SELECT number FROM orders"))["rows"] == [
                [number]
            ]


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgresql://reader@db/shop?search_path={tenant}", "role or of the database"),
        (f"postgresql://{'r' * 30}{{tenant}}@db/shop", "23 characters"),
    ],
)
async def test_a_url_that_would_not_keep_tenants_apart_is_refused(url, cause):
    with pytest.raises(ConfigError, match=cause):
        await SqlDatabase(url).open([]).__aenter__()
