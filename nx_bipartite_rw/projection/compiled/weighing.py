"""Every formula in one compiled function, so that all methods share one kernel."""

import math
from collections.abc import Callable
from typing import Any

from ...support.compiling import compiled_as, helper
from ..formulas import FORMULAS, log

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


apply_formula = _choice(0, len(FORMULAS))
