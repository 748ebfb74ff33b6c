"""What every law here returns, and the p-values that follow from it."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from ..support.arrays import distinct_rows
from ..support.checks import check_choice
from ..support.types import Array
from .log_gamma import log_complement

ALTERNATIVES = "greater", "less", "two-sided"


class Split(NamedTuple):
    """log P(X < a) and log P(X ≥ a), each accurate when it is the small one."""

    below: Array
    above: Array

    @classmethod
    def from_one(cls, log_p: Array, is_above: Array) -> "Split":
        log_p = np.minimum(log_p, 0)
        rest = log_complement(log_p)
        return cls(np.where(is_above, rest, log_p), np.where(is_above, log_p, rest))

    @classmethod
    def certain(cls, is_above: Array) -> "Split":
        return cls(np.where(is_above, -np.inf, 0), np.where(is_above, 0, -np.inf))

    def put(self, where: Array | slice, part: "Split") -> None:
        self.below[where], self.above[where] = part


class Laws(Protocol):
    """The laws of some counts, numbered from 0."""

    @property
    def mean(self) -> Array: ...

    def split(self, count: Array, which: Array) -> Split:
        """Law ``which[i]`` at ``count[i]``, a whole number that may lie outside its support."""


class Verdict(NamedTuple):
    """Log p-values, and for a two-sided test the side of each: +1 for more, −1 for fewer."""

    log_p: Array
    sign: Array | None = None

    def take(self, which: Array) -> "Verdict":
        return Verdict(self.log_p[which], None if self.sign is None else self.sign[which])


def check_alternative(alternative: str, inclusive: bool = True) -> None:
    check_choice("alternative", alternative, ALTERNATIVES)
    if not inclusive and alternative != "greater":
        raise ValueError(
            f"inclusive=False with alternative={alternative!r} would give every absent link "
            "p = 0. Leave one of the two out"
        )


def verdict(at_least: Array, at_most: Array, alternative: str) -> Verdict:
    """From log P(X ≥ observed) and log P(X ≤ observed)."""
    if alternative != "two-sided":
        return Verdict((at_least if alternative == "greater" else at_most) + 0.0)  # never −0.0
    log_p = np.minimum(np.minimum(at_least, at_most) + np.log(2), 0)
    return Verdict(log_p, np.where(at_least <= at_most, 1, -1).astype(np.int8))


def judge_counts(
    law: Callable[..., Split], counts: Array, parameters: tuple[Array, ...], alternative: str
) -> Verdict:
    """Test counts against ``law(a, *parameters)``, which sees each distinct case once."""
    distinct, inverse = distinct_rows(counts, *parameters)
    steps = {"greater": [0], "less": [1], "two-sided": [0, 1]}[alternative]
    cuts = np.concatenate([counts[distinct] + float(step) for step in steps])
    split = law(cuts, *(np.tile(values[distinct], len(steps)) for values in parameters))
    at_least, at_most = split.above[: len(distinct)], split.below[len(cuts) - len(distinct) :]
    return verdict(at_least, at_most, alternative).take(inverse)
