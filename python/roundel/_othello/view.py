"""The console's picture of a board."""

from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.values import Player
from roundel._support.checks import check_board

_DISCS = {Player.BLACK: "B", Player.WHITE: "W", None: "."}


class OthelloView:
    """Shows a board as text, and reads moves. It shares the board, so it is always up to date."""

    __module__ = "roundel"

    def __init__(self, board: OthelloBoard) -> None:
        self.board = check_board(board)

    def parse_move(self, text: str) -> OthelloMove:
        """Return the move that `text` names, possible or not, or raise `InvalidMoveError`."""
        return OthelloMove(text)

    def __str__(self) -> str:
        rows = (" ".join(_DISCS[self.board[row, col]] for col in range(8)) for row in range(8))
        lines = (f"{row} {discs}" for row, discs in enumerate(rows))
        turn = "Game over" if self.board.is_finished() else f"{self.board.current_player} to move"
        return "\n".join(["- 0 1 2 3 4 5 6 7", *lines, turn])

    def __repr__(self) -> str:
        return f"OthelloView({self.board!r})"
