import os
import sys
from datetime import datetime, timedelta, timezone

import pytest

from roundel._support.runtime import HAS_THREADS
from tests.support.no_threads import skip_what_needs_them


@pytest.fixture(scope="session", autouse=not HAS_THREADS)
def _without_threads():
    with pytest.MonkeyPatch.context() as patch:
        skip_what_needs_them(patch)
        yield


@pytest.fixture(scope="session")
def corpus(pytestconfig):
    """The folder of public games and problems. They belong to others, so they are not in here."""
    folder = os.environ.get("ROUNDEL_CORPUS")
    if not folder:
        pytest.skip("ROUNDEL_CORPUS does not name a folder of public games")
    # Tests change the working folder, and on Windows the drive with it.
    return pytestconfig.invocation_params.dir / folder


class Clock:
    time = datetime(2030, 3, 1, 20, tzinfo=timezone(timedelta(hours=-8)))

    def advance(self, **span):
        self.time += timedelta(**span)


@pytest.fixture
def clock(monkeypatch):
    """The practice log's clock, which stands until the test moves it."""
    clock = Clock()
    monkeypatch.setattr("roundel.study._log.now", lambda: clock.time)
    return clock


@pytest.fixture
def terminal(capsys, monkeypatch):
    """What `capsys` is, but standard error is a terminal, on which progress bars show at once."""
    monkeypatch.setattr(type(sys.stderr), "isatty", lambda _: True)
    monkeypatch.setattr("roundel._support.terminal._DELAY_SECONDS", 0)
    return capsys
