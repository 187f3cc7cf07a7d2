"""Making `kill` and a closed terminal act as Ctrl-C, so that a command saves its work."""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_STOPS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Stopped(KeyboardInterrupt):
    """What SIGTERM and SIGHUP raise."""

    def __init__(self, number: int) -> None:
        self.signal = number


@contextmanager
def stopping_like_ctrl_c() -> Iterator[None]:
    """Raise `Stopped` at the first of those signals. One that `nohup` ignores stays ignored."""
    received: list[int] = []

    def stop(number: int, _frame: object) -> None:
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
