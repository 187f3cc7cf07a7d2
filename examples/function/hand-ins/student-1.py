"""Plays the first move that it finds."""


def closes_a_line(board, colour, row, col, down, right):
    for distance in range(1, len(board)):
        r, c = row + distance * down, col + distance * right
        if not (0 <= r < len(board) and 0 <= c < len(board)) or not board[r][c]:
            return False
        if board[r][c] == colour:
            return distance > 1
    return False


def select_move(board, colour, limit):
    steps = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1)]
    for row in range(len(board)):
        for col in range(len(board)):
            if (
                any(closes_a_line(board, colour, row, col, *step) for step in steps)
                and not board[row][col]
            ):
                return col, row
