"""What comes with results and answers: files, sources, exact numbers, and the reader's time zone."""

import re

from playwright.sync_api import expect

from tests.browser.console import Console
from tests.browser.crew import crew, plan, task
from tests.support.pdfs import png
from tests.support.pictures import data_url
from tests.support.providers import Call, Cite

INLINE = '<agui-chat agent="shop"></agui-chat>'
SHOOT = """chat.tools = [{ name: "shoot", description: "Take a picture", handler() {
  const canvas = Object.assign(document.createElement("canvas"), { width: 50, height: 20 });
  const notes = new File(["The lamp is red."], "notes.txt");
  return ["The page", canvas, { notes, film: new Blob([new Uint8Array(26 * 2 ** 20)], { type: "video/mp4" }) }];
} }];"""


def test_a_tools_files_show_beneath_its_card_and_download_after_a_reload(open_chat, model):
    model.play([Call("chart_sales", {}), "Sales rose."])
    chat = open_chat("/team/").sign_in("key-of-ana")
    expect(chat.button("Where is my order?")).to_be_visible()
    chat.say("Chart the sales")
    chat.settles_on("Sales rose.")
    assert data_url(png(60)) in str(model.requests[-1]["messages"])
    expect(chat.log.locator("canvas")).to_have_js_property("width", 60)

    chat.page.reload()

    expect(chat.log.locator("[part=attachment]")).to_contain_text(["<b>sales.png", "sales.csv"])
    with chat.page.expect_download() as download:
        chat.log.get_by_role("button", name=re.compile("sales.png")).click()
    assert download.value.path().read_bytes() == png(60)
    assert chat.accessibility_faults() == []


def test_a_running_calls_arguments_have_their_titles_and_formats_after_a_reload_too(chat, model, site):
    model.play([Call("quote", {"cents": 7500}), "Quoted."])
    (site.folder / "gate").touch()
    chat.say("Get a quote")
    for _ in range(2):
        expect(chat.tools).to_contain_text("Running")
        chat.tools.locator("summary").click()
        expect(chat.tools.locator("dt, dd")).to_have_text(["Freight", "€75.00"])
        chat.page.reload()
    (site.folder / "gate").unlink()
    chat.settles_on("Quoted.")


def test_the_console_shows_a_specialists_picture(open_chat, model):
    script = {
        "Report": [plan(task("chart", "Chart it")), "Done."],
        "Chart it": [Call("chart_sales", {}), "Charted."],
    }
    model.play(crew(script))
    console = Console(open_chat("/console").page)
    console.launch("Report")
    console.inspect("Chart", "Done")
    console.button("Transcript").click()
    expect(console.inspector.locator("canvas")).to_have_js_property("width", 60)


def test_a_page_tool_returns_a_canvas_and_files_and_one_too_large_is_named(open_host, model):
    model.play([Call("shoot", {}), "A red lamp."])
    chat = open_host(INLINE, SHOOT)

    chat.say("Look")

    chat.settles_on("A red lamp.")
    expect(chat.log.locator("canvas")).to_have_js_property("width", 50)
    sent = str(model.requests[-1]["messages"])
    for words in ("The page", "[file: notes.txt]", "The lamp is red.", "shoot-3.mp4, which is left out"):
        assert words in sent


def test_an_answers_sources_are_linked_also_after_a_reload(chat, model):
    cited = [
        Cite("https://docs.example/returns", "<i>Returns</i>"),
        Cite("http://plain.example/", ""),
    ]
    model.play([["Yes.", *cited]])
    sources = chat.page.get_by_role("list", name="Sources")
    shown = ["<i>Returns</i> docs.example", "http://plain.example/"]

    chat.say("Can I return it?")

    expect(sources.get_by_role("listitem")).to_have_text(shown)
    chat.page.reload()
    expect(sources.get_by_role("listitem")).to_have_text(shown)
    links = sources.get_by_role("link").evaluate_all("(links) => links.map(({ href }) => href)")
    assert links == [each.url for each in cited]
    assert chat.accessibility_faults() == []


def test_a_source_that_is_no_web_address_stays_text(open_chat, site):
    citations = [{"url": "javascript:alert(1)", "title": "A script"}, {"url": "mailto:a@b.example"}]
    said = [
        {"id": "q", "role": "user", "content": "Can I return it?"},
        {"id": "a", "role": "assistant", "content": "Yes.", "metadata": {"citations": citations}},
    ]
    site.post("/agents/shop", {"threadId": "cited", "runId": "r", "messages": said})

    sources = open_chat("/?thread=cited").page.get_by_role("list", name="Sources")

    expect(sources.get_by_role("listitem")).to_have_text(["A script", "mailto:a@b.example"])
    expect(sources.get_by_role("link")).to_have_count(0)


def test_a_long_decimal_is_shown_and_edited_with_all_its_digits(chat, model, site):
    long = "1.234567890123456789"
    model.play(
        [Call("exchange", f'{{"rate": {long}}}'), Call("unknown", f'{{"rate": {long}}}'), "Exchanged."]
    )
    chat.say("Exchange it")
    expect(chat.approval).to_contain_text(long)
    chat.button("Edit").click()
    expect(chat.page.get_by_label("Rate")).to_have_value(long)
    chat.page.get_by_label("Rate").fill(f"{long}01")

    chat.button("Approve with changes").click()

    chat.settles_on("Exchanged.")
    assert site.effects() == [f"exchange {long}01"]
    expect(chat.tools).to_contain_text([f"{long}01", long])


def test_each_message_brings_the_time_zone_beside_the_pages_context(open_host, model):
    model.play(["Booked."])
    chat = open_host(INLINE, 'chat.context = Object.freeze([{ description: "Cart", value: "a lamp" }]);')
    session = chat.page.context.new_cdp_session(chat.page)
    session.send("Emulation.setTimezoneOverride", {"timezoneId": "Pacific/Auckland"})

    chat.say("Book it for tomorrow")

    chat.settles_on("Booked.")
    assert re.search("a lamp.*time zone.*Pacific/Auckland", str(model.requests[0]["messages"]))
