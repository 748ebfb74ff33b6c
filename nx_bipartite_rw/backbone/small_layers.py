"""The overlap of two rows, summed column by column: small layers need no saddlepoint."""

import numpy as np
from scipy.special import gammaln, softmax

from ..significance.tabulated import split_table
from ..significance.tails import Laws
from .class_laws import GivenLaws
from .column_subsets import Pairs
from .configuration import Layer

# The most cell updates for all pairs of a layer's classes, and the most rounds of them.
MOST_STEPS, MOST_COLUMNS = 2e7, 400


def is_small(layer: Layer) -> bool:
    columns, degree = float(layer.repeats.sum()), float(layer.degrees[0])
    pairs = len(layer.degrees) * (len(layer.degrees) + 1) / 2
    return (
        pairs * columns * min(2 * degree, columns) * degree <= MOST_STEPS
        and columns <= MOST_COLUMNS
    )


def summed(pairs: Pairs) -> Laws:
    """(B7) without approximation."""
    (k_u, k_v), size = pairs.degrees[:, :, None].astype(np.int64), len(pairs.least)
    most_ones = int(min((k_u + k_v).max(), pairs.repeats.sum()))
    shared, pair = np.arange(k_v.max() + 1), np.arange(size)[:, None]
    ways = np.zeros((size, most_ones + 1, len(shared)))  # by columns with one row, and with both
    ways[:, 0, 0] = 1
    weights = np.array([pairs.neither, np.ones_like(pairs.both), pairs.both])
    weights /= weights.sum(axis=0)
    for kind in np.arange(len(pairs.repeats)).repeat(pairs.repeats.astype(np.int64)):
        neither, one, both = weights[:, kind, :, None, None]
        before, ways = ways, ways * neither
        ways[:, 1:] += before[:, :-1] * one
        ways[:, :, 1:] += before[:, :, :-1] * both

    only = np.maximum([k_u - shared, k_v - shared], 0)
    ones = np.minimum(only.sum(axis=0), most_ones)
    table = np.log(np.maximum(ways[pair, ones, shared], np.finfo(float).tiny)) + gammaln(ones + 1)
    table += (only * pairs.log_shares[:, :, None] - gammaln(only + 1)).sum(axis=0)
    table[(shared < pairs.least[:, None]) | (shared > pairs.most[:, None])] = -np.inf
    table += pairs.others_gain(shared - softmax(table, axis=1) @ shared[:, None], pair)
    mean = softmax(table, axis=1) @ shared
    return GivenLaws(mean, lambda count, which: split_table(table, which, count))
