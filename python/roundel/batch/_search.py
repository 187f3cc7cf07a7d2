"""Tree search for a model. The trees are in Rust, and the model is called and checked here."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roundel._native import MAX_LEAVES, MAX_SIMULATIONS, CancelFlag, ForestCore
from roundel._support.checks import check_bot, check_integer, check_number
from roundel.batch._arrays import ArrayRecord, Packed, choose_seed, pack, unpack

Model: TypeAlias = Callable[[NDArray[np.int8], NDArray[np.bool_]], tuple[Any, Any]]
"""A callable that takes observations and their masks, and returns logits and values."""

# Rounding in half precision can take a value a little past 1.
_LARGEST_VALUE = 1.01
MAX_TREES = 1 << 20
_MAX_NOISE = 1000


@dataclass(frozen=True, eq=False, repr=False)
class SearchResult(ArrayRecord):
    """What `tree_search` found, a row for each position.

    - `actions`: the action to play, as int64.
    - `policies`: a better policy than the model's, for it to learn, with a float32 for each action.
    - `values`: the mean value that the search found for the mover, from -1 to 1, as float32.
    """

    __module__ = "roundel.batch"

    actions: NDArray[np.int64]
    policies: NDArray[np.float32]
    values: NDArray[np.float32]


def tree_search(
    observations: ArrayLike,
    model: Model,
    *,
    simulations: int,
    noise: float = 1.0,
    seed: int | None = None,
) -> SearchResult:
    """Search each position with Gumbel AlphaZero, and call the model once for each round of leaves.

    - `observations`: up to 1,048,576 positions.
    - `model`: is called with `m` observations and their masks. It returns logits in the shape of
      the masks, and values of shape `(m,)`, from -1 to 1 for the mover.
    - `simulations`: how many to make for each position, up to 1,000,000. Each takes about 250
      bytes. All the positions together may have 2^25, which take about 8 GB.
    - `noise`: the scale of the Gumbel noise that chooses among good moves, up to 1,000. With 0, the
      search plays its best.
    - `seed`: fixes the noise.

    The model gets at most a row for each position, and never a finished game. It may return
    anything that `numpy.asarray` takes. Logits may be `-inf`, and those of illegal actions are
    ignored. Its exceptions reach the caller unchanged.

    The search has the constants of mctx's `gumbel_muzero_policy`.
    """
    positions, model = pack(observations), check_model(model)
    simulations = check_simulations(simulations, len(positions))
    rng, shape = np.random.default_rng(choose_seed(seed)), (len(positions), positions.size.actions)
    draws = check_noise(noise) * gumbel_noise(rng, shape)
    return search(positions, model, simulations, draws, CancelFlag())


def gumbel_noise(rng: np.random.Generator, shape: int | tuple[int, int]) -> NDArray[np.float64]:
    """Return an array of standard Gumbel noise. `rng.gumbel` takes three times as long."""
    return gumbel_of(rng.standard_exponential(shape))


def gumbel_of(exponentials: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the Gumbel noise for draws from the standard exponential distribution."""
    return -np.log(exponentials)


def check_noise(noise: float) -> float:
    """Return the scale of the noise as a float."""
    return check_number("noise", noise, 0, _MAX_NOISE)


def check_simulations(simulations: int, trees: int) -> int:
    """Return `simulations` as an int, if so many trees of that size are within the limits."""
    simulations = check_integer("simulations", simulations, 1, MAX_SIMULATIONS)
    if trees > MAX_TREES or trees * simulations > MAX_LEAVES:
        raise ValueError(
            f"{trees:,} positions with {simulations:,} simulations each would take too much "
            f"memory: the limits are {MAX_TREES:,} positions and {MAX_LEAVES:,} simulations in "
            "all. Search fewer positions at a time"
        )
    return simulations


def search(
    positions: Packed, model: Model, simulations: int, noise: NDArray[np.float64], flag: CancelFlag
) -> SearchResult:
    """Search with this Gumbel noise for each action of each position."""
    size = positions.size
    forest = ForestCore(positions.bits, size, noise.astype(np.float32), simulations)
    while len(leaves := forest.leaves().reshape(-1, 2)):
        forest.answer(*_ask(model, Packed(leaves, size)), flag)
    actions, policies, values = forest.verdicts()
    return SearchResult(actions, policies.reshape(-1, size.actions), values)


def check_model(model: Model) -> Model:
    """Return `model` if it can be called."""
    check_bot("model", model, kind="model")
    return model


def _ask(model: Model, positions: Packed) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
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
