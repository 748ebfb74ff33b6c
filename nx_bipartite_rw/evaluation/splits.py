"""Edges to learn from, and edges to find again."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ..support.checks import check_number
from ..support.sparse import Rows
from ..support.types import Array


class Split(NamedTuple):
    """Two matrices with no cell in common. ``hidden`` may have further rows and columns."""

    training: csr_array
    hidden: csr_array


def hide(A: csr_array, which: Array) -> Split:
    """Hide the entries that a mask picks."""
    cells = Rows.of(A)
    return Split(cells.keep(~which).to_csr(A.shape[1]), cells.keep(which).to_csr(A.shape[1]))


def split_probe(A: csr_array, share: float, rng: np.random.Generator) -> Split:
    """Hide a random share of the entries."""
    count = round(check_number("probe", share, 0, 1) * A.nnz)
    if not 0 < count < A.nnz:
        raise ValueError(
            f"probe={share:g} of {A.nnz} edges hides {count} of them. Choose a share that hides "
            "some and leaves some"
        )
    which = np.zeros(A.nnz, bool)
    which[rng.choice(A.nnz, count, replace=False)] = True
    return hide(A, which)
