"""For a course whose bots are C++ programs that talk over pipes.

A program is started as `player black` or `player white`. It reads each of its opponent's moves from
a line, and prints each of its own, as `d3` or `pass`. Any further arguments are the moves that the
game starts with. If the course's programs take none, play with `--openings none`.
"""

import subprocess
from contextlib import ExitStack, contextmanager


@contextmanager
def adapter(hand_in):
    sources = sorted(hand_in.rglob("*.cpp")) if hand_in.is_dir() else [hand_in]
    subprocess.run(["c++", "-O1", "-o", "player", *sources], check=True)
    program, known = None, 0

    def bot(board):
        nonlocal program, known
        moves = [move.notation for move in board.get_move_history()]
        if program is None:
            # It hears the last move, which is its opponent's, in the usual way.
            command = ["./player", board.current_player.name.lower(), *moves[:-1]]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            program = running.enter_context(subprocess.Popen(command, **pipes))
            known = len(moves[:-1])
        for ply in range(known, len(moves)):
            if (len(moves) - ply) % 2:
                print(moves[ply], file=program.stdin, flush=True)
            else:
                # The tournament has played a forced pass for it, which it now prints.
                program.stdout.readline()
        known = len(moves) + 1
        return program.stdout.readline().strip()

    with ExitStack() as running:
        yield bot
