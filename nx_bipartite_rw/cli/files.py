"""From a file to columns of text. DuckDB, PyArrow and Calamine do the parsing."""

import gzip
import io
import re
import sys
import zlib
from argparse import Namespace
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from ..support.extras import require


class Sheet(NamedTuple):
    """Arrow columns of text. Only Parquet knows its ``names``; else they are among the rows."""

    columns: list[Any]
    names: list[str] | None = None
    separator: str | None = None


def read_sheet(options: Namespace) -> Sheet:
    if options.skip is not None and options.skip < 0:
        raise ValueError(f"--skip {options.skip} is negative. Give the lines above the table")
    suffix = Path(options.file).suffix.lower()
    if options.file != "-" and not Path(options.file).exists():
        raise FileNotFoundError(f"there is no file {options.file!r}. Check the path")
    return {".parquet": _parquet, ".xlsx": _workbook}.get(suffix, _delimited)(options)


def _parquet(options: Namespace) -> Sheet:
    arrow = require("pyarrow", "cli")
    try:
        table = require("pyarrow.parquet", "cli").ParquetFile(options.file).read()
        # pandas stores its index last, and the labels of a matrix belong first.
        index = (table.schema.pandas_metadata or {}).get("index_columns", [])
        names = sorted(table.column_names, key=lambda x: options.incidence and x not in index)
        names = [name for name in names if not arrow.types.is_nested(table[name].type)]
        return Sheet(
            [table[name].cast(arrow.large_string()).combine_chunks() for name in names], names
        )
    except arrow.ArrowException as error:
        raise ValueError(f"{options.file} cannot be read as Parquet: {error}") from None


def _workbook(options: Namespace) -> Sheet:
    arrow, calamine = require("pyarrow", "cli"), require("python_calamine", "cli")
    try:
        book = calamine.CalamineWorkbook.from_path(options.file)
        sheets = {x: book.get_sheet_by_name(x, load_merged_cells=False) for x in book.sheet_names}
        filled = [name for name, sheet in sheets.items() if sheet.height]
        wanted = [name for name in filled if options.sheet in (None, name)]
        if len(wanted) != 1:
            raise ValueError(f"the sheets with data are {filled}. Choose one with --sheet")
        rows = sheets[wanted[0]].to_python(skip_empty_area=False)
    except calamine.CalamineError as error:
        raise ValueError(f"{options.file} cannot be read as a workbook: {error}") from None

    def text(cell: object) -> str:
        return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)

    columns = zip(*rows[options.skip :], strict=True)
    return Sheet([arrow.array(list(map(text, cells)), arrow.large_string()) for cells in columns])


def _delimited(options: Namespace) -> Sheet:
    duckdb, arrow = require("duckdb", "cli"), require("pyarrow", "cli")
    # KONECT names its edge lists out.NAME, separates by blanks and comments with %.
    konect = re.fullmatch(r"out\.(?!(csv|tsv|txt)\b).+", Path(options.file).name, re.IGNORECASE)
    separator = options.sep or (" " if konect else None)
    separator = "\t" if separator in (r"\t", "tab") else separator
    # Nothing is taken for a comment, a header or a number: ids stay text, as they were typed.
    dialect = "$path, header=false, quote='\"', escape='\"', comment=''"
    with TemporaryDirectory() as folder, duckdb.connect() as database:
        path = str(Path(folder, "table.csv"))
        _copy_as_utf8(options, path, options.comment or ("%" if konect else None), separator == " ")
        try:
            known = {"path": path} | ({"sep": separator} if separator else {})
            given = ", sep=$sep, null_padding=true" if separator else ""
            query = f"SELECT Delimiter, len(Columns) FROM sniff_csv({dialect}{given})"
            [(separator, width)] = database.execute(query, known).fetchall()
            # Every row is read, titles too, and spare columns show the rows that are too long.
            layout = {"sep": separator, "columns": {f"c{at}": "VARCHAR" for at in range(width + 8)}}
            query = (
                f"FROM read_csv({dialect}, sep=$sep, columns=$columns, auto_detect=false, "
                "null_padding=true, parallel=false)"
            )
            table = arrow.table(database.sql(query, params=known | layout))
        except duckdb.Error as error:
            found = re.split("Possible|The search space", str(error))[0].replace(path, options.file)
            raise ValueError(
                f"{' '.join(found.split())[:300]} Check the quotes and the number of cells in each "
                "row, or settle the layout with --sep or --skip"
            ) from None
    columns = [
        column.cast(arrow.large_string()).combine_chunks()
        for column in table.columns
        if column.null_count < len(column)
    ]
    return Sheet(columns, separator=separator)


def _copy_as_utf8(options: Namespace, path: str, comment: str | None, blanks: bool) -> None:
    opener: Any = gzip.open if options.file.lower().endswith(".gz") else open
    raw = sys.stdin.buffer if options.file == "-" else opener(options.file, "rb")
    encoding = options.encoding or "utf-8"
    try:
        with io.TextIOWrapper(raw, encoding) as text, open(path, "w", encoding="utf-8") as copy:
            first = text.readline().removeprefix("\ufeff")
            lines: Iterable[str] = islice(chain([first], text), options.skip, None)
            if comment:
                lines = (line for line in lines if not line.startswith(comment))
            if blanks:
                lines = (re.sub("[ \t]+", " ", line.strip()) + "\n" for line in lines)
            copy.writelines("\n" if line.isspace() else line for line in lines)
    except UnicodeError:
        raise ValueError(
            f"{options.file} is not {encoding} text. Name its encoding, such as --encoding cp1252 "
            "or --encoding utf-16"
        ) from None
    except LookupError:
        raise ValueError(f"--encoding {encoding} is unknown. Try cp1252 or utf-16") from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ValueError(f"{options.file} is damaged or not gzip: {error}") from None
