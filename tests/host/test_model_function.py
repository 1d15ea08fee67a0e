"""An agent's `model` may be a function, which chooses the model and the key for each run."""

import asyncio
import logging
import sqlite3
from contextlib import closing, suppress
from dataclasses import replace

import pytest

from agui_server import Agent, Ask, ConfigError, Context, Endpoint, Server, tool
from agui_server.core.responders import memory
from agui_server.models import ModelError, ModelRequest, UserMessage, build_model, chosen
from agui_server.testing import ScriptedModel
from tests.host.application import approve, login, signed_in
from tests.support.databases import sql
from tests.support.providers import Call, OpenAIMock, Refuse
from tests.support.server import Tab
from tests.support.spans import record_spans
from tests.support.tools import PAINT

SECRET = "s3cr3t-Zq81xKw7"


def keys(provider):
    return [headers.get("authorization", "").removeprefix("Bearer ") for headers in provider.headers]


async def dump(database):
    if database.startswith("sqlite"):
        with closing(sqlite3.connect(database.removeprefix("sqlite:///"))) as db:
            return "\n".join(db.iterdump())
    tables = await sql(database, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    return repr([await sql(database, f'SELECT * FROM "{name}"') for (name,) in tables])


async def test_answers_summaries_and_suggestions_use_the_model_and_key_of_their_user(
    serve, monkeypatch, tools, ana
):
    monkeypatch.setattr(memory, "SUMMARISE_ABOVE", 200)
    asked = []

    def choose(ctx):
        asked.append(ctx.run_id)
        return Endpoint(
            f"openai/{ctx.user.claims['plan']}", api_base=provider.url, api_key=f"key-{ctx.user.id}"
        )

    with OpenAIMock([Call("look", {}), "Looked.", "Hello."]) as provider:
        await serve(choose, tools, server={"auth": login})
        api = signed_in(serve, ana)
        await api.say("Look " * 100, runId="first")
        await signed_in(serve, replace(ana, id="bob", claims={"plan": "free"})).say(
            "Hi", "his", runId="second"
        )
        assert [request["model"] for request in provider.requests] == ["gold", "gold", "free"]
        assert (keys(provider), asked) == (["key-ana", "key-ana", "key-bob"], ["first", "second"])
        assert len(set(provider.ports)) == 1

        provider.play(lambda body: "Words.")
        await api.say("More")
        assert any("tools" not in request for request in provider.requests), "no summary was asked for"
        assert set(keys(provider)) == {"key-ana"}

        provider.play([Call("paint", {})])
        tab = Tab(api, tools=[PAINT])
        tab.path = "/copilotkit/agent/default/suggest"
        assert (await tab.say("Suggest")).outcome == "success"
        assert keys(provider) == ["key-ana"]


async def test_our_own_key_goes_to_no_address_that_a_function_names(serve, monkeypatch):
    monkeypatch.setenv("OURS", "our-key")
    monkeypatch.setenv("HOSTED_VLLM_API_KEY", "our-key")
    with OpenAIMock(lambda body: "Hi.") as ours, OpenAIMock(lambda body: "Hi.") as theirs:
        choices = iter(
            [
                "openai/a",
                Endpoint("openai/a", api_base=theirs.url),
                Endpoint("hosted_vllm/a", api_base=theirs.url),
            ]
        )
        api = await serve(lambda ctx: next(choices), api_base=ours.url, api_key_env="OURS")
        assert [(await api.say("Hi")).text for _ in range(3)] == ["Hi."] * 3
        assert (keys(ours), keys(theirs)) == (["our-key"], ["", ""])


@pytest.mark.slow
async def test_litellm_sends_none_of_our_credentials_to_an_address_that_a_function_names(monkeypatch):
    async def ask(choice):
        model = await models.get(choice)
        with suppress(ModelError):
            async for _ in model.stream(ModelRequest("", [UserMessage("Hi")])):
                pass

    for name in (*chosen.KEY_ONLY, "huggingface", "azure", "google", "or"):
        monkeypatch.setenv(f"{name.upper()}_API_KEY", SECRET)
    for name in ("ANTHROPIC_AUTH_TOKEN", "HF_TOKEN", "AZURE_AD_TOKEN", "WATSONX_TOKEN"):
        monkeypatch.setenv(name, SECRET)
    models, received = build_model(Agent("agent", model=lambda ctx: "")), []

    async def refuse(reader, writer):
        received.append((await reader.readuntil(b"\r\n\r\n")).decode())
        writer.write(b"HTTP/1.1 400 Bad Request\r\nContent-Length: 2\r\nConnection: close\r\n\r\n{}")
        await reader.read()
        writer.close()

    async with await asyncio.start_server(refuse, "127.0.0.1") as theirs:
        url = f"http://127.0.0.1:{theirs.sockets[0].getsockname()[1]}"
        for name in chosen.KEY_ONLY:
            received.clear()
            await ask(Endpoint(f"{name}/m", api_base=url, via_litellm=True))
            assert received, name
            assert SECRET not in "".join(received), name
        for choice in (
            f"huggingface/{url}",
            Endpoint("azure/m", api_base=url, api_key="theirs", via_litellm=True),
            *(
                Endpoint(f"{name}/m", api_base=url, api_key=key)
                for name in ("vertex_ai", "bedrock", "sagemaker", "watsonx", "databricks")
                for key in (None, "theirs")
            ),
        ):
            with pytest.raises(ConfigError, match="the server's own credentials"):
                await models.get(choice)


async def test_a_fallback_at_the_same_provider_keeps_the_chosen_address_and_key(serve):
    with OpenAIMock([Refuse(404, "No such model.")] * 2) as provider:
        api = await serve(
            lambda ctx: Endpoint("openai/big", api_base=provider.url, api_key="theirs"),
            fallbacks=["openai/small", ScriptedModel("Ours.")],
        )
        assert (await api.say("Hi")).text == "Ours."
        assert ([each["model"] for each in provider.requests], keys(provider)) == (
            ["big", "small"],
            ["theirs"] * 2,
        )


async def test_few_models_are_kept_and_one_that_was_dropped_still_answers(monkeypatch):
    monkeypatch.setattr(chosen, "KEPT_MODELS", 2)
    models = build_model(Agent("agent", model=lambda ctx: ""))
    with OpenAIMock(["Hi."]) as provider:
        await models.start()
        a, b, c = (Endpoint("openai/m", api_base=provider.url, api_key=key) for key in "abc")
        first, second = await models.get(a), await models.get(b)
        assert await models.get(a) is first
        await models.get(c)
        assert await models.get(a) is first
        assert await models.get(b) is not second
        deltas = [delta async for delta in second.stream(ModelRequest("", [UserMessage("Hi")]))]
        assert (deltas[0].text, keys(provider)) == ("Hi.", ["b"])
        await models.aclose()


@pytest.mark.parametrize(
    ("choice", "code", "words"),
    [
        (None, "bad_configuration", "must return a name or an Endpoint, not NoneType"),
        (Endpoint("openai/m", api_key="a\nb"), "bad_configuration", "a character that no key has"),
        (Endpoint("openai/m", api_key="a", api_key_env="A"), "bad_configuration", "Keep one"),
        (KeyError(SECRET), "model_not_chosen", "No model could be chosen (KeyError)"),
        (ModelError("Add a key in Settings.", code="no_key"), "no_key", "Add a key in Settings."),
    ],
)
async def test_a_bad_choice_fails_only_its_run_and_says_why(serve, choice, code, words):
    choices = iter([choice, ScriptedModel("Hi.")])

    async def choose(ctx):
        if isinstance(chosen := next(choices), Exception):
            raise chosen
        return chosen

    api = await serve(choose)
    error = (await api.say("Hi")).events[-1]
    assert (error["code"], words in error["message"]) == (code, True)
    assert (await api.run("/threads/t/retry", {})).text == "Hi."


def test_a_model_function_must_take_the_context():
    with pytest.raises(ConfigError, match="must take one argument"):
        Agent("agent", model=lambda: "openai/m")


@pytest.mark.databases("sqlite", "postgres")
async def test_secrets_reach_another_server_days_later_and_are_never_stored_logged_traced_or_shown(
    serve, database, monkeypatch, caplog, capfd, tools, ana, max_
):
    exporter = record_spans(monkeypatch)
    caplog.set_level(logging.DEBUG)
    trouble, used = set(), []

    def fail_at(place):
        if place in trouble:
            raise OSError(f"postgresql://app:{SECRET}@db")

    def factory(ctx):
        in_call = bool(ctx.idempotency_key)
        fail_at("call entry" if in_call else "entry")
        yield {"key": f"{SECRET}-{ctx.user.tenant}"}
        fail_at("call exit" if in_call else "exit")

    def choose(ctx):
        fail_at("choice")
        endpoint = Endpoint("openai/theirs", api_base=provider.url, api_key=ctx.deps["key"])
        logging.getLogger("shop").info("%r for %r", endpoint, ctx)
        return endpoint

    @tool(approval=lambda ctx: Ask(role="manager"))
    def refund(ctx: Context):
        used.append((ctx.deps["key"], ctx.user.claims))

    async def start():
        await serve(choose, [tools[0], refund], server={"auth": login, "deps_factory": factory})
        return signed_in(serve, ana)

    with OpenAIMock([Call("refund", {}), "Done."], key=f"{SECRET}-acme") as provider:
        shown = [await (await start()).say("Refund")]
        api = await start()
        await approve(signed_in(serve, max_), shown[0].interrupts[0])
        await api.settled()
        assert (used, (await api.messages())[-1]["content"]) == ([(f"{SECRET}-acme", ana.claims)], "Done.")

        for place in ("entry", "exit", "choice", "call entry", "call exit"):
            trouble = {place}
            provider.play([Call("look", {}), "Sorry."])
            shown.append(await api.say("Look"))
            assert "OSError" in repr(shown[-1])
        trouble = set()
        for status in (400, 401):
            provider.play([Refuse(status, f"The key {SECRET}-acme is no good.")])
            shown.append(await api.say("Again"))
            assert shown[-1].outcome == "error"
    shown += [await api.messages(), (await api.get("/audit")).json()]
    await serve.stack.aclose()

    spans = exporter.get_finished_spans()
    assert "chat theirs" in [span.name for span in spans]
    places = {
        "shown": (repr(shown), "Done."),
        "stored": (await dump(database), "Done."),
        "logged": (caplog.text + "".join(capfd.readouterr()), "Endpoint(model='openai/theirs'"),
        "traced": ("".join(span.to_json() for span in spans), "Done."),
    }
    for place, (text, sample) in places.items():
        assert (sample in text, SECRET in text) == (True, False), place


async def test_a_file_names_the_model_function_the_factory_and_the_people(tmp_path, monkeypatch, ana):
    (tmp_path / "own_host.py").write_text(
        "from agui_server.testing import ScriptedModel\n"
        "def deps(ctx): return ctx.user.tenant\n"
        "def choose(ctx): return ScriptedModel(f'Hello, {ctx.deps}.')\n"
    )
    agent = '[agents.support]\nmodel = { import = "own_host:choose" }\n'
    person = '[[people]]\nuser = "ana"\nroles = ["lead"]\ntenant = "acme"\nslack = "U1"\n'

    def load(text):
        (tmp_path / "agents.toml").write_text(text)
        return Server.from_file(tmp_path / "agents.toml", database="sqlite://", auth=login)

    server = load(f'deps_factory = "own_host:deps"\n{agent}{person}')
    async with server.lifespan(), server.client(ana) as client:
        assert (await client.send("t", "Hi")).text == "Hello, acme."
    assert (await server.directory.by_slack("acme", "U1")).roles == ("lead",)
    for text, problem in [
        (f'{agent}api_base = "http://localhost"', "`api_base` belongs in the Endpoint"),
        (f'directory = "own_host:deps"\n{agent}', "directory: `directory` takes a list"),
        (f'directory = "own_host:deps"\n{agent}{person}', "Keep one"),
        (f"{agent}{person}{person}", "people: 'ana' is listed twice"),
    ]:
        with pytest.raises(ConfigError, match=problem):
            load(text)
