"""Running work on an executor that the caller brings."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager

_exit_callbacks: set[Callable[[], object]] = set()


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


@contextmanager
def stopping_at_exit(executor: Executor, stop: Callable[[], object]) -> Iterator[None]:
    """Call `stop` if Python exits during the block, and would wait for this executor's tasks."""
    if isinstance(executor, ThreadPoolExecutor | ProcessPoolExecutor):
        _exit_callbacks.add(stop)
    try:
        yield
    finally:
        _exit_callbacks.discard(stop)


def _stop_all() -> None:
    for stop in _exit_callbacks.copy():
        stop()


# Python waits for a pool's tasks before it runs `atexit`. The pools use this earlier hook, and as
# ours is registered after theirs, it runs first.
threading._register_atexit(_stop_all)  # type: ignore[attr-defined]
