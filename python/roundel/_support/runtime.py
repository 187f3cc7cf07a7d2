"""What belongs to the whole process: its threads and cores, its signals and `random`."""

import os
import random
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import cast

from roundel._native import available_cores

# In a browser, Python can start neither.
HAS_THREADS = HAS_PROCESSES = sys.platform != "emscripten"
_STOPS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_OWN_RANDOM: ContextVar[random.Random] = ContextVar("own_random")


def check_processes(needed_by: str) -> None:
    """Say what cannot work here, if there are no processes."""
    if not HAS_PROCESSES:
        raise OSError(f"{needed_by} needs a process, and Python in a browser cannot start one")


def usable_cores() -> int:
    """Return `PYTHON_CPU_COUNT` if it is set, or else what the affinity and the CPU quota allow."""
    override = os.environ.get("PYTHON_CPU_COUNT") or "default"
    if override == "default":
        return available_cores()
    if not override.strip().isdecimal() or int(override) < 1:
        raise ValueError(f'PYTHON_CPU_COUNT must be "default" or above 0, not {override!r}')
    return int(override)


class Stopped(KeyboardInterrupt):
    """What SIGTERM and SIGHUP raise."""

    def __init__(self, number: int) -> None:
        self.signal = number


@contextmanager
def stopping_like_ctrl_c() -> Iterator[None]:
    """Make `kill` and a closed terminal act as Ctrl-C, so that work can be saved.

    The first of those signals raises `Stopped`. One that `nohup` ignores stays ignored.
    """
    received: list[int] = []
    process = os.getpid()

    def stop(number: int, _frame: object) -> None:
        if os.getpid() != process:
            # A forked worker has inherited this handler, but has nothing to save.
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
        received.append(number)
        # A closed terminal and `timeout` each send two, and the second must not stop the saving.
        if len(received) == 1:
            raise Stopped(number)

    with ExitStack() as restore:
        # Only the main thread may set a handler.
        for number in _STOPS if threading.current_thread() is threading.main_thread() else ():
            if signal.getsignal(number) == signal.SIG_DFL:
                restore.callback(signal.signal, number, signal.signal(number, stop))
        try:
            yield
        except KeyboardInterrupt as interrupt:
            # A command that saves its work first raises an interrupt of its own afterwards.
            raise Stopped(received[0]) if received else interrupt from None


@contextmanager
def cleaning_up_if_killed() -> Iterator[None]:
    """Let a library call clean up as after Ctrl-C, before the signal ends the process as usual."""
    try:
        with stopping_like_ctrl_c():
            yield
    except Stopped as stop:
        signal.raise_signal(stop.signal)
        raise


def current_random() -> random.Random:
    """Return what a built-in bot without a seed draws on: the `random` module, or `own_random`."""
    return _OWN_RANDOM.get(cast(random.Random, random))


@contextmanager
def own_random(seed: int) -> Iterator[None]:
    """Give the built-in bots on this thread a generator of their own meanwhile."""
    token = _OWN_RANDOM.set(random.Random(seed))
    try:
        yield
    finally:
        _OWN_RANDOM.reset(token)


@contextmanager
def seeded_random(seed: int) -> Iterator[None]:
    """Seed the `random` module meanwhile, and then put it back as it was."""
    state = random.getstate()
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(state)
