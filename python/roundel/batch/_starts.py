"""The positions that games begin from, where that is not the usual start."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roundel._native import OthelloBoard, first_finished
from roundel._othello.games import GameLike, as_board
from roundel._othello.values import Player
from roundel.batch._arrays import Packed, Size, pack, positions_of, to_board, unpack

StartsLike: TypeAlias = ArrayLike | OthelloBoard | Iterable[OthelloBoard]


class Starts(NamedTuple):
    """The `bits` of packed positions, none of which is over, and the side to move in each."""

    bits: NDArray[np.uint64]
    players: NDArray[np.int8]

    def shuffled(self, seed: int) -> "Starts":
        """Return the starts in the order that a seed gives them."""
        # Unlike a `Generator`, this class shuffles alike in every release of NumPy.
        rows = np.random.RandomState(np.random.PCG64(seed)).permutation(len(self.bits))
        return Starts(self.bits[rows], self.players[rows])

    def in_turn(self, numbers: range) -> "Starts":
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
