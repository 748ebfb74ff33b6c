"""The table of projection methods. Each is one sparse product, and then a formula."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..support.arrays import slices_by_cost
from ..support.checks import check_choice, check_number
from ..support.sparse import row_sums, with_data
from ..support.types import Array
from . import formulas
from .formulas import Formula
from .product import EQUAL, Ceiling, Product
from .sides import Sides

# A squared distance below this share of the squared norms has lost digits to cancellation.
CANCELLED = 1e-4
# Below this, ratios of three whole numbers that differ still do so after rounding.
EXACT_RATIOS = 1e5


def newman_share(sizes: Array) -> Array:
    """What a neighbour with this many members gives each of its pairs."""
    share: Array = (sizes > 1) / np.maximum(sizes - 1, 1)
    return share


def _adamic_adar_share(sizes: Array) -> Array:
    share: Array = (sizes > 1) / np.log(np.maximum(sizes, 2))
    return share


def _with_itself(B: Sides, formula: Formula, *statistics: Array, **rest: Any) -> Product:
    return Product(B.rows, B.columns, formula, statistics, statistics, **rest)


def _inverse(values: Array) -> Array:
    return 1 / np.where(values > 0, values, 1)


def _walk(B: Sides) -> tuple[csr_array, csr_array, Array]:
    """Two factors of H = Σ_j B_uj B_vj / t_j, chosen to make it symmetric to the bit, and s."""
    B, _ = B.rescaled()
    A, T = B.rows, B.columns
    if B.is_binary:
        return with_data(A, _inverse(np.diff(T.indptr)).take(A.indices)), T, B.strengths()
    roots = np.sqrt(row_sums(T))
    left = with_data(A, A.data / roots.take(A.indices))
    return left, with_data(T, T.data / roots.repeat(np.diff(T.indptr))), B.strengths()


def _bpr(B: Sides) -> Product:
    left, right, strength = _walk(B)
    total, ones = float(strength.sum()), np.ones(len(strength))
    product = Product(left, right, formulas.over_constant, constants=(total,), ranking=EQUAL)
    return product._replace(scales=(_inverse(total * ones), ones), ceiling=Ceiling.LEAST_TARGET)


def _probs(B: Sides) -> Product:
    left, right, strength = _walk(B)
    scales = _inverse(strength), np.ones(len(strength))
    product = Product(left, right, formulas.over_source, sources=(strength,), ranking=EQUAL)
    return product._replace(scales=scales, ceiling=Ceiling.LEAST_TARGET)


def _heats(B: Sides) -> Product:
    left, right, strength = _walk(B)
    scales = np.ones(len(strength)), _inverse(strength)
    product = Product(left, right, formulas.over_target, targets=(strength,), ranking=scales[1])
    return product._replace(scales=scales, ceiling=Ceiling.LEAST_TARGET)


def _hybrid(B: Sides, lam: float = 0.5) -> Product:
    lam = check_number("lam", lam, 0, 1)
    left, right, strength = _walk(B)
    giving, taking = strength**lam, strength ** (1 - lam)
    scales = _inverse(giving), _inverse(taking)
    product = Product(left, right, formulas.over_both, (giving,), (taking,), (1.0,))
    return product._replace(scales=scales, ranking=scales[1], ceiling=Ceiling.LEAST_TARGET)


def _sums(left: csr_array, right: csr_array, minima: bool = False) -> Product:
    """The product is the weight."""
    hints: dict[str, Any] = {"ranking": EQUAL, "ceiling": Ceiling.LEAST_TARGET}
    return Product(left, right, formulas.plain, minima=minima, **hints)


def _dot(B: Sides) -> Product:
    if (A := B.rows).nnz:
        low, high = float(A.data.min()), float(A.data.max())
        if low < 1e-153 or high > 1e153 / np.sqrt(np.diff(A.indptr).max()):
            raise ValueError(
                f"the weights run from {low:g} to {high:g}, so their products do not fit in "
                "double precision. Rescale them, or use method='cosine'"
            )
    return _sums(B.rows, B.columns)


def _min(B: Sides) -> Product:
    if B.strengths().max(initial=0) == np.inf:
        raise ValueError(
            "the sums of a node's weights do not fit in double precision. Rescale them, or use "
            "method='weighted_jaccard'"
        )
    return _sums(B.rows, B.columns, minima=not B.is_binary)


def _weighted_jaccard(B: Sides) -> Product:
    B, _ = B.rescaled()
    return _with_itself(
        B, formulas.over_union, B.strengths(), minima=not B.is_binary, ceiling=Ceiling.OWN_PART
    )


def _cosine(B: Sides) -> Product:
    B, _ = B.rescaled()
    squares = B.squares()
    exact = bool(squares.max(initial=0) < EXACT_RATIOS) and B.is_whole()
    formula = formulas.whole_cosine if exact else formulas.cosine
    ranking = _inverse(np.sqrt(squares))
    return _with_itself(
        B, formula, squares, ranking=ranking, one_order=exact, ceiling=Ceiling.OWN_PART
    )


def _pearson(B: Sides) -> Product:
    B, _ = B.rescaled()
    A = B.rows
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
        B, _ = Sides(with_data(A, data)).rescaled()
    sums = B.strengths()
    variance = np.where(constant, np.nan, columns * B.squares() - sums * sums)
    return _with_itself(B, formulas.correlation, variance, sums, constants=(float(columns),))


def _euclidean(B: Sides) -> Product:
    B, unit = B.rescaled()
    A, squares = B.rows, B.squares()
    # Distinct rows differ by at least this much in some column.
    gap = float(np.diff(np.unique(A.data), prepend=0).min()) if A.nnz else 1.0
    identical = 2 / gap * unit
    if identical == np.inf:
        raise ValueError("the weights are so small that 1 / distance overflows. Rescale them")
    if squares.max(initial=0) < 2**52 and B.is_whole():
        return _with_itself(B, formulas.inverse_distance, squares, constants=(unit, 0.0, identical))
    repair = partial(_inverse_distance_by_subtraction, A, unit, identical)
    constants = (unit, CANCELLED, np.inf)
    return _with_itself(B, formulas.inverse_distance, squares, constants=constants, repair=repair)


def _inverse_distance_by_subtraction(
    A: csr_array, unit: float, identical: float, sources: Array, targets: Array
) -> Array:
    degrees = np.diff(A.indptr)
    squared = np.empty(len(sources))
    for part in slices_by_cost(degrees[sources] + degrees[targets] + 1, 1 << 20):
        gaps = A[sources[part]] - A[targets[part]]
        squared[part] = row_sums(with_data(gaps, gaps.data * gaps.data))
    with np.errstate(divide="ignore"):
        weights: Array = np.minimum(unit / np.sqrt(squared), identical)
    return weights


def _count(B: Sides) -> Product:
    return _sums(B.rows, B.columns)


def _by_degrees(formula: Formula, B: Sides) -> Product:
    constants = (float(B.rows.shape[1]),)
    return _with_itself(B, formula, B.strengths(), constants=constants, ceiling=Ceiling.OWN_PART)


def _over_chance(formula: Formula, B: Sides) -> Product:
    """A rising function of the shared neighbours over their expected number."""
    product = _by_degrees(formula, B)
    degrees = product.targets[0]
    exact = bool(degrees.max(initial=0) < EXACT_RATIOS)
    return product._replace(ranking=_inverse(degrees), one_order=exact)


def _discounted_count(share: Callable[[Array], Array], B: Sides) -> Product:
    A, T = B.rows, B.columns
    return _sums(with_data(A, share(np.diff(T.indptr).astype(float)).take(A.indices)), T)


@dataclass(frozen=True)
class Method:
    """One entry of the table."""

    prepare: Callable[..., Product]
    on_sets: bool = False  # reads every weight as 1
    directed: bool = False
    walk: bool = False  # the formula only rescales rows and columns; recommendation sums it
    all_pairs: bool = False  # pairs that share no neighbour have a weight too
    slack: float = 0  # the absolute rounding error of weights near zero
    whole: bool = False  # weights are integers
    parameters: tuple[str, ...] = ()

    def product(self, A: csr_array, *, pruned: bool = True, **parameters: Any) -> Product:
        """Pruning wants the largest columns first, and only whole sums are alike in any order."""
        B = Sides(A, as_sets=self.on_sets, largest_first=pruned or not self.whole)
        return self.prepare(B, **parameters)._replace(middles=B.order)


METHODS = {
    "bpr": Method(_bpr, walk=True),
    "probs": Method(_probs, walk=True, directed=True),
    "heats": Method(_heats, walk=True, directed=True),
    "hybrid": Method(_hybrid, walk=True, directed=True, parameters=("lam",)),
    "jaccard": Method(partial(_by_degrees, formulas.over_union), on_sets=True),
    "cosine": Method(_cosine),
    "euclidean": Method(_euclidean, all_pairs=True),
    "pearson": Method(_pearson, all_pairs=True, slack=1e-12),
    "dot": Method(_dot),
    "count": Method(_count, on_sets=True, whole=True),
    "newman": Method(partial(_discounted_count, newman_share), on_sets=True),
    "overlap": Method(partial(_by_degrees, formulas.over_smaller), on_sets=True),
    "adamic_adar": Method(partial(_discounted_count, _adamic_adar_share), on_sets=True),
    "proximity": Method(partial(_by_degrees, formulas.over_larger), on_sets=True),
    "association": Method(partial(_over_chance, formulas.over_both), on_sets=True),
    "dice": Method(partial(_by_degrees, formulas.over_mean), on_sets=True),
    "pmi": Method(partial(_over_chance, formulas.information), on_sets=True),
    "npmi": Method(partial(_by_degrees, formulas.normalised_information), on_sets=True),
    "min": Method(_min),
    "weighted_jaccard": Method(_weighted_jaccard),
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
