"""For a course whose bots are `select_move(board, colour, limit)`.

`board` is a tuple of rows, with 0 for empty, 1 for Black and 2 for White. `colour` is 1 or 2, and
`limit` is in seconds. The answer is `(column, row)`.
"""

import runpy

from roundel import Player

NUMBERS = {0: 0, Player.BLACK: 1, Player.WHITE: 2}


def adapter(hand_in):
    file = hand_in / "agent.py" if hand_in.is_dir() else hand_in
    select_move = runpy.run_path(str(file))["select_move"]

    def bot(board, time_left):
        rows = tuple(tuple(NUMBERS[disc] for disc in row) for row in board.to_rows())
        column, row = select_move(rows, NUMBERS[board.current_player], time_left)
        return row, column

    return bot
