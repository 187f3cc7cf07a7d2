"""Circle Markers against the fastest published solutions, and how it scales.

A peer is a driver around its solution. `DRIVER PLAYERS LAST` prints the high score and the
seconds that the computation alone took, at its best if it repeats it.
"""

import os
import sys
import time
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

from benches.harness import OURS, Options, Timing, ctrl_c_delay, output_of, race, timed
from benches.table import Row, at_most, duration, missing, number, versus
from roundel import circle_markers

PLAYERS = 459
POWERS = (10, 11, 12)

PRINT_PEAK_MEMORY = """
import sys
from roundel import circle_markers

def peak():
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))

before = peak()
circle_markers(*map(int, sys.argv[1:]))
print(1024 * (peak() - before))
"""


def ours(last: int) -> Timing:
    """The best of the runs that fit a tenth of a second, as in the drivers."""
    contender = timed(lambda: circle_markers(PLAYERS, last).high_score)
    runs = [contender()]
    while sum(run.seconds for run in runs) < 0.1:
        runs.append(contender())
    return min(runs, key=lambda run: run.seconds)


def peer(driver: Path, last: int) -> Timing:
    high_score, seconds = output_of(driver, PLAYERS, last).split()
    return Timing(int(high_score), float(seconds))


def against(name: str, driver: Path | None, last: int, target: float) -> Row:
    work = f"circle_markers({PLAYERS}, {last:_})"
    if driver is None:
        return missing(work, f"--{name.lower()}", duration(ours(last).seconds))
    best = race({OURS: partial(ours, last), name: partial(peer, driver, last)}, rounds=3)
    return versus(work, best[OURS], name, best[name], target=target)


def scaling() -> Iterator[Row]:
    # Processor time, since other programs take more from a long run than from a short one.
    sizes = {
        f"10^{power}": timed(partial(circle_markers, PLAYERS, 10**power), time.process_time)
        for power in POWERS
    }
    best = race(sizes, same_answer=False)
    for small, large in pairwise(best):
        ratio = best[large] / best[small]
        times = f"{duration(best[small])}, {duration(best[large])}"
        work = f"Time from {small} to {large} markers"
        yield Row(work, times, "", f"{number(ratio)}x", "<= 7x", ratio <= 7)


def on_cores(cores: int) -> Timing:
    with patch.dict(os.environ, PYTHON_CPU_COUNT=str(cores)):
        return timed(partial(circle_markers, PLAYERS, 10**12))()


def two_cores() -> Row:
    best = race({"two": partial(on_cores, 2), "one": partial(on_cores, 1)}, rounds=3)
    work = f"circle_markers({PLAYERS}, 10**12), two cores"
    return versus(work, best["two"], "one core", best["one"], target=1.7)


def memory() -> Row:
    small, large = POWERS[0], POWERS[-1]
    work = f"Peak memory added at 10^{small} and 10^{large} markers"
    if sys.platform != "linux":
        return missing(work, "Linux")
    peak = partial(output_of, sys.executable, "-c", PRINT_PEAK_MEMORY, PLAYERS)
    before, after = (int(peak(10**power)) / 1e6 for power in (small, large))
    figures = f"{before:.2f} MB, {after:.2f} MB"
    return Row(work, figures, target="within 0.5 MB", met=after - before <= 0.5)


def run(options: Options) -> Iterator[Row]:
    yield against("Voltara", options.voltara, 7_132_000, target=2)
    yield against("maneatingape", options.maneatingape, 10**9, target=100)
    yield from scaling()
    yield two_cores()
    yield memory()
    delay = max(ctrl_c_delay(partial(circle_markers, n, 10**15)) for n in (PLAYERS, 10**7))
    yield at_most("Ctrl-C during circle_markers", delay, 0.2)
