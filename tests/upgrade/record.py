"""Records both databases as this version writes them, with what clients read from them: `just record-format`.

It needs the `sqlite3` program and PostgreSQL. A released format's folder is never recorded again.
"""

import asyncio
import json
import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from agui_server import Server
from agui_server.store.migrations import HEAD
from tests.support import pdfs
from tests.support.postgres import Postgres, find_postgres
from tests.support.server import Api, running, until
from tests.upgrade import scene

FOLDER = Path(__file__).with_name("formats") / HEAD


async def has_two_approvals(client):
    return len([each async for each in client.inbox.items()]) == 2


async def fill(database):
    server = Server(scene.agents([]), database=database, record_prompts=True)
    async with running(server) as url, Api(url) as api:
        async with server.client(scene.GUS) as gus:
            for text in ("Remember my desk", "Order paper"):
                await gus.send("chat", text)
            await gus.give_feedback("chat", (await gus.messages("chat"))[-1].id, "down", "Too slow 🐌")
            await gus.calls.propose("office", "pay", {"payee": "Printer", "cents": 1_200}, key="toner")
            await until(lambda: has_two_approvals(gus))
        document = {"agent": "office", "title": "Rückgabe", "content": "Refunds take five working days."}
        (await api.post("/documents", json=document)).raise_for_status()
        upload = (await api.post("/attachments", files={"file": ("März.pdf", pdfs.invoice())})).json()
        await api.say([{"type": "text", "text": "Read the invoice"}, upload["part"]], "chat", state={"n": 1})
        await api.say("Grüß dich 👋", "chat", messageId="greeting")
        await api.say("Pay the rent", "chat", replaces="greeting", runId="asking")
        await api.say("Settle the bills", "graph")
        branches = (await api.get("/threads/chat/branches")).json()["items"]
        pages = [*scene.PAGES, *(f"/threads/chat/messages?leaf={branch['leaf']}" for branch in branches)]
        return {
            "pages": {page: (await api.get(page)).raise_for_status().json() for page in pages},
            "attachment": {key: upload[key] for key in ("id", "size")},
        }


def record(kind, database, dump):
    seen = asyncio.run(fill(database))
    statements = subprocess.run(dump, check=True, capture_output=True, encoding="utf-8").stdout
    # Comments, and commands that only psql knows.
    statements = re.sub(r"(?m)^(--.*|\\\w*restrict .*)?\n", "", statements)
    (FOLDER / f"{kind}.sql").write_text(statements, encoding="utf-8")
    (FOLDER / f"{kind}.json").write_text(json.dumps(seen, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as folder:
        record("sqlite", f"sqlite:///{folder}/agui.db", ["sqlite3", f"{folder}/agui.db", ".dump"])
    with Postgres() as server:
        dump = [
            find_postgres() / "pg_dump",
            "--column-inserts",
            "--no-owner",
            "--no-privileges",
            server.url(),
        ]
        record("postgres", server.url(), dump)
