"""A learned model as a bot."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.play import Clock
from roundel.bots._base import BuiltInBot

if TYPE_CHECKING:
    from roundel.batch._search import Model


class ModelBot(BuiltInBot):
    """Plays the move that `batch.tree_search` finds with a model. It needs the `rl` extra.

    `model`, `simulations` and `noise` are those of `tree_search`, and `seed` repeats the noise. By
    default there is no noise, so the bot plays its best move. It makes all its simulations for each
    move, whatever the clock says.
    """

    __module__ = "roundel.bots"

    def __init__(
        self, model: Model, *, simulations: int = 32, noise: float = 0.0, seed: int | None = None
    ) -> None:
        # The other bots need no NumPy.
        from roundel.batch._search import check_model, check_noise, check_simulations

        simulations = check_simulations(simulations, 1)
        # A setting of None is neither shown nor stored.
        scale = check_noise(noise) or None
        super().__init__(model=check_model(model), simulations=simulations, noise=scale, seed=seed)

    def _choose(self, board: OthelloBoard, moves: list[OthelloMove], clock: Clock) -> OthelloMove:
        from roundel.batch import to_observation, tree_search

        observation = to_observation(board)
        if len(moves) == 1:
            return moves[0]
        model, simulations = self._settings["model"], self._settings["simulations"]
        noise, seed = self._settings.get("noise", 0.0), self._random().getrandbits(64)
        found = tree_search([observation], model, simulations=simulations, noise=noise, seed=seed)
        return board._move(found.actions[0])

    def __repr__(self) -> str:
        # A network's own repr can fill a screen.
        (_, model), *others = self._settings.items()
        name = getattr(model, "__name__", type(model).__name__)
        settings = "".join(f", {setting}={value!r}" for setting, value in others)
        return f"{type(self).__name__}({name}{settings})"
