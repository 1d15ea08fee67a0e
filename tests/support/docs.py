"""Finds the examples in a page of the docs, and runs them as a reader would."""

import asyncio
import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

from tests.support.command import environment
from tests.support.process import ROOT

WRITTEN_ADDRESS = "://127.0.0.1:8000"


class Page:
    """A Markdown file, by its path from the repository's root."""

    def __init__(self, path):
        self.text = (ROOT / path).read_text(encoding="utf-8")

    def examples(self, language, *, url=None):
        """Its code blocks in this language. With `url`, they speak to that server, over HTTP and WebSocket."""
        text = self.text.replace(WRITTEN_ADDRESS, url.removeprefix("http")) if url else self.text
        return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)

    def example(self, language, holding="", *, url=None):
        """The only block in this language that holds this text."""
        (found,) = [block for block in self.examples(language, url=url) if holding in block]
        return found


def run_python(*blocks):
    """Run the blocks as one module in this process, and return what they define."""
    exec("\n".join(blocks), names := {"__name__": __name__})
    return SimpleNamespace(**names)


async def run_program(*command, typed="", cwd=None, **env):
    """Run a command that must succeed, with the project's own on the PATH, and return what it printed."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = environment(PATH=path, no_proxy="*", **env)
    done = await asyncio.to_thread(
        subprocess.run, command, input=typed, cwd=cwd, env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


async def run_shell(*blocks, **options):
    """Run the blocks as one script, which stops at the first command that fails."""
    return await run_program("sh", "-ec", "".join(blocks), **options)
