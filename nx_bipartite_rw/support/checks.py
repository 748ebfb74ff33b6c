"""Checks of scalar options. Each error names the option, its value and what would do."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any


def check_choice(name: str, value: object, choices: Collection[str | None]) -> None:
    if not (value is None or isinstance(value, str)) or value not in choices:
        raise ValueError(f"{name}={value!r} is unknown; choose from {list(choices)}")


def check_whole(name: str, value: Any, minimum: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(f"{name}={value!r} must be a whole number, at least {minimum}")
    return int(value)


def check_number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        upper = f" to {high:g}" if high < math.inf else " up"
        limits = f" from {low:g}{upper}" if low > -math.inf else ""
        raise ValueError(f"{name}={value!r} must be a number{limits}")
    return float(value)
