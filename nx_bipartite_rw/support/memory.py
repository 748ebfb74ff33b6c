"""How much more memory this process can take."""

import math
import os
import sys
from collections.abc import Iterator
from pathlib import Path

# Needs below this are granted without asking the system, which would cost more than the job.
TRIVIAL_BYTES = 1 << 26


def available_bytes(root: Path = Path("/")) -> float:
    """The tightest of free memory, the container's limit and the address-space limit."""
    if (root / "proc/meminfo").exists():
        system = _fields(root / "proc/meminfo")
        free = 1024 * (system["MemAvailable"] + system["SwapFree"])
        return max(0, min(free, _address_space_room(root), *_container_room(root)))
    if hasattr(os, "sysconf"):
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return math.inf  # Windows does not overcommit, so the allocation itself raises MemoryError


def require_room(needed: float, what: str, remedy: str) -> None:
    """Raise ``MemoryError`` if ``needed`` bytes are not to be had."""
    if needed > TRIVIAL_BYTES and needed > (available := available_bytes()):
        raise shortage(needed, available, what, remedy)


def shortage(needed: float, available: float, what: str, remedy: str) -> MemoryError:
    return MemoryError(
        f"{what} would need {needed / 1e9:,.1f} GB, and {available / 1e9:,.1f} GB is available. "
        f"{remedy}"
    )


def _fields(path: Path) -> dict[str, int]:
    lines = (line.split() for line in path.read_text().splitlines())
    return {
        words[0].rstrip(":"): int(words[1]) for words in lines if words[1:] and words[1].isdigit()
    }


def _address_space_room(root: Path) -> float:
    if sys.platform == "win32":
        return math.inf
    import resource

    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    if limit == resource.RLIM_INFINITY:
        return math.inf
    return limit - 1024 * _fields(root / "proc/self/status")["VmSize"]


def _container_room(root: Path) -> Iterator[int]:
    """The room in each control group that holds this process, of either version."""
    groups = root / "proc/self/cgroup"
    for line in groups.read_text().splitlines() if groups.exists() else ():
        _, controllers, group = line.split(":", 2)
        if controllers == "memory":
            mount, limit, used = "memory", "memory.limit_in_bytes", "memory.usage_in_bytes"
            cache = "total_inactive_file", "total_active_file"
        elif not controllers:
            mount, limit, used = "", "memory.max", "memory.current"
            cache = "inactive_file", "active_file"
        else:
            continue
        own = Path(group.lstrip("/"))
        for level in (own, *own.parents):
            folder = root / "sys/fs/cgroup" / mount / level
            if (folder / limit).exists() and (cap := (folder / limit).read_text().strip()) != "max":
                # Cached files count as used, but the kernel drops them on demand.
                stat = _fields(folder / "memory.stat") if (folder / "memory.stat").exists() else {}
                cached = sum(stat.get(name, 0) for name in cache)
                yield int(cap) - int((folder / used).read_text()) + cached
