"""Takes this folder's pictures of the demo: `just screenshots`. They look best with the font Inter installed."""

import re
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect

from agui_server.demo.bank import OBJECTIVE
from tests.browser.chat import Chat
from tests.browser.console import Console, Inbox
from tests.support.browser import chromium
from tests.support.command import serving
from tests.support.pdfs import invoice
from tests.support.process import Blocking, ServerProcess
from tests.support.providers import Call, OpenAIMock, Refuse, Usage

expect.set_options(timeout=60_000)


def take(browser, url, folder):
    size = {"width": 1120, "height": 810}
    with browser.new_context(viewport=size, device_scale_factor=2, reduced_motion="reduce") as context:
        page = context.new_page()
        page.set_default_timeout(60_000)
        page.goto(url)
        chat = Chat(page)
        for prompt in ("Show my recent transactions", "Which bills are due?", "What is my balance?"):
            chat.button("New chat").click()
            chat.say(prompt)
            expect(chat.button("Regenerate")).to_be_visible()
        chat.say("Pay my electricity bill")
        expect(chat.status).to_have_text("Waiting for approval")
        expect(chat.threads.get_by_role("img", name="Waiting")).to_be_visible()
        shoot(page, folder, "chat")

        chat.button("Approve").click()
        expect(chat.status).to_have_text("Ready")
        page.set_viewport_size({"width": 1440, "height": 860})
        page.goto(f"{url}/console")
        console = Console(page)
        console.launch(OBJECTIVE)
        console.button("checking").click()
        expect(console.button("2 waiting")).to_be_visible()
        console.inspect("Pay water", "Waiting")
        expect(console.button("Pause")).to_be_visible()
        expect(console.link("Inbox")).to_contain_text("2")
        shoot(page, folder, "console")

        page.goto(url)
        for prompt in ("Move $200 to savings", "Pay $1400 to Oakwood Apartments", "Pay a bill", "Hi"):
            chat.button("New chat").click()
            chat.say(prompt)
            expect(chat.status).to_have_text("Ready" if prompt == "Hi" else re.compile("Waiting"))
        chat.pick({"name": "Invoice 2041.pdf", "mimeType": "application/pdf", "buffer": invoice()})
        chat.say("Pay this invoice")
        expect(chat.status).to_have_text("Waiting for approval")
        page.goto(f"{url}/console#inbox")
        inbox = Inbox(page)
        inbox.button("Approve").click()
        expect(inbox.outcome).to_contain_text("carried out")
        inbox.rows.last.click()
        expect(inbox.chosen.get_by_role("list", name="What led to it")).to_contain_text("Invoice 2041.pdf")
        expect(inbox.link("Inbox")).to_contain_text("5")
        shoot(page, folder, "inbox")


def take_inspector(browser, folder):
    """The demo's model reports no tokens, so this one is of a shop whose provider is scripted."""
    order = {"order_id": "A100"}
    turns = [
        (0.3, ["Hello! How can I help?", Usage(input=1_180, output=9)]),
        (0.2, Refuse(503, "The engine is overloaded.", {"retry-after-ms": "250"})),
        (0.7, [Call("find_order", order), Call("read_fraud_score", order), Usage(1_236, 84, cached=1_024)]),
        (0.6, [Call("refund", order | {"cents": 4_900}), Usage(1_371, 112, cached=1_152, reasoning=64)]),
        (0.4, ["I have refunded $49.00.", Usage(input=1_502, output=11, cached=1_280)]),
    ]

    def answer(_):
        seconds, turn = turns.pop(0)
        time.sleep(seconds)
        return turn

    with (
        OpenAIMock(answer) as provider,
        Blocking(ServerProcess("tests.browser.inspected:app", env={"INSPECTED_MODEL": provider.url})) as shop,
        browser.new_context(viewport={"width": 1440, "height": 1130}, device_scale_factor=2) as context,
    ):
        page = context.new_page()
        page.goto(shop.url)
        chat = Chat(page)
        chat.say("Help with a returned lamp")
        expect(chat.button("Regenerate")).to_be_visible()
        chat.say("Please refund order A100")
        chat.button("Approve").click()
        chat.settles_on("Hello! How can I help?", "I have refunded $49.00.")
        page.goto(f"{shop.url}/console#runs?thread={chat.thread}")
        page.get_by_role("link", name="Asked a person").click()
        page.get_by_role("button", name="1,371 in").click()
        expect(page.get_by_role("region", name="Request")).to_contain_text("not recorded")
        shoot(page, folder, "inspector")


def shoot(page, folder, name):
    page.mouse.move(0, 0)
    for scheme, suffix in (("light", ""), ("dark", "-dark")):
        page.emulate_media(color_scheme=scheme)
        page.screenshot(path=folder / f"{name}{suffix}.png", animations="disabled")


if __name__ == "__main__":
    with TemporaryDirectory() as home, serving("demo", cwd=home) as demo, chromium() as browser:
        take(browser, demo.url, Path(__file__).parent)
        take_inspector(browser, Path(__file__).parent)
