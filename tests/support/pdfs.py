"""Small real PDFs, built on the spot."""

import io
import random
import struct
import zlib

import pypdf
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, NumberObject, StreamObject, read_object

INVOICE = """\
INVOICE 2041
From: Northwind Supplies
Bill to: Example Trading
Printer paper, 12 boxes $200.00
Subtotal: $200.00
Tax: $16.40
Total due: $216.40"""


def _names(**entries):
    return DictionaryObject(
        {
            NameObject(f"/{key}"): NameObject(value) if isinstance(value, str) else value
            for key, value in entries.items()
        }
    )


def _stream(writer, data, **entries):
    stream = StreamObject()
    stream.set_data(data)
    stream.update(_names(**entries))
    return writer._add_object(stream.flate_encode())


SCAN = b"q 612 0 0 792 0 0 cm /Scan Do Q "
"""Draws a picture over the whole page."""


def placed(*cells, size=10) -> bytes:
    """A page's content, which draws each `(x, y, text)` in the order given."""
    drawn = (f"BT /F {size} Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET " for x, y, text in cells)
    return "".join(drawn).encode()


def pdf(*pages: str | bytes | None, password: str | None = None, annotations=(), rotate=0) -> bytes:
    """A page is its text, None for a scan, or the bytes of its content stream. The password "" only restricts.

    `annotations` are the first page's, each in PDF's own syntax.
    """
    writer = pypdf.PdfWriter()
    font = _names(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica", Encoding="/WinAnsiEncoding")
    for content in pages:
        page = writer.add_blank_page(612, 792).rotate(rotate)
        resources, content = _names(Font=_names(F=font)), SCAN if content is None else content
        if isinstance(content, str):
            lines = (f"<{line.encode('cp1252').hex()}> Tj T*" for line in content.splitlines())
            content = f"BT /F 11 Tf 14 TL 72 740 Td {' '.join(lines)} ET".encode()
        elif b"/Scan" in content:
            size = {"Width": NumberObject(2), "Height": NumberObject(2), "BitsPerComponent": NumberObject(8)}
            scan = _stream(writer, b"\0\xff\xff\0", Subtype="/Image", ColorSpace="/DeviceGray", **size)
            resources.update(_names(XObject=_names(Scan=scan)))
        page.update(_names(Resources=resources, Contents=_stream(writer, content)))
    added = [
        writer.add_annotation(0, read_object(io.BytesIO(f"<< {each} >> ".encode()), None))
        for each in annotations
    ]
    if fields := [each.indirect_reference for each in added if "/FT" in each]:
        writer.root_object.update(_names(AcroForm=_names(Fields=ArrayObject(fields))))
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-256")
    writer.write(written := io.BytesIO())
    return written.getvalue()


def invoice():
    """From Northwind Supplies, for $216.40."""
    return pdf(INVOICE)


def png(side: int = 2) -> bytes:
    """Grey noise, of about `side` squared bytes."""
    noise = random.Random(side)
    rows = b"".join(b"\0" + noise.randbytes(side) for _ in range(side))
    chunks = [
        b"IHDR" + struct.pack(">2I5B", side, side, 8, 0, 0, 0, 0),
        b"IDAT" + zlib.compress(rows, 0),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
