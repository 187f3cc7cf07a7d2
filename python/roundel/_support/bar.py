"""A progress bar that shows on time. It is apart because tqdm is slow to import."""

from threading import Timer
from typing import Any

from tqdm import tqdm

from roundel._support.runtime import HAS_THREADS


class Bar(tqdm):  # type: ignore[type-arg]
    """tqdm draws only when a step ends, which can take minutes. This draws once `delay` is over."""

    # Without threads, tqdm would warn that it cannot start the one that watches its bars.
    monitor_interval = tqdm.monitor_interval if HAS_THREADS else 0
    _timer: Timer | None = None

    def __init__(self, items: Any, **options: Any) -> None:
        super().__init__(items, **options)
        if HAS_THREADS and not self.disable:
            self._timer = Timer(options["delay"], self._reveal)
            self._timer.daemon = True
            self._timer.start()

    def close(self) -> None:
        """Also end the timer, so that many short calls do not pile up threads."""
        if self._timer:
            self._timer.cancel()
        super().close()

    def _reveal(self) -> None:
        with self.get_lock():  # type: ignore[no-untyped-call]
            # Closing a bar disables it, and clears its line only if the delay is over.
            if not self.disable:
                self.delay = 0
                self.refresh()
