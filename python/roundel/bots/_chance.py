"""Makes the random numbers of a bot's process depend on a seed alone."""

import os
import random
import sys
from contextlib import suppress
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

    Left without one, they would ask the operating system, and no game could be repeated. Neither
    library has a setting for that, so their functions are replaced, in this process alone.
    """
    seeds = random.Random(seed)

    def or_next(given: Any) -> Any:
        return seeds.getrandbits(32) if given is None else given

    if sys.platform != "win32":
        # A bot's own worker processes must not all draw the same numbers.
        os.register_at_fork(after_in_child=seeds.seed)
    # `Random()` calls its own `seed`, and the module's `seed` is that of one such generator.
    seed_one, seed_global = random.Random.seed, random.seed
    random.Random.seed = lambda self, a=None, version=2: seed_one(self, or_next(a), version)  # type: ignore[method-assign]
    random.seed = lambda a=None, version=2: seed_global(or_next(a), version)
    if numpy_random := sys.modules.get("numpy.random"):
        seed_numpy, default_rng = numpy_random.seed, numpy_random.default_rng
        vars(numpy_random).update(
            seed=lambda seed=None: seed_numpy(or_next(seed)),
            default_rng=lambda seed=None: default_rng(or_next(seed)),
        )
