"""Long work in small tasks, on threads or on an executor that the caller brings."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from itertools import islice
from typing import Any, TypeVar

from roundel._native import CancelFlag
from roundel._support.checks import check_integer
from roundel._support.runtime import HAS_THREADS, usable_cores

_MAX_WORKERS = 4096
_EXITING = threading.Event()
_FLAGS_IN_USE: set[CancelFlag] = set()

Result = TypeVar("Result")


def _cancel_at_exit() -> None:
    """Stop the work of iterators that were left half used, as Python is about to wait for it."""
    _EXITING.set()
    for flag in _FLAGS_IN_USE.copy():
        flag.set()


# `atexit` runs only after that wait. This is the hook with which the pools themselves wait, and
# the last function to be registered runs first.
threading._register_atexit(_cancel_at_exit)  # type: ignore[attr-defined]


def check_executor(executor: object) -> Executor | None:
    """Return an executor, or the one that a Dask client has. None stays None."""
    if hasattr(executor, "get_executor"):
        executor = executor.get_executor(pure=False)
    if executor is not None and not isinstance(executor, Executor):
        kind = type(executor).__name__
        raise TypeError(
            f"executor must be a concurrent.futures.Executor or a Dask client, not {kind}"
        )
    return executor


def send_once(executor: object, content: bytes) -> object:
    """Return an argument for tasks that they will get as `content`.

    A Dask cluster is sent it once, and keeps it while the result is in use. As the result of a
    task, unlike scattered data, it waits for workers to start and outlives those that die.
    """
    client: Any = executor
    return client.submit(bytes, content, pure=False) if hasattr(client, "get_executor") else content


def is_exit_waiting_for(executor: Executor) -> bool:
    """Return whether Python is exiting, and waits for this executor's tasks."""
    return _EXITING.is_set() and isinstance(executor, ThreadPoolExecutor | ProcessPoolExecutor)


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
    _FLAGS_IN_USE.add(flag := CancelFlag())
    # The flag cannot be sent to another process.
    shared_flag = flag if isinstance(pool, ThreadPoolExecutor) else None
    futures = (pool.submit(work, *shared, task, shared_flag) for task in tasks)
    pending: deque[Future[Result]] = deque()
    try:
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
        _FLAGS_IN_USE.remove(flag)
        for future in pending:
            future.cancel()
        if executor is None:
            pool.shutdown(wait=False)
