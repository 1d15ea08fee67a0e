"""Files as people really save them, and files that cannot be read."""

import asyncio
import codecs
import json
import unicodedata
import zlib
from contextlib import suppress

import psutil
import pytest
from sqlalchemy import text as sql

from agui_server.core.content.attachments import display_name
from agui_server.runtime.content.attachments import reader_process, reading
from agui_server.runtime.content.attachments.readers.result import TOO_COMPLEX
from agui_server.store.database import Query
from tests.content.files import inline, told, upload
from tests.models.wire import Wire
from tests.support.pdfs import pdf, png
from tests.support.server import Tab, until

TABLE = "name,city\nZoë,Orléans\n"


async def test_a_file_as_people_save_it_reads_like_a_clean_one(serve, model):
    api, clean = await serve(model), TABLE.encode()
    for index, (data, name, media_type) in enumerate(
        [
            (clean, "Café.v2.csv", "text/csv"),
            (b"\xef\xbb\xbf" + clean.replace(b"\n", b"\r\n"), "Café.v2.CSV", "application/vnd.ms-excel"),
            (clean.replace(b"\n", b"\r"), unicodedata.normalize("NFD", "Café.v2.csv"), ""),
            (TABLE.encode("utf-16"), "Café.v2.csv", ""),
            (TABLE.replace("\n", "\r\n").encode("cp1252"), "Café.v2.csv", ""),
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
        (pdf("a\0b"), "a.pdf", "application/pdf", "a b"),
        (png(), "photo.JPG", "image/png", ""),
        (b"BMI,%PDF-1.4\0", "a", "text/plain", "BMI,%PDF-1.4\ufffd"),
        ("GIFT_ID,Zoë".encode("cp1252"), "a.csv", "text/csv", "GIFT_ID,Zoë"),
        ("BMW,Coupé".encode("cp1252"), "a", "text/plain", "BMW,Coupé"),
        (b"\x1b[31mred\x1b[0m", "a.log", "text/plain", "\x1b[31mred\x1b[0m"),
        (b"<table><tr><td>a<td>1</table>", "export.xls", "text/html", "| a | 1 |"),
        (b"<html><script>draw()</script>", "app", "text/plain", "<html><script>draw()</script>"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_the_bytes_decide_what_a_file_is(data, name, media_type, text):
    found = await reading.read(data, name)
    assert (found.media_type, found.text, found.problem) == (media_type, text, None)


@pytest.mark.parametrize(
    ("text", "mark", "encoding", "assumed"),
    [
        (TABLE, b"", "utf-8", None),
        (TABLE, codecs.BOM_UTF16_LE, "utf-16-le", None),
        (TABLE, codecs.BOM_UTF16_BE, "utf-16-be", None),
        (TABLE, b"", "utf-16-le", None),
        (TABLE, b"", "utf-16-be", None),
        (TABLE, codecs.BOM_UTF32_LE, "utf-32-le", None),
        ("Größe;Preis\n„L“;5 €\n", b"", "cp1252", "Windows-1252"),
        ("plain,1\n" * 50_000 + "Zoë,2\n", b"", "cp1252", "Windows-1252"),
        ("2026-03-31,1,£5\n", b"", "cp1252", "Windows-1252"),
        ("plain,1\n" * 5_000 + "Иванов Пётр,2\n", b"", "cp1251", "Windows-1251"),
        ("Imię;Kwota\nMichał;100 zł\n", b"", "cp1250", "Windows-1250"),
        ("Όνομα;Ποσό\nΓιώργος;100\n", b"", "cp1253", "Windows-1253"),
        ("الاسم,المبلغ\nمحمد,100\n", b"", "cp1256", "Windows-1256"),
        ("姓名,金额\n张三,100\n", b"", "gb18030", "GB 18030"),
        ("이름,금액\n김철수,100\n", b"", "cp949", "Windows-949"),
        ("名前,金額\n山田,100\n", b"", "cp932", "Shift JIS"),
    ],
    ids=lambda value: ascii(value)[:12],
)
async def test_text_is_read_in_each_encoding_and_a_guess_is_named(text, mark, encoding, assumed):
    found = await reading.read(mark + text.encode(encoding), "a.csv")
    assert (found.text, found.problem) == (text, None)
    assert f"read as {assumed}." in found.note if assumed else found.note is None


async def test_one_stray_byte_does_not_turn_utf8_into_a_legacy_encoding():
    found = await reading.read("Müller,Größe\n".encode() * 3 + "Zoë\n".encode("cp1252"), "a.csv")
    assert found.problem.startswith("is UTF-8 text with a damaged character in line 4.")


async def test_the_model_and_the_user_are_told_which_encoding_was_assumed(serve, model):
    api, data = await serve(model), TABLE.encode("cp1252")
    file = await upload(api, data, "a.csv")
    run = await api.say([file["part"]])
    assert file["note"].startswith("a.csv is not in Unicode, and was read as Windows-1252.")
    assert run.notices == [told(model.requests[0])[0]["note"]] == [file["note"]]
    download = await api.get(f"/attachments/{file['id']}")
    assert (download.content, download.headers["content-type"]) == (data, "text/csv")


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
    ("data", "words"),
    [
        (bytes(range(256)), "save it as UTF-8"),
        ("Zoë,Orléans\n".encode() * 50 + b"Zo\xeb", "damaged character in line 51"),
        (b"PK\3\4\xff\0" * 9, "Unpack it"),
        (b"\x1aE\xdf\xa3\x9f\x42\x82\x84webm" + bytes(40), "MP3 or WAV"),
        (b"II*\0" + bytes(40), "PNG or JPEG"),
    ],
    ids=["binary", "damaged", "archive", "voice note", "TIFF"],
)
async def test_what_is_not_understood_gets_advice_that_fits(data, words):
    found = await reading.read(data, "a.txt")
    assert found.text == ""
    assert words in found.problem


SLOW = pdf(b"BT /F 9 Tf " + b"(x) Tj " * 3_000_000 + b"ET")


def readers():
    found = []
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            found += [child] if "run_module('readers'" in " ".join(child.cmdline()) else []
    return found


async def test_a_reader_that_takes_too_long_is_ended(monkeypatch):
    monkeypatch.setattr(reader_process, "WAIT_SECONDS", 0.2)
    assert (await reading.read(SLOW, "slow.pdf")).problem == reading.INTERRUPTED
    assert not readers()


@pytest.mark.slow
async def test_a_pdf_that_takes_too_much_cpu_is_refused(monkeypatch):
    monkeypatch.setattr(reader_process, "CPU_SECONDS", 1)
    assert (await reading.read(SLOW, "slow.pdf")).problem == TOO_COMPLEX


async def test_a_pdf_that_unpacks_to_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(reader_process, "MEMORY_BYTES", 200 * 2**20)
    packer = zlib.compressobj()
    first, more = (packer.compress(b" " * 2**20) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    stream = first + more * 500
    bomb = pdf("Small").replace(
        b"stream\n", b"stream\n" + stream + b"\nendstream endobj\n99 0 obj <<>> stream\n", 1
    )
    assert (await reading.read(pdf("Small"), "small.pdf")).text == "Small"
    assert (await reading.read(bomb, "bomb.pdf")).problem == TOO_COMPLEX


async def test_a_reader_that_fails_says_when_to_try_again(serve, model, monkeypatch):
    monkeypatch.setattr(reader_process, "_START", "raise SystemExit(1)")
    refused = await (await serve(model)).post("/attachments", files={"file": ("a.pdf", pdf("Total"))})
    assert (refused.status_code, refused.headers.get("retry-after")) == (503, "5")


async def test_a_file_whose_reader_was_killed_is_read_when_it_is_attached_again(serve, model, monkeypatch):
    api, data = await serve(model), pdf("Total: 12")
    with monkeypatch.context() as patch:
        patch.setattr(reader_process, "_START", "import time; time.sleep(60)  # run_module('readers'")
        first = asyncio.create_task(upload(api, data, "a.pdf"))
        await until(readers)
        readers()[0].kill()
        assert (await first)["problem"] == f"a.pdf {reading.INTERRUPTED}"
    again = await upload(api, data, "a.pdf")
    await api.say([again["part"]])
    assert ("problem" in again, told(model.requests[0])[0]["text"]) == (False, "Total: 12")


@pytest.mark.databases("sqlite", "postgres")
async def test_an_earlier_versions_reading_lasts_until_the_file_is_attached_again(serve, model):
    api, part = await serve(model), inline(pdf("Desk 80.00", None), "a.pdf")
    tab = Tab(api, messages=[{"id": "first", "role": "user", "content": [part]}])
    await tab.run()
    for change in (
        "UPDATE attachments SET reader = 0, problem = NULL, as_media = false",
        "UPDATE attachment_contents SET text = '80.00Desk'",
        "DELETE FROM attachment_pictures",
    ):
        await serve.server._rt.db.write(lambda tx, change=change: tx.all(Query(sql(change))))
    await tab.say("The history holds the file, and comes again")
    assert told(model.requests[-1])[0]["text"] == "80.00Desk"

    await api.say([part], "other")
    assert "Desk 80.00" in told(model.requests[-1])[0]["text"]
    assert list(model.requests[-1].messages[0].media[0].pictures) == [2]
    await tab.say("And here?")
    assert len((await api.get("/threads/t/branches")).json()["items"]) == 1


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
