"""An agent's settings, which are checked when it is made. The runtime does the running."""

import re
from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from types import UnionType
from typing import Literal, get_args

from pydantic import BaseModel

from agui_server.core.base.errors import ConfigError, suggest
from agui_server.core.base.limits import Limits
from agui_server.core.base.text import Json
from agui_server.core.calls.context import Context
from agui_server.core.calls.middleware import Middleware, middleware_problem, takes
from agui_server.core.calls.tool import Tool, not_a_tool
from agui_server.core.calls.toolset import Toolset
from agui_server.core.content.state import PredictState, StateRules
from agui_server.core.responders.memory import Memory, Window
from agui_server.core.responders.model import Model
from agui_server.core.responders.output import OutputRules
from agui_server.core.responders.remote import Remote
from agui_server.core.runs.schedules import Schedule

DELEGATE = "delegate"
WhenBusy = Literal["queue", "reject", "interrupt"]
Api = Literal["responses", "chat"]
Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]


@dataclass(frozen=True, slots=True)
class Endpoint:
    """A model with an address, key or price of its own."""

    model: str
    _: KW_ONLY
    api_base: str | None = None
    api_key_env: str | None = None
    api_key: str | None = field(default=None, repr=False)
    """The key itself, instead of `api_key_env`. It is kept only in memory. Empty text sends no key."""
    api: Api | None = None
    """Which of OpenAI's APIs to use. By default, Responses at OpenAI and Azure, and chat completions elsewhere."""
    via_litellm: bool = False
    input_price: float | None = None
    """US dollars a million tokens, for a model whose price LiteLLM does not know."""
    output_price: float | None = None


ModelFunction = Callable[[Context], str | Endpoint | Model | Awaitable[str | Endpoint | Model]]
"""Chooses the model, and perhaps its key, for one run."""

_LISTS = (
    "tools",
    "private",
    "caller_tools",
    "middleware",
    "subagents",
    "fallbacks",
    "suggestions",
    "objectives",
    "predict_state",
    "schedules",
)
_FOR_CONVERSATIONS = (
    "instructions",
    "subagents",
    "internal",
    "fallbacks",
    "suggestions",
    "objectives",
    "schedules",
    "output_schema",
    "api_base",
    "api_key_env",
)
"""Settings that show that a model was meant, and forgotten."""
_FOR_MODELS = (
    "model",
    "instructions",
    "fallbacks",
    "api_base",
    "api_key_env",
    "api",
    "via_litellm",
    "temperature",
    "max_tokens",
    "reasoning_effort",
    "memory",
    "predict_state",
    "output_schema",
)
"""Settings that a remote agent decides for itself."""
_SCALARS: dict[str, tuple[type | UnionType, str]] = {
    "remote": (Remote | None, "a Remote(url)"),
    "description": (str, "text"),
    "direct_calls": (bool, "True or False"),
    "callers_may_approve": (bool, "True or False"),
    "temperature": (int | float | None, "a number"),
    "max_tokens": (int | None, "a whole number"),
    "limits": (Limits, "a Limits(...)"),
}


@dataclass(frozen=True)
class Agent:
    name: str
    _: KW_ONLY
    model: str | Endpoint | Model | ModelFunction | None = None
    """Without one, the agent holds no conversation, and only gates the calls that other programs send."""
    remote: Remote | None = None
    """Instead of a `model`: an existing AG-UI agent that writes the answers."""
    description: str = ""
    suggestions: Sequence[str] = ()
    """Prompts that a chat offers on an empty thread."""
    objectives: Sequence[str] = ()
    """Longer jobs that the console offers."""
    instructions: str | Callable[[Context], str | Awaitable[str]] = field(default="", repr=False)
    tools: Sequence[Tool | Toolset] = ()
    private: Sequence[str] = ()
    """Names or patterns of tools whose results only the model gets."""
    middleware: Sequence[Middleware] = ()
    direct_calls: bool = False
    """Lets programs and MCP clients call its tools themselves. An agent that holds no conversation always does."""
    caller_tools: Sequence[str] = ()
    """Names or patterns of tools that the caller of a direct call runs itself. Each such call needs approval."""
    callers_may_approve: bool = False
    """Lets a user approve their own direct call. An agent that holds their key can then do so too."""
    subagents: Sequence["Agent | str"] = ()
    """The specialists that it may delegate to: agents, or the names of others on its server."""
    internal: bool = False
    """Only a supervisor can use it. A subagent that is not in the server's own list is internal too."""
    api_base: str | None = None
    api_key_env: str | None = None
    api: Api | None = None
    via_litellm: bool = False
    fallbacks: Sequence[str | Endpoint | Model] = ()
    """Tried in order when a model fails before its first token."""
    temperature: float | None = None
    max_tokens: int | None = None
    reasoning_effort: Effort | None = None
    memory: Memory = "summary"
    when_busy: WhenBusy = "queue"
    limits: Limits = field(default_factory=Limits)
    state_schema: Json | type[BaseModel] | None = None
    """A JSON Schema, or a pydantic model whose schema is taken."""
    predict_state: Sequence[PredictState] = ()
    output_schema: Json | type[BaseModel] | None = None
    """What the agent's final answer must fit. The validated answer is its run's `result`."""
    schedules: Sequence[Schedule] = ()
    """Each firing starts a new thread."""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,63}", self.name, re.ASCII):
            raise ConfigError(f"The agent name {self.name!r} must be 1 to 64 letters, digits, '_' or '-'.")
        if problem := self._problem():
            raise ConfigError(f"Agent {self.name!r}: {problem}")

    @cached_property
    def state_rules(self) -> StateRules:
        return StateRules(self.state_schema)

    @cached_property
    def output_rules(self) -> OutputRules | None:
        return None if self.output_schema is None else OutputRules(self.output_schema)

    @property
    def converses(self) -> bool:
        """Whether anything writes this agent's answers."""
        return self.model is not None or self.remote is not None

    @property
    def chooses_model(self) -> bool:
        """Whether its `model` is a function."""
        return callable(self.model) and not isinstance(self.model, Model | type)

    @property
    def takes_calls(self) -> bool:
        return self.direct_calls or not self.converses

    @property
    def specialists(self) -> list[str]:
        return [each if isinstance(each, str) else each.name for each in self.subagents]

    def _problem(self) -> str | None:
        for name in _LISTS:
            # An iterator would be used up by these checks, and the agent would then run without its gates.
            if isinstance(value := getattr(self, name), str) or not isinstance(value, Collection):
                return f"`{name}` must be a list, not {type(value).__name__}."
        for name, (kind, expected) in _SCALARS.items():
            if not isinstance(value := getattr(self, name), kind):
                return f"`{name}` must be {expected}, not {value!r}."
        if self.remote and (unused := [name for name in _FOR_MODELS if _is_set(self, name)]):
            return (
                f"`{unused[0]}` has no effect with a `remote`, which has its own model. Remove one of them."
            )
        if self.remote and self.limits.cost is not None:
            return "`limits.cost` cannot hold, since a remote agent reports no prices. Remove it."
        if not self.converses and (unused := [name for name in _FOR_CONVERSATIONS if getattr(self, name)]):
            return f"`{unused[0]}` has no effect without a `model`. Add one, or remove it."
        if not (self.converses or self.tools or self.caller_tools):
            return "it needs a `model` or a `remote`, or else `tools` to gate for other programs."
        if self.chooses_model and not takes(self.model, 1):
            return "a `model` function must take one argument, the Context."
        if not all(isinstance(each, str) for each in self.caller_tools):
            return "`caller_tools` must be a list of names or patterns."
        if self.caller_tools and not self.takes_calls:
            return "`caller_tools` are for direct calls. Add `direct_calls = true`."
        if not (isinstance(self.instructions, str) or takes(self.instructions, 1)):
            return "`instructions` must be text, or a function of one argument, the Context."
        if not all(isinstance(each, str | Agent) for each in self.subagents):
            return "`subagents` must be a list of Agents, or of their names."
        for tool in self.tools:
            if not isinstance(tool, Tool | Toolset):
                return f"one of its `tools` is not a tool. {not_a_tool(tool)}"
        for name, count in Counter(tool.name for tool in self.tools if isinstance(tool, Tool)).items():
            if count > 1:
                return f"two tools are named {name!r}. Rename one."
        for middleware in self.middleware:
            if problem := middleware_problem(middleware):
                return problem
        if not all(isinstance(each, Schedule) for each in self.schedules):
            return "`schedules` must be a list of Schedule(...)."
        if self.schedules and self.internal:
            return "an `internal` agent has no threads of its own, so it can have no `schedules`."
        for (_, name), count in Counter((each.tenant, each.name) for each in self.schedules).items():
            if count > 1:
                return f"two schedules are named {name!r}. Rename one."
        if self.when_busy not in get_args(WhenBusy):
            return f"unknown when_busy {self.when_busy!r}. {suggest(self.when_busy, get_args(WhenBusy))}"
        if (effort := self.reasoning_effort) is not None and effort not in get_args(Effort):
            return f"unknown reasoning_effort {effort!r}. {suggest(str(effort), get_args(Effort))}"
        if not isinstance(self.memory, Window) and self.memory not in ("summary", "stateless"):
            return f'memory must be "summary", "stateless" or Window(n), not {self.memory!r}.'
        if not all(isinstance(rule, PredictState) for rule in self.predict_state):
            return "`predict_state` must be a list of PredictState(...)."
        for rule in self.predict_state:
            # A name that is none of its own may be a front-end tool's.
            own = next((t for t in self.tools if isinstance(t, Tool) and t.name == rule.tool), None)
            if own and rule.tool_argument not in (None, *(names := own.parameters.get("properties", {}))):
                return f"{rule.tool} has no argument {rule.tool_argument!r}. {suggest(str(rule.tool_argument), names)}"
        try:
            _ = self.state_rules, self.output_rules
        except ConfigError as error:
            return error.message
        return None


def _is_set(agent: Agent, name: str) -> bool:
    return getattr(agent, name) not in (getattr(Agent, name), [])
