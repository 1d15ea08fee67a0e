"""What each kind of model gets of a PDF, and who is told of the rest."""

from base64 import b64encode

import pytest

from agui_server.models.build import build_model
from agui_server.runtime.content.attachments import reading
from agui_server.runtime.responders.model import files
from tests.content.files import inline, told, upload
from tests.models.wire import Wire
from tests.support.pdfs import pdf, png

PNG_START = b64encode(png()[:6]).decode()


@pytest.mark.parametrize(("takes_pdfs", "takes_pictures"), [(True, True), (False, True), (False, False)])
async def test_a_model_gets_the_most_that_it_takes_of_a_pdf(serve, monkeypatch, takes_pdfs, takes_pictures):
    async with Wire("anthropic") as wire:
        wire.provider.play(["Read."] * 3)
        model = build_model(wire.agent())
        abilities = {"supports_pdf_input": takes_pdfs, "supports_vision": takes_pictures}
        for name, value in abilities.items():
            monkeypatch.setitem(model.target.facts, name, value)
        api = await serve(model)

        typed, scan = inline(pdf("Total: 12"), "typed.pdf"), inline(pdf("Cover", None), "scan.pdf")
        assert (await api.say([typed])).notices == []
        assert ("Total: 12" in wire.sent, "skipped" in wire.sent) == (True, False)
        assert (typed["source"]["value"] in wire.sent) == takes_pdfs

        _, *lost = (await api.say([scan])).notices
        assert (scan["source"]["value"] in wire.sent) == takes_pdfs
        as_pictures = takes_pictures and not takes_pdfs
        assert (wire.sent.count(PNG_START), "these pages as pictures: 2." in wire.sent) == (as_pictures,) * 2
        assert ("you cannot read it in this form" in wire.sent) == (not takes_pictures)
        assert ["cannot take the scanned pages of scan.pdf" in each for each in lost] == [True] * (
            not takes_pictures
        )
        assert (await api.say("Thanks")).notices == []


async def test_a_long_pdf_goes_as_text_with_only_its_scans_as_pictures(serve, model, monkeypatch):
    monkeypatch.setattr(reading, "TEXT_PDF_PAGES", 1)
    monkeypatch.setattr(reading, "PDF_PAGES", 2)
    await (await serve(model)).say([inline(pdf("A", "B"), "a.pdf"), inline(pdf("C", None, "D"), "b.pdf")])
    assert [each.filename for each in model.requests[0].messages[0].media] == ["b, page 2.png"]
    assert told(model.requests[0])[1]["leftOut"].endswith("these pages as pictures: 2.")


async def test_the_pages_of_all_pdfs_in_a_request_are_limited(serve, model, monkeypatch):
    monkeypatch.setattr(files, "PDF_PAGES", 3)
    run = await (await serve(model)).say([inline(pdf("A", "B"), "a.pdf"), inline(pdf("C", None), "b.pdf")])
    assert [each.filename for each in model.requests[0].messages[0].media] == ["a.pdf"]
    assert "no room" in told(model.requests[0])[1]["leftOut"]
    assert run.notices[-1].startswith("The model has no room to look at b.pdf.")


async def test_the_user_is_told_once_when_a_text_is_cut(serve, model, monkeypatch):
    monkeypatch.setattr(files, "TEXT_LENGTH", 100)
    api = await serve(model)
    first, second = await upload(api, b"a" * 150, "a.txt"), await upload(api, b"b" * 60, "b.txt")
    said = [(await api.say(content)).notices for content in ([first["part"]], "And?", [second["part"]])]
    assert said == [["The model has room for only the first 100 of the 150 characters of a.txt."], [], []]
