"""The servers that are compared, and how each is installed and started."""

import asyncio
import os
import re
import sys
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import psutil

from benchmarks.harness import Process, launch
from tests.support.environments import QUIET, python_with
from tests.support.postgres import Postgres

APPS = Path(__file__).parent / "apps"


@dataclass(frozen=True)
class Contender:
    name: str
    kind: Literal["ours", "peer", "floor"]
    module: str
    factory: str = "app"
    package: str | None = None
    """The one whose version is reported."""
    postgres: bool = False
    tokens_only: bool = False
    """It differs from another contender only in how it reads the model, so only a token's cost is measured."""

    @property
    def pins(self) -> Path:
        return APPS / f"{self.module}.txt"

    @property
    def version(self) -> str:
        pinned = self.package and re.search(rf"^{self.package}==\S+", self.pins.read_text(), re.MULTILINE)
        return pinned[0].replace("==", " ") if pinned else ""


OURS = Contender("agui-server", "ours", "ours")
DIALECTS = {
    name: Contender(f"agui-server, {name}", "ours", "dialects", name.lower(), tokens_only=True)
    for name in ("Responses", "Anthropic", "Gemini")
}
"""The direct dialects other than chat completions, which `OURS` and the peers speak."""
ON_POSTGRES = Contender("agui-server, PostgreSQL", "ours", "ours", postgres=True)
CONTENDERS = [
    OURS,
    *DIALECTS.values(),
    ON_POSTGRES,
    Contender("agui-server, LiteLLM", "ours", "ours", "litellm_app"),
    Contender("Microsoft Agent Framework", "peer", "with_agent_framework", package="agent-framework-ag-ui"),
    Contender("Pydantic AI", "peer", "with_pydantic_ai", package="pydantic-ai-slim"),
    Contender("LangGraph, SQLite", "peer", "with_langgraph", package="langgraph"),
    Contender("Bare relay", "floor", "relay"),
]


def python_for(contender: Contender) -> str:
    """Ours runs from this checkout. The others are installed once for each set of pins."""
    return sys.executable if contender.kind == "ours" else python_with(contender.pins)


@asynccontextmanager
async def serving(contender: Contender, model: Process, core: int) -> AsyncIterator[Process]:
    """On one core, with a new database. A PostgreSQL shares that core, and its CPU counts as the server's."""
    python = await asyncio.to_thread(python_for, contender)
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory())
        env = QUIET | {"AGUI_DATABASE": f"sqlite:///{folder}/agui.db", "CHECKPOINTS": f"{folder}/graph.db"}
        own_cores = os.sched_getaffinity(0)
        # Children and their threads inherit this.
        os.sched_setaffinity(0, {core})
        stack.callback(os.sched_setaffinity, 0, own_cores)
        database = stack.enter_context(Postgres(durable=True)) if contender.postgres else None
        if database:
            env["AGUI_DATABASE"] = database.url()
        app = f"{__package__}.apps.{contender.module}:{contender.factory}"
        async with launch(f"{__package__}.listen", app, f"{model.url}/v1", env=env, python=python) as process:
            os.sched_setaffinity(0, own_cores)
            if database and database.process:
                process.database = psutil.Process(database.process.pid)
            yield process
