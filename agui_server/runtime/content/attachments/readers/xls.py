"""Reads a workbook in Excel's format from before 2007."""

import io

import xlrd

from .number_formats import formatter
from .result import ENCRYPTED, Result, Unreadable
from .sheets import STRUCK, Sheet, workbook_text


def read_xls(data: bytes) -> Result:
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise Unreadable(ENCRYPTED.format("workbook")) from None
        raise
    codes = {key: each.format_str for key, each in book.format_map.items()}
    styles = [formatter(style.format_key, codes, bool(book.datemode)) for style in book.xf_list]

    struck = {
        index for index, style in enumerate(book.xf_list) if book.font_list[style.font_index].struck_out
    }

    def shown(cell: xlrd.sheet.Cell) -> str:
        text = written(cell)
        return STRUCK.format(text) if text and cell.xf_index in struck else text

    def written(cell: xlrd.sheet.Cell) -> str:
        if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
            return styles[int(cell.xf_index)](cell.value)
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return "TRUE" if cell.value else "FALSE"
        return str(xlrd.error_text_from_code[cell.value] if cell.ctype == xlrd.XL_CELL_ERROR else cell.value)

    sheets = []
    for each in book.sheets():
        sheet = Sheet(each.name, hidden=bool(each.visibility))
        for number, row in enumerate(each.get_rows()):
            sheet.rows[number] = {column: text for column, cell in enumerate(row) if (text := shown(cell))}
        for top, end, column, _ in each.merged_cells:
            sheet.merge(top, end - 1, column)
        sheet.hidden_rows = {number for number, row in each.rowinfo_map.items() if row.hidden}
        sheet.hidden_columns = {number for number, column in each.colinfo_map.items() if column.hidden}
        for (number, column), note in each.cell_note_map.items():
            sheet.remark(number, column, f"Note: {note.text}")
        sheets.append(sheet)
    return Result(workbook_text(sheets))
