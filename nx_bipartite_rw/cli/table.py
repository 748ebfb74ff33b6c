"""Find the table in a sheet of text: its header, its ids and its numbers."""

import re
from argparse import Namespace
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..support.extras import require
from ..support.types import Array
from .files import Sheet

compute = require("pyarrow.compute", "cli")

# A number under each decimal mark, with or without marks between the thousands.
GROUPED = r"[1-9]\d{0,2}([OTHER '\x{A0}\x{202F}]\d{3})+"
PATTERN = rf"^[+-]?((\d+|{GROUPED})([MARK]\d*)?|[MARK]\d+)([eE][+-]?\d+)?$"
NUMBER = {a: PATTERN.replace("MARK", a).replace("OTHER", b) for a, b in [(".", ","), (",", ".")]}
ROWS_LOOKED_AT = 200


@dataclass
class Table:
    """Trimmed text without blank rows. An empty cell is ""."""

    names: list[str]
    columns: list[Any]
    has_header: bool
    title_rows: int
    separator: str | None
    decimal: str | None

    def __len__(self) -> int:
        return len(self.columns[0])

    def find(self, name: str) -> int:
        for same in (str.__eq__, lambda a, b: a.casefold() == b.strip().casefold()):
            found = [at for at, own in enumerate(self.names) if same(own, name)]
            if len(found) > 1:
                raise ValueError(f"several columns are named {name!r}. Give its number, from 1")
            if found:
                return found[0]
        if name.isdecimal() and 1 <= int(name) <= len(self.names):
            return int(name) - 1
        raise ValueError(f"there is no column {name!r}; the columns are {self.names}")

    def row(self, at: int) -> str:
        cells = ", ".join(column[at].as_py() for column in self.columns[:4])
        return f"row {at + 1} of the data ({cells[:80]!r})"

    def ids(self, at: int) -> Any:
        blank = _blank(self.columns[at])
        if blank.any():
            raise ValueError(
                f"{self.row(int(blank.argmax()))} has no id in column {self.names[at]!r}. Fill it "
                "in or delete the row"
            )
        return self.columns[at]

    def is_numeric(self, at: int) -> bool:
        return _mostly_numbers(self.columns[at])

    def numbers(self, columns: list[int], blank: str = "") -> Array:
        """The cells of these columns, one after another. They share one decimal mark."""
        cells = require("pyarrow", "cli").concat_arrays([self.columns[at] for at in columns])
        encoded = cells.dictionary_encode()
        codes, distinct = encoded.indices.to_numpy(), encoded.dictionary
        distinct = compute.replace_substring_regex(distinct, "^$", blank) if blank else distinct

        def refuse(code: Any, complaint: str) -> ValueError:
            column, row = divmod(int((codes == code).argmax()), len(self))
            cell = f"{distinct[int(code)].as_py()!r} in column {self.names[columns[column]]!r}"
            return ValueError(f"{self.row(row)} has {cell}, {complaint}")

        marks = [self.decimal] if self.decimal else [".", ","] if self.separator else ["."]
        fits = {mark: _matches(distinct, NUMBER[mark]) for mark in marks}
        readings = {mark: _as_floats(distinct, mark) for mark in marks if fits[mark].all()}
        if not readings:
            bad = max(fits.values(), key=np.sum).argmin()
            raise refuse(bad, "which is not a number like the others. Correct or delete it")
        usual = "," if self.separator == ";" else "."
        values = readings.get(usual, next(iter(readings.values())))
        if len(readings) > 1 and (differs := readings["."] != readings[","]).any():
            unusual = "." if usual == "," else ","
            if (doubt := differs & _matches(distinct, re.escape(unusual))).any():
                raise refuse(
                    doubt.argmax(),
                    "which could mean thousands or decimals. Say which mark is decimal: "
                    "--decimal . or --decimal ,",
                )
        if (wrong := (values < 0) | (values == np.inf)).any():
            raise refuse(wrong.argmax(), "but weights must be finite and not negative. Correct it")
        return np.asarray(values[codes])


def find_table(sheet: Sheet, options: Namespace) -> Table:
    columns = [compute.utf8_trim_whitespace(column.fill_null("")) for column in sheet.columns]
    filled: Any = np.array([~_blank(column) for column in columns], ndmin=2)
    if sheet.names is not None:
        if len(columns) < 2 or not filled.size:
            raise ValueError(f"{options.file} has no rows, or fewer than two columns")
        return Table(sheet.names, columns, True, 0, None, None)
    if not filled.any():
        raise ValueError(f"{options.file} has no rows")
    rows, used = filled.any(axis=0), filled.any(axis=1)
    columns = [
        column.take(np.flatnonzero(rows))
        for column, wanted in zip(columns, used, strict=True)
        if wanted
    ]
    filled = filled[used][:, rows]
    top = 0 if options.skip is not None else _title_rows(columns, filled, options)
    columns, filled = [column[top:] for column in columns], filled[:, top:]
    used = filled.any(axis=1)
    columns, filled = [c for c, wanted in zip(columns, used, strict=True) if wanted], filled[used]
    if len(columns) < 2:
        raise ValueError(
            f"only one column was found, starting {columns[0][0].as_py()[:60]!r}. Give all rows "
            "as many cells, or name the separator with --sep"
        )

    first = [column[0].as_py() for column in columns]
    has_header = _has_header(columns, first, options) if options.header is None else options.header
    names = [str(at + 1) for at in range(len(columns))]
    if has_header:
        columns, names = [column[1:] for column in columns], first
    table = Table(names, columns, has_header, top, sheet.separator, options.decimal)
    if not len(table):
        raise ValueError(
            f"{options.file} has the header {names} but no rows. If that is data, pass --no-header"
        )
    if has_header and not names[-1]:
        if not (
            names[0] and filled[-1, 1:].all() and (options.incidence or _counts_up(columns[0]))
        ):
            raise ValueError(
                f"{table.row(int(filled[-1, 1:].argmax()))} has more cells than the header. Quote "
                "cells that hold the separator, or settle the layout with --sep or --skip"
            )
        table.names = ["", *names[:-1]]  # R leaves out the corner
    return table


def _title_rows(columns: list[Any], filled: Array, options: Namespace) -> int:
    """The rows above the first one that is about as wide as the table."""
    named = {name.casefold() for name in (options.first, options.second, options.weight) if name}
    if named and not any(name.isdecimal() for name in named):
        for at in range(min(filled.shape[1], 50)):
            if filled[:, at].sum() > 1 and named <= {c[at].as_py().casefold() for c in columns}:
                return at
    widths = filled[:, :ROWS_LOOKED_AT].sum(axis=0)
    usual = np.sort(widths)[len(widths) // 2]
    top = int(np.argmax(widths >= (max(2, usual - 1) if options.incidence else min(2, usual))))
    # A title with a separator in it is narrower than the table, like a header without a corner.
    while (
        not options.incidence
        and widths[top] < usual
        and filled[0, top]
        and _heads_numbers(columns, top + 1)
    ):
        top += 1
    return top


def _has_header(columns: list[Any], first: list[str], options: Namespace) -> bool:
    named = [name for name in (options.first, options.second, options.weight) if name]
    if options.incidence or any(not x.isdecimal() or int(x) > len(first) for x in named):
        return True
    doubt = f"the first row, {first[:4]}, could be"
    if "weight" in map(str.casefold, first[2:]):
        return True
    if _heads_numbers(columns, 1) and not any(map(np.any, _recurrences(columns, 1))):
        raise ValueError(
            f"{doubt} a title or a header. Pass --skip with the number of lines above the "
            "header, or --header"
        )
    if _heads_numbers(columns, 0) or not first[0]:
        return True
    if any(_is_number(cell) for cell in first):
        return False
    # All is text. Ids come again further down, where the names of columns do not.
    again = _recurrences(columns, 0)
    if not any(map(np.any, again)):
        return True
    if all(map(np.any, again)) and (again[0] != again[1]).any():
        return False
    raise ValueError(f"{doubt} a header or data. Pass --header or --no-header")


def _recurrences(columns: list[Any], row: int) -> list[Array]:
    """Where, further down, each of this row's first two cells comes again."""
    return [compute.equal(x[row + 1 :], x[row]).to_numpy(False) for x in columns[:2]]


def _heads_numbers(columns: list[Any], row: int) -> bool:
    """Whether this row has only words, one of them above a column of numbers."""
    if row + 1 >= len(columns[0]) or any(_is_number(column[row].as_py()) for column in columns):
        return False
    return any(column[row].as_py() and _mostly_numbers(column[row + 1 :], 1) for column in columns)


def _mostly_numbers(column: Any, share: float = 0.9) -> bool:
    cells = [cell for cell in column[:ROWS_LOOKED_AT].to_pylist() if cell]
    return bool(cells) and sum(map(_is_number, cells)) >= share * len(cells)


def _is_number(cell: str) -> bool:
    return re.fullmatch(r"[+-]?[\d.,]*\d([eE][+-]?\d+)?", cell) is not None


def _counts_up(column: Any) -> bool:
    cells = column[:ROWS_LOOKED_AT].to_pylist()
    return bool(cells == [str(number + 1) for number in range(len(cells))])


def _blank(column: Any) -> Array:
    blank: Array = compute.equal(column, "").to_numpy(False)
    return blank


def _matches(column: Any, pattern: str) -> Array:
    matches: Array = compute.match_substring_regex(column, pattern).to_numpy(False)
    return matches


def _as_floats(column: Any, mark: str) -> Array:
    plain = compute.replace_substring_regex(column, rf"^\+|[^\d{mark}eE+-]", "")
    values: Array = compute.replace_substring(plain, ",", ".").cast("float64").to_numpy()
    return values
