"""Letting a seed govern code that draws on the `random` module."""

import random
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def seeded_random(seed: int) -> Iterator[None]:
    """Seed the `random` module meanwhile, and then put it back as it was."""
    state = random.getstate()
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(state)
