"""Solving 6x6 from the start, which Joel Feinstein showed in 1993 to end 16-20."""

import time
from collections.abc import Iterator

from benches.harness import OURS, Options, check_agreement
from benches.table import Row, at_most
from roundel import Engine, OthelloBoard

HOUR = 3_600


def run(options: Options) -> Iterator[Row]:
    start = time.process_time()
    found = Engine(threads=1, hash_mb=1_024).solve(OthelloBoard(6))
    seconds = time.process_time() - start
    check_agreement({OURS: found.score, "the published result": 16 - 20})
    yield at_most(f"Solving 6x6, {found.nodes / 1e9:.1f} billion nodes", seconds, HOUR)
