"""Every kind of seed that NetworkX accepts, as a NumPy generator."""

import random
from numbers import Integral
from typing import TypeAlias

import numpy as np

Seed: TypeAlias = (
    int | np.integer | np.random.Generator | np.random.RandomState | random.Random | None
)


def generator(seed: Seed) -> np.random.Generator:
    """A generator that is passed in is advanced, so two calls with it differ."""
    if isinstance(seed, random.Random):
        seed = seed.getrandbits(128)
    elif isinstance(seed, np.random.RandomState):
        seed = int.from_bytes(seed.bytes(16))
    whole = isinstance(seed, Integral) and not isinstance(seed, bool) and int(seed) >= 0
    if not (whole or seed is None or isinstance(seed, np.random.Generator)):
        raise ValueError(
            f"seed={seed!r} is no seed. Pass a whole number from 0 up, a numpy.random.Generator "
            "or RandomState, a random.Random, or None"
        )
    return np.random.default_rng(seed)


def whole_seed(seed: Seed) -> int:
    """A number that stands for ``seed``, to be recorded or used more than once."""
    rng = generator(seed)
    return int(seed) if isinstance(seed, int | np.integer) else int(rng.integers(2**31))
