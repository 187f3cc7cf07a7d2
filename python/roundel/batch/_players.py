"""Who plays the games of `self_play`: chance and the engine, or a model.

A game depends only on the seed and its number, so it does not matter which task it is in.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from roundel._native import (
    CancelFlag,
    GameRecord,
    OthelloBoard,
    engine_rows,
    random_rows,
    record_rows,
)
from roundel.batch._arrays import Size, pack, positions_of
from roundel.batch._model import Model
from roundel.batch._samples import Samples, samples_of_rows
from roundel.batch._scores import score_piece, task_engine
from roundel.batch._search import gumbel_noise, search
from roundel.batch._starts import Starts


@dataclass(frozen=True)
class Task:
    """Some games of a run, and a start for each unless it is the usual one."""

    run: int
    numbers: range
    starts: Starts | None


@dataclass(frozen=True)
class EnginePlay:
    """Games whose moves are the engine's, or random ones if it has no depth."""

    size: Size
    seed: int
    random_plies: int
    score_depth: int | None
    depth: int | None

    @property
    def games_in_a_task(self) -> int:
        """So many games are some milliseconds' work."""
        return 256 >> min(max(self.depth or 0, self.score_depth or 0), 8)

    def __call__(self, task: Task, flag: CancelFlag | None) -> Samples:
        """Play the games of a task."""
        games, first = (self.size, task.starts, self.seed, task.numbers), task.numbers.start
        if not (self.depth or self.score_depth):
            return samples_of_rows(random_rows(*games), self.size, task.run, first)
        # Whole games in one call: a call for each move would spend most of its time under the GIL.
        settings = (self.depth, self.random_plies, self.score_depth)
        rows, scores = engine_rows(task_engine(flag), *games, settings)
        random_plies = self.random_plies if self.depth else 0
        samples = samples_of_rows(rows, self.size, task.run, first, random_plies)
        return replace(samples, scores=np.array(scores, np.float32) if self.score_depth else None)


@dataclass(frozen=True)
class ModelPlay:
    """Games whose moves come from a tree search, which takes all the games of a task at once."""

    size: Size
    seed: int
    random_plies: int
    score_depth: int | None
    model: Model
    simulations: int
    noise: float
    games_in_a_task: int

    def __call__(
        self,
        task: Task,
        flag: CancelFlag | None,
        on_ply: Callable[[int], object] = lambda ply: None,
    ) -> Samples:
        """Play the games of a task. `on_ply` is told how many moves have been made."""
        flag, size, numbers = flag or CancelFlag(), self.size, task.numbers
        boards = task.starts.boards(size) if task.starts else [OthelloBoard(size) for _ in numbers]
        rngs = [np.random.default_rng([self.seed, number]) for number in numbers]
        games = list(map(_Game, rngs, boards))
        ply = 0
        while going := [game for game in games if game.board.outcome() is None]:
            positions = positions_of([game.board for game in going])
            noise = self.noise * np.array([gumbel_noise(game.rng, size.actions) for game in going])
            found = search(positions, self.model, self.simulations, noise, flag)
            for game, action, policy in zip(going, found.actions, found.policies, strict=True):
                game.policies.append(policy)
                game.board.apply_move(game.random_action() if ply < self.random_plies else action)
            ply += 1
            on_ply(ply)
        rows = record_rows(size, 0, [GameRecord(board) for board in boards])
        policies = np.array([policy for game in games for policy in game.policies])
        samples = samples_of_rows(rows, size, task.run, numbers.start, self.random_plies)
        samples = replace(samples, policies=policies)
        if not self.score_depth:
            return samples
        scored = score_piece(self.score_depth, pack(samples.observations), flag)
        return replace(samples, scores=scored.scores)


class _Game:
    def __init__(self, rng: np.random.Generator, board: OthelloBoard) -> None:
        self.rng = rng
        self.board = board
        self.policies: list[NDArray[np.float32]] = []

    def random_action(self) -> int:
        moves = self.board.get_possible_moves()
        return moves[self.rng.integers(len(moves))].index
