"""Run blocks of work on threads, in order, with an optional progress bar."""

import math
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import islice
from typing import TypeVar

from .checks import check_whole
from .container import cpu_quotas
from .extras import require

Task = TypeVar("Task")
Result = TypeVar("Result")
TASKS_PER_THREAD = 3


def thread_count(workers: int | None) -> int:
    """``workers``, or by default the number of cores that this process may use."""
    if workers is not None:
        return check_whole("workers", workers)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return math.ceil(min(cores or 1, _cpu_quota()))


@cache  # reading it would take longer than a small job
def _cpu_quota() -> float:
    return min(cpu_quotas(), default=math.inf)


def share_for_threads(total: float, threads: int, most: float, least: float) -> float:
    """The size of a task, so that each thread gets a few of them."""
    return most if threads == 1 else min(most, max(total / (TASKS_PER_THREAD * threads), least))


def ordered_map(
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
    *,
    workers: int | None = None,
    progress: bool = False,
) -> Iterator[Result]:
    """Like ``map``. Few tasks run ahead, which bounds memory and lets Ctrl-C through."""
    threads = min(thread_count(workers), len(tasks))
    results = _on_threads(function, tasks, threads) if threads > 1 else map(function, tasks)
    if progress:
        results = iter(require("tqdm", "progress").tqdm(results, total=len(tasks), unit="block"))
    return results


def _on_threads(
    function: Callable[[Task], Result], tasks: Iterable[Task], threads: int
) -> Iterator[Result]:
    waiting = iter(tasks)
    pool = ThreadPoolExecutor(threads)
    running: deque[Future[Result]] = deque()
    try:
        running.extend(pool.submit(function, task) for task in islice(waiting, 2 * threads))
        while running:
            result = running[0].result()
            running.popleft()
            running.extend(pool.submit(function, task) for task in islice(waiting, 1))
            yield result
    finally:
        pool.shutdown(wait=not running, cancel_futures=True)
