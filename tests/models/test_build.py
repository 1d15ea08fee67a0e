import asyncio
import os
import subprocess
import sys
from pathlib import Path

import pytest

from agui_server.core.agent import Agent, Endpoint
from agui_server.core.base.errors import ConfigError, ContextOverflow, ModelError
from agui_server.core.base.limits import Limits
from agui_server.core.responders.model import Finish, Model, ModelRequest, Text
from agui_server.models import build_model
from tests.models.wire import HELLO, collect, only
from tests.support.providers import Hold, OpenAIMock, Refuse, Reset

KEY = "sk-Zq8vT3mW9xLk2Pd7Rb5Nc4Hf6Jy1"
LOCAL = "http://127.0.0.1:1/v1"
DEFAULT_KEYS = (
    "OPENAI_API_KEY",
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "GEMINI_API_KEY",
    "GOOGLE_API_KEY",
)


class Own(Model):
    def __init__(self, fails=False):
        self.fails, self.log = fails, []

    async def start(self):
        self.log.append("start")

    async def aclose(self):
        self.log.append("close")

    async def stream(self, request):
        if self.fails:
            raise ModelError("Down.")
        yield Text("Mine")
        yield Finish()


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({"model": "openai/gpt-4o-mini"}, "OPENAI_API_KEY"),
        ({"model": "gpt-4o-mini"}, "OPENAI_API_KEY"),
        ({"model": "openai/gpt-4o-mini", "api_base": "https://eu.api.openai.com/v1"}, "OPENAI_API_KEY"),
        ({"model": "anthropic/claude-sonnet-4-5"}, "ANTHROPIC_API_KEY"),
        ({"model": "gemini/gemini-2.5-flash"}, "GEMINI_API_KEY"),
        ({"model": "groq/llama-3.3-70b-versatile"}, "GROQ_API_KEY"),
        ({"model": "deepseek/deepseek-chat"}, "DEEPSEEK_API_KEY"),
        ({"model": "azure/mine", "api_base": LOCAL}, "AZURE_API_KEY"),
        ({"model": "openai/m", "api_base": LOCAL, "api_key_env": "SUPPORT_KEY"}, "SUPPORT_KEY"),
        ({"model": "openai/m", "api_base": LOCAL, "fallbacks": ["anthropic/claude-x"]}, "ANTHROPIC_API_KEY"),
        ({"model": "antropic/claude"}, "Did you mean 'anthropic'?"),
        ({"model": "my-model"}, "provider/model"),
        ({"model": "openai/"}, "has no name"),
        ({"model": 5}, "must be a name"),
        ({"model": "hosted_vllm/m"}, "api_base"),
        ({"model": "openai/m", "api_base": f"ana:{KEY}@localhost:8080"}, "http or https"),
        ({"model": "openai/m", "api_base": LOCAL, "api_key_env": KEY}, "not the key itself"),
        ({"model": "openai/m", "api_base": LOCAL, "limits": Limits(cost=1)}, "input_price"),
        ({"model": Endpoint("openai/m", api_base=LOCAL, input_price=1)}, "output_price"),
    ],
)
def test_a_wrong_set_up_is_named_at_start(options, names):
    with pytest.raises(ConfigError, match="Agent 'support'") as error:
        build_model(Agent("support", **options))
    assert names in error.value.message
    assert KEY not in error.value.message


@pytest.mark.parametrize("provider", ["openai", "anthropic", "gemini"])
def test_an_empty_key_is_a_missing_key(provider, monkeypatch):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", "")
    with pytest.raises(ConfigError, match=f"{provider.upper()}_API_KEY"):
        build_model(Agent("a", model=f"{provider}/m"))


@pytest.mark.parametrize(
    "name", ["ollama_chat/qwen3", "bedrock/amazon.nova-pro-v1:0", "vertex_ai/gemini-2.5-pro"]
)
def test_providers_without_keys_need_none(name):
    assert not build_model(Agent("a", model=name)).target.key


@pytest.mark.parametrize(
    ("options", "api", "direct"),
    [
        ({"model": "openai/gpt-6-luna"}, "responses", True),
        ({"model": "gpt-6-luna"}, "responses", True),
        ({"model": "openai/gpt-9-not-yet-listed"}, "responses", True),
        ({"model": "openai/ft:gpt-4o-mini-2024-07-18:shop::abc"}, "responses", True),
        ({"model": "openai/gpt-6-luna", "api": "chat"}, "chat", True),
        ({"model": "openai/gpt-6-luna", "api_base": LOCAL}, "chat", True),
        ({"model": "openai/gpt-6-luna", "api_base": LOCAL, "api": "responses"}, "responses", True),
        ({"model": "openai/responses/any", "api_base": LOCAL}, "responses", True),
        ({"model": "openai/gpt-5-codex", "api_base": LOCAL}, "responses", True),
        ({"model": "hosted_vllm/org/model", "api_base": LOCAL}, "chat", True),
        ({"model": "anthropic/claude-sonnet-5-5"}, "anthropic", True),
        ({"model": "claude-sonnet-5-5"}, "anthropic", True),
        ({"model": "gemini/gemini-3.8-flash"}, "gemini", True),
        ({"model": "openai/gpt-6-luna", "via_litellm": True}, "chat", False),
        ({"model": "anthropic/claude-sonnet-5-5", "via_litellm": True}, "chat", False),
        ({"model": "ollama_chat/qwen3"}, "chat", False),
    ],
)
def test_each_model_takes_its_own_path(options, api, direct, monkeypatch):
    for name in DEFAULT_KEYS:
        monkeypatch.setenv(name, KEY)
    target = build_model(Agent("a", **options)).target
    assert (target.api, target.direct) == (api, direct)


def test_the_direct_paths_know_prices_without_importing_litellm():
    code = """if True:
        import sys
        from agui_server.core.agent import Agent, Endpoint, Limits
        from agui_server.models import build_model
        azure = Endpoint("azure/gpt-6-luna", api_base="https://shop.openai.azure.com")
        others = ["gpt-6-luna", "anthropic/claude-sonnet-latest", "gemini/gemini-3.8-flash", azure]
        build_model(Agent("a", model="openai/gpt-6-luna", fallbacks=others, limits=Limits(cost=1)))
        assert not {"litellm", "openai", "anthropic", "google.genai"} & set(sys.modules)
    """
    keys = dict.fromkeys([*DEFAULT_KEYS, "AZURE_API_KEY"], KEY)
    subprocess.run([sys.executable, "-c", code], check=True, env=os.environ | keys)


def test_litellm_calls_no_one_but_the_provider(tmp_path):
    code = """if True:
        import asyncio, os, select, socket, sys
        from agui_server.core.responders.model import Media, UserMessage
        from tests.models.wire import PATHS, Wire

        def only_loopback(event, arguments):
            if event == "socket.getaddrinfo" or event == "socket.connect":
                host = arguments[0] if event == "socket.getaddrinfo" else arguments[1][0]
                if host not in ("127.0.0.1", b"127.0.0.1"):
                    print("called", host, flush=True)
                    os._exit(1)

        async def main():
            files = socket.create_server(("127.0.0.1", 0))
            url = f"http://127.0.0.1:{files.getsockname()[1]}/a.png"
            message = UserMessage(url, [Media("image/png", url.encode())])
            for path in PATHS:
                async with Wire(path) as wire:
                    assert (await wire.ask("Hi", history=[message])).text == "Hi"
            assert not select.select([files], [], [], 0)[0], "the address in the message was fetched"

        sys.addaudithook(only_loopback)
        asyncio.run(main())
        assert "FROM_DOTENV" not in os.environ
    """
    (tmp_path / ".env").write_text("FROM_DOTENV=1")
    env = {name: value for name, value in os.environ.items() if not name.startswith("LITELLM_")}
    env["PYTHONPATH"] = str(Path(__file__).parents[2])
    done = subprocess.run([sys.executable, "-c", code], env=env, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert "UserWarning" not in done.stderr


async def test_a_providers_default_key_is_not_sent_to_another_address(wire, monkeypatch):
    for name in DEFAULT_KEYS:
        monkeypatch.setenv(name, KEY)
    assert "api_key_env" in (await wire.ask(Refuse(401))).error.message
    assert KEY not in str([wire.provider.headers, wire.provider.paths])


@pytest.mark.parametrize("prefix", ["openai", "hosted_vllm"])
@only("direct", "litellm")
async def test_an_address_and_a_key_from_the_environment_go_together(wire, prefix, monkeypatch):
    monkeypatch.setenv(f"{prefix.upper()}_API_BASE", wire.provider.url + "/")
    monkeypatch.setenv(f"{prefix.upper()}_API_KEY", KEY + "\r\n")
    assert (await wire.ask("Hi", model=f"{prefix}/org/m", api_base=None)).text == "Hi"
    assert wire.provider.headers[0]["authorization"] == f"Bearer {KEY}"
    assert wire.provider.requests[0]["model"] == "org/m"


@only("direct", "litellm")
async def test_a_login_in_the_address_is_sent_as_basic_authentication(wire):
    await wire.ask("Hi", api_base=wire.provider.url.replace("//", "//ana:p%40ss@"))
    assert wire.provider.headers[0]["authorization"] == "Basic YW5hOnBAc3M="


@pytest.mark.parametrize("prefix", ["openai", "hosted_vllm"])
@pytest.mark.parametrize("via_litellm", [False, True])
async def test_no_key_follows_a_fallback_to_another_address(wire, prefix, via_litellm, monkeypatch):
    for name in (*DEFAULT_KEYS, "HOSTED_VLLM_API_KEY", "MINE"):
        monkeypatch.setenv(name, KEY)
    with OpenAIMock(["Spare"]) as spare:
        fallback = Endpoint(f"{prefix}/spare", api_base=spare.url, via_litellm=via_litellm)
        assert (await wire.ask(Refuse(401), api_key_env="MINE", fallbacks=[fallback])).text == "Spare"
    assert KEY in str(wire.provider.headers)
    assert KEY not in str(spare.headers)


@only("direct", "litellm", "anthropic", "gemini")
async def test_a_fallback_with_the_same_prefix_shares_the_address_and_the_key(wire, monkeypatch):
    monkeypatch.setenv("MINE", KEY)
    spare = wire.provider.model + "-spare"
    answer = await wire.ask(Refuse(404), "Spare", api_key_env="MINE", fallbacks=[spare])
    assert answer.finish.usage.model.endswith("-spare")
    assert KEY in str(wire.provider.headers[1])


async def test_a_fallback_answers_after_a_timeout_but_never_after_a_first_token(wire):
    answer = await wire.ask(["Hi", Reset()], fallbacks=[Own()])
    assert (answer.text, answer.error.code) == ("Hi", "model_stream_cut")
    # This comes last, since a request that was given up may still arrive and take the next script.
    answer = await wire.ask(Hold(), fallbacks=[Own()], limits=Limits(first_token_seconds=0.1))
    assert answer.text == "Mine"


@only("direct")
async def test_an_overflow_goes_to_the_runtime_and_not_to_a_fallback(wire):
    answer = await wire.ask(Refuse(400, "prompt is too long"), fallbacks=[Own()])
    assert isinstance(answer.error, ContextOverflow)


@only("direct")
async def test_when_all_fail_the_first_models_error_is_given(wire):
    assert (await wire.ask(Refuse(401), fallbacks=[Own(fails=True)])).error.code == "model_auth"


async def test_a_model_object_is_used_as_it_is_and_has_fallbacks():
    first, second = Own(fails=True), Own()
    assert build_model(Agent("a", model=second)) is second
    model = build_model(Agent("a", model=first, fallbacks=[second]))
    await model.start()
    assert (await collect(model, ModelRequest("", [HELLO]))).text == "Mine"
    await model.aclose()
    assert first.log == second.log == ["start", "close"]


@only("direct")
async def test_connections_are_reused_and_not_capped(wire):
    model, request = await wire.model(), ModelRequest("", [HELLO])
    holds = [Hold() for _ in range(120)]
    wire.provider.play([[hold, "Hi"] for hold in holds] + ["Hi"])
    answers = asyncio.gather(*(collect(model, request) for _ in holds))
    for hold in holds:
        await hold.reached
    for hold in holds:
        hold.release()
    assert {answer.text for answer in await answers} == {"Hi"}
    await collect(model, request)
    assert wire.provider.ports[-1] in wire.provider.ports[:-1]


@only("direct")
async def test_the_environments_proxy_is_used_but_not_for_loopback(wire, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    with OpenAIMock(["By proxy"]) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        assert (await wire.ask("Direct")).text == "Direct"
        monkeypatch.setattr("agui_server.models.direct.is_loopback", lambda _: False)
        assert (await wire.ask()).text == "By proxy"
    assert proxy.paths == [f"{wire.provider.url}/chat/completions"]
