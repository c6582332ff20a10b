"""Threads for kernels that release the GIL, and processes for the little work that does not."""

import multiprocessing
import os
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from typing import TypeVar

from structured_topics.errors import InputError
from structured_topics.progress import track

Item = TypeVar("Item")
T = TypeVar("T")

THREADS_VARIABLE = "STRUCTURED_TOPICS_THREADS"
FEW_ITEMS = 2
IDLE_SECONDS = 120  # After which a process ends, in case its parent was killed


@dataclass(frozen=True)
class Block:
    """One of several jobs among which some work is divided."""

    number: int
    of: int

    def span(self, size: int, chunk: int = 1) -> range:
        """This job's share of `range(size)`, in whole chunks."""
        chunks = -(-size // chunk)
        start, stop = (min(chunks * end // self.of * chunk, size) for end in (self.number, self.number + 1))
        return range(start, stop)


WHOLE = Block(0, 1)


def thread_count(threads: int | None = None) -> int:
    """The number asked for, or else the environment's, or else that of the usable cores."""
    asked = os.environ.get(THREADS_VARIABLE) if threads is None else threads
    if asked is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not str(asked).isdecimal() or int(asked) < 1:
        name = THREADS_VARIABLE if threads is None else "threads"
        raise InputError(f"{name} must be a whole number of 1 or more, not {asked!r}")
    return int(asked)


def map_chunks(
    kernel: Callable[[int, int], T], size: int, threads: int | None = None, chunk: int | None = None
) -> list[T]:
    """Call `kernel(start, stop)` on consecutive pieces of `range(size)`, and list the results in order.

    There is always at least one piece, so that the results can be concatenated. Pieces hold `chunk` items.
    Without it their length follows the thread count, and so the kernel's answer must not depend on the cuts.
    """
    threads = thread_count(threads)
    if chunk is None:
        # Several pieces a thread even out items of unequal cost.
        chunk = max(1, size if threads == 1 else -(-size // (4 * threads)))
    pieces = list(pairwise([*range(0, max(size, 1), chunk), size]))
    if threads == 1 or len(pieces) == 1:
        return [kernel(start, stop) for start, stop in pieces]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(lambda piece: kernel(*piece), pieces))


def map_stream(function: Callable[[Item], T], items: Iterable[Item], threads: int | None) -> Iterator[T]:
    """Like `map`, on threads. `Executor.map` would take in all the items at once."""
    threads = thread_count(threads)
    return _in_order(ThreadPoolExecutor(threads), function, items, threads)


def map_tracked(
    function: Callable[[Item], T], items: Collection[Item], threads: int | None, description: str
) -> list[T]:
    """On threads, with the progress shown."""
    return list(track(map_stream(function, items, threads), description, len(items)))


def map_in_processes(function: Callable[[Item], T], items: Iterable[Item], processes: int) -> Iterator[T]:
    """Like `map_stream`, for work that holds the GIL. A few items are not worth the start of a process."""
    items = iter(items)
    first = list(islice(items, FEW_ITEMS + 1))
    is_worker = multiprocessing.current_process().daemon  # A pool's worker may start no processes.
    if processes == 1 or len(first) <= FEW_ITEMS or is_worker:
        return map_stream(function, chain(first, items), processes)
    # Unlike `multiprocessing`, it does not run the user's script again in each process.
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(processes, timeout=IDLE_SECONDS, env={"POLARS_MAX_THREADS": "1"})
    return _in_order(pool, function, chain(first, items), processes)


def _in_order(
    pool: Executor, function: Callable[[Item], T], items: Iterable[Item], workers: int
) -> Iterator[T]:
    """Twice as many items as workers are under way, so that a slow one leaves no worker idle."""
    running = deque[Future[T]]()
    with pool:
        try:
            for item in items:
                running.append(pool.submit(function, item))
                if len(running) >= 2 * workers:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            for job in running:
                job.cancel()


def prefetched(items: Iterator[T]) -> Iterator[T]:
    """The same items. Another thread makes the next one while the caller works on the present one."""
    with ThreadPoolExecutor(1) as pool:
        upcoming = pool.submit(list, islice(items, 1))
        while made := upcoming.result():
            upcoming = pool.submit(list, islice(items, 1))
            yield made[0]
