"""Threads for kernels that release the GIL, with progress and a prompt Ctrl-C."""

import gc
import os
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any, TypeVar

from fasttopic.errors import InputError, check_integer

T = TypeVar("T")

#: Called with the units of work done so far and their total.
Progress = Callable[[int, int], None]

#: A long computation. It yields the units done after each short stretch, then returns its result.
Stretches = Generator[int, None, T]


def count_jobs(n_jobs: int | None) -> int:
    """Resolve `n_jobs` as scikit-learn does: -1 is every usable core, -2 all but one, None one."""
    if n_jobs is None:
        return 1
    if check_integer("n_jobs", n_jobs, -4096, 4096) == 0:
        raise InputError("n_jobs must be positive, or -1 for every core, not 0")
    if n_jobs > 0:
        return int(n_jobs)
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max((usable or 1) + 1 + int(n_jobs), 1)


def collect_garbage_rarely() -> None:
    """For a process of our own. numba's import makes many lasting objects, and collecting among
    them again and again would take a fifth of a short run.
    """
    gc.set_threshold(200_000)


def run_side_by_side(
    tasks: Sequence[Stretches[T]],
    n_jobs: int | None,
    *,
    total: int = 0,
    progress: Progress | None = None,
) -> list[T]:
    """Run independent tasks on threads and return their results in order.

    Ctrl-C, or an error in one task, stops the others at the end of their current stretch.
    No thread outlives the call, which keeps a later `fork` safe.
    """
    stopping = threading.Event()
    reporting = threading.Lock()
    done = 0

    def finish(task: Stretches[T]) -> Any:
        nonlocal done
        while not stopping.is_set():
            try:
                units = next(task)
            except StopIteration as end:
                return end.value
            if progress is not None:
                with reporting:
                    done += units
                    progress(done, total)
        return task.close()

    n_threads = min(count_jobs(n_jobs), len(tasks))
    if n_threads <= 1:
        return [finish(task) for task in tasks]
    with ThreadPoolExecutor(n_threads) as pool:
        try:
            futures = [pool.submit(finish, task) for task in tasks]
            for future in as_completed(futures):
                future.result()
        finally:
            stopping.set()
    return [future.result() for future in futures]
