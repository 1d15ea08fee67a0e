"""The `agui-server` command as a real process."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import TemporaryFile

import httpx

from tests.support import streams

MODULE = (sys.executable, "-m", "agui_server")


def environment(**more):
    """Without the developer's own settings and keys."""
    theirs = re.compile(r"AGUI_|PYTHONPATH$|.*_API_KEY$|OPENAI_")
    return {name: value for name, value in os.environ.items() if not theirs.match(name)} | more


def run_command(*args, cwd, **env):
    return subprocess.run(
        [*MODULE, *args], cwd=cwd, env=environment(**env), capture_output=True, text=True, timeout=150
    )


@dataclass
class Serving:
    process: subprocess.Popen
    url: str
    banner: str
    log_file: object

    def log(self):
        self.log_file.seek(0)
        return self.log_file.read()

    def get(self, path):
        return httpx.get(self.url + path, timeout=120, trust_env=False).raise_for_status().json()

    def run(self, path, **body):
        """The events of a run."""
        response = httpx.post(self.url + path, json=body, timeout=120, trust_env=False).raise_for_status()
        return streams.parse(response.text)

    def say(self, thread, content):
        return self.run(f"/threads/{thread}/messages", content=content)

    def answer(self, thread, events, **answer):
        [interrupt] = events[-1]["outcome"]["interrupts"]
        return self.run(f"/threads/{thread}/resume", interruptId=interrupt["id"], **answer)


@contextmanager
def serving(*args, cwd, program=MODULE, **env):
    """Run `demo` or `serve` on a free port, until the block ends."""
    with (
        TemporaryFile("a+") as log,
        subprocess.Popen(
            [*program, *args, "--port", "0"],
            cwd=cwd,
            env=environment(**env),
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
        ) as process,
    ):
        try:
            served = Serving(process, "", "", log)
            while "Ctrl+C" not in served.banner:
                line = process.stdout.readline()
                assert line, f"The server did not start: {served.log()}"
                served.banner += line
            served.url = re.search(r"ready at (\S+)", served.banner)[1]
            yield served
        finally:
            process.kill()


def said(events):
    return "".join(event["delta"] for event in events if event["type"] == "TEXT_MESSAGE_CONTENT")
