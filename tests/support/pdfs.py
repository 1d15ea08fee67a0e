"""Small real PDFs, built on the spot."""

import io
import random
import struct
import zlib

import pypdf
from pypdf.generic import DictionaryObject, NameObject, NumberObject, StreamObject

INVOICE = """\
INVOICE 2041
From: Northwind Supplies
Bill to: Example Trading
Printer paper, 12 boxes   $200.00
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


def pdf(*pages: str | bytes | None, password: str | None = None) -> bytes:
    """A page is its text, None for a scan, or the bytes of its content stream. The password "" only restricts."""
    writer = pypdf.PdfWriter()
    font = _names(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica", Encoding="/WinAnsiEncoding")
    for content in pages:
        page = writer.add_blank_page(612, 792)
        resources = _names(Font=_names(F=font))
        if content is None:
            size = {"Width": NumberObject(2), "Height": NumberObject(2), "BitsPerComponent": NumberObject(8)}
            scan = _stream(writer, b"\0\xff\xff\0", Subtype="/Image", ColorSpace="/DeviceGray", **size)
            resources, content = _names(XObject=_names(Scan=scan)), b"612 0 0 792 0 0 cm /Scan Do"
        elif isinstance(content, str):
            lines = (f"<{line.encode('cp1252').hex()}> Tj T*" for line in content.splitlines())
            content = f"BT /F 11 Tf 14 TL 72 740 Td {' '.join(lines)} ET".encode()
        page.update(_names(Resources=resources, Contents=_stream(writer, content)))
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
