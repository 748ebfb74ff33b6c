"""A table from a file: its rows have line numbers, and its text may spell ids and numbers."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any
from unicodedata import normalize

import numpy as np

from ...support.extras import require
from ...support.types import Array
from ..guesses import SAMPLE
from ..tables import Ids, Several, Table, as_list, encode
from .numbers import NotAWeight, parse_weights
from .sheets import Sheet
from .short_ids import encode_short


def spelling(label: Any) -> str:
    """The same for ids that differ only in how an accent or a space is encoded."""
    return normalize("NFC", str(label)).replace("\xa0", " ").replace("\u202f", " ")


@dataclass
class FileTable(Table):
    """Arrow columns. They are text if there is a ``sheet``, and else have Parquet's types."""

    lines: Sequence[Sequence[int]] = ()
    sheet: Sheet | None = None
    left: int = 0  # the sheet's columns before the table
    has_header: bool = True
    decimal: str | None = None
    notes: tuple[str, ...] = ()

    def find(self, name: Hashable) -> int:
        """By name, in any letter case, or by number from 1."""
        text = str(name).strip()
        for same in (str.__eq__, lambda a, b: spelling(a).casefold() == spelling(b).casefold()):
            found = [at for at, own in enumerate(self.names) if same(own, text)]
            if len(found) > 1:
                raise ValueError(f"several columns are named {name!r}. Give its number, from 1")
            if found:
                return found[0]
        if text.isdecimal() and 1 <= int(text) <= len(self.names):
            return int(text) - 1
        raise ValueError(f"there is no column {name!r}; the columns are {self.names[:50]}")

    def place(self, row: int) -> str:
        if self.sheet is None:
            return f"row {row + 1}"
        for lines in self.lines:
            if row < len(lines):
                break
            row -= len(lines)
        return f"{self.sheet.unit} {lines[row]}"

    def sample(self, at: int) -> list[str]:
        return ["" if x is None else str(x).strip() for x in as_list(self.columns[at][:SAMPLE])]

    def ids(self, at: int) -> Ids:
        self.check_faults([at], None)
        column = self.columns[at]
        is_text = self.sheet is not None and not isinstance(column, list)
        ids = (encode_short(column) if is_text else None) or encode(column)
        kinds = set(map(type, ids.labels))
        if kinds <= {int, Several}:
            return ids
        if kinds == {str}:
            labels = list(map(str.strip, ids.labels))
        else:
            labels = list(map(_as_label, ids.labels))
        return self.same_ids(ids if labels == ids.labels else ids.renamed(labels))

    def same_ids(self, ids: Ids) -> Ids:
        """The first spelling of each id stands for all."""
        if set(map(type, ids.labels)) != {str} or "".join(ids.labels).isascii():
            return ids
        first: dict[str, str] = {}
        return ids.renamed([first.setdefault(spelling(label), label) for label in ids.labels])

    def weights(self, columns: Sequence[int], rows: Array | None, blank: bool = False) -> Array:
        arrow = require("pyarrow", "cli")
        self.check_faults(columns, rows)
        parts = [self.columns[at] for at in columns]
        if not any("string" in str(part.type) for part in parts):
            if blank:
                parts = [
                    x.cast("float64", safe=False).fill_null(0) if x.null_count else x for x in parts
                ]
            found = [self._numbers(x, at, rows) for x, at in zip(parts, columns, strict=True)]
            return np.array(found, ndmin=2)
        rows = np.arange(len(self)) if rows is None and self._typed() else rows
        if self.sheet is None:
            parts = [part.cast(arrow.string()).fill_null("") for part in parts]
        parts = parts if rows is None else [part.take(rows) for part in parts]
        text = arrow.chunked_array(chain.from_iterable(x.chunks for x in parts), arrow.string())
        values, unknown = np.zeros(len(text)), None
        if self.sheet is not None and self._typed():
            values = self.sheet.numbers[np.ix_(self._lines()[rows] - 1, np.add(columns, self.left))]
            values = values.T.ravel()
            unknown = np.flatnonzero(~(values >= 0))
            text = text.take(unknown)
        try:
            separator = self.sheet.separator if self.sheet else None
            parsed = parse_weights(text, self.decimal, separator, blank)
        except NotAWeight as error:
            at, cell, complaint = error.args
            column, row = divmod(at if unknown is None else unknown[at], len(parts[0]))
            raise ValueError(
                f"{self.place(row if rows is None else rows[row])} has {cell!r} in column "
                f"{self.names[columns[column]]!r}, {complaint}"
            ) from None
        values[slice(None) if unknown is None else unknown] = parsed
        return values.reshape(len(columns), -1)

    def _typed(self) -> bool:
        return self.sheet is not None and self.sheet.numbers is not None

    def _lines(self) -> Array:
        return np.concatenate(self.lines)

    def check_faults(self, columns: Sequence[int], rows: Array | None) -> None:
        """Refuse a workbook's cells without a value, where they would be used."""
        if self.sheet is not None and self.sheet.faults:
            lines = set(self._lines()[slice(None) if rows is None else rows].tolist())
            for (line, at), fault in sorted(self.sheet.faults.items()):
                if line in lines and at - self.left in columns:
                    raise ValueError(f"{fault}. Correct it in the spreadsheet and save it")


def _as_label(cell: Any) -> Any:
    """What every output format can hold: a date or a UUID becomes its text."""
    if cell is None or isinstance(cell, int | float | Several):
        return cell
    return cell.hex() if isinstance(cell, bytes) else str(cell).strip()
