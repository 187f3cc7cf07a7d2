"""Othello driven from Python, and perft."""

import random
import re
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from benches.harness import (
    OURS,
    Options,
    Timing,
    check_agreement,
    ctrl_c_delay,
    output_of,
    race,
    timed,
)
from benches.table import Row, at_most, duration, missing, rate, times_as_long, versus
from roundel import OthelloBoard, perft

GAMES = 1_000
WALK_DEPTH = 8
WALK_LEAVES = 390_216
PERFT_DEPTH = 12

Choice = Callable[[Sequence[Any]], Any]

# A pass is chosen like any move, from a list of one, and a game ends with two. A peer that has
# no such moves draws from this list instead, which keeps the random numbers in step.
PASS = (64,)


class Library(NamedTuple):
    """How to play one random game, and how to read its final 64 squares."""

    play: Callable[[Choice], Any]
    squares: Callable[[Any], str]


def roundel_games() -> Library:
    def play(choice: Choice) -> OthelloBoard:
        board = OthelloBoard()
        while moves := board.get_possible_moves():
            board.apply_move(choice(moves))
        return board

    return Library(play, lambda board: board.to_obf()[:64])


def rust_reversi_games() -> Library:
    from rust_reversi import Board

    def play(choice: Choice) -> Any:
        board = Board()
        while True:
            while moves := board.get_legal_moves_vec():
                board.do_move(choice(moves))
            choice(PASS)
            if board.is_game_over():
                choice(PASS)
                return board
            board.do_pass()

    return Library(play, lambda board: board.get_board_line())


def open_spiel_games() -> Library:
    import pyspiel

    game = pyspiel.load_game("othello")

    def play(choice: Choice) -> Any:
        state = game.new_initial_state()
        while actions := state.legal_actions():
            state.apply_action(choice(actions))
        choice(PASS)
        choice(PASS)
        return state

    def squares(state: Any) -> str:
        rows = re.findall(r"^\d (.*) \d$", state.observation_string(0), re.MULTILINE)
        return "".join(rows).replace(" ", "").upper()

    return Library(play, squares)


def play_games(library: Library) -> float:
    """Return the next random number, which depends on every choice that was made."""
    rng = random.Random(1)
    play, choice = library.play, rng.choice
    for _ in range(GAMES):
        play(choice)
    return rng.random()


def final_squares(library: Library) -> list[str]:
    choice = random.Random(1).choice
    return [library.squares(library.play(choice)) for _ in range(GAMES)]


def random_games(name: str, module: str, load: Callable[[], Library], target: float) -> Row:
    work = "Random games from Python"
    if not find_spec(module):
        return missing(work, name)
    libraries = {OURS: roundel_games(), name: load()}
    check_agreement({who: final_squares(library) for who, library in libraries.items()})
    contenders = {who: timed(partial(play_games, library)) for who, library in libraries.items()}
    best = race(contenders, rounds=9)
    return versus(work, best[OURS], name, best[name], target=target, show=rate(GAMES, "games"))


def seconds_a_move(size: int) -> Timing:
    """Time the listing and the playing of moves, over random games."""
    choice, plies, start = random.Random(1).choice, 0, time.perf_counter()
    while plies < 60 * GAMES:
        board = OthelloBoard(size)
        while moves := board.get_possible_moves():
            board.apply_move(choice(moves))
            plies += 1
    return Timing(None, (time.perf_counter() - start) / plies)


def largest_board() -> Row:
    best = race({f"{size}x{size}": partial(seconds_a_move, size) for size in (16, 8)}, rounds=9)
    return times_as_long("A move on 16x16 from Python", best["16x16"], "8x8", best["8x8"], 5)


def walk_with_undo(board: OthelloBoard, depth: int) -> int:
    if depth == 0:
        return 1
    leaves = 0
    for move in board.get_possible_moves():
        board.apply_move(move)
        leaves += walk_with_undo(board, depth - 1)
        board.undo_last_move()
    return leaves


# rust-reversi has no undo, and two ways to do without. No pass comes within eight moves.
def walk_with_clones(board: Any, depth: int) -> int:
    if depth == 0:
        return 1
    leaves = 0
    for move in board.get_legal_moves_vec():
        child = board.clone()
        child.do_move(move)
        leaves += walk_with_clones(child, depth - 1)
    return leaves


def walk_with_children(board: Any, depth: int) -> int:
    if depth == 0:
        return 1
    leaves = 0
    for child in board.get_child_boards():
        leaves += walk_with_children(child, depth - 1)
    return leaves


def tree_walk() -> Iterator[Row]:
    work = f"Depth-{WALK_DEPTH} walk"
    if not find_spec("rust_reversi"):
        yield missing(work, "rust-reversi")
        return
    from rust_reversi import Board

    contenders = {
        OURS: timed(lambda: walk_with_undo(OthelloBoard(), WALK_DEPTH)),
        "clone, do_move": timed(lambda: walk_with_clones(Board(), WALK_DEPTH)),
        "get_child_boards": timed(lambda: walk_with_children(Board(), WALK_DEPTH)),
    }
    best = race(contenders, rounds=9)
    ours = best.pop(OURS)
    for way, seconds in best.items():
        yield versus(
            f"{work}, undo against {way}",
            ours,
            "rust-reversi",
            seconds,
            # The target is for a walk that makes each move from Python.
            target=1.7 if way == "clone, do_move" else None,
            show=lambda total: f"{duration(total / WALK_LEAVES)} a leaf",
        )


def edax_perft(edax: Path, depth: int) -> Timing:
    """Edax's time for the last ply alone, and its count with the finished games put back."""
    with tempfile.TemporaryDirectory() as folder:
        # It makes an opening book as it starts: at level 1 that takes no time.
        options = ("-n", 1, "-l", 1, "-q", "-book-file", "book.dat")
        weights = ("-eval-file", edax.parent / "data" / "eval.dat")
        output = output_of(edax, *options, *weights, stdin=f"perft {depth}\n", cwd=folder)
    # Columns: ply, moves, passes, wins, draws, losses, mobility, time, speed.
    plies = [line.split(",") for line in output.splitlines() if re.match(r" *\d+,", line)]
    finished = sum(int(games) for ply in plies for games in ply[3:6])
    minutes, seconds = plies[-1][7].split(":")
    return Timing(int(plies[-1][1]) + finished, 60 * int(minutes) + float(seconds))


def perft_row(edax: Path | None) -> Row:
    work = f"perft to depth {PERFT_DEPTH}, one thread, no hash table"
    # Edax reports processor time.
    ours = timed(lambda: perft(OthelloBoard(), PERFT_DEPTH), time.process_time)
    if edax is None:
        return missing(work, "--edax", duration(ours().seconds))
    best = race({OURS: ours, "Edax": partial(edax_perft, edax, PERFT_DEPTH)}, rounds=2)
    return versus(work, best[OURS], "Edax", best["Edax"], target=1.5)


def run(options: Options) -> Iterator[Row]:
    yield random_games("rust-reversi", "rust_reversi", rust_reversi_games, target=1.5)
    yield random_games("OpenSpiel", "pyspiel", open_spiel_games, target=15)
    yield largest_board()
    yield from tree_walk()
    yield perft_row(options.edax)
    yield at_most("Ctrl-C during perft", ctrl_c_delay(lambda: perft(OthelloBoard(), 20)), 0.2)
