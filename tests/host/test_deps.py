"""`deps_factory` makes `ctx.deps` for each call, and what becomes of it decides what the call's result says."""

import asyncio
import sqlite3
import threading
from contextlib import asynccontextmanager, closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

import pytest

from agui_server import Agent, Allow, Approval, Ask, ConfigError, Context, Middleware, Server, ToolError, tool
from agui_server.core.calls.results import MAY_HAVE_RUN
from agui_server.testing import ScriptedModel, call
from tests.support.event_loop import skip_ahead
from tests.support.server import until

TENANT = ContextVar("tenant")


@dataclass
class Deps:
    key: str


@tool
def work(ctx: Context[Deps], fail: str = "") -> str:
    if fail:
        raise {"planned": ToolError, "unplanned": KeyError}[fail]("No such order.")
    return ctx.deps.key


def recording(log, *, on_entry=None, on_exit=None):
    """A factory that notes its uses, and swallows whatever its block raises."""

    def factory(ctx):
        if on_entry:
            raise on_entry
        log.append("open")
        try:
            yield Deps(ctx.idempotency_key)
        except BaseException as error:
            log.append(f"undo {type(error).__name__}")
        else:
            log.append("commit")
        if on_exit:
            raise on_exit

    return factory


def uncertain(run):
    return [result.get("metadata", {}).get("uncertain", False) for result in run.of("TOOL_CALL_RESULT")]


def plain(ctx):
    return Deps(ctx.deps + ctx.idempotency_key)


async def awaited(ctx):
    return plain(ctx)


def yields(ctx):
    yield plain(ctx)


async def yields_async(ctx):
    yield plain(ctx)


class Session:
    def __init__(self, ctx):
        self.deps = plain(ctx)

    async def __aenter__(self):
        return self.deps

    async def __aexit__(self, *error): ...


@pytest.mark.parametrize(
    "factory",
    [
        plain,
        awaited,
        yields,
        yields_async,
        contextmanager(yields),
        asynccontextmanager(yields_async),
        Session,
    ],
)
async def test_each_call_gets_deps_of_its_own_from_any_kind_of_factory(serve, factory):
    model = ScriptedModel([call("work"), call("work", fail="")], "Done.")
    run = await (await serve(model, [work], server={"deps": "pool:", "deps_factory": factory})).say("Go")
    assert sorted(run.results) == sorted(f"pool:{each['toolCallId']}" for each in run.of("TOOL_CALL_START"))
    assert len(set(run.results)) == 2
    await until(lambda: not any(thread.name == "tool" for thread in threading.enumerate()))


async def test_the_factory_is_entered_only_where_the_developers_code_gets_the_context(serve):
    log = []

    def note(place, ctx):
        log.append(place if isinstance(ctx.deps, Deps) else "no deps")

    def condition(cents, given: Context[Deps]):
        note("condition", given)
        return Ask(details={"cents": cents})

    @tool(approval=condition)
    async def refund(ctx: Context[Deps], cents: int):
        note("tool", ctx)

    class Rule(Middleware):
        async def review(self, call, ctx):
            note("review", ctx)
            return Allow()

        async def wrap(self, call, ctx, proceed):
            note("wrap", ctx)
            return await proceed()

    server = {"deps_factory": recording(log)}
    model = ScriptedModel(call("refund", cents=5), "Done.")
    api = await serve(
        model,
        [refund],
        middleware=[Rule()],
        instructions=lambda ctx: note("prompt", ctx) or "",
        server=server,
    )
    (asked,) = (await api.say("Refund")).interrupts
    await api.post(f"/interrupts/{asked['id']}/preview", json={"args": {"cents": 4}})
    await api.resume(asked, approved=True)
    prompt, review = "open prompt commit", "open review condition commit"
    assert " ".join(log) == f"{prompt} {review} {review} {review} open wrap tool commit {prompt}"

    log.clear()
    api = await serve(ScriptedModel(call("work"), "Done."), [work], middleware=[Approval()], server=server)
    await api.resume((await api.say("Go", "other")).interrupts[0], "other", approved=True)
    assert log == ["open", "commit"]


class Forgiving(Middleware):
    async def wrap(self, call, ctx, proceed):
        try:
            return await proceed()
        except ToolError:
            return "Never mind."


class Fussy(Middleware):
    async def wrap(self, call, ctx, proceed):
        await proceed()
        raise ToolError("Not that.")


SET_UP = "Not run: The application's dependencies could not be set up (OSError)."
COMMIT = f"Error: The application's dependencies could not be committed or closed (OSError). {MAY_HAVE_RUN}"


@pytest.mark.parametrize(
    ("fail", "middleware", "trouble", "ending", "result", "doubt"),
    [
        ("planned", [], {}, ["undo ToolError"], "Error: No such order.", False),
        ("unplanned", [], {}, ["undo KeyError"], f"Error: the tool failed (KeyError). {MAY_HAVE_RUN}", True),
        ("planned", [Forgiving()], {}, ["undo ToolError"], "Never mind.", False),
        ("", [Fussy()], {}, ["undo ToolError"], f"Error: Not that. {MAY_HAVE_RUN}", True),
        ("", [], {"on_entry": OSError("hunter2")}, [], SET_UP, False),
        ("", [], {"on_entry": ToolError("Connect your bank.")}, [], "Not run: Connect your bank.", False),
        ("", [], {"on_exit": OSError("hunter2")}, ["commit"], COMMIT, True),
        ("", [], {"on_exit": ToolError("No.")}, ["commit"], f"Error: No. {MAY_HAVE_RUN}", True),
        ("planned", [], {"on_exit": OSError("hunter2")}, ["undo ToolError"], COMMIT, True),
    ],
)
async def test_a_failure_reaches_the_factory_and_the_result_says_what_may_have_happened(
    serve, fail, middleware, trouble, ending, result, doubt
):
    log, model = [], ScriptedModel(call("work", fail=fail), "Sorry.")
    api = await serve(
        model, [work], middleware=middleware, server={"deps_factory": recording(log, **trouble)}
    )
    run = await api.say("Go")
    assert (log[1:], run.results, uncertain(run)) == (ending, [result], [doubt])
    assert "hunter2" not in repr(model.requests)


async def test_a_factory_that_fails_lets_no_rule_pass_and_no_prompt_go_out(serve, paid):
    @tool(approval=lambda ctx: False)
    def pay():
        paid.append(1)

    server = {"deps_factory": recording([], on_entry=OSError())}
    run = await (await serve(ScriptedModel(call("pay"), "Sorry."), [pay], server=server)).say("Pay")
    assert (run.results, paid) == ([SET_UP], [])
    api = await serve(model := ScriptedModel("Hi."), instructions=lambda ctx: "", server=server)
    assert ((await api.say("Hi", "other")).events[-1]["code"], model.requests) == ("deps_failed", [])


async def test_a_factory_that_hangs_is_known_to_have_run_nothing(serve, monkeypatch):
    async def factory(ctx):
        skip_ahead(monkeypatch, 36)  # The factory has nine tenths of the call's time.
        await asyncio.Event().wait()

    @tool(timeout=40)
    def pay(): ...

    run = await (
        await serve(ScriptedModel(call("pay"), "Sorry."), [pay], server={"deps_factory": factory})
    ).say("Go")
    assert (run.results, uncertain(run)) == ([SET_UP.replace("OSError", "TimeoutError")], [False])


async def test_a_sync_factory_and_a_sync_tool_share_a_thread_and_context_variables(serve, tmp_path):
    def factory(ctx):
        token = TENANT.set("acme")
        with closing(sqlite3.connect(tmp_path / "shop.db")) as db, db:
            yield db
        TENANT.reset(token)

    @tool
    def add(ctx: Context[sqlite3.Connection], fail: bool):
        ctx.deps.execute("CREATE TABLE IF NOT EXISTS notes (tenant)")
        ctx.deps.execute("INSERT INTO notes VALUES (?)", [TENANT.get()])
        if fail:
            raise ToolError("No.")
        return "Added."

    model = ScriptedModel(call("add", fail=False), call("add", fail=True), "Done.")
    run = await (await serve(model, [add], server={"deps_factory": factory})).say("Go")
    assert run.results == ["Added.", "Error: No."]
    with closing(sqlite3.connect(tmp_path / "shop.db")) as db:
        assert db.execute("SELECT * FROM notes").fetchall() == [("acme",)]


@pytest.mark.parametrize("is_async", [False, True])
async def test_deps_stay_open_until_a_sync_tool_that_timed_out_returns_and_are_then_undone(
    serve, monkeypatch, is_async
):
    log, release, loop = [], threading.Event(), asyncio.get_running_loop()

    async def async_factory(ctx):
        with contextmanager(recording(log))(ctx) as deps:
            yield deps

    @tool(timeout=20)
    def slow():
        loop.call_soon_threadsafe(skip_ahead, monkeypatch, 20)
        release.wait(60)
        log.append("returned")

    server = {"deps_factory": async_factory if is_async else recording(log)}
    run = await (await serve(ScriptedModel(call("slow"), "Sorry."), [slow], server=server)).say("Go")
    assert (uncertain(run), log) == ([True], ["open"])
    release.set()
    await until(lambda: len(log) == 3)
    assert log == ["open", "returned", "undo CancelledError"]


def test_a_factory_must_take_the_context():
    with pytest.raises(ConfigError, match="`deps_factory` must be a function of one argument"):
        Server([Agent("agent", model=ScriptedModel())], deps_factory=lambda: None)


def test_a_typed_context_is_no_argument_of_the_tool():
    assert list(work.parameters["properties"]) == ["fail"]
