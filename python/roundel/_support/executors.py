"""Running work on an executor that the caller brings."""

from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from typing import Any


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
    """Return whether Python is exiting, and waits for this executor's tasks.

    It does that before it runs `atexit`. From then on every pool refuses tasks, even a new one.
    """
    for kind in (ThreadPoolExecutor, ProcessPoolExecutor):
        if isinstance(executor, kind) and _refuses_tasks(executor):
            with kind(1) as new:
                return _refuses_tasks(new)
    return False


def _refuses_tasks(executor: Executor) -> bool:
    try:
        executor.submit(int)
    except RuntimeError:
        return True
    return False
