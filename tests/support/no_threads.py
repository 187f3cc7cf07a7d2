"""Where Python has no threads or processes, a test is skipped once it starts or looks for one."""

import threading
import traceback
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing.pool import Pool
from subprocess import Popen

import pytest

from roundel._support import runtime


class _SkipsWhenAsked:
    def __bool__(self):
        pytest.skip("needs a process")


def skip_what_needs_them(patch):
    patch.setattr(runtime, "HAS_PROCESSES", _SkipsWhenAsked())
    patch.setattr(threading.Thread, "start", _skipping(threading.Thread.start))
    patch.setattr(threading, "enumerate", _skipping(threading.enumerate))
    for starter in (Popen, Pool, ProcessPoolExecutor, ThreadPoolExecutor):
        patch.setattr(starter, "__init__", _skipping(starter.__init__))


def _skipping(start):
    """Roundel itself must not try to start one unasked, so its own calls are left to fail."""

    def skip_or_start(*arguments, **options):
        modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(None))
        if not any(module.startswith("roundel.") for module in modules):
            pytest.skip("needs a thread or a process")
        return start(*arguments, **options)

    return skip_or_start
