"""PDFs as a person sees them, whatever order their pieces were drawn in."""

import io
import random
import re
from base64 import b64decode

import pypdf
import pytest
from PIL import Image

from agui_server.runtime.content.attachments.readers import pdf as pdf_reader
from agui_server.runtime.content.attachments.readers import pdf_pages
from agui_server.runtime.content.attachments.readers.pdf import read_pdf
from tests.support.pdfs import SCAN, pdf, placed

STATEMENT = [(72, 700, "Item"), (200, 700, "Debit"), (300, 700, "Credit"), (400, 700, "Balance")]
for _row in range(6):
    _y = 686 - 14 * _row
    STATEMENT += [(72, _y, f"Paper{_row}"), ((200, 300)[_row % 2], _y, "7.00"), (400, _y, f"9{_row}.00")]


def words_by_line(text):
    return [line.split() for line in text.splitlines() if line.strip()]


def assert_is_the_statement(text):
    head, *rows = [line for line in text.splitlines() if line.strip() and line[0] != "["]
    assert [row.split() for row in rows] == [[f"Paper{n}", "7.00", f"9{n}.00"] for n in range(6)]
    for number, row in enumerate(rows):
        assert abs(row.index("7.00") - head.index(("Debit", "Credit")[number % 2])) < 4


@pytest.mark.parametrize("seed", range(40))
def test_an_invoice_keeps_its_rows_and_labels_in_any_drawing_order(seed):
    dice = random.Random(seed)
    size = dice.choice([7, 8, 9, 10, 11])
    lines = [[(50, "Invoice no."), (140, "2041"), (340, "Customer no."), (440, "77")], []]
    lines += [[(50, "Item"), (340, "Net"), (420, "Tax"), (500, "Total")]]
    for _ in range(dice.randint(1, 20)):
        name = " ".join(dice.choices(["Desk", "oak", "with", "drawers", "delivered"], k=dice.randint(1, 6)))
        sums = [f"{dice.uniform(1, 10 ** dice.randint(1, 5)):,.2f}" for _ in range(3)]
        lines.append(
            [
                (50, name),
                *((x - 0.55 * size * len(each), each) for x, each in zip((360, 440, 520), sums, strict=True)),
            ]
        )
    lines += [[], [(380, "Total due"), (490, "96.00")]]
    step = size * dice.uniform(1.2, 2)
    # Cells of one row seldom share their baseline exactly.
    cells = [
        (x, 740 - step * n + dice.uniform(-0.3, 0.3), text)
        for n, line in enumerate(lines)
        for x, text in line
    ]
    dice.shuffle(cells)
    read = read_pdf(pdf(placed(*cells, size=size))).text
    assert words_by_line(read) == [" ".join(text for _, text in line).split() for line in lines if line]


def test_a_figure_stays_under_its_heading():
    assert_is_the_statement(read_pdf(pdf(placed(*reversed(STATEMENT)))).text)


def test_figures_in_close_cells_do_not_read_as_one_number():
    page = placed(
        (72, 700, "Desk"), (212, 700, "2"), (225, 700, "300.00"), (72, 686, "Van"), (212, 686, "2 500.00")
    )
    assert [re.split("  +", line) for line in read_pdf(pdf(page)).text.splitlines()] == [
        ["Desk", "2", "300.00"],
        ["Van", "2 500.00"],
    ]


@pytest.mark.parametrize(
    ("matrix", "rotate"),
    [("0 1 -1 0 750 0", 0), ("0 -1 1 0 -200 700", 0), ("-1 0 0 -1 612 792", 0), ("0 1 -1 0 750 0", 90)],
)
def test_a_table_that_lies_on_its_side_is_read_upright(matrix, rotate):
    assert_is_the_statement(read_pdf(pdf(f"{matrix} cm ".encode() + placed(*STATEMENT), rotate=rotate)).text)


def test_a_slanted_stamp_moves_no_figure_out_of_its_row():
    read = read_pdf(pdf(placed(*STATEMENT) + b"BT /F 60 Tf .7 .7 -.7 .7 200 560 Tm (PAID) Tj ET")).text
    assert_is_the_statement(read)
    assert read.endswith("[Written across the page: PAID]")


def test_columns_of_prose_are_read_one_after_the_other():
    left, right = (
        [f"The {side} column goes on with its sentence number {n} and" for n in range(30)]
        for side in ("first", "other")
    )
    cells = [(x, 720 - 12 * n, lines[n]) for n in range(30) for x, lines in ((320, right), (50, left))]
    assert read_pdf(pdf(placed(*cells))).text.split() == " ".join([*left, *right]).split()


def test_every_page_of_a_long_pdf_is_laid_out_alike(monkeypatch):
    monkeypatch.setattr(pdf_pages, "BATCH", 2)
    cells = [
        (x, 720 - 12 * n, f"The column at {x} goes on with its sentence number {n} and")
        for n in range(30)
        for x in (50, 320)
    ]
    pages = [placed(*cells), placed((212, 700, "2"), (225, 700, "300.00")), "Plain"]
    alone, order = [read_pdf(pdf(page)).text for page in pages], [2, 2, 0, 2, 0, 1, 1]
    assert read_pdf(pdf(*(pages[at] for at in order))).text == "\n\n".join(
        f"[Page {number}]\n{alone[at]}" for number, at in enumerate(order, 1)
    )


def test_an_invoice_above_two_columns_of_terms_keeps_its_rows():
    terms = [
        (x, 500 - 12 * n, f"These terms of sale at {x} go on with line number {n} and")
        for n in range(30)
        for x in (50, 320)
    ]
    read = read_pdf(pdf(placed((72, 760, "Invoice no."), (400, 760, "2041"), *STATEMENT, *terms))).text
    assert re.search(r"Invoice no\.[ |]+2041", read)
    assert all(re.search(rf"Paper{n}[ |]+7\.00[ |]+9{n}\.00", read) for n in range(6))
    assert "at 50 go on with line number 3 and These terms of sale at 50" in " ".join(read.split())


def test_a_total_above_a_column_of_prose_stays_out_of_it():
    terms = [
        (x, 700 - 12 * n, f"These terms of sale at {x} go on with line number {n} and")
        for n in range(30)
        for x in (50, 320)
    ]
    read = read_pdf(pdf(placed((440, 724, "Total due $19"), *terms))).text
    assert read.split()[:8] == ["Total", "due", "$19", "These", "terms", "of", "sale", "at"]
    assert "at 50 go on with line number 29 and These terms of sale at 320" in " ".join(read.split())


@pytest.mark.parametrize(
    "rest", [["Total due $19"], [f"The first column is longer by line {n} and" for n in range(9)]]
)
def test_a_line_below_both_columns_comes_last_unless_the_first_column_goes_on(rest):
    left, right = (
        [f"These terms of sale at {x} go on with line number {n} and" for n in range(20)] for x in (50, 320)
    )
    cells = [(x, 700 - 13 * n, lines[n]) for n in range(20) for x, lines in ((50, left), (320, right))]
    cells += [(50, 428 - 13 * n, line) for n, line in enumerate(rest)]
    order = [*left, *right, *rest] if len(rest) == 1 else [*left, *rest, *right]
    assert read_pdf(pdf(placed(*cells, size=10))).text.split() == " ".join(order).split()


def test_amounts_beside_a_column_of_prose_keep_their_labels():
    prose = [
        (x, 720 - 12 * n, f"These terms of sale at {x} go on with line number {n} and")
        for n in range(30)
        for x in (50, 320)
        if x == 50 or n > 9
    ]
    sums = [
        cell for n in range(4) for cell in ((320, 720 - 24 * n, f"Fee {n}"), (520, 720 - 24 * n, f"{n}1.50"))
    ]
    read = read_pdf(pdf(placed(*sums[::2], *prose, *sums[1::2]))).text
    assert all(re.search(rf"Fee {n}[ |]+{n}1\.50", read) for n in range(4))


@pytest.mark.parametrize("shift", [0, 0.3, 0.8])
def test_text_that_is_printed_twice_to_look_bold_is_read_once(shift):
    page = placed((72, 740, "Total"), (120, 740, "1120"), (72, 700, "Thanks"), (120 + shift, 740, "1120"))
    assert read_pdf(pdf(page)).text.split() == ["Total", "1120", "Thanks"]


@pytest.mark.parametrize(
    ("rest", "read"),
    [
        ("/F 7 Tf 4 Ts (99) Tj", "$19⁹⁹"),
        ("ET BT /F 1 Tf 7 0 0 7 90.4 744 Tm (9) Tj ET BT /F 7 Tf 94.3 744 Td (9 each) Tj", "$19⁹⁹ each"),
        ("/F 11 Tf (99) Tj", "$1999"),
        ("/F 7 Tf ( 99) Tj", "$19 99"),
        ("/F 7 Tf 4 Ts (99) Tj /F 11 Tf 0 Ts ET BT 72 754 Td (Since 1999) Tj", "Since 1999\n$19⁹⁹"),
    ],
)
def test_small_digits_do_not_join_the_number_before_them(rest, read):
    assert read_pdf(pdf(f"BT /F 11 Tf 72 740 Td ($19) Tj {rest} ET".encode())).text == read


def test_a_ligature_is_read_as_its_letters():
    writer = pypdf.PdfWriter(io.BytesIO(pdf(b"BT /F 11 Tf 72 700 Td (Of\\256ce) Tj ET")))
    # In this encoding, that character is the "fi" that typesetters join.
    font = writer.pages[0]["/Resources"]["/Font"]["/F"]
    font[pypdf.generic.NameObject("/Encoding")] = pypdf.generic.NameObject("/StandardEncoding")
    writer.write(typeset := io.BytesIO())
    assert read_pdf(typeset.getvalue()).text == "Office"


def test_arabic_that_a_browser_printed_is_not_read_backwards():
    word = "مكتب"
    # Browsers draw the letters from left to right, each inside a mark that names it.
    letters = " ".join(
        f"/Span << /ActualText <FEFF{ord(letter):04X}> >> BDC ({code}) Tj EMC"
        for code, letter in zip("abcd", reversed(word), strict=True)
    )
    page = f"BT /ReversedChars BMC /F 11 Tf 300 700 Td {letters} EMC ET".encode()
    writer = pypdf.PdfWriter(io.BytesIO(pdf(page)))
    pairs = " ".join(f"<{97 + at:X}> <{ord(letter):04X}>" for at, letter in enumerate(reversed(word)))
    (names := pypdf.generic.StreamObject()).set_data(
        f"begincmap 4 beginbfchar {pairs} endbfchar endcmap".encode()
    )
    font = writer.pages[0]["/Resources"]["/Font"]["/F"]
    font[pypdf.generic.NameObject("/ToUnicode")] = writer._add_object(names)
    writer.pages[0]["/Resources"]["/Font"][pypdf.generic.NameObject("/F")] = writer._add_object(font)
    writer.write(printed := io.BytesIO())
    result = read_pdf(printed.getvalue())
    assert (result.text, "Arabic words may be out of order (1)" in result.note) == (word, True)


def test_notes_marks_and_form_fields_are_read():
    annotations = [
        "/Subtype /FreeText /Rect [300 700 400 730] /Contents (VOID) /DA (/F 20 Tf)",
        "/Subtype /StrikeOut /Rect [70 723 160 736] /QuadPoints [70 736 160 736 70 723 160 723]",
        "/Subtype /Link /Rect [0 0 9 9] /Contents (a link)",
        "/Subtype /Widget /Rect [72 600 200 620] /FT /Tx /T (Amount) /V (12.50)",
        "/Subtype /Widget /Rect [72 560 200 580] /FT /Tx /T (Empty)",
        "/Subtype /Widget /Rect [72 500 90 520] /FT /Btn /T (Urgent) /V /Yes /AS /Yes /AP << /N << /Yes null >> >>",
        "/Subtype /Widget /Rect [72 460 90 480] /FT /Btn /T (Paid) /V /Off /AS /Off",
    ]
    assert read_pdf(pdf("Claim\nOld price\nEnd", annotations=annotations)).text.splitlines() == [
        *("Claim", "Old price", "End", "[Note: VOID]", "[Struck out: Old price]"),
        *("[Form fields]", "Amount: 12.50", "Urgent: ticked", "Paid: not ticked"),
    ]


def test_a_stamp_does_not_hide_that_a_page_is_a_scan():
    stamp = "Signed electronically. Envelope ID: 5F0C1A2B-77D1-4E0A-9C3B-0123456789AB, 31 March 2026"
    result = read_pdf(pdf("Cover", SCAN + placed((20, 780, stamp))))
    assert result.problem.startswith("has scanned pages (2).")
    assert result.text.endswith(f"{stamp}\n[This page is a scan. What it shows is not in this text.]")
    picture = Image.open(io.BytesIO(b64decode(result.pictures["2"])))
    assert (picture.height, [picture.getpixel((x, 200)) > 127 for x in (100, 1100)]) == (1568, [False, True])


def test_a_large_picture_beside_text_is_named_and_a_logo_is_not():
    prose = placed(*((72, 740 - 14 * n, "Words that fill the upper half of this page.") for n in range(20)))
    result = read_pdf(pdf(*(prose + b"%d 0 0 %d 72 72 cm /Scan Do" % (side, side) for side in (60, 350))))
    assert (result.problem, list(result.pictures)) == (None, ["2"])
    assert result.note.startswith("has pages with pictures (2).")


def test_scanned_pages_past_the_limit_on_pictures_are_named(monkeypatch):
    monkeypatch.setattr(pdf_reader, "PICTURES", 2)
    result = read_pdf(pdf(None, None, None))
    assert (list(result.pictures), result.note.endswith("sees pages 1-2.")) == (["1", "2"], True)
