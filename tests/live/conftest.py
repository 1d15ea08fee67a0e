"""llama.cpp's server with a very small model. Both are fetched once, into the user's cache directory."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

HERE = Path(__file__).parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "agui-server")


def llama_server():
    prefix = CACHE / "llama.cpp"
    if found := shutil.which("llama-server") or shutil.which("llama-server", path=prefix / "bin"):
        return found
    conda = shutil.which("micromamba") or shutil.which("conda")
    if conda is None:
        # Not a skip: these tests run only when they are asked for.
        pytest.fail("Install llama.cpp's llama-server, or micromamba to have it fetched.", pytrace=False)
    channel = ["--override-channels", "-c", "conda-forge"]
    package = "llama.cpp=*=cpu*" if sys.platform == "linux" else "llama.cpp"
    subprocess.run([conda, "create", "-q", "-y", "-p", prefix, *channel, package], check=True)
    return prefix / "bin/llama-server"


def weights():
    if not (path := CACHE / "smol.gguf").exists():
        command = [sys.executable, "-m", "uv", "run", "-q", HERE / "smol.py", path]
        subprocess.run(command, check=True, env=os.environ | {"HF_HUB_DISABLE_TELEMETRY": "1"})
    return path


def is_ready(url):
    with suppress(httpx.TransportError):
        return httpx.get(f"{url}/health", trust_env=False, timeout=60).is_success


@pytest.fixture(scope="session")
def llama():
    """The `api_base` of the running server."""
    command = [llama_server(), "--model", weights(), "--ctx-size", "2048", "--parallel", "1"]
    # With its own template the model makes no tool calls. Several threads crawl on a busy machine.
    command += ["--jinja", "--chat-template-file", HERE / "chat-template.jinja", "--threads", "1"]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([*command, "--host", "127.0.0.1", "--port", str(port)]) as process:
        try:
            while not is_ready(url := f"http://127.0.0.1:{port}"):
                assert process.poll() is None, "llama-server ended"
                time.sleep(0.1)
            yield f"{url}/v1"
        finally:
            process.kill()
