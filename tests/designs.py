"""Matrices of awkward shapes, and the errors of the conditional null on them."""

import exact
import numpy as np
from helpers import reference
from scipy import sparse

import nx_bipartite_rw as brw
from nx_bipartite_rw.backbone.conditional import Conditional


def table(A, null="conditional", alternative="greater", **options):
    scores = brw.projection_significance(
        brw.Biadjacency(A), null=null, alternative=alternative, **options
    )
    return scores.to_pandas()


def davis_matrix():
    cells = reference("davis.edges.csv")
    return sparse.coo_array((cells["count"], (cells["i"], cells["j"]))).toarray()


def planted(seed=0):
    same = (np.arange(100)[:, None] < 50) == (np.arange(60) < 30)
    return np.random.default_rng(seed).random((100, 60)) < np.where(same, 0.9, 0.1)


def awkward_matrix(seed):
    """Small, and often with full and empty lines or a nested core."""
    rng = np.random.default_rng(seed)
    rows, columns = rng.integers(2, 14, 2)
    logits = np.add.outer(rng.normal(size=rows), rng.normal(size=columns)) * rng.choice([0.5, 2, 9])
    return (rng.logistic(size=(rows, columns)) < logits).astype(float)


def uneven_weights(rng, size):
    """A power law, a log-normal law, or a few hubs above equals."""
    hubs = np.arange(size) < rng.integers(1, 5)
    weights = [
        np.arange(1.0, size + 1) ** -rng.uniform(0, 2.5),
        rng.lognormal(0, rng.uniform(0.3, 2.5), size),
        np.where(hubs, 10 ** rng.uniform(0.5, 2.5) * rng.uniform(0.6, 1, size), 1),
    ][rng.integers(3)]
    return np.sort(weights)[::-1] / weights.sum()


def subsets(rng, weights, sums):
    """Columns of these sums that favour the heavy rows."""
    keys = np.log(weights)[:, None] + rng.gumbel(size=(len(weights), len(sums)))
    return ((-keys).argsort(axis=0).argsort(axis=0) < sums).astype(float)


def columns_of_two(rng):
    rows, columns = rng.choice([4, 5, 6, 8, 12, 20, 50, 100]), int(10 ** rng.uniform(1, 2.8))
    return subsets(rng, uneven_weights(rng, rows), np.full(columns, 2))


def few_rows(rng):
    weights = rng.lognormal(0, rng.choice([0.01, 0.3, 0.8]), rng.integers(3, 9))
    return subsets(rng, weights, 1 + (rng.random(int(10 ** rng.uniform(1, 2.7))) < rng.random()))


def tiny(rng):
    shape = rng.integers(3, 7), rng.integers(3, 10)
    logits = np.add.outer(*(rng.normal(0, rng.uniform(0, 2), size) for size in shape))
    return (rng.logistic(size=shape) < logits + rng.normal(-0.5, 0.7)).astype(float)


def few_columns(rng):
    """8 to 60 rows in 3 to 6 columns, some nearly full or empty: few enough to count exactly."""
    while True:
        rows, columns = rng.choice([8, 12, 25, 60]), rng.integers(3, 7)
        logits = np.add.outer(rng.normal(0, rng.uniform(0, 3), rows), rng.normal(0, 3, columns))
        A = (rng.logistic(size=logits.shape) < logits).astype(float)
        if np.prod(np.minimum(A.sum(axis=0), rows - A.sum(axis=0)) + 1) <= 8000:
            return A


def uneven(rng):
    """3 to 100 rows, in columns that are small, skewed, of any size, or nearly full."""
    rows, columns = int(3 * (101 / 3) ** rng.random()), int(10 ** rng.uniform(1, 3.2))
    small = rng.integers(1, 5, columns)
    sums = [
        np.full(columns, 2),
        small,
        1 + rng.zipf(rng.uniform(1.6, 3), columns),
        rng.integers(1, rows, columns),
        rows - small,
    ][rng.choice(5, p=[0.2, 0.3, 0.25, 0.15, 0.1])].clip(1, rows - 1)
    return subsets(rng, uneven_weights(rng, rows), sums[sums.cumsum() <= 4000])


def tail_errors(A, exact_law):
    """For some pairs: by what factor upper and lower tails are too small at worst, down to 1e-9;
    by what factor upper tails are too large; and the error of the mean."""
    A = A[np.argsort(-A.sum(axis=1))]
    null, size = Conditional(sparse.csr_array(A)), len(A)
    degrees, sums = A.sum(axis=1).astype(int), A.sum(axis=0).astype(int)
    for pair in sorted({(0, 1), (1, 2), (0, size - 1), (size - 2, size - 1)}):
        law = exact_law([*degrees[list(pair)], *np.delete(degrees, pair)], sums)
        laws, counts = null.between(*null.classes[list(pair), None]), np.arange(len(law) + 1.0)
        below, above = laws.split(counts, np.zeros(len(counts), int))
        lower, upper = (
            true[true > np.log(1e-9)] - found[true > np.log(1e-9)]
            for true, found in zip(exact.log_tails(law), (below[1:], above[:-1]), strict=True)
        )
        factors = np.exp([upper.max(), lower.max(), -upper.min()])
        yield *factors, abs(laws.mean[0] - np.exp(law) @ counts[:-1])
