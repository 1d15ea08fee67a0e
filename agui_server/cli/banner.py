"""What `serve` and `demo` print once they are ready."""

import json
import shlex
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from agui_server.core.base.extras import extra_needed

if TYPE_CHECKING:
    from agui_server.server import Server


def announce(
    server: "Server", url: str, env_file: Path | None = None, prompt: str | None = None, **more: str
) -> None:
    """`prompt` is the message to try, and `more` holds further rows by their labels."""
    offered = [agent for agent in server.agents.values() if not agent.internal]
    talkers = [agent for agent in offered if agent.converses]
    gates = [agent.name for agent in offered if agent.takes_calls]
    mcp = [f"{url}/agents/{name}/mcp" for name in gates if server.agents[name].tools]
    if mcp and not find_spec("mcp"):
        # An MCP client would show its user no more than the status of the failed request.
        mcp = [extra_needed("Serving tools over MCP", "mcp")]
    rows = [
        ("Chat", f"{url}/") if talkers else ("Inbox", f"{url}/console#inbox"),
        *(("AG-UI", f"{url}/agents/{agent.name}") for agent in talkers),
        *(("Calls", f"{url}/agents/{name}/calls") for name in gates),
        *(("MCP", text) for text in mcp),
        *more.items(),
    ]
    if server.record_prompts:
        rows.append(("Prompts", f"recorded, and shown with each run at {url}/console#runs"))
    if env_file:
        rows.append(("Env", f"read from {env_file}"))
    if not server.worker:
        rows.append(("Role", "gateway only: runs wait until `agui-server worker` takes them"))
    if server.auth is None:
        rows.append(("Access", "no authentication: there is one user, `local`, on this machine only"))
    key = "" if server.auth is None else ' -H "Authorization: Bearer $KEY"'
    if talkers:
        first = talkers[0]
        body = {"agent": first.name, "content": prompt or next(iter(first.suggestions), "Hello")}
        curl = f"curl -N {url}/threads/try-{first.name}/messages{key} --json {shlex.quote(json.dumps(body))}"
    else:
        curl = f"curl {url}/agents/{gates[0]}{key}"
    table = "\n".join(f"  {label:<7} {text}" for label, text in rows)
    invitation = "Try, with a key or token in KEY" if key else "Try"
    typer.echo(
        f"agui-server is ready at {url}\n\n{table}\n\n{invitation}:\n  {curl}\n\nPress Ctrl+C to stop."
    )
