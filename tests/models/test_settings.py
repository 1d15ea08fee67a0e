"""Settings reach each model in its own words, and none is dropped in silence."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from typer.testing import CliRunner

from agui_server import tool
from agui_server.cli.project import commands
from agui_server.core.agent import Agent
from agui_server.core.base.errors import ConfigError
from agui_server.core.responders.model import ModelRequest
from agui_server.models import build_model
from agui_server.models.build import model_warnings
from agui_server.models.dialects import DIALECTS
from agui_server.models.prompt import Prompt
from tests.models.wire import HELLO, NOW, collect, direct_paths, only
from tests.support.providers import OpenAIMock, Refuse, ResponsesMock

ADAPTIVE = {"type": "adaptive", "display": "summarized"}
AZURE = "https://shop.openai.azure.com"


@tool
def now() -> str:
    """The time."""
    return "noon"


@pytest.fixture
def keys(monkeypatch):
    for provider in ("OPENAI", "ANTHROPIC", "GEMINI", "AZURE"):
        monkeypatch.setenv(f"{provider}_API_KEY", "a-key")


def dialect_of(name, **options):
    model = build_model(Agent("a", model=name, **options))
    return DIALECTS[model.target.api](model.target, model.settings)


@pytest.mark.parametrize(
    ("name", "options", "expected", "warning"),
    [
        ("anthropic/claude-sonnet-5-5", {}, {"thinking": ADAPTIVE, "max_tokens": 128_000}, None),
        (
            "anthropic/claude-sonnet-5-6",
            {"reasoning_effort": "max"},
            {"thinking": ADAPTIVE, "output_config": {"effort": "max"}},
            None,
        ),
        (
            "anthropic/claude-sonnet-5-5",
            {"reasoning_effort": "none"},
            {"thinking": {"type": "between_tools"}},
            None,
        ),
        (
            "anthropic/claude-opus-5-5",
            {"reasoning_effort": "none"},
            {"output_config": {"effort": "low"}},
            "gets 'low'",
        ),
        ("anthropic/claude-sonnet-5-5", {"temperature": 0}, {"temperature": None}, "no `temperature`"),
        ("anthropic/claude-haiku-4-5", {"temperature": 0}, {"temperature": 0, "thinking": None}, None),
        (
            "anthropic/claude-haiku-4-5",
            {"reasoning_effort": "medium", "max_tokens": 2048},
            {"thinking": {"type": "enabled", "budget_tokens": 1024}},
            None,
        ),
        (
            "anthropic/claude-haiku-4-5",
            {"reasoning_effort": "low", "max_tokens": 1000},
            {"thinking": None},
            "above 1024",
        ),
        (
            "openai/gpt-5.4",
            {"reasoning_effort": "high", "tools": [now]},
            {"reasoning": {"effort": "high", "summary": "auto"}},
            None,
        ),
        (
            "openai/gpt-6-luna",
            {"reasoning_effort": "minimal"},
            {"reasoning": {"effort": "low", "summary": "auto"}},
            "gets 'low'",
        ),
        (
            "openai/gpt-4.1",
            {"reasoning_effort": "low"},
            {"reasoning": None, "include": None},
            "does not reason",
        ),
        (
            "openai/gpt-6-luna",
            {"api_base": "http://127.0.0.1:1/v1", "tools": [now]},
            {},
            'Set api = "responses"',
        ),
        (
            "gemini/gemini-3.8-flash",
            {"reasoning_effort": "max"},
            {
                "generationConfig": {"thinkingConfig": {"thinkingLevel": "high", "includeThoughts": True}},
                "store": False,
            },
            "gets 'high'",
        ),
        (
            "gemini/gemini-2.5-flash-lite",
            {"reasoning_effort": "none"},
            {"generationConfig": {"thinkingConfig": {"thinkingBudget": 0}}},
            None,
        ),
    ],
)
def test_a_setting_is_sent_as_the_model_takes_it_or_start_up_warns(keys, name, options, expected, warning):
    dialect = dialect_of(name, **options)
    body = dialect.body(Prompt(ModelRequest("", [HELLO]), dialect.target))
    assert {key: body.get(key) for key in expected} == expected
    warnings = [each for each in dialect.settings.warnings if "retire" not in each]
    assert [warning in each for each in warnings] == ([True] if warning else []), warnings


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (
            {"model": "openai/gpt-5.4", "api": "chat", "reasoning_effort": "low", "tools": [now]},
            'Set api = "responses"',
        ),
        ({"model": "openai/gpt-6-luna", "api": "respones"}, "Did you mean 'responses'"),
        ({"model": "openai/responses/gpt-6-luna", "api": "chat"}, "asks for the Responses API"),
        ({"model": "gemini/gemini-3.8-flash", "api": "chat"}, "does not have"),
    ],
)
def test_an_api_that_cannot_work_stops_start_up(keys, options, advice):
    with pytest.raises(ConfigError, match=advice):
        build_model(Agent("a", **options))


def test_check_warns_of_a_retiring_model_also_among_the_fallbacks(keys, tmp_path):
    path = tmp_path / "agents.toml"
    path.write_text('[agents.a]\nmodel = "openai/gpt-6-luna"\nfallbacks = ["gemini/gemini-2.5-flash"]')
    result = CliRunner().invoke(commands, ["check", str(path)])
    (warning,) = [line for line in result.stdout.splitlines() if "Warning" in line]
    assert (
        "gemini/gemini-2.5-flash was retired on 2026-12-01. Its successor is gemini-3.5-flash-lite."
        in warning
    )
    assert result.exit_code == 0


def test_a_key_that_is_kept_from_another_address_is_mentioned(keys):
    (warning,) = model_warnings(
        build_model(Agent("a", model="openai/m", api_base="https://llm.shop.example/v1"))
    )
    assert 'api_key_env = "OPENAI_API_KEY"' in warning


@direct_paths
async def test_a_setting_that_the_provider_refuses_is_told_of_once(wire, caplog):
    model, refusal = await wire.model(temperature=0.2), Refuse(400, "`temperature` is not supported.")
    wire.provider.play(lambda body: refusal if "temperature" in json.dumps(body) else "Hi")
    first, second = [(await collect(model, ModelRequest("", [HELLO]))).finish.notices for _ in range(2)]
    assert (["`temperature`" in notice for notice in first], second) == ([True], ())
    assert (caplog.text.count("temperature"), len(wire.provider.requests)) == (1, 3)


@only("litellm")
async def test_a_setting_that_litellm_knows_to_be_missing_is_told_of(wire):
    answer = await wire.ask("Hi", model="openai/gpt-4.1", reasoning_effort="low")
    assert ["`reasoning_effort`" in notice for notice in answer.finish.notices] == [True]


@only("responses")
async def test_a_summary_that_the_account_may_not_have_is_left_out_but_the_effort_stays(wire):
    refusal = Refuse(400, "Your organization must be verified to generate reasoning summaries.")
    assert (await wire.ask(refusal, "Hi", reasoning_effort="low")).text == "Hi"
    assert wire.provider.requests[-1]["reasoning"] == {"effort": "low"}


@only("anthropic")
async def test_a_tool_that_cannot_be_forced_is_asked_for_in_words(wire):
    await wire.ask("Hi", model="anthropic/claude-sonnet-5-5", force_tool="now")
    assert ("calling the tool now" in wire.sent, wire.provider.unsupported) == (True, [])


@only("direct")
async def test_claude_behind_a_gateway_is_asked_to_cache_unless_the_gateway_refuses(wire):
    refusal = Refuse(400, "cache_control: Extra inputs are not permitted")
    assert (await wire.ask(refusal, "Hi", model="openai/anthropic/claude-sonnet-5-5")).text == "Hi"
    assert ["cache_control" in body for body in wire.provider.requests] == [True, False]


class Gateway(ResponsesMock):
    """Serves both of OpenAI's APIs, though it answers only in one."""

    def check(self, body, path):
        return OpenAIMock.check(self, body, path) if "chat" in path else super().check(body, path)


@pytest.mark.parametrize("via_litellm", [False, True])
async def test_a_model_behind_another_name_moves_to_the_api_that_it_needs(via_litellm):
    with Gateway(["One", "Two"], behind="gpt-6-luna") as gateway:
        options = {"api_base": gateway.url, "reasoning_effort": "high", "via_litellm": via_litellm}
        model = build_model(Agent("a", model="openai/o3", **options))
        answers = [await collect(model, ModelRequest("", [HELLO], [NOW])) for _ in range(2)]
        await model.aclose()
    assert [answer.text for answer in answers] == ["One", "Two"]
    assert gateway.paths == ["/v1/chat/completions", "/v1/responses", "/v1/responses"]
    assert gateway.requests[-1]["reasoning"]["effort"] == "high"


@only("direct")
async def test_where_it_cannot_move_the_error_says_what_to_set_and_the_effort_is_kept(wire):
    error = (await wire.ask(model="openai/gpt-5.4", api="chat", reasoning_effort="low")).error
    assert ('api = "responses"' in error.message, len(wire.provider.requests)) == (True, 1)


@pytest.mark.parametrize(
    ("name", "options", "version", "url"),
    [
        ("openai/gpt-6-luna", {}, "", "https://api.openai.com/v1/responses"),
        ("anthropic/m", {}, "", "https://api.anthropic.com/v1/messages"),
        ("anthropic/m", {"api_base": "http://h/claude/"}, "", "http://h/claude/v1/messages"),
        ("anthropic/m", {"api_base": "http://h/v1/messages"}, "", "http://h/v1/messages"),
        (
            "gemini/m",
            {},
            "",
            "https://generativelanguage.googleapis.com/v1beta/models/m:streamGenerateContent?alt=sse",
        ),
        (
            "gemini/m",
            {"api_base": "http://h/v1?a=b"},
            "",
            "http://h/v1/models/m:streamGenerateContent?a=b&alt=sse",
        ),
        ("azure/d", {"api_base": AZURE}, "", f"{AZURE}/openai/v1/responses"),
        ("azure/d", {"api_base": f"{AZURE}/openai/v1/"}, "2024-10-21", f"{AZURE}/openai/v1/responses"),
        (
            "azure/d",
            {"api_base": AZURE},
            "2024-10-21",
            f"{AZURE}/openai/deployments/d/chat/completions?api-version=2024-10-21",
        ),
        (
            "azure/responses/d",
            {"api_base": AZURE},
            "2025-04-01-preview",
            f"{AZURE}/openai/responses?api-version=2025-04-01-preview",
        ),
        ("azure/d", {"api_base": AZURE, "api": "chat"}, "v1", f"{AZURE}/openai/v1/chat/completions"),
        (
            "azure/o_series/d",
            {"api_base": "http://h"},
            "",
            "http://h/openai/deployments/d/chat/completions?api-version=2025-02-01-preview",
        ),
        (
            "azure/x",
            {"api_base": f"{AZURE}/openai/deployments/d/chat/completions?api-version=2024-06-01"},
            "",
            f"{AZURE}/openai/deployments/d/chat/completions?api-version=2024-06-01",
        ),
    ],
)
def test_api_base_gives_the_providers_url(keys, name, options, version, url, monkeypatch):
    monkeypatch.setenv("AZURE_API_VERSION", version)
    assert dialect_of(name, **options).url() == url


@pytest.mark.parametrize(
    ("name", "variable", "header"),
    [
        ("anthropic/m", "ANTHROPIC_API_KEY", ("x-api-key", "a-key")),
        ("anthropic/m", "ANTHROPIC_AUTH_TOKEN", ("Authorization", "Bearer a-key")),
        ("gemini/m", "GOOGLE_API_KEY", ("x-goog-api-key", "a-key")),
        ("azure/m", "AZURE_OPENAI_API_KEY", ("api-key", "a-key")),
    ],
)
def test_each_of_a_providers_variables_gives_its_header(name, variable, header, monkeypatch):
    monkeypatch.setenv("AZURE_API_BASE", AZURE)
    monkeypatch.setenv(variable, "a-key")
    assert header in dialect_of(name).headers().items()


class AzureChat(OpenAIMock):
    path = ""

    def check(self, body, path):
        super().check(body, "/v1/chat/completions")


@pytest.mark.parametrize(
    ("variable", "header", "direct"),
    [
        ("AZURE_API_KEY", ("api-key", "secret"), True),
        ("AZURE_AD_TOKEN", ("authorization", "Bearer secret"), False),
    ],
)
async def test_azure_keeps_its_dated_version_with_a_key_and_with_a_token(
    variable, header, direct, monkeypatch
):
    monkeypatch.setenv(variable, "secret")
    monkeypatch.setenv("AZURE_API_VERSION", "2024-10-21")
    with AzureChat(["Hi"]) as azure:
        model = build_model(Agent("a", model="azure/d", api_base=azure.url))
        answer = await collect(model, ModelRequest("", [HELLO], [NOW]))
        await model.aclose()
    assert answer.text == "Hi", answer.error
    assert azure.paths == ["/openai/deployments/d/chat/completions?api-version=2024-10-21"]
    assert (header in azure.headers[0].items(), model.target.direct) == (True, direct)


async def test_an_ollama_model_is_only_asked_to_chat(monkeypatch):
    """LiteLLM would first ask about the model, in a request that blocks the event loop."""
    asked = []

    class Ollama(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append((self.path, json.loads(self.rfile.read(int(self.headers["content-length"])))))
            self.send_response(200)
            self.end_headers()
            for text, done in ("Hi", False), ("", True):
                line = {"model": "m", "message": {"role": "assistant", "content": text}, "done": done}
                self.wfile.write(json.dumps(line | {"done_reason": "stop"}).encode() + b"\n")

    with HTTPServer(("127.0.0.1", 0), Ollama) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("OLLAMA_API_BASE", f"http://127.0.0.1:{server.server_port}")
        model = build_model(Agent("a", model="ollama_chat/unlisted:8b"))
        answer = await collect(model, ModelRequest("", [HELLO], [NOW]))
        server.shutdown()
    assert (answer.text, answer.error) == ("Hi", None)
    assert [(path, "tools" in body) for path, body in asked] == [("/api/chat", True)]


@pytest.mark.parametrize(("api_base", "store"), [(None, False), ("http://127.0.0.1:1/v1", None)])
def test_openai_is_asked_not_to_store_chat_completions_either(keys, api_base, store):
    dialect = dialect_of("openai/gpt-4.1", api="chat", api_base=api_base)
    assert dialect.body(Prompt(ModelRequest("", [HELLO]), dialect.target)).get("store") is store


def test_a_gemma_that_takes_no_system_text_gets_it_in_the_first_message(keys):
    dialect = dialect_of("gemini/gemma-3-27b-it")
    body = dialect.body(Prompt(ModelRequest("Be brief.", [HELLO]), dialect.target))
    assert "systemInstruction" not in body
    assert body["contents"] == [{"role": "user", "parts": [{"text": "Be brief."}, {"text": "Hello"}]}]
