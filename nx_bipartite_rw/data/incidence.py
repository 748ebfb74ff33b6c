"""From a table with a row for each node of one side, and a column for each of the other."""

from collections import Counter
from collections.abc import Collection, Hashable

import numpy as np

from ..support.sparse import Edges
from .cells import Cells, dropped, kept_labels
from .edge_lists import blank_rows, joined_ids
from .guesses import ID_NAME, has_margins, total_among
from .option_names import option
from .tables import Ids, Table


def label_columns(table: Table, labels: Hashable, indexed: bool) -> list[int]:
    """The columns that label a DataFrame's rows. ``indexed`` says that it is from pandas."""
    index = list(range(table.index_columns))
    if labels is not None and labels is not False:
        return [table.find(labels)]
    if labels is False or len(table.names) == len(index):
        return index
    name, first = table.names[len(index)], table.ids(len(index)).labels
    if any(isinstance(cell, str) for cell in first):
        return [len(index)]
    distinct = len(first) == len(table) and all(type(cell) is int for cell in first)
    like_ids = distinct and isinstance(name, str) and (len(first) > 2 or ID_NAME.fullmatch(name))
    if index or (indexed and not like_ids):
        return index
    raise ValueError(
        f"the first column, {name!r}, holds numbers, which could be labels or weights. Pass "
        f"{option('labels', name)} or {option('labels', False)}"
    )


def incidence_cells(table: Table, labels: list[int], drop: Collection[Hashable]) -> Cells:
    """``labels`` has the positions of the columns that label the rows, if any do."""
    keys = [table.ids(at) for at in labels] or [Ids(np.arange(len(table)), list(range(len(table))))]
    for key in keys:
        if (blank := blank_rows(key)) is not None:
            raise ValueError(f"{table.place(int(blank.argmax()))} has no label. Give it one")
    ids, rows = joined_ids(keys), None
    data = [at for at in range(table.index_columns, len(table.names)) if at not in labels]
    notes = ["a matrix"]
    if drop:
        kept, wanted = kept_labels(drop, ids.labels, [table.names[at] for at in data])
        rows = np.flatnonzero(kept[ids.codes])
        ids, data = ids.take(rows), np.array(data, int)[wanted].tolist()
        notes.append(dropped(kept, wanted))
    names = [table.names[at] for at in data]
    if "" in names:
        raise ValueError(f"column {data[names.index('')] + 1} has no label. Give it one")
    spelt = table.same_ids(Ids(np.arange(len(names)), names))
    for code, times in Counter(spelt.codes.tolist()).most_common(1):
        if times > 1 or len(set(names)) < len(names):
            name = spelt.labels[code] if times > 1 else Counter(names).most_common(1)[0][0]
            raise ValueError(f"several columns are named {name!r}. Rename or merge them")

    cells = table.weights(data, rows, blank=True)
    lines = [ids.labels[code] for code in ids.codes.tolist()]
    totals = [total_among(names, cells), total_among(lines, cells.T)]
    totals += [names[-1]] if has_margins(names, lines, cells) else []
    if found := list(dict.fromkeys(label for label in totals if label is not None)):
        raise ValueError(
            f"{found[0]!r} is the sum of the others, not a node. Pass {option('drop', found)}"
        )
    full = [names[at] for at in np.flatnonzero(cells.all(axis=1))]
    if 0 < len(full) <= 3 and len(full) < len(names) and len(lines) > 2:
        notes.append(
            f"{' and '.join(map(repr, full))} links every row (if it is no node, pass "
            f"{option('drop', full)})"
        )
    across, down = cells.nonzero()
    edges = Edges(ids.codes[down], across, cells[across, down])
    return Cells(edges, ids.labels, names, tuple(notes), is_matrix=True)
