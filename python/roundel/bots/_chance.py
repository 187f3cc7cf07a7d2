"""Makes the random numbers of a bot's process depend on a seed alone."""

import os
import random
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from operator import attrgetter
from typing import Any

# Where libraries keep the function that seeds their global generator.
_SEEDERS = {"random": "seed", "numpy": "random.seed", "torch": "manual_seed"}


def seed_global_generators(seed: int) -> None:
    """Seed the global generator of each library that has been imported."""
    for module, function in _SEEDERS.items():
        with suppress(KeyError, AttributeError):
            attrgetter(function)(sys.modules[module])(seed)


def seed_new_generators(seed: int) -> None:
    """Give a seed to `random.Random()`, `numpy.random.default_rng()` and `seed()` from now on.

    Left without one, they would ask the operating system, and no game could be repeated.
    """
    seeds, seed_instance = random.Random(seed), random.Random.seed

    def call(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        if all(value is None for value in (*args, *kwargs.values())):
            return function(seeds.getrandbits(32))
        return function(*args, **kwargs)

    def seed_method(self: random.Random, /, *args: Any, **kwargs: Any) -> None:
        call(partial(seed_instance, self), *args, **kwargs)

    if sys.platform != "win32":
        # A bot's own worker processes must not all draw the same numbers.
        os.register_at_fork(after_in_child=partial(seed_instance, seeds))
    random.Random.seed = seed_method  # type: ignore[assignment]
    random.seed = partial(call, random.seed)
    if numpy_random := sys.modules.get("numpy.random"):
        for name in ("seed", "default_rng"):
            setattr(numpy_random, name, partial(call, getattr(numpy_random, name)))
