"""Tree search for a model. The trees are in Rust, and the model is called from here."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roundel._native import MAX_LEAVES, MAX_SIMULATIONS, CancelFlag, ForestCore
from roundel._support.checks import check_integer
from roundel.batch._arrays import ACTIONS, Packed, pack
from roundel.batch._model import Model, ask, check_model
from roundel.batch._shared import ArrayRecord, choose_seed

MAX_TREES = 1 << 20


@dataclass(frozen=True, eq=False, repr=False)
class SearchResult(ArrayRecord):
    """What `tree_search` found, a row for each position.

    Attributes:
        actions: int64. The action to play.
        policies: (n, 65) float32. A better policy than the model's, for it to learn.
        values: float32. The mean value that the search found, from -1 to 1, for the mover.
    """

    __module__ = "roundel.batch"

    actions: NDArray[np.int64]
    policies: NDArray[np.float32]
    values: NDArray[np.float32]

    def __repr__(self) -> str:
        return f"<SearchResult of {len(self.actions):,} positions>"


def tree_search(
    observations: ArrayLike, model: Model, *, simulations: int, seed: int | None = None
) -> SearchResult:
    """Search each position with Gumbel AlphaZero, and call the model once for each round of leaves.

    `model(observations, legal_mask)` returns logits of shape (m, 65) and values of shape (m,), from
    -1 to 1 for the mover. It gets at most a row for each position, and never a finished game.
    `seed` fixes the noise that chooses among good moves. The trees take about 250 bytes for each
    simulation of each position.
    """
    positions, model = pack(observations), check_model(model)
    simulations = check_simulations(simulations, len(positions))
    noise = gumbel_noise(np.random.default_rng(choose_seed(seed)), len(positions))
    return search(positions, model, simulations, noise, CancelFlag())


def gumbel_noise(rng: np.random.Generator, rows: int) -> NDArray[np.float64]:
    """Return noise for each action of some positions. `rng.gumbel` takes three times as long."""
    return -np.log(rng.standard_exponential((rows, ACTIONS)))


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
    forest = ForestCore(positions, noise.astype(np.float32), simulations)
    while len(leaves := forest.leaves().reshape(-1, 2)):
        forest.answer(*ask(model, leaves), flag)
    actions, policies, values = forest.verdicts()
    return SearchResult(actions, policies.reshape(-1, ACTIONS), values)
