"""Timing for the benchmarks. Each is a module with `run(options) -> Iterator[Row]`."""

import _thread
import json
import re
import reprlib
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

OURS = "roundel"


@dataclass(frozen=True)
class Options:
    """The paths and rows given on the command line."""

    edax: Path | None = None
    voltara: Path | None = None
    maneatingape: Path | None = None
    zebra: Path | None = None
    corpus: Path | None = None
    release: Path | None = None
    rows: Sequence[str] = ()

    def wants(self, work: str) -> bool:
        """Return whether the row of this work was chosen. Without a choice, all are."""
        return not self.rows or any(text.lower() in work.lower() for text in self.rows)


class Timing(NamedTuple):
    """One run of some work."""

    answer: object
    seconds: float


# Does the work once. A peer in another process reports its own time, without its start-up.
Contender = Callable[[], Timing]


class DisagreementError(Exception):
    """Two answers to the same work differ."""


def timed(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> Contender:
    """Make a contender of a call in this process."""

    def contender() -> Timing:
        start = clock()
        answer = work()
        return Timing(answer, clock() - start)

    return contender


def race(
    contenders: Mapping[str, Contender], *, rounds: int = 5, same_answer: bool = True
) -> dict[str, float]:
    """Return each contender's best time.

    They take turns, so that a machine whose speed drifts is the same machine for all. Pass
    `same_answer=False` only if they do different work.
    """
    best = dict.fromkeys(contenders, float("inf"))
    for _ in range(rounds):
        answers = {}
        for name, contender in contenders.items():
            answers[name], seconds = contender()
            best[name] = min(best[name], seconds)
        if same_answer:
            check_agreement(answers)
    return best


def check_agreement(answers: Mapping[str, object]) -> None:
    """Raise `DisagreementError` unless all the answers are equal."""
    first = next(iter(answers.values()))
    if any(answer != first for answer in answers.values()):
        told = (f"{name} gives {reprlib.repr(answer)}" for name, answer in answers.items())
        raise DisagreementError(", ".join(told))


def output_of(*command: object, stdin: str = "", cwd: Path | str | None = None) -> str:
    """Run a program to its end, and return what it printed."""
    words = [str(word) for word in command]
    return subprocess.run(
        words, input=stdin, stdout=subprocess.PIPE, text=True, errors="replace", cwd=cwd, check=True
    ).stdout


def timing_from(python: object, *arguments: object) -> Timing:
    """Run a Python that can import the benchmarks, and return the timing that it prints as JSON."""
    return Timing(*json.loads(output_of(python, *arguments, cwd=Path(__file__).parents[1])))


def peak_memory(program: str, path: Path) -> int:
    """Return the most bytes that a Python program holds, on Linux. Its argument is `path`."""
    # Unlike `ru_maxrss`, this peak does not start at that of the parent process.
    report = "print(open('/proc/self/status').read())"
    status = output_of(sys.executable, "-c", f"{program}\n{report}", path)
    return int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]) * 1024


def ctrl_c_delay(long_call: Callable[[], object], after: float = 0.3) -> float:
    """Return the seconds from a Ctrl-C, pressed `after` seconds into a call, to the call's end."""
    # A shell starts background jobs with Ctrl-C ignored.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(after, _thread.interrupt_main)
    pressed = time.perf_counter() + after
    timer.start()
    try:
        long_call()
    except KeyboardInterrupt:
        return time.perf_counter() - pressed
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)
    raise RuntimeError("the call ended before it could be interrupted")
