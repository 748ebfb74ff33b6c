"""Signs that a table is not what it was taken for. Each leads to a question, never to a reading."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..support.types import Array

SAMPLE = 1000
TOTAL = re.compile(
    r"\b((sub)?totaa?le?s?|sum|summe|somme|gesamt\w*|итого|всего|[合总總][计計])\b|^all$", re.I
)
PRINTED_LIST = re.compile(r"""\[(['"]).*\1\]|\[\d+(, \d+)+\]|c\(".*"\)""")
ID_NAME = re.compile(r"(|unnamed: 0|(.*[ _.-])?(id|key|code|index|no|nr|name|label|year))", re.I)


def list_mark(labels: Sequence[Any], marks: Sequence[str] = (";", "|", ",", " and ")) -> str | None:
    """The mark at which cells split into ids that other cells hold too."""
    cells = [cell for cell in labels[:SAMPLE] if isinstance(cell, str)]
    for mark in marks:
        lists = [[x for part in cell.split(mark) if (x := part.strip(" ."))] for cell in cells]
        several = [ids for ids in lists if len(ids) > 1]
        many = 10 * len(several) >= len(cells)
        if mark in (",", " and "):  # in "Alder, A." a part keeps its place
            first, later = {x for ids in lists for x in ids[:1]}, {x for y in lists for x in y[1:]}
            long = 5 * sum(len(ids) > 2 for ids in several) > len(cells)
            found = many and len(first & later) > len(first) / (20 if long else 4)
        elif many:
            times = Counter(x for ids in lists for x in set(ids))
            found = any(times[x] > 1 for ids in several for x in ids)
        else:  # names seldom hold a semicolon, but "Thor | mutant" is one
            alone = {cell.strip(" .") for cell in cells}
            enough = any if mark == ";" else all
            found = any(enough(x in alone for x in ids) for ids in several)
        if found:
            return mark
    return None


def total_among(labels: Sequence[Any], lines: Array) -> Any:
    """The label of a line that is named like a total and holds at least the sum of the rest."""
    for at, label in enumerate(labels):
        named = TOTAL.search(str(label[0] if isinstance(label, tuple) and label else label))
        if named and len(lines) > 2 and (2 * lines[at] >= 0.999 * lines.sum(axis=0)).all():
            return label
    return None


def has_margins(rows: Sequence[Any], columns: Sequence[Any], cells: Array) -> bool:
    """Whether the last row and column share a label that no others do, as margins of any kind."""
    if min(cells.shape) < 2 or set(rows) & set(columns) != {rows[-1]} or rows[-1] != columns[-1]:
        return False
    return bool(TOTAL.search(str(rows[-1])) or np.allclose(cells[-1], cells[:-1].sum(axis=0)))
