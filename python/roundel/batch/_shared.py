"""What the classes of this package have in common."""

import secrets
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from roundel._support.checks import check_pickle_version, check_seed

# Version 2 added the size and the starts of a batch, and the `random_plies` and the run of samples.
PICKLE_VERSION = 2


def choose_seed(seed: int | None) -> int:
    """Return the seed, or a fresh one for None."""
    return secrets.randbits(64) if seed is None else check_seed("seed", seed)


@dataclass(frozen=True, eq=False, repr=False)
class ArrayRecord:
    """A dataclass of arrays that compares by value, and whose pickles have a version."""

    def _columns(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self) if field.compare}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        ours, theirs = self._columns(), other._columns()
        return ours.keys() == theirs.keys() and all(
            column == theirs[name]
            if isinstance(column, bytes)
            else np.array_equal(column, theirs[name], equal_nan=column.dtype.kind == "f")
            for name, column in ours.items()
        )

    def __getstate__(self) -> tuple[int, dict[str, Any]]:
        return PICKLE_VERSION, {field.name: getattr(self, field.name) for field in fields(self)}

    def __setstate__(self, state: tuple[int, dict[str, Any]]) -> None:
        check_pickle_version(type(self).__name__, state[0], PICKLE_VERSION)
        # The constructor checks the arrays.
        type(self).__init__(self, **state[1])
