"""What a model is, and checks on its answers."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from roundel._support.checks import check_bot
from roundel.batch._arrays import Packed, unpack

# It takes observations and their legal masks, and returns logits and values.
Model: TypeAlias = Callable[[NDArray[np.int8], NDArray[np.bool_]], tuple[Any, Any]]

# Rounding in half precision can take a value a little past 1.
_LARGEST_VALUE = 1.01


def check_model(model: Model) -> Model:
    """Return `model` if it can be called."""
    check_bot("model", model, kind="model")
    return model


def ask(model: Model, positions: Packed) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Return the model's logits and values for some positions, or say what is wrong with them."""
    observations, legal_mask = unpack(positions)
    shape = legal_mask.shape
    answer: object = model(observations, legal_mask)
    if not isinstance(answer, (tuple, list)) or len(answer) != 2:
        raise TypeError(f"the model must return (logits, values), not {_describe(answer)}")
    logits = _numbers("logits", answer[0], shape)
    values = _numbers("values", answer[1], shape[:1])
    # One NaN makes the highest NaN. Minus infinity is how models rule an action out.
    if not (highest := logits.max()) < np.inf:
        raise ValueError(f"the model's logits must be finite or -inf, but one is {_spell(highest)}")
    if not abs(extreme := values[np.abs(values).argmax()]) <= _LARGEST_VALUE:
        raise ValueError(f"the model's values must be from -1 to 1, but one is {_spell(extreme)}")
    return logits, values


def _numbers(name: str, given: Any, shape: tuple[int, ...]) -> NDArray[np.float32]:
    try:
        array = np.asarray(given)
    except (TypeError, ValueError, RuntimeError) as error:
        raise TypeError(f"the model's {name} cannot be read as an array: {error}") from None
    if not np.can_cast(array.dtype, np.float32, "same_kind"):
        raise TypeError(f"the model's {name} must be numbers, not {array.dtype}")
    if array.shape != shape:
        raise ValueError(f"the model's {name} must have shape {shape}, not {array.shape}")
    return array.astype(np.float32, "C", copy=not array.flags.aligned)


def _describe(answer: object) -> str:
    kind = type(answer).__name__
    return f"a {kind} of {len(answer)}" if isinstance(answer, tuple | list) else kind


def _spell(number: np.float32) -> str:
    return "NaN" if np.isnan(number) else f"{number:g}"
