"""Othello as a PettingZoo environment."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from roundel._native import OthelloBoard
from roundel._othello.play import add_closing_passes
from roundel._othello.types import MoveLike, SizeLike
from roundel._othello.values import Player
from roundel._support.checks import check_seed
from roundel.batch._arrays import check_size
from roundel.env._observing import observe
from roundel.env._rendering import METADATA, check_render_mode, render

_AGENTS = {Player.BLACK: "player_0", Player.WHITE: "player_1"}


def env(*, size: SizeLike = 8, render_mode: str | None = None) -> AECEnv:
    """Return an `OthelloEnv` in PettingZoo's wrapper that refuses calls made before `reset`."""
    return OrderEnforcingWrapper(OthelloEnv(size=size, render_mode=render_mode))


class OthelloEnv(AECEnv):  # type: ignore[misc]
    """One game of Othello, in which "player_0" is Black and "player_1" is White.

    Actions, observations and rewards are those of `roundel.batch`, as is `size`. `render_mode` is
    "human" (prints the board after each move), "ansi" (text) or "rgb_array" (an image).
    """

    __module__ = "roundel.env"

    metadata: ClassVar[dict[str, Any]] = {
        "name": "othello_v0",
        "is_parallelizable": False,
        **METADATA,
    }

    def __init__(self, *, size: SizeLike = 8, render_mode: str | None = None) -> None:
        super().__init__()
        size = check_size(size)
        self.render_mode = check_render_mode(render_mode)
        self.possible_agents = list(_AGENTS.values())
        self.action_spaces = {
            agent: spaces.Discrete(size.actions) for agent in self.possible_agents
        }
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, size.planes, np.int8),
                action_mask=spaces.Box(0, 1, (size.actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._board = OthelloBoard(size)

    @property
    def board(self) -> OthelloBoard:
        """A copy of the game, which any bot can be given."""
        return self._board.copy()

    def observation_space(self, agent: str) -> spaces.Dict:
        """Return the space of what `observe` returns."""
        return self.observation_spaces[_check_agent(agent)]

    def action_space(self, agent: str) -> spaces.Discrete:
        """Return the space of the squares and the pass."""
        return self.action_spaces[_check_agent(agent)]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a game. Othello has no chance in it, so `seed` only seeds the action spaces."""
        if seed is not None:
            for offset, space in enumerate(self.action_spaces.values()):
                space.seed(2 * check_seed("seed", seed) + offset)
        self._board = self._board.root()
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
        """Return the agent's discs and then its opponent's, and the actions that it has now.

        They are under "observation" and "action_mask". The mask is int8. It is all zeros when it is
        not the agent's turn, and has only the pass when the game is over.
        """
        player = Player.BLACK if _check_agent(agent) == _AGENTS[Player.BLACK] else Player.WHITE
        planes, mask = observe(self._board, player)
        return {"observation": planes, "action_mask": mask.astype(np.int8)}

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
        return render(self._board, self.render_mode)

    def close(self) -> None:
        """Do nothing: the environment holds no window or file."""

    def __repr__(self) -> str:
        size = self._board.rows, self._board.cols
        shown = "" if size == (8, 8) else f"size={size}, "
        return f"{type(self).__name__}({shown}render_mode={self.render_mode!r})"


def _check_agent(agent: str) -> str:
    if not isinstance(agent, str):
        raise TypeError(f"agent must be a str, not {type(agent).__name__}")
    if agent not in _AGENTS.values():
        raise ValueError(f"agent must be one of {list(_AGENTS.values())}, not {agent!r}")
    return agent
