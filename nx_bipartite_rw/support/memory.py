"""How much more memory this process can take."""

import math
import os
import sys
from pathlib import Path

from .container import ROOT, fields, memory_rooms

# Needs below this are granted without asking the system, which would cost more than the job.
TRIVIAL_BYTES = 1 << 26


def available_bytes(root: Path = ROOT) -> float:
    """The tightest of free memory, the container's limit and the address-space limit."""
    if (root / "proc/meminfo").exists():
        system = fields(root / "proc/meminfo")
        free = 1024 * (system["MemAvailable"] + system["SwapFree"])
        return max(0, min(free, _address_space_room(root), *memory_rooms(root)))
    if hasattr(os, "sysconf"):
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return math.inf  # Windows does not overcommit, so the allocation itself raises MemoryError


def usable_bytes() -> float:
    """What a result may take, so that threads and their blocks still find room beside it."""
    available = available_bytes()
    return max(available / 2, available - 4 * TRIVIAL_BYTES)


def require_room(needed: float, what: str, remedy: str) -> None:
    """Raise ``MemoryError`` if ``needed`` bytes are not to be had."""
    if needed > TRIVIAL_BYTES and needed > (available := usable_bytes()):
        raise shortage(needed, available, what, remedy)


def shortage(needed: float, available: float, what: str, remedy: str) -> MemoryError:
    return MemoryError(
        f"{what} would need {needed / 1e9:,.1f} GB, and {available / 1e9:,.1f} GB is available. "
        f"{remedy}"
    )


def _address_space_room(root: Path) -> float:
    if sys.platform == "win32":
        return math.inf
    import resource

    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    if limit == resource.RLIM_INFINITY:
        return math.inf
    return limit - 1024 * fields(root / "proc/self/status")["VmSize"]
