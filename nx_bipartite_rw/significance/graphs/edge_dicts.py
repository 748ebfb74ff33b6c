"""The attribute dicts of very many edges, which are most of the cost of a filtered graph."""

from itertools import repeat
from typing import Any

import numpy as np

from ...data.networkx_internals import dict_template
from ...support.types import Array


def write(dicts: list[dict[str, Any]], columns: dict[str, Array]) -> list[dict[str, Any]]:
    """Give each dict its entry of each column, as a Python number."""
    for name, values in columns.items():
        for data, value in zip(dicts, np.ascontiguousarray(values).data, strict=True):
            data[name] = value
    return dicts


def by_case(columns: dict[str, Array], case: Array) -> list[dict[str, Any]]:
    """A dict for each entry of ``case``, with that row of the columns. Copies share numbers."""
    size = len(next(iter(columns.values())))
    originals = write(list(map(dict.copy, repeat(dict_template(*columns), size))), columns)
    dicts = np.fromiter(originals, object, size)[case]
    # One link of each case keeps the original.
    later = np.ones(len(case), bool)
    one_link = np.full(size, len(case))
    one_link[case] = np.arange(len(case))
    later[one_link[one_link < len(case)]] = False
    dicts[later] = np.fromiter(map(dict.copy, dicts[later].tolist()), object, later.sum())
    listed: list[dict[str, Any]] = dicts.tolist()
    return listed
