"""When to bring in Numba, and how its functions are compiled."""

import os
from collections.abc import Callable
from functools import cache, wraps
from importlib import import_module
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

# Importing Numba and loading a cached kernel takes about as long as this many seconds of SciPy.
LOADING_SECONDS = 0.3

# Kernels allocate nothing, so they can do without Numba's costly counting of references.
OPTIONS = {"error_model": "numpy", "_nrt": False}

_seconds_without = 0.0


def worth_compiling(seconds: float) -> bool:
    """Whether a job of about this many seconds without Numba should use it.

    Jobs add up, so a loop over small ones pays for Numba once they have cost as much.
    """
    global _seconds_without
    setting = os.environ.get("NX_BIPARTITE_RW_NUMBA")
    _seconds_without += seconds
    wanted = setting == "1" or (setting != "0" and _seconds_without >= LOADING_SECONDS)
    return wanted and _has_numba()


@cache
def _has_numba() -> bool:
    try:
        return not import_module("numba").config.DISABLE_JIT  # kernels cannot run uncompiled
    except ImportError:
        return False


def helper(function: Function) -> Function:
    """Let kernels call this function. It stays ordinary Python for everyone else.

    Import it by name: the cache follows a kernel's own names, not the attributes of modules.
    """
    import_module("numba.extending").register_jitable(forceinline=True, **OPTIONS)(function)
    return function


def subroutine(function: Function) -> Function:
    """A helper that is called and not copied in, so that its loops have the registers to use."""
    import_module("numba.extending").register_jitable(**OPTIONS)(function)
    return function


def compiled_as(function: Callable[..., Any], replacement: Callable[..., Any]) -> None:
    """Let kernels call ``function``, and run ``replacement`` in its place."""
    typing = wraps(replacement)(lambda *types: replacement)
    import_module("numba.extending").overload(function)(typing)
    vars(function)["compiled_as"] = replacement  # where the cache looks for it


def compile_kernel(function: Callable[..., Any]) -> Any:
    """Compiled at its first call, and cached on disk. Always pass it the same types."""
    from .kernel_cache import SealedCache

    kernel = import_module("numba").njit(nogil=True, **OPTIONS)(function)
    kernel._cache = SealedCache(function, OPTIONS)
    return kernel
