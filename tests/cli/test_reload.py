"""`serve --reload` as real processes. Each test is one long scene, since a start is what takes the time."""

import asyncio
import os
import shutil
import signal
from contextlib import contextmanager, suppress

import httpx
import psutil
import pytest
from typer.testing import CliRunner

from agui_server.cli import app
from agui_server.cli.reload.mistake import mistake_app
from tests.support.command import CommandProcess, said
from tests.support.server import until

AGENTS = """
cors_origins = ["http://localhost:3000"]
shutdown_grace = 60

[agents.shop]
model = { import = "brain:Brain" }
instructions = { file = "prompts/shop.md" }
tools = ["shop:pay", "shop:crash"]
approvals = { pay = true }
workspace = { root = "site" }
"""
BRAIN = """
import asyncio, os
from pathlib import Path
from agui_server.models import CallArgs, CallStart, Finish, Model, Text, ToolResult
from words.greeting import GREETING

STYLE = Path("style.txt").read_text()
PAGE = Path("site/page.md").read_text()

class Brain(Model):
    async def stream(self, request):
        last = request.messages[-1]
        if isinstance(last, ToolResult):
            yield Text(last.text)
        elif last.text == "talk":
            yield Text(f"{GREETING} ")
            while Path("hold-answer").exists():
                await asyncio.sleep(0.02)
            yield Text("and goodbye")
        elif last.text == "show":
            yield Text(f"{GREETING} {STYLE} {os.environ.get('COLOUR')} {'Be brief' in request.instructions}")
        else:
            name, _, args = last.text.partition(" ")
            yield CallStart(0, name)
            yield CallArgs(0, args or "{}")
        yield Finish()
"""
HANGING_START = """
    async def start(self):
        print("Hanging", flush=True)
        await asyncio.Event().wait()
"""
SHOP = """
import asyncio, os
from pathlib import Path
from agui_server import tool

Path("ledger.txt").read_text()

@tool
async def pay():
    with open("ledger.txt", "a") as ledger:
        ledger.write("v1 ")
    while Path("hold-tool").exists():
        await asyncio.sleep(0.02)
    return "paid by v1"

@tool
def crash():
    os._exit(7)
"""


def greeting(word):
    """It holds only if aiohttp was imported after `.env` was read, which SSL_CERT_FILE needs too."""
    return f"import aiohttp.helpers\nGREETING = {word!r} if aiohttp.helpers.NO_EXTENSIONS else 'Too early'"


class Project(CommandProcess):
    def __init__(self, folder, *args, **env):
        super().__init__("serve", "--reload", *args, cwd=folder, env=env)
        self.folder = folder
        files = {"agents.toml": AGENTS, "brain.py": BRAIN, "shop.py": SHOP, "style.txt": "plain"}
        files |= {"prompts/shop.md": "Help.", "words/greeting.py": "GREETING = 'Hi'", "site/page.md": ""}
        for name, text in (files | {"ledger.txt": ""}).items():
            self.save(name, text)

    def save(self, name, text):
        """As editors do: write another file, and rename it."""
        (path := self.folder / name).parent.mkdir(exist_ok=True)
        (draft := path.with_name(f".{path.name}.swp")).write_text(text)
        draft.replace(path)

    async def ready(self):
        return "Ctrl+C" in self.stdout or "Save a file" in self.stderr

    async def prints(self, text, times=1):
        await until(lambda: self.stderr.count(text) >= times)

    @contextmanager
    def one_edit(self):
        """Freeze the watcher, so that it sees all these changes together, however slow the machine is."""
        self.signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.signal(signal.SIGCONT)

    async def reloads(self, files):
        """Save the files at once, and wait until the old server has been told to stop."""
        before = self.stderr.count("Reloading")
        with self.one_edit():
            for name, text in files.items():
                self.save(name, text)
        await self.prints("Reloading", before + 1)

    async def says(self, text, thread):
        return said((await self.api.say(text, thread)).events)

    async def mistake(self, **headers):
        async def refused():
            self._answer = await self.api.get("/agents", headers=headers)
            return self._answer.status_code == 503

        await until(refused)
        assert self._answer.json()["error"]["code"] == "start_failed"
        return self._answer.json()["error"]["message"]

    async def answer_in(self, thread):
        await self.api.settled(thread)
        return await self.api.messages(thread)

    def family(self):
        return psutil.Process(self.child.pid).children(recursive=True)


async def all_end(processes):
    def ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    await until(lambda: all(map(ended, processes)))


async def test_edits_go_live_while_chats_and_approvals_carry_on(tmp_path):
    project = Project(tmp_path, "--env-file", "site/keys")
    project.save("site/keys", "COLOUR=red\nAGUI_DATABASE=sqlite:///own.db\nAIOHTTP_NO_EXTENSIONS=1")
    project.save("words/greeting.py", greeting("Hi"))
    async with project:
        api = project.api
        assert "read from site/keys" in project.stdout
        assert "/console#runs" in project.stdout
        assert await project.says("show", "a") == "Hi plain red False"
        assert (tmp_path / "own.db").exists()
        assert "out of reach" in await project.says('read_file {"path": "keys"}', "b")

        # None of this is an edit. The last assertions count the reloads.
        (write,) = (await api.say('write_file {"path": "page.md", "content": "new"}', "c")).interrupts
        await api.resume(write, "c", approved=True)
        assert (tmp_path / "site/page.md").read_text() == "new"
        for name in ("site/app.py", "server.log", ".#shop.py", "shop.py~", ".venv/a.py", "node_modules/a.py"):
            project.save(name, "noise")

        # One tool runs, one answer streams and one approval waits when the edit comes.
        for name in ("hold-tool", "hold-answer"):
            (tmp_path / name).touch()
        (first,) = (await api.say("pay", "running")).interrupts
        (second,) = (await api.say("pay", "waiting")).interrupts
        paying = asyncio.create_task(api.resume(first, "running", approved=True))
        await until(lambda: (tmp_path / "ledger.txt").read_text())
        await api.post("/threads/streaming/messages?stream=false", json={"content": "talk"})
        await project.reloads({"shop.py": SHOP.replace("v1", "v2"), "words/greeting.py": greeting("Yo")})
        await project.prints("Waiting for the tool pay to finish")

        # An approval that is given during the wait must not run the old code.
        answer = {"interruptId": second["id"], "approved": True}
        (await api.post("/threads/waiting/resume?stream=false", json=answer)).raise_for_status()
        (tmp_path / "hold-tool").unlink()
        assert (await paying).events[-1]["code"] == "server_restarting"
        # This is sent while no server runs, and waits for the next.
        assert await project.says("show", "d") == "Yo plain red False"
        assert (await project.answer_in("running"))[-1]["content"] == "paid by v1"
        assert (await project.answer_in("waiting"))[-1]["content"] == "paid by v2"
        assert (tmp_path / "ledger.txt").read_text() == "v1 v2 "

        keys = "AGUI_DATABASE=sqlite:///own.db\nAIOHTTP_NO_EXTENSIONS=1"
        await project.reloads({"site/keys": keys, "prompts/shop.md": "Be brief", "style.txt": "bold"})
        await project.prints("Reloaded in", 2)
        assert await project.says("show", "e") == "Yo bold None True"
        (tmp_path / "hold-answer").unlink()
        assert [each["content"] for each in await project.answer_in("streaming")] == [
            "talk",
            "Yo and goodbye",
        ]
        assert [line for line in project.stderr.splitlines() if "Reloading" in line] == [
            "Reloading, since shop.py and 1 other file changed.",
            "Reloading, since shop.md and 2 other files changed.",
        ]

        # Ctrl+C comes while a reload waits for a tool.
        (tmp_path / "hold-tool").touch()
        (third,) = (await api.say("pay", "last")).interrupts
        answer = {"interruptId": third["id"], "approved": True}
        await api.post("/threads/last/resume?stream=false", json=answer)
        await until(lambda: (tmp_path / "ledger.txt").read_text() == "v1 v2 v2 ")
        await project.reloads({"style.txt": "plain"})
        await project.prints("Waiting for the tool pay to finish", 2)
        family = project.family()
        for process in [psutil.Process(project.child.pid), *family]:
            process.send_signal(signal.SIGINT)
        await project.prints("Press Ctrl+C again")
        (tmp_path / "hold-tool").unlink()
        assert await project.ended() == 0
        await all_end(family)
        assert "Traceback" not in project.output


async def test_a_mistake_is_shown_until_it_is_fixed(tmp_path):
    project = Project(tmp_path)
    project.save("words/greeting.py", "\nGREETING = (")
    async with project:
        assert "greeting.py, line 2" in await project.mistake()
        assert 'greeting.py", line 2' in project.stderr
        assert (await project.api.get("/")).is_success

        failing = f"{BRAIN}\n    async def start(self):\n        raise KeyError(os.environ['TOKEN'])\n"
        files = {"words/greeting.py": "from words.new.hi import GREETING", ".env": 'TOKEN="s3cret\\nkey"'}
        await project.reloads(files | {"brain.py": failing})
        await project.prints("Save a file", 2)
        assert "No module named 'words.new'" in await project.mistake()

        # The fix is a file that no server has ever read. The next mistake quotes a value from `.env`.
        await project.reloads({"words/new/hi.py": "GREETING = 'Hi'"})
        await project.prints("Save a file", 3)
        assert f"KeyError: '[TOKEN]' (brain.py, line {failing.count(chr(10))})" in await project.mistake()
        assert "KeyError" not in await project.mistake(origin="http://localhost:3000")

        # A start that hangs does not hold up the next save.
        await project.reloads({"brain.py": BRAIN + HANGING_START})
        await until(lambda: "Hanging" in project.stdout)

        with project.one_edit():
            project.save("brain.py", BRAIN)
            (tmp_path / "prompts").rename(tmp_path / "away")
        await project.prints("Save a file", 4)
        assert "prompts/shop.md" in await project.mistake()
        (tmp_path / "away").rename(tmp_path / "prompts")
        await until(lambda: "Ctrl+C" in project.stdout)

        # The crash may come before the answer to this request.
        with suppress(httpx.TransportError):
            await project.api.post("/threads/t/messages?stream=false", json={"content": "crash"})
        await project.prints("Save a file", 5)
        assert "exited with status 7" in await project.mistake()
        assert project.stderr.count("Reloading") == 5
        assert "was killed" not in project.stderr
        os.utime(tmp_path / "shop.py")
        await project.prints("Reloaded in")
        await project.answer_in("t")
        (asked,) = (await project.api.get("/interrupts")).json()["items"]
        assert "unknown_outcome" in str(asked)

        family = project.family()
        await project.kill()
        await all_end(family)


def test_the_command_ends_with_a_reason_once_its_folder_is_deleted(tmp_path, monkeypatch):
    (folder := tmp_path / "shop").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    shutil.rmtree(folder)
    result = CliRunner().invoke(app, ["serve", str(folder / "agents.toml"), "--reload", "--port=0"])
    assert "The working directory was deleted" in result.exception.message


@pytest.mark.parametrize(
    ("client", "headers", "told"),
    [
        ("127.0.0.1", {}, True),
        ("127.0.0.1", {"origin": "http://localhost"}, True),
        ("127.0.0.1", {"origin": "http://localhost:3000"}, False),
        ("127.0.0.1", {"host": "rebound.example"}, False),
        ("127.0.0.1", {"x-forwarded-for": "192.0.2.1"}, False),
        ("192.0.2.1", {}, False),
    ],
)
async def test_only_this_machine_and_the_servers_own_pages_are_told_the_cause(client, headers, told):
    transport = httpx.ASGITransport(mistake_app("<b>cause</b>", ["*"]), client=(client, 1))
    async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as http:
        answer = await http.post("/agents/shop", headers=headers)
    assert (answer.status_code, answer.headers["content-type"]) == (503, "application/json")
    assert ("<b>cause</b>" in answer.json()["error"]["message"]) == told
