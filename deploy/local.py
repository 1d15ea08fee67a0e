"""Runs compose.yaml's commands as plain processes, on a throwaway PostgreSQL. Ctrl+C ends them all."""

import argparse
import os
import re
import secrets
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from tests.support.postgres import Postgres

ROOT = Path(__file__).parents[1]


def commands(port: int) -> Iterator[list[str]]:
    """One machine has no private network, so each listens on loopback, and each worker on a free port."""
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    for name, its_port in (("gateway", port), ("worker", 0)):
        local = {"0.0.0.0": "127.0.0.1", "8000": str(its_port)}
        words = [local.get(word) or _expand(word) for word in services[name]["command"]]
        yield from [words] * services[name].get("deploy", {}).get("replicas", 1)


def _expand(word: str) -> str:
    return re.sub(r"\$\{(\w+):-(.*?)\}", lambda found: os.environ.get(found[1]) or found[2], word)


def main() -> int:
    parser = argparse.ArgumentParser("just cluster", description=__doc__)
    parser.add_argument("--port", type=int, default=8000, help="the gateway's")
    port = parser.parse_args().port
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        env = os.environ | {
            "AGUI_DATABASE": stack.enter_context(Postgres()).url(),
            "BANK_LEDGER": f"{stack.enter_context(TemporaryDirectory())}/bank.db",
        }
        if not env.get("AGUI_API_KEY"):
            env["AGUI_API_KEY"] = secrets.token_urlsafe(24)
            print(f"Sign in with this key: KEY={env['AGUI_API_KEY']}", flush=True)
        folder = env.get("AGUI_PROJECT") or ROOT / "deploy"
        children = []
        for words in commands(port):
            command = [sys.executable, "-m", "agui_server", *words]
            children.append(subprocess.Popen(command, cwd=folder, env=env, start_new_session=True))
            # After Ctrl+C, a Popen's own `with` block would not wait for it.
            stack.callback(children[-1].wait)
            stack.callback(children[-1].terminate)
            print(f"Process {children[-1].pid}: agui-server {' '.join(words)}", flush=True)
        # Killing a worker is something to try; without the gateway there is nothing left to see.
        return children[0].wait()
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except FileNotFoundError as error:
        sys.exit(f"Error: {error}")
