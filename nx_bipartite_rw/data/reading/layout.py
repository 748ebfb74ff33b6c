"""Find the table in a sheet, and account for every row."""

from collections.abc import Sequence
from itertools import chain
from statistics import median_low
from typing import Any

from ...support.extras import require
from ..option_names import either, option
from .column_names import COLUMN_NAME, PAIR_OF_NAMES
from .file_table import FileTable
from .options import Options
from .readings import counts_up, is_header, is_number, mostly_numbers, title_rows
from .sheets import Block, Row, Sheet


def find_table(sheet: Sheet, options: Options) -> FileTable:
    if not sheet.head:
        raise ValueError(f"{options.path} has no rows")
    if options.lists:
        return _lists(sheet, options)
    top = _top(sheet, options)
    rows = sheet.head[top:]
    left = min(next(at for at, cell in enumerate(row.cells) if cell) for row in rows)
    names, rows = _header(sheet, rows, left, options)
    if top and names is None and options.header is None:
        raise ValueError(
            f"{_show(sheet, sheet.head[0])} is shorter than the rows below it. If it is data, pass "
            f"{option('header', False)}; if it is a title, {option('skip', rows[0].line - 1)}; "
            f"for a list on each line, {option('lists', True)}"
        )
    if not rows:
        raise ValueError(
            f"{options.path} has the header {names} but no rows. If that is data, pass "
            f"{option('header', False)}"
        )
    usual = median_low(len(row.cells) for row in rows)
    right = left + len(names) if names else max(x.extent for x in rows if len(x.cells) <= usual)
    if right - left < 2:
        raise ValueError(
            f"only one column was found, starting {rows[0].cells[left][:60]!r}. Name the separator "
            f"with {option('sep')}, or for a list on each line pass {option('lists', True)}"
        )
    # Some leave out a row's last cells when they are blank. One such row is more likely damaged.
    short = sum(len(row.cells) < right for row in rows)
    ragged = short >= max(2, len(rows) / 20) and not any("0" in row.cells[2:] for row in rows)
    frame = _Frame(sheet, left, right, ragged and names is not None, names is not None)
    blocks = [frame.block(part) for part in chain([rows], sheet.rest(usual)) if part]
    arrow = require("pyarrow", "cli")
    arrow.default_memory_pool().release_unused()
    columns = [arrow.chunked_array([x[at] for x, _ in blocks]) for at in range(right - left)]
    numbered = [str(at + 1) for at in range(right - left)]
    konect = (
        ["source", "target", "weight", *numbered[3:]][: right - left] if sheet.declared else None
    )
    notes = [sheet.note, *[f"{top} title row(s) left out"] * bool(top)]
    notes += ["no header"] * (not (names or konect)) + ["short rows end in blanks"] * frame.ragged
    return FileTable(
        names or konect or numbered,
        columns,
        lines=[lines for _, lines in blocks],
        sheet=sheet,
        left=left,
        has_header=bool(names or konect),
        decimal=options.decimal,
        notes=tuple(notes),
    )


def _show(sheet: Sheet, row: Row) -> str:
    return f"{sheet.unit} {row.line} ({', '.join(row.cells[: row.extent])[:60]!r})"


def _top(sheet: Sheet, options: Options) -> int:
    """The number of title rows."""
    rows = sheet.head
    if options.skip is not None or sheet.declared:
        return 0
    for at, row in enumerate(rows[:50]):
        if sum(map(bool, row.cells)) > 1 and _has_the_names(row.cells, options):
            return at
    top = title_rows(rows)
    if top and _lacks_corner(rows[top - 1 :], options):
        return top - 1
    # A title needs a header below it. Unless that is seen, it must plainly be no row.
    plain = options.header is None or (options.header and all(x.extent == 1 for x in rows[:top]))
    return top if plain else 0


def _has_the_names(cells: Sequence[str], options: Options) -> bool:
    named = {str(name).strip().casefold() for name in options.named()}
    words = {name for name in named if not name.isdecimal() or int(name) > len(cells)}
    return bool(words) and words <= {cell.casefold() for cell in cells}


def _lacks_corner(rows: Sequence[Row], options: Options) -> bool:
    """R writes no name above its row names."""
    if len(rows) < 2 or not rows[0].cells[0] or rows[0].extent != max(x.extent for x in rows) - 1:
        return False
    if options.incidence:
        return bool(rows[1].cells[0]) and mostly_numbers(rows[1].cells[1:])
    return rows[0].extent > 1 and counts_up([row.cells[0] for row in rows[1:]])


def _header(
    sheet: Sheet, rows: list[Row], left: int, options: Options
) -> tuple[list[str] | None, list[Row]]:
    """The names of the columns if the file has any, and the rows of data."""
    if sheet.declared:
        return None, rows
    first, *below = (row.cells[left : row.extent] for row in rows)
    commented = sheet.last_comment if len(sheet.last_comment) == len(first) else None
    if options.incidence:
        found: bool | None = not all(map(is_number, filter(None, first))) or not first[0] or None
        commented = commented if mostly_numbers(first[1:]) else None
    else:
        found = _has_the_names(first, options) or is_header(first, below)
    if commented and (options.incidence or _has_the_names(commented, options) or found is False):
        return commented, rows
    by_name = any(not str(name).isdecimal() for name in options.named())
    if options.header is not None:
        found = options.header
    elif found is None and (options.of_nodes or not below or by_name):
        found = True
    elif found is None and len(first) > 1:
        raise ValueError(
            f"{_show(sheet, rows[0])} could be a header or data. Pass {either('header')}, or "
            f"{option('skip')} with the number of lines above the table. For a list on each "
            f"line, pass {option('lists', True)}"
        )
    elif found and options.skip is None and not _has_the_names(first, options) and below[1:]:
        second = below[0]
        if options.incidence or options.of_nodes:
            again = options.incidence and not any(map(is_number, second)) and len(second) > 2
        else:
            again = bool(second[0] and is_header(second, below[1:]))
            again &= not all(COLUMN_NAME.fullmatch(x) for x in first) or len(second) != len(first)
        if again:
            raise ValueError(
                f"{_show(sheet, rows[0])} could be a title or the header. Pass "
                f"{option('skip', rows[1].line - 1)} or {option('header', True)}"
            )
    if not found:
        return None, rows
    return ([""] if _lacks_corner(rows, options) else []) + first, rows[1:]


class _Frame:
    """The columns from ``left`` to ``right``, outside of which no row may have a cell."""

    def __init__(self, sheet: Sheet, left: int, right: int, ragged: bool, headed: bool) -> None:
        self.sheet, self.left, self.right, self.ragged = sheet, left, right, ragged
        self.others = "the header" if headed else "the other rows"

    def block(self, part: list[Row] | Block) -> Block:
        arrow, compute = require("pyarrow", "cli"), require("pyarrow.compute", "cli")
        if isinstance(part, tuple):
            columns, lines = part
            outside = columns[: self.left] + columns[self.right :]
            filled = any(compute.max(compute.binary_length(x)).as_py() for x in outside)
            if len(columns) >= self.right and not filled:
                return columns[self.left : self.right], lines
            cells = zip(*(column.to_pylist() for column in columns), strict=True)
            part = [Row(at, [x.strip() for x in y]) for at, y in zip(lines, cells, strict=True)]
        across = zip(*map(self._cells, part), strict=True)
        return [arrow.array(x, arrow.string()) for x in across], [row.line for row in part]

    def _cells(self, row: Row) -> list[str]:
        cells, lacking = row.cells, self.right - len(row.cells)
        if (lacking > 0 and not self.ragged) or any(cells[self.right :]) or any(cells[: self.left]):
            remedy = (
                f"Complete or delete it, or if it is a comment pass {option('comment')}"
                if lacking > 0
                else f"Quote cells that hold the separator, or set {option('sep')}"
            )
            raise ValueError(
                f"{_show(self.sheet, row)} has {'fewer' if lacking > 0 else 'more'} cells than "
                f"{self.others}. {remedy}. For a list on each line, pass {option('lists', True)}"
            )
        return cells[self.left : self.right] + [""] * lacking


def _lists(sheet: Sheet, options: Options) -> FileTable:
    """A column of lists, and one that names each."""
    parts: Any = chain([sheet.head], sheet.rest(0))
    rows = list(chain.from_iterable(parts))
    first = [cell for cell in rows[0].cells if cell]
    unique = set(first).isdisjoint(cell for row in sheet.head[1:] for cell in row.cells)
    named = all(map(COLUMN_NAME.fullmatch, first[:9])) or PAIR_OF_NAMES.fullmatch(
        ",".join(first[:2])
    )
    if options.header is None and unique and named:
        raise ValueError(f"{_show(sheet, rows[0])} could be a header. Pass {either('header')}")
    rows = rows[bool(options.header) :]
    if sheet.faults:
        raise ValueError(f"{sheet.faults[min(sheet.faults)]}. Correct it")
    items = [row.cells[bool(options.labels) :] for row in rows]
    lists = [row.cells[0] if options.labels else str(at) for at, row in enumerate(rows, 1)]
    lines = [row.line for row in rows]
    return FileTable(
        ["item", "list"], [items, lists], lines=[lines], sheet=sheet, notes=(sheet.note,)
    )
