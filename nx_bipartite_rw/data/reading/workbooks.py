"""Spreadsheets, which Calamine reads."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

import numpy as np

from ...support.extras import require
from ..guesses import SAMPLE
from ..option_names import option
from .options import Options
from .sheets import Row, Sheet


def read_workbook(content: bytes, options: Options) -> Sheet:
    calamine = require("python_calamine", "cli")
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        shown = calamine.SheetVisibleEnum.Visible
        names = [
            x.name for x in book.sheets_metadata if x.visible == shown or x.name == options.sheet
        ]
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in names}
        filled = [name for name, sheet in sheets.items() if sheet.height]
        wanted = [name for name in filled if options.sheet in (None, name)]
        # A sheet of one column, such as a note to the reader, holds no links.
        wanted = [name for name in wanted if sheets[name].width > 1] or wanted
        if not filled:
            raise ValueError(f"{options.path} has no rows")
        if len(wanted) != 1:
            raise ValueError(f"the sheets with data are {filled}. Choose with {option('sheet')}")
        grid = sheets[wanted[0]].to_python(skip_empty_area=False, preserve_errors=True)
    except calamine.CalamineError as error:
        raise ValueError(f"{options.path} cannot be read as a workbook: {error}") from None

    faults = {
        (line, at): f"cell {_letters(at)}{line} holds the error {cell.value}"
        for line, cells in enumerate(grid, 1)
        for at, cell in enumerate(cells)
        if isinstance(cell, calamine.CellError)
    }
    texts = [[_text(cell) for cell in cells] for cells in grid]
    column = {_letters(at): at for at in range(len(grid[0]))}
    for letters, line in _uncomputed(content, wanted[0]):
        fault = f"cell {letters}{line} holds a formula without a stored value"
        if letters not in column or line > len(grid):
            raise ValueError(f"{fault}. Open the file in a spreadsheet and save it")
        faults[line, column[letters]], texts[line - 1][column[letters]] = fault, "0"
    rows = [Row(line, cells) for line, cells in enumerate(texts, 1) if any(cells)]
    rows = [row for row in rows if row.line > (options.skip or 0)]
    if options.comment:
        rows = [row for row in rows if not row.cells[0].startswith(options.comment)]
    numbers = [[x if isinstance(x, int | float) else np.nan for x in cells] for cells in grid]
    return Sheet(
        rows[:SAMPLE],
        lambda _: [rows[SAMPLE:]],
        f"sheet {wanted[0]!r}",
        unit="row",
        numbers=np.array(numbers, float),
        faults=faults,
    )


def _text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return (
        str(cell).upper() if isinstance(cell, bool) else str(getattr(cell, "value", cell)).strip()
    )


def _letters(at: int) -> str:
    return (_letters(at // 26 - 1) if at >= 26 else "") + chr(ord("A") + at % 26)


def _uncomputed(content: bytes, sheet: str) -> Iterator[tuple[str, int]]:
    """An xlsx sheet's formulas that were never run. Calamine reads them as blank or 0."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        entry = next(x for x in book.iterfind(".//{*}sheet") if x.get("name") == sheet)
        link = next(value for key, value in entry.items() if key.endswith("}id"))
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        target = next(x.attrib["Target"] for x in links if x.get("Id") == link)
        xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    if not re.search(rb"<(\w+:)?f[ >/]", xml):
        return
    # Libraries that write formulas store nothing or 0, and ask for a calculation on loading.
    pending = book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
    for cell in ElementTree.fromstring(xml).iterfind(".//{*}c[{*}f]"):
        value = cell.findtext("{*}v")
        missing = (not value and cell.get("t") != "str") or (pending and value == "0")
        if missing and (address := re.fullmatch(r"([A-Z]+)(\d+)", cell.get("r", ""))):
            yield address[1], int(address[2])
