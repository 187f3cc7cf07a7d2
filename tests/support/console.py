"""What the console's tests share."""

import io

from roundel.controller import OthelloController


def play(*lines, **options):
    """The board after these lines, and the output split at each prompt."""
    stdin, stdout = io.StringIO("".join(f"{line}\n" for line in lines)), io.StringIO()
    board = OthelloController(stdin, stdout, **options).run()
    opening, *exchanges = stdout.getvalue().split("\n> ")
    return board, [opening, *(exchange.partition("\n")[2] for exchange in exchanges)]


def first_move(board):
    return board.get_possible_moves()[0]
