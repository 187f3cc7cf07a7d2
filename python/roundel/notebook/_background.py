"""Searches that go on while the notebook is used."""

import threading
from collections.abc import Callable
from contextlib import suppress

from roundel._engine.search import CancellableEngine, Engine
from roundel._native import CancelFlag, Cancelled


class Background:
    """Runs one job at a time on a thread of its own. A new job cancels the one before."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._flag = engine, CancelFlag()

    def start(self, job: Callable[[Engine], None]) -> None:
        """Call `job` with an engine whose searches end it once it is cancelled."""
        self.cancel()
        self._flag = CancelFlag()
        engine = CancellableEngine(self._engine, self._flag)

        def run() -> None:
            with suppress(Cancelled):
                job(engine)

        threading.Thread(target=run, name="roundel-study", daemon=True).start()

    def cancel(self) -> None:
        """Stop the job, without waiting for it."""
        self._flag.set()
