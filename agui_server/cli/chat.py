"""The `chat` command, which starts the terminal chat."""

from typing import Annotated

import typer

from agui_server.cli.remote import DEFAULT_URL, with_client

commands = typer.Typer()


@commands.command()
def chat(
    url: Annotated[str, typer.Argument(envvar="AGUI_URL", help="The server's address.")] = DEFAULT_URL,
    agent: Annotated[str | None, typer.Option(help="By default, the server's first.")] = None,
    thread: Annotated[str | None, typer.Option(help="Go on with this thread, or create it.")] = None,
) -> None:
    """Chat in the terminal, with approval prompts. A key goes in AGUI_API_KEY."""
    from agui_server.cli.terminal.conversation import converse

    raise typer.Exit(with_client(url, lambda client: converse(client, agent, thread)))
