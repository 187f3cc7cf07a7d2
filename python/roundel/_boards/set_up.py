"""A position that a person sets up by clicking."""

from roundel._native import OthelloBoard
from roundel._othello.values import Player


class SetUp:
    """The discs so far, the side to move, and the colour that a click puts down."""

    def __init__(self, board: OthelloBoard) -> None:
        self._rows, self._fewest_wins = board.to_rows(), board.fewest_wins
        self._player, self.colour = board.current_player, Player.BLACK

    def board(self) -> OthelloBoard:
        """Return the position so far."""
        return OthelloBoard.from_rows(self._rows, self._player, fewest_wins=self._fewest_wins)

    def click(self, index: int) -> None:
        """Put a disc on a square, or take it off if one of that colour is there."""
        row, col = divmod(index, len(self._rows[0]))
        if 0 <= row < len(self._rows):
            self._rows[row][col] = 0 if self._rows[row][col] == self.colour else int(self.colour)

    def choose(self, colour: Player) -> None:
        """Put down this colour from now on."""
        self.colour = colour

    def change_mover(self) -> None:
        """Give the move to the other side."""
        self._player = self._player.opponent

    def clear(self) -> None:
        """Leave only the four discs of the start."""
        self._rows = OthelloBoard((len(self._rows), len(self._rows[0]))).to_rows()

    def finish(self) -> OthelloBoard:
        """Return the position, if a game can go on from it."""
        if (board := self.board()).outcome():
            raise ValueError("neither side has a move in this position")
        return board
