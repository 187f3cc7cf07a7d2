"""For a course whose bots are a class `AI(size, colour)`, with a method `go(array)`.

The array has -1 for Black and 1 for White. `go` returns nothing: its answer is the last
`(row, column)` in the object's `candidates`. One object plays a whole game.
"""

import runpy

import numpy


def adapter(hand_in):
    (file,) = hand_in.glob("*.py") if hand_in.is_dir() else [hand_in]
    make_player = runpy.run_path(str(file))["AI"]
    player = None

    def bot(board):
        nonlocal player
        array = -numpy.array(board.to_rows())
        if player is None:
            player = make_player(len(array), -board.current_player)
        player.go(array)
        return player.candidates[-1]

    return bot
