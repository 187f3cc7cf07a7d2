"""Othello as a PettingZoo environment. It needs the `rl` extra."""

import warnings
from typing import Any, ClassVar

from roundel._native import OthelloBoard
from roundel._othello.play import add_closing_passes
from roundel._othello.types import MoveLike
from roundel._othello.values import Player
from roundel._support.extras import needs_extra

with needs_extra("rl"):
    import numpy as np
    from numpy.typing import NDArray
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

    # isort: split
    from gymnasium import spaces

from roundel.batch._arrays import ACTIONS, PLANES, to_legal_mask, to_observation
from roundel.batch._shared import choose_seed

__all__ = ["OthelloEnv", "env"]

_AGENTS = {Player.BLACK: "player_0", Player.WHITE: "player_1"}
_SQUARE_PIXELS = 48


def env(*, render_mode: str | None = None) -> AECEnv:
    """Return an `OthelloEnv` in PettingZoo's wrapper that refuses calls made before `reset`."""
    return OrderEnforcingWrapper(OthelloEnv(render_mode=render_mode))


class OthelloEnv(AECEnv):  # type: ignore[misc]
    """One game of Othello, in which "player_0" is Black and "player_1" is White.

    Actions, observations and rewards are those of `roundel.batch`. `render_mode` is "human"
    (prints the board after each move), "ansi" (text) or "rgb_array" (an image).
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "othello_v0",
        "render_modes": ["human", "ansi", "rgb_array"],
        "render_fps": 2,
        "is_parallelizable": False,
    }

    def __init__(self, *, render_mode: str | None = None) -> None:
        super().__init__()
        if not isinstance(render_mode, str | None):
            raise TypeError(f"render_mode must be a str or None, not {type(render_mode).__name__}")
        modes = self.metadata["render_modes"]
        if render_mode is not None and render_mode not in modes:
            raise ValueError(f"render_mode must be None or one of {modes}, not {render_mode!r}")
        self.render_mode = render_mode
        self.possible_agents = list(_AGENTS.values())
        self.action_spaces = {agent: spaces.Discrete(ACTIONS) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, PLANES, np.int8),
                action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._board = OthelloBoard()

    @property
    def board(self) -> OthelloBoard:
        """A copy of the game, which any bot can be given."""
        return self._board.copy()

    def observation_space(self, agent: str) -> spaces.Dict:
        """Return the space of what `observe` returns."""
        return self.observation_spaces[_check_agent(agent)]

    def action_space(self, agent: str) -> spaces.Discrete:
        """Return the space of the 64 squares and the pass."""
        return self.action_spaces[_check_agent(agent)]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a game. Othello has no chance in it, so `seed` only seeds the action spaces."""
        if seed is not None:
            for offset, space in enumerate(self.action_spaces.values()):
                space.seed(2 * choose_seed(seed) + offset)
        self._board = OthelloBoard()
        self.agents = self.possible_agents.copy()
        self.agent_selection = _AGENTS[Player.BLACK]
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, NDArray[np.int8]]:
        """Return the agent's discs and then its opponent's, and the actions that it has now."""
        planes, mask = to_observation(self._board), to_legal_mask(self._board).astype(np.int8)
        if _check_agent(agent) != _AGENTS[self._board.current_player]:
            planes, mask = planes[::-1].copy(), np.zeros_like(mask)
        return {"observation": planes, "action_mask": mask}

    def step(self, action: MoveLike | None) -> None:
        """Play an action or a move. An illegal one raises `IllegalMoveError`, and changes nothing.

        After the end of the game, each agent steps once more, with None.
        """
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise TypeError("action must be a move, not None: the game is not over")
        self._board.apply_move(action)
        self.agent_selection = _AGENTS[self._board.current_player]
        if outcome := self._board.outcome():
            self._finish(outcome.winner)
        if self.render_mode == "human":
            self.render()

    def _finish(self, winner: Player | None) -> None:
        add_closing_passes(self._board)
        self.rewards = {agent: player * (winner or 0) for player, agent in _AGENTS.items()}
        self.terminations = dict.fromkeys(self.agents, True)
        self._accumulate_rewards()

    def render(self) -> str | NDArray[np.uint8] | None:
        """Print the board, or return it as text or as an image, as `render_mode` says."""
        if self.render_mode == "ansi":
            return str(self._board)
        if self.render_mode == "rgb_array":
            return _picture(self._board)
        if self.render_mode == "human":
            print(self._board, end="\n\n")
        else:
            warnings.warn("render() does nothing unless env() is given a render_mode", stacklevel=2)
        return None

    def close(self) -> None:
        """Do nothing: the environment holds no window or file."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}(render_mode={self.render_mode!r})"


def _check_agent(agent: str) -> str:
    if not isinstance(agent, str):
        raise TypeError(f"agent must be a str, not {type(agent).__name__}")
    if agent not in _AGENTS.values():
        raise ValueError(f"agent must be one of {list(_AGENTS.values())}, not {agent!r}")
    return agent


def _picture(board: OthelloBoard) -> NDArray[np.uint8]:
    offsets = np.arange(_SQUARE_PIXELS) - (_SQUARE_PIXELS - 1) / 2
    inside_disc = np.hypot.outer(offsets, offsets) < 0.42 * _SQUARE_PIXELS
    tiles = {
        side: np.full((*inside_disc.shape, 3), (20, 80, 50), np.uint8) for side in (*Player, None)
    }
    for tile in tiles.values():
        tile[1:-1, 1:-1] = (35, 130, 80)
    tiles[Player.BLACK][inside_disc] = 20
    tiles[Player.WHITE][inside_disc] = 245
    return np.vstack([np.hstack([tiles[board[row, col]] for col in range(8)]) for row in range(8)])
