"""The `agui-server` command. Commands import the server only when they run, so that `--help` is quick."""

import sys
from importlib.metadata import version
from typing import Annotated

import typer

from agui_server.cli import approvals, backup, chat, cluster, gate, project, serve
from agui_server.core.base.errors import AguiError

app = typer.Typer(
    help="Serve LLM agents over AG-UI, with approvals that hold.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(serve.commands)
app.add_typer(gate.commands)
app.add_typer(cluster.commands)
app.add_typer(project.commands)
app.add_typer(chat.commands)
app.add_typer(approvals.commands)
app.add_typer(backup.commands)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(version("agui-server"))
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    pass


def main() -> None:
    try:
        app(prog_name="agui-server")
    except AguiError as error:
        typer.echo(f"Error: {' '.join(error.message.splitlines())}", err=True)
        sys.exit(1)
