"""The eight symmetries, on whole arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roundel._native import OthelloMove
from roundel._othello.values import Symmetry
from roundel.batch._arrays import ACTIONS

# For each symmetry, where each action goes and where it comes from.
_IMAGES = np.array(
    [[OthelloMove(i).transformed(symmetry).index for i in range(ACTIONS)] for symmetry in Symmetry],
    np.int64,
)
_SOURCES = _IMAGES.argsort(axis=1)

# Large arrays are done in pieces, between which Ctrl-C is noticed.
_ROWS_AT_ONCE = 16_384


def transform_observations(observations: ArrayLike, symmetry: ArrayLike) -> NDArray[Any]:
    """Return a turned or mirrored copy of an array of shape (..., 8, 8).

    `symmetry` is a `Symmetry`, or an array of their numbers with one for each row.
    """
    array = np.asarray(observations)
    if array.shape[-2:] != (8, 8):
        raise ValueError(f"observations must have shape (..., 8, 8), not {array.shape}")
    return _permute(array.reshape(*array.shape[:-2], 64), symmetry).reshape(array.shape)


def transform_policies(policies: ArrayLike, symmetry: ArrayLike) -> NDArray[Any]:
    """Return a turned or mirrored copy of policies or masks of shape (..., 65).

    The pass stays in its place. `symmetry` is as in `transform_observations`.
    """
    array = np.asarray(policies)
    if array.shape[-1:] != (ACTIONS,):
        raise ValueError(f"policies must have shape (..., {ACTIONS}), not {array.shape}")
    return _permute(array, symmetry)


def transform_actions(actions: ArrayLike, symmetry: ArrayLike) -> NDArray[np.int64]:
    """Return the same actions on a turned or mirrored board.

    A pass stays a pass. `symmetry` is as in `transform_observations`.
    """
    array = _integers("actions", actions, ACTIONS - 1)
    symmetries = _symmetries(symmetry, array.shape)
    for_each_row = symmetries.reshape(symmetries.shape + (1,) * (array.ndim - symmetries.ndim))
    return np.asarray(_IMAGES[for_each_row, array])


def _permute(array: NDArray[Any], symmetry: ArrayLike) -> NDArray[Any]:
    """Move the entries of the last axis, which are squares or actions."""
    symmetries = _symmetries(symmetry, array.shape[:-1])
    sources = _SOURCES[:, : array.shape[-1]]
    if array.ndim == 1:
        return np.asarray(array[sources[symmetries]])
    symmetries = np.broadcast_to(symmetries, len(array))
    image = np.empty(array.shape, array.dtype)
    for start in range(0, len(array), _ROWS_AT_ONCE):
        piece = symmetries[start : start + _ROWS_AT_ONCE]
        for number in np.unique(piece):
            rows = start + np.flatnonzero(piece == number)
            image[rows] = np.take(array[rows], sources[number], axis=-1)
    return image


def _symmetries(symmetry: ArrayLike, leading_shape: tuple[int, ...]) -> NDArray[Any]:
    symmetries = _integers("symmetry", symmetry, len(Symmetry) - 1)
    if symmetries.shape not in ((), leading_shape[:1]):
        raise ValueError(
            f"symmetry must be one Symmetry or one for each row, of shape {leading_shape[:1]}, "
            f"not {symmetries.shape}"
        )
    return symmetries


def _integers(name: str, values: ArrayLike, high: int) -> NDArray[Any]:
    array = np.asarray(values)
    # NumPy keeps enormous integers as objects, and makes floats of an empty list.
    enormous = array.dtype == object and all(isinstance(value, int) for value in array.flat)
    if array.size and array.dtype.kind not in "iu" and not enormous:
        raise TypeError(f"{name} must be an integer or integers, not {array.dtype}")
    if array.size and not 0 <= array.min() <= array.max() <= high:
        raise ValueError(f"{name} must be from 0 to {high}")
    return array.astype(np.intp)
