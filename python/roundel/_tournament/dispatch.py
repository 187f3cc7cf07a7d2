"""Spreads games over this machine's cores, or over an executor."""

import atexit
import os
import queue
import tempfile
import threading
import uuid
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, wait
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from roundel._support.executors import is_exit_waiting_for
from roundel._tournament.referee import Referee, Stopped
from roundel._tournament.schedule import Fixture, PlayedGame, Rules
from roundel.bots._runner.process import Entrant

_T = TypeVar("_T")
_ATTEMPTS = 3
# A task starts two hosts, so it should have several games, while a cluster needs many tasks.
_WANTED_TASKS = 128
_MAX_GAMES_A_TASK = 20
_TIME_TO_STOP = 0.15


def play_here(
    entrants: dict[str, Entrant],
    fixtures: list[Fixture],
    rules: Rules,
    workers: int,
    keep: Callable[[PlayedGame], None],
) -> None:
    """Play `workers` games at a time. Threads will do, as the bots think in other processes."""
    stop = threading.Event()
    referee = Referee(entrants, rules, stop.is_set)
    workers = min(workers, len(fixtures))
    # Without the GIL, a shared iterator could give one game to two workers. None ends a worker.
    waiting = deque([*fixtures, *[None] * workers])
    # What ended each worker: an exception, or None when no game was left.
    endings: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()

    def work() -> None:
        try:
            for fixture in iter(waiting.popleft, None):
                keep(referee.play(fixture))
        except BaseException as error:
            endings.put(error)
        else:
            endings.put(None)

    # Python would wait for a pool's threads at its exit, even if a daemon thread had started them.
    threads = [threading.Thread(target=work, name="referee", daemon=True) for _ in range(workers)]
    with closing(referee):
        try:
            for thread in threads:
                thread.start()
            for _ in threads:
                if error := _next(endings):
                    raise error
        finally:
            stop.set()
            for thread in filter(threading.Thread.is_alive, threads):
                thread.join()


def play_on(
    executor: Executor,
    entrants: dict[str, Entrant],
    fixtures: list[Fixture],
    rules: Rules,
    keep: Callable[[PlayedGame], None],
) -> None:
    """Play the games as tasks of an executor. A task that fails is sent again."""
    stop_file = Path(tempfile.gettempdir(), f"roundel-stop-{uuid.uuid4().hex}")
    running: dict[Future[list[PlayedGame]], _Task] = {}
    finished: queue.SimpleQueue[Future[list[PlayedGame]]] = queue.SimpleQueue()

    def submit(task: _Task) -> None:
        future = executor.submit(task)
        running[future] = task
        future.add_done_callback(finished.put)

    try:
        for games in _split(fixtures):
            pair = {name: entrants[name] for name in games[0].names}
            submit(_Task(pair, games, rules, str(stop_file)))
        while running:
            future = _next(finished, executor)
            task = running.pop(future)
            failed = future.cancelled() or isinstance(future.exception(), Exception)
            if failed and task.attempt < _ATTEMPTS:
                submit(replace(task, attempt=task.attempt + 1))
                continue
            for game in future.result():
                keep(game)
    finally:
        for game in _cancel_tasks(list(running), stop_file):
            keep(game)


@dataclass(frozen=True, repr=False)
class _Task:
    """Some games of one pair. It leaves nothing behind on the worker."""

    entrants: dict[str, Entrant]
    fixtures: list[Fixture]
    rules: Rules
    # Executors cannot stop a running task. This file can, on every worker that sees it appear.
    stop_file: str
    # Dask would answer an identical task with the error that it remembers.
    attempt: int = 1

    def __call__(self) -> list[PlayedGame]:
        games = []
        referee = Referee(self.entrants, self.rules, lambda: os.path.exists(self.stop_file))
        with closing(referee), suppress(Stopped):
            for fixture in self.fixtures:
                games.append(referee.play(fixture))
        return games


def _split(fixtures: list[Fixture]) -> Iterator[list[Fixture]]:
    size = min(2 + len(fixtures) // _WANTED_TASKS // 2 * 2, _MAX_GAMES_A_TASK)
    by_pair = defaultdict(list)
    for fixture in fixtures:
        by_pair[frozenset(fixture.names)].append(fixture)
    for start in range(0, max(map(len, by_pair.values())), size):
        yield from filter(None, (games[start : start + size] for games in by_pair.values()))


def _cancel_tasks(futures: list[Future[list[PlayedGame]]], stop_file: Path) -> Iterator[PlayedGame]:
    """Stop the tasks, and yield the games that they have finished."""
    if not futures:
        return
    started = [future for future in futures if not future.cancel()]
    with suppress(OSError):
        atexit.register(stop_file.unlink, missing_ok=True)
        stop_file.touch()
    for future in wait(started, _TIME_TO_STOP).done:
        if not future.exception():
            yield from future.result()


def _next(items: "queue.SimpleQueue[_T]", executor: Executor | None = None) -> _T:
    while True:
        # On Windows, Ctrl-C gets through only between short waits.
        for _ in range(20):
            with suppress(queue.Empty):
                return items.get(timeout=0.05)
        # A daemon thread's games must not delay the exit. `SystemExit` ends it without a word.
        if executor and threading.current_thread().daemon and is_exit_waiting_for(executor):
            raise SystemExit
