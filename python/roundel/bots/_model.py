"""A learned model as a bot."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.clock import Clock
from roundel.bots._base import BuiltInBot

if TYPE_CHECKING:
    from roundel.batch._model import Model


class ModelBot(BuiltInBot):
    """Plays the move that `roundel.batch.tree_search` finds with a model. It needs the `rl` extra.

    It makes `simulations` for each move, whatever the clock says. The search chooses among good
    moves by chance: without a `seed` it draws on the `random` module.
    """

    __module__ = "roundel.bots"

    def __init__(self, model: Model, *, simulations: int = 32, seed: int | None = None) -> None:
        # The other bots need no NumPy.
        from roundel.batch._model import check_model
        from roundel.batch._search import check_simulations

        simulations = check_simulations(simulations, 1)
        super().__init__(model=check_model(model), simulations=simulations, seed=seed)

    def _choose(self, board: OthelloBoard, moves: list[OthelloMove], clock: Clock) -> OthelloMove:
        from roundel.batch import to_observation, tree_search

        if len(moves) == 1:
            return moves[0]
        model, simulations = self._settings["model"], self._settings["simulations"]
        seed = self._random().getrandbits(64)
        found = tree_search([to_observation(board)], model, simulations=simulations, seed=seed)
        return OthelloMove(found.actions[0])

    def __repr__(self) -> str:
        # A network's own repr can fill a screen.
        (_, model), *others = self._settings.items()
        name = getattr(model, "__name__", type(model).__name__)
        settings = "".join(f", {setting}={value!r}" for setting, value in others)
        return f"{type(self).__name__}({name}{settings})"
