"""The models of the live tests: those named with `--model`, or else a very small one on llama.cpp's server.

That model and that server are fetched once, into the user's cache directory.
"""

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

LOCAL = {
    "chat": ("/v1", {"model": "openai/local"}),
    "responses": ("/v1", {"model": "openai/local", "api": "responses"}),
    "anthropic": ("", {"model": "anthropic/local"}),
    "litellm": ("/v1", {"model": "openai/local", "via_litellm": True}),
}
"""Each way to llama.cpp's server, which speaks every dialect but Gemini's: a path, and the agent's settings."""


def pytest_addoption(parser):
    parser.addoption("--model", action="append", help="run the live tests on this model, with your own key")
    parser.addoption("--api-base", help="the address of each --model, if it is not its provider's own")


def pytest_generate_tests(metafunc):
    if "settings" in metafunc.fixturenames:
        metafunc.parametrize("settings", metafunc.config.getoption("model", None) or LOCAL, indirect=True)


@pytest.fixture
def settings(request):
    """The settings of an agent on the model under test."""
    if request.param in LOCAL:
        path, settings = LOCAL[request.param]
        address = request.getfixturevalue("llama") + path
        return {**settings, "api_base": address, "temperature": 0, "max_tokens": 60}
    address = request.config.getoption("api_base")
    return {"model": request.param, "api_base": address, "reasoning_effort": "low", "max_tokens": 4096}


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
    """The address of the running server."""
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
            yield url
        finally:
            process.kill()
