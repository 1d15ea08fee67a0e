"""Keeps a built-in toolset within a tenant.

A model chooses these tools' paths and queries, so no filter could hold it to one tenant's part of a folder or a
database. Either each tenant has its own, or the toolset serves the default tenant alone, or it is declared `shared`.
"""

import logging
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import Any

from agui_server.core.base.errors import ConfigError, ToolError
from agui_server.core.base.text import Json
from agui_server.core.calls.context import Context
from agui_server.core.calls.middleware import Deny, Verdict
from agui_server.core.calls.tool import Tool

log = logging.getLogger(__name__)

PLACEHOLDER = "{tenant}"
LONGEST_NAME = 40
_DEVICE = r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)"
_PLAIN = re.compile(rf"(?!{_DEVICE})[a-z0-9][a-z0-9_.-]{{0,{LONGEST_NAME - 1}}}(?<!\.)")
"""Names that every file system keeps apart. macOS ignores case. Windows also drops a last dot, and has devices."""

ToolsOf = Callable[[str], Mapping[str, Tool]]


def filled(template: str, tenant: str) -> str:
    """The template for one tenant. No name can leave its place in a path or a URL, and no two give the same text."""
    if not _PLAIN.fullmatch(name := tenant):
        name = f"_{sha256(tenant.encode()).hexdigest()[:32]}" if tenant else "_default"
    return template.replace(PLACEHOLDER, name)


def check_shared(template: str, shared: bool) -> None:
    if shared and PLACEHOLDER in template:
        raise ConfigError(
            "`shared` gives all tenants the same data, and {tenant} each their own. Remove one."
        )


def not_set_up(tenant: str, cause: str) -> ToolError:
    """The error for the model. Its cause names the server's folders and settings, so that goes to the log."""
    log.error("A tool is not set up for the tenant %r: %s", tenant, cause)
    return ToolError("This tool is not set up for the user's organisation. The server's log has the cause.")


def for_default_tenant(tools: Sequence[Tool], advice: str) -> list[Tool]:
    """The same tools, which refuse every other tenant. `advice` tells the server's developer how to change that."""
    by_name = {tool.name: tool for tool in tools}

    def tools_of(tenant: str) -> Mapping[str, Tool]:
        if tenant:
            raise not_set_up(tenant, f"it would show one tenant's data to another. {advice}")
        return by_name

    return for_each_tenant(tools, tools_of)


def for_each_tenant(like: Sequence[Tool], tools_of: ToolsOf) -> list[Tool]:
    """Tools that are described like these, and hand each call to the tool of that name in its user's tenant."""
    return [_dispatching(tool, tools_of) for tool in like]


def _dispatching(like: Tool, tools_of: ToolsOf) -> Tool:
    async def run(args: Json, ctx: Context) -> Any:
        return await tools_of(ctx.user.within)[like.name].run(args, ctx)

    async def review(args: Json, ctx: Context) -> Verdict:
        try:
            own = tools_of(ctx.user.within)[like.name].review
        except ToolError as error:
            return Deny(error.message)
        assert own is not None
        return await own(args, ctx)

    return replace(like, run=run, review=review if like.review else None)
