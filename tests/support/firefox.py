"""The system's Firefox, driven over WebDriver BiDi, since Playwright needs a patched build.

    with firefox() as tab:
        tab.open(url)
        tab.type("textarea", "Hello" + ENTER)
        tab.click("button", "Approve")
        tab.see(".prose", "Paid.")

Selectors are CSS, and also match inside shadow roots. Clicks and keys are real input events.
"""

import itertools
import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from websockets.sync.client import connect

from tests.support.browser import wait_until
from tests.support.needs import need
from tests.support.server import PATIENCE

ENTER = "\ue007"

_PREFERENCES = {
    # No name resolves, so it can reach only an address such as 127.0.0.1.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "browser.region.update.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "toolkit.telemetry.enabled": False,
    "ui.prefersReducedMotion": 1,
}

_MATCHES = """(selector, text) => {
    const within = (root) => [...root.querySelectorAll("*")].flatMap((each) => [
        ...(each.matches(selector) ? [each] : []), ...(each.shadowRoot ? within(each.shadowRoot) : []),
    ]);
    const says = (each) => [each.innerText, each.ariaLabel].some((words) => words?.includes(text));
    return within(document).filter((each) => each.checkVisibility() && (!text || says(each)));
}"""
_FREE_POINT = """(matches) => {
    const [target] = matches;
    target?.scrollIntoView({block: "nearest"});
    const box = target?.getBoundingClientRect();
    const [x, y] = box ? [box.x + box.width / 2, box.y + box.height / 2].map(Math.round) : [];
    return box && target.contains(target.getRootNode().elementFromPoint(x, y)) ? {x, y} : null;
}"""


class Tab:
    def __init__(self, socket):
        self._socket, self._ids = socket, itertools.count()
        self.errors = []
        """The page's uncaught errors."""
        self._ask("session.new", capabilities={})
        self._ask("session.subscribe", events=["log.entryAdded"])
        self._context = self._ask("browsingContext.create", type="tab")["context"]

    def open(self, url):
        self._ask("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def reload(self):
        self._ask("browsingContext.reload", context=self._context, wait="complete")

    def evaluate(self, expression):
        done = self._ask(
            "script.evaluate",
            expression=f"(async () => JSON.stringify(await ({expression}) ?? null))()",
            target={"context": self._context},
            awaitPromise=True,
        )
        assert done["type"] == "success", done["exceptionDetails"]["text"]
        return json.loads(done["result"]["value"])

    def texts(self, selector):
        """The text of each visible match."""
        return self.evaluate(f"{_matches(selector)}.map((each) => each.innerText.trim())")

    def see(self, selector, text=""):
        """Wait for a visible match whose text or label holds `text`."""
        wait_until(lambda: self.evaluate(f"{_matches(selector, text)}.length"))

    def click(self, selector, text=""):
        """Wait until the first such match can take a click, and click it."""
        points = []
        wait_until(
            lambda: points.append(self.evaluate(f"({_FREE_POINT})({_matches(selector, text)})")) or points[-1]
        )
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", **points[-1]}, *press])

    def type(self, selector, keys):
        self.click(selector)
        self.press(keys)

    def press(self, keys):
        self._act("key", [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")])

    def _act(self, kind, actions):
        self._ask(
            "input.performActions",
            context=self._context,
            actions=[{"type": kind, "id": kind, "actions": actions}],
        )

    def _ask(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(PATIENCE)))["type"] == "event":
            if reply["params"].get("type") == "javascript" and reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]


def _matches(selector, text=""):
    return f"({_MATCHES})({json.dumps(selector)}, {json.dumps(text)})"


@contextmanager
def firefox():
    """A tab in a new profile. The block fails if a page raised an uncaught error."""
    program = need("firefox-esr", "firefox")
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        lines = (
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in _PREFERENCES.items()
        )
        Path(profile, "user.js").write_text("".join(lines))
        command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
        env = os.environ | {"HOME": profile, "MOZ_CRASHREPORTER_DISABLE": "1"}
        with subprocess.Popen(
            command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as child:
            try:
                address = Path(profile, "WebDriverBiDiServer.json")
                wait_until(lambda: address.exists() and address.read_text().rstrip().endswith("}"))
                port = json.loads(address.read_text())["ws_port"]
                with connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as socket:
                    yield (tab := Tab(socket))
                    assert tab.errors == []
            finally:
                child.kill()
