"""Othello against a bot, as a Gymnasium environment."""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np
from gymnasium import Env, spaces
from numpy.typing import NDArray

from roundel._native import IllegalMoveError, OthelloBoard
from roundel._othello.play import add_closing_passes, play_turn, with_clock
from roundel._othello.types import Bot, MoveLike, SizeLike
from roundel._othello.values import Player, check_player
from roundel._support.checks import check_bot, check_pickle_version, check_seed
from roundel._support.runtime import own_random, seeded_random
from roundel.batch._arrays import check_size
from roundel.bots import EngineBot, GreedyBot, MctsBot, ModelBot, RandomBot
from roundel.bots._base import with_own_stream
from roundel.env._observing import observe
from roundel.env._rendering import METADATA, check_render_mode, render

_PICKLE_VERSION = 1
# These run no bot of the user's, so they need not disturb the `random` module, which threads share.
_SELF_CONTAINED = (EngineBot, GreedyBot, MctsBot, ModelBot, RandomBot)


def versus(
    opponent: Bot,
    *,
    play_as: Player | None = None,
    size: SizeLike = 8,
    render_mode: str | None = None,
) -> VersusEnv:
    """Return a single-agent environment, in which a bot answers each of the agent's moves.

    The agent plays the side `play_as`, or one that is drawn for each game. `size` and
    `render_mode` are as for `env`.
    """
    return VersusEnv(opponent, play_as=play_as, size=size, render_mode=render_mode)


class VersusEnv(Env):  # type: ignore[misc]
    """What `versus` returns. The reward is +1, 0 or -1 when the game ends.

    An observation has the agent's discs first. The legal actions are in `action_masks()` and in
    `info["action_mask"]`. As Gymnasium lets an agent try any action, an illegal one loses the game.

    `info["player"]` is the agent's side. When the game is over the mask has only the pass, as a
    vector environment asks for one more action before it resets.
    """

    __module__ = "roundel.env"

    metadata: ClassVar[dict[str, Any]] = METADATA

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
        self.render_mode = check_render_mode(render_mode)
        self.action_space = spaces.Discrete(size.actions)
        self.observation_space = spaces.Box(0, 1, size.planes, np.int8)
        self._given, self._play_as = opponent, play_as
        self._seat(with_own_stream(opponent))
        self._board, self._player = OthelloBoard(size), Player.BLACK
        self._is_seeded = self._is_playing = False

    @property
    def board(self) -> OthelloBoard:
        """A copy of the game."""
        return self._board.copy()

    def action_masks(self) -> NDArray[np.bool_]:
        """Return which actions are legal, as maskable agents expect."""
        return observe(self._board, self._player)[1]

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

    def render(self) -> str | NDArray[np.uint8] | None:
        """Print the board, or return it as text or as an image, as `render_mode` says."""
        return render(self._board, self.render_mode)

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
        planes, mask = observe(self._board, self._player)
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
