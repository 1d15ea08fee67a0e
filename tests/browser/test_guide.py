"""docs/guides/embed.md: its examples run, and its tables are whole."""

import re

from playwright.sync_api import expect

from tests.browser.chat import WEB
from tests.support.docs import Page
from tests.support.providers import Call

GUIDE = Page("docs/guides/embed.md")


def test_the_examples_work_together_in_one_page(open_chat, host, site, model):
    markup, css = GUIDE.example("html", url=site.url), GUIDE.example("css")
    scripts = "".join(f"{{{script}}}" for script in GUIDE.examples("js"))
    page = f"""<!doctype html><meta charset="utf-8"><title>Checkout</title><style>{css}</style>
        {markup}
        <script>const session = {{ accessToken: async () => "token" }}; {scripts}</script>"""
    host.files["/"] = {"Content-Type": "text/html"}, page
    model.play([Call("set_background", {"colour": "teal"}), Call("find_order", {"order": "A-1"}), "Ferdig."])
    chat = open_chat(host.url)

    chat.button("Open the chat").click()
    expect(chat.page.get_by_role("heading", name="Hva kan jeg hjelpe med?")).to_be_in_viewport()
    chat.say("Hei")

    chat.settles_on("Ferdig.")
    expect(chat.page.locator("body")).to_have_css("background-color", "rgb(0, 128, 128)")
    expect(chat.page.get_by_text("Order A-1: Post")).to_be_visible()
    expect(chat.page.locator("[part=launcher]")).to_have_css("background-color", "rgb(15, 118, 110)")
    assert "Checkout" in str(model.requests[0]["messages"])


def test_every_variable_part_and_event_is_documented():
    files = [path for path in (WEB / "src").rglob("*.*") if "console" not in str(path.relative_to(WEB))]
    source = "".join(path.read_text(encoding="utf-8") for path in files)
    parts = " ".join(re.findall(r'part="([a-z -]+)"', source)).split()
    names = {*parts, *re.findall(r"--agui-[a-z-]+", source), *re.findall(r'emit\("([a-z-]+)"', source)}
    assert {name for name in names if f"`{name}`" not in GUIDE.text} == set()
