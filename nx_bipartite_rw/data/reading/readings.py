"""What a file does not declare. Each answer needs evidence for it and none against."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from statistics import median_high

from ..option_names import option
from .column_names import COLUMN_NAME, PAIR_OF_NAMES
from .options import Options
from .sheets import Row

COMMENT = re.compile(r"[#%]([#%\s]|[^,;|\t]*$)")  # but #tag,user is a row
DECIMAL_COMMAS = re.compile(r"[^,;]*;[^,;]*(;([^,;]*|[\d.]+,\d+))+")  # a;x;0,5
FEWEST_TO_COMPARE = 10  # rows


def separator_of(lines: Sequence[str], suffix: str, options: Options) -> str:
    """The mark that splits the most lines."""
    lines = [line[:10_000] for line in lines[:200]]

    def lines_split(mark: str) -> int:
        if mark == "::":
            return sum(mark in line for line in lines)
        rows = (next(csv.reader([x.strip(" \r\n")], delimiter=mark)) for x in lines)
        return sum(len(row) > 1 for row in rows)

    found = {mark: lines_split(mark) for mark in ("\t", "::", ",", ";", "|")}
    found[" "] = sum(
        len(x) > 1 and all(map(is_number, x)) for x in map(str.split, lines)
    )  # 1 7 0,5
    best = [mark for mark, count in found.items() if count == max(found.values())]
    if found["\t"] and (suffix in (".tsv", ".tab") or "\t" in best):
        return "\t"
    if found[best[0]] < (1 if options.lists else len(lines) / 2):
        return {".csv": ",", ".tsv": "\t"}.get(suffix, " ")
    if best == [",", ";"] and all(DECIMAL_COMMAS.fullmatch(x.strip()) for x in lines if "," in x):
        return ";"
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
        named = unlike or PAIR_OF_NAMES.fullmatch(",".join(cells[:2]))
        return True if named or _only_of_its_kind(cells[:2], [x[:2] for x in below]) else None
    twin = [row[:2] == cells[:2] for row in below if set(row[:2]) & set(cells[:2])]
    repeated = twin and all(twin) and not re.search(r"\d", "".join(cells[:2]))
    numbered = cells[:2] == ["0", "1"] and (others or cells[2:3] == ["2"])  # as pandas names them
    settled = not others or any(map(is_number, cells))
    return False if settled and not (unlike or repeated or numbered) else None


def _stands_out(cell: str, column: Sequence[str]) -> bool:
    """Whether it is a word above numbers, or lacks the digits or the letter case of every cell."""
    digit, _, capital = _traits(cell)
    by_case = all(x[0].isupper() != capital for x in column)
    unlike = mostly_numbers(column) or by_case or (not digit and all(_traits(x)[0] for x in column))
    return bool(column) and not is_number(cell) and unlike


def _only_of_its_kind(ids: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether no row that also shares no id has its traits, and few others could say so.

    If one row in n is alone in this way, a row of data comes first and is that one with chance 1/n.
    """
    times = Counter(x for row in below for x in row)
    kinds = Counter(tuple(map(_traits, row)) for row in below if all(times[x] == 1 for x in row))
    alone = sum(count == 1 for count in kinds.values())
    enough = len(below) >= FEWEST_TO_COMPARE or (len(below) > 3 and 1 not in times.values())
    return enough and not kinds[tuple(map(_traits, ids))] and 100 * alone <= len(below)


def _traits(cell: str) -> tuple[bool, bool, bool]:
    return bool(re.search(r"\d", cell)), bool(re.search(r"\W", cell)), cell[:1].isupper()


def shape(cell: str) -> str:
    return "0" if is_number(cell) else re.sub(r"\d+", "0", cell)


def is_number(cell: str) -> bool:
    return re.fullmatch(r"[+-]?[\d.,]*\d([eE][+-]?\d+)?|(?i:true|false)", cell) is not None


def mostly_numbers(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return bool(filled) and sum(map(is_number, filled)) >= 0.9 * len(filled)


def counts_up(cells: Sequence[str]) -> bool:
    return any(list(cells) == [str(at + start) for at in range(len(cells))] for start in (0, 1))
