"""Draws a page as a picture, for a model that takes pictures but no PDFs."""

import struct
import zlib

import pypdfium2

LONG_SIDE = 1_568
"""In pixels. Providers scale larger pictures down, and print is legible at this size."""


def picture_of(page: pypdfium2.PdfPage) -> bytes:
    """A grey PNG, which stays under 2.5 MB however noisy the scan is. An imaging library would add 20 MB for this."""
    bitmap = page.render(scale=LONG_SIDE / max(page.get_size()), grayscale=True)
    pixels, width, height = bytes(bitmap.buffer), bitmap.width, bitmap.height
    starts = range(0, height * bitmap.stride, bitmap.stride)
    rows = b"".join(b"\0" + pixels[start : start + width] for start in starts)
    chunks = (
        b"IHDR" + struct.pack(">2I5B", width, height, 8, 0, 0, 0, 0),
        b"IDAT" + zlib.compress(rows, 3),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
