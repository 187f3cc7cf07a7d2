"""Actions, as callers give them."""

import numpy as np

from roundel._native import action_indices, narrow_actions
from roundel.batch._arrays import Size


def action_bytes(actions: object, games: int, size: Size) -> bytes:
    """Return a byte for each action of an array or a list. `games` is only for the message."""
    # NumPy would turn a True among integers into 1.
    if isinstance(actions, (list, tuple)):
        return action_indices(list(actions), size)
    array = np.asarray(actions)
    if array.ndim == 0:
        kind = type(actions).__name__
        raise TypeError(f"actions must be an array or a list, with one for each game, not {kind}")
    if array.ndim > 1:
        raise ValueError(
            f"actions must have shape ({games},), one for each game, not {array.shape}"
        )
    if array.dtype.kind in "iu":
        if narrow := narrow_actions(np.ascontiguousarray(array, np.int64)):
            return narrow
    elif array.dtype.kind not in "OU":
        raise TypeError(f"actions must be integers, not {array.dtype}")
    # Reading the actions one at a time also finds the game at fault.
    return action_indices(array.tolist(), size)
