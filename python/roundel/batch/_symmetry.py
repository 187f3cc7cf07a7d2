"""The symmetries of a board, on whole arrays."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roundel._native import OthelloBoard
from roundel._othello.types import SizeLike
from roundel._othello.values import Symmetry
from roundel.batch._arrays import Size, check_size, size_of

# Large arrays are done in pieces, between which Ctrl-C is noticed.
_ROWS_AT_ONCE = 16_384


def transform_observations(observations: ArrayLike, symmetry: ArrayLike) -> NDArray[Any]:
    """Return a turned or mirrored copy of an array of shape (..., rows, cols).

    `symmetry` is a `Symmetry`, or an array of their numbers with one for each row.
    """
    array = np.asarray(observations)
    size = size_of("observations", array.shape, "...")
    squares = array.reshape(*array.shape[:-2], size.squares)
    return _permute(squares, symmetry, size).reshape(array.shape)


def transform_policies(
    policies: ArrayLike, symmetry: ArrayLike, *, size: SizeLike = 8
) -> NDArray[Any]:
    """Return a turned or mirrored copy of policies or masks, whose last axis is the actions.

    The pass stays in its place. `symmetry` is as in `transform_observations`.
    """
    array, size = np.asarray(policies), check_size(size)
    if array.shape[-1:] != (size.actions,):
        raise ValueError(
            f"policies must have shape (..., {size.actions}) with a size of {size}, "
            f"not {array.shape}"
        )
    return _permute(array, symmetry, size)


def transform_actions(
    actions: ArrayLike, symmetry: ArrayLike, *, size: SizeLike = 8
) -> NDArray[np.int64]:
    """Return the same actions on a turned or mirrored board.

    A pass stays a pass. `symmetry` is as in `transform_observations`.
    """
    size = check_size(size)
    array = _integers("actions", actions, size.squares)
    symmetries = _symmetries(symmetry, array.shape)
    images, _ = _tables(size, symmetries)
    for_each_row = symmetries.reshape(symmetries.shape + (1,) * (array.ndim - symmetries.ndim))
    return np.asarray(images[for_each_row, array])


def _tables(size: Size, symmetries: NDArray[Any]) -> NDArray[np.int64]:
    """Return where each action goes, and where it comes from, in a row for each of `symmetries`."""
    tables = np.zeros((2, len(Symmetry), size.actions), np.int64)
    for number in np.flatnonzero(np.bincount(symmetries.ravel())).tolist():
        tables[:, number] = _images_and_sources(size, Symmetry(number))
    return tables


@cache
def _images_and_sources(size: Size, symmetry: Symmetry) -> NDArray[np.int64]:
    """A rectangle's moves refuse the symmetries that it does not have."""
    moves = map(OthelloBoard(size)._move, range(size.actions))
    images = [move.transformed(symmetry).index for move in moves]
    return np.array([images, np.argsort(images)], np.int64)


def _permute(array: NDArray[Any], symmetry: ArrayLike, size: Size) -> NDArray[Any]:
    """Move the entries of the last axis, which are squares or actions."""
    symmetries = _symmetries(symmetry, array.shape[:-1])
    sources = _tables(size, symmetries)[1, :, : array.shape[-1]]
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
