"""Tree search for a model. The trees are in Rust, and the model is called from here."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roundel._native import MAX_LEAVES, MAX_SIMULATIONS, CancelFlag, ForestCore
from roundel._support.checks import check_integer, check_number
from roundel.batch._arrays import Packed, pack
from roundel.batch._model import Model, ask, check_model
from roundel.batch._shared import ArrayRecord, choose_seed

MAX_TREES = 1 << 20
_MAX_NOISE = 1000


@dataclass(frozen=True, eq=False, repr=False)
class SearchResult(ArrayRecord):
    """What `tree_search` found, a row for each position.

    Attributes:
        actions: int64. The action to play.
        policies: (n, actions) float32. A better policy than the model's, for it to learn.
        values: float32. The mean value that the search found, from -1 to 1, for the mover.
    """

    __module__ = "roundel.batch"

    actions: NDArray[np.int64]
    policies: NDArray[np.float32]
    values: NDArray[np.float32]

    def __repr__(self) -> str:
        return f"<SearchResult of {len(self.actions):,} positions>"


def tree_search(
    observations: ArrayLike,
    model: Model,
    *,
    simulations: int,
    noise: float = 1.0,
    seed: int | None = None,
) -> SearchResult:
    """Search each position with Gumbel AlphaZero, and call the model once for each round of leaves.

    `model(observations, legal_mask)` returns logits in the shape of the mask, and values of shape
    (m,), from -1 to 1 for the mover. It gets at most a row for each position, and never a finished
    game. `noise` scales the Gumbel noise that chooses among good moves, and `seed` fixes it. With
    0, the search plays its best. The trees take about 250 bytes for each simulation of each
    position.

    The model may return anything that `numpy.asarray` takes, and logits may be `-inf`. Its
    exceptions reach the caller unchanged.
    """
    positions, model = pack(observations), check_model(model)
    simulations = check_simulations(simulations, len(positions))
    rng, shape = np.random.default_rng(choose_seed(seed)), (len(positions), positions.size.actions)
    draws = check_noise(noise) * gumbel_noise(rng, shape)
    return search(positions, model, simulations, draws, CancelFlag())


def gumbel_noise(rng: np.random.Generator, shape: int | tuple[int, int]) -> NDArray[np.float64]:
    """Return an array of standard Gumbel noise. `rng.gumbel` takes three times as long."""
    return -np.log(rng.standard_exponential(shape))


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
        forest.answer(*ask(model, Packed(leaves, size)), flag)
    actions, policies, values = forest.verdicts()
    return SearchResult(actions, policies.reshape(-1, size.actions), values)
