"""What a file does not declare. Each answer needs evidence for it and none against."""

import csv
import re
from collections.abc import Callable, Sequence
from statistics import median_high

from ..option_names import option
from .options import Options
from .sheets import Row

COMMENT = re.compile(r"[#%]([#%\s]|[^,;|\t]*$)")  # but #tag,user is a row
COLUMN_NAME = re.compile(
    r"(.*[ _.-])?(source|target|from|to|src|dst|node|id|name|label|user|item|who|what|person|"
    r"member|actor|author|paper|doc|document|word|keyword|term|tag|group|event|film|movie|title|"
    r"country|product|customer|order|plant|pollinator|host|species|site|gene|row|col|column|left|"
    r"right|sender|receiver|count|value|rating|weight|type|category|date|time|year)s?(_?id)?\d?",
    re.IGNORECASE,
)
TRAITS: Sequence[Callable[[str], object]]
TRAITS = re.compile(r"\d").search, re.compile(r"\W").search, lambda cell: cell[0].isupper()


def separator_of(lines: Sequence[str], suffix: str, options: Options) -> str:
    """The mark that splits the most lines."""
    lines = [line[:10_000] for line in lines[:200]]

    def lines_split(mark: str) -> int:
        if mark == "::":
            return sum(mark in line for line in lines)
        rows = (next(csv.reader([x.strip(" \r\n")], delimiter=mark)) for x in lines)
        return sum(len(row) > 1 for row in rows)

    found = {mark: lines_split(mark) for mark in ("\t", "::", ",", ";", "|")}
    best = [mark for mark, count in found.items() if count == max(found.values())]
    if found["\t"] and (suffix in (".tsv", ".tab") or "\t" in best):
        return "\t"
    if found[best[0]] < (1 if options.lists else len(lines) / 2):
        return {".csv": ",", ".tsv": "\t"}.get(suffix, " ")
    if len(best) > 1 and lines:
        raise ValueError(f"any of {best} could separate the cells. Say which with {option('sep')}")
    return best[0]


def title_rows(rows: Sequence[Row]) -> int:
    """The rows above the first that is about as wide and as full as most."""
    extent = median_high(row.extent for row in rows)
    filled = median_high(sum(map(bool, row.cells)) for row in rows)
    for at, row in enumerate(rows):
        if row.extent >= extent and sum(map(bool, row.cells)) >= max(min(2, filled), filled - 1):
            return at
    return 0


def is_header(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool | None:
    """Whether a row is unlike those below it, or like them. None is doubt."""
    columns = [[x[at] for x in below if len(x) > at and x[at]] for at in range(len(cells))]
    ids = {cell for column in columns[:2] for cell in column}
    alike = [
        bool(cell) and ((at < 2 and cell in ids) or shape(cell) in map(shape, column))
        for at, (cell, column) in enumerate(zip(cells, columns, strict=True))
    ]
    others = [(x, y) for x, y, same in zip(cells, columns, alike, strict=True) if x and not same]
    unlike = any(COLUMN_NAME.fullmatch(x) or _stands_out(x, y) for x, y in others)
    if "weight" in map(str.casefold, cells[2:]) or (not cells[0] and counts_up(columns[0])):
        return True
    if not any(alike):
        return True if unlike or re.fullmatch("ab|ij|u[ivx]|xy", "".join(cells).lower()) else None
    twin = [row[:2] == cells[:2] for row in below if set(row[:2]) & set(cells[:2])]
    repeated = twin and all(twin) and not re.search(r"\d", "".join(cells[:2]))
    numbered = cells[:2] == ["0", "1"] and (others or cells[2:3] == ["2"])  # as pandas names them
    settled = not others or any(map(is_number, cells))
    return False if settled and not (unlike or repeated or numbered) else None


def _stands_out(cell: str, column: Sequence[str]) -> bool:
    """Whether it lacks the digits, the spaces or the letter case of nearly all the column."""
    if not column or is_number(cell):
        return False
    shares = [sum(bool(has(x)) for x in column) / len(column) for has in TRAITS]
    lacking = any(share >= 0.9 and not has(cell) for has, share in zip(TRAITS, shares, strict=True))
    wordy = mostly_numbers(column) or (cell[0].isupper() and not shares[2])
    return lacking or wordy


def shape(cell: str) -> str:
    return "0" if is_number(cell) else re.sub(r"\d+", "0", cell)


def is_number(cell: str) -> bool:
    return re.fullmatch(r"[+-]?[\d.,]*\d([eE][+-]?\d+)?|(?i:true|false)", cell) is not None


def mostly_numbers(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return bool(filled) and sum(map(is_number, filled)) >= 0.9 * len(filled)


def counts_up(cells: Sequence[str]) -> bool:
    return any(list(cells) == [str(at + start) for at in range(len(cells))] for start in (0, 1))
