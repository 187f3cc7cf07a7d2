"""Long work for a board: on a thread, or where there are none, a step at a time."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import partial
from typing import TypeAlias, TypeVar

from roundel._engine.search import CancellableEngine, Engine
from roundel._native import CancelFlag, Cancelled
from roundel._support.runtime import HAS_THREADS
from roundel.records._entries import collecting_warnings

T = TypeVar("T")
_Take: TypeAlias = Callable[[T], str | None]
_Find: TypeAlias = Callable[[], str | None]

_IS_CANCELLED: ContextVar[threading.Event] = ContextVar("is_cancelled")


class Worker:
    """Does one job at a time. A new job cancels the one before.

    A job never touches its model. Its finds wait until `advance` hands them over, on the model's
    own thread, so one that was cancelled changes nothing, however late it ends. What takes a find
    may return a sentence for the page.
    """

    def __init__(self, engine: Engine, *, has_thread: bool = HAS_THREADS) -> None:
        self._engine, self._has_thread = engine, has_thread
        self._job: _Job | None = None

    @property
    def is_busy(self) -> bool:
        """Whether `advance` has more to hand over, now or later."""
        return self._job is not None

    def start(self, work: Callable[[Engine], Iterator[T]], take: _Take[T]) -> None:
        """Begin work that yields its finds. Once it is cancelled, its engine's searches end it."""
        self.cancel()
        flag = CancelFlag()
        engine = CancellableEngine(self._engine, flag)

        def steps() -> Iterator[_Find]:
            for find in work(engine):
                yield partial(take, find)

        self._job = _Job(steps(), flag)
        if self._has_thread:
            threading.Thread(target=self._job.finish, name="roundel-board", daemon=True).start()

    def call(self, work: Callable[[Engine], T], take: _Take[T]) -> None:
        """Begin work that has one result. The worker is free again when that is taken."""

        def end(result: T) -> str | None:
            self.cancel()
            return take(result)

        self.start(lambda engine: map(work, [engine]), end)

    def advance(self) -> list[str]:
        """Hand over what was found, and raise what the job raised. Return what to say."""
        if (job := self._job) is None:
            return []
        if not self._has_thread:
            job.step()
        has_ended, said = job.has_ended, []
        while job.finds and job is self._job:
            said.append(job.finds.popleft()())
        if has_ended and job is self._job:
            self._job = None
            if job.error:
                raise job.error
        return [*filter(None, said), *(job.notes.popleft() for _ in range(len(job.notes)))]

    def cancel(self) -> None:
        """Stop the job, without waiting for it."""
        job, self._job = self._job, None
        if job:
            job.flag.set()
            job.is_cancelled.set()


def check_cancelled() -> None:
    """End this thread's job if it has been cancelled. It is for waits that are no search."""
    if (is_cancelled := _IS_CANCELLED.get(None)) and is_cancelled.is_set():
        raise Cancelled


class _Job:
    def __init__(self, steps: Iterator[_Find], flag: CancelFlag) -> None:
        self._steps, self.flag, self.is_cancelled = steps, flag, threading.Event()
        self.finds, self.notes = deque[_Find](), deque[str]()
        self.error: Exception | None = None
        self.has_ended = False

    def step(self) -> None:
        with collecting_warnings() as notes:
            try:
                find = next(self._steps, None)
            except Cancelled:
                find = None
            except Exception as error:
                find, self.error = None, error
        self.notes += notes
        if find:
            self.finds.append(find)
        self.has_ended = find is None

    def finish(self) -> None:
        _IS_CANCELLED.set(self.is_cancelled)
        try:
            while not (self.has_ended or self.is_cancelled.is_set()):
                self.step()
        finally:
            self.has_ended = True
