"""A bot written in Python: an ordinary evaluation, and an alpha-beta search with it.

The evaluation adds weighted squares, both sides' mobility, frontier discs and corners.
"""

import math
import operator
import random
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from typing import Any

from benches.harness import OURS, Options, race, timed
from benches.table import Row, duration, missing, versus
from roundel import OthelloBoard, Player, SquareSet

POSITIONS = 2_000
SEARCHES = 20
DEPTH = 4

MOBILITY, FRONTIER, CORNER = 8, -4, 30
_QUARTER = [[40, -8, 6, 3], [-8, -16, -2, -1], [6, -2, 2, 1], [3, -1, 1, 0]]
ROWS = [row + row[::-1] for row in _QUARTER + _QUARTER[::-1]]
WEIGHTS = [weight for row in ROWS for weight in row]
CORNERS = SquareSet.CORNERS


def evaluate_with_sets(board: OthelloBoard) -> float:
    me = board.current_player
    you = me.opponent
    mine, yours = board.discs(me), board.discs(you)
    return (
        mine.weigh(WEIGHTS)
        - yours.weigh(WEIGHTS)
        + MOBILITY * (len(board.legal_squares(me)) - len(board.legal_squares(you)))
        + FRONTIER * (len(board.frontier(me)) - len(board.frontier(you)))
        + CORNER * (len(mine & CORNERS) - len(yours & CORNERS))
    )


SQUARES = [(row, col) for row in range(8) for col in range(8)]
AROUND = {square: [tuple(each) for each in SquareSet([square]).neighbours()] for square in SQUARES}


def evaluate_square_by_square(board: OthelloBoard) -> float:
    me = board.current_player
    score = 0
    for square, weight in zip(SQUARES, WEIGHTS, strict=True):
        if disc := board[square]:
            if any(board[other] is None for other in AROUND[square]):
                weight += FRONTIER
            score += disc * weight
    score += CORNER * sum(board[corner] or 0 for corner in ((0, 0), (0, 7), (7, 0), (7, 7)))
    turned = OthelloBoard.from_obf(board.to_obf()[:-1] + ("O" if me is Player.BLACK else "X"))
    mine, yours = (
        sum(not move.is_pass for move in each.get_possible_moves()) for each in (board, turned)
    )
    return me * score + MOBILITY * (mine - yours)


# The peer gets the quickest way that we found: its bitboards, and a table of sums for each row.
ROW_SUMS = [[SquareSet(byte).weigh(row * 8) for byte in range(256)] for row in ROWS]
getitem: Callable[[list[float], int], float] = operator.getitem
CORNER_BITS, ALL_BITS = int(CORNERS), 2**64 - 1
NOT_LEFT, NOT_RIGHT = 0xFEFE_FEFE_FEFE_FEFE, 0x7F7F_7F7F_7F7F_7F7F


def evaluate_peer(board: Any) -> float:
    mine, yours, turn = board.get_board()
    my_moves = board.get_legal_moves()
    board.set_board(yours, mine, turn)
    your_moves = board.get_legal_moves()
    board.set_board(mine, yours, turn)
    empty = ALL_BITS ^ mine ^ yours
    row = empty | empty << 1 & NOT_LEFT | empty >> 1 & NOT_RIGHT
    exposed = row | row << 8 | row >> 8
    score: float = (
        sum(map(getitem, ROW_SUMS, mine.to_bytes(8, "big")))
        - sum(map(getitem, ROW_SUMS, yours.to_bytes(8, "big")))
        + MOBILITY * (my_moves.bit_count() - your_moves.bit_count())
        + FRONTIER * ((mine & exposed).bit_count() - (yours & exposed).bit_count())
        + CORNER * ((mine & CORNER_BITS).bit_count() - (yours & CORNER_BITS).bit_count())
    )
    return score


# No game ends within reach of these searches, and a pass is a move.
def search(board: OthelloBoard, depth: int, alpha: float, beta: float) -> float:
    if depth == 0:
        return evaluate_with_sets(board)
    for move in board.get_possible_moves():
        board.apply_move(move)
        score = -search(board, depth - 1, -beta, -alpha)
        board.undo_last_move()
        if score > alpha:
            alpha = score
            if alpha >= beta:
                break
    return alpha


def search_peer(board: Any, depth: int, alpha: float, beta: float) -> float:
    if depth == 0:
        return evaluate_peer(board)
    if not (children := board.get_child_boards()):
        children = [board.clone()]
        children[0].do_pass()
    for child in children:
        score = -search_peer(child, depth - 1, -beta, -alpha)
        if score > alpha:
            alpha = score
            if alpha >= beta:
                break
    return alpha


def middle_games(count: int) -> list[OthelloBoard]:
    """Return boards after 10 to 50 random moves."""
    rng = random.Random(1)
    boards: list[OthelloBoard] = []
    while len(boards) < count:
        board = OthelloBoard()
        for _ in range(rng.randint(10, 50)):
            if moves := board.get_possible_moves():
                board.apply_move(rng.choice(moves))
        if not board.outcome():
            boards.append(board)
    return boards


def evaluation_row() -> Row:
    boards = middle_games(POSITIONS)
    contenders = {
        OURS: timed(lambda: list(map(evaluate_with_sets, boards))),
        "board[square]": timed(lambda: list(map(evaluate_square_by_square, boards))),
    }
    best = race(contenders, rounds=15)
    return versus(
        "An evaluation with SquareSet",
        best[OURS],
        "board[square]",
        best["board[square]"],
        target=15,
        show=lambda total: duration(total / POSITIONS),
    )


def search_row() -> Row:
    work = f"{SEARCHES} alpha-beta searches with it, depth {DEPTH}"
    if not find_spec("rust_reversi"):
        return missing(work, "rust-reversi")
    from rust_reversi import Board, Turn

    def for_peer(board: OthelloBoard) -> Any:
        twin = Board()
        twin.set_board_str(board.to_obf()[:64], getattr(Turn, board.current_player.name))
        return twin

    def scores(run: Callable[..., float], starts: list[Any]) -> list[float]:
        return [run(board, DEPTH, -math.inf, math.inf) for board in starts]

    boards = middle_games(SEARCHES)
    twins = list(map(for_peer, boards))
    contenders = {
        OURS: timed(lambda: scores(search, boards)),
        "rust-reversi": timed(lambda: scores(search_peer, twins)),
    }
    best = race(contenders, rounds=9)
    return versus(work, best[OURS], "rust-reversi", best["rust-reversi"], target=1)


def run(options: Options) -> Iterator[Row]:
    yield evaluation_row()
    yield search_row()
