"""Files in the element, and documents in the console."""

import base64
import re

import pytest
from playwright.sync_api import expect

from tests.browser.console import Console
from tests.support.browser import intercept, wait_until
from tests.support.pdfs import invoice, pdf

NOTES = {"name": "Mät <i>.txt", "mimeType": "text/plain", "buffer": b"The lamp is broken."}

# Makes a picture, and hands it over as the browser would.
GIVE = """async (target, how) => {
  const canvas = new OffscreenCanvas(40, 30);
  canvas.getContext("2d").fillRect(0, 0, how.length, 30);
  const data = new DataTransfer();
  data.items.add(new File([await canvas.convertToBlob()], `${how}.png`, { type: "image/png" }));
  const fields = { bubbles: true, composed: true, cancelable: true, clipboardData: data, dataTransfer: data };
  target.dispatchEvent(how === "paste" ? new ClipboardEvent(how, fields) : new DragEvent(how, fields));
}"""


def tray(chat):
    return chat.page.get_by_role("list", name="Attached files").get_by_role("listitem")


def test_a_file_waits_through_a_reload_reaches_the_model_and_downloads(open_chat, model):
    model.play(["Noted."])
    chat = open_chat("/team/").sign_in("key-of-ana")
    expect(chat.button("Where is my order?")).to_be_visible()
    chat.pick(NOTES)
    expect(tray(chat)).to_have_text(["Mät <i>.txt 1 kB"])
    chat.page.reload()

    chat.button("Send").click()

    chat.settles_on("Noted.")
    assert "The lamp is broken." in str(model.requests[0]["messages"])
    expect(tray(chat)).to_have_count(0)
    with chat.page.expect_download() as download:
        chat.log.get_by_role("button", name=re.compile("Mät")).click()
    assert download.value.path().read_bytes() == NOTES["buffer"]


def test_pictures_are_dropped_pasted_and_previewed_under_a_strict_policy(open_host, model):
    model.play(["Two squares."])
    chat = open_host('<agui-chat agent="shop"></agui-chat>')
    chat.input.evaluate(GIVE, "dragenter")
    expect(chat.page.get_by_text("Drop files to attach them")).to_be_visible()
    for how in ("drop", "paste"):
        chat.input.evaluate(GIVE, how)
    expect(tray(chat).locator("canvas")).to_have_count(2)
    assert chat.accessibility_faults() == []

    chat.say("What are these?")

    chat.settles_on("Two squares.")
    urls = re.findall(r"data:image/png;base64,([^']+)", str(model.requests[0]["messages"]))
    assert [base64.b64decode(url)[1:4] for url in urls] == [b"PNG", b"PNG"]
    chat.page.reload()
    expect(chat.log.locator("canvas")).to_have_count(2)
    expect(chat.log.locator("canvas").first).to_have_js_property("width", 40)
    assert chat.accessibility_faults() == []


def test_a_message_waits_for_its_upload_and_does_not_go_without_it(chat, model):
    model.play(["Noted."])
    held = []
    intercept(chat.page, "**/attachments", lambda route: held.append(route), times=1)
    chat.pick(NOTES)
    chat.say("Read this")
    expect(chat.page.get_by_role("progressbar", name="Uploading")).to_be_visible()
    wait_until(lambda: chat.page.title() and held)

    held[0].abort()
    expect(chat.page.get_by_text("A file could not be attached.")).to_be_visible()
    expect(chat.input).to_have_value("Read this")
    chat.button("Try again").click()
    chat.input.press("Enter")

    chat.settles_on("Noted.")
    assert "The lamp is broken." in str(model.requests[0]["messages"])


def test_a_file_that_is_too_large_or_unreadable_says_why(chat, tmp_path):
    with (tmp_path / "film.mp4").open("wb") as film:
        film.truncate(26 * 2**20)
    chat.pick(tmp_path / "film.mp4")
    chat.pick({"name": "cut.pdf", "mimeType": "application/pdf", "buffer": invoice()[:60]})

    expect(tray(chat)).to_have_text([re.compile("larger than 25 MB"), re.compile("broken|damaged")])
    chat.button("Remove film.mp4").click()
    expect(tray(chat)).to_have_count(1)


@pytest.fixture
def console(open_chat):
    return Console(open_chat("/console#view=documents").page)


def test_documents_are_written_imported_searched_edited_and_deleted(console, site):
    page, listed = console.page, console.page.locator(".document .card-title")
    console.button("New document").click()
    page.get_by_label("Title").fill("Returns")
    page.get_by_label("Text").fill("Thirty days.")
    assert console.accessibility_faults() == []
    console.button("Save").click()
    partly_scanned = {"name": "bill.pdf", "mimeType": "application/pdf", "buffer": pdf("Cover", None)}
    console.pick(partly_scanned, "Import a file")
    console.button("Save").click()
    expect(page.get_by_role("main").get_by_text("bill.pdf has scanned pages (2).")).to_be_visible()
    expect(listed).to_have_text(["bill.pdf", "Returns"])

    console.button("Edit Returns").click()
    expect(page.get_by_label("Text")).to_have_value("Thirty days.")
    page.get_by_label("Text").fill("Sixty days.")
    console.button("Save").click()
    page.get_by_label("Search the documents").fill("sixty")
    expect(listed).to_have_text(["Returns"])
    assert console.accessibility_faults() == []
    console.button("Delete Returns").click()
    console.button("Delete for good").click()

    expect(page.get_by_role("main").get_by_text("Nothing matches.")).to_be_visible()
    assert [item["title"] for item in site.get("/documents")["items"]] == ["bill.pdf"]
