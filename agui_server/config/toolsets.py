"""The tables of `agents.toml` that give an agent a set of tools."""

from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from pydantic import Field, PositiveFloat, PositiveInt

from agui_server.config.fields import Name, Table, Variable, resolve_sqlite_path
from agui_server.core.base.errors import ConfigError
from agui_server.tools import McpServer, SqlDatabase, Workspace
from agui_server.tools.environment import variable


class WorkspaceTable(Table):
    root: Name
    """The folder, relative to this file. With {tenant} in it, each tenant has its own."""
    commands: list[Name] = Field(default=[])
    """How a command may begin, such as "pytest" or "git status". It can do whatever its program can."""
    read_only: bool = False
    """Leave out write_file and edit_file."""
    hide: list[Name] = Field(default=[])
    """Patterns of names or paths that are out of reach, besides the usual secrets."""
    reveal: list[Name] = Field(default=[])
    """Patterns that are within reach although they look like secrets."""
    sandbox: list[str] = Field(default=[])
    """A program and arguments to put in front of every command. {root} stands for the root's path."""
    pass_env: list[Variable] = Field(default=[])
    """Environment variables that commands get."""
    timeout: PositiveFloat = Workspace.timeout
    """Seconds that a command may take."""
    shared: bool = False
    """Let all tenants use this one folder."""

    def build(self, folder: Path) -> Workspace:
        return Workspace(folder / Path(self.root).expanduser(), **self.model_dump(exclude={"root"}))


class QueryDatabaseTable(Table):
    url: Name | None = None
    """Such as "sqlite:///shop.db", relative to this file, or "postgresql://reader@host/shop". It may hold {tenant}."""
    url_env: Variable | None = None
    """The environment variable that holds the URL, for one with a password."""
    description: str = ""
    """What the data is, for the model."""
    max_rows: PositiveInt = SqlDatabase.max_rows
    """Rows in one result."""
    timeout: PositiveFloat = SqlDatabase.timeout
    """Seconds that a query may take."""
    shared: bool = False
    """Let all tenants read all of this one database."""

    def build(self, folder: Path) -> SqlDatabase:
        options = self.model_dump(exclude={"url", "url_env"})
        if self.url_env and not self.url:
            return SqlDatabase(variable(self.url_env), **options)
        if self.url_env or not self.url:
            raise ConfigError("give either `url` or `url_env`.")
        try:
            parts = urlsplit(self.url)
        except ValueError:
            raise ConfigError("`url` is not a valid URL.") from None
        if parts.password or "password" in parse_qs(parts.query):
            raise ConfigError(
                "secrets never stand in the file. Put this URL in a variable, and set `url_env`."
            )
        return SqlDatabase(resolve_sqlite_path(self.url, folder), **options)


class McpTable(Table):
    command: list[str] = Field(default=[])
    """A program and its arguments, for a server over stdio. It runs in this file's folder."""
    url: Name | None = None
    """The address of a server over streamable HTTP."""
    allow: list[Name] = Field(default=[])
    """Tools that run without asking, by the server's own names or by patterns."""
    read_only: list[Name] = Field(default=[])
    """Tools that change nothing, by your word."""
    tools: list[Name] = Field(default=["*"], min_length=1)
    """The tools to offer to the model."""
    env: dict[str, str] = Field(default={})
    """Environment variables for the command. Secrets belong in pass_env."""
    pass_env: list[Variable] = Field(default=[])
    """Environment variables that the command gets from the server's own."""
    api_key_env: Variable | None = None
    """The environment variable that holds a bearer token for the URL."""
    headers_env: dict[str, Variable] = Field(default={})
    """Other headers, each with the environment variable that holds its value."""
    timeout: PositiveFloat = McpServer.timeout
    """Seconds that a call may take."""
    shared: bool = False
    """Let all tenants use this server, although it cannot tell them apart."""

    def build(self, name: str, folder: Path) -> McpServer:
        return McpServer(name, cwd=folder if self.command else None, **self.model_dump())
