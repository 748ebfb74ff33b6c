"""A disk cache for kernels that cannot give a wrong one. Importing it needs Numba.

Numba's own keeps an index apart from the code, so a full disk or a race between processes can
pair them wrongly, and it overlooks edits to the functions that a kernel calls. Here each kernel is
one file, sealed with a hash of its content and of all that it was compiled from.
"""

import hashlib
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any
from uuid import uuid4

import numba
import numpy as np
from numba.core import caching, serialize

SEAL_BYTES = hashlib.sha256().digest_size


class SealedCache(caching.NullCache):  # type: ignore[misc]
    """Whatever goes wrong in here costs a compile, and nothing more."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        self._function, self._options = function, options

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        with suppress(Exception):
            store, path, origin = self._entry(signature, context.codegen())
            sealed = path.read_bytes()
            seal, content = sealed[:SEAL_BYTES], sealed[SEAL_BYTES:]
            if seal == hashlib.sha256(origin + content).digest():
                return store.rebuild(context, pickle.loads(content))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            store, path, origin = self._entry(signature, compiled.codegen)
            if not store.check_cachable(compiled):
                return
            content = serialize.dumps(store.reduce(compiled))
            draft = path.with_suffix(f".{uuid4().hex}")
            try:
                draft.write_bytes(hashlib.sha256(origin + content).digest() + content)
                os.replace(draft, path)
            finally:
                draft.unlink(missing_ok=True)

    def _entry(self, signature: Any, codegen: Any) -> tuple[Any, Path, bytes]:
        """Numba's packer of compiled code, the kernel's file, and what it must be made from."""
        store = caching.CompileResultCacheImpl(self._function)
        name = f"{self._function.__module__}.{self._function.__name__}"
        # Kernels that can be wanted side by side get a file each, and a stale one is replaced.
        machine = codegen.magic_tuple(), sys.implementation.cache_tag, numba.config.BOUNDSCHECK
        variant = repr((signature, machine)).encode()
        file = f"{name.partition('.')[2]}-{hashlib.sha256(variant).hexdigest()[:12]}.kernel"
        tools = sys.version, numba.__version__, np.__version__, self._options
        origin = variant + repr((tools, list(_ingredients(self._function, set())))).encode()
        return store, Path(store.locator.get_cache_path(), file), origin


def _ingredients(value: Any, seen: set[Any]) -> Iterator[object]:
    """The code and constants that a function reaches, as loaded: its file may be newer by now."""
    value = getattr(value, "py_func", value)
    if isinstance(value, FunctionType):
        yield value.__module__, value.__qualname__
        if value not in seen:
            seen.add(value)
            closure = tuple(cell.cell_contents for cell in value.__closure__ or ())
            yield from _ingredients(
                (closure, value.__defaults__, tuple(vars(value).values())), seen
            )
            yield from _code_ingredients(value.__code__, value.__globals__, seen)
    elif isinstance(value, tuple):
        yield len(value)
        for part in value:
            yield from _ingredients(part, seen)
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, value.tobytes()
    else:
        yield value.__name__ if isinstance(value, ModuleType) else value


def _code_ingredients(code: CodeType, names: dict[str, Any], seen: set[Any]) -> Iterator[object]:
    yield code.co_code, code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_ingredients(constant, names, seen)
        else:
            yield constant
    yield from _ingredients(tuple(names.get(name) for name in code.co_names), seen)
