"""Python environments with pinned packages, for programs that must not share ours.

NAME.in says what an environment needs, and NAME.txt pins it:

    uv pip compile NAME.in --universal --python-version 3.11 --no-annotate --no-header -o NAME.txt

`python_with(Path("NAME.txt"))` installs it on first use, and keeps it in the user's cache until the pins change.
"""

import fcntl
import hashlib
import os
import subprocess
import sys
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "agui-server" / "environments"

QUIET = {
    "AGENT_FRAMEWORK_USER_AGENT_DISABLED": "true",
    "COPILOTKIT_TELEMETRY_DISABLED": "true",
    "DO_NOT_TRACK": "1",
    "ENABLE_INSTRUMENTATION": "false",
    "LANGCHAIN_TRACING_V2": "false",
    "LANGSMITH_TRACING": "false",
    "LOGFIRE_SEND_TO_LOGFIRE": "false",
    "NO_PROXY": "127.0.0.1",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "OTEL_SDK_DISABLED": "true",
    "PYDANTIC_AI_NO_BANNER": "1",
    "PYTHONDONTWRITEBYTECODE": "",
    "no_proxy": "127.0.0.1",
}
"""Variables for such a program. They turn off the frameworks' telemetry, and let a second start use bytecode."""


def python_with(pins: Path) -> str:
    """The path of a Python that has exactly these packages. Any number of processes may ask at once."""
    key = hashlib.sha256(pins.read_bytes() + sys.version.encode()).hexdigest()[:12]
    folder = CACHE / f"{pins.stem}-{key}"
    python, done = str(folder / "bin" / "python"), folder / "installed"
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / f"{folder.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not done.exists():
            print(f"  Installing {pins.name} in {folder}", flush=True)
            uv = [sys.executable, "-m", "uv", "--quiet"]
            subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, folder], check=True)
            subprocess.run([*uv, "pip", "sync", "--python", python, pins], check=True)
            done.touch()
    return python
