"""The shape of every analytic null: a pair's law depends only on the classes of its two rows."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

import numpy as np
from scipy.sparse import csr_array

from ..significance.tails import Laws, Split
from ..support.types import Array


class ClassNull(Protocol):
    """A fitted null. Classes are numbered by falling degree, and pairs of them come as u ≤ v."""

    classes: Array  # of each row
    costly_tails: bool  # a tail costs as much alone as beside others of its law

    def most(self, u: Array, v: Array) -> Array:
        """A bound on the shared count."""

    def between(self, u: Array, v: Array) -> Laws: ...


class GivenLaws(NamedTuple):
    mean: Array
    split: Callable[[Array, Array], Split]


def degree_classes(A: csr_array) -> tuple[Array, Array, Array]:
    """The distinct degrees, falling; each row's place among them; and how many rows have each."""
    negated, classes, sizes = np.unique(-np.diff(A.indptr), return_inverse=True, return_counts=True)
    return -negated.astype(np.int64), classes, sizes


def pieced_together(forced: Array, pieces: Iterable[tuple[Array, int, Laws]]) -> Laws:
    """Counts that equal ``forced``, but at each piece's positions are its offset plus its law."""
    pieces = list(pieces)
    mean, (piece_of, place) = forced.astype(float), np.full((2, len(forced)), -1)
    for number, (at, offset, laws) in enumerate(pieces):
        mean[at], piece_of[at], place[at] = offset + laws.mean, number, np.arange(len(at))

    def split(count: Array, which: Array) -> Split:
        result, asked = Split.certain(count <= forced[which]), piece_of[which]
        for number, (_, offset, laws) in enumerate(pieces):
            if len(at := np.flatnonzero(asked == number)):
                result.put(at, laws.split(count[at] - offset, place[which[at]]))
        return result

    return GivenLaws(mean, split)
