import re
import tomllib
from dataclasses import fields
from datetime import timedelta
from pathlib import Path

import jsonschema
import pytest

from agui_server import Agent, Allow, Ask, Context, Endpoint, Limits, ToolCall, User, Window
from agui_server.config import json_schema, load
from agui_server.config.tables import AgentTable, EndpointTable, LimitsTable
from agui_server.core.base.errors import ConfigError

SHOP = """
from agui_server import Middleware, tool
from agui_server.models import Model

@tool
def refund(cents: int): ...
@tool
def find_order(): ...
def plain(): ...
def prompt(ctx): return "Hello"
class Audit(Middleware):
    async def wrap(self, call, ctx, proceed):
        return await proceed()
class Needy(Middleware):
    def __init__(self, limit): ...
class Own(Model): ...
audit = Audit()
pool = {"size": 3}
"""
AGENT = '[agents.support]\nmodel = "openai/small"\n'
EVERYTHING = '''
database = "sqlite:///data/threads.db"
cors_origins = ["https://shop.example"]
allowed_hosts = ["agent.shop.example"]
shutdown_grace = 5
deps = "toyshop:pool"

[agents.support]
description = "Hilft gern, señor"
suggestions = ["Hello"]
model = "openai/small"
api_base = "http://127.0.0.1:8080/v1"
api_key_env = "SUPPORT_KEY"
via_litellm = true
input_price = 1
output_price = 2.5
fallbacks = ["openai/other", { model = "anthropic/big", api_key_env = "BIG_KEY" }]
instructions = """One.
Two."""
temperature = 0
max_tokens = 1024
reasoning_effort = "low"
tools = ["toyshop:refund", "toyshop:find_order", "ask_user"]
middleware = ["toyshop:audit", "toyshop:Audit"]
memory = { window = 20 }
when_busy = "reject"
limits = { turns = 3, cost = 0.5 }

[agents.support.approvals]
"ref*" = { role = "finance", quorum = 2, allow_requester = false, expires = "1h30m", reason = "Money" }
find_order = true
'''


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.delenv("AGUI_DATABASE", raising=False)
    (tmp_path / "toyshop.py").write_text(SHOP)

    def write(text):
        path = tmp_path / "agents.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.mark.parametrize(
    "saved", [EVERYTHING, "\ufeff" + EVERYTHING.replace("\n", "\r\n")], ids=["lf", "bom-crlf"]
)
def test_every_key_reaches_the_agent_or_the_server(write, tmp_path, saved):
    config = load(write(saved))
    [agent] = config.agents
    assert agent == Agent(
        "support",
        description="Hilft gern, señor",
        suggestions=["Hello"],
        model=Endpoint(
            "openai/small",
            api_base="http://127.0.0.1:8080/v1",
            api_key_env="SUPPORT_KEY",
            via_litellm=True,
            input_price=1,
            output_price=2.5,
        ),
        fallbacks=["openai/other", Endpoint("anthropic/big", api_key_env="BIG_KEY")],
        instructions="One.\nTwo.",
        temperature=0,
        max_tokens=1024,
        reasoning_effort="low",
        tools=agent.tools,
        middleware=agent.middleware,
        memory=Window(20),
        when_busy="reject",
        limits=Limits(turns=3, cost=0.5),
    )
    assert [tool.name for tool in agent.tools] == ["refund", "find_order", "ask_user"]
    assert [type(each).__name__ for each in agent.middleware] == ["Audit", "Audit", "Approval", "Approval"]
    assert config.options == {
        "database": f"sqlite:///{tmp_path}/data/threads.db",
        "cors_origins": ["https://shop.example"],
        "allowed_hosts": ["agent.shop.example"],
        "shutdown_grace": 5,
        "deps": {"size": 3},
    }


def test_a_minimal_file_has_the_defaults_of_the_code(write):
    config = load(write(AGENT))
    assert config.agents == [
        Agent("support", model="openai/small", suggestions=[], tools=[], middleware=[], fallbacks=[])
    ]
    assert config.options == {}


@pytest.mark.parametrize(
    ("core", "table"), [(Agent, AgentTable), (Limits, LimitsTable), (Endpoint, EndpointTable)]
)
def test_the_file_can_set_every_field(core, table):
    # A file holds no secret, so it has `api_key_env` and no `api_key`.
    assert {field.name for field in fields(core)} - {"name", "api_key"} <= set(table.model_fields)


async def test_rules_ask_for_the_tools_that_they_match(write):
    by_pattern, by_name = load(write(EVERYTHING)).agents[0].middleware[2:]
    ctx = Context(user=User("u"), agent="support", thread_id="t", run_id="r", state={})
    refund, find = ToolCall("1", "refund", {}), ToolCall("2", "find_order", {})
    assert await by_pattern.review(refund, ctx) == Ask(
        "Money", role="finance", quorum=2, allow_requester=False, expires=timedelta(minutes=90)
    )
    assert await by_pattern.review(find, ctx) == Allow()
    assert await by_name.review(find, ctx) == Ask()


def test_instructions_and_models_can_come_from_beside_the_file(write, tmp_path):
    (tmp_path / "prompt.md").write_bytes(b"\xef\xbb\xbfBe\r\nkind")
    first, second = load(
        write(
            AGENT + 'instructions.file = "prompt.md"\n'
            '[agents.own]\nmodel.import = "toyshop:Own"\ninstructions.import = "toyshop.py:prompt"'
        )
    ).agents
    assert first.instructions == "Be\nkind"
    assert (type(second.model).__name__, second.instructions(None)) == ("Own", "Hello")


@pytest.mark.parametrize(
    "url", ["sqlite:////var/lib/threads.db", "sqlite:///:memory:", "postgresql://db/agui"]
)
def test_other_database_urls_are_left_alone(write, url):
    assert load(write(f'database = "{url}"\n{AGENT}')).options["database"] == url


def test_the_environment_overrides_the_files_database(write, monkeypatch):
    monkeypatch.setenv("AGUI_DATABASE", "sqlite:///other.db")
    assert load(write(EVERYTHING)).options["database"] == "sqlite:///other.db"


REFUND = AGENT + 'tools = ["toyshop:refund"]\n'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "agents: this key is required"),
        ("[agents.support\n", "not valid TOML: .*line 1"),
        (bytes(range(256)), "save it as UTF-8"),
        ("[agent.support]", "unknown key `agent`. Did you mean 'agents'"),
        ('[agents]\nmodel = "x"', "agents.model: this must be a table"),
        ('[agents."a b"]\nmodel = "x"', "agent name 'a b'"),
        ("[agents.support]", "Agent 'support': it needs a `model`"),
        (AGENT + "temprature = 1", "agents.support: unknown key `temprature`. Did you mean 'temperature'"),
        (AGENT + 'cors_origins = ["x"]', "`cors_origins` belongs at the top of the file"),
        (AGENT + "limits.turn = 1", "agents.support.limits: unknown key `turn`. Did you mean 'turns'"),
        (AGENT + "limits.turns = 0", "agents.support.limits.turns: .*greater than 0"),
        (AGENT + "limits.turns = true", "agents.support.limits.turns: .*integer"),
        (AGENT + "limits.cost = nan", "agents.support.limits.cost: .*finite"),
        (AGENT + "memory.windw = 1", "agents.support.memory: unknown key `windw`. Did you mean 'window'"),
        (AGENT + 'memory = "all"', "agents.support.memory: .*'summary' or 'stateless'"),
        (AGENT + 'tools = ["ask"]', "agents.support.tools: there is no built-in tool 'ask'"),
        (AGENT + 'tools = ["toyshp:refund"]', "no module 'toyshp'.*Did you mean 'toyshop'"),
        (AGENT + 'tools = ["toyshop:refnd"]', "there is no `refnd`. Did you mean 'refund'"),
        (AGENT + 'tools = ["toyshop:plain"]', "Decorate it with @tool"),
        (AGENT + 'tools = ["toyshop:"]', "must be written as module:name"),
        (AGENT + 'middleware = ["toyshop:plain"]', "is not a Middleware"),
        (AGENT + 'middleware = ["toyshop:Needy"]', "Name an instance instead"),
        (AGENT + 'instructions.file = "gone.md"', "agents.support.instructions: cannot read .*gone.md"),
        ('[agents.a]\nmodel.import = "toyshop:Own"\napi_base = "x"', "`api_base` has no effect"),
        (REFUND + "approvals.refnud = true", "rule `refnud` matches none .* Did you mean 'refund'"),
        (REFUND + "approvals.Refund = true", "rule `Refund` matches none"),
        (REFUND + "approvals.refund = false", "cannot lift an approval"),
        (
            REFUND + 'approvals.refund.roles = "x"',
            "approvals.refund: unknown key `roles`. Did you mean 'role'",
        ),
        (REFUND + "approvals.refund.expires = 24", "approvals.refund.expires: write a time"),
        (REFUND + 'approvals.refund.expires = "0s"', "approvals.refund.expires: write a time"),
    ],
)
def test_a_fault_is_one_line_that_names_its_place(write, text, cause):
    with pytest.raises(ConfigError, match=cause) as caught:
        load(write(text))
    assert "agents.toml" in caught.value.message
    assert "\n" not in caught.value.message


@pytest.mark.parametrize("key", ["api_key", "api_key_env"])
def test_a_secret_in_the_file_is_refused_and_not_repeated(write, key):
    with pytest.raises(ConfigError, match="api_key_env") as caught:
        load(write(f'{AGENT}{key} = "sk-secret"'))
    assert "sk-secret" not in caught.value.message


@pytest.mark.parametrize(
    ("name", "code", "cause"),
    [
        ("toyshop", "\nimport no_such_package", "toyshop.py, line 2: ModuleNotFoundError: .*no_such_package"),
        ("toyshop", "def (", r"SyntaxError: .*toyshop.py, line 1"),
        ("email", SHOP, "module of Python's own. Rename it"),
        ("pytest", SHOP, "imported already. Rename it"),
    ],
)
def test_a_module_that_cannot_be_imported_is_explained(write, tmp_path, name, code, cause):
    (tmp_path / f"{name}.py").write_text(code)
    with pytest.raises(ConfigError, match=cause):
        load(write(f'{AGENT}tools = ["{name}:refund"]'))


def test_the_schema_accepts_what_the_loader_does_and_describes_every_key():
    schema = json_schema()
    validator = jsonschema.Draft202012Validator(schema)
    validator.validate(tomllib.loads(EVERYTHING))
    assert not validator.is_valid(tomllib.loads(AGENT + "temprature = 1"))
    assert not validator.is_valid(tomllib.loads(AGENT + "approvals.refund = false"))
    for table in [schema, *schema["$defs"].values()]:
        assert all(key["description"] for key in table.get("properties", {}).values())


def test_the_reference_names_every_key():
    page = (Path(__file__).parents[2] / "docs/reference/configuration.md").read_text(encoding="utf-8")
    schema = json_schema()
    keys = {key for table in [schema, *schema["$defs"].values()] for key in table.get("properties", {})}
    assert keys <= set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", page))))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_configuration_and_its_prompt_are_read_as_windows_saves_them(tmp_path, caplog, encoding):
    (tmp_path / "prompt.txt").write_bytes("Grüße die Gäste.\r\nSei kurz.".encode(encoding))
    (tmp_path / "agents.toml").write_bytes(
        f'{AGENT}\ninstructions = {{ file = "prompt.txt" }}'.encode(encoding)
    )
    assert load(tmp_path / "agents.toml").agents[0].instructions == "Grüße die Gäste.\nSei kurz."
    assert ("prompt.txt is not in Unicode, and was read as Windows-1252" in caplog.text) == (
        encoding == "cp1252"
    )
