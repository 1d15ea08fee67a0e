"""The shape of `agents.toml`."""

from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from agui_server.config.access import AuthTable, ServerLimitsTable, WebhookTable
from agui_server.config.channels import EmailTable, SlackTable
from agui_server.config.fields import (
    IMPORTED,
    LIST,
    PLAIN,
    TABLE,
    Duration,
    Imported,
    Name,
    Table,
    Variable,
    shapes,
)
from agui_server.config.people import PersonTable
from agui_server.config.toolsets import McpTable, QueryDatabaseTable, WorkspaceTable
from agui_server.core.agent import Api, Effort, WhenBusy
from agui_server.core.base.limits import Limits
from agui_server.core.base.text import Json
from agui_server.core.ops.cluster import SOONEST_TAKEOVER, Cluster
from agui_server.core.responders.remote import DialectName

_LIMITS = Limits()
_CLUSTER = Cluster()


class LimitsTable(Table):
    turns: PositiveInt = _LIMITS.turns
    """Model calls in one run."""
    runs_per_minute: PositiveInt = _LIMITS.runs_per_minute
    """Runs that each user may start with this agent."""
    agent_runs_per_minute: PositiveInt = _LIMITS.agent_runs_per_minute
    """Runs that all users together may start with this agent."""
    tokens: PositiveInt | None = _LIMITS.tokens
    """Input and output tokens in one run."""
    cost: PositiveFloat | None = _LIMITS.cost
    """US dollars in one run."""
    first_token_seconds: PositiveFloat = _LIMITS.first_token_seconds
    """How long the model may take to begin its answer."""
    tasks: PositiveInt = _LIMITS.tasks
    """Tasks for one message of the user's, nested ones included."""
    task_depth: PositiveInt = _LIMITS.task_depth
    """How deeply tasks may be nested."""
    parallel_tasks: PositiveInt = _LIMITS.parallel_tasks
    """Tasks that are started side by side."""
    task_turns: PositiveInt = _LIMITS.task_turns
    """Model calls of all those tasks together."""
    stall_seconds: PositiveFloat = _LIMITS.stall_seconds
    """How long the model may be silent within its answer."""


class WindowTable(Table):
    window: PositiveInt
    """About how many of the latest messages the model sees."""


class InstructionsFile(Table):
    file: Name
    """A UTF-8 text file, relative to this file."""


class RemoteTable(Table):
    url: Name
    """The address of its AG-UI endpoint."""
    api_key_env: Variable | None = None
    """The environment variable that holds its key, which is sent as a bearer token."""
    dialect: DialectName = "ag-ui"
    """How it asks for approval."""
    timeout: PositiveFloat = 900
    """Seconds that one of its turns may last."""


class PredictStateTable(Table):
    state_key: Name
    """The key of the shared state that shows the argument."""
    tool: Name
    """One of the agent's tools, or one of the front end's."""
    tool_argument: Name | None = None
    """The argument to show. Without it, all arguments are shown as one object."""


Roles = Annotated[Annotated[Name, PLAIN] | Annotated[list[Name], LIST, Field(min_length=1)], shapes(LIST)]


class EscalateTable(Table):
    after: Duration
    """How long the approval waits first, such as "24h"."""
    role: Roles
    """The role, or any of a list, that may then answer too."""


class ApprovalTable(Table):
    when: dict[str, Any] | None = None
    """Only calls whose arguments match, such as { cents = { minimum = 50000 }, currency = "EUR" }."""
    role: Roles | None = None
    """Only people with this role, or with one of a list, may answer. Without one: the thread's owner and operators."""
    quorum: PositiveInt = 1
    """How many different people must approve. One refusal is enough."""
    allow_requester: bool = True
    """Whether the person who asked for the work may approve it."""
    expires: Duration | None = None
    """How long the approval stays open, such as "15m" or "24h"."""
    remind: Duration | None = None
    """How often the approvers are reminded while it is open, such as "4h"."""
    escalate: EscalateTable | None = None
    """A second role that may answer after a time."""
    background: bool = False
    """The conversation goes on, and the outcome arrives in it later."""
    remember: bool = True
    """With false, nobody can allow this for a whole thread."""
    reason: str = ""
    """Shown to whoever decides."""


class ScheduleTable(Table):
    name: Name
    """It begins the title of each thread."""
    cron: Name
    """Five fields, such as "0 9 * * MON-FRI"."""
    timezone: Name = "UTC"
    """The zone of those times, such as "Europe/Berlin"."""
    user: Name | None = None
    """Whose threads they are, and whose rights they have. It may be left out only without `auth`."""
    tenant: Name | None = None
    """That user's tenant."""
    message: Name
    """The first message of each thread."""


class ConnectionKeys(Table):
    api_base: Name | None = None
    """The address of the model's API, such as "http://127.0.0.1:8080/v1"."""
    api_key_env: Variable | None = None
    """The environment variable that holds the key, if it is not the provider's usual one."""
    api: Api | None = None
    """Which of OpenAI's APIs to use. By default, Responses at OpenAI and Azure, and chat completions elsewhere."""
    via_litellm: bool = False
    """Call the model through LiteLLM, though there is a direct path to it."""
    input_price: NonNegativeFloat | None = None
    """US dollars a million input tokens, for a model whose price LiteLLM does not know."""
    output_price: NonNegativeFloat | None = None
    """US dollars a million output tokens."""


class EndpointTable(ConnectionKeys):
    model: Name
    """Any LiteLLM model name."""


Fallback = Annotated[
    Annotated[Name, PLAIN] | Annotated[EndpointTable, TABLE] | Annotated[Imported, IMPORTED],
    shapes(TABLE, IMPORTED),
]
Instructions = Annotated[
    Annotated[str, PLAIN] | Annotated[InstructionsFile, TABLE] | Annotated[Imported, IMPORTED],
    shapes(TABLE, IMPORTED),
]
SchemaSource = Annotated[Annotated[Name, PLAIN] | Annotated[Imported, IMPORTED], shapes(IMPORTED)]
ModelChoice = Annotated[Annotated[Name, PLAIN] | Annotated[Imported, IMPORTED], shapes(IMPORTED)]
Memory = Annotated[
    Annotated[Literal["summary", "stateless"], PLAIN] | Annotated[WindowTable, TABLE], shapes(TABLE)
]
Rule = Annotated[
    Annotated[bool, PLAIN, Field(json_schema_extra={"const": True})]
    | Annotated[ApprovalTable, TABLE]
    | Annotated[list[ApprovalTable], LIST, Field(min_length=1)],
    shapes(TABLE, LIST),
]


class AgentTable(ConnectionKeys):
    model: ModelChoice | None = None
    """A name such as "openai/gpt-6-luna", or an imported `Model` or function. Without one, it only gates calls."""
    remote: RemoteTable | None = None
    """Instead of a `model`: an existing AG-UI agent that writes the answers."""
    description: str = ""
    """Shown to clients."""
    suggestions: list[Name] = Field(default=[])
    """Prompts that a chat offers on an empty thread."""
    objectives: list[Name] = Field(default=[])
    """Longer jobs that the console offers."""
    instructions: Instructions = ""
    """The system prompt: text, a file, or a function of `Context`. Clients never see it."""
    tools: list[Name] = Field(default=[])
    """Each is `module:name`, imported from beside this file, or the name of a built-in tool."""
    private: list[Name] = Field(default=[])
    """Tools whose results only the model gets, by name or by pattern."""
    direct_calls: bool = False
    """Lets programs and MCP clients call its tools themselves. An agent that holds no conversation always does."""
    caller_tools: list[Name] = Field(default=[])
    """Names or patterns of tools that the caller of a direct call runs itself. Each such call needs approval."""
    callers_may_approve: bool = False
    """Lets a user approve their own direct call. An agent that holds their key can then do so too."""
    workspace: WorkspaceTable | None = None
    """Adds tools for the files of a folder, and for listed commands."""
    query_database: QueryDatabaseTable | None = None
    """Adds a tool for read-only SQL."""
    mcp: dict[str, McpTable] = Field(default={})
    """MCP servers by name. Their tools are named <name>_<tool>, and ask unless allowed."""
    subagents: list[Name] = Field(default=[])
    """The agents in this file that it may delegate tasks to."""
    internal: bool = False
    """Only a supervisor can use it, and clients cannot."""
    middleware: list[Name] = Field(default=[])
    """Each is `module:name` of a `Middleware`, or of such a class that takes no arguments."""
    approvals: dict[str, Rule] = Field(default={})
    """Tools that ask a person first, by name or by a pattern such as "delete_*"."""
    fallbacks: list[Fallback] = Field(default=[])
    """Models to try in order when one fails before its first token."""
    temperature: NonNegativeFloat | None = None
    """Passed to the model."""
    max_tokens: PositiveInt | None = None
    """The longest answer of one model call."""
    reasoning_effort: Effort | None = None
    """How much a reasoning model thinks before it answers."""
    memory: Memory = "summary"
    """What the model sees of a long thread."""
    state_schema: SchemaSource | None = None
    """What the shared state must fit: the path of a JSON Schema, or an imported pydantic model."""
    predict_state: list[PredictStateTable] = Field(default=[])
    """Tool arguments that stream into the shared state while the model writes them."""
    output_schema: SchemaSource | None = None
    """What the final answer must fit: the path of a JSON Schema, or an imported pydantic model."""
    schedules: list[ScheduleTable] = Field(default=[])
    """Messages that start a new thread at set times."""
    when_busy: WhenBusy = "queue"
    """What a message does to a thread that is still running."""
    limits: LimitsTable = Field(default_factory=LimitsTable)
    """Bounds on each run, and on how often runs start."""

    @classmethod
    def unknown(cls, key: str) -> str:
        # In TOML, a key that is added at the end of the file falls into the last table.
        if key in File.model_fields:
            return f"`{key}` belongs at the top of the file, above the first table."
        return super().unknown(key)


SlackTables = Annotated[Annotated[SlackTable, TABLE] | Annotated[list[SlackTable], LIST], shapes(TABLE, LIST)]


class ClusterTable(Table):
    concurrency: PositiveInt = _CLUSTER.concurrency
    """Runs that one worker drives at once."""
    connections: PositiveInt = _CLUSTER.connections
    """Connections that each process may open for transactions."""
    takeover_after: float = Field(default=_CLUSTER.takeover_after, ge=SOONEST_TAKEOVER)
    """Seconds of silence after which a worker's runs move to another."""


class File(Table, title="agents.toml"):
    """The agents and settings of an agui-server."""

    agents: dict[str, AgentTable] = Field(min_length=1)
    """The agents, by the name that their address has: POST /agents/{name}."""
    database: Name | None = None
    """A database URL. A relative SQLite path is relative to this file. AGUI_DATABASE overrides it."""
    cors_origins: list[Name] = Field(default=[])
    """Origins of the pages that may call the server, such as "https://shop.example"."""
    allowed_hosts: list[Name] = Field(default=[])
    """Host names that the server answers to. Without authentication, the default is loopback names only."""
    public_url: Name | None = None
    """The server's address as people reach it, such as "https://agents.shop.example". Links begin with it."""
    github_secret_env: Variable | None = None
    """The environment variable that holds the secret of GitHub's webhook. Without it, that route is off."""
    shutdown_grace: NonNegativeFloat | None = None
    """Seconds that live runs get to finish when the server stops."""
    deps: Name | None = None
    """`module:name` of the object that tools get as `ctx.deps`."""
    deps_factory: Name | None = None
    """`module:name` of a function or context manager of `Context`, which makes `ctx.deps` for each call."""
    auth: AuthTable | None = None
    """How people sign in. Without it the server has one user, and serves only its own machine."""
    people: list[PersonTable] = Field(default=[])
    """Users with their present roles and their addresses. The users of API keys need no entry."""
    directory: Name | None = None
    """`module:name` of a `Directory` that looks people up in your application, instead of `people`."""
    webhooks: list[WebhookTable] = Field(default=[])
    """Addresses that are told of approvals and of ended runs."""
    slack: SlackTables | None = None
    """Where approvals are posted in Slack. With tenants, write `[[slack]]` once for each."""
    email: EmailTable | None = None
    """The mail server through which approvers are sent links."""
    limits: ServerLimitsTable | None = None
    """Bounds on what the server takes on at once."""
    cluster: ClusterTable | None = None
    """Settings for processes that share a PostgreSQL database."""
    audit_retention: Duration | None = None
    """How long the audit trail keeps arguments and free text. Who did what, and when, is kept for good."""
    retention: Duration | None = None
    """Delete a thread this long after its last message, such as "90d". The default is never."""


class _ForToml(GenerateJsonSchema):
    """TOML has no null: an optional key is simply left out."""

    def nullable_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        if schema.get("default") is None:
            return self.generate_inner(schema["schema"])
        return super().default_schema(schema)

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def json_schema() -> Json:
    """The JSON Schema of `agents.toml`, for editors."""
    return {"$schema": _ForToml.schema_dialect, **File.model_json_schema(schema_generator=_ForToml)}
