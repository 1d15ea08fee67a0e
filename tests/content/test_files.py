"""Files as people really save them, and PDFs that cannot be read."""

import io
import json
import unicodedata

import psutil
import pypdf
import pytest

from agui_server.core.content.attachments import display_name
from agui_server.runtime.content.attachments import pdf as attachment_pdf
from agui_server.runtime.content.attachments import reading as attachment_reading
from tests.content.files import inline, told, upload
from tests.models.wire import Wire
from tests.support.pdfs import pdf, png

TABLE = "name,city\nZoë,Orléans\n"


async def test_a_file_as_people_save_it_reads_like_a_clean_one(serve, model):
    api, clean = await serve(model), TABLE.encode()
    for index, (data, name, media_type) in enumerate(
        [
            (clean, "Café.v2.csv", "text/csv"),
            (b"\xef\xbb\xbf" + clean.replace(b"\n", b"\r\n"), "Café.v2.CSV", "application/vnd.ms-excel"),
            (clean.replace(b"\n", b"\r"), unicodedata.normalize("NFD", "Café.v2.csv"), ""),
            (clean, "C:\\Users\\x\\Café.v2.csv", "application/pdf"),
        ]
    ):
        for way, part in enumerate(
            [inline(data, name, media_type), (await upload(api, data, name, media_type))["part"]]
        ):
            await api.say([part], f"t{index}{way}")
            (file,) = told(model.requests[-1])
            assert (file["filename"].lower(), file["mimeType"], file["text"]) == (
                "café.v2.csv",
                "text/csv",
                TABLE,
            )


@pytest.mark.parametrize(
    ("data", "name", "media_type", "text"),
    [
        (pdf("Crème"), "download", "application/pdf", "Crème"),
        (
            b"junk\r\n" + pdf("One", "", "Three"),
            "A.PDF",
            "application/pdf",
            "[Page 1]\nOne\n\n[Page 3]\nThree",
        ),
        (pdf("No printing", password=""), "a.txt", "application/pdf", "No printing"),
        (pdf("a\0b"), "a.pdf", "application/pdf", "a\ufffdb"),
        (png(), "photo.JPG", "image/png", ""),
        (b"BMI,%PDF-1.4\0", "a", "text/plain", "BMI,%PDF-1.4\ufffd"),
    ],
    ids=["unnamed", "junk first", "restricted", "NUL", "misnamed image", "text like a header"],
)
async def test_the_bytes_decide_what_a_file_is(data, name, media_type, text):
    reading = await attachment_reading.read(data, name)
    assert (reading.media_type, reading.text, reading.problem) == (media_type, text, None)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf(None), "is a scanned PDF"),
        (pdf("Cover", None), "has scanned pages (2)"),
        (pdf("Secret", password="open"), "is an encrypted PDF"),
        (pdf("Cut short")[:300], "is a broken PDF"),
        (bytes(range(256)), "is a broken PDF"),
        (b"", "is empty"),
    ],
    ids=["scanned", "partly scanned", "encrypted", "cut", "rubbish", "empty"],
)
async def test_an_unreadable_pdf_is_named_with_its_cause_and_the_thread_goes_on(serve, model, data, cause):
    api = await serve(model)
    file = await upload(api, data, "März.pdf")
    assert file["problem"].startswith(f"März.pdf {cause}")
    run = await api.say([file["part"]])
    assert (run.notices, run.text) == ([file["problem"]], "Noted.")
    assert told(model.requests[0])[0]["skipped"] == file["problem"]
    assert (await api.say("Never mind")).notices == []


@pytest.mark.parametrize(
    ("data", "advice"),
    [
        (TABLE.encode("cp1252"), "UTF-8"),
        ("abc".encode("utf-16-le"), "UTF-8"),
        ("BMW,Coupé".encode("cp1252"), "UTF-8"),
        (b"PK\3\4\xff\0" * 9, "PDF or plain text"),
    ],
)
async def test_what_is_not_understood_is_never_misread(data, advice):
    reading = await attachment_reading.read(data, "a.txt")
    assert (reading.text, reading.problem.endswith(f"it as {advice}.")) == ("", True)


async def test_a_pdf_that_takes_too_long_is_ended(monkeypatch):
    monkeypatch.setattr(attachment_reading, "PDF_SECONDS", 0.5)
    reading = await attachment_reading.read(pdf(b"BT /F 9 Tf " + b"(x) Tj " * 3_000_000 + b"ET"), "slow.pdf")
    assert reading.problem == attachment_pdf.TOO_COMPLEX
    assert not [child for child in psutil.Process().children() if attachment_pdf.__file__ in child.cmdline()]


async def test_a_pdf_that_unpacks_to_too_much_is_refused():
    reading = await attachment_reading.read(pdf(b" " * 100_000_000), "bomb.pdf")
    assert reading.problem == attachment_pdf.TOO_COMPLEX


def test_a_tables_numbers_stay_under_their_headings_and_blocks_stay_apart():
    cells = [(72, 740, "From:"), (72, 725, "Us"), (300, 740, "To:"), (300, 725, "You")]
    cells += [(72, 700, "Item"), (200, 700, "Debit"), (300, 700, "Credit")]
    cells += [(72, 680, "Paper"), (200, 680, "7.00"), (72, 660, "Paper"), (300, 660, "7.00")]
    table = " ".join(f"BT /F 11 Tf {x} {y} Td ({text}) Tj ET" for x, y, text in cells).encode()
    [page] = attachment_pdf.read(pdf(table))["pages"]
    *blocks, head, bought, returned = page.splitlines()
    assert blocks == ["From:", "Us", "To:", "You"]
    assert abs(bought.index("7.00") - head.index("Debit")) < 4
    assert abs(returned.index("7.00") - head.index("Credit")) < 4


@pytest.mark.parametrize(
    ("rest", "read"),
    [
        ("/F 7 Tf 4 Ts (99) Tj", "$19⁹⁹"),
        ("ET BT /F 1 Tf 7 0 0 7 90.4 744 Tm (9) Tj ET BT /F 7 Tf 94.3 744 Td (9 each) Tj", "$19⁹⁹ each"),
        ("/F 11 Tf (99) Tj", "$1999"),
        ("/F 7 Tf ( 99) Tj", "$19 99"),
    ],
)
def test_small_digits_do_not_join_the_number_before_them(rest, read):
    page = f"BT /F 11 Tf 72 740 Td ($19) Tj {rest} ET".encode()
    assert attachment_pdf.read(pdf(page))["pages"] == [read]


def test_a_table_whose_layout_cannot_be_read_keeps_its_text_and_says_so(monkeypatch):
    statement, extract = pdf("Rent 900\nSalary 2500"), pypdf.PageObject.extract_text
    assert attachment_pdf.read(statement)["pages"] == ["Rent 900\nSalary 2500"]

    def without_layout(page, **options):
        if options.get("extraction_mode") == "layout":
            raise ZeroDivisionError
        return extract(page, **options)

    monkeypatch.setattr(pypdf.PageObject, "extract_text", without_layout)
    assert attachment_pdf.read(statement)["pages"] == [f"Rent 900\nSalary 2500\n{attachment_pdf.NO_COLUMNS}"]


def test_a_ligature_is_read_as_its_letters():
    writer = pypdf.PdfWriter(io.BytesIO(pdf(b"BT /F 11 Tf (Of\\256ce) Tj ET")))
    # In this encoding, that character is the "fi" that typesetters join.
    font = writer.pages[0]["/Resources"]["/Font"]["/F"]
    font[pypdf.generic.NameObject("/Encoding")] = pypdf.generic.NameObject("/StandardEncoding")
    writer.write(typeset := io.BytesIO())
    assert attachment_pdf.read(typeset.getvalue())["pages"] == ["Office"]


def test_what_was_typed_into_a_form_is_read():
    writer = pypdf.PdfWriter(io.BytesIO(pdf("Claim")))

    def parse(source):
        return pypdf.generic.read_object(io.BytesIO(source), None)

    fields = parse(b"<< /Fields [] >> ")
    fields["/Fields"].append(writer._add_object(parse(b"<< /FT /Tx /T (Amount) /V (12.50) >> ")))
    writer.root_object[pypdf.generic.NameObject("/AcroForm")] = fields
    writer.write(form := io.BytesIO())
    assert attachment_pdf.read(form.getvalue())["fields"] == {"Amount": "12.50"}


def test_a_name_cannot_disguise_a_file():
    assert [display_name(name) for name in ("a\u202efdp.exe", "../..\r\n/x", None, "/")] == [
        "afdp.exe",
        "x",
        "file",
        "file",
    ]
    assert display_name("x" * 999 + ".pdf").endswith("x.pdf")


@pytest.mark.parametrize(("path", "takes_pdfs"), [("direct", False), ("anthropic", True)])
async def test_a_provider_gets_text_beside_a_lone_file_and_the_user_sees_its_name(serve, path, takes_pdfs):
    async with Wire(path) as wire:
        wire.provider.play(["Read.", "Read."])
        api = await serve.agents([wire.agent()])
        scan = inline(pdf(None), "Reçu n°1.2026.final.PDF")
        assert (await api.say([scan])).text == "Read."
        assert (scan["source"]["value"] in json.dumps(wire.provider.requests[-1])) == takes_pdfs
        assert (await api.say([inline(pdf("Total: 12"), "a.pdf")])).text == "Read."
        assert "Total: 12" in json.dumps(wire.provider.requests[-1])
    assert (await api.messages())[0]["content"][0]["metadata"]["filename"] == "Reçu n°1.2026.final.PDF"
