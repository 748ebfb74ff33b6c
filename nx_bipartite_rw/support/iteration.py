"""A limit on every loop that runs until something converges."""

from collections.abc import Iterator


def capped(limit: int, what: str) -> Iterator[int]:
    """``range(limit)``, for a loop that must break or return before it runs out."""
    yield from range(limit)
    raise unsettled(limit, what)


def unsettled(limit: int, what: str) -> RuntimeError:
    return RuntimeError(
        f"{what} did not settle within {limit:,} steps, so there is no result. This is a fault in "
        "nx_bipartite_rw: please report it, with the input if you can"
    )
