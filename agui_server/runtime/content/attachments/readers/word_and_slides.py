"""Reads DOCX and PPTX files with office-oxide, after rewriting the few things in them that it would misread."""

import io
import re
import zipfile
from xml.dom import minidom

from office_oxide import Document

from .number_formats import formatter
from .web_page import GAP, text_of_html

_CHART = re.compile(r"(word|ppt)/charts/[^/]+\.xml")
_WORD_PART = re.compile(r"word/[^/]+\.xml")
_ALIGNING_TAB = re.compile(rb"<w:ptab\b[^>]*/>")
_MOST_POINTS = 2**20


def text_of_document(data: bytes) -> str:
    # The library's HTML keeps merged cells in their columns and raised digits apart, which its other forms do not.
    return _text(Document.from_bytes(_rewritten(data), "docx").to_html())


def text_of_slides(data: bytes) -> str:
    deck = Document.from_bytes(_rewritten(data), "pptx")
    texts = [_text(slide) for slide in deck.to_html().split("<hr />")]
    labels = [
        (f"[Slide {number}{', hidden' if slide.get('hidden') else ''}]", slide)
        for number, slide in enumerate(deck.to_ir()["sections"], 1)
    ]
    if len(texts) != len(labels):
        # The HTML leaves out the slides that have nothing on them.
        labels = [each for each in labels if any(map(each[1].get, ("title", "elements", "speaker_notes")))]
    names = [label for label, _ in labels] if len(texts) == len(labels) else ["[Slide]"] * len(texts)
    return "\n\n".join(f"{name}\n{text}" for name, text in zip(names, texts, strict=True) if text)


def _text(html: str) -> str:
    return text_of_html(html.replace("\t", GAP))


def _rewritten(data: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        changed = {}
        for name in archive.namelist():
            if _CHART.fullmatch(name):
                changed[name] = _chart_as_shown(archive.read(name))
            # The library drops this kind of tab, and so joins the figures on its two sides.
            elif _WORD_PART.fullmatch(name) and _ALIGNING_TAB.search(part := archive.read(name)):
                changed[name] = _ALIGNING_TAB.sub(b"<w:tab/>", part)
        if not changed:
            return data
        with zipfile.ZipFile(written := io.BytesIO(), "w") as copy:
            for name in archive.namelist():
                copy.writestr(name, changed.get(name) or archive.read(name))
    return written.getvalue()


def _chart_as_shown(part: bytes) -> bytes:
    """The library lists saved values, in which dates are counts of days and a gap shifts all that follow it."""
    chart = minidom.parseString(part)
    from_1904 = any(each.getAttribute("val") in ("", "1", "true") for each in _all(chart, "date1904"))
    for series in (*_all(chart, "numCache"), *_all(chart, "strCache")):
        code = next(map(_content, _all(series, "formatCode")), "") or "General"
        points = {int(point.getAttribute("idx")): point for point in _all(series, "pt")}
        for index in range(min(max(points, default=-1) + 1, _MOST_POINTS)):
            point = points.get(index)
            text = "".join(map(_content, _all(point, "v"))) if point else ""
            if (
                point
                and series.localName == "numCache"
                and re.fullmatch(r"-?[0-9.]+([Ee][+-]?[0-9]+)?", text)
            ):
                text = formatter(0, {0: point.getAttribute("formatCode") or code}, from_1904)(float(text))
            prefix = f"{series.prefix}:" if series.prefix else ""
            shown = series.appendChild(chart.createElement(f"{prefix}pt"))
            shown.setAttribute("idx", str(index))
            shown.appendChild(chart.createElement(f"{prefix}v")).appendChild(
                chart.createTextNode(text or "[none]")
            )
        for point in points.values():
            series.removeChild(point)
    return chart.toxml("utf-8")


def _all(parent: minidom.Document | minidom.Element, name: str) -> list[minidom.Element]:
    return list(parent.getElementsByTagNameNS("*", name))


def _content(element: minidom.Element) -> str:
    return "".join(node.data for node in element.childNodes if isinstance(node, minidom.Text))
