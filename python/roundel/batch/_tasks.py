"""Long work in small tasks, on threads or on the caller's executor."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, nullcontext
from itertools import islice
from threading import Thread, current_thread
from typing import TypeVar

from roundel._native import CancelFlag
from roundel._support.checks import check_integer
from roundel._support.runtime import HAS_THREADS, usable_cores

_MAX_WORKERS = 4096

Result = TypeVar("Result")


def check_workers(workers: int | None) -> int:
    """Return the number of workers, which is that of the cores by default."""
    return usable_cores() if workers is None else check_integer("workers", workers, 1, _MAX_WORKERS)


def run_in_order(
    work: Callable[..., Result],
    tasks: Iterable[object],
    workers: int,
    executor: Executor | None = None,
    shared: tuple[object, ...] = (),
) -> Generator[Result, None, None]:
    """Yield `work(*shared, task, flag)` for each task, with only a few a worker under way.

    On a thread, `work` gets a flag that is set when its result is no longer wanted. Where there
    are no threads, the caller does the work.
    """
    if executor is None and not HAS_THREADS:
        yield from (work(*shared, task, None) for task in tasks)
        return
    pool = ThreadPoolExecutor(workers, "roundel-batch") if executor is None else executor
    flag = CancelFlag()
    # The flag cannot be sent to another process.
    shared_flag = flag if isinstance(pool, ThreadPoolExecutor) else None
    futures = (pool.submit(work, *shared, task, shared_flag) for task in tasks)
    pending: deque[Future[Result]] = deque()
    try:
        with _setting_at_exit(flag) if shared_flag else nullcontext():
            pending.extend(islice(futures, 3 * workers))
            while pending:
                # Windows does not interrupt a wait without a time limit.
                wait([pending[0]], timeout=0.05)
                # Unlike `wait`, this sees a task that the executor's shutdown has cancelled.
                if pending[0].done():
                    pending.extend(islice(futures, 1))
                    yield pending.popleft().result()
    finally:
        flag.set()
        for future in pending:
            future.cancel()
        if executor is None:
            pool.shutdown(wait=False)


@contextmanager
def _setting_at_exit(flag: CancelFlag) -> Iterator[None]:
    """Set the flag if Python exits, so that an iterator that was left half used cannot delay that.

    `atexit` would be too late: before it, Python ends the idle threads of every pool, and waits for
    the busy ones. So the end of an idle thread is the sign that Python is exiting.
    """
    pool = ThreadPoolExecutor(1, "roundel-batch")
    idle = pool.submit(current_thread).result()

    def watch() -> None:
        idle.join()
        flag.set()

    Thread(target=watch, name="roundel-batch-exit", daemon=True).start()
    try:
        yield
    finally:
        pool.shutdown(wait=False)
