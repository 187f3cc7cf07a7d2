"""Long work in small tasks, on threads or on the caller's executor."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import TypeVar

from roundel._native import CancelFlag
from roundel._support.checks import check_integer
from roundel._support.cores import usable_cores
from roundel._support.executors import stopping_at_exit

_MAX_WORKERS = 4096

Task = TypeVar("Task")
Result = TypeVar("Result")


def check_workers(workers: int | None) -> int:
    """Return the number of workers, which is that of the cores by default."""
    return usable_cores() if workers is None else check_integer("workers", workers, 1, _MAX_WORKERS)


def run_in_order(
    work: Callable[[Task, CancelFlag | None], Result],
    tasks: Iterable[Task],
    workers: int,
    executor: Executor | None = None,
) -> Generator[Result, None, None]:
    """Yield the result of each task, with only a few a worker under way.

    On a thread, `work` gets a flag that is set when its result is no longer wanted.
    """
    pool = ThreadPoolExecutor(workers, "roundel-batch") if executor is None else executor
    flag = CancelFlag()
    # The flag cannot be sent to another process.
    shared_flag = flag if isinstance(pool, ThreadPoolExecutor) else None
    futures = (pool.submit(work, task, shared_flag) for task in tasks)
    pending: deque[Future[Result]] = deque()
    try:
        # An iterator that was left half used must not hold up the exit.
        with stopping_at_exit(pool, flag.set):
            pending.extend(islice(futures, 3 * workers))
            while pending:
                # Windows does not interrupt a wait without a time limit.
                if wait([pending[0]], timeout=0.05).done:
                    pending.extend(islice(futures, 1))
                    yield pending.popleft().result()
    finally:
        flag.set()
        for future in pending:
            future.cancel()
        if executor is None:
            pool.shutdown(wait=False)
