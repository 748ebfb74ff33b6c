"""What is asked of a null."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ..significance.corrections import check_level, multiplier
from ..significance.tails import check_alternative
from ..support.types import Array
from .census import Census
from .class_laws import ClassNull


@dataclass(frozen=True)
class Question:
    """With ``only_this_level``, no other alpha or correction will be tried."""

    alternative: str = "greater"
    alpha: float = 0.01
    correction: str | None = "fdr"
    only_this_level: bool = False
    among: Array | None = None  # the sorted rows whose pairs are the tests
    trials: int | None = None
    seed: int = 0
    workers: int | None = None
    progress: bool = False

    def __post_init__(self) -> None:
        check_level(self.alpha, self.correction)
        check_alternative(self.alternative)

    @property
    def highest_alpha(self) -> float:
        return self.alpha if self.only_this_level else 1

    def census(self, null: ClassNull, A: csr_array) -> Census:
        """The first pass, down to the largest p-value that could stay."""
        classes, level = null.classes, self.highest_alpha
        if self.among is not None:
            A, classes = A[self.among], classes[self.among]
        if level < 1 and self.correction != "fdr" and len(classes) > 1:
            links = tests = len(classes) * (len(classes) - 1) // 2
            if self.alternative == "greater":
                sums = np.bincount(A.indices).astype(float)
                links = int(np.clip(sums @ (sums - 1) / 2, 1, tests))
            level /= float(multiplier(links, tests, self.correction))
        return Census(null, A, classes, self.alternative, level)
