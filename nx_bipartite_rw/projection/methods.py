"""The table of projection methods.

Each method is one sparse product of rescaled matrices, then a formula on the product and on two
statistics of each end. The formulas use only what works on arrays and on single numbers alike, so
the SciPy path and the compiled kernel run the same lines.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ..support.arrays import slices_by_cost
from ..support.checks import check_choice, check_number
from ..support.sparse import binary, column_sums, row_sums, transposed, with_data
from ..support.types import Array

Formula = Callable[[Any, Any, Any, Any], Any]

# Within 1/SAFE to SAFE, no product of four weights leaves the range of a double.
SAFE = 1e70
# A squared distance below this share of the squared norms has lost digits to cancellation.
CANCELLED = 1e-4
EQUAL = np.empty(0)


class Product(NamedTuple):
    """The weight of u → v is ``formula((left @ right)[u, v], sources[:, u], targets[:, v], c)``.

    A NaN means that the pair has no weight. An infinity asks ``repair`` for the right value.
    A walk's formula only multiplies by a factor for each source and one for each target, which
    ``scales`` then gives. ``ranking`` is a hint that speeds up ``top_k`` and changes no result: a
    factor for each target (none if all are equal) that orders a row's products as its weights.
    """

    left: csr_array
    right: csr_array
    formula: Formula
    sources: tuple[Array, ...] = ()
    targets: tuple[Array, ...] = ()
    constants: tuple[float, ...] = ()
    repair: Callable[[Array, Array], Array] | None = None
    scales: tuple[Array, Array] | None = None
    ranking: Array | None = None


def plain(p: Any, u: Any, v: Any, c: Any) -> Any:
    return p


def over_constant(p: Any, u: Any, v: Any, c: Any) -> Any:
    return p / c[0]


def over_source(p: Any, u: Any, v: Any, c: Any) -> Any:
    return p / u[0]


def over_target(p: Any, u: Any, v: Any, c: Any) -> Any:
    return p / v[0]


def over_both(p: Any, u: Any, v: Any, c: Any) -> Any:
    return p * c[0] / (u[0] * v[0])


def over_union(p: Any, u: Any, v: Any, c: Any) -> Any:
    return p / (u[0] + v[0] - p)


def over_smaller(p: Any, u: Any, v: Any, c: Any) -> Any:
    return p / np.minimum(u[0], v[0])


def over_larger(p: Any, u: Any, v: Any, c: Any) -> Any:
    return p / np.maximum(u[0], v[0])


def cosine(p: Any, u: Any, v: Any, c: Any) -> Any:
    # One root of the product, so that identical rows give exactly 1.
    return np.minimum(p / np.sqrt(u[0] * v[0]), 1.0)


def correlation(p: Any, u: Any, v: Any, c: Any) -> Any:
    return np.maximum(np.minimum((c[0] * p - u[1] * v[1]) / np.sqrt(u[0] * v[0]), 1.0), -1.0)


def inverse_distance(p: Any, u: Any, v: Any, c: Any) -> Any:
    unit, tolerance, identical = c[0], c[1], c[2]
    norms = u[0] + v[0]
    squared = norms - 2 * p
    return np.minimum(unit / np.sqrt(np.abs(squared) * (squared > tolerance * norms)), identical)


def newman_share(sizes: Array) -> Array:
    """What a neighbour with this many members gives each of its pairs."""
    share: Array = (sizes > 1) / np.maximum(sizes - 1, 1)
    return share


def _adamic_adar_share(sizes: Array) -> Array:
    share: Array = (sizes > 1) / np.log(np.maximum(sizes, 2))
    return share


def _rescaled(A: csr_array) -> tuple[csr_array, float]:
    """``A * unit`` and ``unit``: a power of four, which changes no digit, also of a root."""
    low, high = float(A.data.min(initial=1 if not A.nnz else np.inf)), float(A.data.max(initial=0))
    if low > 1 / SAFE and high < SAFE:
        return A, 1.0
    if high / SAFE**2 > low:
        raise ValueError(
            f"the weights run from {low:g} to {high:g}, too far apart to multiply in double "
            f"precision (the limit is a factor of {SAFE**2:g}). Remove the negligible ones"
        )
    unit = 4.0 ** -np.clip(round((np.log2(low) + np.log2(high)) / 4), -511, 511)
    return with_data(A, A.data * unit), float(unit)


def _with_itself(A: csr_array, formula: Formula, *statistics: Array, **rest: Any) -> Product:
    return Product(A, transposed(A), formula, statistics, statistics, **rest)


def _inverse(values: Array) -> Array:
    return 1 / np.where(values > 0, values, 1)


def _squares(A: csr_array) -> Array:
    return row_sums(with_data(A, A.data * A.data))


def _walk(A: csr_array) -> tuple[csr_array, csr_array, Array]:
    """Two factors of H = Σ_j B_uj B_vj / t_j, chosen to make it symmetric to the bit, and s."""
    A, _ = _rescaled(A)
    if (A.data == 1).all():
        right = transposed(A)
        return with_data(A, _inverse(np.diff(right.indptr))[A.indices]), right, row_sums(A)
    half = with_data(A, A.data / np.sqrt(column_sums(A))[A.indices])
    return half, transposed(half), row_sums(A)


def _bpr(A: csr_array) -> Product:
    left, right, strength = _walk(A)
    total, ones = strength.sum(), np.ones(len(strength))
    scales = _inverse(total * ones), ones
    return Product(left, right, over_constant, (), (), (float(total),), None, scales, EQUAL)


def _probs(A: csr_array) -> Product:
    left, right, strength = _walk(A)
    scales = _inverse(strength), np.ones(len(strength))
    return Product(left, right, over_source, sources=(strength,), scales=scales, ranking=EQUAL)


def _heats(A: csr_array) -> Product:
    left, right, strength = _walk(A)
    scales = np.ones(len(strength)), _inverse(strength)
    return Product(left, right, over_target, targets=(strength,), scales=scales, ranking=scales[1])


def _hybrid(A: csr_array, lam: float = 0.5) -> Product:
    lam = check_number("lam", lam, 0, 1)
    left, right, strength = _walk(A)
    giving, taking = strength**lam, strength ** (1 - lam)
    scales = _inverse(giving), _inverse(taking)
    return Product(left, right, over_both, (giving,), (taking,), (1.0,), None, scales, scales[1])


def _dot(A: csr_array) -> Product:
    if A.nnz:
        low, high = float(A.data.min()), float(A.data.max())
        if low < 1e-153 or high > 1e153 / np.sqrt(np.diff(A.indptr).max()):
            raise ValueError(
                f"the weights run from {low:g} to {high:g}, so their products do not fit in "
                "double precision. Rescale them, or use method='cosine'"
            )
    return _with_itself(A, plain, ranking=EQUAL)


def _cosine(A: csr_array) -> Product:
    A, _ = _rescaled(A)
    squares = _squares(A)
    return _with_itself(A, cosine, squares, ranking=_inverse(np.sqrt(squares)))


def _pearson(A: csr_array) -> Product:
    A, _ = _rescaled(A)
    columns = A.shape[1]
    full = np.diff(A.indptr) == columns
    constant = np.diff(A.indptr) == 0
    if columns and full.any():
        # Only a row without zeros can be large and nearly constant. Shifting it towards zero
        # keeps its correlations and avoids the cancellation.
        cells = np.repeat(full, np.diff(A.indptr))
        values = A.data[cells].reshape(-1, columns)
        low, spread = values.min(axis=1, keepdims=True), np.ptp(values, axis=1, keepdims=True)
        constant[full] = spread[:, 0] == 0
        data = A.data.copy()
        data[cells] = np.where((spread > 0) & (spread < low), values - low + spread, values).ravel()
        A, _ = _rescaled(with_data(A, data))
    sums = row_sums(A)
    variance = np.where(constant, np.nan, columns * _squares(A) - sums * sums)
    return _with_itself(A, correlation, variance, sums, constants=(float(columns),))


def _euclidean(A: csr_array) -> Product:
    A, unit = _rescaled(A)
    squares = _squares(A)
    # Distinct rows differ by at least this much in some column.
    gap = float(np.diff(np.unique(A.data), prepend=0).min()) if A.nnz else 1.0
    identical = 2 / gap * unit
    if identical == np.inf:
        raise ValueError("the weights are so small that 1 / distance overflows. Rescale them")
    if squares.max(initial=0) < 2**52 and (A.data == np.rint(A.data)).all():
        return _with_itself(A, inverse_distance, squares, constants=(unit, 0.0, identical))
    repair = partial(_inverse_distance_by_subtraction, A, unit, identical)
    constants = (unit, CANCELLED, np.inf)
    return _with_itself(A, inverse_distance, squares, constants=constants, repair=repair)


def _inverse_distance_by_subtraction(
    A: csr_array, unit: float, identical: float, sources: Array, targets: Array
) -> Array:
    degrees = np.diff(A.indptr)
    squared = np.empty(len(sources))
    for part in slices_by_cost(degrees[sources] + degrees[targets] + 1, 1 << 20):
        squared[part] = _squares(A[sources[part]] - A[targets[part]])
    weights: Array = np.minimum(unit / np.sqrt(squared), identical)
    return weights


def _shared_count(formula: Formula, A: csr_array) -> Product:
    if formula is plain:
        return _with_itself(A, plain, ranking=EQUAL)
    return _with_itself(A, formula, row_sums(A), constants=(float(A.shape[1]),))


def _discounted_count(share: Callable[[Array], Array], A: csr_array) -> Product:
    left = with_data(A, share(column_sums(A))[A.indices])
    return Product(left, transposed(A), plain, ranking=EQUAL)


@dataclass(frozen=True)
class Method:
    """One entry of the table."""

    prepare: Callable[..., Product]
    on_sets: bool = False  # reads every weight as 1
    directed: bool = False
    walk: bool = False  # the formula only rescales rows and columns; recommendation sums it
    all_pairs: bool = False  # pairs that share no neighbour have a weight too
    whole: bool = False  # weights are integers
    parameters: tuple[str, ...] = ()

    def product(self, A: csr_array, **parameters: Any) -> Product:
        return self.prepare(binary(A) if self.on_sets else A, **parameters)


METHODS = {
    "bpr": Method(_bpr, walk=True),
    "probs": Method(_probs, walk=True, directed=True),
    "heats": Method(_heats, walk=True, directed=True),
    "hybrid": Method(_hybrid, walk=True, directed=True, parameters=("lam",)),
    "jaccard": Method(partial(_shared_count, over_union), on_sets=True),
    "cosine": Method(_cosine),
    "euclidean": Method(_euclidean, all_pairs=True),
    "pearson": Method(_pearson, all_pairs=True),
    "dot": Method(_dot),
    "count": Method(partial(_shared_count, plain), on_sets=True, whole=True),
    "newman": Method(partial(_discounted_count, newman_share), on_sets=True),
    "overlap": Method(partial(_shared_count, over_smaller), on_sets=True),
    "adamic_adar": Method(partial(_discounted_count, _adamic_adar_share), on_sets=True),
    "proximity": Method(partial(_shared_count, over_larger), on_sets=True),
    "association": Method(partial(_shared_count, over_both), on_sets=True),
}


def method_named(name: str, parameters: dict[str, Any] | None = None) -> Method:
    check_choice("method", name, METHODS)
    method = METHODS[name]
    for parameter in parameters or ():
        if parameter not in method.parameters:
            takes = f"; its own options are {list(method.parameters)}" if method.parameters else ""
            raise TypeError(
                f"method {name!r} has no option {parameter!r}{takes}. Correct or remove it"
            )
    return method
