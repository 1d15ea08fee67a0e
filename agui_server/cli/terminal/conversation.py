"""The chat's loop: wait for the person or for news on the thread, and show the run that follows."""

import asyncio
import signal
import sys
from collections.abc import Coroutine, Iterator
from contextlib import aclosing, contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

from ag_ui import core as agui

from agui_client import Client, ClientError, Feed, Refused, Run, RunFailed, Unreachable
from agui_server.cli.remote import explain
from agui_server.cli.terminal.prompts import Prompts
from agui_server.cli.terminal.screen import Screen
from agui_server.cli.terminal.time_zone import time_zone_entry
from agui_server.core.base.errors import ConfigError, suggest
from agui_server.core.base.ids import new_id
from agui_server.core.base.text import Json

T = TypeVar("T")

WAITS_FOR_ANSWER = 3
"""The exit status of a piped message whose run ends with an interrupt."""
HELP = """\
/new            Start another thread
/threads        List recent threads
/open [ID]      Go to a thread, or ask again what is open in this one
/retry          Go on from where a failed or stopped run ended
/grants         List the tools that run unasked in this thread
/withdraw TOOL  Make one of them ask again
/quit           Leave, as Ctrl+D does
Alt+Enter breaks a line. Ctrl+C stops a run."""


async def converse(client: Client, agent: str | None, thread_id: str | None) -> int:
    """Chat until the person leaves, or send one piped message. Returns the exit status."""
    names = [each.name for each in await client.agents()]
    if agent not in (None, *names) or not names:
        raise ConfigError(f"There is no agent {agent or 'for you'!r}. {suggest(agent or '', names)}")
    chat = Conversation(client, agent or names[0], thread_id or new_id("thread"))
    exists = bool(thread_id) and await chat.find(chat.thread_id)
    if exists and agent not in (None, chat.agent):
        raise ConfigError(f"That thread belongs to the agent {chat.agent!r}. Leave out --agent.")
    if not sys.stdin.isatty():
        return await chat.once(await asyncio.to_thread(sys.stdin.read))
    await chat.loop(Prompts(), exists)
    return 0


class Conversation:
    """One terminal's chat with a server. It is on one thread at a time."""

    def __init__(self, client: Client, agent: str, thread_id: str) -> None:
        self.agent = agent
        self.thread_id = thread_id
        self._client = client
        self._found: str | None = None
        """The id of the last thread that was opened, rather than started, here."""
        self._screen = Screen()
        self._cursor: int | None = None
        self._open: list[agui.Interrupt] = []
        self._passed: set[str] = set()
        """Open interrupts that are someone else's, or were left for later."""

    async def find(self, thread_id: str) -> bool:
        """Whether the thread exists. If it does, the chat goes on with that thread's agent."""
        try:
            self.agent = (await self._client.thread(thread_id)).agent
        except Refused as error:
            if error.code != "unknown_thread":
                raise
            return False
        self._found = thread_id
        return True

    def _send(self, text: str) -> Run:
        # Naming an agent asks for a new thread, which the server refuses if the id is another user's.
        agent = None if self._found == self.thread_id else self.agent
        return self._client.send(self.thread_id, text, agent=agent, context=[time_zone_entry()])

    async def once(self, text: str) -> int:
        """Send one piped message and return the exit status. Nobody can be asked, so nothing is approved."""
        if not text.strip():
            raise ConfigError("Standard input is empty. Pipe a message in, or run this in a terminal.")
        run = self._send(text)
        await self._show(run)
        for interrupt in run.interrupts:
            self._screen.card(interrupt)
        if run.interrupts:
            self._screen.note(
                f"To answer: agui-server chat {self._client.http.base_url} --thread {self.thread_id}"
            )
        return {"success": 0, "interrupt": WAITS_FOR_ANSWER}.get(run.outcome or "", 1)

    async def loop(self, prompts: Prompts, exists: bool) -> None:
        self._screen.note(f"Chatting with {self.agent}. /help lists the commands.")
        with suppress(EOFError):
            if exists:
                with self._reporting():
                    await self._show(self._client.follow(self.thread_id))
            while True:
                with self._reporting():
                    await self._turn(prompts)
        if self._cursor is not None:
            self._screen.note(f"To come back: --thread {self.thread_id}")

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except ClientError as error:
            self._screen.note(f"Error: {explain(error)}", "red")

    async def _turn(self, prompts: Prompts) -> None:
        if interrupt := next((each for each in self._open if each.id not in self._passed), None):
            return await self._ask(prompts, interrupt)
        if self._open:
            self._screen.note("The agent is waiting for an answer. /open asks again; a message declines it.")
        self._screen.console.line()
        text = (await self._unless_news(prompts.message()) or "").strip()
        if text.startswith("/") and (text.split()[0][1:].isalpha()):
            await self._command(*text.split(maxsplit=1))
        elif text:
            run = self._send(text)
            try:
                await self._show(run)
            finally:
                if run.cursor is None:
                    prompts.give_back(text)
        return None

    async def _ask(self, prompts: Prompts, interrupt: agui.Interrupt) -> None:
        self._screen.card(interrupt)
        cursor = self._cursor
        payload = await self._unless_news(prompts.answer(interrupt, partial(self._show_edit, interrupt)))
        if payload is None:
            if cursor == self._cursor:
                self._passed.add(interrupt.id)
            return
        try:
            await self._show(self._client.resume(self.thread_id, {interrupt.id: payload}))
        except Refused as error:
            if error.status in (403, 404, 409):
                self._passed.add(interrupt.id)
            raise
        # Do not ask again: if the interrupt is still open, it waits for other people's votes.
        self._passed.add(interrupt.id)
        if interrupt.reason == "tool_call" and self._open:
            await self._tell_if_superseded(interrupt)
        if "remember" in payload:
            await self._list_grants()

    async def _show_edit(self, interrupt: agui.Interrupt, args: Json) -> bool:
        with self._reporting():
            self._screen.preview(interrupt, await self._client.inbox.preview(interrupt.id, args))
            return True
        return False

    async def _tell_if_superseded(self, interrupt: agui.Interrupt) -> None:
        if (await self._client.inbox.get(interrupt.id)).status == "superseded":
            self._screen.note(
                "That request was superseded by a new one. The call runs only once that is approved.",
                "yellow",
            )

    async def _grants(self) -> list[str]:
        # The server does not know a thread until its first message.
        return [] if self._cursor is None else (await self._client.thread(self.thread_id)).grants

    async def _list_grants(self) -> None:
        if grants := await self._grants():
            self._screen.note(f"Allowed without asking: {', '.join(grants)}. /withdraw TOOL ends that.", "")
        else:
            self._screen.note("No tool has been allowed for this thread.", "")

    async def _withdraw(self, tool: str) -> None:
        if tool in await self._grants():
            await self._client.withdraw_grant(self.thread_id, tool)
            self._screen.note(f"{tool} asks again.", "")
        else:
            self._screen.note(f"{tool} has no permission to withdraw.", "")
            await self._list_grants()

    async def _command(self, name: str, argument: str | None = None) -> None:
        match name:
            case "/quit" | "/exit":
                raise EOFError
            case "/new":
                self._switch(new_id("thread"))
                self._screen.note("New thread.")
            case "/threads":
                for thread in (await self._client.request("GET", "/threads", limit=20))["items"]:
                    self._screen.note(f"{thread['id']}  {thread['status']:11}  {thread['title']}", "")
            case "/retry":
                await self._show(self._client.retry(self.thread_id))
            case "/withdraw" if argument:
                await self._withdraw(argument)
            case "/grants" | "/withdraw":
                await self._list_grants()
            case "/open" if argument is None:
                self._passed.clear()
            case "/open" if argument:
                self.agent = (await self._client.thread(argument)).agent
                self._found = argument
                self._switch(argument)
                await self._show(self._client.follow(argument))
            case _:
                self._screen.note(HELP if name == "/help" else f"There is no command {name}.\n{HELP}", "")

    def _switch(self, thread_id: str) -> None:
        self.thread_id, self._cursor, self._open = thread_id, None, []
        self._passed.clear()
        self._screen.forget()

    async def _unless_news(self, prompt: Coroutine[Any, Any, T]) -> T | None:
        """Wait for the person. If a run starts first, say on an approval from elsewhere, show that instead."""
        typing, news = asyncio.create_task(prompt), asyncio.create_task(self._news())
        try:
            done, _ = await asyncio.wait([typing, news], return_when=asyncio.FIRST_COMPLETED)
        finally:
            typing.cancel()
            news.cancel()
            await asyncio.gather(typing, news, return_exceptions=True)
        if typing in done:
            return typing.result()
        news.result()
        await self._show(self._client.follow(self.thread_id, after=self._cursor))
        return None

    async def _news(self) -> None:
        """Return once the thread has an event that has not been shown."""
        while self._cursor is not None:
            try:
                async with aclosing(aiter(self._client.follow(self.thread_id, after=self._cursor))) as events:
                    await anext(events)
                return
            except Unreachable:
                await asyncio.sleep(2)
            except Refused:
                break
        # Whatever is wrong will be reported when the person next sends something.
        await asyncio.Future()

    async def _show(self, stream: Feed) -> None:
        """Show one run. The first Ctrl+C stops it, and the second leaves."""
        begun = asyncio.Event()
        showing = asyncio.create_task(self._read(stream, begun))
        stopping: asyncio.Task[None] | None = None

        async def stop() -> None:
            self._screen.status("Stopping (Ctrl+C again leaves)")
            await begun.wait()
            with self._reporting():
                await self._client.cancel(self.thread_id)

        def interrupted() -> None:
            nonlocal stopping
            if stopping is None:
                stopping = asyncio.create_task(stop())
            else:
                showing.cancel()

        loop = asyncio.get_running_loop()
        before = signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(interrupted))
        try:
            await asyncio.wait([showing])
        finally:
            signal.signal(signal.SIGINT, before)
            if stopping is not None:
                stopping.cancel()
            self._cursor = self._cursor if stream.cursor is None else stream.cursor
        if showing.cancelled():
            raise EOFError
        showing.result()

    async def _read(self, stream: Feed, begun: asyncio.Event) -> None:
        with self._screen.streaming(own=isinstance(stream, Run)):
            async with aclosing(aiter(stream)) as events:
                async for event in events:
                    begun.set()
                    self._screen.show(event)
                    if isinstance(event, agui.RunErrorEvent):
                        self._open = []
                        raise RunFailed(event.code or "run_failed", event.message)
                    if isinstance(event, agui.RunFinishedEvent):
                        self._open = list(getattr(event.outcome, "interrupts", ()))
                        return
