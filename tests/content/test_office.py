"""Word, Excel and PowerPoint files and web pages, as their programs show them."""

import io
import zipfile
from datetime import date

import docx
import pptx
import pytest
import xlsxwriter
import xlwt
from docx.oxml import OxmlElement
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from agui_server.runtime.content.attachments import reading
from agui_server.runtime.content.attachments.readers.number_formats import formatter
from agui_server.runtime.content.attachments.readers.office import read_office
from agui_server.runtime.content.attachments.readers.web_page import text_of_html
from tests.content.files import inline, told
from tests.support.pdfs import png

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
ROW = [("Desk", "General"), (46112, "dd/mm/yyyy"), (0.75, "h:mm"), (42, "00000"), (-1234.5, ACCOUNTING)]
SHOWN = "| Desk | 31/03/2026 | 18:00 | 00042 | $(1,234.50) |"


def saved(file):
    file.save(written := io.BytesIO())
    return written.getvalue()


def xlsx(fill, **options):
    with xlsxwriter.Workbook(written := io.BytesIO(), options) as book:
        fill(book, book.add_worksheet("März"))
    return written.getvalue()


def one_row(book, sheet):
    for column, (value, code) in enumerate(ROW):
        sheet.write(2, column + 1, value, book.add_format({"num_format": code}))


def xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("März")
    for column, (value, code) in enumerate(ROW):
        sheet.write(2, column + 1, value, xlwt.easyxf(num_format_str=code))
    return saved(book)


def letter():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Northwind"
    document.sections[0].footer.paragraphs[0].text = "IBAN DE02 1203"
    document.add_heading("Offer", 1)
    price = document.add_paragraph("Only $19")
    price.add_run("99").font.superscript = True
    price.add_run("$25").font.strike = True
    document.add_comment(price.runs[0], "Too low?", author="Sales")
    document.add_paragraph("Order a_b * 3 <now>", style="List Number")
    table = document.add_table(2, 3)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Sum"
    for (row, column), text in {
        (0, 2): "96.00",
        (1, 0): "Desk",
        (1, 1): "oak\nwaxed",
        (1, 2): "80.00",
    }.items():
        table.cell(row, column).text = text
    return saved(document)


def deck():
    slides = (presentation := pptx.Presentation()).slides
    first, _, last = (slides.add_slide(presentation.slide_layouts[5]) for _ in range(3))
    first.shapes.title.text, last.shapes.title.text = "Plan", "Spare"
    first.notes_slide.notes_text_frame.text = "Speak up"
    table = first.shapes.add_table(1, 2, 0, 3_000_000, 900, 900).table
    table.cell(0, 0).text, table.cell(0, 1).text = "Q1", "12"
    last.element.set("show", "0")
    return saved(presentation)


@pytest.mark.parametrize(
    ("make", "media_type", "lines"),
    [
        (lambda: xlsx(one_row), "spreadsheetml.sheet", ["[Sheet: März]", SHOWN]),
        (xls, "ms-excel", ["[Sheet: März]", SHOWN]),
        (
            letter,
            "wordprocessingml.document",
            [
                *("Northwind", "# Offer", "Only $19⁹⁹ [Struck out: $25]", "1. Order a_b * 3 <now>"),
                *("| Sum | | 96.00 |", "| Desk | oak<br>waxed | 80.00 |"),
                *("Comment (Sales):", "Too low?", "IBAN DE02 1203"),
            ],
        ),
        (
            deck,
            "presentationml.presentation",
            [
                "[Slide 1]",
                "## Plan",
                "| Q1 | 12 |",
                "[Speaker's notes: Speak up]",
                "",
                "[Slide 3, hidden]",
                "## Spare",
            ],
        ),
    ],
    ids=["xlsx", "xls", "docx", "pptx"],
)
async def test_an_office_file_reaches_the_model_as_it_is_shown(serve, model, make, media_type, lines):
    run = await (await serve(model)).say([inline(make(), "download")])
    (file,) = told(model.requests[0])
    assert (file["text"].splitlines(), run.notices) == (lines, [])
    assert file["mimeType"].endswith(media_type)


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (4006381333931, "General", "4006381333931"),
        (2.675, "0.00", "2.68"),
        (999.999, "#,##0.00", "1,000.00"),
        (0.5, "#,##0.00", "0.50"),
        (0.5, "#.##", ".5"),
        (-1234.5, '"$"#,##0.00', "-$1,234.50"),
        (-1234.5, "#,##0.00\\ [$€-407];\\-#,##0.00\\ [$€-407]", "-1,234.50 €"),
        (-5, "0.00;[Red]0.00", "-5.00"),
        (-5, '0.00 "Dr";0.00 "Cr"', "5.00 Cr"),
        (-5, '0 "Pfund-Sterling";[Red]0 "Pfund-Sterling"', "-5 Pfund-Sterling"),
        (-5, '"$"0.00;[Red]0.0', "-5.0"),
        (-5, '[>=1000]0,"K";0', "-5"),
        (0, ACCOUNTING, "$-"),
        (0.075, "0.0%", "7.5%"),
        (1234567, '#,##0.0,,"M"', "1.2M"),
        (1234567, '[>=1000000]0.0,,"M";[>=1000]0,"K";0', "1.2M"),
        (1500, '[>=1000000]0.0,,"M";[>=1000]0,"K";0', "2K"),
        (5551234567, "(000) 000-0000", "(555) 123-4567"),
        (612345678, "00\\.00\\.00\\.00\\.00", "06.12.34.56.78"),
        (3, '0 "days"', "3 days"),
        (3, 'General" kg"', "3 kg"),
        (3, "0.00 EUR", "3.00 EUR"),
        (3, "0.00 USD", "3.00 USD"),
        (2.5, "# ?/?", "2 1/2"),
        (12345.678, "0.00E+00", "1.23E+04"),
        (46112.5, "[$-409]dddd, mmmm d, yyyy h:mm AM/PM;@", "Tuesday, March 31, 2026 12:00 PM"),
        (46112, "DD.MM.YY", "31.03.26"),
        (46112, 'yyyy"年"m"月"d"日"', "2026年3月31日"),
        (1.5, "[h]:mm", "36:00"),
        (61.25 / 86_400, "mm:ss.00", "01:01.25"),
        (12345678000195, r"00\.000\.000\/0000\-00", "12.345.678/0001-95"),
        (20260042, '0000"/"0000', "2026/0042"),
        (1234.5, "CHF #,##0.00", "CHF 1,234.50"),
        (1234.5, "Rs. #,##0.00", "Rs. 1,234.50"),
        (1234, "#,##0.--", "1,234.--"),
        (-1e-13, "0.00", "0.00"),
        (500, ";;;", "500 [hidden by its format]"),
        (-5, "(0);0", "5"),
        (-5, "[<0](0);0", "(5)"),
        (2.5, '#\\ ?/?" in"', "2 1/2 in"),
        (1500, '0.0E+00" m"', "1.5E+03 m"),
        (-18198, "yyyy-mm-dd", "1850-03-04"),
        (-0.25, "[h]:mm", "-6:00"),
        (46112, '[$-411]ggge"年"m"月"d"日"(aaa)', "2026年3月31日(Tue)"),
        (46112, "d/m/bbbb", "31/3/2026"),
        (0, "dd/mm/yy", "00/01/00"),
        (1234567.891, "hh:mm:ss.0", "21:23:02.4"),
        (1e12, "yyyy-mm-dd", "1000000000000"),
    ],
)
def test_a_number_is_shown_as_its_format_says(value, code, shown):
    assert formatter(164, {164: code}, False)(value) == shown


@pytest.mark.parametrize("options", [{}, {"date_1904": True}, {"constant_memory": True}], ids=str)
def test_a_workbook_marks_what_is_hidden_and_keeps_empty_cells_in_place(options):
    def fill(book, sheet):
        sheet.set_column("C:C", options={"hidden": True})
        sheet.write_row("A1", ["Item", "Day", "Cost", "Paid"])
        sheet.write_row("A2", ["a|b\nc", None, 3, True])
        sheet.write_comment("A2", "Check")
        sheet.set_row(2, options={"hidden": True})
        sheet.write_rich_string("A3", "Old ", book.add_format({"bold": True}), "desk")
        sheet.write("B3", 46112 - 1462 * ("date_1904" in options), book.add_format({"num_format": 14}))
        sheet.write_formula("C3", "=1/0", value="#DIV/0!")
        rates = book.add_worksheet("Rates")
        rates.write_formula("XFD9", "=1+2", value=3)
        rates.hide()

    assert read_office(xlsx(fill, **options), "xlsx").text.splitlines() == [
        "[Sheet: März]",
        "| Item | Day | Cost [hidden column] | Paid |",
        "| a\\|b<br>c [Note: Check] |  | 3 | TRUE |",
        "| Old desk [hidden row] | 2026-03-31 | #DIV/0! |  |",
        *("", "[Sheet, hidden: Rates]", "| 3 |"),
    ]


def test_a_formula_without_a_result_and_a_picture_are_named():
    def fill(_, sheet):
        sheet.write_formula("A1", "=SUM(B1:B9)", value="")
        sheet.insert_image("B2", "a.png", {"image_data": io.BytesIO(png())})

    result = read_office(xlsx(fill), "xlsx")
    assert "[not calculated: =SUM(B1:B9)]" in result.text
    assert ("results were not saved" in result.problem, "has pictures" in result.note) == (True, True)


def test_the_zero_that_a_program_saves_for_every_formula_is_not_taken_for_its_result():
    written = xlsx(lambda _, sheet: sheet.write_row("A1", [0, 16, "=A1+B1"]))
    assert read_office(written, "xlsx").text.endswith("| 0 | 16 | [not calculated: =A1+B1] |")
    with zipfile.ZipFile(io.BytesIO(written)) as old, zipfile.ZipFile(calculated := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b' fullCalcOnLoad="1"', b""))
    assert read_office(calculated.getvalue(), "xlsx").text.endswith("| 0 | 16 | 0 |")


def test_a_merged_amount_is_given_once_and_a_struck_out_cell_is_marked():
    def fill(book, sheet):
        sheet.write("A1", "Desk")
        sheet.write("A2", "Chair", book.add_format({"font_strikeout": True}))
        sheet.merge_range("B1:B2", 96)

    sheet = (old := xlwt.Workbook()).add_sheet("März")
    sheet.write(0, 0, "Desk")
    sheet.write(1, 0, "Chair", xlwt.easyxf("font: struck_out on"))
    sheet.write_merge(0, 1, 1, 1, 96)
    shown = "[Sheet: März]\n| Desk | 96 |\n| [Struck out: Chair] | [same cell as above] |"
    assert read_office(xlsx(fill), "xlsx").text == read_office(saved(old), "xls").text == shown


def test_tabs_in_a_document_keep_figures_apart():
    line = (document := docx.Document()).add_paragraph("Desk\t2\t300.00")
    line.add_run().element.append(OxmlElement("w:ptab"))
    line.add_run("600.00")
    assert read_office(saved(document), "docx").text == "Desk  2  300.00  600.00"


def test_a_chart_keeps_its_dates_its_percentages_and_its_gaps():
    data = CategoryChartData(number_format="0%")
    data.categories = [date(2026, month, 1) for month in (1, 2, 3)]
    data.add_series("Share", [0.1, None, 0.3])
    slide = (presentation := pptx.Presentation()).slides.add_slide(presentation.slide_layouts[6])
    slide.shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 900, 900, data)
    assert read_office(saved(presentation), "pptx").text.splitlines()[1:] == [
        "Categories: 2026-01-01, 2026-02-01, 2026-03-01",
        "Share: 10%, [none], 30%",
    ]


def bomb():
    with zipfile.ZipFile(written := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        archive.writestr("word/document.xml", bytes(30 * 2**20))
    return written.getvalue()


def diagonal(_, sheet):
    for at in range(2_000):
        sheet.write(at, at, 1)


@pytest.mark.parametrize(
    ("make", "name", "cause"),
    [
        (bomb, "a.docx", "unpacks to 30 MB"),
        (lambda: letter()[:9_000], "a.docx", "is a broken DOCX file"),
        (lambda: xls()[:3_000], "a.xls", "is a broken XLS file"),
        (
            lambda: xls().replace(
                "Workbook\0".encode("utf-16-le") + bytes(16), "EncryptedPackage\0".encode("utf-16-le")
            ),
            "a.xlsx",
            "is an encrypted Office file",
        ),
        (lambda: xlsx(diagonal), "a.xlsx", "has more than 10,000,000 characters"),
        (lambda: xlsx(lambda *_: None), "a.xlsx", "has no text"),
    ],
    ids=["bomb", "cut", "cut xls", "encrypted", "sparse", "empty"],
)
async def test_an_unreadable_office_file_is_named_with_its_cause(make, name, cause):
    found = await reading.read(make(), name)
    assert (found.text, found.problem[: len(cause)]) == ("", cause)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (
            "<title>t</title><style>p{}</style><p>One\n two<p>Caf&eacute;<br>x<script>a<b</script>",
            "One two\nCafé\nx",
        ),
        ("<p hidden>a<p style='display: none'>b</p><p>c", "c"),
        (
            "<table><tr><th rowspan=2>A<th colspan=2>B<th>C<tr><td>1<td><td>3<tr><td>x<td>y<td>z</table>",
            "| A | B | | C |\n| [same cell as above] | 1 | | 3 |\n| x | y | z | |",
        ),
        ("<table><tr><td>Hello<td><table><tr><td>Total<td>96</table></table>", "Hello\n| Total | 96 |"),
        ("<table><tr><td>a<td>1</tr>Stray<p>words</p></table>", "Stray\nwords\n| a | 1 |"),
        ("<ol start=3><li>a<ul><li>b</ul><li>c</ol>", "3. a\n  - b\n4. c"),
        ("<ul><div>Not an item</div><li>a</ul>", "- a\nNot an item"),
        ("<pre>if a:\n    b</pre>", "if a:\n    b"),
        ("$19<sup>99</sup> <a href='https://shop.example/'>Shop</a>", "$19⁹⁹ Shop (https://shop.example/)"),
        (
            "<input value=12><input type=checkbox checked>Paid<select><option>a<option selected>b</select>",
            "12 [x] Paid b",
        ),
        ("19<sub>99</sub>, 1<b>9</b>, 19<span class=cents>99</span>", "19₉₉, 19, 19  99"),
        ("<p style='display: flex'><b>2</b><b>300</b>", "2  300"),
        ("<font>" * 5_000 + "deep", "deep"),
    ],
    ids=lambda value: value[:20],
)
def test_a_web_page_is_read_as_a_browser_shows_it(source, text):
    assert text_of_html(source) == text
