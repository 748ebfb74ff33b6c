"""The one set of types that kernels are compiled for."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ...support.lanes import WIDTH
from ...support.types import Array

# Unsigned indices spare Numba a test for negative ones at every access.
Index: Any = np.uint64
ZERO, ONE, STEP = Index(0), Index(1), Index(WIDTH)


def floats(values: Any) -> Array:
    # Numba would compile again for each mix of read-only and strided arrays.
    return np.require(values, float, ["C", "W"])


def indices(values: Array) -> Array:
    return np.require(values, np.int64, ["C", "W"]).view(np.uint64)


def factor(matrix: csr_array) -> tuple[Array, Array, Array]:
    if max(matrix.shape) >= 2**31:
        raise ValueError(f"{max(matrix.shape):,} nodes on one side are over the limit of 2**31")
    columns = np.require(matrix.indices, np.int32, ["C", "W"]).view(np.uint32)
    return indices(matrix.indptr), columns, floats(matrix.data)
