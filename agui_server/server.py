"""Server: the one place where the parts are wired together."""

import asyncio
import logging
import re
from collections import Counter
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import timedelta
from os import PathLike, environ
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from starlette.routing import Router
from starlette.types import ASGIApp, Receive, Scope, Send

from agui_server.api.app import build_app
from agui_server.api.auth import ApiKeys, Auth, Guests, SignIn, guests
from agui_server.api.auth.openid import the_oidc
from agui_server.api.auth.sessions import Sessions
from agui_server.api.gateway import Gateway
from agui_server.api.guard import refuse
from agui_server.api.routes import github
from agui_server.api.routes.probes import build_probes
from agui_server.api.shutdown import Shutdown
from agui_server.checks import check_channels, check_scheduled_users, check_set_up, check_tools
from agui_server.core.agent import Agent
from agui_server.core.base.errors import ConfigError
from agui_server.core.base.limits import ServerLimits
from agui_server.core.base.links import checked_base
from agui_server.core.base.logs import hide_secrets
from agui_server.core.base.people import Directory, Person, as_directory
from agui_server.core.base.text import as_tuple
from agui_server.core.base.user import User
from agui_server.core.calls.context import DepsFactory
from agui_server.core.calls.middleware import takes
from agui_server.core.calls.tool import Tool
from agui_server.core.ops.cluster import Cluster
from agui_server.core.ops.email import Email
from agui_server.core.ops.slack import Slack, one_for_each_tenant
from agui_server.core.ops.webhooks import Webhook
from agui_server.dispatch.dispatcher import Dispatcher
from agui_server.dispatch.local import LocalDispatcher
from agui_server.models import build_model
from agui_server.runtime.base import tracing
from agui_server.runtime.base.collector import collecting_seldom
from agui_server.runtime.base.directory import People
from agui_server.runtime.base.runtime import Runtime, Served
from agui_server.runtime.ops import restores
from agui_server.runtime.ops.channels.build import build_channels
from agui_server.runtime.ops.maintenance import sweeping
from agui_server.runtime.responders.model.responder import ModelResponder
from agui_server.runtime.responders.pacer import Pacer
from agui_server.runtime.responders.responder import Responder
from agui_server.runtime.runs.results import ChatWriter
from agui_server.runtime.tasks.hooks import TaskGraphHooks
from agui_server.runtime.worker.worker import Worker
from agui_server.store.connect import DEFAULT_URL, database_for, file_of, is_postgres
from agui_server.store.database import Database
from agui_server.tools.delegate import team
from agui_server.tools.gather import listed_tools, toolsets_added

if TYPE_CHECKING:
    from agui_client import Client
    from agui_server.api.in_process import InProcessRequests

log = logging.getLogger(__name__)

_NOT_STARTED = (
    "The server has not been started. A mounted app gets no lifespan, so its host must enter it: "
    "FastAPI(lifespan=server.lifespan), or `async with server.lifespan():` inside the host's own."
)


class Server:
    """An ASGI app that serves agents. Making one checks the set-up and opens nothing."""

    def __init__(
        self,
        agents: Iterable[Agent],
        *,
        database: str | None = None,
        auth: Auth | None = None,
        cors_origins: Sequence[str] = (),
        allowed_hosts: Sequence[str] = (),
        public_url: str | None = None,
        deps: Any = None,
        deps_factory: DepsFactory | None = None,
        directory: Directory | Iterable[Person] | None = None,
        webhooks: Sequence[Webhook] = (),
        slack: Slack | Sequence[Slack] | None = None,
        email: Email | None = None,
        limits: ServerLimits | None = None,
        retention: timedelta | None = None,
        audit_retention: timedelta | None = None,
        record_prompts: bool = False,
        github_secret_env: str | None = None,
        shutdown_grace: float = 20.0,
        worker: bool = True,
        cluster: Cluster | None = None,
    ) -> None:
        self.agents = team(_by_name(agents))
        self.database = str(database or environ.get("AGUI_DATABASE") or DEFAULT_URL)
        self.auth = None if auth is None else SignIn(auth)
        self.cors_origins = _origins(cors_origins, authenticated=auth is not None)
        self.allowed_hosts = _hosts(allowed_hosts)
        self.public_url = None if public_url is None else checked_base(public_url)
        self._oidc = the_oidc(self.auth, self.public_url)
        self.deps = deps
        self.deps_factory = deps_factory
        if deps_factory is not None and not takes(deps_factory, 1):
            raise ConfigError("`deps_factory` must be a function of one argument, the Context.")
        self.directory = as_directory(directory)
        self.webhooks = list(webhooks)
        self.slack, self.email = one_for_each_tenant(slack), email
        check_channels(self.slack, email, self.public_url, has_directory=self.directory is not None)
        self.limits = limits or ServerLimits()
        self.retention = retention
        self.audit_retention = audit_retention
        for name, kept in (("retention", retention), ("audit_retention", audit_retention)):
            if kept is not None and not (isinstance(kept, timedelta) and kept > timedelta(0)):
                raise ConfigError(f"`{name}` must be a timedelta above 0, not {kept!r}.")
        if len({webhook.url for webhook in self.webhooks}) < len(self.webhooks):
            raise ConfigError("Two webhooks have the same `url`. Make them one.")
        self.record_prompts = record_prompts
        self._github_secret = None if github_secret_env is None else github.secret_in(github_secret_env)
        self.shutdown_grace = shutdown_grace
        self.worker = worker
        self.cluster = cluster or Cluster()
        database_for(self.database)
        self._tools = {name: listed_tools(agent) for name, agent in self.agents.items()}
        check_set_up(self.agents, self._tools, self._guests, authenticated=auth is not None)
        check_scheduled_users(self.agents, self._people())
        self.takes_runs = False
        """Whether its start has got so far that a tool may be running. Until then, a reload need not wait."""
        self.configuration_files: list[Path] = []
        """The files that hold its settings, prompts and keys. No toolset shows them to a model."""
        self._served = {name: Served(agent, self._tools[name]) for name, agent in self.agents.items()}
        self._models = {
            name: build_model(agent) for name, agent in self.agents.items() if agent.model is not None
        }
        self._app: ASGIApp | None = None
        self._rt: Runtime | None = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._in_process: InProcessRequests | None = None

    @classmethod
    def from_file(cls, path: str | PathLike[str], **overrides: Any) -> Self:
        """Serve an `agents.toml`. Keyword arguments win over the file's settings."""
        from agui_server.config import load

        config = load(Path(path))
        server = cls(config.agents, **config.options | overrides)
        server.configuration_files = config.files
        return server

    @asynccontextmanager
    async def open_tools(self) -> AsyncIterator[Mapping[str, Mapping[str, Tool]]]:
        """Each agent's tools, with its toolsets opened and its rules checked. The lifespan does this itself."""
        own_files = list(filter(None, [*self.configuration_files, file_of(self.database)]))
        async with AsyncExitStack() as stack:
            for name, agent in self.agents.items():
                await stack.enter_async_context(toolsets_added(agent, self._tools[name], own_files))
            check_tools(self.agents, self._tools, self._guests)
            yield self._tools

    @asynccontextmanager
    async def lifespan(self, app: object = None) -> AsyncIterator[None]:
        """Open the database and go on with unfinished runs. On the way out, give live runs their grace period."""
        if self._app is not None:
            raise ConfigError("The server is running already. Enter its lifespan once.")
        async with AsyncExitStack() as stack:
            await stack.enter_async_context(tracing.exporting())
            for library in map(logging.getLogger, ("uvicorn.access", "httpx")):
                library.addFilter(hide_secrets)
            db = database_for(self.database, self.cluster.connections)
            if not (self.worker or is_postgres(self.database)):
                raise ConfigError("A gateway without a worker needs PostgreSQL: SQLite serves one process.")
            await db.open()
            stack.push_async_callback(db.close)
            await stack.enter_async_context(self.open_tools())
            for model in self._models.values():
                await model.start()
                stack.push_async_callback(model.aclose)
            channels = build_channels(self.webhooks, self.slack, self.email)
            rt = Runtime(
                db=db,
                dispatcher=self._dispatcher(db),
                chat_hooks=ChatWriter(),
                task_hooks=TaskGraphHooks,
                agents={name: each for name, each in self._served.items() if not each.agent.internal},
                specialists={name: each for name, each in self._served.items() if each.agent.internal},
                deps=self.deps,
                deps_factory=self.deps_factory,
                directory=self._people(),
                single_user=not self.auth,
                guests_may_approve=guests.may_approve(self._guests),
                limits=self.limits,
                retention=self.retention,
                audit_retention=self.audit_retention,
                record_prompts=self.record_prompts,
                public_url=self.public_url,
                channels={channel.target: channel for channel in channels},
            )
            responders = self._responders(stack)
            gateway = Gateway(
                rt=rt,
                responders=responders,
                auth=self.auth,
                sessions=Sessions(self._oidc, db, str(self.public_url)) if self._oidc else None,
                shutdown=Shutdown(self.shutdown_grace),
                github_secret=self._github_secret,
            )
            stack.push_async_callback(self._end_in_process_requests)
            self._run_worker, self._shutdown = Worker(rt, responders), gateway.shutdown
            self.takes_runs = True
            await rt.dispatcher.start(self._run_worker)
            stack.push_async_callback(_drain, gateway, asyncio.create_task(_deadline(gateway)))
            for channel in channels:
                stack.push_async_callback(channel.aclose)
            await stack.enter_async_context(restores.watching(rt))
            await stack.enter_async_context(sweeping(rt))
            self._app = build_app(gateway, allowed_hosts=self.allowed_hosts, cors_origins=self.cors_origins)
            stack.callback(setattr, self, "_app", None)
            self._rt, self._loop = rt, asyncio.get_running_loop()
            yield

    def client(self, user: User) -> "Client":
        """The Python client, in this process, as this user. No sign-in is asked for, and every other rule holds."""
        from agui_client import Client
        from agui_server.api.in_process import InProcessTransport

        if not isinstance(user, User):
            raise ConfigError(f'server.client takes a User, such as User("ana"), not {type(user).__name__}.')
        transport = InProcessTransport(self._in_process_requests, user)
        return Client("http://localhost", transport=transport, trust_env=False)

    def _in_process_requests(self) -> "InProcessRequests":
        from agui_server.api.in_process import InProcessRequests

        if self._app is None:
            raise ConfigError(_NOT_STARTED, code="not_started")
        if asyncio.get_running_loop() is not self._loop:
            raise ConfigError(
                "server.client() works only on the server's own event loop. Use it in an async route, "
                "or from a thread through asyncio.run_coroutine_threadsafe."
            )
        self._in_process = self._in_process or InProcessRequests(self._app)
        return self._in_process

    async def _end_in_process_requests(self) -> None:
        requests, self._in_process = self._in_process, None
        if requests is not None:
            await requests.close()

    @asynccontextmanager
    async def whole_process(self, app: object = None) -> AsyncIterator[None]:
        """The lifespan of a server that has its process to itself, and so may tune Python's garbage collector."""
        async with self.lifespan():
            with collecting_seldom():
                yield

    def hold_runs(self) -> list[str]:
        """Before a reload: let no run begin another step. Returns, in words, the work that must not be cut off."""
        return self._run_worker.hold()

    def end_streams(self) -> None:
        """Before a reload: end all streams now, and give the runs no grace period at the end of the lifespan."""
        self._shutdown.begin_without_grace()

    async def excuse_runs(self) -> None:
        """Before a reload: see that it does not count as a crash of the runs that it cuts off."""
        await self._run_worker.excuse()

    def probes(self) -> ASGIApp:
        """An app of /healthz, /readyz and /metrics alone, which asks for no key. Call this inside the lifespan."""
        if self._app is None or self._rt is None:
            raise ConfigError(_NOT_STARTED, code="not_started")
        return build_probes(self._rt)

    @property
    def _guests(self) -> list[Guests]:
        return [each for each in self.auth.methods if isinstance(each, Guests)] if self.auth else []

    def _people(self) -> People:
        methods = self.auth.methods if self.auth else []
        keys = [user for each in methods if isinstance(each, ApiKeys) for user in each.users]
        only_keys = bool(keys) and all(isinstance(each, ApiKeys | Guests) for each in methods)
        return People(self.directory, keys, only_keys=only_keys)

    def _responders(self, stack: AsyncExitStack) -> dict[str, Responder]:
        pacer = Pacer()
        responders: dict[str, Responder] = {
            name: ModelResponder(self._served[name], model, pacer) for name, model in self._models.items()
        }
        for agent in self.agents.values():
            if agent.remote is not None:
                from agui_server.runtime.responders.remote.responder import RemoteResponder

                responders[agent.name] = remote = RemoteResponder(agent, pacer)
                stack.push_async_callback(remote.aclose)
        return responders

    def _dispatcher(self, db: Database) -> Dispatcher:
        if is_postgres(self.database):
            from agui_server.dispatch.cluster import ClusterDispatcher

            return ClusterDispatcher(db, self.cluster, works=self.worker)
        return LocalDispatcher()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await Router(lifespan=self.whole_process)(scope, receive, send)
        elif self._app is None:
            log.error(_NOT_STARTED)
            await refuse(ConfigError(_NOT_STARTED, code="not_started"), scope, receive, send)
        else:
            await self._app(scope, receive, send)


async def _deadline(gateway: Gateway) -> float:
    """When the grace period ends. It starts at the signal to stop, since open streams delay the lifespan's end."""
    await gateway.shutdown.notice()
    deadline = asyncio.get_running_loop().time() + gateway.shutdown.grace
    await gateway.rt.dispatcher.wind_down()
    return deadline


async def _drain(gateway: Gateway, deadline: asyncio.Task[float]) -> None:
    gateway.shutdown.begun.set()
    await gateway.rt.dispatcher.stop(max(await deadline - asyncio.get_running_loop().time(), 0))


def _by_name(agents: Iterable[Agent]) -> dict[str, Agent]:
    given = [agents] if isinstance(agents, Agent) else list(agents)
    if not given or not all(isinstance(agent, Agent) for agent in given):
        raise ConfigError("A Server needs a list of one or more Agents.")
    for name, count in Counter(agent.name for agent in given).items():
        if count > 1:
            raise ConfigError(f"Two agents are named {name!r}. Rename one.")
    return {agent.name: agent for agent in given}


def _origins(origins: Sequence[str], *, authenticated: bool) -> list[str]:
    cleaned = [origin.rstrip("/").lower() for origin in ([origins] if isinstance(origins, str) else origins)]
    for origin in cleaned:
        if origin == "*" and not authenticated:
            raise ConfigError(
                "cors_origins '*' would let every web page approve calls. Name origins, or add auth."
            )
        if origin != "*" and not re.fullmatch(r"[a-z][a-z0-9+.-]*://[^/*\s]+", origin):
            raise ConfigError(f"cors_origins: {origin!r} must be an origin, such as 'https://shop.example'.")
    return cleaned


def _hosts(hosts: Sequence[str]) -> list[str]:
    given = list(as_tuple(hosts))
    for host in given:
        if "/" in host or host.count(":") == 1:
            raise ConfigError(f"allowed_hosts: {host!r} must be a bare name, such as 'agent.shop.example'.")
    return given
