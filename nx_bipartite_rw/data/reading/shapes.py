"""From a file's table to cells: which columns are meant, and is its shape the one given?"""

from dataclasses import replace

import numpy as np

from ..cells import Cells, labels_to_drop
from ..edge_lists import edge_list_cells, key_columns, weight_column
from ..guesses import ID_NAME, TOTAL
from ..incidence import incidence_cells
from ..option_names import either, option
from .column_names import AMOUNT, COLUMN_NAME
from .file_table import FileTable
from .graph_files import numbered
from .options import Options
from .readings import counts_up, mostly_numbers, shape

NO = {"", "0", "0.0", "FALSE", "False"}  # as a matrix says that there is no edge


def table_cells(table: FileTable, options: Options) -> Cells:
    drop = labels_to_drop(options.drop)
    if options.incidence:
        cells = _matrix(table, options)
    elif options.lists:
        cells = edge_list_cells(table, ([0], [1]), None, False, options.drop_missing)
        cells = replace(cells, notes=("a list on each line",), declared="two-mode").without(drop)
    else:
        cells = _edge_list(table, options).without(drop)
    declared = cells.declared or (table.sheet.declared if table.sheet else None)
    notes = f"{len(table):,} rows", *table.notes, *cells.notes
    return replace(cells, notes=notes, declared=declared)


def _matrix(table: FileTable, options: Options) -> Cells:
    labels = list(range(table.index_columns or 1))
    if options.labels is False:
        labels = list(range(table.index_columns))
    elif table.index_columns:  # pandas' row numbers give way to a column of names
        numbers = mostly_numbers(table.sample(0)) and not mostly_numbers(table.sample(1))
        labels = [1] if table.names[0] == "" and numbers and len(labels) == 1 else labels
    elif options.labels is None and mostly_numbers(first := table.sample(0)):
        named = ID_NAME.fullmatch(table.names[0]) or COLUMN_NAME.fullmatch(table.names[0])
        rising = first == sorted(first, key=lambda x: (len(x), x)) and "0" not in first
        rising &= len(first) > 4 or len(first[0]) > 2  # a few small counts may rise by chance
        if len(set(first)) < len(first) or not (table.has_header and (named or rising)):
            raise ValueError(
                f"the first column holds numbers, which could be labels or weights. Pass "
                f"{either('labels')}"
            )
    cells = incidence_cells(table, labels, labels_to_drop(options.drop))
    rows = cells.rows if labels else numbered(len(table))
    if not labels and options.drop:
        raise ValueError(f"{option('drop')} needs labels. Delete the rows or columns instead")
    return replace(cells, rows=rows).noting("blanks as 0")


def _edge_list(table: FileTable, options: Options) -> Cells:
    keys = [[] if x is None else key_columns(table, x) for x in (options.first, options.second)]
    taken = [*keys[0], *keys[1]]
    weight = weight_column(table, options.weight, taken)
    # A column without a name holds the row numbers that R and pandas write.
    named = (at for at, name in enumerate(table.names) if name not in ("", "Unnamed: 0"))
    free = [at for at in named if at not in (*taken, weight)]
    if not taken:
        _check_shape(table, free, weight, options)
    first, second = (key or [free.pop(0) for _ in free[:1]] for key in keys)
    cells = edge_list_cells(table, (first, second), weight, options.split, options.drop_missing)
    if options.weight == "auto" and weight is None:
        _check_numbers(table, cells, free, options)
    if len(first) == len(second) == 1:
        _check_rows(table, cells, first[0], second[0], options)
    return cells


def _check_numbers(table: FileTable, cells: Cells, free: list[int], options: Options) -> None:
    """Ask about unused columns of numbers, where leaving them out is likely to be a mistake."""
    expected = options.for_counts or options.for_rca or not table.has_header
    expected &= not options.ignores_weights
    # R's as.data.frame(table(...)) and pandas' melt list every pair, and 0 says that it is no edge.
    every_pair = len(table) == len(cells.rows) * len(cells.columns)
    samples = {table.names[at]: table.sample(at) for at in free if expected or every_pair}
    numeric = [name for name, x in samples.items() if mostly_numbers(x) and (expected or NO & {*x})]
    if numeric:
        raise ValueError(
            f"the column(s) {numeric} hold numbers. If one has the weights, name it with "
            f"{option('weight')}; to count each row once, pass {option('weight', None)}"
        )


def _check_shape(table: FileTable, free: list[int], weight: int | None, options: Options) -> None:
    """Ask before the first two columns are taken for ids, if they look like something else."""
    if len(table.names) < 3 or len(table) < 2:
        return
    first, second, *others = (table.sample(at) for at in range(min(len(table.names), 20)))
    named = all(COLUMN_NAME.fullmatch(table.names[at]) for at in free[:2])
    named &= shape(table.names[-2]) != shape(table.names[-1])  # unlike species,site1,site2
    named |= len(table.names) == 3 and bool(AMOUNT.fullmatch(table.names[2]))
    numbers = all(mostly_numbers(cells) or not any(cells) for cells in (second, *others))
    zeros = NO & {*second, *others[0]} or table.has_header
    if weight is None and numbers and len(set(first)) == len(first) and zeros and not named:
        raise ValueError(
            f"this looks like a matrix. Pass {option('incidence', True)}, or "
            f"{options.name_the_ids()}"
        )
    if len(free) > 2:
        a, b, c = (table.sample(at) for at in free[:3])
        shared = sum(cell in {*a, *b} for cell in set(c) - {""})
        # Ratings with gaps are among numbered ids too, but their column has a name of its own.
        padded = "" in c and shape(table.names[free[1]]) == shape(table.names[free[2]])
        if 2 * shared >= len(set(c) - {""}) > 0 and (padded or not mostly_numbers(c)):
            raise ValueError(
                f"column {table.names[free[2]]!r} has the ids of those before it. For a list "
                f"on each line pass {option('lists', True)}; or else {options.name_the_ids()}"
            )
        if len(a) > 3 and counts_up(a):
            raise ValueError(
                f"column {table.names[free[0]]!r} seems to number the rows. Please "
                f"{options.name_the_ids()}"
            )


def _check_rows(table: FileTable, cells: Cells, first: int, second: int, options: Options) -> None:
    """Refuse a header that comes again, as in files that were joined, and a row of totals."""
    u, v, weights = cells.edges
    a, b = table.names[first], table.names[second]
    guessed = table.has_header and table.sheet and options.header is None
    if guessed and a in cells.rows and b in cells.columns:
        again = (u == cells.rows.index(a)) & (v == cells.columns.index(b))
        if again.any():
            place = table.place(int(again.argmax())) if len(u) == len(table) else "a row"
            raise ValueError(
                f"{place} repeats the header. Delete it, or if it is data pass "
                f"{option('header', True)}"
            )
    for labels, codes, others in (cells.rows, u, cells.columns), (cells.columns, v, cells.rows):
        if len(u) > 2 and TOTAL.fullmatch(str(last := labels[codes[-1]])):
            adds_up = np.isclose(weights[-1], weights[:-1].sum()) or mostly_numbers(
                [str(others[-1])]
            )
            alone = last not in labels_to_drop(options.drop) and (codes == codes[-1]).sum() == 1
            if adds_up and alone:
                raise ValueError(
                    f"the last row, {last!r}, seems to be a total. Delete it or pass "
                    f"{option('drop', [last])}; if it is a node, move it up"
                )
