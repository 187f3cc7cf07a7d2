"""Where the parts of a board's picture lie."""

from roundel._native import OthelloBoard

# The longer side of any board is about this long, and every picture is equally wide.
SIDE = 320
LEFT, TOP = 28, 62
WIDTH = SIDE + 2 * LEFT
LINE = 18


class Layout:
    """The edges of a board's squares, and the lines of text under them, in the picture's units."""

    def __init__(self, board: OthelloBoard) -> None:
        self.rows, self.cols = board.rows, board.cols
        # It is even, so that the middle of a square is a whole number.
        self.square = SIDE // max(self.rows, self.cols) // 2 * 2
        self.left = (WIDTH - self.square * self.cols) // 2
        self.right = self.left + self.square * self.cols
        self.bottom = TOP + self.square * self.rows
        self.footer = self.bottom + 41
        self.height = self.footer + 13 + LINE * board.fewest_wins

    def x(self, col: int) -> int:
        """Return the middle of a column."""
        return self.left + self.square * col + self.square // 2

    def y(self, row: int) -> int:
        """Return the middle of a row."""
        return TOP + self.square * row + self.square // 2
