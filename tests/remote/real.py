"""The real frameworks in processes of their own, the scripted model behind them, and our server in front."""

import json
import os
from pathlib import Path

from agui_server import Agent, Approval, Limits, Remote, Server, tool
from tests.support.environments import QUIET, python_with
from tests.support.process import Process
from tests.support.providers import Call, Hold, OpenAIMock, Raw

FOLDER = Path(__file__).parent / "frameworks"
FRAMEWORKS = {
    "pydantic_ai": {"agent": "ag-ui"},
    "agent_framework": {"agent": "agent-framework"},
    "langgraph": {"agent": "langgraph", "interrupt": "langgraph"},
}
"""Each one's routes, with their dialects. Our server has an agent named after each route."""


class Framework(Process):
    def __init__(self, name, model, folder):
        super().__init__(env=QUIET)
        self.name, self.model, self.folder = name, model, folder
        self.program = (python_with(FOLDER / f"with_{name}.txt"),)

    def arguments(self):
        return [str(FOLDER / f"with_{self.name}.py"), str(self.port), self.model.url, str(self.folder)]

    def payments(self, *payees):
        """What has really been paid to these, from a file that neither server reads."""
        lines = path.read_text().splitlines() if (path := self.folder / "payments").exists() else []
        return sorted(line for line in lines if line.split()[0] in payees)

    def hold(self, point):
        (self.folder / f"hold-{point}").touch()

    def is_at(self, point):
        return (self.folder / f"at-{point}").exists()

    def release(self):
        for each in self.folder.glob("hold-*"):
            each.unlink()


class Clerk:
    """A model that makes the calls in the user's last message, such as "pay ann 5, look x", and then reads back
    their results. It also makes them again when a result tells it to."""

    def __init__(self):
        self.holds = {}
        """By a user's words, what the answer to them waits for."""
        self.heard = []

    def __call__(self, body):
        order, results = "", []
        for message in body["messages"]:
            text = _text(message.get("content"))
            if message["role"] == "user" and not text.startswith("[From the server"):
                order, results = text, []
            elif message["role"] == "tool":
                results.append(text)
        self.heard.append(order)
        steps = [order.split() for order in order.split(", ")]
        if hold := self.holds.get((order, bool(results))):
            return ["Let me see", hold]
        if any("call it again." in each for each in results) and not any("Paid" in each for each in results):
            return _call(*steps[0])
        if results:
            return "Results: " + " | ".join(sorted(results))
        if order.startswith("whole "):
            # Some models send a call's arguments in its first chunk.
            call = _call(*steps[0][1:])
            function = {"name": call.name, "arguments": call.text}
            chunk = {"index": 0, "id": f"whole{len(self.heard)}", "type": "function", "function": function}
            return Raw(OpenAIMock.chunk(tool_calls=[chunk]))
        calls = [_call(*step) for step in steps if step and step[0] in ("pay", "look", "refund", "paint")]
        said = [_text(message.get("content")) for message in body["messages"] if message["role"] == "user"]
        return calls or ["I heard: ", json.dumps([each for each in said if not each.startswith("[")])]

    def hold(self, order, *, after_results=False):
        return self.holds.setdefault((order, after_results), Hold())


def _text(content):
    return (
        "".join(part.get("text", "<picture>") for part in content)
        if isinstance(content, list)
        else content or ""
    )


def _call(name, *words):
    if name in ("pay", "refund"):
        return Call(name, {"to": words[0], "amount": json.loads(words[1])})
    return Call(name, {"what": words[0]} if words else {})


def agents(name, url, folder):
    @tool(approval=True)
    def refund(to: str, amount: int) -> str:
        """Refund someone."""
        with (folder / "payments").open("a") as payments:
            payments.write(f"{to} {-amount}\n")
        return f"Refunded {to} {amount}"

    return [
        Agent(
            route,
            remote=Remote(f"{url}/{route}", dialect=dialect),
            tools=[refund],
            middleware=[Approval("pay", reason="Money leaves the shop.")],
            limits=Limits(runs_per_minute=10_000),
        )
        for route, dialect in FRAMEWORKS[name].items()
    ]


def app():
    """Our server, for a process that a test kills."""
    return Server(agents(os.environ["FRAMEWORK"], os.environ["REMOTE"], Path(os.environ["FOLDER"])))
