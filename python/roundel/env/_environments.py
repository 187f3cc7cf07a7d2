"""Othello for two agents in PettingZoo, and against a bot in Gymnasium."""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np
from gymnasium import Env, spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from roundel._native import IllegalMoveError
from roundel._othello.play import add_closing_passes, play_turn, with_clock
from roundel._othello.types import Bot, MoveLike, SizeLike
from roundel._othello.values import Player, check_player
from roundel._support.checks import check_bot, check_choice, check_pickle_version, check_seed
from roundel._support.runtime import own_random, seeded_random
from roundel.batch._arrays import check_size
from roundel.bots import EngineBot, GreedyBot, MctsBot, ModelBot, RandomBot
from roundel.bots._base import with_own_stream
from roundel.env._board import METADATA, BoardEnv

_AGENTS = {Player.BLACK: "player_0", Player.WHITE: "player_1"}
_PICKLE_VERSION = 1
# These run no bot of the user's, so they need not disturb the `random` module, which threads share.
_SELF_CONTAINED = (EngineBot, GreedyBot, MctsBot, ModelBot, RandomBot)


def env(*, size: SizeLike = 8, render_mode: str | None = None) -> AECEnv:
    """Return an `OthelloEnv`, in PettingZoo's wrapper that refuses calls made before `reset`."""
    return OrderEnforcingWrapper(OthelloEnv(size=size, render_mode=render_mode))


class OthelloEnv(BoardEnv, AECEnv):  # type: ignore[misc]
    """A turn-based (AEC) environment for PettingZoo: "player_0" is Black, and "player_1" White.

    Actions, observations, rewards and `size` are those of `roundel.batch`. `render_mode` is
    "human", which prints the board after each move, "ansi" for text, or "rgb_array" for an image.
    """

    __module__ = "roundel.env"

    metadata: ClassVar[dict[str, Any]] = {
        "name": "othello_v0",
        "is_parallelizable": False,
        **METADATA,
    }
    """The environment's name and render modes, as PettingZoo expects them."""

    def __init__(self, *, size: SizeLike = 8, render_mode: str | None = None) -> None:
        size = check_size(size)
        super().__init__(size, render_mode)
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
        planes, mask = self._seen_by(player)
        return {"observation": planes, "action_mask": mask.astype(np.int8)}

    def step(self, action: MoveLike | None) -> None:
        """Play an action or a move. An illegal one raises `IllegalMoveError`, and changes nothing.

        To make it lose the game instead, use PettingZoo's `TerminateIllegalWrapper`. After the end
        of the game, each agent steps once more, with None.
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

    def close(self) -> None:
        """Do nothing: the environment holds no window or file."""

    def __repr__(self) -> str:
        size = self._board.rows, self._board.cols
        shown = "" if size == (8, 8) else f"size={size}, "
        return f"{type(self).__name__}({shown}render_mode={self.render_mode!r})"


def _check_agent(agent: str) -> str:
    return check_choice("agent", agent, _AGENTS.values())


def versus(
    opponent: Bot,
    *,
    play_as: Player | None = None,
    size: SizeLike = 8,
    render_mode: str | None = None,
) -> VersusEnv:
    """Return a `VersusEnv`, in which a bot answers each of the agent's moves."""
    return VersusEnv(opponent, play_as=play_as, size=size, render_mode=render_mode)


class VersusEnv(BoardEnv, Env):  # type: ignore[misc]
    """A single-agent environment for Gymnasium. The reward is +1, 0 or -1 when the game ends.

    - `opponent`: any bot.
    - `play_as`: the agent's side. By default one is drawn for each game, and `info["player"]` says
      which.
    - `size`, `render_mode`: as for `OthelloEnv`.

    `action_space` and `observation_space` hold the actions and observations of `roundel.batch`,
    with the agent's discs first. The agent plays its own forced passes. Gymnasium lets an agent try
    any action, so an illegal one loses the game.

    The legal actions are in `action_masks()` and in `info["action_mask"]`. When the game is over,
    the mask has only the pass, because a vector environment asks for one more action before it
    resets.
    """

    __module__ = "roundel.env"

    metadata: ClassVar[dict[str, Any]] = METADATA
    """The render modes, as Gymnasium expects them."""

    def __init__(
        self,
        opponent: Bot,
        *,
        play_as: Player | None = None,
        size: SizeLike = 8,
        render_mode: str | None = None,
    ) -> None:
        check_bot("opponent", opponent)
        size = check_size(size)
        play_as = None if play_as is None else check_player(play_as, "play_as")
        super().__init__(size, render_mode)
        self.action_space = spaces.Discrete(size.actions)
        self.observation_space = spaces.Box(0, 1, size.planes, np.int8)
        self._given, self._play_as = opponent, play_as
        self._seat(with_own_stream(opponent))
        self._player = Player.BLACK
        self._is_seeded = self._is_playing = False

    def action_masks(self) -> NDArray[np.bool_]:
        """Return which actions are legal, as maskable agents expect."""
        return self._seen_by(self._player)[1]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.int8], dict[str, Any]]:
        """Start a game. `seed` fixes the agent's sides and the opponent's random choices.

        For a bot of your own, that means that the `random` module is seeded while it moves.
        """
        if seed is not None:
            seed = check_seed("seed", seed)
            super().reset(seed=seed)
            self._seat(with_own_stream(self._given, seed))
            self._is_seeded = True
        self._player = self._play_as or list(Player)[self.np_random.integers(2)]
        self._board = self._board.root()
        self._go_on()
        return self._observe()

    def step(self, action: MoveLike) -> tuple[NDArray[np.int8], float, bool, bool, dict[str, Any]]:
        """Play an action and the bot's answer. After an illegal one, `info["error"]` says why."""
        if not self._is_playing:
            raise ValueError("there is no game in progress: call reset() before the next move")
        try:
            self._board.apply_move(action)
        except IllegalMoveError as error:
            self._is_playing = False
            observation, info = self._observe()
            return observation, -1.0, True, False, info | {"error": str(error)}
        self._go_on()
        outcome = self._board.outcome()
        reward = self._player * outcome.winner if outcome and outcome.winner else 0
        observation, info = self._observe()
        return observation, float(reward), not self._is_playing, False, info

    def _seat(self, opponent: Bot) -> None:
        self._opponent, self._ask = opponent, with_clock(opponent)

    def _go_on(self) -> None:
        # If the opponent raises, the agent must not go on in its place.
        self._is_playing = False
        if self._board.current_player is not self._player and not self._board.outcome():
            self._answer()
        add_closing_passes(self._board)
        self._is_playing = not self._board.is_finished()
        if self.render_mode == "human":
            self.render()

    def _answer(self) -> None:
        """Play the opponent's move. A seed governs whatever random numbers it draws."""
        if not self._is_seeded:
            play_turn(self._ask, self._board)
            return
        seeded = own_random if type(self._opponent) in _SELF_CONTAINED else seeded_random
        with seeded(int(self.np_random.integers(2**63))):
            play_turn(self._ask, self._board)

    def _observe(self) -> tuple[NDArray[np.int8], dict[str, Any]]:
        planes, mask = self._seen_by(self._player)
        return planes, {"action_mask": mask.astype(np.int8), "player": self._player}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} against {self._given!r}>"

    def __getstate__(self) -> tuple[Any, ...]:
        settings = self._given, self._play_as, self.render_mode
        game = self._opponent, self.board, self._player, self._is_playing
        return _PICKLE_VERSION, settings, game, self.np_random if self._is_seeded else None

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        check_pickle_version(type(self).__name__, state[0], _PICKLE_VERSION)
        _, (given, play_as, render_mode), game, rng = state
        size = game[1].rows, game[1].cols
        VersusEnv.__init__(self, given, play_as=play_as, size=size, render_mode=render_mode)
        opponent, self._board, self._player, self._is_playing = game
        self._seat(opponent)
        if rng is not None:
            self.np_random, self._is_seeded = rng, True
