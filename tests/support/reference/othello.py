"""Othello on an 8x8 list, written to be plainly right. It shares nothing with roundel.

A disc is +1 (Black), -1 (White) or 0 (empty). A move is `(row, col)` or `PASS`.
"""

from dataclasses import dataclass

BLACK, WHITE, EMPTY = 1, -1, 0
PASS = "pass"
SQUARES = [(row, col) for row in range(8) for col in range(8)]
DIRECTIONS = [(row, col) for row in (-1, 0, 1) for col in (-1, 0, 1) if (row, col) != (0, 0)]
SIGNS = {BLACK: "X", WHITE: "O", EMPTY: "-"}
START = "-" * 27 + "OX------XO" + "-" * 27 + " X"

# Where each symmetry sends a square. Rotations are clockwise.
SYMMETRIES = {
    "IDENTITY": lambda row, col: (row, col),
    "ROTATE_90": lambda row, col: (col, 7 - row),
    "ROTATE_180": lambda row, col: (7 - row, 7 - col),
    "ROTATE_270": lambda row, col: (7 - col, row),
    "FLIP_LEFT_RIGHT": lambda row, col: (row, 7 - col),
    "FLIP_TOP_BOTTOM": lambda row, col: (7 - row, col),
    "FLIP_DIAGONAL": lambda row, col: (col, row),
    "FLIP_ANTIDIAGONAL": lambda row, col: (7 - col, 7 - row),
}


@dataclass
class Position:
    """Discs and the side to move. Nothing changes it: a move gives a new one."""

    grid: list
    turn: int

    @classmethod
    def from_obf(cls, text=START):
        discs = {sign: disc for disc, sign in SIGNS.items()}
        grid = [[discs[text[8 * row + col]] for col in range(8)] for row in range(8)]
        return cls(grid, discs[text[65]])

    def to_obf(self):
        return "".join(SIGNS[disc] for row in self.grid for disc in row) + " " + SIGNS[self.turn]

    def count(self, disc):
        return sum(row.count(disc) for row in self.grid)

    def flips(self, square):
        """How many discs a disc placed here would flip, for each direction that flips any."""
        if self.grid[square[0]][square[1]] != EMPTY:
            return {}
        counts = {direction: self._run(square, direction) for direction in DIRECTIONS}
        return {direction: count for direction, count in counts.items() if count}

    def _run(self, square, direction):
        for distance in range(1, 9):
            row, col = _step(square, direction, distance)
            if not (0 <= row < 8 and 0 <= col < 8) or self.grid[row][col] == EMPTY:
                break
            if self.grid[row][col] == self.turn:
                return distance - 1
        return 0

    def moves(self):
        """The squares that flip a disc, by row and then column; else a pass."""
        return [square for square in SQUARES if self.flips(square)] or [PASS]

    def after(self, move):
        grid = [list(row) for row in self.grid]
        if move != PASS:
            for direction, count in self.flips(move).items():
                for distance in range(count + 1):
                    row, col = _step(move, direction, distance)
                    grid[row][col] = self.turn
        return Position(grid, -self.turn)

    def is_over(self):
        return self.moves() == [PASS] and self.after(PASS).moves() == [PASS]

    def margin(self):
        """Black's lead, with the empty squares going to the leader."""
        lead = self.count(BLACK) - self.count(WHITE)
        return lead + self.count(EMPTY) * ((lead > 0) - (lead < 0))

    def transformed(self, name):
        grid = [[EMPTY] * 8 for _ in range(8)]
        for row, col in SQUARES:
            new_row, new_col = SYMMETRIES[name](row, col)
            grid[new_row][new_col] = self.grid[row][col]
        return Position(grid, self.turn)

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


def random_position(rng, empty_squares=None):
    """Discs scattered at random, as no game would leave them, and either side to move."""
    empty_squares = rng.randrange(65) if empty_squares is None else empty_squares
    share_of_black = rng.uniform(0.1, 0.9)
    grid = [[EMPTY] * 8 for _ in range(8)]
    for row, col in rng.sample(SQUARES, 64 - empty_squares):
        grid[row][col] = BLACK if rng.random() < share_of_black else WHITE
    return Position(grid, rng.choice([BLACK, WHITE]))
