import asyncio
import json
import sqlite3
from contextlib import closing

import pytest
from typer.testing import CliRunner

from agui_server import AguiError, Ask
from agui_server.cli import app
from tests.access.office import key_of


async def command(*args, **env):
    result = await asyncio.to_thread(CliRunner().invoke, app, args, env=env, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


async def test_approvals_are_listed_and_decided_from_a_shell(office):
    await office.open(Ask("Large", role="finance", quorum=2))
    (first,) = (await office.ana.say("pay 5 \x1b[2J\nint_fake")).interrupts
    second = await office.ask(6, "other")

    async def approvals(who, *args):
        return await command("approvals", *args, AGUI_URL=office.serve.url, AGUI_API_KEY=who and key_of(who))

    shown = await approvals("fay", "list")
    for text in (
        first["id"],
        '--args    {"cents": 5}',
        "Cents: 5",
        "role finance, 2 people",
        "pay 5 \\x1b[2J\\nint_fake",
    ):
        assert text in shown
    assert await approvals("ana", "list") == "Nothing waits for you.\n"
    listed = (await approvals("ana", "list", "--all", "--json")).splitlines()
    assert [json.loads(line)["id"] for line in listed] == [first["id"], second["id"]]
    assert "1 of 2" in await approvals("fay", "approve", first["id"])
    assert await approvals("fred", "approve", first["id"]) == "Approved pay.\n"
    assert await approvals("fay", "decline", second["id"], "--reason", "No") == "Declined pay.\n"
    for who, args, cause in (
        ("", ["list"], "AGUI_API_KEY"),
        ("ana", ["approve", second["id"]], "role finance"),
        ("fay", ["approve", second["id"]], "already declined"),
        ("fay", ["approve", second["id"], "--args", "[]"], "JSON object"),
    ):
        with pytest.raises(AguiError, match=cause):
            await approvals(who, *args)
    await office.ana.settled()
    assert office.paid == [5]
    third = await office.ask(7, "third")
    edit = (third["id"], "--args", '{"cents": 5}')
    previewed = await approvals("fay", "preview", *edit)
    assert previewed.startswith(
        "As edited: Large\n            Cents: 5\n  REPEAT?   Earlier, pay (Cents: 5): done"
    )
    for _ in range(2):
        assert "was superseded by int_" in await approvals("fay", "approve", *edit)
    shown = await approvals("fred", "list")
    assert "fay changed Cents from 7 to 5" in shown
    assert "REPEAT?   Earlier, pay (Cents: 5): done" in shown
    assert "Asks      Large\n" in shown


@pytest.mark.databases("sqlite")
async def test_backup_of_a_busy_server_is_whole_and_can_be_served(office, database, tmp_path):
    await office.open()
    asked, copy = await office.ask(), tmp_path / "backups" / "copy.db"
    (tmp_path / "agents.toml").write_text(
        "database = 'sqlite:///agui.db'\n[agents.a]\nmodel = 'x'\ntools = ['gone:x']"
    )
    arguments = ("backup", str(copy), "--config", str(tmp_path / "agents.toml"))
    await asyncio.gather(
        command(*arguments, AGUI_DATABASE=None), *(office.eve.say("hi", f"e{n}") for n in range(10))
    )
    assert ([file.name for file in copy.parent.iterdir()], copy.stat().st_mode & 0o777) == (
        ["copy.db"],
        0o600,
    )
    with closing(sqlite3.connect(copy)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    for source, cause in (
        (database, "exists already"),
        (f"{database}x", "no database"),
        ("postgresql://x", "pg_dump"),
    ):
        with pytest.raises(AguiError, match=cause):
            await command("backup", str(copy), "--database", source)
    await office.open(server={"database": f"sqlite:///{copy}"})
    (again,) = (await office.ana.resume(asked, approved=True)).interrupts
    assert (await office.ana.resume(again, approved=True)).results == ["Paid 5"]
