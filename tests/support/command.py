"""The `agui-server` command as a real process."""

import os
import re
import subprocess
import sys

from tests.support.process import Blocking, Process

MODULE = (sys.executable, "-m", "agui_server")


def environment(**more):
    """Without the developer's own settings and keys."""
    theirs = re.compile(r"AGUI_|PYTHONPATH$|.*_API_KEY$|OPENAI_")
    return {name: value for name, value in os.environ.items() if not theirs.match(name)} | more


def run_command(*args, cwd, **env):
    return subprocess.run(
        [*MODULE, *args], cwd=cwd, env=environment(**env), capture_output=True, text=True, timeout=150
    )


class CommandProcess(Process):
    """`demo` or `serve`, which is ready once it has printed its banner."""

    def __init__(self, command, *args, program=MODULE, **options):
        super().__init__(**options)
        self.program, self.command, self.args = program, command, args

    def arguments(self):
        return [self.command, f"--port={self.port}", *self.args]

    def inherited(self):
        return environment()

    async def start(self, **env):
        self._banners = self.stdout.count("Ctrl+C")
        await super().start(**env)

    async def ready(self):
        return self.stdout.count("Ctrl+C") > self._banners


def serving(*args, cwd, program=MODULE, **env):
    """Run `demo` or `serve` on a free port, for the length of a `with` block."""
    return Blocking(CommandProcess(*args, program=program, cwd=cwd, env=env))


def said(events):
    return "".join(event["delta"] for event in events if event["type"] == "TEXT_MESSAGE_CONTENT")
