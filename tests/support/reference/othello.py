"""Othello on a list of rows, written to be plainly right. It shares nothing with roundel.

A disc is +1 (Black), -1 (White) or 0 (empty). A move is `(row, col)` or `PASS`.
"""

from dataclasses import dataclass

BLACK, WHITE, EMPTY = 1, -1, 0
PASS = "pass"
SQUARES = [(row, col) for row in range(8) for col in range(8)]
DIRECTIONS = [(row, col) for row in (-1, 0, 1) for col in (-1, 0, 1) if (row, col) != (0, 0)]
SIGNS = {BLACK: "X", WHITE: "O", EMPTY: "-"}
START = "-" * 27 + "OX------XO" + "-" * 27 + " X"

SIZES = [(rows, cols) for rows in range(4, 17, 2) for cols in range(4, 17, 2)]

# Where each symmetry sends a square, given the last row and column. Rotations are clockwise.
SYMMETRIES = {
    "IDENTITY": lambda row, col, bottom=7, right=7: (row, col),
    "ROTATE_90": lambda row, col, bottom=7, right=7: (col, bottom - row),
    "ROTATE_180": lambda row, col, bottom=7, right=7: (bottom - row, right - col),
    "ROTATE_270": lambda row, col, bottom=7, right=7: (right - col, row),
    "FLIP_LEFT_RIGHT": lambda row, col, bottom=7, right=7: (row, right - col),
    "FLIP_TOP_BOTTOM": lambda row, col, bottom=7, right=7: (bottom - row, col),
    "FLIP_DIAGONAL": lambda row, col, bottom=7, right=7: (col, row),
    "FLIP_ANTIDIAGONAL": lambda row, col, bottom=7, right=7: (right - col, bottom - row),
}


@dataclass
class Position:
    """Discs and the side to move. Nothing changes it: a move gives a new one."""

    grid: list
    turn: int
    fewest_wins: bool = False

    @classmethod
    def start(cls, rows, cols, fewest_wins=False):
        grid = [[EMPTY] * cols for _ in range(rows)]
        grid[rows // 2 - 1][cols // 2 - 1 : cols // 2 + 1] = WHITE, BLACK
        grid[rows // 2][cols // 2 - 1 : cols // 2 + 1] = BLACK, WHITE
        return cls(grid, BLACK, fewest_wins)

    @classmethod
    def from_obf(cls, text=START):
        discs = {sign: disc for disc, sign in SIGNS.items()}
        grid = [[discs[text[8 * row + col]] for col in range(8)] for row in range(8)]
        return cls(grid, discs[text[65]])

    def to_obf(self):
        return "".join(SIGNS[disc] for row in self.grid for disc in row) + " " + SIGNS[self.turn]

    def squares(self):
        return [(row, col) for row in range(len(self.grid)) for col in range(len(self.grid[0]))]

    def count(self, disc):
        return sum(row.count(disc) for row in self.grid)

    def flips(self, square):
        """How many discs a disc placed here would flip, for each direction that flips any."""
        if self.grid[square[0]][square[1]] != EMPTY:
            return {}
        counts = {direction: self._run(square, direction) for direction in DIRECTIONS}
        return {direction: count for direction, count in counts.items() if count}

    def _run(self, square, direction):
        rows, cols = len(self.grid), len(self.grid[0])
        for distance in range(1, max(rows, cols) + 1):
            row, col = _step(square, direction, distance)
            if not (0 <= row < rows and 0 <= col < cols) or self.grid[row][col] == EMPTY:
                break
            if self.grid[row][col] == self.turn:
                return distance - 1
        return 0

    def moves(self):
        """The squares that flip a disc, by row and then column; else a pass."""
        return [square for square in self.squares() if self.flips(square)] or [PASS]

    def after(self, move):
        grid = [list(row) for row in self.grid]
        if move != PASS:
            for direction, count in self.flips(move).items():
                for distance in range(count + 1):
                    row, col = _step(move, direction, distance)
                    grid[row][col] = self.turn
        return Position(grid, -self.turn, self.fewest_wins)

    def is_over(self):
        return self.moves() == [PASS] and self.after(PASS).moves() == [PASS]

    def margin(self):
        """How far Black wins, with the empty squares going to the winner."""
        lead = (self.count(BLACK) - self.count(WHITE)) * (-1 if self.fewest_wins else 1)
        return lead + self.count(EMPTY) * ((lead > 0) - (lead < 0))

    def transformed(self, name):
        grid, squares = [list(row) for row in self.grid], self.squares()
        for row, col in squares:
            new_row, new_col = SYMMETRIES[name](row, col, *squares[-1])
            grid[new_row][new_col] = self.grid[row][col]
        return Position(grid, self.turn, self.fewest_wins)

    def perft(self, depth):
        if depth == 0 or self.is_over():
            return 1
        return sum(self.after(move).perft(depth - 1) for move in self.moves())

    def minimax(self):
        """The final margin for the side to move, with perfect play. Slow past 7 empty squares."""
        if self.is_over():
            return self.turn * self.margin()
        return max(-self.after(move).minimax() for move in self.moves())


def _step(square, direction, distance):
    return square[0] + distance * direction[0], square[1] + distance * direction[1]


def random_position(rng, empty_squares=None, size=(8, 8), fewest_wins=False):
    """Discs scattered at random, as no game would leave them, and either side to move."""
    grid = [[EMPTY] * size[1] for _ in range(size[0])]
    squares = Position(grid, BLACK).squares()
    empty_squares = rng.randrange(len(squares) + 1) if empty_squares is None else empty_squares
    share_of_black = rng.uniform(0.1, 0.9)
    for row, col in rng.sample(squares, len(squares) - empty_squares):
        grid[row][col] = BLACK if rng.random() < share_of_black else WHITE
    return Position(grid, rng.choice([BLACK, WHITE]), fewest_wins)
