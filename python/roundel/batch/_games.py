"""Games that move together, the positions that they start from, and one move in any positions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roundel._native import (
    BatchCore,
    OthelloBoard,
    action_indices,
    advance_positions,
    first_finished,
    narrow_actions,
)
from roundel._othello.games import GameLike, as_board
from roundel._othello.types import MoveLike, SizeLike
from roundel._othello.values import Player
from roundel._support.checks import check_pickle_version
from roundel.batch._arrays import (
    PICKLE_VERSION,
    STANDARD,
    ArrayRecord,
    Packed,
    Size,
    blank_planes,
    check_size,
    choose_seed,
    pack,
    positions_of,
    to_board,
    unpack,
)

StartsLike: TypeAlias = ArrayLike | OthelloBoard | Iterable[OthelloBoard]
"""Boards or observations. A board keeps its side to move; in an observation, Black is to move."""

_ENDING = np.dtype([("game", "<u8"), ("discs", "u1", (2, 8))])


class Starts(NamedTuple):
    """The `bits` of packed positions, none of which is over, and the side to move in each."""

    bits: NDArray[np.uint64]
    players: NDArray[np.int8]

    def shuffled(self, seed: int) -> Starts:
        """Return the starts in the order that a seed gives them."""
        # Unlike a `Generator`, this class shuffles alike in every release of NumPy.
        rows = np.random.RandomState(np.random.PCG64(seed)).permutation(len(self.bits))
        return Starts(self.bits[rows], self.players[rows])

    def in_turn(self, numbers: range) -> Starts:
        """Return the start of each of the games with these numbers, going round them all."""
        rows = np.arange(numbers.start, numbers.stop, dtype=np.int64) % len(self.bits)
        return Starts(self.bits[rows], self.players[rows])

    def observations(self, size: Size) -> NDArray[np.int8]:
        """Return the positions as a model sees them."""
        return unpack(Packed(self.bits, size))[0]

    def boards(self, size: Size) -> list[OthelloBoard]:
        """Return a board that is set up with each position."""
        return list(map(to_board, self.observations(size), self.players))


def check_starts(starts: StartsLike | None, size: Size) -> Starts | None:
    """Return a copy of some boards' positions, or of observations, in which Black is to move."""
    if starts is None:
        return None
    given: Any = [starts] if isinstance(starts, GameLike) else starts
    if not isinstance(given, Iterable):
        raise TypeError(f"starts must be observations or boards, not {type(starts).__name__}")
    given = np.asarray(given) if hasattr(given, "__array__") else list(given)
    if not len(given):
        raise ValueError("starts must hold at least one position")
    if isinstance(given[0], GameLike):
        boards = [_board(row, start) for row, start in enumerate(given)]
        positions, players = positions_of(boards), [board.current_player for board in boards]
    else:
        positions, players = pack(given, "starts"), [Player.BLACK] * len(given)
    if positions.size != size:
        raise ValueError(
            f"starts are on {positions.size}, but the games are on {size}: "
            f"give size={tuple(positions.size)}"
        )
    if (row := first_finished(positions.bits, size)) is not None:
        raise ValueError(f"starts must not be over, but neither side can move in row {row}")
    return Starts(positions.bits, np.array(players, np.int8))


def _board(row: int, start: GameLike) -> OthelloBoard:
    try:
        return start if isinstance(start, OthelloBoard) else as_board(start)
    except (TypeError, ValueError) as error:
        raise type(error)(f"row {row} of starts: {error}") from None


@dataclass(frozen=True, eq=False, repr=False)
class Step(ArrayRecord):
    """The games of a batch after a step, a row for each. No later step changes these arrays.

    - `observations`: the position, for the side that is now to move.
    - `legal_mask`: the actions that are possible there.
    - `players`: that side, as int8: +1 for Black and -1 for White.
    - `rewards`: float32, for the side that just moved. It is +1, 0 or -1 if its move ended the
      game, and else 0.
    - `done`: whether the game ended. If so, the first three arrays already show the start of the
      next.
    """

    __module__ = "roundel.batch"

    observations: NDArray[np.int8]
    legal_mask: NDArray[np.bool_]
    rewards: NDArray[np.float32]
    done: NDArray[np.bool_]
    players: NDArray[np.int8]
    _endings: bytes

    @cached_property
    def final_observations(self) -> NDArray[np.int8]:
        """The last position of each game that is `done`, and zeros elsewhere.

        As in any observation, the side that just moved has the second plane.
        """
        endings = np.frombuffer(self._endings, _ENDING)
        final = np.zeros(self.observations.shape, np.int8)
        discs = np.unpackbits(endings["discs"], -1, final[0, 0].size, "little")
        final[endings["game"]] = discs.reshape(-1, *final.shape[1:])
        return final


class OthelloBatch:
    """Games of Othello that move together. A game that ends starts again by itself.

    - `n`: how many games, up to 1,048,576. Each takes about 300 bytes, and 200 more in each `Step`.
    - `size`: the board.
    - `starts`: boards or observations, of which one is drawn at random for each new game.
    - `seed`: fixes those draws, and the draws of `random_actions`.

    `step` uses one core and releases the GIL, so batches in different threads run in parallel. A
    pickled batch goes on exactly where it was.
    """

    __module__ = "roundel.batch"

    def __init__(
        self,
        n: int,
        *,
        size: SizeLike = 8,
        starts: StartsLike | None = None,
        seed: int | None = None,
    ) -> None:
        self._size = check_size(size)
        self._starts = check_starts(starts, self._size)
        self._core = BatchCore(n, self._size, self._starts, choose_seed(seed), 0)

    @property
    def seed(self) -> int:
        """The seed that was given, or the one that was drawn in its place."""
        return self._core.seed

    def reset(self) -> Step:
        """Start every game again, and return the positions. The random draws are not rewound."""
        self._core.reset()
        return self.observe()

    def observe(self) -> Step:
        """Return the games as they stand, without a move: no rewards, and none `done`."""
        return Step(*self._core.observe())

    def step(self, actions: ArrayLike | Sequence[MoveLike]) -> Step:
        """Play one action in each game: `cols * row + col`, or `rows * cols` for a forced pass.

        `actions` is an array of integers, or a list of integers or moves. If one is wrong, the
        error names its game, and every game stays as it was.
        """
        return Step(*self._core.step(_action_bytes(actions, len(self), self._size)))

    def random_actions(self) -> NDArray[np.int64]:
        """Return a legal action for each game, each as likely as any other."""
        return np.frombuffer(self._core.random_actions(), np.uint8).astype(np.int64)

    def board(self, game: int) -> OthelloBoard:
        """Return a copy of the game in this row, with its history."""
        return self._core.board(game)

    def finished_board(self, game: int) -> OthelloBoard | None:
        """Return the last game that ended in this row, or None if none has since the reset."""
        return self._core.finished_board(game)

    def __len__(self) -> int:
        return self._core.count

    def __repr__(self) -> str:
        size = "" if self._size == STANDARD else f" on {self._size}"
        return f"<{type(self).__name__} of {len(self):,} games{size}, seed {self.seed}>"

    def __getstate__(self) -> tuple[Any, ...]:
        attributes = dict(vars(self))
        core, size, starts = map(attributes.pop, ("_core", "_size", "_starts"))
        starts = starts and (starts.observations(size), starts.players)
        setup = tuple(size), starts, core.starts_drawn
        return PICKLE_VERSION, core.seed, core.draws, core.histories(), attributes, setup

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        check_pickle_version(type(self).__name__, state[0], PICKLE_VERSION)
        version, seed, draws, histories, attributes = state[:5]
        size, stored, starts_drawn = state[5] if version > 1 else (STANDARD, None, 0)
        if version == 1:
            histories = [((0, finished), (0, current)) for finished, current in histories]
        try:
            size = check_size(size)
            starts = None if stored is None else check_starts(stored[0], size)
            if starts and stored:
                starts = Starts(starts.bits, np.reshape(stored[1], len(starts.bits)))
            core = BatchCore(len(histories), size, starts, seed, draws)
            core.set_starts_drawn(starts_drawn)
            for game, (finished, current) in enumerate(histories):
                core.restore(game, finished, current)
        except ValueError as error:
            raise ValueError(f"this OthelloBatch pickle is damaged: {error}") from None
        vars(self).update(attributes, _core=core, _size=size, _starts=starts)


@dataclass(frozen=True, eq=False, repr=False)
class Transition(ArrayRecord):
    """The positions after `advance`, a row for each.

    - `observations`: the position, for the side that is now to move.
    - `legal_mask`: the actions that are possible there. Where `done`, that is only the pass.
    - `rewards`: float32, for the side that just moved. It is +1, 0 or -1 if its move ended the
      game, and else 0.
    - `done`: whether neither side can place a disc.
    """

    __module__ = "roundel.batch"

    observations: NDArray[np.int8]
    legal_mask: NDArray[np.bool_]
    rewards: NDArray[np.float32]
    done: NDArray[np.bool_]


def advance(observations: ArrayLike, actions: ArrayLike | Sequence[MoveLike]) -> Transition:
    """Make one move in each of some positions, as a search of your own needs to.

    It keeps no state, and restarts no game. A finished game takes a pass and stays `done`, with no
    further reward. If an action is wrong, the error names its row.
    """
    positions = pack(observations)
    after, legal_mask = blank_planes(positions)
    indices = _action_bytes(actions, len(positions), positions.size)
    outputs = after.view(np.uint8), legal_mask.view(np.uint8)
    ends = advance_positions(positions.bits, positions.size, indices, *outputs)
    return Transition(after, legal_mask, *ends)


def _action_bytes(actions: object, games: int, size: Size) -> bytes:
    """Return a byte for each action of an array or a list. `games` is only for the message."""
    # NumPy would turn a True among integers into 1.
    if isinstance(actions, (list, tuple)):
        return action_indices(list(actions), size)
    array = np.asarray(actions)
    if array.ndim == 0:
        kind = type(actions).__name__
        raise TypeError(f"actions must be an array or a list, with one for each game, not {kind}")
    if array.ndim > 1:
        raise ValueError(
            f"actions must have shape ({games},), one for each game, not {array.shape}"
        )
    if array.dtype.kind in "iu":
        if narrow := narrow_actions(np.ascontiguousarray(array, np.int64)):
            return narrow
    elif array.dtype.kind not in "OU":
        raise TypeError(f"actions must be integers, not {array.dtype}")
    # Reading the actions one at a time also finds the game at fault.
    return action_indices(array.tolist(), size)
