"""The console's picture of a board."""

from roundel._native import OthelloBoard, OthelloMove
from roundel._othello.values import Player
from roundel._support.checks import check_board

_DISCS = {Player.BLACK: "B", Player.WHITE: "W", 0: "."}


class OthelloView:
    """Shows a board as text, and reads moves. It shares the board, so it is always up to date."""

    __module__ = "roundel"

    def __init__(self, board: OthelloBoard) -> None:
        self.board = check_board(board)

    def parse_move(self, text: str) -> OthelloMove:
        """Return the move that `text` names, possible or not, or raise `InvalidMoveError`."""
        return self.board._move(text)

    def __str__(self) -> str:
        board, width = self.board, len(str(max(self.board.rows, self.board.cols) - 1))
        table = [["-", *range(board.cols)]]
        table += ([row, *map(_DISCS.get, discs)] for row, discs in enumerate(board.to_rows()))
        lines = (" ".join(f"{cell:>{width}}" for cell in line) for line in table)
        turn = "Game over" if board.is_finished() else f"{board.current_player} to move"
        return "\n".join([*lines, turn + (" (fewest discs win)" if board.fewest_wins else "")])

    def __repr__(self) -> str:
        return f"OthelloView({self.board!r})"
