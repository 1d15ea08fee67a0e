"""Builds an `Agent` from an `[agents.NAME]` table."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from agui_server.config.fields import Imported
from agui_server.config.imports import import_object
from agui_server.config.tables import (
    AgentTable,
    ApprovalTable,
    ConnectionKeys,
    EndpointTable,
    InstructionsFile,
    WindowTable,
)
from agui_server.core.agent import Agent, Endpoint, ModelFunction
from agui_server.core.base.encodings import NotText, decode
from agui_server.core.base.errors import ConfigError, suggest
from agui_server.core.base.limits import Limits
from agui_server.core.base.text import parse_json
from agui_server.core.calls.middleware import Escalate, Middleware
from agui_server.core.calls.tool import Tool, not_a_tool
from agui_server.core.calls.toolset import Toolset
from agui_server.core.content.state import PredictState
from agui_server.core.responders.memory import Window
from agui_server.core.responders.model import Model
from agui_server.core.responders.remote import Remote
from agui_server.core.runs.schedules import Schedule
from agui_server.middleware import Approval
from agui_server.tools import BUILTIN
from agui_server.tools.delegate import delegate

log = logging.getLogger(__name__)


@contextmanager
def at(place: object) -> Iterator[None]:
    """Put `place` in front of the message of a `ConfigError` that is raised inside this block."""
    try:
        yield
    except ConfigError as error:
        raise ConfigError(f"{place}: {error.message}") from error.__cause__


def read_text(path: Path) -> str:
    try:
        decoded = decode(path.read_bytes())
    except OSError as error:
        raise ConfigError(f"cannot read {path} ({error.strerror}).") from None
    except NotText as cause:
        raise ConfigError(f"{path} {cause}") from None
    if decoded.assumed:
        log.warning("%s is not in Unicode, and was read as %s.", path, decoded.assumed)
    return decoded.text.replace("\r\n", "\n").replace("\r", "\n")


def build_agent(name: str, table: AgentTable, folder: Path) -> Agent:
    key = f"agents.{name}"
    tools = _tools(key, table, folder)
    with at(f"{key}.middleware"):
        middleware = [_instance(reference, Middleware, folder) for reference in table.middleware]
    with at(f"{key}.approvals"):
        ruled = [*tools, delegate] if table.subagents else tools
        for pattern, rules in table.approvals.items():
            listed = rules if isinstance(rules, list) else [rules]
            middleware += [
                _approval(pattern, rule, ruled, bool(table.caller_tools or table.remote)) for rule in listed
            ]
    with at(f"{key}.model"):
        if table.model is None and (given := _connection(table)):
            raise ConfigError(f"`{min(given)}` has no effect without a `model`. Add one, or remove it.")
        model = (
            None
            if table.model is None
            else _model_function(table, folder) or _model(table.model, table, folder)
        )
    with at(f"{key}.remote"):
        remote = Remote(**dict(table.remote)) if table.remote else None
    with at(f"{key}.fallbacks"):
        fallbacks = [
            _model(entry.model, entry, folder)
            if isinstance(entry, EndpointTable)
            else _model(entry, ConnectionKeys(), folder)
            for entry in table.fallbacks
        ]
    with at(f"{key}.instructions"):
        instructions = _instructions(table.instructions, folder)
    with at(f"{key}.state_schema"):
        state_schema = _schema(table.state_schema, folder) if table.state_schema else None
    with at(f"{key}.output_schema"):
        output_schema = _schema(table.output_schema, folder) if table.output_schema else None
    with at(f"{key}.schedules"):
        schedules = tuple(Schedule(**dict(each)) for each in table.schedules)
    return Agent(
        name,
        model=model,
        remote=remote,
        fallbacks=fallbacks,
        instructions=instructions,
        tools=tools,
        private=tuple(table.private),
        middleware=middleware,
        direct_calls=table.direct_calls,
        caller_tools=tuple(table.caller_tools),
        callers_may_approve=table.callers_may_approve,
        memory=Window(table.memory.window) if isinstance(table.memory, WindowTable) else table.memory,
        limits=Limits(**dict(table.limits)),
        description=table.description,
        suggestions=table.suggestions,
        objectives=tuple(table.objectives),
        subagents=tuple(table.subagents),
        internal=table.internal,
        temperature=table.temperature,
        max_tokens=table.max_tokens,
        reasoning_effort=table.reasoning_effort,
        state_schema=state_schema,
        output_schema=output_schema,
        predict_state=tuple(PredictState(**dict(rule)) for rule in table.predict_state),
        schedules=schedules,
        when_busy=table.when_busy,
    )


def _tools(key: str, table: AgentTable, folder: Path) -> list[Tool | Toolset]:
    with at(f"{key}.tools"):
        if "query_database" in table.tools and not table.query_database:
            raise ConfigError(
                'query_database needs a database. Add query_database = { url = "sqlite:///…" }.'
            )
        tools = [_tool(reference, folder) for reference in table.tools if reference != "query_database"]
    for name, options in {"workspace": table.workspace, "query_database": table.query_database}.items():
        with at(f"{key}.{name}"):
            tools += [options.build(folder)] if options else []
    with at(f"{key}.mcp"):
        return tools + [server.build(name, folder) for name, server in table.mcp.items()]


def _tool(reference: str, folder: Path) -> Tool | Toolset:
    if ":" not in reference:
        if reference not in BUILTIN:
            raise ConfigError(
                f"there is no built-in tool {reference!r}. {suggest(reference, BUILTIN)} "
                "A tool of your own is written as module:name."
            )
        return BUILTIN[reference]
    found = import_object(reference, folder)
    if not isinstance(found, Tool | Toolset):
        raise ConfigError(f"{reference!r} is not a tool. {not_a_tool(found)}")
    return found


def _instance(reference: str, kind: type, folder: Path) -> Any:
    found = import_object(reference, folder)
    if isinstance(found, type) and issubclass(found, kind):
        try:
            return found()
        except TypeError as error:
            raise ConfigError(f"{reference!r} cannot be made ({error}). Name an instance instead.") from error
    if not isinstance(found, kind):
        raise ConfigError(f"{reference!r} is not a {kind.__name__}.")
    return found


def _approval(
    pattern: str, rule: bool | ApprovalTable, tools: Sequence[Tool | Toolset], has_others: bool
) -> Middleware:
    """`has_others` says that callers or a remote agent have tools too, whose names are not known here."""
    if rule is False:
        raise ConfigError(
            f"`{pattern} = false` cannot lift an approval. Write true or a table, or remove it."
        )
    names = [tool.name for tool in tools if isinstance(tool, Tool)]
    # The server checks the rules again, against a toolset's tools and the patterns of the caller's.
    if len(names) == len(tools) and not has_others and not any(fnmatchcase(name, pattern) for name in names):
        raise ConfigError(
            f"the rule `{pattern}` matches none of this agent's tools. {suggest(pattern, names)}"
        )
    if rule is True:
        return Approval(pattern)
    options: dict[str, Any] = dict(rule) | {"escalate": rule.escalate and Escalate(**dict(rule.escalate))}
    return Approval(pattern, **options)


def _connection(keys: ConnectionKeys) -> dict[str, Any]:
    return {key: getattr(keys, key) for key in ConnectionKeys.model_fields if key in keys.model_fields_set}


def _model_function(table: AgentTable, folder: Path) -> ModelFunction | None:
    """The agent's `model`, if that is an imported function."""
    found: Any = import_object(table.model.reference, folder) if isinstance(table.model, Imported) else None
    if not callable(found) or isinstance(found, Model | type):
        return None
    if given := ConnectionKeys.model_fields.keys() & table.model_fields_set:
        raise ConfigError(f"`{min(given)}` belongs in the Endpoint that the function returns. Move it there.")
    function: ModelFunction = found
    return function


def _model(model: str | Imported, keys: ConnectionKeys, folder: Path) -> str | Endpoint | Model:
    given = _connection(keys)
    if isinstance(model, str):
        return Endpoint(model, **given) if given else model
    if given:
        raise ConfigError(f"`{min(given)}` has no effect on an imported model. Remove it.")
    imported: Model = _instance(model.reference, Model, folder)
    return imported


def _schema(schema: str | Imported, folder: Path) -> Any:
    if isinstance(schema, Imported):
        return import_object(schema.reference, folder)
    try:
        return parse_json(read_text(folder / schema))
    except ValueError as error:
        raise ConfigError(f"{schema} is not valid JSON: {error}.") from None


def _instructions(instructions: str | InstructionsFile | Imported, folder: Path) -> Any:
    if isinstance(instructions, str):
        return instructions
    if isinstance(instructions, InstructionsFile):
        return read_text(folder / instructions.file)
    found = import_object(instructions.reference, folder)
    if not (isinstance(found, str) or callable(found)):
        raise ConfigError(f"{instructions.reference!r} is neither text nor a function.")
    return found
