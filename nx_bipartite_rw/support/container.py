"""The limits that Linux's control groups, of either version, set on this process."""

from collections.abc import Iterator
from pathlib import Path

ROOT = Path("/")


def memory_rooms(root: Path = ROOT) -> Iterator[int]:
    """The bytes left under each limit. The kernel drops cached files and inodes on demand."""
    for folder in _groups("memory", root):
        stat = fields(folder / "memory.stat")
        if used := _words(folder / "memory.current"):
            limits = _words(folder / "memory.max") + _words(folder / "memory.high")
            cached: tuple[str, ...] = "inactive_file", "active_file", "slab_reclaimable"
        else:
            used = _words(folder / "memory.usage_in_bytes")
            limits = _words(folder / "memory.limit_in_bytes")
            cached = "total_inactive_file", "total_active_file"
        for limit in filter(str.isdigit, limits):
            yield int(limit) - sum(map(int, used)) + sum(stat.get(name, 0) for name in cached)


def cpu_quotas(root: Path = ROOT) -> Iterator[float]:
    """The cores' worth of time that each limit allows."""
    for folder in _groups("cpu", root):
        names = "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"
        words = [word for name in names for word in _words(folder / name)]
        if len(words) == 2 and words[0].isdigit():
            yield int(words[0]) / int(words[1])


def fields(path: Path) -> dict[str, int]:
    """The lines of a file that give a name and then a number."""
    lines = (line.split() for line in _text(path).splitlines())
    return {
        words[0].rstrip(":"): int(words[1]) for words in lines if words[1:] and words[1].isdigit()
    }


def _groups(controller: str, root: Path) -> Iterator[Path]:
    """The folder of each group that holds this process."""
    for line in _text(root / "proc/self/cgroup").splitlines():
        _, controllers, group = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            own = Path(group.lstrip("/"))
            mount = root / "sys/fs/cgroup" / (controller if controllers else "")
            yield from (mount / level for level in (own, *own.parents))


def _words(path: Path) -> list[str]:
    return _text(path).split()


def _text(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:
        return ""
