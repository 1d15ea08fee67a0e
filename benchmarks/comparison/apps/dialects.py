"""A server for each direct dialect, with a current model, so that prices are looked up as they are for users."""

from functools import partial

from agui_server import Agent, Server
from benchmarks.comparison.apps.ours import UNLIMITED, pay


def _app(model: str, path: str, api_base: str, **options: str) -> Server:
    address = api_base.removesuffix("/v1") + path
    return Server([Agent("agent", model=model, api_base=address, tools=[pay], limits=UNLIMITED, **options)])


chat = partial(_app, "openai/gpt-5.4", "/v1", api="chat")
responses = partial(_app, "openai/gpt-6-luna", "/v1", api="responses")
anthropic = partial(_app, "anthropic/claude-sonnet-5-5", "")
gemini = partial(_app, "gemini/gemini-3.8-flash", "/v1beta")
