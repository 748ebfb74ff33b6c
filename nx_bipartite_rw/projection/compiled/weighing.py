"""Every formula in one compiled function, so that all methods share one kernel."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ...support.compiling import compiled_as, helper
from ...support.lanes import store
from ..formulas import FORMULAS, log
from .indexing import ONE, STEP

compiled_as(log, lambda x: math.log(x))


def _choice(start: int, stop: int) -> Callable[..., None]:
    """A function that applies any of these formulas to pairs. Each has a loop of its own."""
    if stop - start == 1:
        formula = helper(FORMULAS[start])

        def one(which: Any, weights: Any, found: Any, source: Any, targets: Any, c: Any) -> None:
            for at in range(found):
                weights[at] = formula(weights[at], source, (targets[0, at], targets[1, at]), c)

        return helper(one)
    middle = (start + stop) // 2
    lower, upper = _choice(start, middle), _choice(middle, stop)

    def either(which: Any, weights: Any, found: Any, source: Any, targets: Any, c: Any) -> None:
        if which < middle:
            lower(which, weights, found, source, targets, c)
        else:
            upper(which, weights, found, source, targets, c)

    return helper(either)


_apply_formula = _choice(0, len(FORMULAS))


@helper
def weigh(
    u: Any, own: Any, least: Any, pairs: Any, found: Any, weighing: Any, statistics: Any
) -> None:
    """Turn sums into weights. ``own`` gets none, nor does a sum below ``least``."""
    which, sources, targets, constants, _, _ = weighing
    columns, weights = pairs
    # Gathered side by side and padded, the pairs go through the formula several at a time.
    for statistic in range(len(targets)):
        for at in range(found):
            statistics[statistic, at] = targets[statistic, columns[at]]
    store(weights, found, np.nan)
    padded = (found + STEP - ONE) // STEP * STEP
    for at in range(padded):
        # A product, since a store that is sometimes skipped is slow on some processors.
        weights[at] *= np.nan if (columns[at] == own) | (weights[at] < least) else 1.0
    _apply_formula(which, weights, padded, (sources[0, u], sources[1, u]), statistics, constants)
